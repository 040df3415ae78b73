"""The scores and contrasts that the findings, tables and figures share."""

import numpy as np
import pandas as pd
import xarray as xr

from .. import datasets
from ..datasets.study.levels import in_level_order
from .wording import MEASURE_NAMES


def rows_of(study: xr.DataTree, name: str) -> pd.DataFrame:
    """A group with one dimension, as a table indexed by it."""
    group = datasets.results(study, name)
    (dimension,) = group.sizes.keys() - {"resample"}
    columns = {key: column.values for key, column in group.items() if column.dims == (dimension,)}
    return pd.DataFrame(columns, group[dimension].values)


def cell_scores(study: xr.DataTree) -> xr.Dataset:
    """The scores of each subject in each condition."""
    return datasets.results(study, "summary" if "summary" in study.children else "fits")


def main_score(study: xr.DataTree) -> str:
    """The name of the score that stands for the study."""
    unit = datasets.provenance(study)["options"].get("primary")
    return f"percent_{unit}_correct" if unit else "percent_correct"


def condition_means(study: xr.DataTree) -> pd.DataFrame:
    """Each condition's number of subjects and trials, and its mean scores over subjects."""
    return _means(study, cell_scores(study))


def subject_groups(study: xr.DataTree) -> dict[str, np.ndarray]:
    """Which subjects are in each group. Without groups, all are in one that has no name."""
    if "group" not in study.coords:
        return {"": np.ones(study.sizes["subject"], bool)}
    codes, names = in_level_order(study["group"].data)
    return {name: codes == code for code, name in enumerate(names)}


def cells_by_group(study: xr.DataTree) -> xr.Dataset:
    """`cell_scores`, with each group's part of a condition as a condition of its own."""
    return by_group(study, cell_scores(study))


def by_group(study: xr.DataTree, cells: xr.Dataset) -> xr.Dataset:
    """Numbers for each subject and condition, with the conditions repeated for each group."""
    if "group" not in study.coords:
        return cells
    groups, conditions = subject_groups(study), cells["condition"].values
    labels = [f"{x}, {y}" if len(conditions) > 1 else x for x in groups for y in conditions]
    spread = {
        name: (own.dims, np.hstack([np.where(x[:, None], own, np.nan) for x in groups.values()]))
        for name, own in cells.items()
        if own.dtype.kind in "fiu"
    }
    return xr.Dataset(spread, {"condition": np.array(labels, object)})


def group_means(study: xr.DataTree) -> pd.DataFrame:
    """As `condition_means`, for each group apart."""
    return _means(study, cells_by_group(study))


def _means(study: xr.DataTree, cells: xr.Dataset) -> pd.DataFrame:
    chances = [name.replace("percent", "chance") for name in MEASURE_NAMES]
    names = [name for name in {*MEASURE_NAMES, *chances, "r_squared"} if name in cells]
    columns = {name: pd.DataFrame(cells[name].values).mean() for name in sorted(names)}
    columns["subjects"] = pd.DataFrame(cells[main_score(study)].values).count()
    columns["trials"] = pd.DataFrame(cells["trials"].values).sum(min_count=1)
    means = pd.DataFrame(columns).set_axis(cells["condition"].values)
    return means.loc[means["subjects"] > 0]


def information_shares(study: xr.DataTree) -> xr.Dataset:
    """``information_group``, whose ``share`` is bias-corrected unless the input was percentages."""
    group = datasets.results(study, "information_group")
    corrected = np.isfinite(group["relative_corrected"].values).any()
    return group.assign(share=group["relative_corrected" if corrected else "relative"])


def contrast_rows(study: xr.DataTree) -> pd.DataFrame:
    """The contrasts, in percentage points."""
    rows = rows_of(study, "contrasts")
    is_share = rows["kind"].isin(["information", "feature gain"])
    for name in rows.filter(like="difference"):
        rows[name] *= np.where(is_share, 100, 1)
    return rows


def largest_contrast(study: xr.DataTree, rows: pd.DataFrame) -> pd.DataFrame:
    """All measures of the comparison in which the main score differs most.

    A numeric factor comes last: that its extremes differ is seldom the study's question.
    """
    question = ["factor", "first", "second", "within"]
    scores = rows.loc[rows["primary"] & (rows["within"] == "")].dropna(subset="difference")
    if scores.empty:
        return scores
    others = scores.loc[scores["factor"] != numeric_factor(study)]
    scores = scores if others.empty else others
    largest = scores.loc[scores["difference"].abs().idxmax(), question]
    return rows.loc[(rows[question] == largest).all(axis=1)]


def curve_labels(curves: xr.Dataset) -> list[str]:
    """The group and other conditions of each row of ``thresholds``."""
    return [", ".join(levels[1:]) for levels in curves["input"].values]


def numeric_factor(study: xr.DataTree) -> str:
    """The condition column along which the study has curves or a trend, if there is one."""
    if "thresholds" in study.children:
        return study["thresholds"].attrs["factor"]
    if "contrasts" not in study.children:
        return ""
    rows = datasets.results(study, "contrasts")
    return next(iter(rows["factor"].values[rows["kind"].values == "trend"]), "")


def learned_channel(study: xr.DataTree) -> bool:
    """Whether the study has a channel that its responses could teach."""
    return "channel" in study.children and bool(study["channel"]["learned"])
