"""Whether a string that is no word is a slip of the fingers, or a report of what was heard.

A listener who hears "boat" as "poat" changes a sound, and types something that can be said. A slip
swaps or doubles letters, leaves the sound as it was, or leaves something that cannot be said.
"""

import re
from functools import cache, lru_cache
from itertools import combinations
from operator import itemgetter

from rapidfuzz.distance import OSA, Levenshtein

from ..dictionary import unstressed
from ..morphology import INFLECTIONS, single_letters, stems
from ..word_list import common_words

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, at + row / 2) for row, keys in enumerate(_ROWS) for at, key in enumerate(keys)}
_VOWELS = frozenset("aeiouy")
# Letters whose sounds ears or eyes confuse.
_CONFUSABLE = {
    frozenset(pair)
    for alike in ("pbtdkg", "fvsz", "mn", "pbm", "pbfv", "tdn", "tf", "lrw", "sx", "zx")
    for pair in combinations(alike, 2)
}

_ONSET = (
    "(?:s?[ck]h?[lrw]?|s?p[lrh]?|s?t[rw]?|[bfgv][lr]|[dg][rw]|[stdz]h[rw]?|s?ph[lr]|s?ch[mnlrw]|"
    "sh[lmnpt]|s[flmnvwr]|s?qu?|[gkp]n|p[sf]|w[hr]|[gkr]h|t[sl]|d[jzl]|z[lwb]|[^aeiouy])?"
)
_CODA = (
    "(?:[wh]?(?:r?l|r)?(?:m[pbf]?|n(?:[cg]?h|[cgkdtjzxsv]|th|sh)?|ck|t?ch|[stpgdz]h|dg|dj|s[pkcm]|"
    "g[nm]|mph|mn|[^aeiouyhwq])?(?:th|[td]|st)?[sz]?)"
)
_SAYABLE = re.compile(
    f"{_ONSET}(?>[aeiouy]{{1,3}}{_CODA}{_ONSET}(?=[aeiouy]))*[aeiouy]{{1,3}}{_CODA}"
)
_FRAGMENT = re.compile(f"{_ONSET}|n[gdt]|ck|[hm]+|sh+|ps+t|[bg]r+|zz+")

# Letters that are sometimes silent, and a pattern for the phones that they otherwise help to spell.
_SOUNDS = {"s": "[SZ]", "t": "T|[DSC]H", "k": "K", "b": "B", "p": "[PF]", "d": "D|JH", "w": "W|AO"}
_SOFT_C = re.compile("s?c(?=[eiy])")
_VOWEL_RUN = re.compile("[aeiouy]+")
_INNER_VOWELS = re.compile("[aeiouy]+(?!$)")
_DOUBLED = re.compile(r"([^aeiou])\1")
_NO_START = re.compile("[^aeiouy']{2,5}|[^aeiouy']{3,4}[aeiou]|[aeiou][^aeiouy']{2,3}")

# In a word this long, one letter more or fewer makes no other likely percept.
_LONG = 7


@lru_cache(maxsize=2**12)
def can_be_said(word: str) -> bool:
    """Whether English spelling allows the string's runs of consonants.

    >>> [can_be_said(word) for word in ["shib", "sklime", "bomg", "flck"]]
    [True, True, False, False]
    """
    return _SAYABLE.fullmatch(_DOUBLED.sub(itemgetter(1), word)) is not None


def is_initialism(word: str) -> bool:
    """Whether a short string can only be said letter by letter, and is no fragment of a word.

    >>> [is_initialism(word) for word in ["nhs", "rspca", "str", "bnick"]]
    [True, True, False, False]
    """
    return (
        bool(_NO_START.fullmatch(word)) and not _FRAGMENT.fullmatch(word) and not can_be_said(word)
    )


def may_be_misheard(typed: str, meant: str) -> bool:
    """Whether the two differ in one consonant, of a kind that listeners or lipreaders confuse.

    >>> may_be_misheard("losd", "lost"), may_be_misheard("losr", "lost")
    (True, False)
    """
    if len(typed) != len(meant):
        return False
    changed = [{a, b} for a, b in zip(typed, meant, strict=True) if a != b]
    if len(changed) != 1 or changed[0] not in _CONFUSABLE:
        return False
    return can_be_said(typed) or not is_finger_slip(typed, meant)


