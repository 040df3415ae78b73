"""What a study found, in the order in which a reader asks. Nothing here draws."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ...datasets.study.counts import Source
from ...datasets.study.study import study_counts
from ...lexicon.inventory import INDEL
from ..matrix import in_phonemes
from ..phonemes import from_alignments, shown
from ..scores import cell_scores, condition_means, information_shares, learned_channel
from ..wording import Finding, listed
from .check_findings import chance_finding, fit_findings, same_error_findings
from .contrast_findings import efficiency_findings, feature_findings, primary_findings
from .curve_findings import shift_findings, threshold_findings, trend_findings
from .integration_findings import integration_findings
from .word_findings import boundary_findings, hardest_word_findings

# Fewer confusions than this are an anecdote.
FEWEST_CONFUSIONS = 5


class Conclusions(NamedTuple):
    """The findings of each section of the report. The first of the `results` is the main one."""

    results: list[Finding]
    confusions: list[Finding]
    features: list[Finding]
    words: list[Finding]
    checks: list[Finding]


def findings(study: xr.DataTree) -> list[str]:
    """The study's main results in plain sentences, the main result first and the checks last.

    A difference is claimed only where ``contrasts.csv`` calls it a ``finding``.

    Examples
    --------
    >>> import pandas as pd
    >>> from misheard import datasets, engine
    >>> rows = {"stimulus": ["pat my dog", "feed the cat"], "response": ["bat my dog", "feed"]}
    >>> study = engine.analyze_sentences(datasets.read_trials(pd.DataFrame(rows)), rng=1)
    >>> findings(study)[0]
    'Subjects got 62.5% of phonemes and 50.0% of words correct.'
    """
    return [" ".join(filter(None, finding)) for section in conclude(study) for finding in section]


def conclude(study: xr.DataTree) -> Conclusions:
    """The `findings`, with each claim apart from its evidence."""
    differences, along_the_curve = primary_findings(study)
    results = [*efficiency_findings(study), *integration_findings(study), *shift_findings(study)]
    results += [*trend_findings(study, found=True), *differences, *threshold_findings(study)]
    results += [*along_the_curve, *trend_findings(study, found=False)]
    if "tests" in study.children:
        chance, is_in_doubt = chance_finding(study)
        results.append(_sentence_scores(study))
        checks = same_error_findings(study)
        # Responses that may owe nothing to the stimuli are no matter for the last section.
        (results if is_in_doubt else checks).insert(int(is_in_doubt), chance)
    else:
        results += _identification(study, is_compared=bool(differences or along_the_curve))
        checks = fit_findings(study)
    features = [*_channel(study), *feature_findings(study), *_features(study)]
    words = [*hardest_word_findings(study), *boundary_findings(study)]
    return Conclusions(results, _commonest_confusions(study), features, words, checks)


def _sentence_scores(study: xr.DataTree) -> Finding:
    cells = cell_scores(study)
    primary = datasets.provenance(study)["options"]["primary"]
    shares = [
        f"{cells[f'{unit}_correct'].values.sum() / cells[unit].values.sum():.1%} of {unit}"
        for unit in dict.fromkeys([primary, "phonemes", "words", "keywords"])
        if unit in cells and cells[unit].values.any()
    ]
    return Finding(f"Subjects got {listed(shares)} correct.")


def _channel(study: xr.DataTree) -> list[Finding]:
    if not learned_channel(study):
        return []
    cells, states = datasets.results(study, "channel"), ("clear", "blurred", "lost", "guessed")
    clear, blurred, lost, guessed = (float(cells[name].mean()) for name in states)
    claim = (
        f"Of the phonemes spoken, {clear:.0%} were clear, {blurred:.0%} blurred and {lost:.0%} "
        "lost."
    )
    guesses = (
        "" if np.isnan(guessed) else f"Of those in the responses, {guessed:.0%} were guessed. "
    )
    return [
        Finding(
            claim, f"{guesses}These are a model's estimates, averaged over subjects and conditions."
        )
    ]


def _identification(study: xr.DataTree, *, is_compared: bool) -> list[Finding]:
    means = condition_means(study)["percent_correct"]
    each = [f"{score:.1f}% in {condition}" for condition, score in means.items()]
    if means.empty:
        return [Finding("No response could be scored as right or wrong.")]
    if len(means) == 1:
        return [Finding(f"Responses were {means.iloc[0]:.1f}% correct.")]
    if len(means) <= 4:
        return [Finding(f"Percent correct averaged {listed(each)}.")]
    if is_compared:  # the comparison names the extremes
        return []
    lowest, highest = each[np.argmin(means)], each[np.argmax(means)]
    return [Finding(f"Percent correct ranged from {lowest} to {highest}.")]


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
        shown_cells &= study["confusions"]["common_overall"].data
        evidence = "Each occurred more often than response bias alone would give."
    errors = study["counts"].data.sum((0, 1)) * shown_cells
    commonest = np.argsort(-errors, axis=None, kind="stable")[:3]
    form = "/{}/ as /{}/" if in_phonemes(study) else "{} as {}"
    pairs = [
        form.format(*shown(study, [stimuli[row], responses[column]]))
        + f" ({errors[row, column]:,.0f} times)"
        for row, column in zip(*np.unravel_index(commonest, errors.shape), strict=True)
        if errors[row, column] >= FEWEST_CONFUSIONS
    ]
    if not pairs:
        none = Finding(
            "No single confusion stood out.",
            "None was both frequent and shown to exceed what response bias alone would give.",
        )
        return [none] if evidence else []
    if datasets.provenance(study)["options"].get("counts") == "aligned":
        evidence += " Which phonemes are paired depends partly on the cost table."
    subject = "confusion was" if len(pairs) == 1 else "confusions were"
    return [Finding(f"The commonest {subject} {listed(pairs)}.", evidence.strip())]
