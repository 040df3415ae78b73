"""Read Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...lexicon import MisheardError
from ...lexicon.errors import named
from .cell_formats import CellFormats, shown
from .limits import check_table
from .sheet import Sheet, as_text, gather


def read_workbook(name: str, data: bytes, sheet: str | None) -> list[Sheet]:
    """The named worksheet or, without a name or with ``all``, each visible one."""
    # calamine cannot list the merged cells of these.
    is_open_document = b"opendocument" in data[:100]
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        formats = CellFormats(data) if data.startswith(b"PK") else None
        sheets = []
        for title in _titles(name, book, sheet):
            label = name if len(book.sheet_names) == 1 else f"{name}, sheet {title!r}"
            worksheet = book.get_sheet_by_name(title, load_merged_cells=not is_open_document)
            sheets.append(gather(label, _rows(label, worksheet, formats), title=title))
    except (CalamineError, BadZipFile, ParseError) as error:
        raise MisheardError(
            f"{name} cannot be read as a workbook ({error}). Remove any password or stray "
            "distant cell, and save it again as .xlsx or as CSV."
        ) from error
    return sheets


def _titles(name: str, book: CalamineWorkbook, sheet: str | None) -> list[str]:
    for title in book.sheet_names:
        if sheet is not None and title.strip().casefold() == sheet.strip().casefold():
            return [title]
    if sheet not in (None, "all"):
        titles = ", ".join(map(repr, book.sheet_names))
        raise MisheardError(
            f"{name} has no sheet {sheet!r}. Give {named('sheet')} one of {titles}."
        )
    return [
        about.name
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]


def _rows(name: str, worksheet: CalamineSheet, formats: CellFormats | None) -> Iterator[list[str]]:
    check_table(name, worksheet.total_height, worksheet.total_width)
    rows: list[Any] = worksheet.to_python(skip_empty_area=False, preserve_errors=True)
    if formats:
        formats.apply(worksheet.name, rows)
    # A cell merged downwards, such as a subject's, holds for each row that it spans.
    for (top, left), (bottom, _) in worksheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return ([_text(value) for value in row] for row in rows)


def _text(value: object) -> str:
    """An error such as #DIV/0! reads as it would in a CSV file, not as an empty cell."""
    if isinstance(value, str):
        return value
    return value.value if isinstance(value, CellError) else as_text(shown(value))
