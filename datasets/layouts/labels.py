"""The subject, condition and group of each row."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import TOTALS, Table, header_key, listed
from ..files.numerals import decimal_marks, is_number, parse_number
from .columns import Parts
from .exports.excel import refuse_lost_text

EVERYONE = "all"
BLANK_LEVEL = "(blank)"


def label_rows(files: Sequence[Parts]) -> tuple[xr.Dataset, list[str]]:
    """``subject``, ``condition``, each factor and any ``group`` of the files' rows, and notes."""
    for part in ("subject", "condition"):
        _check_all_or_none(files, part)
    first = files[0]
    labels = {"subject": xr.Variable("trial", _identifiers(files, "subject"))}
    if (column := first.get("group")) is not None:
        attrs = {"column": first.table.header[column]}
        labels["group"] = xr.Variable("trial", _identifiers(files, "group"), attrs)
    notes = _look_alikes("subjects", labels["subject"].values)

    factors = []
    for i, column in enumerate(first.columns["condition"]):
        name = first.table.header[column]
        levels = np.concatenate([_levels(f.table, f.columns["condition"][i]) for f in files])
        if blank := (levels == BLANK_LEVEL).sum():
            notes.append(f"{name!r} is blank in {blank:,} rows, whose level is {BLANK_LEVEL}.")
        notes += _look_alikes(f"levels of {name!r}", levels)
        labels[f"factor_{i + 1}"] = xr.Variable("trial", levels, {"column": name})
        factors.append(levels)
    labels["condition"] = xr.Variable("trial", _crossed(factors, labels["subject"].size))

    simulated = any(parts.table.caption.startswith("Simulated data") for parts in files)
    return xr.Dataset(labels, attrs={"simulated": int(simulated)}), [*_file_notes(files), *notes]


def without_other_rows(parts: Parts) -> Parts:
    """Drop instructions, totals and remarks, and refuse a response without a stimulus."""
    table, column = parts.table, parts.require("stimulus")
    stimuli, unanswered = table.labels(column), table.blank(parts.require("response"))
    other = unanswered & (stimuli == "")
    if len(other) and unanswered[-1] and header_key(stimuli[-1]) in TOTALS - {"sum"}:
        other[-1] |= stimuli[-1] not in stimuli[:-1]
    if (subject := parts.get("subject")) is not None:
        # A remark below the data may fall in the stimulus column, but it has no subject.
        nobody = table.blank(subject)
        if not nobody.all():
            other[nobody] |= table.cells[nobody].astype(bool).sum(axis=1) == 1
    if other.all():
        raise MisheardError(f"{table.name} has a header but no trials. Check that it is complete.")
    if (empty := (stimuli == "") & ~other).any():
        filled = f"{table.header[column]}!="
        raise MisheardError(
            f"{table.locate(int(empty.argmax()), column)}: the stimulus is empty. "
            f"Fill it in, or leave such rows out with {named('where', filled)}."
        )
    table = table.without(other, "no trial")
    for part, columns in parts.columns.items():
        for column in columns:
            refuse_lost_text(table, column, is_typed=part in ("stimulus", "response"))
    return Parts(table, parts.columns)


def rows_left_out(files: Sequence[Parts]) -> Counter[str]:
    """How many rows were left out for each reason."""
    counts: Counter[str] = Counter()
    for parts in files:
        for reason, rows in parts.table.left_out:
            counts[reason] += rows
    return counts


def _file_notes(files: Sequence[Parts]) -> list[str]:
    """Which column played which part, and the files' own notes, each said once."""
    names = defaultdict(list)
    for table in (parts.table for parts in files):
        for note in table.notes:
            names[note.removeprefix(f"{table.name}: ")].append(table.name)
    columns = dict.fromkeys(f"Columns: {parts.described()}." for parts in files)
    notes = [*columns, *(f"{_which(names[note], len(files))}: {note}" for note in names)]
    if counts := rows_left_out(files):
        reasons = "; ".join(f"{rows:,} ({reason})" for reason, rows in counts.items())
        notes.append(f"Rows left out: {reasons}.")
    return notes


def _which(names: list[str], n_files: int) -> str:
    if len(names) == 1:
        return names[0]
    return "Each file" if len(names) == n_files else f"{len(names)} files ({listed(names, 2)})"


def _check_all_or_none(files: Sequence[Parts], part: str) -> None:
    having = {parts.get(part) is not None: parts.table.name for parts in files}
    if len(having) > 1:
        raise MisheardError(
            f"{having[True]} has a {part} column, but {having[False]} has none. "
            "Give every file the same columns."
        )


def _identifiers(files: Sequence[Parts], part: str) -> np.ndarray:
    """A column that is absent or wholly blank puts all rows together."""
    found = [
        np.full(len(parts.table.rows), "", dtype=object)
        if (column := parts.get(part)) is None
        else _without_decimal_zeros(parts.table.labels(column))
        for parts in files
    ]
    if all((labels == "").all() for labels in found):
        return np.full(sum(map(len, found)), EVERYONE, dtype=object)
    for parts, labels in zip(files, found, strict=True):
        if (blank := labels == "").any():
            raise MisheardError(
                f"{parts.table.locate(blank.argmax(), parts.get(part))}: the {part} is blank, "
                "though other rows have one. Fill it in on every row."
            )
    return np.concatenate(found)


def _without_decimal_zeros(labels: np.ndarray) -> np.ndarray:
    """Where a column of numbers has an empty cell, pandas writes the subject 7 as 7.0."""
    codes, distinct = pd.factorize(labels)
    if not all(re.fullmatch(r"\d+\.0", label) for label in distinct):
        return labels
    return np.array([label[:-2] for label in distinct], dtype=object)[codes]


def _levels(table: Table, column: int) -> np.ndarray:
    """A condition column, with each number spelled one way: −6,0 as -6."""
    codes, distinct = pd.factorize(table.labels(column))
    comma = "." if decimal_marks(distinct) == [","] else ","

    def spelled(level: str) -> str:
        if not is_number(level):
            return level or BLANK_LEVEL
        return re.sub(r"(?<=\d)\.00?$", "", level.replace("−", "-").replace(",", comma))

    return np.array([spelled(level) for level in distinct], dtype=object)[codes]


def _crossed(factors: list[np.ndarray], size: int) -> np.ndarray:
    if not factors:
        return np.full(size, EVERYONE, dtype=object)
    codes = pd.DataFrame(dict(enumerate(factors))).groupby(list(range(len(factors)))).ngroup()
    first = np.unique(codes, return_index=True)[1]
    joined = [", ".join(str(levels[row]) for levels in factors) for row in first]
    return np.array(joined, dtype=object)[codes]


def _look_alikes(what: str, labels: np.ndarray) -> list[str]:
    """Labels such as S01 and s01, or 007 and 7, are kept apart but may be one."""
    alike = defaultdict(list)
    for label in pd.unique(labels):
        number = parse_number(label, ".")
        alike[label.casefold() if number is None else number].append(repr(label))
    twins = [" and ".join(spellings) for spellings in alike.values() if len(spellings) > 1]
    return [f"These {what} look alike, but are kept apart: {listed(twins)}."] if twins else []
