"""How conditions and groups differ, as the study's contrasts found."""

from typing import Any

import pandas as pd
import xarray as xr

from ...datasets.layouts.labels import EVERYONE
from ..scores import contrast_rows, largest_contrast, main_score, numeric_factor
from ..wording import MEASURE_NAMES, Finding, bracketed, decimal, holm, level, listed, points

MOST_STATED = 3
ONE_PERSON = "The test is over {}, and so speaks for this person only."


def primary_findings(study: xr.DataTree) -> tuple[list[Finding], list[Finding]]:
    """How the primary score differs: along any numeric factor second, and otherwise first.

    Gains that differ lead, since they qualify each factor's average. Then come the factors that
    made a difference.
    """
    if "contrasts" not in study.children:
        return [], []
    rows, score = contrast_rows(study), MEASURE_NAMES[main_score(study)]
    rows = rows.loc[rows["primary"] & (rows["kind"] != "trend")]
    is_gain, numeric = rows["gain_first"] != "", numeric_factor(study)
    factors = list(rows.loc[~is_gain].groupby("factor", sort=False))
    factors.sort(key=lambda each: not each[1]["finding"].any())
    stated = {name: _factor(study, str(name), own, score) for name, own in factors}
    along = [stated.pop(numeric)] if numeric in stated else []
    gains = rows.loc[is_gain]
    found = [_gain(row, score) for row in _largest(gains.loc[gains["finding"]], 2)]
    lacking = (
        [_gain(row, score) for row in _largest(gains)] if len(gains) == 1 and not found else []
    )
    return [*found, *stated.values(), *lacking], along


def efficiency_findings(study: xr.DataTree) -> list[Finding]:
    """Which groups or conditions differ in their efficiency of integration."""
    if "contrasts" not in study.children:
        return []
    rows, found = contrast_rows(study), []
    for row in _largest(rows.loc[(rows["kind"] == "efficiency") & rows["finding"]]):
        low, high = sorted([abs(row.difference_low), abs(row.difference_high)])
        interval = f"95% interval {decimal(low, 2)} to {decimal(high, 2)}"
        found.append(
            Finding(
                "Integration was more efficient for "
                f"{_higher_first(row, 'than for')}{_where(row)}.",
                f"The efficiencies differ by {decimal(abs(row.difference), 2)}"
                f"{bracketed(interval, holm(row.p_holm))}.",
            )
        )
    return found


def feature_findings(study: xr.DataTree) -> list[Finding]:
    """Where more information got through, and which features gained more than others."""
    if "contrasts" not in study.children:
        return []
    rows = contrast_rows(study)
    gains = rows.loc[(rows["kind"] == "feature gain") & rows["finding"] & (rows["within"] == "")]
    return [*_information(largest_contrast(study, rows)), *map(_feature_gain, _largest(gains, 2))]


def _factor(study: xr.DataTree, factor: str, rows: pd.DataFrame, score: str) -> Finding:
    overall, within = rows.loc[rows["within"] == ""], rows.loc[rows["within"] != ""]
    pairs = overall if overall["finding"].any() or not within["finding"].any() else within
    pairs = within if pairs.empty else pairs
    stated = _largest(pairs, MOST_STATED if len(pairs) <= MOST_STATED else 1)
    first, found = stated[0], pairs["finding"].to_numpy().sum()
    higher, lower = (
        f"{level(factor, name)} ({mean:.1f}%)"
        for name, mean in [(first.first, first.mean_first), (first.second, first.mean_second)][
            :: 1 if first.difference > 0 else -1
        ]
    )
    means = f"{higher} than for {lower}{_where(first)}"
    if found:
        claim = f"{score.capitalize()} was {abs(first.difference):.1f} points higher for {means}."
        low, high = sorted([abs(first.difference_low), abs(first.difference_high)])
        evidence = (
            f"Its 95% interval is {decimal(low)} to {decimal(high)}{bracketed(holm(first.p_holm))}."
        )
    else:
        claim = f"No difference in {score} by {factor} was found."
        if pairs["p_holm"].dropna().empty:
            claim = f"Differences in {score} by {factor} could not be tested."
        evidence = (
            f"The score for {higher} minus that for {lower}{_where(first)} is {_size(first)}."
        )
    if len(pairs) > 1 and found:
        evidence += f" Of {len(pairs):,} comparisons by {factor}, {found:,} found a difference"
        evidence += ", and this is the largest." if found > 1 else "."
    elif len(pairs) > 1:
        evidence += f" That is the largest of {len(pairs):,} comparisons."
    for row in stated[1:]:
        verdict = "" if row.finding or not found else ", which is not a finding"
        evidence += f" For {_higher_first(row, 'minus')}{_where(row)} it is {_size(row)}{verdict}."
    return Finding(claim, " ".join(filter(None, [evidence, _net(stated), _scope(study, stated)])))


