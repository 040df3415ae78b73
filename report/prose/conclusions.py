"""What a study found, in plain sentences. Nothing here needs matplotlib."""

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ...datasets.study.counts import Source
from ...datasets.study.study import study_counts
from ...lexicon.inventory import INDEL
from ..phonemes import from_alignments, in_dectalk, shown
from ..scores import cell_scores, condition_means, information_shares, rows_of
from ..wording import Finding, bracketed, counted, holm, listed
from .contrast_findings import feature_findings, primary_findings
from .curve_findings import shift_findings, threshold_findings
from .integration_findings import integration_findings

# Fewer confusions than this are an anecdote.
FEWEST_CONFUSIONS = 5


def findings(study: xr.DataTree) -> list[str]:
    """The study's main results in plain sentences, as the report opens with them.

    A difference is claimed only where ``contrasts.csv`` calls it a ``finding``.

    Examples
    --------
    >>> import pandas as pd
    >>> from misheard import datasets, engine
    >>> rows = {"stimulus": ["pat my dog", "feed the cat"], "response": ["bat my dog", "feed"]}
    >>> study = engine.analyze_sentences(datasets.read_trials(pd.DataFrame(rows)), rng=1)
    >>> findings(study)[0]
    'Subjects got 62.5% of phonemes and 50.0% of words correct. ...'
    """
    return [" ".join(filter(None, finding)) for finding in conclude(study)]


def conclude(study: xr.DataTree) -> list[Finding]:
    """The `findings`, with each claim apart from its evidence."""
    primary = [*shift_findings(study), *primary_findings(study), *threshold_findings(study)]
    details = [*feature_findings(study), *_features(study)]
    details += _commonest_confusions(study)
    if "tests" in study.children:
        return [*primary, _sentence_scores(study), *details, *_uncertainty(study)]
    return [
        *integration_findings(study),
        *primary,
        *_identification(study),
        *details,
        *_choice_fit(study),
    ]


def _sentence_scores(study: xr.DataTree) -> Finding:
    cells, test = cell_scores(study), rows_of(study, "tests").loc["phonemes_correct"]
    shares = [
        f"{cells[f'{unit}_correct'].values.sum() / cells[unit].values.sum():.1%} of {unit}"
        for unit in ("phonemes", "words", "keywords")
        if unit in cells and cells[unit].values.any()
    ]
    claim = f"Subjects got {listed(shares)} correct."
    if np.isnan(test["chance"]):
        return Finding(claim, "With one stimulus there are no random pairs, so no chance level.")
    chance = f"Responses paired with the wrong stimulus match {test['chance']:.1f}% of phonemes"
    verdict = {
        None: "; the difference was not tested",
        True: ", so the responses are above chance",
        False: ", and the responses are not shown to be above that",
    }[_passed(study, test)]
    return Finding(claim, f"{chance}{verdict}{_p_value(study, test)}.")


def _uncertainty(study: xr.DataTree) -> list[Finding]:
    """The count-matched test and the paper's raw one, which comes first only as published."""
    tests = rows_of(study, "tests")
    matched, raw = tests.loc["uncertainty"], tests.loc["uncertainty_raw"]
    if np.isnan(raw["observed"] + raw["chance"]):
        return []
    papers = Finding(
        f"By the paper's measure, substitution uncertainty was {raw['observed']:.2f} bits in true "
        f"pairs and {raw['chance']:.2f} in random pairs{_p_value(study, raw)}.",
        "That measure also falls when errors are fewer, so it cannot show that they are the same.",
    )
    ours = _same_errors(study, matched)
    if datasets.provenance(study)["options"]["as_published"]:
        return [papers, ours]
    return [Finding(ours.claim, " ".join([ours.evidence, *papers]))]


