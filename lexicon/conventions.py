"""From CMUdict's ARPAbet to DECtalk as Bernstein et al. (1994) print it."""

import re
from typing import NamedTuple

from .inventory import SYLLABICS, VOWELS

# fmt: off
FROM_ARPABET = {
    "IY": "i", "IH": "I", "EY": "e", "EH": "E", "AE": "@", "AA": "a", "AY": "A", "AW": "W",
    "AH": "^", "AO": "c", "OW": "o", "OY": "O", "UH": "U", "UW": "u", "ER": "R",
    "AH0": "x", "IH0": "|",
    "P": "p", "T": "t", "K": "k", "F": "f", "TH": "T", "S": "s", "SH": "S", "CH": "C",
    "B": "b", "D": "d", "G": "g", "V": "v", "DH": "D", "Z": "z", "ZH": "Z", "JH": "J",
    "M": "m", "N": "n", "NG": "G", "L": "l", "R": "r", "W": "w", "Y": "y", "HH": "h",
}
# fmt: on

NUCLEI = "".join(VOWELS + SYLLABICS)
_NUCLEUS = f"[{re.escape(NUCLEI)}]"
_CONSONANT = f"[^{re.escape(NUCLEI)}]"

# Each phone, with or without its stress digit: its symbol, and its stress if it is a vowel.
PHONES = {
    phone + digit: (FROM_ARPABET.get(phone + digit, symbol), digit or "1" * (symbol in NUCLEI))
    for phone, symbol in FROM_ARPABET.items()
    for digit in (["", "0", "1", "2"] if symbol in NUCLEI else [""])
    if phone.isalpha()
}

_MERGED = {"yu": "Y", "xl": "L", "xn": "N", "xm": "M"}
_MERGES = re.compile(
    rf"""yu                                   # few
       | (?<=.)      xl (?!{_NUCLEUS})        # bottle
       | (?<=[tdsz]) xn (?!{_NUCLEUS})        # button
       | (?<=[szTD]) xm (?!{_NUCLEUS})        # ransom
    """,
    re.VERBOSE,
)
# Table II writes the /n/ of "months" as N, although it is no syllable.
_DENTAL_N = re.compile(rf"(?<={_NUCLEUS})[nN](?=Ts?$)")

_ONSET = r"s?[pk][rlw]|s?t[rw]|[bgf][rl]|[dgT][rw]|Sr|s[ptkmnlwf]|(?!G)" + _CONSONANT
_SYLLABLE = re.compile(rf"{_CONSONANT}*{_NUCLEUS}.*?(?=(?:{_ONSET})?{_NUCLEUS}|$)|.+")


class Pronunciation(NamedTuple):
    """A word in DECtalk, and for each phoneme the stress of its syllable (1, 2 or 0 for none)."""

    phonemes: str
    stress: str


def from_arpabet(arpabet: str) -> Pronunciation:
    """Write one word's ARPAbet phones with the paper's conventions.

    >>> from_arpabet("B AH1 T AH0 N")
    Pronunciation(phonemes='b^tN', stress='1100')
    """
    phones = [PHONES[phone] for phone in arpabet.split()]
    word = _MERGES.sub(lambda match: _MERGED[match[0]], "".join([symbol for symbol, _ in phones]))
    stresses = [digit for _, digit in phones if digit] or ["0"]
    stress = [digit * len(part) for part, digit in zip(syllables(word), stresses, strict=False)]
    return Pronunciation(write_dental_n(word, "N"), "".join(stress))


def write_dental_n(word: str, symbol: str) -> str:
    """Write the /n/ of a word that ends like "month" or "months" as `symbol`."""
    return _DENTAL_N.sub(symbol, word) if "T" in word else word


def syllables(word: str) -> list[str]:
    """Split a word, giving each syllable the longest onset that English allows.

    >>> syllables("EkstrxordxnEri")
    ['Ek', 'strx', 'or', 'dx', 'nE', 'ri']
    """
    return _SYLLABLE.findall(word)


def drop_r(word: Pronunciation, vowel_follows: bool) -> Pronunciation:
    """Drop /r/ where no vowel follows, in the word or at the start of the next.

    There an unstressed R becomes x. A stressed R stays, as the vowel of "nurse".

    >>> drop_r(Pronunciation("farmR", "11100"), False)
    Pronunciation(phonemes='famx', stress='1100')
    """
    phonemes, stress = "", ""
    following = word.phonemes[1:] + ("x" if vowel_follows else " ")
    for symbol, digit, after in zip(word.phonemes, word.stress, following, strict=True):
        sounded = starts_with_vowel(after)
        if symbol != "r" or sounded:
            phonemes += "x" if symbol == "R" and digit == "0" and not sounded else symbol
            stress += digit
    return Pronunciation(phonemes, stress) if phonemes else word


def starts_with_vowel(phonemes: str) -> bool:
    # Y is /ju/, which starts with a consonant.
    return phonemes[0] in NUCLEI and phonemes[0] != "Y"
