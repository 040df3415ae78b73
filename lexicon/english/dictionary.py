"""The CMU Pronouncing Dictionary, and the few words that we say differently."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..conventions import from_arpabet

# Bernstein et al. (1994) print these in their weak forms.
WEAK_FORMS = {"for": "F ER0", "to": "T UH0", "you'll": "Y UH1 AH0 L"}
FUNCTION_WORDS = WEAK_FORMS | {
    "in": "IH1 N",  # as the paper prints it
    "you're": "Y AO1 R",  # as CMUdict has "your"
    "dr": "D AA1 K T ER0",  # CMUdict puts "drive" first
}


@cache
def cmudict() -> dict[str, str]:
    """The rest of each word's line. A second pronunciation is under a key like ``read(2)``."""
    text = (Path(__file__).parents[1] / "data" / "cmudict.dict").read_text(encoding="utf-8")
    return dict(line.split(" ", 1) for line in text.splitlines())


def citation_form(word: str) -> str:
    """CMUdict's first pronunciation in ARPAbet, or "" for a word that it lacks."""
    return cmudict().get(word, "").partition(" #")[0]


def look_up(word: str) -> str:
    """A word's pronunciation in ARPAbet, or "" if it has to be predicted."""
    arpabet = FUNCTION_WORDS.get(word) or citation_form(word)
    # The paper gives 'll a syllabic L even after a vowel: "she'll" is SiL.
    if word.endswith("'ll") and arpabet.endswith(" L") and not arpabet.endswith("AH0 L"):
        return arpabet.removesuffix("L") + "AH0 L"
    return arpabet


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
