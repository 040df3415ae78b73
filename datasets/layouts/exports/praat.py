"""Praat's ExperimentMFC, after Collect to Table."""

from ....lexicon import MisheardError
from ...files.input_table import Table
from .program import Columns, Program

_COLUMNS = ["subject", "stimulus", "response"]


def _is_object(table: Table) -> bool:
    return "ooTextFile" in " ".join([table.caption, *table.header])


def _wrote(table: Table) -> bool:
    more = table.header[3:4]
    return _is_object(table) or (
        table.header[:3] == _COLUMNS and more in (["reactionTime"], ["goodness"])
    )


def _prepared(table: Table) -> Table:
    if _is_object(table):
        raise MisheardError(
            f"{table.name} is a Praat object, and not a table. In Praat, select the ResultsMFC "
            "objects, choose Collect to Table, and save that as a comma-separated file."
        )
    return table


def _decoded(table: Table, columns: Columns) -> Table:
    # Praat saves an empty cell as ?, and the buttons' texts after the stimulus: bath1|bath|path.
    empty = [table.labels(column) == "?" for column in (columns.stimulus, columns.response)]
    table = table.without(empty[0] & empty[1], "no trial")
    return table.mapped(columns.stimulus, lambda cell: cell.partition("|")[0] or cell)


PROGRAM = Program(_wrote, _prepared, _decoded)
