"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable

_SIGNS = str.maketrans("−–", "--", " '’%")
_PATTERN = r"[-+]?((\d+|[1-9]\d{{0,2}}(\{0}\d{{3}})+)(\{1}\d*)?|\{1}\d+)([eE][-+]?\d{{1,2}})?"
_WITH_DECIMAL = {
    ".": re.compile(_PATTERN.format(",", "."), re.ASCII),
    ",": re.compile(_PATTERN.format(".", ","), re.ASCII),
}
_SPACE_NOT_THOUSANDS = re.compile(r"\d[ '](?!\d{3}\b)\d")


def parse_number(text: str, decimal: str) -> float | None:
    """The number that a cell holds, or None.

    Examples
    --------
    >>> parse_number("1.234,5", ","), parse_number("−6", "."), parse_number("1,5", ".")
    (1234.5, -6.0, None)
    """
    plain = unicodedata.normalize("NFKC", text).strip().translate(_SIGNS)
    if not _WITH_DECIMAL[decimal].fullmatch(plain) or _SPACE_NOT_THOUSANDS.search(text):
        return None
    return float(plain.replace("," if decimal == "." else ".", "").replace(",", "."))


def is_number(text: str) -> bool:
    """Whether a cell is a number, with either decimal mark."""
    return any(parse_number(text, decimal) is not None for decimal in _WITH_DECIMAL)


def decimal_marks(cells: Iterable[str]) -> list[str]:
    """The decimal marks under which most of the cells are numbers: both, where none tells."""
    cells = list(cells)
    read = {mark: sum(parse_number(cell, mark) is not None for cell in cells) for mark in ".,"}
    return [mark for mark in read if read[mark] == max(read.values())]
