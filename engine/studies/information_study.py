"""What got through, and whether conditions differ: these groups and notes of a study."""

from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import xarray as xr

from ...datasets.files.input_table import listed
from ...datasets.study.counts import Source
from ...lexicon.errors import named
from ..alignment.comparison import Comparison
from ..alignment.presets import load_costs
from ..alignment.sentence_pairs import Pairs
from ..contrasts.contrasts import CHECKED_COSTS
from ..contrasts.default_contrasts import main_questions
from ..contrasts.main_contrasts import MainContrasts
from ..contrasts.selection import Layout, Question
from ..core.differences import mean, mean_interval
from ..information import information, transmission
from ..information.feature_classes import WHOLES, Classes, FeaturesLike
from ..information.phoneme_measures import phoneme_scores
from ..information.sinfa import sinfa

Groups = dict[str, xr.Dataset]

# With fewer cases than this in a matrix, even a feature's corrected information is biased.
FEW_CASES = 40
# Sides differ in their sentences if they do so this many times more than random dealing would.
MAX_IMBALANCE = 3

_MEANS = ["relative", "bits", "bits_corrected", "error_rate", "deletion_rate"]
_MEANS += ["relative_without_deletions", "relative_corrected", "chance", "chance_corrected"]


def sentence_groups(
    trials: xr.Dataset,
    comparison: Comparison,
    counts: xr.DataArray,
    summary: xr.Dataset,
    *,
    features: FeaturesLike = None,
    n_resamples: int,
    client: Any = None,
) -> tuple[Groups, list[str]]:
    """The groups and notes that `analyze_sentences` adds to its study."""
    true = comparison.true
    classes = information.classes_of_counts(counts, features)
    each = information.of_comparison(comparison, classes)
    groups = _information_groups(each, counts, classes)
    layout = Layout.of(each)
    questions, notes = main_questions(layout)
    notes = [*classes.notes, *_size_notes(each), *notes]
    if not questions:
        return groups, notes

    by_costs = {}
    if comparison.in_dectalk:
        by_costs["own"] = own = each["relative_corrected"].values
        for costs in CHECKED_COSTS:
            is_own = load_costs(costs) is true.pairs.costs
            by_costs[costs] = own if is_own else _realigned(trials, costs, comparison, features)
    else:
        notes.append("The presets lack these symbols, so no contrast is checked under them.")
    contrasts = MainContrasts(layout, questions, summary, each)
    balanced = np.array([[_is_counterbalanced(comparison, layout, q)] for q in questions])
    if not balanced.all():
        pairs = {f"{q.first} against {q.second}": q for q in compress(questions, ~balanced)}
        notes.append(
            f"The sentences were not counterbalanced in {listed(pairs, 3)}, so a difference there "
            "may be one between the sentences. The intervals and p-values allow only for subjects."
        )
    checks = contrasts.cost_checks(by_costs) | {"counterbalanced": balanced}
    groups["contrasts"], cautions = contrasts.table(n_resamples, comparison.seed, client, checks)
    return groups, notes + cautions


def confusion_groups(
    counts: xr.DataArray,
    scores: xr.Dataset,
    *,
    features: FeaturesLike = None,
    n_resamples: int,
    seed: int,
    client: Any = None,
) -> tuple[Groups, list[str]]:
    """The groups and notes that `analyze_confusions` adds. `scores` are the fits' measures."""
    classes = information.classes_of_counts(counts, features)
    each = information.transmitted_information(counts, features=features)
    groups = _information_groups(each, counts, classes)
    layout = Layout.of(each)
    questions, notes = main_questions(layout)
    source = Source.of(counts)
    if source.from_sentences:
        wholes = [name for name in classes.names if name in WHOLES]
        for name in ("information", "information_group"):
            groups[name] = groups[name].sel(feature=wholes)
        notes.append(
            "Information here is overall and uncorrected. Features, with their random-pair levels "
            "and contrasts, are in the study of the sentences."
        )
    elif set(classes.names) - set(WHOLES):
        groups["sinfa"] = sinfa(counts, features=features)
    if not source.sized:
        notes.append(
            f"Information from percentages has no correction or interval: give {named('n_trials')}."
        )
    if questions:
        contrasts = MainContrasts(layout, questions, scores.transpose(*counts.dims[:2], ...), each)
        checks = {} if source.from_sentences else None
        groups["contrasts"], more = contrasts.table(n_resamples, seed, client, checks)
        notes += more
    return groups, [*classes.notes, *_size_notes(each), *notes]


def _realigned(
    trials: xr.Dataset, costs: str, comparison: Comparison, features: FeaturesLike
) -> np.ndarray:
    other = replace(comparison, true=Pairs.of(trials, costs).align(), max_alignments=0)
    classes = information.classes_of_counts(other.counts, features)
    return transmission.corrected(information.by_cell(other.true, other.design, classes))


def _information_groups(each: xr.Dataset, counts: xr.DataArray, classes: Classes) -> Groups:
    """Each subject's information and hit rates, and each condition's information."""
    means = {name: mean(each[name].values) for name in _MEANS if name in each}
    subjects = each["relative"].count("subject").values
    corrected = each["relative_corrected"].values
    alone = np.isfinite(corrected).sum(axis=0) == 1
    low, high = mean_interval(corrected)
    low = transmission.allow_for_bias(low, mean(each["relative"].values - corrected), classes)
    for name, end in {"relative_low": low, "relative_high": high.clip(max=1)}.items():
        means[name] = np.where(alone, mean(each[name].values), end)
    found = transmission.of_matrices(counts.values.sum(axis=0), classes, resample=False)
    pooled = transmission.plain_values(found)
    means |= {f"pooled_{name}": pooled[name] for name in ("bits", "relative")}
    variables = {name: (("condition", "feature"), x) for name, x in means.items()}
    variables["subjects"] = ("condition", "feature"), subjects

    scores = phoneme_scores(counts)
    groups = {
        "information": each.drop_attrs().assign(present=each["bits"].notnull()),
        "information_group": xr.Dataset(variables, {"feature": each["feature"].values}),
        "phoneme_scores": scores.assign(present=scores["f1"].notnull()),
    }
    groups = {name: group.reset_coords(drop=True) for name, group in groups.items()}
    groups["information"].coords["sample_size"] = each["sample_size"].variable
    return groups


def _size_notes(each: xr.Dataset) -> list[str]:
    counts = each["sample_size"].values
    few, filled = np.count_nonzero((counts > 0) & (counts < FEW_CASES)), np.count_nonzero(counts)
    if few <= filled / 4:
        return []
    return [
        f"{few:,} of the {filled:,} subject × condition matrices have under {FEW_CASES} cases, too "
        "few to correct their information. Prefer pooled_relative in information_group.csv."
    ]


def _is_counterbalanced(comparison: Comparison, layout: Layout, question: Question) -> bool:
    """False where subjects shared one list of sentences on one side, and another on the other.

    Resampling subjects cannot tell the difficulty of such lists from the effect of the factor.
    """
    design, stimulus = comparison.design, comparison.true.pairs.stimulus
    on_side = layout.cells(question)[:, design.subject, design.condition]
    uses = np.array([np.bincount(stimulus, weights) for weights in on_side])
    sizes = uses.sum(axis=1).clip(1)
    imbalance = ((uses[0] / sizes[0] - uses[1] / sizes[1]) ** 2).sum()
    return imbalance <= MAX_IMBALANCE * (1 / sizes).sum()
