"""E-Prime writes each key that is no letter or digit in braces: ``the{SPACE}dog{ENTER}``."""

import re

from ....lexicon import MisheardError
from ...files.input_table import Table
from .program import Columns, Program, typed

_KEY = re.compile(r"\{([^{}\s]+|[{}])\}|(.)", re.DOTALL)
_KEYS = {"SPACE": " ", "ENTER": " ", "TAB": " ", "BACKSPACE": "\b"}
TELLTALE = re.compile(r"\{(SPACE|ENTER|BACKSPACE|SHIFT)\}")


def as_typed(cell: str) -> str:
    """The text that a string of keys leaves.

    Examples
    --------
    >>> as_typed("{SHIFT}I{SPACE}cam{BACKSPACE}n{'}t{ENTER}"), as_typed("{F1}")
    ("I can't", 'F1')
    """
    keys = [name or character for name, character in _KEY.findall(cell)]
    if len(keys) == 1 and keys[0].endswith(("ARROW", *"0123456789")):
        return keys[0]
    return typed(key if len(key) == 1 else _KEYS.get(key, "") for key in keys)


def _is_log(table: Table) -> bool:
    return "*** Header Start ***" in (table.caption, " ".join(table.header))


def _wrote(table: Table) -> bool:
    return _is_log(table) or any(name.endswith(".RESP") for name in table.header)


def _prepared(table: Table) -> Table:
    if _is_log(table):
        raise MisheardError(
            f"{table.name} is E-Prime's log, and not a table. Open the .edat or merged file in "
            "E-DataAid, and export it as text."
        )
    return table


def _decoded(table: Table, columns: Columns) -> Table:
    # E-DataAid writes NULL for an attribute that a row's procedure does not have.
    table = table.mapped(columns.stimulus, lambda cell: "" if cell == "NULL" else cell)
    return table.mapped(columns.response, lambda cell: "" if cell == "NULL" else as_typed(cell))


PROGRAM = Program(_wrote, _prepared, _decoded)
