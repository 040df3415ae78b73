"""Texts as numbered words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...lexicon.inventory import WORD_BOUNDARY
from ..kernels.words.hashing import hash_words

# Any large odd number keeps the hash of a spelling apart from that of its sound.
_APART = np.uint64(0xC2B2AE3D27D4EB4F)


@dataclass(frozen=True)
class Cut:
    """Texts cut into words, as `hash_words` describes."""

    text: bytes
    hashes: np.ndarray
    starts: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str], separator: str) -> "Cut":
        text = "\0".join([*texts, ""]).encode()
        size = np.count_nonzero(np.frombuffer(text, np.uint8) == ord(separator)) + len(texts)
        cut = cls(
            text, np.empty(size, np.uint64), np.empty(size + 1, int), np.empty(len(texts) + 1, int)
        )
        hash_words(
            np.frombuffer(text, np.uint8), ord(separator), cut.hashes, cut.starts, cut.offsets
        )
        return cut

    def words(self, chosen: np.ndarray) -> list[str]:
        """Some of the words, by their indices."""
        starts, sizes = self.starts[chosen], self.starts[chosen + 1] - self.starts[chosen]
        picked = np.frombuffer(self.text, np.uint8)[ranges(starts, sizes)]
        picked[np.cumsum(sizes) - 1] = 0
        return picked.tobytes().decode().split("\0")[:-1]

    def bits(self) -> np.ndarray:
        """For each text of one word, a bit for each of its characters. Some share a bit."""
        characters = np.frombuffer(self.text, np.uint8).astype(np.int64)
        return np.bitwise_or.reduceat((characters > 0) << characters % 31, self.starts[:-1])


@dataclass(frozen=True)
class Numbered:
    """Text k's words are ``entry[offsets[k] : offsets[k + 1]]``.

    An entry is a spelling with its sound. Entries are numbered as they first occur.
    """

    entry: np.ndarray
    offsets: np.ndarray
    words: list[str]
    sounds: list[str]

    @classmethod
    def of(cls, words: Sequence[str], phonemes: Sequence[str]) -> "Numbered":
        """Number texts that have a space between words, given the phonemes of each."""
        spelled, spoken = Cut.of(words, " "), Cut.of(phonemes, WORD_BOUNDARY)
        if not np.array_equal(spelled.offsets, spoken.offsets):
            # A user has changed the words or the phonemes, so the sounds are unknown.
            spoken = Cut.of([WORD_BOUNDARY * text.count(" ") for text in words], WORD_BOUNDARY)
        is_word = np.diff(spelled.starts) > 1
        at = np.flatnonzero(is_word)
        entry, _ = pd.factorize((spelled.hashes + spoken.hashes * _APART)[at])
        first = at[first_of_each(entry)]
        offsets = np.searchsorted(at, spelled.offsets)
        return cls(entry.astype(np.int32), offsets, spelled.words(first), spoken.words(first))

    @property
    def sizes(self) -> np.ndarray:
        """The number of words in each text."""
        return np.diff(self.offsets)

    def places(self, texts: np.ndarray) -> np.ndarray:
        """The indices in `entry` of the words of some texts, one text after another."""
        return ranges(self.offsets[texts], self.offsets[texts + 1] - self.offsets[texts])


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Consecutive runs of integers.

    >>> ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    runs = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    runs += np.arange(len(runs))
    return runs


def first_of_each(codes: np.ndarray) -> np.ndarray:
    """Where each code first occurs, for codes that are numbered in that order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def factorized(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """A code for each text, and the distinct texts."""
    codes, distinct = pd.factorize(np.array(texts, object))
    return codes, np.asarray(distinct)
