"""The CMU Pronouncing Dictionary, made consistent with itself."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from ..conventions import from_arpabet
from .sorted_file import DATA, SortedFile

# Bernstein et al. (1994) print these in their weak forms.
WEAK_FORMS = {"for": "F ER0", "to": "T UH0", "you'll": "Y UH1 AH0 L"}
FUNCTION_WORDS = WEAK_FORMS | {
    "in": "IH1 N",  # as the paper prints it
    "you're": "Y AO1 R",  # as CMUdict has "your"
    "dr": "D AA1 K T ER0",  # CMUdict puts "drive" first
    "id": "AY2 D IY1",  # and Freud's word first
    "asap": "EY2 EH2 S EY2 P IY1",
    "diy": "D IY2 AY2 W AY1",
    "raf": "AA2 R EY2 EH1 F",
}

# Where General American has one sound and CMUdict writes two, at random: hear and beer, marry and
# carry, tire and tyre, and the reduced vowels of "minute" and "limit".
_BEFORE_R = {"IY": "IH", "AE": "EH", "OW": "AO", "UW": "UH"}
_TENSE_BEFORE_R = re.compile(r"(IY|AE|OW|UW)(?=[12] R(?! \w\w[12]))")
_SYLLABIC_R = re.compile(r"AH0 R\b|(?:(?<=A[YW][12] )R(?! \w\w\d))")
_SECOND_R = re.compile(r"(?<=ER\d) R\b")
_SCHWA = re.compile(r"(?<= )IH0(?! (?:NG|K|G|SH|CH|JH)\b)")
_ENDING = re.compile(r"(?:(?<=[SZ] )|(?<=[SZCJ]H ))AH0(?= Z$)|(?<=[TD] )AH0(?= D$)")


@cache
def cmudict() -> SortedFile:
    """The rest of each word's line. A second pronunciation is under a key like ``read(2)``."""
    corrections = read_entries("corrections.dict").items()
    # A dash marks a misspelling.
    return SortedFile("cmudict.dict", " ", {x: None if to == "-" else to for x, to in corrections})


def read_entries(name: str) -> dict[str, str]:
    """The lines of a data file, each under its first word."""
    return dict(line.split(" ", 1) for line in (DATA / name).read_text("utf-8").splitlines())


def regular(arpabet: str) -> str:
    """One spelling for each sound that dictionaries write in two ways.

    >>> regular("HH IY1 R"), regular("L IH1 M IH0 T"), regular("N ER1 S AH0 Z")
    ('HH IH1 R', 'L IH1 M AH0 T', 'N ER1 S IH0 Z')
    """
    if "IH0" in arpabet:
        arpabet = _SCHWA.sub("AH0", arpabet)
    if " R" in arpabet:
        arpabet = _TENSE_BEFORE_R.sub(lambda vowel: _BEFORE_R[vowel[0]], arpabet)
        arpabet = _SECOND_R.sub("", _SYLLABIC_R.sub("ER0", arpabet))
    return _ENDING.sub("IH0", arpabet) if arpabet.endswith(("AH0 Z", "AH0 D")) else arpabet


def citation_form(word: str) -> str:
    """The dictionary's first pronunciation in ARPAbet, or "" for a word that it lacks."""
    return regular((cmudict().find(word) or "").partition(" #")[0])


@lru_cache(maxsize=2**16)
def look_up(word: str) -> str:
    """A word's pronunciation in ARPAbet, or "" if it has to be predicted."""
    arpabet = FUNCTION_WORDS.get(word) or citation_form(word)
    # The paper gives 'll a syllabic L even after a vowel: "she'll" is SiL.
    if word.endswith("'ll") and arpabet.endswith(" L") and not arpabet.endswith("AH0 L"):
        return arpabet.removesuffix("L") + "AH0 L"
    return arpabet


def letter_names(letters: str) -> str:
    """An initialism, said letter by letter.

    >>> letter_names("gp")
    'JH IY1 P IY1'
    """
    return " ".join([citation_form(f"{letter}.") for letter in letters if letter.isalpha()])


@lru_cache(maxsize=2**16)
def unstressed(arpabet: str) -> str:
    return arpabet.replace("1", "").replace("0", "").replace("2", "")


def dictionary_words(words: Iterable[str] | None = None) -> dict[str, str]:
    """Dictionary words with their pronunciations in DECtalk.

    Parameters
    ----------
    words
        The lower-case words wanted; those that the dictionary lacks are left out. By default,
        every word that is made of letters alone, many of them names.

    Examples
    --------
    >>> dictionary_words(["few", "bottle", "blicket"])
    {'few': 'fY', 'bottle': 'batL'}
    """
    wanted = filter(str.isalpha, cmudict()) if words is None else words
    return {word: from_arpabet(arpabet) for word in wanted if (arpabet := look_up(word))}