def _where(row: Any) -> str:
    return f" where {row.within}" if row.within else ""


def _net(stated: list[Any]) -> str:
    for row in stated:
        if getattr(row, "explained_by_guessing", False):
            net = row.net_difference if row.difference > 0 else -row.net_difference
            return (
                f"With each one's chance level taken off, {_higher_first(row, 'minus')} is "
                f"{points(net)}, so guessing may account for it."
            )
    return ""


def _scope(study: xr.DataTree, stated: list[Any]) -> str:
    over = {row.generalises_to for row in stated if not pd.isna(row.p_value)} & {
        "sentences",
        "trials",
    }
    if not over:
        return ""
    if study["subject"].data.tolist() == [EVERYONE]:
        return (
            f"No subjects are named, so the test is over {over.pop()}, and speaks only for the "
            "person or people who took part."
        )
    return ONE_PERSON.format(over.pop())


def _gain(row: Any, score: str) -> Finding:
    change = f"“{row.gain_second}” to “{row.gain_first}”"
    first, second = (f"{x:+z.1f}".replace("-", "−") for x in (row.mean_first, row.mean_second))
    each = (
        f"{first} points for {level(row.factor, row.first)} and {second} for "
        f"{level(row.factor, row.second)}"
    )
    differ = f"The two changes differ by {_size(row)}."
    if row.finding:
        return Finding(f"From {change}, {score} changed by {each}.", differ)
    return Finding(
        f"The change from {change} was not shown to differ by {row.factor}.",
        " ".join(filter(None, [f"It was {each}.", differ, _net([row])])),
    )


def _information(rows: pd.DataFrame) -> list[Finding]:
    """Where more information got through, in the comparison whose scores differ most."""
    found, stated = rows.loc[(rows["kind"] == "information") & rows["finding"]], []
    for _, own in found.groupby(found["difference"] > 0):
        each = _largest(own, len(own))
        sizes = [f"{row.measure} ({abs(row.difference):.0f})" for row in each]
        stated.append(
            Finding(
                f"More information got through in {_higher_first(each[0], 'than in')}.",
                f"The gain for each feature, in points: {listed(sizes)}.",
            )
        )
    return stated


def _feature_gain(row: Any) -> Finding:
    more, less = [row.feature_first, row.feature_second][:: 1 if row.difference > 0 else -1]
    return Finding(
        f"From {level(row.factor, row.second)} to {level(row.factor, row.first)}, {more} gained "
        f"ground on {less}.",
        f"Their changes in accuracy, corrected for chance, differ by {_size(row)}.",
    )


def _largest(rows: pd.DataFrame, most: int = MOST_STATED) -> list[Any]:
    """The rows with the largest differences, findings first."""
    ranked = rows.assign(magnitude=rows["difference"].abs())
    return list(ranked.sort_values(["finding", "magnitude"], ascending=False)[:most].itertuples())


def _higher_first(row: Any, relation: str) -> str:
    higher, lower = (row.first, row.second) if row.difference > 0 else (row.second, row.first)
    return f"{level(row.factor, higher)} {relation} {level(row.factor, lower)}"


def _size(row: Any) -> str:
    """The difference, turned so that it is positive."""
    sign = -1 if row.difference < 0 else 1
    low, high = sorted([sign * row.difference_low, sign * row.difference_high])
    return points(abs(row.difference), low, high, row.p_holm)
