import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard import datasets, lexicon
from misheard.lexicon import LANGUAGES, MisheardError, transcribe, transcriber_for
from misheard.lexicon.languages.phonetics import features_of, is_vowel, slashed


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en-GB", "a bath in the car", "ə bɑːθ ɪn ðə kɑː"),
        ("en-GB", "cot caught cart", "kɒt kɔːt kɑːt"),
        ("en-GB", "I have read it. I will read it", "aɪ hæv ɹɛd ɪt aɪ wɪl ɹiːd ɪt"),
        ("en-GB", "DONT xxx hear 2 cities hearing", "dəʊnt hɪə tuː sɪtɪz hɪəɹɪŋ"),
        ("es", "¿Dedo, agua y uva?", "dedo aɡwa i uba"),
        ("es", "año ano pingüino ángel", "aɲo ano pinɡwino anxel"),
        ("es", "caza casa ser vidrio día", "kaθa kasa seɾ bidɾjo dia"),
        ("es-419", "caza casa", "kasa kasa"),
        ("de", "ich ach schön schon Apfel", "ɪx ax ʃøːn ʃoːn apfəl"),
        ("fr", "Il y a l’été, lui [inaudible]", "il i a lete lɥi"),
        ("nl", "'s avonds 'huis'", "s aːvɔnts hœys"),
    ],
)
def test_text_gives_phonemes_and_not_allophones(language, text, expected):
    assert transcribe(text, language=language) == expected
    assert transcribe(unicodedata.normalize("NFD", text), language=language) == expected


@pytest.mark.parametrize(
    ("language", "typed", "words"),
    [
        ("es", "32 1.000 3,5", "treinta y dos mil tres coma cinco"),
        ("de", "21 007", "einundzwanzig null null sieben"),
        ("fr", "80", "quatre vingts"),
        ("nl", "12", "twaalf"),
    ],
)
def test_numbers_are_read_in_the_language(language, typed, words):
    assert transcriber_for(language).transcribe_many([typed]).words == [words]


def test_stimuli_settle_digit_strings_and_lost_apostrophes():
    german, french = transcriber_for("de"), transcriber_for("fr")
    german.transcribe_stimuli(["zwei fünf neun"])
    assert german.transcribe_many(["258"]).words == ["zwei fünf acht"]
    french.transcribe_stimuli(["l'eau est là", "qu'il dort"])
    assert french.transcribe_many(["l eau", "qu il"]).words == ["l'eau", "qu'il"]


def test_a_switch_of_language_is_reported_and_stays_in_the_inventory():
    french = transcriber_for("fr")
    assert french.transcribe_many(["le parking"]).phonemes[0].endswith("k i ŋ")
    assert [(note.word, note.action) for note in french.notes()] == [("parking", "borrowed")]
    assert "parking" in french.summary()[-1]


@pytest.mark.parametrize("code", LANGUAGES)
@settings(max_examples=40, deadline=None, derandomize=True)
@given(text=st.text("abcdeghilnorstuwxyzñéüßœçåłø'-.,?[]%&0129²Яİ 好\n\0", max_size=25))
def test_any_text_gives_the_languages_phonemes_word_for_word(code, text):
    [phonemes], [stress], [words] = transcriber_for(code).transcribe_many([text], stress=True)
    symbols = phonemes.replace("#", " ").split()
    assert set(symbols) <= set(LANGUAGES[code].symbols)
    assert len(stress) == len(symbols)
    assert len(words.split()) == len(list(filter(None, phonemes.split("#"))))


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_panphon_knows_the_vowels_from_the_consonants(language):
    assert [x for x in language.symbols if is_vowel(slashed(x))] == language.vowels.split()


def test_consonants_are_classed_as_miller_and_nicely_class_them():
    shared = {x: slashed(lexicon.IPA[x]) for x in "ptkfTsSbdgvDzZmnCJGlh"}
    features = features_of(shared.values())
    for name, english in lexicon.CONSONANT_FEATURES.items():
        assert {x: features[name][ipa] for x, ipa in shared.items()} == {
            x: english[x] for x in shared
        }


def test_stress_and_mergers():
    assert transcribe("canto cantó", language="es", stress=True) == "ˈkanto kanˈto"
    assert transcribe("caza", language="es", merge=["s=θ"]) == "kasa"
    with pytest.raises(MisheardError, match="no class of phonemes"):
        transcribe("caza", language="es", merge=["s=ʃ"])


def test_a_lexicon_is_in_the_languages_ipa(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("word,replacement,pronunciation\nq,qué,\nMéxico,,ˈme.xi.ko\n", "utf-8")
    mine = datasets.read_lexicon(path, language="es")
    assert transcribe("q méxico", language="es", lexicon=mine) == "ke mexiko"
    path.write_text("word,pronunciation\nshow,ʃo\n", "utf-8")
    with pytest.raises(MisheardError, match=r"row 2.*'ʃ'.*not a phoneme"):
        datasets.read_lexicon(path, language="es")


def test_an_unknown_language_lists_the_known():
    with pytest.raises(MisheardError, match="en-GB, es"):
        transcribe("hej", language="sv")


def test_without_the_extra_english_works_and_spanish_gives_the_command():
    program = (
        "import sys; sys.modules.update(phonemizer=None, espeakng_loader=None, unicode_rbnf=None)\n"
        "from misheard.lexicon import transcribe\n"
        "print(transcribe('cat')); transcribe('gato', language='es')"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ended.stdout.strip() == "k@t"
    assert "pip install '.[languages]'" in ended.stderr
