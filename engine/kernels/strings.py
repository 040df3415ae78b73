"""Phoneme strings as one flat array of codes, with offsets."""

from typing import NamedTuple

import numpy as np

from .jit import inner_loop, kernel

# What a character is, where it is not a symbol's code.
UNKNOWN, BOUNDARY, END = -1, -2, -3


class Strings(NamedTuple):
    """String k is ``codes[offsets[k] : offsets[k + 1]]``.

    `ends_word` marks the codes that a word boundary follows, other than the end of the string.
    """

    codes: np.ndarray
    ends_word: np.ndarray
    offsets: np.ndarray


@inner_loop
def is_last(strings: Strings, at: int, stop: int) -> bool:
    """Whether the code `at` is the last of its word, in a string that ends before `stop`."""
    return strings.ends_word[np.uintp(at)] | (at + 1 == stop)


@kernel
def read_codes(characters: np.ndarray, meanings: np.ndarray, out: Strings) -> int:
    """Fill `out` from code points, in which END closes each string.

    Returns how many strings are whole, which is too few if a character was UNKNOWN, as is any past
    the end of `meanings`.
    """
    count, length = 0, np.uintp(0)
    out.offsets[0] = 0
    for character in characters:
        meaning = meanings[character] if character < len(meanings) else UNKNOWN
        if meaning >= 0:
            out.codes[length], out.ends_word[length] = meaning, False
            length += np.uintp(1)
        elif meaning == UNKNOWN:
            break
        else:
            if length > np.uintp(out.offsets[count]):
                out.ends_word[length - np.uintp(1)] = meaning == BOUNDARY
            if meaning == END:
                count += 1
                out.offsets[count] = length
    return count
