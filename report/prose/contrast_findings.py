"""Findings on how conditions and groups differ."""

from typing import Any

import pandas as pd
import xarray as xr

from ..phonemes import from_alignments
from ..scores import contrast_rows, largest_contrast, main_score
from ..wording import MEASURE_NAMES, Finding, listed, points

MOST_STATED = 3


def contrast_findings(study: xr.DataTree) -> list[Finding]:
    """The main score by each factor, then differences between gains, then features."""
    if "contrasts" not in study.children:
        return []
    rows, score = contrast_rows(study), main_score(study)
    scores = rows.loc[rows["measure"] == score]
    by_factor = scores.loc[scores["within"] == ""].groupby("factor", sort=False)
    gains = scores.loc[(scores["gain_first"] != "") & scores["finding"]]
    return [
        *(_factor(str(factor), pairs, MEASURE_NAMES[score]) for factor, pairs in by_factor),
        *(_gain(row) for row in _largest(gains)),
        *_information(study, largest_contrast(study, rows)),
        *_feature_gains(study, rows.loc[rows["kind"] == "feature gain"]),
    ]


def _factor(factor: str, pairs: pd.DataFrame, score: str) -> Finding:
    stated = _largest(pairs, MOST_STATED if len(pairs) <= MOST_STATED else 1)
    evidence = "; ".join(f"{_higher_first(row, 'was above')} by {_size(row)}" for row in stated)
    found = pairs["finding"].to_numpy().sum()
    if pairs["p_holm"].dropna().empty:
        claim = f"Differences in {score} by {factor} were not tested."
    elif not found:
        claim = f"No difference in {score} by {factor} survives Holm's adjustment."
    else:
        claim = f"{score.capitalize()} differed by {factor}"
        claim += f", in {found:,} of {len(pairs):,} comparisons." if len(pairs) > 1 else "."
    lead = "On average" if len(stated) == len(pairs) else "At the extreme"
    # Where each side had its own sentences, no test over subjects can tell the two causes apart.
    confounded = "counterbalanced" in pairs and not pairs["counterbalanced"].to_numpy().all()
    caution = " The sentences differed too, and may be the cause." if found and confounded else ""
    return Finding(claim, f"{lead}, {evidence}.{caution}")


def _gain(row: Any) -> Finding:
    return Finding(
        f"The gain of {row.gain_first} over {row.gain_second} differed by {row.factor}.",
        f"It was larger for {_higher_first(row, 'than for')} by {_size(row)}.",
    )


def _information(study: xr.DataTree, rows: pd.DataFrame) -> list[Finding]:
    """Where more information got through, in the comparison whose scores differ most."""
    found = rows.loc[(rows["kind"] == "information") & rows["finding"]]
    costs = " Each holds under visual, auditory and flat costs." if from_alignments(study) else ""
    stated = []
    for _, side in found.groupby(found["difference"] > 0):
        each = _largest(side, len(side))
        sizes = [f"{row.measure} ({abs(row.difference):.0f})" for row in each]
        stated.append(
            Finding(
                f"More information got through in {_higher_first(each[0], 'than in')}.",
                f"The gains that survive Holm's adjustment are, in points: {listed(sizes)}.{costs}",
            )
        )
    return stated


def _feature_gains(study: xr.DataTree, rows: pd.DataFrame) -> list[Finding]:
    """Features that gain unequally."""
    overall = rows.loc[rows["within"] == ""]
    found = overall.loc[overall["finding"]]
    stated = []
    for row in _largest(found, 2):
        more, less = [row.feature_first, row.feature_second][:: 1 if row.difference > 0 else -1]
        costs = " It holds under visual, auditory and flat costs." if from_alignments(study) else ""
        stated.append(
            Finding(
                f"From “{row.second}” to “{row.first}”, {more} gained ground on {less}.",
                f"Their changes in information differ by {_size(row)}.{costs}",
            )
        )
    return stated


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
