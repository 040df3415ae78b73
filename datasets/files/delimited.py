"""Read text whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pandas as pd

from ...lexicon import MisheardError
from .csv_output import unguarded
from .sheet import Sheet, gather, too_long

# Where two fit equally well, the one that is rarer inside cells wins.
_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 200
_QUOTED_OR_CONSTANT = re.compile(r'"[^"]*("|$)|NA|NaN|Inf|TRUE|FALSE|True|False')


def read_delimited(name: str, text: str) -> Sheet:
    """The cells of a CSV file or one of its relatives."""
    data = text.encode()  # a StringIO would take four bytes for each character

    def lines() -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")

    sample = list(islice(filter(str.strip, lines()), _SAMPLE_LINES))
    separator = _separator_of(sample)
    padded = separator == " " or _is_padded("".join(sample), separator)
    dialect = {"delimiter": separator, "skipinitialspace": padded}
    quotes_text = _quotes_its_text(sample, separator)
    original = data
    if quotes_text and "NA" in text:
        data = _without_bare_na(text, separator).encode()
    try:
        sheet = gather(name, _rows(name, lines(), dialect | {"strict": True}), separator)
        if '"' in text:
            _check_no_rows_swallowed(sheet)
    except _QuotingError:
        # Experiment programs often write what was typed without quoting it. That reading is
        # certain if it gives all rows the same length.
        data = original
        unquoted = _rows(name, lines(), dialect | {"quoting": csv.QUOTE_NONE})
        sheet = gather(name, unquoted, separator)
        if len(set(sheet.lengths[sheet.lengths > 1])) > 1 or _quotes_a_whole_column(sheet):
            raise
    cells = unguarded(sheet.cells) if re.search("'[-=+@\t\r]", text) else sheet.cells
    return replace(sheet, cells=cells, quotes_text=quotes_text)


def _quotes_its_text(sample: list[str], separator: str) -> bool:
    """Whether every name is quoted, and most rows leave only numbers and R's constants bare."""
    names = rf'"[^"]*"({re.escape(separator)}"[^"]*")+\s*'
    top = next((i for i, line in enumerate(sample[:5]) if re.fullmatch(names, line)), None)
    if top is None:
        return False
    bare = [_QUOTED_OR_CONSTANT.sub("", line) for line in sample[top + 1 :]]
    return 2 * sum(bool(re.search(r"[^\W\d]{2}", line)) for line in bare) < len(bare)


def _without_bare_na(text: str, separator: str) -> str:
    """R quotes the word "NA", and leaves a missing value bare."""
    edge = rf"[^{re.escape(separator)}\r\n]"
    return re.sub(rf'("[^"]*")|(?<!{edge})NA(?!{edge})', lambda found: found[1] or '""', text)


class _QuotingError(MisheardError):
    def __init__(self, name: str, row: int) -> None:
        super().__init__(
            f"{name}, row {row} has a quotation mark that does not close at the end of its cell. "
            'Remove it, or quote the whole cell and double the mark inside: """like"" this".'
        )


def _rows(name: str, lines: Iterator[str], dialect: dict) -> Iterator[list[str]]:
    """A cell that is too long is first taken for an unclosed quotation."""
    done = 0
    try:
        for row in csv.reader(lines, **dialect):
            done += 1
            yield row
    except csv.Error as error:
        if "limit" in str(error) and dialect.get("quoting") == csv.QUOTE_NONE:
            raise too_long(name, done + 1) from error
        raise _QuotingError(name, done + 1) from error


def _separator_of(sample: list[str]) -> str:
    def even_rows(separator: str) -> float:
        """The share of rows that have the commonest number of cells, if that is several."""
        lengths: list[int] = []
        with suppress(csv.Error):  # reported when the whole file is read
            lengths.extend(map(len, csv.reader(sample, delimiter=separator, skipinitialspace=True)))
        split = Counter(length for length in lengths if length > 1)
        return max(split.values(), default=0) / max(len(lengths), 1)

    best = max(_SEPARATORS, key=even_rows)
    return " " if even_rows(" ") > max(0.5, 2 * even_rows(best)) else best


def _is_padded(sample: str, separator: str) -> bool:
    """Whether the file was typed with a space after each separator."""
    return sample.count(separator + " ") > 0.8 * sample.count(separator)


def _check_no_rows_swallowed(sheet: Sheet) -> None:
    """Two stray quotation marks make one cell of all that lies between them."""
    separators = sheet.cells.shape[1] - 1
    for column in sheet.cells.T:
        for cell in pd.unique(column):
            if "\n" not in cell or separators < 1:
                continue
            # Prose has a space after its commas, and rows do not.
            counts = [
                line.count(sheet.separator) - line.count(sheet.separator + " ")
                for line in cell.split("\n")
            ]
            if counts[0] + counts[-1] == separators and set(counts[1:-1]) <= {separators}:
                raise _QuotingError(sheet.name, sheet.rows[column == cell][0])


def _quotes_a_whole_column(sheet: Sheet) -> bool:
    """Whether the file does use quotation marks, so that one of them is a mistake."""
    return any(all(cell.startswith('"') for cell in column) for column in sheet.cells[-20:].T)
