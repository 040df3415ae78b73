"""The tidy tables of a study, laid out by the schema."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import MisheardError
from ..schema import GROUPS
from ..schema.declaration import Group
from ..schema.words import CODED
from .design import factors
from .study import results

# These dimensions only number the rows.
UNLABELLED = ("trial", "row")


def table(study: xr.DataTree, name: str) -> pd.DataFrame:
    """One group of a study as the table that the commands write.

    Each condition column of the input is a column of its own. A column of the input whose name
    clashes with one of ours gains ``_input``.

    Parameters
    ----------
    study
        From an analysis or from `open_study`.
    name
        The group, such as ``"trials"``, ``"summary"`` or ``"fits"``.

    Examples
    --------
    >>> from misheard.datasets import build_study
    >>> labels = {"subject": ["S1"], "condition": ["A"], "stimulus": ["b"], "response": ["b"]}
    >>> tests = xr.Dataset({"observed": ("statistic", [41.5])}, {"statistic": ["phonemes_correct"]})
    >>> counts = xr.DataArray([[[[9]]]], labels)
    >>> study = build_study(counts, {"tests": tests}, analysis="sentences", options={}, notes=[])
    >>> table(study, "tests")
              statistic  observed
    0  phonemes_correct      41.5
    >>> results(study, "tests")["observed"].item()
    41.5
    """
    group, declared = results(study, name), GROUPS.get(name)
    if declared is None or not declared.rows:
        raise MisheardError(f"{name!r} is not a table. Use results(study, {name!r}).")
    if "trial_number" in group:
        return trial_rows(results(study, "trials"), group, name)
    ours = _declared_columns(group, declared)
    columns: dict[str, np.ndarray] = {}

    def add_users(theirs: dict[str, np.ndarray], replacing: str = "") -> None:
        columns.update(_renamed(theirs, {*columns, *ours} - {replacing}))

    if "input" in group:
        add_users(dict(zip(group["input_column"].values, group["input"].values.T, strict=True)))
    for column, values in ours.items():
        if column == "condition" and (levels := _factor_columns(study, values)):
            add_users(levels, replacing="condition")
        else:
            columns[column] = values
        if column == "subject" and "group" in study.coords and "group" not in ours:
            add_users(_group_column(study, values))
    return pd.DataFrame(columns, copy=False)


def trial_rows(trials: xr.Dataset, group: xr.Dataset, name: str) -> pd.DataFrame:
    """The table of a group whose rows belong to trials, with what is known of each one's trial.

    Millions of rows repeat few texts, so those are categorical.
    """
    trial = group["trial_number"].values - 1

    def spread(values: np.ndarray) -> pd.Categorical:
        return pd.Categorical.from_codes(*pd.factorize(values)).take(trial)

    leading: dict[str, Any] = {"trial": group["trial_number"].values}
    if "subject" in trials:
        leading["subject"] = spread(trials["subject"].values)
    sentence, _ = pd.factorize(trials["stimulus_words"].values)
    ours: dict[str, Any] = {"sentence": (sentence + 1).astype(np.int32)[trial]}
    for column in filter(group.__contains__, GROUPS[name].columns):
        ours[column] = group[column].values
        if column in CODED:
            ours[column] = pd.Categorical.from_codes(ours[column], group[CODED[column]].values)
    theirs = {column: spread(values) for column, values in _other_columns(trials)}
    return pd.DataFrame(leading | _renamed(theirs, [*leading, *ours]) | ours, copy=False)


def _other_columns(trials: xr.Dataset) -> Iterator[tuple[str, np.ndarray]]:
    """The input's columns, without the two texts or a repeat of ``subject``."""
    if "input" not in trials:
        return
    roles = ["stimulus", "response"]
    for column, values in zip(trials["input_column"].values, trials["input"].values.T, strict=True):
        known = [*roles, "subject"] if column == "subject" else roles
        same = next((x for x in known if np.array_equal(values, trials[x].values)), None)
        if same is None:
            yield column, values
        roles = [role for role in roles if role != same]


def _renamed(theirs: Mapping[str, Any], ours: Iterable[str]) -> dict[str, Any]:
    """The user's columns, under names that none of ours has."""
    taken, columns = set(ours), {}
    for column, values in theirs.items():
        free = column
        while free in taken or free in columns or (free != column and free in theirs):
            free += "_input"
        columns[free] = values
    return columns


def _declared_columns(group: xr.Dataset, declared: Group) -> dict[str, np.ndarray]:
    sizes = {dimension: group.sizes.get(dimension, 0) for dimension in declared.rows}

    def spread(name: str) -> np.ndarray:
        return group[name].variable.set_dims(sizes).values

    present = np.ones(tuple(sizes.values()), dtype=bool)
    if declared.present:
        present = np.nan_to_num(spread(declared.present)).astype(bool)
    names = [dimension for dimension in declared.rows if dimension not in UNLABELLED]
    names += [column for column in declared.columns if column in group.variables]
    return {name: spread(name)[present] for name in names}


def _factor_columns(study: xr.DataTree, conditions: np.ndarray) -> dict[str, np.ndarray]:
    """A column for each factor, unless some rows are not of one condition of the study."""
    positions = pd.Index(study["condition"].values).get_indexer(pd.Index(conditions))
    if (positions < 0).any():
        return {}
    return {column: levels[positions] for column, levels in factors(study).items()}


def _group_column(study: xr.DataTree, subjects: np.ndarray) -> dict[str, np.ndarray]:
    group = study.coords["group"]
    of_subject = pd.Series(group.values, index=study["subject"].values)
    return {group.attrs.get("column", "group"): of_subject.reindex(subjects).to_numpy()}
