"""A table of text that remembers where each cell came from."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...lexicon import MisheardError
from .numerals import decimal_marks, parse_number

TOTALS = {"total", "totals", "sum", "sums", "rowtotal", "rowsum", "columntotal", "grandtotal"}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))


@dataclass(frozen=True)
class Table:
    """The rows below a header.

    Attributes
    ----------
    name
        The file, and any worksheet, for messages.
    header
        The columns' names, trimmed. A column without one has ``""``.
    cells
        Rows × columns of text, as typed. A value missing from JSON or a DataFrame is None.
    rows
        Each row's number in the file.
    notes
        What the reader should be told, such as which rows were passed over.
    separator
        What separates the cells of a text file.
    title
        The name of a worksheet.
    header_row
        The header's row number in the file; 0 where no row is the header.
    caption
        The first row above the header.
    quotes_text
        Whether a text file has all its text in quotation marks, as R writes it.
    left_out
        Each reason why rows were passed over, with their number.
    """

    name: str
    header: list[str]
    cells: np.ndarray
    rows: np.ndarray
    notes: tuple[str, ...] = ()
    separator: str = ""
    title: str = ""
    header_row: int = 0
    caption: str = ""
    quotes_text: bool = False
    left_out: tuple[tuple[str, int], ...] = ()

    def locate(self, row: int, column: int | None = None) -> str:
        """Name a row or cell, given by its index, as the user would find it."""
        place = f"{self.name}, row {self.rows[row]}"
        return place if column is None else f"{place}, column {self.header[column] or column + 1!r}"

    def find(self, name: str) -> list[int]:
        """The columns with a name or, failing that, with one that differs only as typing does."""
        exact = [i for i, own in enumerate(self.header) if own == name.strip()]
        key = header_key(name)
        return exact or [i for i, own in enumerate(self.header) if key and header_key(own) == key]

    def column(self, name: str) -> int:
        """The one column with a name."""
        if len(found := self.find(name)) != 1:
            problem = "several columns" if found else "no column"
            raise MisheardError(f"{self.name} has {problem} {name!r}. {self.columns_listed()}")
        return found[0]

    def columns_listed(self) -> str:
        """A sentence that names the columns, for a message."""
        return f"Its columns are {listed([repr(name[:40]) for name in self.header], 40)}."

    def labels(self, column: int) -> np.ndarray:
        """A column's cells, tidied so that labels which look the same are the same."""
        codes, distinct = pd.factorize(self.cells[:, column])
        return np.array([*map(tidy, distinct), ""], dtype=object)[codes]

    def blank(self, column: int) -> np.ndarray:
        """Which cells of a column are empty or missing."""
        return np.array([not cell or cell.isspace() for cell in self.cells[:, column]], dtype=bool)

    def count_distinct(self, columns: Sequence[int]) -> int:
        """How many different rows some columns have."""
        return len(pd.DataFrame(self.cells[:, columns], dtype=object).drop_duplicates())

    def noting(self, note: str) -> "Table":
        """The table with one more note."""
        return replace(self, notes=(*self.notes, f"{self.name}: {note}."))

    def only(self, columns: Sequence[int]) -> "Table":
        """The table with only some columns."""
        return replace(self, header=[self.header[i] for i in columns], cells=self.cells[:, columns])

    def adding(self, name: str, cells: Any) -> "Table":
        """The table with a last column, of one value or of one for each row."""
        added = np.insert(self.cells, len(self.header), cells, axis=1)
        return replace(self, header=[*self.header, name], cells=added)

    def mapped(self, column: int, change: Callable[[str], str]) -> "Table":
        """The table with a column's cells changed. Each distinct one is changed once."""
        codes, distinct = pd.factorize(self.cells[:, column])
        if (changed := list(map(change, distinct))) == distinct.tolist():
            return self
        cells = self.cells.copy()
        cells[:, column] = np.array([*changed, None], dtype=object)[codes]
        return replace(self, cells=cells)

    def without(self, unwanted: np.ndarray, reason: str) -> "Table":
        """The table without some rows, and with a note of them."""
        if not unwanted.any():
            return self
        rows = self.rows[unwanted]
        which = (
            f"row {rows[0]}"
            if len(rows) == 1
            else f"{len(rows):,} rows ({listed(pd.unique(rows))})"
        )
        kept = replace(self, cells=self.cells[~unwanted], rows=self.rows[~unwanted])
        kept = replace(kept, left_out=(*self.left_out, (reason, len(rows))))
        return kept.noting(f"skipped {which}: {reason}")

    def numbers(self, columns: Sequence[int], *, blank: Collection[str] = ("",)) -> np.ndarray:
        """Rows × columns of floats, with NaN for a blank. Decimal commas are understood."""
        block = np.stack([self.labels(column) for column in columns], axis=1)
        codes, distinct = pd.factorize(block.ravel())

        def refuse(cell: str, problem: str) -> MisheardError:
            row, column = np.argwhere(block == cell)[0]
            return MisheardError(f"{self.locate(row, columns[column])}: {cell!r} {problem}")

        marks = decimal_marks(distinct)
        values = np.full(len(distinct), np.nan)
        for i, cell in enumerate(distinct):
            if cell in blank:
                continue
            if (value := parse_number(cell, marks[0])) is None:
                raise refuse(cell, "is not a number like the others. Write one such as 12 or 0.5.")
            # Only where cells are not separated by commas may 1,234 be a little over one.
            doubtful = self.separator == ";" or (self.separator in ("\t", "|", " ") and "," in cell)
            if doubtful and parse_number(cell, marks[-1]) != value:
                raise refuse(
                    cell,
                    "could have a decimal mark or a thousands separator. Write numbers without "
                    "thousands separators, and with other than three decimals.",
                )
            values[i] = value
        return values[codes].reshape(block.shape)


def tidy(label: str) -> str:
    """A label without stray spaces or invisible characters, and with its accents composed."""
    return " ".join(unicodedata.normalize("NFC", label).translate(_INVISIBLE).split())


def header_key(name: str) -> str:
    """A column's name without its case, spaces and punctuation, for comparing with others."""
    return re.sub(r"[\W_]+", "", tidy(name).casefold())


def listed(items: Collection[Any], most: int = 5) -> str:
    """The first few of some items, for a message."""
    return ", ".join(map(str, list(items)[:most])) + (", …" if len(items) > most else "")
