"""CSV that Excel, R and pandas all read as it was meant."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

_ROWS_AT_ONCE = 20_000
# A spreadsheet evaluates nothing in a signed number, even one with a unit such as -6 dB.
_NUMBER = re.compile(r"[-+](\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?[A-Za-z %]*")
# Text that already has apostrophes there gains one too, so that taking one away is always right.
_FORMULA = re.compile(r"'*[-=+@\t\r]")
_NEEDS_QUOTES = re.compile(r'[",\n\r]')


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write a table without its index. Each distinct value of a column is formatted once."""
    header = ",".join(_text_cell(str(name)) for name in frame.columns)
    columns = [_coded_cells(column) for _, column in frame.items()]
    # Excel needs a byte-order mark to see UTF-8, and other readers are better off without one.
    is_ascii = header.isascii() and all(all(map(str.isascii, cells)) for _, cells in columns)
    with path.open("w", encoding="ascii" if is_ascii else "utf-8-sig", newline="") as stream:
        stream.write(header + "\n")
        for start in range(0, len(frame), _ROWS_AT_ONCE):
            part = [
                cells[codes[start : start + _ROWS_AT_ONCE]].tolist() for codes, cells in columns
            ]
            stream.write("\n".join(map(",".join, zip(*part, strict=True))) + "\n")


def _coded_cells(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    codes, distinct = pd.factorize(column)
    if column.dtype.kind == "f":
        digits = min(12, np.finfo(np.asarray(distinct).dtype).precision + 1)
        cells = [f"{value:.{digits}g}" for value in distinct.tolist()]
    else:
        cells = [_cell(value) for value in distinct.tolist()]
    # A missing value has the code -1, and so takes the last cell.
    return codes.astype(np.min_scalar_type(-len(cells) - 1)), np.array([*cells, ""], dtype=object)


def unguarded(cells: np.ndarray) -> np.ndarray:
    """Cells without the apostrophe that keeps a spreadsheet from evaluating them."""
    codes, distinct = pd.factorize(cells.ravel())
    plain = [text[1:] if text[:1] == "'" and _FORMULA.match(text) else text for text in distinct]
    return np.array(plain, dtype=object)[codes].reshape(cells.shape)


def _cell(value: object) -> str:
    """R, pandas and Excel all know TRUE and FALSE in capitals."""
    return str(value).upper() if isinstance(value, bool | np.bool_) else _text_cell(str(value))


def _text_cell(text: str) -> str:
    """Quote a cell, and keep a spreadsheet from evaluating it."""
    if len(text) > 1 and _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
