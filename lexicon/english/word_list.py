"""Which strings are English words, how common they are, and their usual part of speech.

The list is sorted and is searched where it lies, since parsing its 300,000 lines would take longer
than transcribing most studies.
"""

import re
from bisect import bisect_right
from functools import cache, lru_cache
from typing import NamedTuple

from .dictionary import DATA

_PAGE_BYTES = 2048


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
    text, starts, first_words = _pages()
    page = max(bisect_right(first_words, word) - 1, 0)
    start = text.find(f"\n{word},", starts[page], starts[page + 1] + 1)
    if start < 0:
        return None
    _, zipf, tag, arpabet = f"{text[start + 1 : text.index(chr(10), start + 1)]},,".split(",")[:4]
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
def _pages() -> tuple[str, list[int], list[str]]:
    """The list, where each of its pages starts, and the first word of each."""
    text = "\n" + (DATA / "words.txt").read_text("ascii")
    line = re.compile("\n([^,]+)")
    found = [line.search(text, start) for start in range(0, len(text), _PAGE_BYTES)]
    heads = [head for head in found if head]
    return text, [*(head.start() for head in heads), len(text)], [head[1] for head in heads]
