"""Confusion matrices: a row for each stimulus and a column for each response."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from ....lexicon import MisheardError
from ....lexicon.errors import named
from ...files.input_table import TOTALS, Table, header_key, listed
from ...files.limits import MAX_LABELS
from ...files.numerals import is_number
from ..columns import USUAL_NAMES, Parts

_LABELLING = ("subject", "condition", "group")
_ZERO = ("", "-", "–", "—", ".")
# These name a total only if the numbers agree, since each could also be a label.
_PERHAPS_TOTALS = {"", "all", "n", "σ", "tot", "trials"}
_SCORE = re.compile(
    r"%|(?:\W|_|percent(?:age)?|pct|prop(?:ortion)?|total|number|[np])*"
    r"(?:(?:in)?correct|accuracy|errors|hit[ _]?rate|score|percent(?:age)?)\W*",
    re.IGNORECASE,
)
_RESPONSES_FIRST = {
    header_key(response + stimulus)
    for response in USUAL_NAMES["response"]
    for stimulus in ("", *USUAL_NAMES["stimulus"])
}


def unfold_matrix(parts: Parts, rows_are: str | None) -> Parts:
    """A matrix as tidy counts. With subject or condition columns, many may be stacked."""
    stimulus, responses = _axes(parts)
    table = parts.table
    if not rows_are and header_key(corner := table.header[stimulus]) in _RESPONSES_FIRST:
        raise MisheardError(
            f"{table.name}: the corner {corner!r} suggests that the rows are responses, and not "
            f"stimuli. {_say_which()}"
        )
    if all(map(is_number, table.header)) and table.header[1:] != list(table.labels(stimulus)):
        raise MisheardError(
            f"{table.name} has numbers only, and no labels. Add a first row that names the "
            "responses, and a first column that names the stimuli."
        )
    table, responses = _without_scores(table, stimulus, responses)
    kept = [i for i in range(len(table.header)) if i != stimulus and i not in responses]
    empty = np.all([table.labels(column) == "" for column in responses], axis=0)
    table, responses = _without_totals(table.without(empty, "no counts"), stimulus, responses)
    labels = _response_labels(table, responses)
    if not rows_are:
        _refuse_transposed(table, stimulus, responses)
    counts = np.stack([table.labels(column) for column in responses], axis=1).ravel()
    if (blank := np.isin(counts, _ZERO)).any():
        counts[blank] = "0"
        table = table.noting(f"took {blank.sum():,} cell(s) without a number as 0")

    cells = np.repeat(table.cells[:, [*kept, stimulus]], len(labels), axis=0)
    cells = np.column_stack([cells, np.tile(labels, len(table.rows)), counts])
    header = [*(table.header[i] for i in kept), "row labels", "column labels", "cells"]
    rows = np.repeat(table.rows, len(labels))
    axes = ["response", "stimulus"] if rows_are == "responses" else ["stimulus", "response"]
    columns = {part: [len(kept) + i] for i, part in enumerate([*axes, "count"])}
    columns |= {part: [kept.index(i) for i in parts.columns[part]] for part in _LABELLING}
    return Parts(replace(table, header=header, cells=cells, rows=rows), columns)


def _say_which() -> str:
    return f"Say which with {named('rows', 'responses')} or {named('rows', 'stimuli')}."


def _refuse_transposed(table: Table, stimulus: int, responses: list[int]) -> None:
    """Stimuli are presented about equally often, and responses are not given equally often."""
    values = np.nan_to_num(table.numbers(responses, blank=_ZERO))
    across = np.bincount(pd.factorize(table.labels(stimulus))[0], values.sum(axis=1))
    down = values.sum(axis=0)
    if min(len(across), len(down)) < 2 or not values.sum() > 0:
        return
    by_row, by_column = (sums.std() / sums.mean() for sums in (across, down))
    # With few labels, the columns' sums can be the closer ones by chance.
    if by_row > 0.02 and by_column <= by_row * (0.65 if len(down) > 7 else 0.15):
        raise MisheardError(
            f"{table.name}: the columns sum to {down.min():g}–{down.max():g} and the rows to "
            f"{across.min():g}–{across.max():g}, which suggests that the rows are responses, and "
            f"not stimuli. {_say_which()}"
        )


def _axes(parts: Parts) -> tuple[int, list[int]]:
    """The column of stimuli and the columns of counts; an error if the table is no matrix."""
    table = parts.table
    rest = [
        i for i in range(len(table.header)) if all(i not in parts.columns[p] for p in _LABELLING)
    ]
    stimulus = parts.get("stimulus")
    if stimulus is None:
        # The stimuli are the column that has most in common with the header.
        header = set(table.header) - {""}
        stimulus = max(rest, key=lambda i: len(header.intersection(table.labels(i))), default=0)
    beside = [i for i in rest if i > stimulus or i < stimulus == rest[-1]]
    responses = [i for i in beside if not _is_text(table.labels(i))]
    names = {table.header[i].casefold() for i in responses}
    if len(responses) < 2 or not names & {label.casefold() for label in table.labels(stimulus)}:
        missing = "response" if parts.get("response") is None else "stimulus"
        raise parts.lacking(missing, " Nor is it a matrix, whose header repeats the stimuli.")
    if len(responses) > MAX_LABELS + 1:
        raise MisheardError(
            f"{table.name} has {len(responses):,} responses, and the limit is {MAX_LABELS:,}. "
            f"For open responses to words or sentences, use {named('engine.analyze_sentences')}."
        )
    return stimulus, responses


def _is_text(column: np.ndarray) -> bool:
    """Whether a column holds remarks or labels, and not one count."""
    filled = set(column) - set(_ZERO)
    return bool(filled) and not any(map(is_number, filled))


def _without_scores(table: Table, stimulus: int, responses: list[int]) -> tuple[Table, list[int]]:
    """Published matrices often end in a column such as '% correct', which is no response."""
    stimuli = set(table.labels(stimulus))
    counted = []
    for column in responses:
        name = table.header[column]
        if _SCORE.fullmatch(name) and name not in stimuli:
            table = table.noting(f"the column {name!r} holds scores, and is left out")
        else:
            counted.append(column)
    return table, counted


def _without_totals(table: Table, stimulus: int, responses: list[int]) -> tuple[Table, list[int]]:
    values = np.nan_to_num(table.numbers(responses, blank=_ZERO))
    stimuli, names = table.labels(stimulus), np.array(table.header, dtype=object)[responses]
    columns = _are_totals(names, values.T, set(stimuli))
    rows = _are_totals(stimuli, values[:, ~columns], set(names[~columns]))
    for column in np.flatnonzero(columns):
        table = table.noting(f"the column {names[column]!r} holds totals")
        if (differs := ~_agree(values[:, column], values[:, ~columns].sum(axis=1))).any():
            table = table.noting(f"the total is not the sum in row {listed(table.rows[differs])}")
    return table.without(rows, "totals"), np.array(responses)[~columns].tolist()


def _are_totals(labels: np.ndarray, values: np.ndarray, opposite: Collection[str]) -> np.ndarray:
    """Which rows of `values` are totals. In a matrix of words, 'sum' is on the other axis too."""
    agree = _agree(values, values.sum(axis=0) - values) & (len(labels) > 2)
    found = np.zeros(len(labels), dtype=bool)
    for i, label in enumerate(labels):
        key = header_key(label) or label
        if key in TOTALS:
            found[i] = label not in opposite or (agree[i] & (values[i] > 0)).mean() > 0.5
        elif key in _PERHAPS_TOTALS:
            found[i] = agree[i].all() and (label not in opposite or key == "all")
    return found


def _agree(totals: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Counts must add up exactly, but percentages are rounded."""
    return np.isclose(totals, sums, rtol=0.02 if (sums % 1).any() else 0)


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
