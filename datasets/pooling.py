"""Keep rows that differ from being added up unnoticed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..lexicon import MisheardError
from .columns import Parts
from .input_table import listed
from .numerals import is_number


def check_pooling(
    files: Sequence[Parts],
    cells: np.ndarray,
    shape: tuple[int, ...],
    *,
    are_trials: bool,
    pool: bool,
    count: str | None,
) -> list[str]:
    """Notes on what is pooled, or an error where pooling is probably a mistake.

    `cells` holds each row's flat index into a tensor of counts of this `shape`.
    """
    repeats = pd.Index(cells).duplicated()
    unused = [repr(files[0].table.header[i]) for i in files[0].unused() if files[0].table.header[i]]
    notes = [f"Columns not used, and so pooled over: {listed(unused, 12)}."] if unused else []
    if are_trials:
        if count is None and not repeats.any() and len(cells) >= 2 * len(set(cells // shape[-1])):
            _refuse_unnamed_counts(files[0])
        return notes
    if not repeats.any():
        return notes
    if pool:
        return [*notes, f"{repeats.sum():,} counts were added to others of the same cell."]

    places = [(parts, row) for parts in files for row in range(len(parts.table.rows))]
    (one, i), (other, j) = (places[k] for k in np.flatnonzero(cells == cells[repeats][0])[:2])
    if one is not other:
        remedy = "Say what the files' names mean with --file-names"
    elif differ := [c for c in one.unused() if one.table.cells[i, c] != one.table.cells[j, c]]:
        names = " and ".join(repr(one.table.header[column]) for column in differ)
        remedy = f"They differ in {names}: name every condition column with --condition"
    else:
        remedy = "Remove one"
    if (column := one.get("count")) is not None and count is None:
        remedy += f", give --count none if {one.table.header[column]!r} is no count"
    stimulus, response = (one.table.cells[i, one.require(p)] for p in ("stimulus", "response"))
    raise MisheardError(
        f"{one.table.locate(i)} and {other.table.locate(j)} both count the response {response!r} "
        f"to {stimulus!r} for one subject and condition. {remedy}, or add them up with --pool."
    )


def _refuse_unnamed_counts(parts: Parts) -> None:
    """Real trials repeat a stimulus and response. Rows that never do are probably tallies."""
    table = parts.table
    numeric = [
        i for i in parts.unused() if table.header[i] and all(map(is_number, table.labels(i)))
    ]
    if numeric:
        raise MisheardError(
            f"{table.name} has each stimulus and response once, as a table of counts does, but no "
            f"column called 'count'. If {' or '.join(repr(table.header[i]) for i in numeric)} "
            "holds the counts, name it with --count; if each row is one trial, give --count none."
        )
