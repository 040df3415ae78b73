"""What got through, and whether conditions differ: these groups and notes of a study."""

from dataclasses import replace
from functools import partial

import numpy as np
import xarray as xr

from ...datasets.study.counts import Source
from ...lexicon.errors import named
from ..alignment.sentence_pairs import Pairs
from ..contrasts.default_contrasts import main_questions
from ..contrasts.main_contrasts import CHECKED_COSTS, Contrasts, contrast_table
from ..contrasts.measures import Measure, feature_measures
from ..contrasts.numeric_factors import NumericFactor
from ..contrasts.selection import Layout
from ..core.crossed import Measured, Trials
from ..information import information
from ..information.by_condition import by_condition
from ..information.counting import Counted
from ..information.feature_classes import WHOLES, FeaturesLike
from ..information.phoneme_measures import phoneme_scores
from ..information.pooled import Pooled, pool
from ..information.sinfa import sinfa
from ..information.transmission import Cases
from .curve_study import confusion_curves, sentence_curves, trends

Groups = dict[str, xr.Dataset]

# With this many trials of each stimulus, overall information has no bias left to speak of.
AMPLE = 100


def sentence_groups(
    read: xr.Dataset,
    counted: Counted,
    scores: list[Measure],
    *,
    primary: str,
    factors: list[NumericFactor],
    features: FeaturesLike,
) -> tuple[Groups, list[str]]:
    """The groups and notes that `analyze_sentences` adds to its study."""
    comparison, counts, cases = counted.comparison, counted.counts, counted.cases
    classes = information.classes_of_counts(counts, features)
    each = information.of_sentences(cases, comparison.design, classes)
    trials, layout = comparison.trials, Layout.of(each)
    pooled = partial(pool, trials=trials, classes=classes)
    true, *random = map(pooled, cases[:2])
    groups = _information_groups(each, counts, by_condition(each, classes, trials, true, *random))
    score = next(measure for measure in scores if measure.name == f"percent_{primary}_correct")
    curves, shifts = sentence_curves(layout, trials, factors, read, primary, score)
    groups |= curves
    questions, notes = main_questions(layout)
    if not questions:
        return groups, [*classes.notes, *notes]

    if layout.subjects:
        pooled = partial(pooled, group=layout.group_codes)
        true, *random = map(pooled, cases[:2])
    # An alignment's costs leak into its features, so those are checked under other costs.
    by_costs: dict[str, Pooled] = {}
    if counted.channel is None and not comparison.in_dectalk:
        notes.append("The presets lack these symbols, so no contrast is checked under them.")
    elif counted.channel is None:
        for costs in CHECKED_COSTS:
            realigned = Pairs.of(read, costs).align()
            other = Counted.by(
                replace(comparison, true=realigned, random=[], max_alignments=0), None
            )
            own = information.classes_of_counts(other.counts, features)
            by_costs[costs] = pooled(other.cases[0], classes=own)
    measures = scores + feature_measures(classes.names, true, next(iter(random), None), by_costs)
    contrasts = Contrasts(layout, trials)
    rows, more = contrasts.main_rows(questions, measures, _pooled_sizes(counts, layout))
    groups["contrasts"] = contrast_table([*rows, *shifts, *trends(contrasts, score)], score.name)
    return groups, [*classes.notes, *notes, *more]


def confusion_groups(
    counts: xr.DataArray,
    scores: xr.Dataset,
    *,
    features: FeaturesLike = None,
    fine: xr.DataArray | None = None,
) -> tuple[Groups, list[str]]:
    """The groups and notes that `analyze_confusions` adds.

    `scores` are the fits' measures, and `fine` the counts before any levels were cut into ranges.
    """
    source, classes = Source.of(counts), information.classes_of_counts(counts, features)
    each = information.transmitted_information(counts, features=features)
    cell, cases = Cases.counted(counts.values.reshape(-1, *counts.shape[2:]))
    shape = (counts.shape[0], counts.shape[1])
    trials = Trials(*np.divmod(cell, shape[1]), shape, None, cases.copies)
    independent = source.independent and not (cases.copies % 1).any()
    pooled = partial(pool, cases, trials, classes, correct=independent)
    true, layout = pooled(), Layout.of(each)
    groups = _information_groups(each, counts, by_condition(each, classes, trials, true))
    questions, notes = main_questions(layout)
    if source.from_sentences:
        wholes = [name for name in classes.names if name in WHOLES]
        for name in ("information", "information_group"):
            groups[name] = groups[name].sel(feature=wholes)
        scores = scores[[name for name in scores if name == "efficiency"]]
        notes.append(
            "Information here is overall and uncorrected. Features, and contrasts that allow for "
            "the sentences and for guessing, are in the study of the sentences."
        )
    elif set(classes.names) - set(WHOLES):
        groups["sinfa"] = sinfa(counts, features=features)
    curves, shifts = {}, []
    if fine is not None and fine.shape != counts.shape:
        detail = information.transmitted_information(fine, features=features)
        curves, shifts = confusion_curves(Layout.of(detail), fine, detail)
    elif not source.from_sentences:
        curves, shifts = confusion_curves(layout, counts, each)
    groups |= curves
    if not source.sized:
        notes.append(
            f"Information from percentages has no correction or interval: give {named('n_trials')}."
        )
    if not questions or not len(scores):
        return groups, [*classes.notes, *notes]

    own = counts.get_index("response").get_indexer(counts.get_index("stimulus"))
    hits = own[cases.units.stimulus] == cases.units.response
    residuals = trials.ratio(100.0 * hits[:, None], np.ones(len(hits))).residuals
    measures = [
        Measure(
            str(name),
            "efficiency" if name == "efficiency" else "score",
            Measured(
                values.transpose(*counts.dims[:2]).values[..., None],
                residuals * (np.nan if name == "efficiency" else 1),
            ),
        )
        for name, values in scores.items()
    ]
    if not source.from_sentences:
        true = pooled(group=layout.group_codes) if layout.subjects else true
        measures += feature_measures(classes.names, true)
    contrasts = Contrasts(layout, trials if independent else None)
    rows, more = contrasts.main_rows(questions, measures, _pooled_sizes(counts, layout))
    rows += [] if source.from_sentences else [*shifts, *trends(contrasts, measures[0])]
    groups["contrasts"] = contrast_table(rows, "percent_correct")
    return groups, [*classes.notes, *notes, *more]


def _information_groups(each: xr.Dataset, counts: xr.DataArray, conditions: xr.Dataset) -> Groups:
    """Each subject's information and hit rates, and each condition's information."""
    scores = phoneme_scores(counts)
    groups = {
        "information": each.drop_attrs().assign(present=each["bits"].notnull()),
        "information_group": conditions,
        "phoneme_scores": scores.assign(present=scores["f1"].notnull()),
    }
    groups = {name: group.reset_coords(drop=True) for name, group in groups.items()}
    groups["information"].coords["sample_size"] = each["sample_size"].variable
    return groups


def _pooled_sizes(counts: xr.DataArray, layout: Layout) -> np.ndarray:
    """Subject x condition: its group's pooled trials of each stimulus, up to AMPLE."""
    presented, group = counts.values.sum(axis=-1), layout.group_codes
    pooled = np.array([presented[group == g].sum(axis=0) for g in range(group.max() + 1)])
    sizes = pooled.sum(axis=-1) / np.count_nonzero(pooled, axis=-1).clip(1)
    return sizes.clip(max=AMPLE)[group] * presented.any(axis=-1)
