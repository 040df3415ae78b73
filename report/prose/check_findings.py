"""Whether the scores are above chance, the errors systematic and the choice model a fit."""

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ..scores import cell_scores, rows_of
from ..wording import Finding, bracketed, counted, holm


def chance_finding(study: xr.DataTree) -> tuple[Finding, bool]:
    """True against random pairs, and whether the test was run and found no difference."""
    test = rows_of(study, "tests").loc["phonemes_correct"]
    if np.isnan(test["chance"]):
        return Finding("With one stimulus there are no random pairs, so no chance level."), False
    claim = {
        None: "Whether the responses are above chance was not tested.",
        True: "The responses are above chance.",
        False: "The responses are not shown to be above chance.",
    }[passed := _passed(study, test)]
    evidence = (
        f"They match {test['observed']:.1f}% of their own stimulus's phonemes, and "
        f"{test['chance']:.1f}% of another's{_p_value(study, test)}."
    )
    return Finding(claim, evidence), passed is False


def same_error_findings(study: xr.DataTree) -> list[Finding]:
    """The count-matched test and the paper's raw one, which comes first only as published."""
    tests = rows_of(study, "tests")
    matched, raw = tests.loc["uncertainty"], tests.loc["uncertainty_raw"]
    if np.isnan(raw["observed"] + raw["chance"]):
        return []
    papers = Finding(
        "By the measure of Bernstein et al. (1994), substitution uncertainty was "
        f"{raw['observed']:.2f} bits in true pairs and {raw['chance']:.2f} in random "
        f"pairs{_p_value(study, raw)}.",
        "That measure also falls when errors are fewer, so it cannot show that they are the same.",
    )
    ours = _same_errors(study, matched)
    if datasets.provenance(study)["options"]["as_published"]:
        return [papers, ours]
    return [Finding(ours.claim, " ".join([ours.evidence, *papers]))]


def _same_errors(study: xr.DataTree, test: pd.Series) -> Finding:
    if np.isnan(test["observed"] + test["chance"]):
        return Finding(
            "There are too few substitutions to tell whether subjects made the same errors.",
            "That takes two subjects who both got one word wrong.",
        )
    claim = {
        None: "Whether subjects made the same errors was not tested.",
        True: "Subjects tended to make the same errors.",
        False: "Subjects are not shown to make the same errors.",
    }[_passed(study, test)]
    # The entropy of two substitutions is 1 bit if they differ, and 0 if they agree.
    return Finding(
        claim,
        "Two subjects' substitutions at the same position of a word agreed "
        f"{1 - test['observed']:.1%} of the time, against {1 - test['chance']:.1%} by chance"
        f"{_p_value(study, test)}.",
    )


def _passed(study: xr.DataTree, test: pd.Series) -> bool | None:
    """Whether a permutation test is significant, or None if it was not run."""
    if np.isnan(test["p_holm"]) or not datasets.provenance(study)["options"]["n_resamples"]:
        return None
    return bool(test["finding"])


def _p_value(study: xr.DataTree, test: pd.Series) -> str:
    return "" if _passed(study, test) is None else bracketed(holm(test.at["p_holm"]))


def fit_findings(study: xr.DataTree) -> list[Finding]:
    """How well the choice model fits."""
    fits = cell_scores(study)
    r_squared = pd.Series(fits["r_squared"].values.ravel()).dropna()
    if r_squared.empty:
        return []
    claim = f"The choice model fitted {counted(len(r_squared), 'matrix', 'matrices')} with "
    claim += f"{'a median ' if len(r_squared) > 1 else ''}r² of {r_squared.median():.3f}."
    if not (tested := int(fits["p_holm"].count())):
        return [Finding(claim)]
    misfits = int(fits["misfit"].sum())
    evidence = f"G² rejects it in {misfits:,} of the {tested:,} that were tested"
    return [Finding(claim, f"{evidence}, allowing for the number of tests.")]
