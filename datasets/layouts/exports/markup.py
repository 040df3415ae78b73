"""Text inside HTML, JSON or a list of keys, which several programs write."""

import ast
import json
import re
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ....lexicon import MisheardError
from ....lexicon.errors import named
from ...files.input_table import Table, listed
from . import eprime
from .program import typed
from .psychopy import KEYS

_BLOCKS = ["p", "div", "br", "li", "tr", "td", "h1", "h2", "h3", "h4", "h5", "h6"]
# A word in angle brackets, such as <unclear>, is not HTML.
_HTML = re.compile(
    r"</[a-z]\w*>|<(p|div|br|span|font|audio|video|img)\b[^<>]*>|&(#x?[\da-f]+|[a-z]{2,8});",
    re.IGNORECASE,
)
_WRAPPED = re.compile(r"\s*<(p|div|span|button)\b.*</\1>\s*", re.DOTALL)
_OBJECT = re.compile(r"""\s*\{\s*(["'].*:.*|)\}\s*""", re.DOTALL)
_LIST = re.compile(r"""\s*\[\s*(u?["'{].*|)\]\s*""", re.DOTALL)
_ESCAPE = re.compile(r"\\r\\n|\\[nrt]")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_SILENT_KEY = re.compile(
    "[lr]?(shift|ctrl|alt|command)|control|capslock|delete|escape|(arrow)?(left|right|up|down)"
)


def plain_text(table: Table, column: int, *, spelled: bool, is_typed: bool = False) -> Table:
    """A column without its markup.

    Text that is not `spelled` may use any symbol as a phoneme. In a column that `is_typed`, HTML
    stays unless a program wrote it.
    """
    if "{" in (everything := _joined(table, column)):
        table = _without_objects(table, column)
        if eprime.TELLTALE.search(everything):
            table = table.mapped(column, eprime.as_typed)
    if "[" in everything:
        table = _without_lists(table, column)
    if spelled and "\\" in everything:
        # PsychoPy writes a line break as \n. In a Windows path, that starts a name.
        table = table.mapped(column, _without_escapes)
    if spelled and _HTML.search(everything) and not (is_typed and _may_be_typed(table, column)):
        table = table.mapped(column, _without_html)
    return table


def with_field(table: Table, name: str) -> Table:
    """The table with a column such as ``response.Q0``, if that is a field of a column of JSON."""
    outer, _, field = name.partition(".")
    if not field or table.find(name) or len(found := table.find(outer)) != 1:
        return table
    values = table.mapped(found[0], lambda cell: _text((_fields(cell) or {}).get(field)))
    if not any(field in (_fields(cell) or {}) for cell in set(table.labels(found[0]))):
        return table
    return table.adding(name, values.cells[:, found[0]])


def with_nested_answers(table: Table) -> Table:
    """A JSON file's columns ``response.Q0`` and so on, as one column of objects, as in CSV."""
    for outer in ("response", "responses"):
        inner = [i for i, name in enumerate(table.header) if name.startswith(f"{outer}.")]
        if table.separator or table.header_row or not inner:
            continue
        if not table.find(outer):
            table = table.adding(outer, None)
        cells, column = table.cells.copy(), table.column(outer)
        for row in cells:
            fields = {table.header[i].partition(".")[2]: row[i] for i in inner}
            fields = {field: value for field, value in fields.items() if value is not None}
            if fields and row[column] is None:
                row[column] = json.dumps(fields)
        table = replace(table, cells=cells)
    return table


def _joined(table: Table, column: int) -> str:
    return "\n".join(filter(None, pd.unique(table.cells[:, column])))


def _parsed(cell: str) -> Any:
    """The value of JSON or of a Python literal, or None."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(cell.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _fields(cell: str) -> dict[str, Any] | None:
    value = _parsed(cell) if _OBJECT.fullmatch(cell) else None
    return value if isinstance(value, dict) else None


def _text(value: Any) -> str:
    if isinstance(value, dict) and "value" in value:  # a form's field
        value = value["value"]
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return "" if value is None else _NOT_TEXT.sub("\ufffd", str(value))


def _without_objects(table: Table, column: int) -> Table:
    def answer(cell: str) -> str:
        if (fields := _fields(cell)) is None:
            return cell
        if len(fields) > 1:
            row = int(np.argmax(table.cells[:, column] == cell))
            first = f"{table.header[column]}.{next(iter(fields))}"
            raise MisheardError(
                f"{table.locate(row, column)} holds several answers: {listed(fields)}. Name one, "
                f"as with {named('response', first)}, or leave the row out with {named('where')}."
            )
        return _text(list(fields.values()))

    return table.mapped(column, answer)


def _without_lists(table: Table, column: int) -> Table:
    cells = filter(_LIST.fullmatch, filter(None, pd.unique(table.cells[:, column])))
    lists = {
        cell: list(map(_text, items)) for cell in cells if isinstance(items := _parsed(cell), list)
    }
    items = {item.casefold() for each in lists.values() for item in each}
    are_keys = table.header[column].endswith(".keys") or all(
        len(item) == 1 or item in KEYS or _SILENT_KEY.fullmatch(item) for item in items
    )

    def text(cell: str) -> str:
        if cell not in lists:
            return "" if cell == "None" and lists and are_keys else cell
        keys = lists[cell]
        if not are_keys or (len(keys) == 1 and keys[0].casefold() not in KEYS):
            return " ".join(keys)
        return typed(key if len(key) == 1 else KEYS.get(key.casefold(), "") for key in keys)

    return table.mapped(column, text)


def _without_escapes(cell: str) -> str:
    if re.search(r"\\\S*\.\w{3,4}$", cell) or not _ESCAPE.search(cell):
        return cell
    return " ".join(_ESCAPE.sub(" ", cell).split())


def _may_be_typed(table: Table, column: int) -> bool:
    """A program wraps most answers in a tag, or else escapes them and marks only line breaks."""
    cells = list(filter(None, pd.unique(table.cells[:, column])))
    is_escaped = "<" not in re.sub(r"<br ?/?>", "", "".join(cells))
    return not is_escaped and 2 * sum(map(bool, map(_WRAPPED.fullmatch, cells))) <= len(cells)


def _without_html(cell: str) -> str:
    """The file that the HTML plays or, without one, the text that a browser shows."""
    if not _HTML.search(cell):
        return cell
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{cell}</div>", "html.parser")
    if player := page.select_one("audio[src], video[src], source[src]"):
        return str(player["src"])
    for block in page.find_all(_BLOCKS):
        block.insert_before(" ")
        block.insert_after(" ")
    return " ".join(page.get_text().split())
