import csv

import pytest

from misheard import lexicon
from misheard.lexicon import MisheardError, convert, parse_phonemes, transcribe
from misheard.lexicon.english.dictionary import cmudict


def test_symbols_agree_with_dectalks_table(shared):
    with (shared / "phonetics/dectalk_symbols.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert {row["symbol"]: row["ipa"] for row in rows} == lexicon.IPA
    for row in rows:
        phones = row["cmudict"].split()[0].replace("+", " ")
        assert parse_phonemes(f"S {phones}", "arpabet") == "s" + row["symbol"]


@pytest.mark.parametrize(
    ("alphabet", "plain", "stressed"),
    [
        ("dectalk", "xbWt m^NTs @ftRnun", "xb'Wt m'^NTs `@ftRn'un"),
        ("ipa", "əbaʊt mʌnθs æftɝnun", "əˈbaʊt ˈmʌnθs ˌæftɝˈnun"),
        (
            "arpabet",
            "AH0 B AW T # M AH N TH S # AE F T ER N UW N",
            "AH0 B AW1 T # M AH1 N TH S # AE2 F T ER0 N UW1 N",
        ),
    ],
)
def test_each_alphabet_with_and_without_stress(alphabet, plain, stressed):
    assert transcribe("about months afternoon", alphabet=alphabet) == plain
    assert transcribe("about months afternoon", alphabet=alphabet, stress=True) == stressed
    assert (
        parse_phonemes(plain, alphabet)
        == parse_phonemes(stressed, alphabet)
        == "xbWt#m^NTs#@ftRnun"
    )


def test_what_is_written_reads_back():
    words = lexicon.dictionary_words(list(cmudict())[::40]).values()
    for word in words:
        assert parse_phonemes(convert(word, "arpabet"), "arpabet") == word
        # IPA cannot tell these pairs of phonemes from one.
        if not any(
            pair in word
            for pair in ("tS", "dZ", "cI", "uw", "iy", "aI", "^I", "ci", "cy", "aw", "xw")
        ):
            assert parse_phonemes(convert(word, "ipa"), "ipa") == word


def test_other_ways_to_write_ipa_and_arpabet():
    assert parse_phonemes("/t͡ʃɜːrʧ gəʊ ˈnʌt.ʃɛl/", "ipa") == "CRC#go#n^tSEl"
    assert parse_phonemes("b aa t el | ax", "arpabet") == "batL#x"


@pytest.mark.parametrize(
    ("text", "symbols", "expected"),
    [
        ("ña ma", "amñ", "ña#ma"),
        ("n\u0303 a # m a", "amñ", "ña#ma"),
        ("tsa ta", ["t", "s", "ts", "a"], "ts a#t a"),
        ("t s a#ts a", ["t", "s", "ts", "a"], "t s a#ts a"),
        ("t s a", ["t", "s", "ts", "a"], "t s a"),
        (" ", "a", ""),
    ],
)
def test_a_users_own_symbols(text, symbols, expected):
    assert parse_phonemes(text, list(symbols)) == expected


@pytest.mark.parametrize(
    ("text", "alphabet", "message"),
    [
        ("k@q", "dectalk", "'q' in 'k@q' is not a DECtalk symbol"),
        ("K AE TT", "arpabet", "'TT' in 'K AE TT' is not an ARPAbet phone"),
        ("ʁo", "ipa", "Unknown symbol 'ʁ'.*cost file"),
        ("ab", ["a"], "Unknown symbol 'b'.*The cost table has a"),
        ("a", "sampa", "Unknown alphabet 'sampa'"),
    ],
)
def test_an_unknown_symbol_is_named(text, alphabet, message):
    with pytest.raises(MisheardError, match=message):
        parse_phonemes(text, alphabet)
