"""Qualtrics saves a row for each visit, under two or three rows of headers."""

import numpy as np

from ...files.input_table import Table, header_key
from .program import Program

# What Qualtrics can write for a question that was seen but not answered.
UNANSWERED = "-99"
# Each status is a label or, in a numeric export, a code.
_NO_SUBJECTS = ["Survey Preview", "1", "Survey Test", "2", "Spam", "8", "9", "12", "17"]


def _header_rows(table: Table) -> int:
    """Below the header come the questions' texts and, except in a workbook, their import ids."""
    for row, cells in enumerate(table.cells[:2]):
        if any((cell or "").startswith(('{"ImportId"', "{'ImportId'")) for cell in cells):
            return row + 1
    repeats = (
        header_key(cell or "") == header_key(name)
        for name in ("StartDate", "ResponseId")
        for column in table.find(name)
        for cell in table.cells[:1, column]
    )
    return int(any(repeats))


def _wrote(table: Table) -> bool:
    return bool(table.find("ResponseId") or _header_rows(table))


def _prepared(table: Table) -> Table:
    return table.without(np.arange(len(table.rows)) < _header_rows(table), "further headers")


def without_previews(table: Table) -> Table:
    """Previews, tests and spam are not subjects, unless the file has nothing else."""
    if len(status := table.find("Status")) != 1:
        return table
    unwanted = np.isin(table.labels(status[0]), _NO_SUBJECTS)
    return table if unwanted.all() else table.without(unwanted, "a preview, a test or spam")


def unfinished(table: Table) -> np.ndarray:
    """Which visits ended before the last question."""
    if len(finished := table.find("Finished")) != 1:
        return np.zeros(len(table.rows), dtype=bool)
    return np.isin(table.labels(finished[0]), ["False", "FALSE", "false", "0"])


PROGRAM = Program(_wrote, _prepared, subject="ResponseId")
