"""PsychoPy saves a row for each pass of a loop, and a column for each component."""

import numpy as np

from ....lexicon import MisheardError
from ....lexicon.errors import named
from ...files.input_table import Table, header_key
from .program import Columns, Program

# The keys that write something other than their name.
KEYS = {"space": " ", "return": " ", "enter": " ", "tab": " ", "backspace": "\b", "comma": ","}
KEYS |= {"period": ".", "apostrophe": "'", "minus": "-", "semicolon": ";", "slash": "/"}
KEYS |= {"question": "?", "exclamation": "!", "colon": ":", "num_enter": " "}
KEYS |= {f"num_{digit}": str(digit) for digit in range(10)}


def _wrote(table: Table) -> bool:
    return any(name.endswith((".thisN", ".keys")) for name in table.header)


def _decoded(table: Table, columns: Columns) -> Table:
    _refuse_other_loops(table, columns)
    if not table.header[columns.response].endswith((".keys", ".clicked_name", ".response")):
        return table
    # A keyboard or slider that was not used saves None. In a text box, None was typed.
    return table.mapped(columns.response, lambda cell: "" if cell == "None" else cell)


def _refuse_other_loops(table: Table, columns: Columns) -> None:
    """A practice loop may share the column of stimuli, but save its answers in another."""
    loops = [i for i, name in enumerate(table.header) if name.endswith(".thisN")]
    if any(header_key(table.header[loop]) in columns.selected for loop in loops):
        return
    shown, answered = ~table.blank(columns.stimulus), ~table.blank(columns.response)
    for loop in loops if answered.any() else []:
        inside = ~table.blank(loop)
        if (inside & shown).any() and not (inside & answered).any():
            name = table.header[loop]
            raise MisheardError(
                f"{table.locate(int(np.argmax(inside & shown)))}: the loop "
                f"{name.removesuffix('.thisN')!r} has stimuli, but nothing in "
                f"{table.header[columns.response]!r}. Leave its rows out with "
                f"{named('where', f'{name}=')}."
            )


PROGRAM = Program(_wrote, decoded=_decoded)
