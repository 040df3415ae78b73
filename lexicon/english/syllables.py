"""Nonsense syllables as speech researchers spell them: ba, aba, isi, ushu."""

import re

from .grammar import word_set

_CONSONANTS = {x: x.upper() for x in [*"bdfgklmnprstvwyz", "ch", "dh", "ng", "sh", "th", "zh"]}
_CONSONANTS |= {"h": "HH", "j": "JH", "dj": "JH", "dg": "JH", "tch": "CH", "wh": "W", "c": "K"}
# Both consonants of a McGurk stimulus, as subjects report them.
_CONSONANTS |= {x: " ".join(x.upper()) for x in ["bd", "bg", "gb", "pk"]}
_VOWELS = {"aa": "AA", "ah": "AA", "a": "AA", "ee": "IY", "i": "IY", "oo": "UW", "u": "UW"}
_C, _V = ("|".join(sorted(x, key=len, reverse=True)) for x in (_CONSONANTS, _VOWELS))
_SYLLABLES = re.compile(f"(?:({_C})?({_V}))??({_C})\\3?({_V})")
_RUN = re.compile(f"(?:(?:{_C})a){{3,}}")
# These have the shape, but are nearly always meant as words.
_WORDS = word_set("hi allah tutu lulu mama papa lava kiwi mini saga java guru voodoo yahoo")


def syllable_sound(word: str) -> str:
    """A CV, VCV or CVCV string with one vowel throughout, in ARPAbet; otherwise "".

    >>> [syllable_sound(word) for word in ["ba", "asha", "ibi", "abi"]]
    ['B AA1', 'AA1 SH AA1', 'IY1 B IY1', '']
    """
    found = _SYLLABLES.fullmatch(word) if len(word) < 9 and word[-1:] in "aheiou" else None
    if not found or word in _WORDS or re.search("c[ei]", word):
        return ""
    onset, first, consonant, last = found.groups()
    if first and _VOWELS[first] != _VOWELS[last]:
        return ""
    vowel = f"{_VOWELS[last]}1"
    phones = [onset and _CONSONANTS[onset], first and vowel, _CONSONANTS[consonant], vowel]
    return " ".join(filter(None, phones))


def syllable_run_sound(word: str) -> str:
    """Three or more syllables in -a, in ARPAbet; otherwise "".

    >>> syllable_run_sound("pataka")
    'P AA1 T AA1 K AA1'
    """
    if not _RUN.fullmatch(word):
        return ""
    return " ".join([f"{_CONSONANTS[onset]} AA1" for onset in word.split("a")[:-1]])


def is_plain_syllable(word: str) -> bool:
    """Whether it is CV, VCV or a repeated CV, which a word like "data" is not."""
    found = _SYLLABLES.fullmatch(word)
    return bool(found and found[1] in (None, found[3]) and syllable_sound(word))
