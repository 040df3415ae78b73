import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard import lexicon
from misheard.lexicon import MisheardError, Transcriber, transcribe
from misheard.lexicon.alphabets import clean_arpabet
from misheard.lexicon.english.homographs import homographs


def words(text, **options):
    return Transcriber(**options).transcribe_many([text]).words[0]


def notes(*texts, **options):
    transcriber = Transcriber(**options)
    transcriber.transcribe_many(texts)
    return {note.word: note for note in transcriber.notes()}


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("She'll only be gone a few minutes.", "SiL onli bi gcn x fY mIn|ts"),
        ("She won't let for a minute", "Si wont lEt fR x mIn|t"),
        ("You know you'll be gone for months", "Y no yUL bi gcn fR m^NTs"),
        ("Don't be for me", "dont bi fR mi"),
        ("Don't look out for me", "dont lUk Wt fR mi"),
        ("You know who my offer please", "Y no hu mA cfR pliz"),
        ("You don't even belong in this", "Y dont ivxn bxlcG In DIs"),
        # Our copy of the paper has "hIrs", which we take for a scanning error.
        ("Here's a nice quiet place to rest.", "hIrz x nAs kwA|t ples tU rEst"),
        ("That's the way it goes.", "D@ts Dx we It goz"),
        ("button", "b^tN"),
    ],
)
def test_the_papers_examples_are_as_printed(text, printed):
    assert transcribe(text).replace("|", "x") == printed.replace("|", "x")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cute beauty music", "kYt bYti mYz|k"),
        ("bottle little towel melody alone", "batL lItL tWL mElxdi xlon"),
        ("cotton sudden lesson reason lemon", "katN s^dN lEsN rizN lEmxn"),
        ("ransom rhythm bottom", "r@nsM rIDM batxm"),
        ("he'll they'll I'll heel", "hiL DeL AL hil"),
        ("tenth ninth monthly", "tENT nANT m^nTli"),
        ("bird letter about cup", "bRd lEtR xbWt k^p"),
        ("cop's dog's tailor's sculptor's Beatrice's", "kaps dcgz telRz sk^lptRz bixtrxs|z"),
    ],
)
def test_the_conventions_hold_for_other_words(text, expected):
    assert transcribe(text) == expected


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("DONT didnt Im", "don't didn't i'm"),
        ("don’t don´t don`t don t does'nt", "don't don't don't don't doesn't"),
        ('she;s don"t John;s', "she's don't john's"),
        ("'Hello,' she said--\"well\"", "hello she said well"),
        ("well-known twenty-five", "well known twenty five"),
        ("café NAÏVE cafe\u0301 Straße ﬁne", "cafe naive cafe strasse fine"),
        ("Mr. Brown and Dr Smith", "mr brown and dr smith"),
        ("a T.V. or t v, TV in the U.S.A.", "a tv or tv tv in the usa"),
        ("am I a man", "am i a man"),
        ("X-rayed x rayed xrayed T shirt", "x-rayed x-rayed x-rayed t-shirt"),
        ("one\r\ntwo\tthree\u00a0four\u200b", "one two three four"),
        ("mor]ning \\ to= you and/or me 🙂", "morning to you and or me"),
        ("salt & pepper", "salt and pepper"),
        ("the x big XXXX ??? ... [Inaudible] (unclear audio) *inaudible* dog", "the big dog"),
        ("an inaudible [whisper]", "an inaudible whisper"),
        ("0 7 21 105", "zero seven twenty one one hundred five"),
        (
            "1,200,000 3.14 007",
            "one million two hundred thousand three point one four zero zero seven",
        ),
        ("1st 2nd 12th 20TH 23rd", "first second twelfth twentieth twenty third"),
        ("1984 1900 1905", "nineteen eighty four nineteen hundred nineteen oh five"),
        ("2005 2024 1990s", "two thousand five twenty twenty four nineteen nineties"),
        ("$1 £20 $0.05", "one dollar twenty pounds five cents"),
        ("$3.50 $2 million 5€", "three dollars fifty cents two million dollars five euros"),
        ("8:00 8:05 10:30pm 7 A.M.", "eight o'clock eight oh five ten thirty pm seven a.m."),
        ("50% ½ 2 amps", "fifty percent one half two amps"),
    ],
)
def test_text_as_typed(typed, said):
    assert words(typed) == said


