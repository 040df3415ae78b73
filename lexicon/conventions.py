"""From CMUdict's ARPAbet to DECtalk as Bernstein et al. (1994) print it."""

import re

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

# The symbol of each phone, with and without its stress digit.
PHONES = {
    phone + digit: symbol
    for phone, symbol in FROM_ARPABET.items()
    if phone.isalpha() and symbol in NUCLEI
    for digit in "012"
} | FROM_ARPABET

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


def from_arpabet(arpabet: str) -> str:
    """Write one word's ARPAbet phones in DECtalk, with the paper's conventions.

    >>> from_arpabet("B AH1 T AH0 N")
    'b^tN'
    """
    return by_convention("".join(map(PHONES.__getitem__, arpabet.split())))


def by_convention(word: str) -> str:
    """Write /ju/ and the syllabic consonants of one DECtalk word as the paper does."""
    if "x" in word or "yu" in word:
        word = _MERGES.sub(lambda match: _MERGED[match[0]], word)
    return write_dental_n(word, "N")


def stress_of(arpabet: str) -> str:
    """For each DECtalk phoneme, its syllable's stress: 1 for primary, 2 for secondary, or 0.

    >>> stress_of("B AH1 T AH0 N")
    '1100'
    """
    vowels = [phone for phone in arpabet.split() if PHONES[phone] in NUCLEI]
    digits = [vowel[2:] or "1" for vowel in vowels] or ["0"]
    parts = syllables(write_dental_n(from_arpabet(arpabet), "n"))
    return "".join([digit * len(part) for part, digit in zip(parts, digits, strict=False)])


def write_dental_n(word: str, symbol: str) -> str:
    """Write the /n/ of a word that ends like "month" or "months" as `symbol`."""
    return _DENTAL_N.sub(symbol, word) if "T" in word else word


def syllables(word: str) -> list[str]:
    """Split a word, giving each syllable the longest onset that English allows.

    >>> syllables("EkstrxordxnEri")
    ['Ek', 'strx', 'or', 'dx', 'nE', 'ri']
    """
    return _SYLLABLE.findall(word)


def drop_r(word: str, stress: str, vowel_follows: bool) -> tuple[str, str]:
    """Drop /r/ where no vowel follows, in the word or at the start of the next.

    There an unstressed R becomes x. A stressed R stays, as the vowel of "nurse".

    >>> drop_r("farmR", "11100", False)
    ('famx', '1100')
    """
    kept, kept_stress = "", ""
    following = word[1:] + ("x" if vowel_follows else " ")
    for symbol, digit, after in zip(word, stress, following, strict=True):
        sounded = starts_with_vowel(after)
        if symbol != "r" or sounded:
            kept += "x" if symbol == "R" and digit == "0" and not sounded else symbol
            kept_stress += digit
    return (kept, kept_stress) if kept else (word, stress)


def starts_with_vowel(phonemes: str) -> bool:
    # Y is /ju/, which starts with a consonant.
    return phonemes[0] in NUCLEI and phonemes[0] != "Y"
