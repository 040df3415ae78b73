"""Which response word stands in the place of each wrong stimulus word."""

import numpy as np

from ..jit import kernel
from ..strings import Strings


@kernel
def hash_words(strings: Strings, starts: np.ndarray, out: np.ndarray) -> None:
    """A number for each word that only equal words share: the FNV-1a hash of its codes."""
    for word in range(len(out)):
        out[word] = np.uint64(0xCBF29CE484222325)
        for k in range(starts[word], starts[word + 1]):
            out[word] = (out[word] ^ np.uint64(strings.codes[k] + 1)) * np.uint64(0x100000001B3)


@kernel
def pair_wrong_words(
    said: np.ndarray, heard: np.ndarray, spans: np.ndarray, edits: np.ndarray, out: np.ndarray
) -> int:
    """List (trial, stimulus word, response word) for each substitution, and return how many.

    Trial t is the words ``said[spans[t, 0] : spans[t, 1]]`` and ``heard[spans[t, 2] : spans[t,
    3]]``. They are aligned by the fewest edits, which knows only whether two words are the same.
    """
    count = 0
    for trial in range(len(spans)):
        a, b = said[spans[trial, 0] : spans[trial, 1]], heard[spans[trial, 2] : spans[trial, 3]]
        # From the end, so that the way back runs forwards and pairs words from the left.
        for i in range(len(a), -1, -1):
            for j in range(len(b), -1, -1):
                edits[i, j] = len(a) - i + len(b) - j
                if i < len(a) and j < len(b):
                    indel = min(edits[i + 1, j], edits[i, j + 1]) + 1
                    edits[i, j] = min(edits[i + 1, j + 1] + (a[i] != b[j]), indel)
        i = j = 0
        while i < len(a) and j < len(b):
            if edits[i, j] == edits[i + 1, j + 1] + (a[i] != b[j]):
                # A word that the stimulus has elsewhere was heard, and only slipped out of place.
                is_wrong = True
                for word in a:
                    is_wrong &= word != b[j]
                if is_wrong:
                    out[count, 0] = trial
                    out[count, 1], out[count, 2] = spans[trial, 0] + i, spans[trial, 2] + j
                    count += 1
                i, j = i + 1, j + 1
            elif edits[i, j] == edits[i + 1, j] + 1:
                i += 1
            else:
                j += 1
    return count