def test_the_marks_are_the_users_to_change():
    assert words("x pass no  idea dog", unheard=["pass", "No idea"]) == "x dog"
    assert words("a passage", unheard=["pass"]) == "a passage"
    assert notes("xxx ??? xxx")["xxx"][1:5] == ("dropped", "", "", 2)


def test_another_script_is_reported():
    assert notes("hello Привет 你好")["привет"].comment == "not in the Latin alphabet"
    with pytest.warns(UserWarning, match="another script.*你好"):
        assert transcribe("go 你好") == "go"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I will read", "rid"),
        ("I have read", "rEd"),
        ("where they live", "lIv"),
        ("it was live", "lAv"),
        ("the wind", "wInd"),
        ("to wind", "wAnd"),
        ("please close", "kloz"),
        ("very close", "klos"),
        ("we use", "Yz"),
        ("no use", "Ys"),
    ],
)
def test_context_chooses_a_homograph(text, expected):
    assert transcribe(text).split()[-1] == expected


def test_every_homograph_has_two_valid_pronunciations():
    for usual, other, *_ in homographs().values():
        assert clean_arpabet(usual) != clean_arpabet(other)


def test_non_rhotic_keeps_r_only_before_a_vowel():
    said = transcribe("farmer carries your bird far away for you", non_rhotic=True)
    assert said == "famx kEriz yc bRd far xwe fx Y"
    assert "without /r/" in Transcriber(non_rhotic=True).summary()[0]


def test_notes_count_each_text_by_its_weight():
    transcriber = Transcriber()
    transcriber.transcribe_many(["dont dont", "dont", "xx"], [3, 1, 0])
    assert [(note.word, note.occurrences) for note in transcriber.notes()] == [("dont", 7)]


def test_lines_stay_in_step_across_blocks(monkeypatch):
    for module in "blocks", "english.transcriber":
        monkeypatch.setattr(f"misheard.lexicon.{module}.BLOCK", 2)
    assert list(Transcriber().transcribe_lines(["a", "", "be", "a", "go"])) == [
        "x",
        "",
        "bi",
        "x",
        "go",
    ]
    with pytest.raises(MisheardError, match="Text 4: The word"):
        list(Transcriber().transcribe_lines(["a", "a", "a", "b" * 101]))


def test_limits():
    assert transcribe("ab" * 50)
    assert transcribe("x" * 500) == ""
    with pytest.raises(MisheardError, match="101 characters, and the limit is 100"):
        transcribe("b" * 101)
    with pytest.raises(MisheardError, match="100,002 characters, and the limit is 100,000"):
        transcribe("a " * 50_001)


PIECES = [*"axtvsdm '’;.-,:$£%/&[]*?_\n", "0", "1", "25", "000", "read", "ray", "st", "pm", "don"]
TEXTS = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(max_examples=250)
@given(TEXTS, st.booleans())
def test_any_text_gives_phonemes_or_our_error(text, non_rhotic):
    transcriber = Transcriber(non_rhotic=non_rhotic)
    try:
        (phonemes,), (stress,), (said,) = transcriber.transcribe_many([text], stress=True)
    except MisheardError as error:
        assert "limit" in str(error)
        return
    parts = phonemes.split("#") if phonemes else []
    assert all(parts) and set("".join(parts)) <= set(lexicon.SYMBOLS)
    assert len(parts) == len(said.split())
    assert len(stress) == len("".join(parts))
    assert transcriber.transcribe_many([text]).phonemes == [phonemes]


@given(
    st.lists(st.text(string.ascii_lowercase[:20], min_size=1, max_size=2), max_size=6), st.data()
)
def test_case_and_punctuation_between_words_change_nothing(parts, data):
    gaps = st.sampled_from([" ", ",", ". ", "-", "  ", "! ", "\n", " (", '" '])
    typed = "".join(part.upper() + data.draw(gaps) for part in parts)
    assert transcribe(typed) == transcribe(" ".join(parts))


@pytest.mark.parametrize("text", [["a", "list"], float("nan"), None])
def test_anything_but_one_string_is_refused(text):
    with pytest.raises(MisheardError, match="one string"):
        transcribe(text)
