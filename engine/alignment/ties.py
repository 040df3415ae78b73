"""Listing a pair's equal-cost alignments (Bernstein et al. 1994, I.C and II.C)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ...lexicon import MisheardError
from ..kernels import traceback as move
from ..kernels.alignment import all_moves
from ..kernels.columns import Columns
from ..kernels.strings import Strings
from .costs import Costs
from .encoding import encode
from .presets import CostsLike, load_costs
from .sentence_pairs import Alignments, Pairs

if TYPE_CHECKING:
    import xarray as xr

MAX_LISTED = 10_000


def list_alignments(
    stimulus: str, response: str, *, costs: CostsLike = "visual", limit: int = 20
) -> "xr.Dataset":
    """The equal-cost alignments of two phoneme strings. The first is the one that `align` gives.

    Parameters
    ----------
    stimulus, response
        Phoneme strings in the cost table's symbols.
    costs
        A preset's name, a cost file or a `Costs`.
    limit
        The most to list. ``n_alignments`` says how many there are.

    Returns
    -------
    xarray.Dataset
        The variables that `align` adds, along ``alignment``.

    Examples
    --------
    >>> list_alignments("bIt", "bItIt", costs="viseme").stimulus_aligned.values.tolist()
    ['#bIt--#', '#b--It#', '#bI--t#']
    """
    import xarray as xr

    from .alignment import with_alignments

    listed = tied(stimulus, response, load_costs(costs), limit)
    return with_alignments(xr.Dataset(), listed).rename_dims(trial="alignment")


def tied(stimulus: str, response: str, costs: Costs, limit: int) -> Alignments:
    """As `list_alignments`, without the table."""
    if not 1 <= limit <= MAX_LISTED:
        raise MisheardError(f"The limit must be from 1 to {MAX_LISTED:,} alignments, not {limit}.")
    said, heard = encode([stimulus], costs, "stimulus"), encode([response], costs, "response")
    pair = Pairs(costs, said, heard, np.zeros(1, int), np.zeros(1, int))
    flags = np.empty((len(said.codes), len(heard.codes)), np.uint8)
    all_moves(said, heard, pair.costs.prices, flags)

    paths = list(islice(_paths(flags, said, heard), limit))
    # Position -1 picks the indel that is put after each string.
    i, j = np.array([step for path in paths for step in path], int).reshape(-1, 2).T
    indel = np.uint8(len(pair.costs.symbols))
    marks = np.append(said.ends_word, False)[i] + 2 * np.append(heard.ends_word, False)[j]
    columns = Columns(
        np.append(said.codes, indel)[i],
        np.append(heard.codes, indel)[j],
        marks.astype(np.uint8),
        np.cumsum([0, *map(len, paths)]),
    )
    same = np.zeros(len(paths), int)
    count = pair.align(count_ties=True).n_alignments[same]
    return Alignments(replace(pair, stimulus=same, response=same), columns, count)


def _paths(flags: np.ndarray, said: Strings, heard: Strings) -> Iterator[list[tuple[int, int]]]:
    """Each least-cost path, as stimulus and response positions with -1 for an indel."""
    steps: list[tuple[int, int]] = []
    said_ends, heard_ends = (np.append(side.ends_word[:-1], True) for side in (said, heard))
    # An entry is a cell, the move that goes on from it, and how many steps led back to it.
    stack = [(flags.shape[0] - 1, flags.shape[1] - 1, move.SUBSTITUTE, 0)]
    while stack:
        i, j, onward, depth = stack.pop()
        if depth:
            row, column = i + 1, j + 1
            steps[depth - 1 :] = [
                (-1 if onward == move.INSERT else row, -1 if onward == move.DELETE else column)
            ]
        if i < 0 or j < 0:
            border = [(k, -1) for k in range(i + 1)] + [(-1, k) for k in range(j + 1)]
            yield border + steps[::-1]
            continue
        ways_in = _ways_in(flags, i, j, onward)
        order = [move.INSERT, move.DELETE]
        between_words = ways_in & (move.INSERT * said_ends[i] | move.DELETE * heard_ends[j])
        order.insert(2 if between_words else 0, move.SUBSTITUTE)
        for way in reversed(order):
            if ways_in & way:
                stack.append((i - (way != move.INSERT), j - (way != move.DELETE), way, depth + 1))


def _ways_in(flags: np.ndarray, i: int, j: int, onward: int) -> int:
    """The moves into a cell that keep the cost least, given the move out of it."""
    here = int(flags[i, j])
    if onward == move.INSERT:
        return here * bool(here & move.OPEN_INSERTS) | onward * bool(here & move.MORE_INSERTS)
    if onward == move.DELETE:
        return here * bool(here & move.OPEN_DELETES) | onward * bool(here & move.MORE_DELETES)
    return here
