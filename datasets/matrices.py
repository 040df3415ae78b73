"""Confusion matrices: a row for each stimulus and a column for each response."""

from dataclasses import replace

import numpy as np

from ..lexicon import MisheardError
from .columns import Parts
from .input_table import Table, header_key, listed
from .numerals import is_number

_ZERO = ("", "-", "–", "—", ".")
_TOTALS = {"total", "totals", "sum", "sums", "rowtotal", "rowsum", "columntotal", "grandtotal"}
# These name a total only if the numbers agree, since each could also be a label.
_PERHAPS_TOTALS = {"", "all", "n", "σ", "tot", "trials"}


def unfold_matrix(parts: Parts) -> tuple[Parts, np.ndarray]:
    """A matrix as a tidy table with a row for each cell, and the cells' values.

    Columns for the subject and conditions may come before the stimuli, to stack many matrices.
    """
    table = parts.table
    leading = [i for part in ("subject", "condition", "group") for i in parts.columns[part]]
    stimulus = parts.get("stimulus")
    if stimulus is None:
        stimulus = next((i for i in range(len(table.header)) if i not in leading), 0)
    responses = [i for i in range(stimulus + 1, len(table.header)) if i not in leading]
    if not _is_mostly_numbers(table.cells[:100, responses]):
        parts.require("response")
    if ignored := [table.header[i] or i + 1 for i in range(stimulus) if i not in leading]:
        table = _noting(table, f"the columns before the stimuli were not used: {listed(ignored)}")
    empty = np.all([table.labels(column) == "" for column in responses], axis=0)
    table = table.without(empty, "no counts")
    values = np.nan_to_num(table.numbers(responses, blank=_ZERO))
    table, responses, values = _without_totals(table, stimulus, responses, values)
    labels = _response_labels(table, responses)

    kept = [*leading, stimulus]
    cells = np.repeat(table.cells[:, kept], len(labels), axis=0)
    cells = np.column_stack([cells, np.tile(labels, len(values))])
    header = [*(table.header[i] for i in leading), "the rows", "the columns"]
    rows = np.repeat(table.rows, len(labels))
    columns = {"stimulus": [len(leading)], "response": [len(kept)]}
    for part in ("subject", "condition", "group"):
        columns[part] = [leading.index(i) for i in parts.columns[part]]
    return Parts(replace(table, header=header, cells=cells, rows=rows), columns), values.ravel()


def _is_mostly_numbers(cells: np.ndarray) -> bool:
    numeric = [is_number(cell) for cell in cells.ravel() if cell and cell.strip() not in _ZERO]
    return cells.shape[1] > 1 and sum(numeric) > 0.6 * len(numeric)


def _without_totals(
    table: Table, stimulus: int, responses: list[int], values: np.ndarray
) -> tuple[Table, list[int], np.ndarray]:
    stimuli, last = table.labels(stimulus), table.header[responses[-1]]
    total_rows = np.array([_is_total(label, table.header) for label in stimuli], dtype=bool)
    if len(values) > 2 and header_key(stimuli[-1]) in _PERHAPS_TOTALS:
        total_rows[-1] = np.allclose(values[:-1].sum(axis=0), values[-1])
    table, values = table.without(total_rows, "totals"), values[~total_rows]

    agrees = np.isclose(values[:, :-1].sum(axis=1), values[:, -1], rtol=0.02 * (values % 1).any())
    perhaps = header_key(last) in _PERHAPS_TOTALS and last not in stimuli[~total_rows]
    if not (_is_total(last, list(stimuli)) or (perhaps and agrees.all())):
        return table, responses, values
    table = _noting(table, f"the last column, {last!r}, holds totals")
    if not agrees.all():
        table = _noting(table, f"the total is not the sum in row {listed(table.rows[~agrees])}")
    return table, responses[:-1], values[:, :-1]


def _is_total(label: str, opposite: list[str]) -> bool:
    """In a matrix of words, 'sum' can be a stimulus; but then it is not the last on both axes."""
    return header_key(label) in _TOTALS and label not in opposite[:-1]


def _response_labels(table: Table, responses: list[int]) -> np.ndarray:
    labels = [table.header[i] for i in responses]
    for column, label in zip(responses, labels, strict=True):
        if not label or labels.count(label) > 1:
            problem = f"repeats the label {label!r}" if label else "has counts but no label"
            raise MisheardError(
                f"{table.name}: column {column + 1} {problem}. A matrix has one column for each "
                "response, under a header of their labels."
            )
    return np.array(labels, dtype=object)


def _noting(table: Table, note: str) -> Table:
    return replace(table, notes=(*table.notes, f"{table.name}: {note}."))
