"""Which program wrote a table, and its stimuli and responses as plain text."""

from ...files.input_table import Table
from . import eprime, gorilla, jspsych, praat, psychopy, qualtrics
from .markup import plain_text
from .program import Columns, Program
from .r import without_na

_PROGRAMS = [module.PROGRAM for module in (jspsych, gorilla, psychopy, eprime, qualtrics, praat)]
_UNKNOWN = Program(lambda table: True)


def program_of(table: Table) -> Program:
    """The program that a table's columns point to."""
    return next((program for program in _PROGRAMS if program.wrote(table)), _UNKNOWN)


def decoded(table: Table, program: Program, columns: Columns, *, spelled: bool) -> Table:
    """The table with its stimuli and responses as they were shown and typed."""
    table = program.decoded(without_na(table, columns), columns)
    table = plain_text(table, columns.stimulus, spelled=spelled)
    return plain_text(table, columns.response, spelled=spelled, is_typed=True)
