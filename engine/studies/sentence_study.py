"""The whole analysis of a sentence study (Bernstein et al. 1994)."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from ... import datasets
from ...datasets.schema.words import BOUNDARY_ERRORS
from ...datasets.study.design import along_trial
from ...lexicon import DEFAULT_RULES, MisheardError
from ...lexicon.errors import named
from ..alignment.alignment import with_alignments
from ..alignment.comparison import Comparison, without_blanks
from ..alignment.presets import CostsLike, load_costs
from ..channel.confusions import confusions_group
from ..channel.shares import channel_group
from ..contrasts.measures import Measure, percent_correct
from ..contrasts.numeric_factors import in_ranges, numeric_factors
from ..core.crossed import Measured
from ..core.parallel import Seed, check_resamples, seed_of
from ..information.counting import Counted
from ..information.feature_classes import FeaturesLike
from ..permutation import uncertainty
from ..permutation.permutation import assess_pairs
from ..space.phoneme_space import phoneme_space
from ..words.boundaries import Boundaries
from ..words.hardest import hardest_words
from ..words.words import WordScores
from .information_study import sentence_groups

# The chance levels of words and their boundaries take only as many draws as give this many pairs.
ENOUGH_WORD_PAIRS = 10_000
# Holm's adjustment of three tests makes the least p-value 3 / (shuffles + 1).
FEWEST_SHUFFLES = 60
UNITS = ("phonemes", "words", "keywords")


def analyze_sentences(
    trials: xr.Dataset,
    *,
    primary: str | None = None,
    counts: str | None = None,
    costs: CostsLike = "auto",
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
    primary
        The score that the study's conclusions rest on: ``"phonemes"``, ``"words"`` or
        ``"keywords"``. By default keywords where they are scored, and otherwise phonemes.
    counts
        Where the confusions come from: ``"learned"``, the expected counts of `fit_channel`, or
        ``"aligned"``, the comparator's. By default they are learned, unless `as_published`.
    costs
        The table behind each trial's scores and the test against random pairs: a preset's name, a
        cost file or a `Costs`. ``"auto"`` is ``"auditory"`` where the learned similarities clearly
        support that, and otherwise ``"visual"``.
    n_resamples, rng, as_published, client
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
    >>> study["counts"].sel(stimulus="p").idxmax("response").item()
    'b'
    >>> datasets.table(study, "summary")[["trials", "phonemes", "phonemes_correct"]]
       trials  phonemes  phonemes_correct
    0       2        16                10
    """
    check_resamples(n_resamples)
    read = along_trial(trials)
    trials = without_blanks(read) if as_published else read
    primary, factors = (
        _primary(primary, trials, as_published),
        numeric_factors(datasets.factors(trials)),
    )
    trials, ranges = in_ranges(trials, factors, trials.sizes["trial"])
    seed, rules = seed_of(rng), list(rules)
    size = len(load_costs(costs, language=trials.attrs.get("language")).symbols) + 1
    datasets.check_tensor((*datasets.design_of(trials).shape, size, size))

    counted = Counted.of(trials, costs, counts, seed, as_published=as_published, client=client)
    comparison, costs = counted.comparison, counted.comparison.true.pairs.costs
    design, true, kept = comparison.design, comparison.true, comparison.kept(comparison.true)
    enough = slice(1 + ENOUGH_WORD_PAIRS // len(design.cell))
    aligned = with_alignments(trials, true)
    words = WordScores.of(aligned, rules, acceptable, comparison.draws[enough], traced=True)
    scored, scores = words.trials, _scores(comparison, words)
    word_groups, opportunities = {"word_scores": words.group()}, {}
    word_groups["hardest_words"] = hardest_words(word_groups["word_scores"])
    if boundaries := Boundaries.of(trials, true.pairs):
        errors = boundaries.errors(true)
        scored, word_groups["boundary_errors"] = errors.added_to(scored), errors.group()
        opportunities = {x: ("trial", n) for x, n in boundaries.opportunities().items()}
        scores += _boundary_rates(comparison, boundaries, scored, enough)
    positions = uncertainty.of_pairs(comparison)
    test = assess_pairs(comparison, positions, n_resamples, client)
    by_phoneme = positions.compare(true.pairs.stimuli.codes, size - 1)
    groups = {
        "trials": scored,
        "costs": costs.to_dataset(),
        "summary": _summary(comparison, scored.assign(opportunities), test, scores),
        "tests": test.drop_dims(["subject", "condition"]).drop_attrs(),
        "uncertainty": _along("phoneme", list(costs.symbols), by_phoneme),
        "matches": _matches(comparison),
        "distributions": uncertainty.response_distributions(true, kept),
        "words": datasets.word_notes(trials),
        **word_groups,
        "confusions": confusions_group(counted.true, true.pairs, design, counted.by_chance, kept),
    }
    if counted.channel:
        groups["channel"] = channel_group(counted.channel, counted.true, design)
    information, cautions = sentence_groups(
        scored,
        counted,
        scores,
        primary=primary,
        factors=factors,
        features=features,
    )
    groups |= information
    if (space := phoneme_space(counted.counts)) is not None:
        groups["space"] = space

    notes = [*trials.attrs.get("notes", "").splitlines(), *test.attrs["notes"].splitlines()]
    notes += ranges + cautions
    if counted.channel and not counted.channel.learned:
        notes.append(
            "The responses resemble their stimuli no more than guesses would, so nearly every "
            "phoneme counts as lost or guessed, and there are next to no confusions. Check that "
            "each response is in the row of its own stimulus."
        )
    if 0 < n_resamples < FEWEST_SHUFFLES:
        notes.append(
            f"With {n_resamples} permutations no adjusted p-value can fall below .05. Use at "
            f"least {FEWEST_SHUFFLES}."
        )
    if as_published:
        notes.append(
            f"As published, blank responses ({read.sizes['trial'] - len(kept):,}) are left out, "
            f"and the {np.count_nonzero(~kept):,} trials with more than two equal-cost alignments "
            "are left out of the confusions, the information and the uncertainty."
        )
        if gone := sorted(set(read["condition"].values) - set(trials["condition"].values)):
            notes.append(f"Conditions with only blank responses are left out: {', '.join(gone)}.")
    options = {"primary": primary, "costs": costs.name, "n_resamples": n_resamples, "seed": seed}
    options["counts"] = "learned" if counted.channel else "aligned"
    options["costs_chosen"] = counted.evidence is not None
    options["costs_supported"] = counted.evidence is not None and counted.evidence.decisive
    options |= {"as_published": as_published, "draws": len(comparison.draws), "rules": rules}
    options |= {"acceptable": acceptable, "features": features}
    return datasets.build_study(
        counted.counts, groups, analysis="sentences", options=options, notes=notes
    )


def _primary(asked: str | None, trials: xr.Dataset, as_published: bool) -> str:
    has_keywords = "stimulus_keywords" in trials
    if asked is None:
        return "keywords" if has_keywords and not as_published else "phonemes"
    if asked not in UNITS:
        raise MisheardError(f"The primary score must be {', '.join(UNITS)}, not {asked!r}.")
    if asked == "keywords" and not has_keywords:
        raise MisheardError(
            f"No keywords are scored, so they cannot be the primary score. Say which words they "
            f"are with {named('keywords')}."
        )
    return asked


def _scores(comparison: Comparison, words: WordScores) -> list[Measure]:
    """Percent correct in each unit that is scored, with its level in random pairs."""
    phonemes, scored = [draw.scores for draw in comparison.random], words.trials
    return [
        percent_correct(
            comparison.trials, unit, scored, phonemes if unit == "phonemes" else words.random
        )
        for unit in UNITS
        if unit in scored
    ]


def _boundary_rates(
    comparison: Comparison, boundaries: Boundaries, scored: xr.Dataset, draws: slice
) -> list[Measure]:
    """Each kind of boundary error as a percent of its opportunities, in true and random pairs."""
    true = {**scored.variables, **boundaries.opportunities()}
    random = zip(comparison.random[draws], comparison.draws[draws], strict=True)
    drawn = [
        boundaries.errors(x, draw).counts() | boundaries.opportunities(draw) for x, draw in random
    ]

    def rate(kind: str, sets: Sequence[Mapping]) -> Measured:
        errors, size = (
            np.sum([s[f"{x}_{kind}"] for s in sets], axis=0)
            for x in ("boundaries", "opportunities")
        )
        return comparison.trials.ratio(100.0 * errors[:, None], 1.0 * size)

    raw = {kind: rate(kind, [true]) for kind in BOUNDARY_ERRORS}
    return [
        Measure(
            f"percent_{kind}", "boundary errors", x, x.minus(rate(kind, drawn)) if drawn else None
        )
        for kind, x in raw.items()
    ]


def _summary(
    comparison: Comparison,
    scored: xr.Dataset,
    test: xr.Dataset,
    scores: list[Measure],
) -> xr.Dataset:
    """Scores and their chance levels for each subject x condition."""
    units = [unit for unit in ("words", "keywords") if unit in scored]
    summed = ["phonemes", "phonemes_correct", "substitutions", "deletions", "insertions"]
    summed += [*units, *(f"{unit}_correct" for unit in units)]
    summed += [str(x) for x in scored if str(x).startswith(("boundaries_", "opportunities_"))]
    cells: dict[str, np.ndarray] = {
        name: comparison.by_cell(scored[name].values).astype(np.int64) for name in summed
    }
    for measure in scores:
        cells[measure.name] = raw = measure.raw.values[..., 0]
        net = measure.net.values[..., 0] if measure.net else np.nan
        cells[measure.name.replace("percent", "chance")] = raw - net
    design, true = comparison.design, comparison.true
    aligned = true.confusions(
        np.where(comparison.kept(true), design.cell, -1), np.prod(design.shape).item()
    )
    matched, raw = uncertainty.by_phoneme(aligned.reshape(design.shape + aligned.shape[1:]))
    cells |= {
        "trials": comparison.by_cell(),
        "p_value": test["cell_p_value"].values,
        "p_holm": test["cell_p_holm"].values,
        "uncertainty_by_phoneme": matched,
        "uncertainty_by_phoneme_raw": raw,
    }
    variables = {name: (("subject", "condition"), values) for name, values in cells.items()}
    return xr.Dataset(variables, comparison.design.coords)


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
