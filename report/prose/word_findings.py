"""The hardest words, and errors at word boundaries."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ...datasets.schema.words import BOUNDARY_ERRORS
from ..scores import contrast_rows
from ..wording import Finding, bracketed, counted, decimal, listed, points

MOST_STATED = 3


def hardest_words(study: xr.DataTree) -> pd.DataFrame:
    """The rows of ``hardest_words.csv`` that were wrong more often than once."""
    if "hardest_words" not in study.children:
        return pd.DataFrame()
    words = datasets.table(study, "hardest_words")
    return words.loc[words["presented"] - words["correct"] > 1]


def hardest_word_findings(study: xr.DataTree) -> list[Finding]:
    """The words that were most surely hard, and what stood in their place."""
    words = list[Any](hardest_words(study).head(MOST_STATED).itertuples())
    if not words:
        return []
    each = [
        f"“{row.word}” was right {row.correct:,} of {row.presented:,} times"
        + bracketed(
            f"“{row.heard_as}” {row.heard_as_count:,} times" if row.heard_as_count > 1 else ""
        )
        for row in words
    ]
    names = listed(f"“{row.word}”" for row in words)
    claim = f"The hardest {'words were' if len(words) > 1 else 'word was'} {names}."
    return [Finding(claim, f"{'; '.join(each)}.")]


def boundary_findings(study: xr.DataTree) -> list[Finding]:
    """How many word boundaries were misplaced, and the conditions that differ in their rates."""
    if "boundary_errors" not in study.children:
        return []
    errors = datasets.results(study, "boundary_errors")
    if not errors.sizes.get("row"):
        return []
    summary, rates = datasets.results(study, "summary"), []
    for kind in BOUNDARY_ERRORS:
        count, size = (summary[f"{x}_{kind}"].sum().item() for x in ("boundaries", "opportunities"))
        rates += (
            [f"{count:,} {_named(kind)} ({decimal(100 * count / size)}% of {size:,})"]
            if size
            else []
        )
    said, heard = (errors[f"{role}_words"].values for role in ("stimulus", "response"))
    codes, examples = pd.factorize("“" + said + "” as “" + heard + "”")
    claim = (
        f"There {'were' if len(codes) > 1 else 'was'} "
        f"{counted(len(codes), 'word boundary error')}, such as "
        f"{examples[np.bincount(codes).argmax()]}."
    )
    return [Finding(claim, f"Boundaries: {listed(rates)}."), *_differences(study)]


def _differences(study: xr.DataTree) -> list[Finding]:
    if "contrasts" not in study.children:
        return []
    rows = contrast_rows(study)
    rows = rows.loc[(rows["kind"] == "boundary errors") & rows["finding"]]
    rows = rows.loc[(rows["within"] == "") & (rows["gain_first"] == "")]
    found = []
    for row in list[Any](rows.nsmallest(MOST_STATED, "p_holm").itertuples()):
        more, fewer = (row.first, row.second) if row.difference > 0 else (row.second, row.first)
        low, high = sorted([abs(row.difference_low), abs(row.difference_high)])
        kind = _named(row.measure.removeprefix("percent_"))
        claim = f"More word boundaries were {kind} with {row.factor} {more} than with {fewer}."
        evidence = f"The rates differ by {points(abs(row.difference), low, high, row.p_holm)}."
        found.append(Finding(claim, evidence))
    return found


def _named(kind: str) -> str:
    return f"{kind.replace('_', ' before ')} syllables"