def is_finger_slip(typed: str, meant: str) -> bool:
    """Whether one wrong key, and no mishearing, is the likely way from `meant` to `typed`.

    >>> [is_finger_slip(typed, "window") for typed in ["widnow", "windoww", "wndow", "wimdow"]]
    [True, True, True, False]
    """
    if OSA.distance(typed, meant, score_cutoff=1) != 1:
        return False
    if typed.endswith(INFLECTIONS) and meant in stems(typed, INFLECTIONS):
        return False
    if sorted(typed) == sorted(meant):
        return True
    if single_letters(typed) == single_letters(meant):
        # Doubling a vowel makes another vowel: "bet" and "beet".
        return len(meant) > 4 or not (can_be_said(typed) and _vowels(typed) != _vowels(meant))
    if len(meant) < 4 or (typed in (meant[:-1], meant[1:]) and can_be_said(typed)):
        return False  # too short to tell, or a fragment
    operation, at = Levenshtein.editops(meant, typed).as_list()[0][:2]
    if operation == "replace":
        old, new = meant[at], typed[at]
        if not _are_near(old, new) or {old, new} == {"m", "n"}:
            return False
        is_unlike = {old, new} not in _CONFUSABLE and not {old, new} <= _VOWELS
        is_unlikely = _is_odd(typed) or (len(meant) >= _LONG and at > 0)
        return not can_be_said(typed) or (is_unlike and is_unlikely)
    if not can_be_said(typed):
        return True
    is_inside = 0 < at < len(meant) - 1
    if operation == "insert":
        is_near = any(_are_near(typed[at], key) for key in meant[max(at - 1, 0) : at + 1])
        is_digraph = len(meant) > 5 and not _VOWELS.isdisjoint(meant[max(at - 1, 0) : at + 1])
        if (is_near or is_digraph) and typed[at] in _VOWELS and is_inside and len(meant) > 4:
            return True
    # A lost or added consonant in the first or last cluster is a common mishearing.
    longer = meant if operation == "delete" else typed
    if re.fullmatch("[cpst]h", longer[max(at - 1, 0) : at + 1]):
        return False  # which changes a consonant
    rest = meant[at + (operation == "delete") :]
    return len(meant) >= _LONG and bool(_vowels(meant[:at]) and _vowels(rest))


def sounds_alike(typed: str, meant: str) -> bool:
    """Whether two pronunciations differ in no consonant and in no stressed vowel.

    >>> sounds_alike("S EH1 P ER0 EY2 T", "S EH1 P ER0 AH0 T"), sounds_alike("P OW1 T", "B OW1 T")
    (True, False)
    """
    ours, theirs = typed.split(), meant.split()
    return len(ours) == len(theirs) and all(
        unstressed(a) == unstressed(b) or (a[-1] in "012" and b[-1] in "02" and "0" in a + b)
        for a, b in zip(ours, theirs, strict=True)
    )


def lacks_silent_letter(typed: str, meant: str, its_sound: str) -> bool:
    """Whether all that is missing is a consonant letter that the word does not sound.

    >>> lacks_silent_letter("iland", "island", "AY1 L AH0 N D")
    True
    """
    if len(typed) != len(meant) - 1:
        return False
    return any(
        meant[:at] + meant[at + 1 :] == typed and not re.search(_SOUNDS[letter], its_sound)
        for at, letter in enumerate(meant[:-1])
        if letter in _SOUNDS
    )


def is_spelled_by_ear(typed: str, meant: str) -> bool:
    """Whether a long word differs only in letters that spell the same sounds.

    >>> is_spelled_by_ear("nessesary", "necessary"), is_spelled_by_ear("peather", "feather")
    (True, False)
    """
    return len(meant) >= _LONG and _by_ear(typed) == _by_ear(meant)


@lru_cache(maxsize=2**14)
def _by_ear(word: str) -> str:
    """The consonants and the first vowel, each in one spelling. Later vowels are mostly weak."""
    word = _SOFT_C.sub("s", word).replace("ph", "f").replace("c", "k")
    cut = first.end() if (first := _VOWEL_RUN.search(word)) else len(word)
    return single_letters(word[:cut] + _INNER_VOWELS.sub("_", word[cut:]))


def _vowels(word: str) -> list[str]:
    return [letter for letter in word if letter in _VOWELS]


def _are_near(key: str, other: str) -> bool:
    if key not in _KEYS or other not in _KEYS:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[key], _KEYS[other], strict=True))


def _is_odd(word: str) -> bool:
    """Whether it has three letters in a row, or two at one end, that no common word has."""
    padded = f" {word} "
    return any(padded[at : at + 3] not in _common_runs() for at in range(len(word)))


@cache
def _common_runs() -> frozenset[str]:
    import numpy as np

    # Reading bytes as one integer at every offset is far quicker than slicing the text.
    text = f" {' '.join(common_words())}  ".encode()
    runs = np.ndarray(len(text) - 3, "<u4", text, strides=1) & 0xFFFFFF
    return frozenset(np.unique(runs).astype("<u4").view("S4").astype(str).tolist())
