"""Alignments as columns of a stimulus phoneme over a response phoneme: scored, counted, shown."""

from typing import NamedTuple

import numpy as np

from .jit import kernel
from .recurrence import NOTHING
from .strings import Strings

CORRECT, SUBSTITUTION, DELETION, INSERTION = range(4)


class Columns(NamedTuple):
    """Pair k's columns are ``offsets[k] : offsets[k + 1]``. An indel's code follows the symbols'.

    `boundaries` has 1 set where a stimulus word ends, and 2 where a response word does.
    """

    stimulus: np.ndarray
    response: np.ndarray
    boundaries: np.ndarray
    offsets: np.ndarray


@kernel
def spell_out(
    stimuli: Strings,
    responses: Strings,
    stimulus_ids: np.ndarray,
    response_ids: np.ndarray,
    partners: np.ndarray,
    indel: int,
    out: Columns,
) -> None:
    """Turn the pairs' partners into columns. Between two partners, deletions precede insertions."""
    at, column, one = np.uintp(0), np.uintp(0), np.uintp(1)
    out.offsets[0] = 0
    for k in range(len(stimulus_ids)):
        s, r = stimulus_ids[k], response_ids[k]
        j = start = responses.offsets[r]
        stop = stimuli.offsets[s + 1]
        # One turn past the stimulus's end writes the insertions that trail it.
        for i in range(stimuli.offsets[s], stop + 1):
            paired = i < stop and partners[at] != NOTHING
            until = start + partners[at] if paired else j if i < stop else responses.offsets[r + 1]
            while j < until:
                out.stimulus[column], out.response[column] = indel, responses.codes[np.uintp(j)]
                out.boundaries[column] = 2 * responses.ends_word[np.uintp(j)]
                column, j = column + one, j + 1
            if i < stop:
                out.stimulus[column] = stimuli.codes[np.uintp(i)]
                out.response[column] = responses.codes[np.uintp(j)] if paired else indel
                ends = paired and responses.ends_word[np.uintp(j)]
                out.boundaries[column] = stimuli.ends_word[np.uintp(i)] + 2 * ends
                column, at, j = column + one, at + one, j + paired
        out.offsets[k + 1] = column


@kernel
def score_columns(
    columns: Columns,
    operations: np.ndarray,
    units: np.ndarray,
    gap_open: int,
    tallies: np.ndarray,
    costs: np.ndarray,
) -> None:
    """Count each pair's columns and add up their costs, both as ``[pair, operation]``.

    `operations` and `units` are stimulus code x response code, the indel's included.
    """
    for k in range(len(tallies)):
        previous = CORRECT
        for column in range(np.uintp(columns.offsets[k]), np.uintp(columns.offsets[k + 1])):
            said, heard = columns.stimulus[column], columns.response[column]
            operation = operations[said, heard]
            opens = (operation >= DELETION) & (operation != previous)
            tallies[k, operation] += 1
            costs[k, operation] += units[said, heard] + gap_open * opens
            previous = operation


@kernel
def count_confusions(columns: Columns, cells: np.ndarray, counts: np.ndarray) -> None:
    """Add each pair's columns to ``counts[cells[pair], stimulus, response]``, unless that is -1."""
    for k in range(len(cells)):
        if cells[k] >= 0:
            for column in range(columns.offsets[k], columns.offsets[k + 1]):
                counts[cells[k], columns.stimulus[column], columns.response[column]] += 1


@kernel
def lay_out(
    codes: np.ndarray, columns: Columns, side: int, indel: int, out: np.ndarray
) -> np.uintp:
    """Write one side of each pair as in Table II, and return the length written.

    The three codes after the indel's are a word boundary, the space opposite one, and a line's end.
    """
    boundary, space, end = indel + 1, indel + 2, indel + 3
    length, one = np.uintp(0), np.uintp(1)
    for k in range(len(columns.offsets) - 1):
        first, stop = np.uintp(columns.offsets[k]), np.uintp(columns.offsets[k + 1])
        out[length] = boundary
        length += one
        for column in range(first, stop):
            marks = columns.boundaries[column]
            out[length] = codes[column]
            out[length + one] = boundary if marks & side else space
            length += one + np.uintp(marks != 0)
        out[length], out[length + one] = boundary, end
        length += one + one
    return length
