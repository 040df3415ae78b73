"""Refuse trials that were saved twice, which would pass for twice the evidence."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...lexicon import MisheardError
from ..files.input_table import header_key
from ..files.numerals import is_number
from .columns import USUAL_NAMES, Parts, every_column

# Accidents make two or three copies. Many copies are made on purpose, as to time a program.
_COPIES = (2, 3)
# So many different errors are not all repeated by chance: in typed answers, and in a closed set.
_TYPED_ERRORS, _CLOSED_ERRORS = 2, 12
_MEASURE = re.compile(r"trial|time|index|order|thisn|(?<![a-z])rt\b", re.IGNORECASE)


def refuse_copied_files(files: Sequence[Parts], *, typed: bool) -> None:
    """Refuse two files with the same rows, such as S01.csv and 'S01 (1).csv'."""
    alike = defaultdict(list)
    for parts in files if len(files) > 1 else []:
        counted = any(map(parts.table.find, USUAL_NAMES["count"])) and not typed
        if None not in (parts.get("stimulus"), parts.get("response")) and not counted:
            alike[hash(tuple(parts.table.cells.flat))].append(parts)
    for one, *others in alike.values():
        if len(others) + 1 in _COPIES and _is_no_chance(one, one.table.cells, typed):
            raise MisheardError(
                f"{one.table.name} and {others[0].table.name} have the same rows, which would "
                "count each trial twice. Give only one of them."
            )


def refuse_doubled_rows(files: Sequence[Parts], subjects: np.ndarray, *, typed: bool) -> None:
    """Refuse a subject whose rows all appear twice, in one file or in several."""
    owner, names = pd.factorize(subjects)
    responses = np.concatenate([f.table.cells[:, f.require("response")] for f in files])
    codes = pd.factorize(responses, use_na_sentinel=False)[0]
    pairs, times = np.unique(owner * len(codes) + codes, return_counts=True)
    # Nearly every subject is cleared by one response that they gave only once.
    suspects = np.setdiff1d(np.arange(len(names)), pairs[times == 1] // len(codes))
    if not suspects.size:
        return
    starts = np.cumsum([0, *(len(parts.table.rows) for parts in files)])
    # R and pandas number the rows in a column without a name, which tells no trials apart.
    named = [f.table.only([i for i, name in enumerate(f.table.header) if name]) for f in files]
    cells, rows_of = every_column(named)[1], pd.Series(owner).groupby(owner).indices

    def place(row: int) -> tuple[Parts, int]:
        file = int(np.searchsorted(starts, row, side="right")) - 1
        return files[file], row - starts[file]

    for subject in suspects:
        rows = rows_of[subject]
        if np.gcd.reduce(np.unique(codes[rows], return_counts=True)[1]) == 1:
            continue
        same = pd.factorize(pd.Series(list(map(tuple, cells[rows]))))[0]
        if (copies := np.gcd.reduce(np.bincount(same))) not in _COPIES:
            continue
        (parts, first), (other, second) = map(place, rows[same == 0][:2])
        own = rows[np.unique(same, return_index=True)[1]]
        start = starts[np.searchsorted(starts, rows[0], side="right") - 1]
        own = own[own < start + len(parts.table.rows)] - start
        in_order = (same.reshape(copies, -1) == same[: len(same) // copies]).all()
        if _is_no_chance(parts, parts.table.cells[own], typed or (in_order and len(own) > 5)):
            whose = "" if len(names) == 1 else f" of the subject {names[subject]!r}"
            raise MisheardError(
                f"Every row{whose} appears {'twice' if copies == 2 else 'three times'}: "
                f"{parts.table.locate(first)} is the same as {other.table.locate(second)}. Remove "
                "the copies. If they are real repeats, add a column that numbers the trials."
            )


def _is_no_chance(parts: Parts, cells: np.ndarray, typed: bool) -> bool:
    """Whether real trials would hardly repeat these rows: they have times, or many errors."""
    pairs = set(map(tuple, cells[:, [parts.require("stimulus"), parts.require("response")]]))
    errors = sum(
        bool(heard) and header_key(heard) != header_key(said or "") for said, heard in pairs
    )
    measures = (
        set(filter(is_number, filter(None, cells[:, i])))
        for i in parts.unused()
        if _MEASURE.search(parts.table.header[i])
    )
    enough = _TYPED_ERRORS if typed else _CLOSED_ERRORS
    return errors >= enough or any(len(values) > max(2, len(cells) / 2) for values in measures)
