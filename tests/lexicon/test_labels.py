from itertools import pairwise

import pandas as pd
import pytest

from misheard import datasets, lexicon
from misheard.lexicon import MisheardError
from misheard.lexicon.features import ANALOGUES
from misheard.lexicon.visible import CONSONANT_SHAPES, NESTED_CLASSES, VISEMES, VOWEL_SHAPES


def read(labels, **options):
    return "".join(lexicon.label_phonemes(labels.split(), **options).values())


@pytest.mark.parametrize(
    "labels",
    [
        "p s sh th ch",
        "p s S T C",
        "p s ʃ θ t͡ʃ",
        "P S SH TH CH",
        "p s S T tS",
        "/p/ /s/ /ʃ/ /θ/ /ʧ/",
        "pa sa sha tha cha",
        "aPa aSa aSHa aTHa aCHa",
        "ɑp ɑs ɑʃ ɑθ ɑtʃ",
    ],
)
def test_common_spellings_are_understood(labels):
    assert read(labels) == "psSTC"


@pytest.mark.parametrize(
    "labels", ["iː ɪ æ ɝ", "IY1 IH1 AE1 ER1", "heed hid had heard", "i I { 3:"]
)
def test_vowels_are_understood(labels):
    assert read(labels) == "iI@R"


@pytest.mark.parametrize("labels", ["S Z T D", "p t j", "m n N", "p b Y", "i I @"])
def test_labels_that_alphabets_read_differently_are_never_guessed(labels):
    with pytest.raises(MisheardError, match=r"could be \w+ or \w+.*alphabet=.*label_map="):
        read(labels)
    assert lexicon.recognize_labels(labels.split()) == {}


def test_a_named_alphabet_settles_them():
    assert [read("m n N", alphabet=name) for name in ("dectalk", "SAMPA")] == ["mnN", "mnG"]
    with pytest.raises(MisheardError, match="ipa, which fits best, has no 'sh'"):
        read("p sh", alphabet="ipa")
    with pytest.raises(MisheardError, match="Choose dectalk, ipa"):
        read("p", alphabet="braille")


def test_two_stimuli_are_not_silently_one_phoneme():
    with pytest.raises(MisheardError, match="reads 'j' and 'dj' as one phoneme"):
        read("sh j dj")


@pytest.mark.parametrize("labels", ["A E F H", "bat cat mat", "ba bi bu", "1 2 3", "S1 S2"])
def test_other_labels_are_no_phonemes(labels):
    assert lexicon.recognize_labels(labels.split()) == {}


def test_responses_that_are_no_phonemes_are_left_out():
    found = lexicon.label_phonemes(["b", "sh", "-"], ["d", "?", "other", "-", "", "(no response)"])
    assert found == {"b": "b", "sh": "S", "d": "d"}


def test_a_label_map_may_cover_only_the_odd_labels(tmp_path):
    (tmp_path / "map.csv").write_text("Phoneme;Label\nʒ;3\n;catch\n", encoding="utf-8")
    assert read("sh 3 catch", label_map=datasets.read_label_map(tmp_path / "map.csv")) == "SZ"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("label,phoneme\n1,p\n2,sh\n", "row 3: 'sh' is not one English phoneme"),
        ("label,phoneme\n1,p\n1,b\n", "row 3: '1' is already 'p'"),
        ("from,to\n1,p\n", "has no column 'label'"),
    ],
)
def test_a_bad_label_map_is_explained(tmp_path, text, message):
    (tmp_path / "map.csv").write_text(text)
    with pytest.raises(MisheardError, match=message):
        datasets.read_label_map(tmp_path / "map.csv")


@pytest.mark.parametrize(
    ("name", "symbols"),
    [
        ("miller_nicely1955/table04_snr0.tsv", "ptkfTsSbdgvDzZmn"),
        ("uiuc_listeners.csv", "bdfgkmnpstvDSTZz"),
        ("vonseth2025.csv", "bCdfghJklmnprStTvwyz"),
        ("wang_bilger1973.csv", "ptkbdgfTsSvDzZCJ"),
        ("townsend_landon1982.csv", ""),
        ("glass1954.csv", ""),
    ],
)
def test_real_label_sets(shared, name, symbols):
    counts = datasets.read_confusions(shared / "confusions" / name)
    found = lexicon.recognize_labels(counts.stimulus.values, counts.response.values)
    assert "".join(found.values()) == symbols


def test_mcgurk_stimuli_are_left_out_by_a_label_map(shared):
    counts = datasets.read_confusions(shared / "confusions/lindborg2021.csv")
    labels = counts.stimulus.values, counts.response.values
    assert lexicon.label_phonemes(*labels, label_map={"Fus": ""}) == {"B": "b", "G": "g", "D": "d"}


def test_each_alphabet_agrees_with_the_published_symbols(shared):
    rows = pd.read_csv(shared / "phonetics/dectalk_symbols.tsv", sep="\t")
    for alphabet in ("ipa", "klattese"):
        labels = [cell.split()[0] for cell in rows[alphabet]]
        assert read(" ".join(labels), alphabet=alphabet) == "".join(rows["symbol"])


def test_miller_and_nicelys_features_are_theirs():
    # For p t k f θ s ʃ b d g v ð z ʒ m n.
    published = {
        "voicing": "0000000111111111",
        "nasality": "0000000000000011",
        "affrication": "0001111000111100",
        "duration": "0000011000001100",
        "place": "0120112012011201",
    }
    for name, digits in published.items():
        values = [lexicon.MILLER_NICELY_FEATURES[name][s] for s in "ptkfTsSbdgvDzZmn"]
        assert "".join(map(str, pd.Series(values).factorize()[0])) == digits


def test_every_symbol_has_each_feature_of_its_kind():
    consonants = set(lexicon.SYMBOLS) - set(lexicon.VOWELS)
    assert all(set(values) == consonants for values in lexicon.CONSONANT_FEATURES.values())
    assert all(set(values) == set(lexicon.VOWELS) for values in lexicon.VOWEL_FEATURES.values())
    for symbol, analogues in ANALOGUES.items():
        assert all((other in consonants) == (symbol in consonants) for other in analogues)


def test_the_visible_classes_hold_each_symbol_once_and_are_nested():
    for classes in [VISEMES, CONSONANT_SHAPES | VOWEL_SHAPES, *NESTED_CLASSES]:
        assert sorted("".join(classes)) == sorted(lexicon.SYMBOLS)
    assert list(map(len, NESTED_CLASSES)) == [10, 12, 19, 28]
    for coarse, fine in pairwise(NESTED_CLASSES):
        assert all(any(set(part) <= set(whole) for whole in coarse) for part in fine)
