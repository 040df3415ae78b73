"""Find the header among a sheet's rows."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from textwrap import shorten

import numpy as np

from ...lexicon import MisheardError
from .input_table import Table, header_key, tidy
from .sheet import Sheet

_ROWS_SEARCHED = 100


def under_header(sheet: Sheet, known: Collection[str]) -> Table:
    """The table below a sheet's header. `known` holds names that the header is likely to have."""
    top = _header_row(sheet.cells[:_ROWS_SEARCHED], known)
    header = [tidy(cell) for cell in sheet.cells[top]]
    body, named = sheet.cells[top + 1 :], sheet.lengths[top]
    if _has_row_names(header[:named], body, sheet.lengths[top + 1 :]):
        header, named = ["", *header[:-1]], named + 1
    if (overflows := (body[:, named:] != "").any(axis=1)).any():
        row = top + 1 + overflows.argmax()
        raise MisheardError(
            f"{sheet.name}, row {sheet.rows[row]} has {sheet.lengths[row]} cells, but the header "
            f"in row {sheet.rows[top]} has {named}. Put quotation marks around any cell that "
            f"contains {sheet.separator!r}, or name every column."
        )

    header_row, rows = int(sheet.rows[top]), sheet.rows[top + 1 :]
    table = Table(sheet.name, header, body, rows, (), sheet.separator, sheet.title, header_row)
    table = replace(table, quotes_text=sheet.quotes_text)
    if top:
        title = shorten(" ".join(sheet.cells[0]), 100, placeholder=" …")
        table = replace(table, caption=title)
        table = table.noting(f"skipped what is above the header in row {header_row}: {title!r}")
    repeats = np.flatnonzero(body[:, -1] == sheet.cells[top, -1])
    again = np.zeros(len(body), dtype=bool)
    again[repeats] = (body[repeats] == sheet.cells[top]).all(axis=1)
    return _without_empty_columns(table.without(again, "the header again"))


def without_header(sheet: Sheet) -> Table:
    """A table of all the rows of a sheet."""
    header = [""] * sheet.cells.shape[1]
    table = Table(sheet.name, header, sheet.cells, sheet.rows, (), sheet.separator, sheet.title)
    return _without_empty_columns(table)


def count_known(row: Collection[str], known: Collection[str]) -> int:
    """How many of the known names a row has."""
    return len(set(map(header_key, row)) & set(map(header_key, known)) - {""})


def _without_empty_columns(table: Table) -> Table:
    used = [i for i, name in enumerate(table.header) if name or not table.blank(i).all()]
    return table if len(used) == len(table.header) else table.only(used)


def _header_row(cells: np.ndarray, known: Collection[str]) -> int:
    """The first row with most known names, if several; else the first as wide as the data."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in cells]
    sizes = Counter(size for size in filled if size > 1)
    usual = max(sizes, key=lambda size: (sizes[size], size), default=1)
    # The words Stimulus and Response above a matrix are captions, and leave most columns unnamed.
    matches = [count_known(row, known) * (2 * filled[i] > usual) for i, row in enumerate(cells)]
    if max(matches) >= 2:
        return matches.index(max(matches))
    # A matrix's header may lack its corner.
    least = min(usual, max(2, usual - 1))
    return next(row for row, size in enumerate(filled) if size >= least)


def _has_row_names(header: list[str], body: np.ndarray, lengths: np.ndarray) -> bool:
    """R gives no header, not even an empty one, to the column that numbers or labels the rows."""
    if not len(body) or (lengths != len(header) + 1).any() or not any(body[:, len(header)]):
        return False
    names = set(body[:, 0])
    return len(names) == len(body) and all(name.isdigit() or name in header for name in names)
