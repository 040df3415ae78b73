"""Word boundaries that only one of two aligned strings has."""

import numpy as np

from ..columns import Columns
from ..jit import inner_loop, kernel

# The columns of the result. Positions count from 0 within the pair, and name what follows.
PAIR, STIMULUS_PHONEME, STIMULUS_WORD, RESPONSE_WORD, INSERTED, LIKENESS = range(6)
_STIMULUS_ENDS, _RESPONSE_ENDS = 1, 2
# What a code is. A syllabic consonant is a syllable's nucleus, except in "months".
CONSONANT, VOWEL, SYLLABIC_N, GAP = range(4)


@kernel
def find_junctures(
    columns: Columns, kinds: np.ndarray, likeness: np.ndarray, out: np.ndarray, totals: np.ndarray
) -> int:
    """Write a row for each possible error, and return how many there are.

    Two neighbouring syllables must be aligned with two neighbouring syllables, with a word boundary
    between just one of these pairs. Neither syllable's `likeness`, summed by stimulus and response
    code, may be negative. `totals` gains the likeness of each whole pair.
    """
    found = 0
    for k in range(len(columns.offsets) - 1):
        start, stop = columns.offsets[k], columns.offsets[k + 1]
        phoneme, said_word, heard_word, said_before, heard_before = 0, 0, 0, GAP, GAP
        # The last nuclei: their column, the words that they are in, and whether they are aligned.
        said_at, heard_at, said_in, heard_in, said_phoneme = start - 3, start - 3, 0, 0, 0
        previous, previous_said, previous_heard, unpaired = -1, 0, 0, 0
        for column in range(start, stop):
            said, heard = kinds[columns.stimulus[column]], kinds[columns.response[column]]
            is_said = said == VOWEL or (said == SYLLABIC_N and said_before != VOWEL)
            is_heard = heard == VOWEL or (heard == SYLLABIC_N and heard_before != VOWEL)
            if is_said:
                said_at, said_in, said_phoneme = column, said_word, phoneme
            if is_heard:
                heard_at, heard_in = column, heard_word
            unpaired += is_said + is_heard
            # A syllabic consonant is often aligned with the consonant beside the other's vowel.
            if (is_said or is_heard) and abs(said_at - heard_at) <= 1 and unpaired >= 2:
                inserted = heard_in != previous_heard
                if previous >= 0 and unpaired == 2 and inserted != (said_in != previous_said):
                    ends = _STIMULUS_ENDS if inserted else _RESPONSE_ENDS
                    before = _side(columns, kinds, likeness, previous, start - 1, -1, ends)
                    after = _side(columns, kinds, likeness, column, stop, 1, ends)
                    between = 0
                    for at in range(previous + 1, column):
                        between += likeness[columns.stimulus[at], columns.response[at]]
                    if min(before, after) + between >= 0:
                        out[found, PAIR], out[found, STIMULUS_PHONEME] = k, said_phoneme
                        out[found, STIMULUS_WORD], out[found, RESPONSE_WORD] = said_in, heard_in
                        out[found, INSERTED], out[found, LIKENESS] = (
                            inserted,
                            before + between + after,
                        )
                        found += 1
                previous, previous_said, previous_heard, unpaired = column, said_in, heard_in, 0
                said_at = heard_at = start - 3
            totals[k] += likeness[columns.stimulus[column], columns.response[column]]
            phoneme += said != GAP
            said_before = said_before if said == GAP else said
            heard_before = heard_before if heard == GAP else heard
            if columns.boundaries[column] & _STIMULUS_ENDS:
                said_word, said_before = said_word + 1, GAP
            if columns.boundaries[column] & _RESPONSE_ENDS:
                heard_word, heard_before = heard_word + 1, GAP
    return found


@inner_loop
def _side(
    columns: Columns,
    kinds: np.ndarray,
    likeness: np.ndarray,
    nucleus: int,
    limit: int,
    step: int,
    ends: int,
) -> int:
    """The likeness from a nucleus outwards, as far as the unbroken word's edge or next vowel."""
    codes = columns.stimulus if ends == _STIMULUS_ENDS else columns.response
    total, at = 0, nucleus
    while True:
        total += likeness[columns.stimulus[at], columns.response[at]]
        at += step
        if (
            at == limit
            or columns.boundaries[min(at, at - step)] & ends
            or kinds[codes[at]] == VOWEL
        ):
            return int(total)
