"""The tidy tables of a study, laid out by the schema."""

import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import MisheardError
from ..schema import GROUPS
from ..schema.declaration import Group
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
    ours = _declared_columns(group, declared)
    columns: dict[str, np.ndarray] = {}

    def add_users(theirs: dict[str, np.ndarray], replacing: str = "") -> None:
        taken = {*columns, *ours} - {replacing}
        for column, values in theirs.items():
            free = column
            while free in taken or (free != column and free in theirs):
                free += "_input"
            columns[free] = values
            taken.add(free)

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
