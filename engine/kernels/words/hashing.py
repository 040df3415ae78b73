"""Texts cut into words, each known by a hash."""

import numpy as np

from ..jit import kernel

# The hash is a polynomial in this, so the hash of two joined words follows from their own.
BASE = np.uint64(0x9E3779B97F4A7C15)


@kernel
def hash_words(
    text: np.ndarray, separator: int, hashes: np.ndarray, starts: np.ndarray, offsets: np.ndarray
) -> None:
    """Hash the words of some bytes, in which a zero closes each text.

    Text k's words are ``offsets[k] : offsets[k + 1]``, and word w's bytes and the one that closes
    it are ``starts[w] : starts[w + 1]``. Every text has a word, which may be empty.
    """
    word, count, value = 0, 0, np.uint64(0)
    starts[0], offsets[0] = 0, 0
    for at in range(len(text)):
        byte = text[at]
        if byte and byte != separator:
            value = value * BASE + np.uint64(byte)
            continue
        hashes[word], starts[word + 1] = value, at + 1
        word, value = word + 1, np.uint64(0)
        if not byte:
            count += 1
            offsets[count] = word
