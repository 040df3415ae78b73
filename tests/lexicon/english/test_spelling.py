import random
import string

import pytest
from rapidfuzz import process
from rapidfuzz.distance import OSA

from misheard.lexicon import Transcriber, dictionary_words, predict_pronunciations
from misheard.lexicon.english import british
from misheard.lexicon.english.dictionary import DATA, cmudict
from misheard.lexicon.english.sorted_file import SortedFile
from misheard.lexicon.english.typed.abbreviations import ABBREVIATIONS
from misheard.lexicon.english.typed.neighbours import neighbours
from misheard.lexicon.english.typed.slips import can_be_said
from misheard.lexicon.english.typed.spelling import is_word
from misheard.lexicon.english.word_list import common_words, zipf
from tests.oracles.g2p import offline_g2p

CONFUSED = ["bp", "pb", "td", "dt", "mn", "nm", "fv", "vf", "gk", "sz", "fp"]
PLAIN = [word for word in cmudict() if word.isalpha()]


def said(typed, **options):
    return Transcriber(**options).transcribe_many(typed).words


def mistyped(count, seed):
    """Dictionary words with one letter changed, added or lost."""
    rng, found = random.Random(seed), set()
    while len(found) < count:
        word = rng.choice(PLAIN)
        cut = rng.randrange(len(word))
        word = (
            word[:cut] + rng.choice(["", *string.ascii_lowercase]) + word[cut + rng.randrange(2) :]
        )
        found.update([word] if word and word not in cmudict() else [])
    return sorted(found)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("becuase", "because"),
        ("mornign", "morning"),
        ("woooden", "wooden"),
        ("tomorow", "tomorrow"),
        ("importwnt", "important"),
        ("teh", "the"),
        ("ofcourse", "of course"),
        ("twentyfive", "twenty five"),
    ],
)
def test_an_unambiguous_slip_is_corrected(typed, meant):
    assert said([typed]) == [meant]
    assert said([typed], correct_spelling=False) == [typed]


def test_doubtful_words_and_real_ones_are_left_alone():
    typed = [
        "poat",
        "caugh",
        "crumpet",
        "swabbed",
        "doorstop",
        "stewpan",
        "cant",
        "unvoiced",
        "aseptic",
        "sklime",
    ]
    assert said(typed) == typed


def test_a_doubtful_word_is_listed_with_what_it_may_be():
    transcriber = Transcriber()
    transcriber.transcribe_many(["peather"])
    assert "feather, heather, leather" in transcriber.notes()[0].comment


def test_a_real_word_is_never_changed():
    listed = [line.split(",")[0] for line in (DATA / "words.txt").read_text().splitlines()[::400]]
    typed = [x for x in [*PLAIN[::7], *listed] if x not in ABBREVIATIONS and x.strip("xvi")]
    assert said(typed) == typed


def test_no_stimulus_is_respelled():
    typed = mistyped(300, seed=2)
    assert Transcriber(unheard=()).transcribe_stimuli(typed).words == typed


def test_a_changed_consonant_is_kept_and_a_swap_is_mended():
    words = [x for x in common_words() if zipf(x) > 4.8 and len(x) > 3 and x.isalpha()]
    heard = {
        x[:i] + b + x[i + 1 :] for x in words for a, b in CONFUSED for i in [x.find(a)] if i >= 0
    }
    heard = sorted(x for x in heard if can_be_said(x) and not is_word(x))
    swapped = {x[0] + x[2] + x[1] + x[3:]: x for x in words}
    swapped = {typed: x for typed, x in swapped.items() if not is_word(typed)}
    transcriber = Transcriber()
    transcriber.transcribe_stimuli(words)
    kept = sum(map(str.__eq__, transcriber.transcribe_many(heard).words, heard))
    mended = sum(map(str.__eq__, transcriber.transcribe_many([*swapped]).words, swapped.values()))
    assert kept / len(heard) > 0.97
    assert mended / len(swapped) > 0.97


def test_fragments_are_left_alone():
    whole = [word for word in random.Random(0).sample(PLAIN, 400) if len(word) > 5]
    typed = [part for word in whole for part in (word[:-1], word[:-2], word[:4], word[2:])]
    changed = [
        (before, after)
        for before, after in zip(typed, said(typed), strict=True)
        if before != after.replace("'", "")
    ]
    assert changed == []


def test_neighbours_equal_a_search_of_all_the_common_words():
    typed = [*mistyped(60, seed=1), "a", "hosue", "q" * 40]
    common = list(filter(str.isalpha, common_words()))
    for word, found in neighbours(typed).items():
        near = process.extract(word, common, scorer=OSA.distance, score_cutoff=1, limit=None)
        expected = sorted(other for other, distance, _ in near if distance)
        assert [other for other in found if "'" not in other] == expected


def test_predictions_equal_g2p_ens_own_on_500_unknown_words():
    typed, g2p = mistyped(500, seed=0), offline_g2p()
    assert predict_pronunciations(typed) == [" ".join(g2p.predict(word)) for word in typed]


def test_dictionary_words_agree_with_transcription():
    some = dictionary_words(["for", "bottle", "she'll", "months"])
    assert list(some.values()) == Transcriber().transcribe_many(list(some)).phonemes


def test_a_british_spelling_stays_as_typed_and_sounds_like_the_american():
    british = "vigour honours savoury litre sombre organising paralysed anaemia pretence enrol"
    american = "vigor honors savory liter somber organizing paralyzed anemia pretense enroll"
    british += " skilful smoulder sceptical manoeuvring labourer"
    american += " skillful smolder skeptical maneuvering laborer"
    found = Transcriber().transcribe_many([british, american])
    assert found.words == [british, american]
    assert found.phonemes[0] == found.phonemes[1]


def test_the_quick_check_for_british_spellings_hides_no_rule():
    rare = ["manoeuvre", "pyjamas", "sceptical", "gaoler", "jewellery", "aeroplanes", "yoghurt"]
    skipped = [word for word in [*cmudict(), *rare] if not british._CUE.search(word)]
    assert not [word for rule, _ in british._RESPELLINGS for word in filter(rule.search, skipped)]


@pytest.mark.parametrize(("name", "separator"), [("cmudict.dict", " "), ("words.txt", ",")])
def test_a_sorted_file_is_searched_as_a_dict_would_be(name, separator):
    lines = (DATA / name).read_text("ascii").splitlines()
    expected, searched = dict(x.split(separator, 1) for x in lines), SortedFile(name, separator, {})
    assert dict(searched) == expected
    for word in ["", "!", "zzzzzz", *(x[:-1] for x in list(expected)[::50])]:
        assert searched.find(word) == expected.get(word)
