"""The tidy tables of a study, laid out by the schema."""

import numpy as np
import pandas as pd
import xarray as xr

from ..lexicon import MisheardError
from .design import factors
from .schema import GROUPS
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
    """
    group, declared = results(study, name), GROUPS.get(name)
    if declared is None or not declared.rows:
        raise MisheardError(f"{name!r} is not a table. Use results(study, {name!r}).")
    sizes = {dimension: group.sizes.get(dimension, 0) for dimension in declared.rows}

    def flat(variable: xr.DataArray) -> np.ndarray:
        return variable.variable.set_dims(sizes).values.ravel()

    names = [dimension for dimension in declared.rows if dimension not in UNLABELLED]
    names += [column for column in declared.columns if column in group.variables]
    ours = {column: flat(group[column]) for column in names}
    columns: dict[str, np.ndarray] = {}

    def add_users(theirs: dict[str, np.ndarray], replacing: str = "") -> None:
        for column, values in theirs.items():
            free = column
            while free in columns or (free in ours and free != replacing):
                free += "_input"
                free += "_input" * (free in theirs)
            columns[free] = values

    if "input" in group:
        add_users(dict(zip(group["input_column"].values, group["input"].values.T, strict=True)))
    for column, values in ours.items():
        if column == "condition" and (levels := _factor_columns(study, values)):
            add_users(levels, replacing="condition")
        else:
            columns[column] = values
        if column == "subject" and "group" in study.coords and "group" not in ours:
            add_users(_group_column(study, values))

    frame = pd.DataFrame(columns, copy=False)
    if declared.present:
        present = flat(group[declared.present])
        frame = frame.loc[pd.notna(present) & present.astype(bool)].reset_index(drop=True)
    return frame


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
