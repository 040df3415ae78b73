"""Gorilla saves a row for each event, such as the start of a sound."""

from ...files.input_table import Table
from .program import Columns, Program, refuse_mixed_events

_SUBJECT = "Participant Private ID"


def _wrote(table: Table) -> bool:
    return any(map(table.find, (_SUBJECT, "Event Index", "Zone Type")))


def _decoded(table: Table, columns: Columns) -> Table:
    refuse_mixed_events(table, "Zone Type", columns, "response_text")
    # Task Builder 2 has these in its place.
    refuse_mixed_events(table, "Response Type", columns, "^response$")
    refuse_mixed_events(table, "Object Name", columns, "Text")
    return table


PROGRAM = Program(_wrote, decoded=_decoded, subject=_SUBJECT)
