"""Thresholds and trends: a study's groups and contrasts for its numeric conditions."""

from dataclasses import replace

import numpy as np
import xarray as xr

from ...datasets.study.counts import Source
from ..contrasts.main_contrasts import Contrasts, Rows
from ..contrasts.measures import Measure
from ..contrasts.numeric_factors import NumericFactor, numeric_factors
from ..contrasts.selection import Layout, Question
from ..contrasts.thresholds import Thresholds
from ..core.crossed import Trials
from ..core.means import mean
from ..information.feature_classes import WHOLES

Groups = dict[str, xr.Dataset]

# A feature's accuracy varies as a proportion does whose chance level is about this.
FEATURE_CHANCE = 0.4


def trends(contrasts: Contrasts, score: Measure) -> list[Rows]:
    """How the primary score changes from one occasion to the next."""
    occasions = [f for f in numeric_factors(contrasts.layout.conditions) if f.is_occasion]
    questions = [Question(factor.name, "", "", trend=factor.values) for factor in occasions]
    found = contrasts.rows(questions, [replace(score, kind="trend")])
    steps = (factor.unit for factor in occasions)
    return [
        rows | {"step": np.full(len(rows["kind"]), x)} for rows, x in zip(found, steps, strict=True)
    ]


def sentence_curves(
    layout: Layout,
    trials: Trials,
    factors: list[NumericFactor],
    scored: xr.Dataset,
    unit: str,
    score: Measure,
) -> tuple[Groups, list[Rows]]:
    """The group ``thresholds``, and its contrasts. The `factors` have each trial's own value."""
    if not (factor := _along(factors, trials)):
        return {}, []
    chance = mean((score.raw.values - score.net.values).ravel()) / 100 if score.net else 0
    right, size = (scored[name].values for name in (f"{unit}_correct", unit))
    fitted = Thresholds.fit(layout, trials, factor, right, size, float(np.clip(chance, 0, 0.45)))
    return {"thresholds": fitted.table()}, fitted.shifts()


def confusion_curves(
    layout: Layout, counts: xr.DataArray, information: xr.Dataset
) -> tuple[Groups, list[Rows]]:
    """``thresholds`` for percent correct, ``feature_thresholds``, and the former's contrasts."""
    # Each subject and condition stands as two trials, one right and one wrong, in many copies.
    subject, condition, right = np.indices((*layout.shape, 2)).reshape(3, -1)
    factors = [f._replace(values=f.values[condition]) for f in numeric_factors(layout.conditions)]
    presented = counts.values.sum(axis=(2, 3))
    trials = Trials(subject, condition, layout.shape, None, presented[subject, condition])
    if not (factor := _along(factors, trials)):
        return {}, []

    def fit(share: np.ndarray, size: np.ndarray, floor: float, zero: float = 0) -> Thresholds:
        copies = np.nan_to_num(size[..., None] * np.stack([1 - share, share], -1).clip(0, 1))
        own = replace(trials, copies=copies.ravel())
        return Thresholds.fit(layout, own, factor, right, np.ones(len(right)), floor, zero)

    sized = Source.of(counts).sized
    # The wholes' errors are those of the stimuli themselves.
    wholes = information.sel(feature=information["feature"].isin(list(WHOLES)))
    weights = wholes["count"].fillna(1) * wholes["error_rate"].notnull()
    errors = (wholes["error_rate"] * weights).sum("feature") / weights.sum("feature").where(
        lambda x: x > 0
    )
    n_stimuli = np.count_nonzero(counts.values.any(axis=(0, 1, 3)))
    overall = fit(1 - errors.values, presented, min(1 / n_stimuli, 0.5))
    groups = {"thresholds": overall.table(sized=sized)}
    features: list[xr.Dataset] = []
    for name in information["feature"].values[~information["feature"].isin(list(WHOLES)).values]:
        own = information.sel(feature=name)
        share = FEATURE_CHANCE + (1 - FEATURE_CHANCE) * own["accuracy_corrected"].values
        size = own["count"].values if sized else presented
        if _along([factor], replace(trials, copies=np.repeat(np.isfinite(share).ravel(), 2))):
            table = fit(share, size, FEATURE_CHANCE, FEATURE_CHANCE).table(sized=sized)
            features.append(
                table.assign(feature=("row", np.full(table.sizes["row"], name, object)))
            )
    if features:
        groups["feature_thresholds"] = xr.concat(features, "row")
    return groups, overall.shifts() if sized or layout.shape[0] > 1 else []


def _along(factors: list[NumericFactor], trials: Trials) -> NumericFactor | None:
    """The factor to fit curves along: the first that is no occasion, and varies within subjects."""
    for factor in factors:
        used = np.isfinite(factor.values) & (trials.copies > 0)
        pairs = np.unique(np.stack([trials.subject[used], factor.values[used]]), axis=1)
        if not factor.is_occasion and pairs.shape[1] > len(np.unique(pairs[0])):
            return factor
    return None
