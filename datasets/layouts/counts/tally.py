"""Each layout of confusions as rows of a stimulus, a response and a count."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....lexicon import MisheardError
from ....lexicon.errors import named
from ...files.input_table import header_key, listed
from ...files.limits import MAX_COUNT
from ...files.numerals import is_number
from ..columns import Parts
from ..labels import TOTALS, without_other_rows
from .matrices import unfold_matrix

_LOWEST_HERTZ = 50
# A title that says what the cells are, and does not only report a score.
_IN_PERCENT = re.compile(r"^(?!.*(count|correct)).*(percent|proportion|in %|\(%\))", re.IGNORECASE)


@dataclass(frozen=True)
class Tally:
    """A file's rows, what each counts for, and whether it says counts or percentages."""

    parts: Parts
    values: np.ndarray
    is_trials: bool = False
    values_are: str | None = None


def tally(parts: Parts, count: str | None, rows: str | None) -> Tally:
    """Read a matrix, tidy counts or trial rows. `count` names the column of counts."""
    if is_matrix := parts.get("response") is None or parts.get("stimulus") is None:
        parts = unfold_matrix(parts, rows)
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
    if count is None and not is_matrix:
        _refuse_other_numbers(Parts(table, parts.columns), values)
    is_percent = header_key(name).startswith(("percent", "proportion"))
    is_percent |= any("%" in text for text in {name, *table.labels(column)})
    is_percent |= is_matrix and bool(_IN_PERCENT.search(table.caption))
    is_count = header_key(name) in ("count", "counts", "n", "freq", "frequency")
    said = "percentages" if is_percent else "counts" if is_count else None
    return Tally(Parts(table, parts.columns), values, values_are=said)


def _refuse_other_numbers(parts: Parts, values: np.ndarray) -> None:
    """A column called frequency may be a tone's or a word's, and one called n may number trials."""
    table, column = parts.table, parts.require("count")
    name, stimulus = table.header[column], parts.require("stimulus")
    if header_key(name) in ("freq", "frequency"):
        used = [i for columns in parts.columns.values() for i in columns]
        of_stimulus = table.count_distinct([stimulus, column]) == table.count_distinct([stimulus])
        # A table of counts has a rare confusion, and no row twice.
        is_doubtful = values.min() >= _LOWEST_HERTZ or (values % 1).any()
        is_doubtful |= values.min() > 1 and table.count_distinct(used) < 0.75 * len(values)
        is_doubtful |= of_stimulus and table.count_distinct([stimulus]) < len(values)
    else:
        is_doubtful = header_key(name) == "n" and len(values) > 4 and (np.diff(values) == 1).all()
    if is_doubtful:
        raise MisheardError(
            f"{table.name}: the column {name!r} has a name for counts, but its values "
            f"({listed(pd.unique(table.labels(column)))}) look like something else, such as a "
            f"frequency in Hz. If each row is one trial, give {named('count', 'none')} or "
            f"{named('condition', name)}; if they are counts, give {named('count', name)}."
        )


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
