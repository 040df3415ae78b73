"""Thresholds, the shifts between curves, and trends."""

from typing import Any

import xarray as xr

from ... import datasets
from ..scores import contrast_rows, curve_labels, main_score
from ..wording import MEASURE_NAMES, Finding, bracketed, decimal, holm, listed, points

MOST_STATED = 3


def shift_findings(study: xr.DataTree) -> list[Finding]:
    """What one condition is worth against another, and how scores change over occasions."""
    if "contrasts" not in study.children:
        return []
    rows = contrast_rows(study)
    shifts = rows.loc[(rows["kind"] == "threshold") & rows["finding"] & (rows["within"] == "")]
    found = [_shift(study, row) for row in shifts[:MOST_STATED].itertuples()]
    return found + [_trend(study, row) for row in rows.loc[rows["kind"] == "trend"].itertuples()]


def threshold_findings(study: xr.DataTree) -> list[Finding]:
    """Where each group's curve crosses 50%."""
    if "thresholds" not in study.children:
        return []
    curves = datasets.results(study, "thresholds")
    curves = curves.isel(row=curves["is_group"].values)
    rows = (
        curves.drop_dims(["level", "input_column"])
        .to_dataframe()
        .assign(label=curve_labels(curves))
    )
    crossing, other = rows.loc[rows["status"] == "ok"], rows.loc[rows["status"] != "ok"]
    each = [
        _amount(study, row.threshold, row.threshold_low, row.threshold_high) + _in(row.label)
        for row in list[Any](crossing.itertuples())
    ]
    lacking = [f"{row.status}{_in(row.label)}" for row in list[Any](other.itertuples())]
    evidence = f"The fit is {listed(lacking, 4)}." if lacking else ""
    if not each:
        return [
            Finding(
                f"No curve crossed 50% within the levels of {curves.attrs['factor']} tested.",
                evidence,
            )
        ]
    name = "" if curves.attrs["unit"] else f"{curves.attrs['factor']} "
    return [Finding(f"Scores reached 50% at {name}{listed(each, 4)}.", evidence)]


def _shift(study: xr.DataTree, row: Any) -> Finding:
    first_is_better = (row.difference < 0) == row.rising
    better, worse = (row.first, row.second) if first_is_better else (row.second, row.first)
    low, high = sorted([abs(row.difference_low), abs(row.difference_high)])
    evidence = (
        f"That is the shift between their curves at {row.at_percent:.0f}% "
        f"correct{bracketed(holm(row.p_holm))}."
    )
    if row.at_percent != 50:
        evidence += " They do not both cross 50% within the levels tested."
    name = "" if any(map(str.isalpha, better + worse)) else f"{row.factor} "
    claim = (
        f"Against {name}“{worse}”, {name}“{better}” is worth "
        f"{_amount(study, abs(row.difference), low, high)}."
    )
    return Finding(claim, evidence)


def _trend(study: xr.DataTree, row: Any) -> Finding:
    score = MEASURE_NAMES[main_score(study)]
    claim = f"{score.capitalize()} {'rose' if row.difference > 0 else 'fell'} with {row.factor}."
    size = points(row.difference, row.difference_low, row.difference_high, row.p_holm)
    return Finding(
        claim if row.finding else f"No trend in {score} over {row.factor} was found.",
        f"Each step of one changed it by {size}.",
    )


def _amount(study: xr.DataTree, value: float, low: float, high: float) -> str:
    interval = f"{decimal(low)} to {decimal(high)}" if low <= high else ""
    return f"{decimal(value)} {study['thresholds'].attrs['unit']}".strip() + bracketed(interval)


def _in(label: str) -> str:
    return f" in “{label}”" if label else ""
