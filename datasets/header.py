"""Find the header among a sheet's rows."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from ..lexicon import MisheardError
from .input_table import Table, header_key, tidy
from .sheet import Sheet

_ROWS_SEARCHED = 100


def under_header(sheet: Sheet, known: Collection[str]) -> Table:
    """The table below a sheet's header. `known` holds names that the header is likely to have."""
    top = _header_row(sheet.cells[:_ROWS_SEARCHED], known)
    header = [tidy(cell) for cell in sheet.cells[top]]
    body, named = sheet.cells[top + 1 :], sheet.lengths[top]
    if _has_row_names(body, sheet.lengths[top + 1 :], named):
        header, named = ["", *header[:-1]], named + 1
    if (overflows := (body[:, named:] != "").any(axis=1)).any():
        row = top + 1 + overflows.argmax()
        raise MisheardError(
            f"{sheet.name}, row {sheet.rows[row]} has {sheet.lengths[row]} cells, but the header "
            f"in row {sheet.rows[top]} has {named}. Put quotation marks around any cell that "
            f"contains {sheet.separator!r}, or name every column."
        )

    used = [i for i, name in enumerate(header) if name or (body[:, i] != "").any()]
    above = "row 1" if sheet.rows[top] == 2 else f"rows 1 to {sheet.rows[top] - 1}"
    notes = (f"{sheet.name}: skipped {above}, above the header.",) if top else ()
    header, rows = [header[i] for i in used], sheet.rows[top + 1 :]
    table = Table(sheet.name, header, body[:, used], rows, notes, sheet.separator, sheet.title)
    repeats = np.ones(len(body), dtype=bool)
    for i in used:
        repeats &= body[:, i] == sheet.cells[top, i]
    return table.without(repeats, "the header again")


def count_known(row: Collection[str], known: Collection[str]) -> int:
    """How many of the known names a row has."""
    return len(set(map(header_key, row)) & set(map(header_key, known)) - {""})


def _header_row(cells: np.ndarray, known: Collection[str]) -> int:
    """The first row with most known names, if several; else the first as wide as the data."""
    matches = [count_known(row, known) for row in cells]
    if max(matches) >= 2:
        return matches.index(max(matches))
    filled = [[i for i, cell in enumerate(row) if cell.strip()] for row in cells]
    sizes = Counter(len(columns) for columns in filled if len(columns) > 1)
    usual = max(sizes, key=lambda size: (sizes[size], size), default=1)
    # A matrix's header may lack its corner.
    least = min(usual, max(2, usual - 1))
    return next(row for row, columns in enumerate(filled) if len(columns) >= least)


def _has_row_names(body: np.ndarray, lengths: np.ndarray, named: int) -> bool:
    """R gives no header, not even an empty one, to the column that names the rows."""
    return (
        len(body) > 1
        and (lengths == named + 1).all()
        and (body[:, named] != "").any()
        and len(set(body[:, 0])) == len(body)
    )
