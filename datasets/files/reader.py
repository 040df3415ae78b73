"""The one reader behind every command."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from ...lexicon import MisheardError
from ...lexicon.errors import named
from .delimited import read_delimited
from .header import count_known, under_header, without_header
from .input_table import Table, tidy
from .limits import MAX_FILE_BYTES, check_table
from .records import read_records
from .sheet import Sheet, as_text
from .text import FilePath, cleaned, encoding_of, open_input
from .workbook import read_workbook

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')

FRAME = "The DataFrame"


def read_table(
    path: FilePath, *, sheet: str | None = None, known: Collection[str] = (), header: bool = True
) -> Table:
    r"""Read a CSV, TSV, JSON or workbook file as a table of text.

    Parameters
    ----------
    path
        The file. Its content, not its name, tells its format.
    sheet
        The worksheet to read, where a workbook has several tables.
    known
        Names that the header is likely to have. They help to tell it from a title above it.
    header
        False takes every row as data.

    Examples
    --------
    >>> _ = Path("levels.csv").write_text("Pilot study\n\nid;snr\n007;-1,5\n")
    >>> table = read_table("levels.csv")
    >>> table.header, table.labels(0).tolist(), table.numbers([1]).tolist()
    (['id', 'snr'], ['007'], [[-1.5]])
    >>> table.locate(0, 1)
    "levels.csv, row 4, column 'snr'"
    """
    tables = read_tables(path, sheet=sheet, known=known, header=header)
    if len(tables) > 1:
        raise MisheardError(f"{path} has several sheets. Name one with {named('sheet')}.")
    return tables[0]


def read_tables(
    path: FilePath, *, sheet: str | None = None, known: Collection[str] = (), header: bool = True
) -> list[Table]:
    """As `read_table`, but ``sheet="all"`` gives a table for each worksheet."""
    name, data = str(path), _read_bytes(path)
    if data.startswith(_WORKBOOK_SIGNATURES):
        tables = _tables_of(name, read_workbook(name, data, sheet), known, header)
        return tables if sheet else [_the_data_sheet(name, tables, known)]

    encoding = encoding_of(data, name)
    text = cleaned(data.decode(encoding), name)
    if _JSON_START.match(text) or (Path(path).suffix.lower() == ".json" and text.strip()):
        names, cells = read_records(name, text)
        table = Table(name, [tidy(name) for name in names], cells, np.arange(len(cells)) + 1)
    else:
        [table] = _tables_of(name, [read_delimited(name, text)], known, header)
    if encoding == "cp1252":
        table = table.noting("not UTF-8, so read as Windows-1252 (Western European)")
    return [table]


def table_of_frame(frame: pd.DataFrame) -> Table:
    """A DataFrame as a table of text. An index with names or labels becomes leading columns."""
    name = FRAME
    check_table(name, *frame.shape)
    header = [tidy(as_text(column)) for column in frame.columns]
    columns = [column for _, column in frame.items()]
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        header = [tidy(str(level or "")) for level in frame.index.names] + header
        columns = [*map(frame.index.get_level_values, range(frame.index.nlevels)), *columns]
    cells = np.empty((len(frame), len(header)), dtype=object)
    for i, column in enumerate(columns):
        cells[:, i] = [as_text(value) for value in column.tolist()]
        cells[np.asarray(pd.isna(column)), i] = None
    return Table(name, header, cells, np.arange(len(cells)) + 1)


def _read_bytes(path: FilePath) -> bytes:
    with open_input(path) as stream:
        if (size := Path(path).stat().st_size) > MAX_FILE_BYTES:
            raise MisheardError(
                f"{path} has {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}. "
                "Remove unused columns, or split the file."
            )
        return stream.read()


def _tables_of(name: str, sheets: list[Sheet], known: Collection[str], header: bool) -> list[Table]:
    sheets = [sheet for sheet in sheets if len(sheet.cells)]
    if not sheets:
        raise MisheardError(f"{name} is empty. Check that it is the file that you meant.")
    return [under_header(sheet, known) if header else without_header(sheet) for sheet in sheets]


def _the_data_sheet(name: str, tables: list[Table], known: Collection[str]) -> Table:
    """The one worksheet that looks like data, among others that hold notes or summaries."""
    if len(tables) == 1:
        return tables[0]
    likely = [table for table in tables if count_known(table.header, known) >= 2]
    likely = likely or [table for table in tables if min(table.cells.shape) >= 2]
    if len(likely) != 1:
        titles = ", ".join(repr(table.title) for table in likely or tables)
        raise MisheardError(
            f"{name} has several sheets that could hold the data: {titles}. Name one with "
            f"{named('sheet')}, or read every sheet with {named('sheet', 'all')}."
        )
    [chosen] = likely
    others = ", ".join(repr(table.title) for table in tables if table is not chosen)
    return chosen.noting(f"the other sheets were not read: {others}")
