"""The whole analysis of a sentence study (Bernstein et al. 1994)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ... import datasets
from ...datasets.study.design import along_trial
from ...lexicon import DEFAULT_RULES
from ..alignment.alignment import with_alignments
from ..alignment.comparison import Comparison
from ..alignment.presets import CostsLike, load_costs
from ..core.parallel import Seed, check_resamples, seed_of
from ..information.feature_classes import FeaturesLike
from ..permutation import uncertainty
from ..permutation.permutation import assess_pairs
from ..space.phoneme_space import phoneme_space
from ..words.words import score_words
from .information_study import sentence_groups

# Words are slower to score than phonemes, so their chance level takes fewer of the draws.
ENOUGH_WORD_PAIRS = 10_000
# Holm's adjustment of three tests makes the least p-value 3 / (shuffles + 1).
FEWEST_SHUFFLES = 60


def analyze_sentences(
    trials: xr.Dataset,
    *,
    costs: CostsLike = "visual",
    n_resamples: int = 1000,
    rng: Seed = None,
    as_published: bool = False,
    rules: Iterable[str] = DEFAULT_RULES,
    acceptable: Mapping[str, Sequence[str]] | None = None,
    features: FeaturesLike = None,
    client: Any = None,
) -> xr.DataTree:
    """Align, score and test a sentence study, as ``misheard sentences`` does.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    costs, n_resamples, rng, as_published, client
        As for `permutation_test`. With `as_published`, the confusion counts also leave out pairs
        with more than two equal-cost alignments.
    rules, acceptable
        As for `score_words`.
    features
        As for `transmitted_information`.

    Returns
    -------
    xarray.DataTree
        The study, for `datasets.table`, `datasets.save_study` and the report.

    Examples
    --------
    >>> import pandas as pd
    >>> rows = {"stimulus": ["pat my dog", "feed the cat"], "response": ["bat my dog", "feed"]}
    >>> study = analyze_sentences(datasets.read_trials(pd.DataFrame(rows)), rng=1)
    >>> study["counts"].sel(stimulus="p", response="b").item()
    1
    >>> datasets.table(study, "summary")[["trials", "phonemes", "phonemes_correct"]]
       trials  phonemes  phonemes_correct
    0       2        16                10
    """
    check_resamples(n_resamples)
    trials = along_trial(trials)
    costs, seed, rules = load_costs(costs), seed_of(rng), list(rules)
    size = len(costs.symbols) + 1
    datasets.check_tensor((*datasets.design_of(trials).shape, size, size))

    comparison = Comparison.of(trials, costs, seed, as_published)
    true, kept = comparison.true, comparison.kept(comparison.true)
    score = partial(score_words, rules=rules, acceptable=acceptable)
    scored = score(with_alignments(trials, true))
    counts, positions = comparison.counts, uncertainty.of_pairs(comparison)
    test = assess_pairs(comparison, positions, n_resamples, client)
    by_phoneme = positions.compare(true.pairs.stimuli.codes, size - 1)
    groups = {
        "trials": scored,
        "costs": costs.to_dataset(),
        "summary": _summary(comparison, scored, counts, test, score),
        "tests": test.drop_dims(["subject", "condition"]).drop_attrs(),
        "uncertainty": _along("phoneme", list(costs.symbols), by_phoneme),
        "matches": _matches(comparison),
        "distributions": uncertainty.response_distributions(true, kept),
        "words": datasets.word_notes(trials),
    }
    information, cautions = sentence_groups(
        trials,
        comparison,
        counts,
        groups["summary"],
        features=features,
        n_resamples=n_resamples,
        client=client,
    )
    groups |= information
    if (space := phoneme_space(counts)) is not None:
        groups["space"] = space

    notes = [*trials.attrs.get("notes", "").splitlines(), *test.attrs["notes"].splitlines()]
    notes += cautions
    if 0 < n_resamples < FEWEST_SHUFFLES:
        notes.append(
            f"With {n_resamples} permutations no adjusted p-value can fall below .05. Use at "
            f"least {FEWEST_SHUFFLES}."
        )
    if as_published:
        notes.append(
            f"As published, the {np.count_nonzero(~kept):,} trials with more than two equal-cost "
            "alignments are left out of the confusions and the uncertainty."
        )
    options = {"costs": costs.name, "n_resamples": n_resamples, "seed": seed}
    options |= {"as_published": as_published, "draws": len(comparison.draws), "rules": rules}
    options |= {"acceptable": acceptable, "features": features}
    return datasets.build_study(counts, groups, analysis="sentences", options=options, notes=notes)


def _summary(
    comparison: Comparison,
    scored: xr.Dataset,
    counts: xr.DataArray,
    test: xr.Dataset,
    score: Callable[[xr.Dataset], xr.Dataset],
) -> xr.Dataset:
    """Scores and their chance levels for each subject x condition."""
    units = [unit for unit in ("words", "keywords") if unit in scored]
    summed = ["phonemes", "phonemes_correct", "substitutions", "deletions", "insertions"]
    summed += [*units, *(f"{unit}_correct" for unit in units)]
    cells = {name: comparison.by_cell(scored[name].values).astype(np.int64) for name in summed}

    def percent(unit: str, sets: Sequence[xr.Dataset]) -> np.ndarray:
        correct, total = (
            comparison.by_cell(
                sum((s[name].values for s in sets), np.zeros(len(comparison.design.cell)))
            )
            for name in (f"{unit}_correct", unit)
        )
        return 100 * correct / np.where(total, total, np.nan)

    draws = comparison.draws[: 1 + ENOUGH_WORD_PAIRS // len(comparison.design.cell)]
    random = [score(_with_stimuli_of(scored, others)) for others in draws]
    for unit in units:
        cells[f"percent_{unit}_correct"] = percent(unit, [scored])
        cells[f"chance_{unit}_correct"] = percent(unit, random)
    matched, raw = uncertainty.by_phoneme(counts.values)
    cells |= {
        "trials": comparison.by_cell(),
        "percent_phonemes_correct": test["cell_observed"].values,
        "chance_phonemes_correct": test["cell_chance"].values,
        "p_value": test["cell_p_value"].values,
        "p_holm": test["cell_p_holm"].values,
        "uncertainty_by_phoneme": matched,
        "uncertainty_by_phoneme_raw": raw,
    }
    variables = {name: (("subject", "condition"), values) for name, values in cells.items()}
    return xr.Dataset(variables, comparison.design.coords)


def _with_stimuli_of(trials: xr.Dataset, others: np.ndarray) -> xr.Dataset:
    stimulus_side = [name for name in trials if str(name).startswith("stimulus")]
    return trials.assign(trials[stimulus_side].isel(trial=others))


def _matches(comparison: Comparison) -> xr.Dataset:
    """Figure 1: how many true and random pairs have each number of phonemes correct."""
    true, *random = (a.scores["phonemes_correct"] for a in [comparison.true, *comparison.random])
    size = 1 + max(correct.max() for correct in [true, *random])
    drawn = sum((np.bincount(correct, minlength=size) for correct in random), np.zeros(size))
    pairs = {
        "true_pairs": np.bincount(true, minlength=size),
        "random_pairs": drawn / (len(random) or np.nan),
    }
    return _along("phonemes_correct", range(size), pairs)


def _along(dimension: str, labels: Sequence[Any], values: Mapping[str, np.ndarray]) -> xr.Dataset:
    return xr.Dataset({name: (dimension, v) for name, v in values.items()}, {dimension: labels})
