"""The common words that are one key away from a string, for many strings at once.

A string's hash is the sum of its letters, each times a power of one number. The hash of any edit
follows from that by arithmetic, so the hundreds of edits of a string are never spelled out.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from ..dictionary import cmudict
from ..morphology import CONTRACTIONS, bare
from ..word_list import common_words

# No dictionary word is within one edit of a longer string.
_MAX_LETTERS = 30
# Arithmetic is modulo 2 ** 64, where an odd base can be divided by.
_BASE = 0x9E3779B97F4A7C15
_INVERSE = np.uint64(pow(_BASE, -1, 2**64))
_POWERS = np.array([pow(_BASE, n + 1, 2**64) for n in range(_MAX_LETTERS + 2)], np.uint64)
_ALPHABET = np.arange(ord("a"), ord("z") + 1, dtype=np.uint64)
_SIEVE_BITS = 21
_BATCH = 200


class _Index(NamedTuple):
    words: list[str]
    hashes: np.ndarray  # in ascending order
    order: np.ndarray  # each hash's place in `words`
    sieve: np.ndarray  # whether any hash has these leading bits


def neighbours(strings: Iterable[str]) -> dict[str, list[str]]:
    """For each string, the words that one added, lost, changed or swapped letter would give.

    >>> neighbours(["mornign", "qqqq"])
    {'mornign': ['morning'], 'qqqq': []}
    """
    found: dict[str, set[str]] = {string: set() for string in strings}
    for alike in _by_length(x for x in found if 0 < len(x) <= _MAX_LETTERS).values():
        for start in range(0, len(alike), _BATCH):
            batch = alike[start : start + _BATCH]
            for row, word in _look_up(_edits(_letters(batch))):
                found[batch[row]].add(word)
    return {string: sorted(words - {string}) for string, words in found.items()}


def close_words(strings: Iterable[str], words: Sequence[str]) -> dict[str, dict[str, int]]:
    """For each string, the words within one edit, or two if it is long, and their distances.

    >>> close_words(["wndow", "windoe"], ["window", "widow"])
    {'wndow': {'window': 1, 'widow': 1}, 'windoe': {'window': 1, 'widow': 2}}
    """
    found: dict[str, dict[str, int]] = {string: {} for string in strings}
    letters = [bare(word) for word in words]
    lengths = np.array([len(word) for word in letters])
    for length, alike in _by_length(found).items():
        limit = 1 + (length > 5)
        places = np.flatnonzero(abs(lengths - length) <= limit).tolist()
        edits = cdist(alike, [letters[at] for at in places], scorer=OSA.distance, dtype=np.uint8)
        for hit in np.flatnonzero(edits <= limit).tolist():
            row, column = divmod(hit, len(places))
            found[alike[row]][words[places[column]]] = edits.item(hit)
    return found


def is_fragment(typed: str) -> bool:
    """Whether it is part of a word. Subjects are often asked to type what they caught.

    >>> is_fragment("mornin"), is_fragment("mornign")
    (True, False)
    """
    spellings, runs = _spellings()
    sought = typed.encode()
    if len(sought) < runs.itemsize:
        count = spellings.count(sought)
    else:
        starts = np.flatnonzero(runs == np.frombuffer(sought, runs.dtype, 1)).tolist()
        count = sum(spellings.startswith(sought, start) for start in starts)
    # A misspelling that was struck from the dictionary still has its line.
    return count > (cmudict().changes.get(typed, "") is None)


@cache
def _spellings() -> tuple[bytes, np.ndarray]:
    """CMUdict's words, and the four letters at each offset as one integer, for a quick search."""
    text = cmudict().text.encode().translate(None, f" 012{ascii_uppercase}".encode())
    return text, np.ndarray(len(text) - 3, "<u4", text, strides=1).copy()


def _by_length(strings: Iterable[str]) -> dict[int, list[str]]:
    groups: defaultdict[int, list[str]] = defaultdict(list)
    for string in strings:
        groups[len(string)].append(string)
    return groups


def _edits(letters: np.ndarray) -> np.ndarray:
    """String × edit: the hashes of every edit of strings that have the same length."""
    count, length = letters.shape
    powers = _POWERS[: length + 1]
    heads = np.zeros((count, length + 1), np.uint64)
    np.cumsum(letters * powers[:-1], axis=1, out=heads[:, 1:])
    whole = heads[:, -1:]
    tails, new_letter = whole - heads, powers[:, None] * _ALPHABET
    added = (heads + tails * np.uint64(_BASE))[:, :, None] + new_letter
    changed = (heads[:, :-1] + tails[:, 1:])[:, :, None] + new_letter[:-1]
    lost = heads[:, :-1] + tails[:, 1:] * _INVERSE
    swapped = whole - np.diff(letters, axis=1) * np.diff(powers[:-1])
    return np.hstack([added.reshape(count, -1), changed.reshape(count, -1), lost, swapped])


def _look_up(hashes: np.ndarray) -> Iterable[tuple[int, str]]:
    """The row and the word of each hash that is a word's."""
    index = _index()
    passed = np.flatnonzero(index.sieve.take(_leading_bits(hashes)))
    sought = hashes.ravel()[passed]
    places = np.searchsorted(index.hashes, sought).clip(max=len(index.hashes) - 1)
    hit = index.hashes[places] == sought
    words = [index.words[place] for place in index.order[places[hit]].tolist()]
    return zip((passed[hit] // hashes.shape[1]).tolist(), words, strict=True)


def _letters(strings: list[str]) -> np.ndarray:
    """String × position: character codes, padded with zeros."""
    return (
        np.array(strings, dtype=np.bytes_)
        .view(np.uint8)
        .reshape(len(strings), -1)
        .astype(np.uint64)
    )


def _leading_bits(hashes: np.ndarray) -> np.ndarray:
    return (hashes >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)


@cache
def _index() -> _Index:
    plain = list(filter(str.isalpha, common_words()))
    contractions = [
        word for word in CONTRACTIONS if word in cmudict() and bare(word) not in cmudict()
    ]
    letters = _letters(plain + [bare(word) for word in contractions])
    hashes = letters @ _POWERS[: letters.shape[1]]
    sieve = np.zeros(2**_SIEVE_BITS, bool)
    sieve[_leading_bits(hashes)] = True
    order = np.argsort(hashes)
    return _Index(plain + contractions, hashes[order], order, sieve)
