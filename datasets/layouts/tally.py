"""Each layout of confusions as rows of a stimulus, a response and a count."""

from dataclasses import dataclass

import numpy as np

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import header_key
from ..files.limits import MAX_COUNT
from ..files.numerals import is_number
from .columns import Parts
from .labels import TOTALS, without_other_rows
from .matrices import unfold_matrix


@dataclass(frozen=True)
class Tally:
    """A file's rows, what each counts for, and whether the file says that they are percentages."""

    parts: Parts
    values: np.ndarray
    is_trials: bool = False
    is_percent: bool = False


def tally(parts: Parts, count: str | None) -> Tally:
    """Read a matrix, tidy counts or trial rows. `count` names the column of counts."""
    if parts.get("response") is None or parts.get("stimulus") is None:
        parts = unfold_matrix(parts)
    else:
        parts = parts.seeking("count", count)
    stimulus, response = parts.require("stimulus"), parts.require("response")
    parts = without_other_rows(parts)
    if (column := parts.get("count")) is None:
        if count is None:
            _refuse_unnamed_counts(parts)
        return Tally(parts, np.ones(len(parts.table.rows)), is_trials=True)

    table = parts.table
    outside = set(table.labels(response)) - set(table.labels(stimulus))
    totals = [label for label in outside if header_key(label) in TOTALS]
    table = table.without(np.isin(table.labels(response), totals), "totals")
    values = table.numbers([column])[:, 0]
    if (wrong := ~((values >= 0) & (values <= MAX_COUNT))).any():
        row = int(wrong.argmax())
        raise MisheardError(
            f"{table.locate(row)}: the count of the response {table.labels(response)[row]!r} is "
            f"{table.labels(column)[row] or 'blank'}. A count cannot be blank, negative or above "
            f"{MAX_COUNT:,}; write 0 for none."
        )
    name = table.header[column]
    is_percent = header_key(name).startswith(("percent", "proportion"))
    is_percent |= any("%" in text for text in {name, *table.labels(column)})
    return Tally(Parts(table, parts.columns), values, is_percent=is_percent)


def _refuse_unnamed_counts(parts: Parts) -> None:
    """Real trials repeat a stimulus and response. Rows that never do are probably counts."""
    table = parts.table
    used = [column for columns in parts.columns.values() for column in columns]
    shown = [column for column in used if column != parts.get("response")]
    n_rows, n_cells, n_shown = len(table.rows), *map(table.count_distinct, (used, shown))
    if n_cells < n_rows or n_cells < 2 * n_shown:
        return
    numeric = [table.header[i] for i in parts.unused() if all(map(is_number, table.labels(i)))]
    if any(numeric):
        raise MisheardError(
            f"{table.name} has each stimulus and response once, as a table of counts does, but no "
            f"column called 'count'. If {' or '.join(map(repr, filter(None, numeric)))} holds the "
            f"counts, name it with {named('count')}; if each row is one trial, give "
            f"{named('count', 'none')}."
        )
