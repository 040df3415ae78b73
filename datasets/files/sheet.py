"""The cells of a file as text, before any of them is taken for a header."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...lexicon import MisheardError
from .limits import MAX_CELLS, MAX_CHARACTERS, MAX_ROWS, check_table


@dataclass(frozen=True)
class Sheet:
    """The rows of a file or worksheet that are not empty.

    Attributes
    ----------
    name
        The file, and any worksheet, for messages.
    cells
        Rows × columns of text. Short rows are filled with ``""``.
    rows
        Each row's number, as a spreadsheet shows it.
    lengths
        How many cells each row had.
    separator
        What separates the cells of a text file.
    title
        The name of a worksheet.
    quotes_text
        Whether a text file has all its text in quotation marks, as R writes it.
    """

    name: str
    cells: np.ndarray
    rows: np.ndarray
    lengths: np.ndarray
    separator: str = ""
    title: str = ""
    quotes_text: bool = False


def gather(name: str, rows: Iterable[Sequence[str]], separator: str = "", title: str = "") -> Sheet:
    """Collect rows of text. Equal cells share one string, so memory follows the distinct ones."""
    distinct: dict[str, str] = {}
    flat: list[str] = []
    numbers, lengths = [], []
    for number, row in enumerate(rows, 1):
        if "".join(row).strip():
            flat.extend(map(distinct.setdefault, row, row))
            numbers.append(number)
            lengths.append(len(row))
            if len(numbers) > MAX_ROWS + 1 or len(flat) > MAX_CELLS:
                break
    width = max(lengths, default=0)
    check_table(name, len(numbers) - 1, width)
    cells = np.full((len(numbers), width), "", dtype=object)
    cells[np.arange(width) < np.array(lengths)[:, None]] = np.array(flat, dtype=object)
    if len(longest := max(distinct, key=len, default="")) > MAX_CHARACTERS:
        raise too_long(name, numbers[np.argwhere(cells == longest)[0, 0]])
    return Sheet(name, cells, np.array(numbers), np.array(lengths), separator, title)


def too_long(name: str, row: int) -> MisheardError:
    """The error for a cell past the limit."""
    return MisheardError(
        f"{name}, row {row} has a cell of more than the limit of {MAX_CHARACTERS:,} characters. "
        "Shorten it, or close the quotation mark that opens it."
    )


def as_text(value: Any) -> str:
    """A typed value as a spreadsheet shows it: 7 and not 7.0, 0.3 and not 0.30000000000000004."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)
