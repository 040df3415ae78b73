"""The subject, condition and group of each row."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from ..lexicon import MisheardError
from .columns import Parts
from .input_table import Table, listed
from .numerals import decimal_marks, is_number, parse_number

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

    described = dict.fromkeys(parts.described() for parts in files)
    notes += [note for parts in files for note in parts.table.notes]
    return xr.Dataset(labels), [*(f"Columns: {text}." for text in described), *notes]


def without_other_rows(parts: Parts, *evidence: int) -> Parts:
    """Drop instructions, totals and remarks: rows with nothing in any column of `evidence`."""
    table = parts.table
    other = np.all([table.labels(column) == "" for column in evidence], axis=0)
    if (subject := parts.get("subject")) is not None:
        # A remark below the data may fall in the stimulus column, but it has no subject.
        nobody = table.labels(subject) == ""
        if not nobody.all():
            other[nobody] |= table.cells[nobody].astype(bool).sum(axis=1) == 1
    table = table.without(other, "no trial")
    if not len(table.rows):
        raise MisheardError(f"{table.name} has a header but no trials. Check that it is complete.")
    stimulus = parts.require("stimulus")
    if (empty := table.labels(stimulus) == "").any():
        raise MisheardError(
            f"{table.locate(empty.argmax(), stimulus)}: the stimulus is empty. "
            "Fill it in, or delete the row."
        )
    return Parts(table, parts.columns)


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
        else parts.table.labels(column)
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


def _levels(table: Table, column: int) -> np.ndarray:
    """A condition column. Numbers get a plain minus sign and a decimal point."""
    codes, distinct = pd.factorize(table.labels(column))
    comma = decimal_marks(distinct) == [","]
    levels = [
        level.replace("−", "-").replace(",", "." if comma else ",") if is_number(level) else level
        for level in distinct
    ]
    return np.array([level or BLANK_LEVEL for level in levels], dtype=object)[codes]


def _crossed(factors: list[np.ndarray], size: int) -> np.ndarray:
    if not factors:
        return np.full(size, EVERYONE, dtype=object)
    codes = pd.DataFrame(dict(enumerate(factors))).groupby(list(range(len(factors)))).ngroup()
    first = np.unique(codes, return_index=True)[1]
    joined = [", ".join(levels[row] for levels in factors) for row in first]
    return np.array(joined, dtype=object)[codes]


def _look_alikes(what: str, labels: np.ndarray) -> list[str]:
    """Labels such as S01 and s01, or 6 and 6.0, are kept apart but may be one."""
    alike = defaultdict(list)
    for label in pd.unique(labels):
        number = parse_number(label, ".")
        alike[label.casefold() if number is None else number].append(repr(label))
    twins = [" and ".join(spellings) for spellings in alike.values() if len(spellings) > 1]
    return [f"These {what} look alike, but are kept apart: {listed(twins)}."] if twins else []
