"""Which strings are English words, how common they are, and their usual part of speech."""

from functools import cache, lru_cache
from typing import NamedTuple

from .sorted_file import DATA, SortedFile


class Listing(NamedTuple):
    """What the list says of a word.

    Attributes
    ----------
    zipf
        The base-10 logarithm of its occurrences in a billion words; 0 for a name or a rare word.
    tag
        Its commonest Penn Treebank tag, if known.
    arpabet
        Its pronunciation, if known and not in CMUdict.
    """

    zipf: float
    tag: str
    arpabet: str


@lru_cache(maxsize=2**16)
def listing(word: str) -> Listing | None:
    """The word's line, or None if it is no word.

    >>> listing("crumpet").arpabet, listing("the").tag, listing("poat")
    ('K R AH1 M P AH0 T', 'DT', None)
    """
    if (line := _lines().find(word)) is None:
        return None
    zipf, tag, arpabet = f"{line},,".split(",")[:3]
    return Listing(float(zipf or 0), tag, arpabet)


def zipf(word: str) -> float:
    return found.zipf if (found := listing(word)) else 0.0


def tag(word: str) -> str:
    return found.tag if (found := listing(word)) else ""


@cache
def common_words() -> list[str]:
    """The words that occur at least once in a million."""
    return (DATA / "common_words.txt").read_text("ascii").split()


@cache
def _lines() -> SortedFile:
    return SortedFile("words.txt", ",", {})
