"""jsPsych saves a row for each screen. A survey's answers are a JSON object."""

import re
from dataclasses import replace

import numpy as np

from ...files.input_table import Table
from .program import Columns, Program, refuse_mixed_events

_PLUGIN = re.compile(r"survey|cloze|-(keyboard|button|slider)-response")


def _wrote(table: Table) -> bool:
    found = table.find("trial_type")
    return len(found) == 1 and any(map(_PLUGIN.search, set(table.labels(found[0]))))


def _prepared(table: Table) -> Table:
    """A survey has no stimulus of its own: that is in the row before, which played it."""
    if len(found := table.find("stimulus")) != 1:
        return table
    plugins, missing = table.labels(table.column("trial_type")), table.blank(found[0])
    asks = np.array([plugin.startswith(("survey", "cloze")) for plugin in plugins])
    plays = np.array([plugin.startswith(("audio", "video")) for plugin in plugins])
    rows = np.flatnonzero((asks & missing)[1:] & plays[:-1]) + 1
    if not rows.size:
        return table
    cells = table.cells.copy()
    cells[rows, found[0]] = cells[rows - 1, found[0]]
    return replace(table, cells=cells).noting("each survey has the stimulus played before it")


def _decoded(table: Table, columns: Columns) -> Table:
    # What a subject typed is inside JSON, so a bare null is a key that was never pressed.
    table = table.mapped(columns.response, lambda cell: "" if cell == "null" else cell)
    refuse_mixed_events(table, "trial_type", columns, "survey-text|html-form|cloze")
    return table


PROGRAM = Program(_wrote, _prepared, _decoded)
