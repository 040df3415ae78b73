"""Thresholds, the shifts between curves, and trends."""

from typing import Any

import xarray as xr

from ... import datasets
from ..scores import contrast_rows, curve_labels, main_score
from ..wording import MEASURE_NAMES, Finding, bracketed, decimal, holm, level, listed, points

MOST_STATED = 3


def shift_findings(study: xr.DataTree) -> list[Finding]:
    """What one condition is worth against another: the largest shifts between curves."""
    if "contrasts" not in study.children:
        return []
    rows = contrast_rows(study)
    shifts = rows.loc[(rows["kind"] == "threshold") & rows["finding"] & (rows["within"] == "")]
    by_worse: dict[tuple[str, str], list[Any]] = {}
    for row in sorted(list[Any](shifts.itertuples()), key=lambda x: -abs(x.difference))[
        :MOST_STATED
    ]:
        by_worse.setdefault((row.factor, _better_first(row)[1]), []).append(row)
    return [_shifts(study, own) for own in by_worse.values()]


def trend_findings(study: xr.DataTree, *, found: bool) -> list[Finding]:
    """How scores change over occasions: the trends that were `found`, or the others."""
    if "contrasts" not in study.children:
        return []
    rows = contrast_rows(study)
    rows = rows.loc[(rows["kind"] == "trend") & (rows["finding"] == found)]
    return [_trend(study, row) for row in rows.itertuples()]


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
    evidence = "Parentheses hold 95% intervals. " if crossing["threshold_low"].count() else ""
    evidence = (evidence + (f"The curve is {listed(lacking, 4)}." if lacking else "")).strip()
    if not each:
        return [
            Finding(
                f"No curve crossed 50% within the levels of {curves.attrs['factor']} tested.",
                evidence,
            )
        ]
    if len(rows) == 1:
        slope, step = rows["slope"].iloc[0], curves.attrs["unit"] or "step of one"
        steep = f"There the score changes by {decimal(slope)} points for each {step}."
        evidence = f"{steep} {evidence}".strip()
    name = "" if curves.attrs["unit"] else f"{curves.attrs['factor']} "
    return [Finding(f"Scores reached 50% at {name}{listed(each, 4)}.", evidence)]


def _better_first(row: Any) -> tuple[str, str]:
    return (
        (row.first, row.second) if (row.difference < 0) == row.rising else (row.second, row.first)
    )


def _shifts(study: xr.DataTree, rows: list[Any]) -> Finding:
    """Some shifts from one and the same level."""
    factor, about, worths, evidence = rows[0].factor, study["thresholds"].attrs, [], []
    for row in rows:
        better = level(factor, _better_first(row)[0])
        size = f"{decimal(abs(row.difference))} {about['unit'] or 'in ' + about['factor']}"
        worths.append(f"{better} is worth {size}")
        low, high = sorted([abs(row.difference_low), abs(row.difference_high)])
        interval = f"95% interval {decimal(low)} to {decimal(high)}"
        evidence.append(
            f"{size} at {row.at_percent:.0f}% correct{bracketed(interval, holm(row.p_holm))}"
        )
    text = f"The curves lie apart by {listed(evidence)}."
    if any(row.at_percent != 50 for row in rows):
        text += " Curves are compared at 50% unless one does not cross it."
    return Finding(f"Against {level(factor, _better_first(rows[0])[1])}, {listed(worths)}.", text)


def _trend(study: xr.DataTree, row: Any) -> Finding:
    score = MEASURE_NAMES[main_score(study)]
    claim = f"{score.capitalize()} {'rose' if row.difference > 0 else 'fell'} with {row.factor}."
    claim += f" Each {row.step or 'step of one'} changed it by {decimal(row.difference)} points."
    size = points(row.difference, row.difference_low, row.difference_high, row.p_holm)
    return Finding(
        claim if row.finding else f"No trend in {score} over {row.factor} was found.",
        f"The slope is {size}.",
    )


def _amount(study: xr.DataTree, value: float, low: float, high: float) -> str:
    interval = f"{decimal(low)} to {decimal(high)}" if low <= high else ""
    return f"{decimal(value)} {study['thresholds'].attrs['unit']}".strip() + bracketed(interval)


def _in(label: str) -> str:
    return f" in “{label}”" if label else ""
