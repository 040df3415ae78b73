"""Keep rows that differ from being put together unnoticed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import listed
from .columns import Parts, every_column

# A column with more values than this is a measurement or an item, not a likely condition.
_MOST_LEVELS = 12


def pooled_over(files: Sequence[Parts], subject_and_condition: np.ndarray) -> list[str]:
    """A note of the files and likely conditions that vary within a subject and condition."""

    def varies(codes: np.ndarray) -> bool:
        one_of_each = np.empty(subject_and_condition.max() + 1, dtype=codes.dtype)
        one_of_each[subject_and_condition] = codes
        return bool((one_of_each[subject_and_condition] != codes).any())

    notes = []
    if varies(np.repeat(np.arange(len(files)), [len(parts.table.rows) for parts in files])):
        notes.append(
            f"Files of one subject and condition are pooled; {named('file_names')} parts them."
        )
    names, cells = every_column([parts.table.only(parts.unused()) for parts in files])
    pooled = []
    for name, column in zip(names, cells.T, strict=True):
        codes, levels = pd.factorize(column)
        if len(levels) <= min(_MOST_LEVELS, len(column) / 2) and varies(codes):
            pooled.append(repr(name))
    if pooled:
        notes.append(
            f"Pooled over {listed(pooled, 8)}; {named('condition')} makes a column a condition."
        )
    return notes


def refuse_repeated_counts(files: Sequence[Parts], cells: np.ndarray) -> None:
    """Two counts for one cell of the tensor usually mean a condition that was not named."""
    repeated = cells[pd.Index(cells).duplicated()]
    if not repeated.size:
        return
    places = [(parts, row) for parts in files for row in range(len(parts.table.rows))]
    (one, i), (other, j) = (places[k] for k in np.flatnonzero(cells == repeated[0])[:2])
    table = one.table
    if one is not other:
        remedy = f"Say what the files' names mean with {named('file_names')}"
    elif differ := [c for c in one.unused() if table.cells[i, c] != table.cells[j, c]]:
        names = " and ".join(repr(table.header[column]) for column in differ)
        remedy = f"They differ in {names}: name every condition column with {named('condition')}"
    else:
        remedy = "Remove one"
    stimulus, response = (table.labels(one.require(part))[i] for part in ("stimulus", "response"))
    raise MisheardError(
        f"{table.locate(i)} and {other.table.locate(j)} both count the response {response!r} to "
        f"{stimulus!r} for one subject and condition. {remedy}, or add them up with "
        f"{named('pool')}. If each row is one trial, give {named('count', 'none')}."
    )
