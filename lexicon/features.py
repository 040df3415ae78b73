"""Phonetic features. Each maps the DECtalk symbols that it applies to onto a value."""

from .inventory import CONSONANTS, SYLLABICS, VOWELS


def _consonants(otherwise: str, **classes: str) -> dict[str, str]:
    return dict.fromkeys(SYLLABICS + CONSONANTS, otherwise) | _by_symbol(classes)


def _vowels(otherwise: str, **classes: str) -> dict[str, str]:
    return dict.fromkeys(VOWELS, otherwise) | _by_symbol(classes)


def _by_symbol(classes: dict[str, str]) -> dict[str, str]:
    return {symbol: value for value, symbols in classes.items() for symbol in symbols}


# Miller & Nicely's (1955) five. In each class their consonants come before the "+", and our
# extension after it. Their affrication is friction noise; their duration marks the long sibilants.
MILLER_NICELY_FEATURES = {
    "voicing": _consonants("voiced", voiceless="ptkfTsS" + "Ch"),
    "nasality": _consonants("oral", nasal="mn" + "GMN"),
    "affrication": _consonants("unaffricated", affricated="fTsSvDzZ" + "CJh"),
    "duration": _consonants("short", long="sSzZ"),
    "place": _consonants("middle", front="pbfvm" + "wM", back="kgSZ" + "CJGyh"),
}

CONSONANT_FEATURES = MILLER_NICELY_FEATURES | {
    "manner": _consonants(
        "stop", fricative="fTsSvDzZh", affricate="CJ", nasal="mnGMN", approximant="lrwyL"
    ),
}

# General American. A diphthong is classed by where it starts, and Y, as in "few", by its /u/.
VOWEL_FEATURES = {
    "height": _vowels("mid", high="iIUuY|", low="@aAW"),
    "backness": _vowels("central", front="iIeE@", back="acoOUuY"),
    "rounding": _vowels("unrounded", rounded="coOUuY"),
    "tenseness": _vowels("tense", lax="IE@^Ux|"),
}

FEATURES = CONSONANT_FEATURES | VOWEL_FEATURES

# Whose place a phoneme takes in a scaling that lacks it: the first of these that has data.
# fmt: off
ANALOGUES = {
    "L": "l", "M": "m", "N": "n", "G": "ng", "y": "l", "l": "r", "r": "l",
    "C": "S", "J": "Z", "S": "C", "Z": "JS", "T": "D", "D": "T",
    "x": "^", "^": "x", "|": "I", "Y": "u", "a": "c", "c": "a", "A": "a", "W": "a", "O": "c",
}
# fmt: on