def _same_errors(study: xr.DataTree, test: pd.Series) -> Finding:
    if np.isnan(test["observed"] + test["chance"]):
        return Finding(
            "There are too few substitutions to tell whether listeners made the same errors.",
            "That takes two listeners who both got one word wrong.",
        )
    claim = {
        None: "Whether listeners made the same errors was not tested.",
        True: "Listeners tended to make the same errors.",
        False: "Listeners are not shown to make the same errors.",
    }[_passed(study, test)]
    # The entropy of two substitutions is 1 bit if they differ, and 0 if they agree.
    return Finding(
        claim,
        "Two listeners' substitutions at the same position of a word agreed "
        f"{1 - test['observed']:.1%} of the time, against {1 - test['chance']:.1%} by chance: a "
        "count-matched "
        f"uncertainty of {test['observed']:.2f} against {test['chance']:.2f} bits"
        f"{_p_value(study, test)}.",
    )


def _passed(study: xr.DataTree, test: pd.Series) -> bool | None:
    """Whether a permutation test is significant, or None if it was not run."""
    if np.isnan(test["p_holm"]) or not datasets.provenance(study)["options"]["n_resamples"]:
        return None
    return bool(test["finding"])


def _p_value(study: xr.DataTree, test: pd.Series) -> str:
    return "" if _passed(study, test) is None else bracketed(holm(test.at["p_holm"]))


def _identification(study: xr.DataTree) -> list[Finding]:
    means = condition_means(study)["percent_correct"]
    each = [f"{score:.1f}% in {condition}" for condition, score in means.items()]
    if len(means) <= 1:
        return [Finding(f"Responses were {score:.1f}% correct.") for score in means]
    if len(means) <= 4:
        return [Finding(f"Percent correct averaged {listed(each)}.")]
    lowest, highest = each[np.argmin(means)], each[np.argmax(means)]
    return [Finding(f"Percent correct ranged from {lowest} to {highest}.")]


def _choice_fit(study: xr.DataTree) -> list[Finding]:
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
    return [Finding(claim, f"{evidence}, after Holm's adjustment.")]


def _features(study: xr.DataTree) -> list[Finding]:
    """The best and worst feature. From alignments that order depends on the costs."""
    if from_alignments(study) or "information_group" not in study.children:
        return []
    shares = pd.DataFrame(information_shares(study)["share"].to_pandas()).dropna(how="all")
    means = (
        shares.drop(columns=["overall", "consonants", "vowels"], errors="ignore").mean().dropna()
    )
    if means.round(2).nunique() < 2:
        return []
    return [
        Finding(
            f"Of the features, {means.idxmax()} got through best and {means.idxmin()} worst.",
            f"On average, {means.max():.0%} and {max(means.min(), 0):.0%} of their information was "
            "transmitted. This order is a description, not a test.",
        )
    ]


def _commonest_confusions(study: xr.DataTree) -> list[Finding]:
    if not Source.of(study_counts(study)).sized:
        return []
    stimuli, responses = study["stimulus"].data, study["response"].data
    is_answer = ~np.isin(responses, [INDEL, datasets.NO_RESPONSE])
    shown_cells = (stimuli[:, None] != responses) & (stimuli != INDEL)[:, None] & is_answer
    evidence = ""
    if "confusions" in study.children:
        shown_cells &= study["confusions"]["common"].data.any(axis=0)
        evidence = "Each exceeds what response bias alone would give."
    errors = study["counts"].data.sum((0, 1)) * shown_cells
    commonest = np.argsort(-errors, axis=None, kind="stable")[:3]
    form = "/{}/ as /{}/" if in_dectalk(study) else "{} as {}"
    pairs = [
        form.format(*shown(study, [stimuli[row], responses[column]]))
        + f" ({errors[row, column]:,.0f} times)"
        for row, column in zip(*np.unravel_index(commonest, errors.shape), strict=True)
        if errors[row, column] >= FEWEST_CONFUSIONS
    ]
    if not pairs:
        none = "No confusion was commoner than response bias alone would make it."
        return [Finding(none)] if evidence else []
    if datasets.provenance(study)["options"].get("counts") == "aligned":
        evidence += " Which phonemes are paired depends partly on the cost table."
    subject = "confusion was" if len(pairs) == 1 else "confusions were"
    return [Finding(f"The commonest {subject} {listed(pairs)}.", evidence.strip())]
