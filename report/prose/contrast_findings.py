"""How conditions and groups differ, as the study's contrasts found."""

from typing import Any

import pandas as pd
import xarray as xr

from ...datasets.layouts.labels import EVERYONE
from ..scores import contrast_rows, largest_contrast, main_score
from ..wording import MEASURE_NAMES, Finding, listed, points

MOST_STATED = 3
ONE_PERSON = "The test is over {}, and so speaks for this person only."


def primary_findings(study: xr.DataTree) -> list[Finding]:
    """The primary score by each factor, and then the differences between gains."""
    if "contrasts" not in study.children:
        return []
    rows, score = contrast_rows(study), MEASURE_NAMES[main_score(study)]
    rows = rows.loc[rows["primary"]]
    is_gain = rows["gain_first"] != ""
    by_factor = rows.loc[~is_gain].groupby("factor", sort=False)
    found = [_factor(study, str(factor), own, score) for factor, own in by_factor]
    return [*found, *map(_gain, _largest(rows.loc[is_gain & rows["finding"]]))]


def feature_findings(study: xr.DataTree) -> list[Finding]:
    """Where more information got through, and which features gained more than others."""
    if "contrasts" not in study.children:
        return []
    rows = contrast_rows(study)
    gains = rows.loc[(rows["kind"] == "feature gain") & rows["finding"] & (rows["within"] == "")]
    return [*_information(largest_contrast(rows)), *map(_feature_gain, _largest(gains, 2))]


def _factor(study: xr.DataTree, factor: str, rows: pd.DataFrame, score: str) -> Finding:
    overall, within = rows.loc[rows["within"] == ""], rows.loc[rows["within"] != ""]
    pairs = overall if overall["finding"].any() or not within["finding"].any() else within
    stated = _largest(pairs, MOST_STATED if len(pairs) <= MOST_STATED else 1)
    found = pairs["finding"].to_numpy().sum()
    if pairs["p_holm"].dropna().empty:
        claim = f"Differences in {score} by {factor} could not be tested."
    elif not found:
        claim = f"No difference in {score} by {factor} was found."
    else:
        claim = f"{score.capitalize()} differed by {factor}"
        claim += f", in {found:,} of {len(pairs):,} comparisons." if len(pairs) > 1 else "."
    lead = "On average" if len(stated) == len(pairs) else "At the extreme"
    sizes = "; ".join(
        f"{_higher_first(row, 'was above')} by {_size(row)}"
        + (f" where {row.within}" if row.within else "")
        for row in stated
    )
    return Finding(
        claim, " ".join(filter(None, [f"{lead}, {sizes}.", _net(stated), _scope(study, stated)]))
    )


def _net(stated: list[Any]) -> str:
    for row in stated:
        if getattr(row, "explained_by_guessing", False):
            net = row.net_difference if row.difference > 0 else -row.net_difference
            return f"Net of random pairs it was {points(net)}, so guessing may account for it."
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


def _gain(row: Any) -> Finding:
    return Finding(
        f"The gain of {row.gain_first} over {row.gain_second} differed by {row.factor}.",
        f"It was larger for {_higher_first(row, 'than for')} by {_size(row)}.",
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
                f"The gains are, in points: {listed(sizes)}.",
            )
        )
    return stated


def _feature_gain(row: Any) -> Finding:
    more, less = [row.feature_first, row.feature_second][:: 1 if row.difference > 0 else -1]
    return Finding(
        f"From “{row.second}” to “{row.first}”, {more} gained ground on {less}.",
        f"Their changes differ by {_size(row)}.",
    )


def _largest(rows: pd.DataFrame, most: int = MOST_STATED) -> list[Any]:
    """The rows with the largest differences, findings first."""
    ranked = rows.assign(magnitude=rows["difference"].abs())
    return list(ranked.sort_values(["finding", "magnitude"], ascending=False)[:most].itertuples())


def _higher_first(row: Any, relation: str) -> str:
    higher, lower = (row.first, row.second) if row.difference > 0 else (row.second, row.first)
    # A level such as -9 or 2 says little without its column's name.
    name = "" if any(map(str.isalpha, higher + lower)) else f"{row.factor} "
    return f"{name}“{higher}” {relation} {name}“{lower}”"


def _size(row: Any) -> str:
    """The difference, turned so that it is positive."""
    sign = -1 if row.difference < 0 else 1
    low, high = sorted([sign * row.difference_low, sign * row.difference_high])
    return points(abs(row.difference), low, high, row.p_holm)
