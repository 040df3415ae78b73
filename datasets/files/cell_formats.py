"""What an .xlsx file says of its cells and calamine does not: number formats, and formulas."""

import io
import re
from collections.abc import Iterator
from datetime import time, timedelta
from fractions import Fraction
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

UNCALCULATED = "#UNCALCULATED"

# The formats of ECMA-376 that change a number's words. Others leave it a number or a date.
_BUILT_IN = {"5": "$0", "6": "$0", "7": "$0.00", "8": "$0.00", "9": "0%", "10": "0.00%"}
_BUILT_IN |= {"12": "?/?", "13": "??/??", "18": "h:mm AM/PM", "19": "h:mm:ss AM/PM"}
_TELLING = re.compile(r"[%$£€¥]|\?/|AM/PM|^00+$")
_CELL = rb"<(?:\w+:)?c (?=[^>]*?\br=\"([A-Z]+)(\d+)\")"
_FORMULA = re.compile(
    _CELL + rb"([^>]*)><(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)(?:<(?:\w+:)?v>([^<]*))?"
)


class CellFormats:
    """The parts of a workbook that say how its cells are shown."""

    def __init__(self, data: bytes) -> None:
        self.archive = ZipFile(io.BytesIO(data))
        book, links = self._part("workbook.xml"), self._part("_rels/workbook.xml.rels")
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        self.paths = {
            sheet.get("name"): targets[value].removeprefix("/xl/")
            for sheet in book.iterfind(".//{*}sheet")
            for name, value in sheet.items()
            if name.endswith("}id")
        }
        # Programs that cannot calculate save 0 for a formula, and ask Excel to calculate it.
        self.stale = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
        styles = self._part("styles.xml")
        codes = _BUILT_IN | {
            each.get("numFmtId"): _first_section(each.get("formatCode", ""))
            for each in styles.iterfind("{*}numFmts/*")
        }
        used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*"))
        self.codes = {b"%d" % i: code for i, code in enumerate(used) if _TELLING.search(code)}

    def apply(self, title: str, rows: list[list[Any]]) -> None:
        """Put text in place of each formatted number, and mark each formula without a value."""
        xml = self._read(self.paths.get(title, ""))
        for row, column, code in self._formatted(xml):
            if row < len(rows) and column < len(rows[row]):
                rows[row][column] = shown(rows[row][column], code)
        formulas = _FORMULA.findall(xml) if re.search(rb"[<:]f[ >]", xml) else []
        for letters, number, attributes, value in formulas:
            is_empty = not value and (self.stale or b't="str"' not in attributes)
            if is_empty or (self.stale and value == b"0"):
                row, column = _place(letters, number)
                rows.extend([] for _ in range(row + 1 - len(rows)))
                rows[row].extend([""] * (column + 1 - len(rows[row])))
                rows[row][column] = UNCALCULATED

    def _formatted(self, xml: bytes) -> Iterator[tuple[int, int, str]]:
        if self.codes:
            styled = _CELL + rb"[^>]*?\bs=\"(%s)\"" % b"|".join(self.codes)
            for letters, number, style in re.findall(styled, xml):
                yield *_place(letters, number), self.codes[style]

    def _read(self, name: str) -> bytes:
        return self.archive.read(f"xl/{name}") if f"xl/{name}" in self.archive.namelist() else b""

    def _part(self, name: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._read(name) or b"<absent/>")


def shown(value: Any, code: str = "") -> Any:
    """A time, or a number in a format, as it was typed. No digit is rounded away.

    Examples
    --------
    >>> shown(0.125, "0%"), shown(3.5, "$0.00"), shown(7, "000"), shown(time(14, 5), "h:mm AM/PM")
    ('12.5%', '$3.50', '007', '2:05 PM')
    """
    if isinstance(value, time):
        seconds = f":{value.second:02}" if value.second else ""
        if "AM/PM" in code:
            half = "AM" if value.hour < 12 else "PM"
            return f"{value.hour % 12 or 12}:{value.minute:02}{seconds} {half}"
        return f"{value.hour}:{value.minute:02}{seconds}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if type(value) not in (int, float):
        return value
    if "%" in code:
        is_literal = '"%' in code or "\\%" in code
        return f"{value if is_literal else value * 100:.15g}%"
    if currency := re.search("[$£€¥]", code):
        return currency[0] + (f"{value:.2f}" if value % 1 else f"{value:.0f}")
    if "?/" in code and value % 1 and value > 0:
        whole, part = divmod(Fraction(value).limit_denominator(999), 1)
        return f"{whole} {part}" if whole else str(part)
    return f"{value:0{len(code)}.0f}" if set(code) == {"0"} and not value % 1 else value


def _first_section(code: str) -> str:
    """The format for positive numbers, without its locale, colour or padding."""
    return re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|_.", r"\1", code.partition(";")[0])


def _place(letters: bytes, number: bytes) -> tuple[int, int]:
    column = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(number) - 1, column - 1
