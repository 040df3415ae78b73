"""Scores and information in each condition."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ..scores import cells_by_group, group_means, information_shares, main_score, subject_groups
from ..wording import score_label
from .chart import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    MARKERS,
    PALE,
    WIDE,
    Axis,
    Chart,
    Dots,
    NothingToDraw,
    left_out,
    looks,
    strokes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS, MOST_SUBJECTS = 40, 200
MOST_CONDITIONS, MOST_FEATURES = 16, 16


def plot_scores(study: xr.DataTree, *, ax: "Axes | None" = None) -> "Axes":
    """Each subject's percent correct by group and condition, with the mean and any chance level.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> [label.get_text() for label in plot_scores(study).get_yticklabels()]
    ['A', 'V', 'AV']
    """
    return scores_chart(study).plot(ax)


def scores_chart(study: xr.DataTree) -> Chart:
    """The chart of `plot_scores`."""
    every, score, cells = group_means(study), main_score(study), cells_by_group(study)
    means, y = every[:MOST_ROWS], np.arange(min(len(every), MOST_ROWS))
    scores = cells[score].sel(condition=means.index).values
    step = -(-len(scores) // MOST_SUBJECTS)
    drawn = scores[::step]
    label = score_label(score) + left_out(len(means), len(every), "conditions")
    label += left_out(len(drawn), len(scores), "subjects")
    height = len(means) * (22 if len(means) > 4 else 34)
    chart = Chart(350, height, Axis(label, (0, 100)), Axis(names=list(means.index)))
    chart.add(strokes((0, 100), (y, y), PALE, width=0.5))
    if len(scores) > 1:
        # Subjects keep their order across a band, so that equal scores do not hide each other.
        band = y + np.linspace(-0.28, 0.28, len(drawn) + 2)[1:-1, None]
        groups = subject_groups(study)
        for (name, members), look in zip(groups.items(), looks(len(groups)), strict=True):
            own = members[::step]
            chart.add(Dots(drawn[own], band[own], *look, 4.5, opacity=0.65), name or "Subject")
        chart.add(Dots(means[score], y, INK, "|", 15), "Mean")
    else:
        chart.add(Dots(means[score], y, BLUE, size=9), "Score")
    if (chance := means.get(score.replace("percent", "chance"))) is not None and chance.count():
        chart.add(Dots(chance, y, GREY, "D", hollow=True), "Chance (random pairs)")
    return chart


def plot_information(
    study: xr.DataTree,
    *,
    conditions: list[str] | None = None,
    features: list[str] | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """The information transmitted about each feature in each condition, with 95% intervals.

    From sentences, a dash marks what random pairs transmit through the costs alone.

    Parameters
    ----------
    conditions, features
        Those to draw, in order. By default the first 16 of each.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> ax = plot_information(study, features=["place", "voicing"])
    >>> [label.get_text() for label in ax.get_xticklabels()]
    ['place', 'voicing']
    """
    return information_chart(study, conditions, features).plot(ax)


def information_chart(
    study: xr.DataTree, conditions: list[str] | None = None, features: list[str] | None = None
) -> Chart:
    """The chart of `plot_information`."""
    every = information_shares(study)
    every = every.dropna("condition", how="all", subset=["share"])
    every = every.dropna("feature", how="all", subset=["share"])
    if not every["share"].size:
        raise NothingToDraw("Information takes at least two different stimuli.")
    group = every.sel(
        condition=conditions or every["condition"].values[:MOST_CONDITIONS],
        feature=features or every["feature"].values[:MOST_FEATURES],
    )
    n_conditions, n_features = group["share"].shape
    step = min(0.78 / n_conditions, 0.2)
    x = np.arange(n_features) + step * (np.arange(n_conditions)[:, None] - (n_conditions - 1) / 2)
    share, low, high = (100 * group[n].values for n in ("share", "relative_low", "relative_high"))

    label = "Feature"
    label += "" if features else left_out(n_features, every.sizes["feature"], "features")
    label += "" if conditions else left_out(n_conditions, every.sizes["condition"], "conditions")
    limits = (max(float(np.nanmin([0, *low.ravel(), *share.ravel()])) - 2, -50), 102)
    chart = Chart(
        min(WIDE + 60, max(215, 85 * n_features)),
        185,
        Axis(label, names=list(group["feature"].values)),
        Axis("Information transmitted (%)", limits),
    )
    borders = np.arange(1, n_features) - 0.5
    chart.add(strokes((borders, borders), limits, PALE, width=0.5))
    size = float(np.clip(1.3 * step * chart.width / n_features, 3, 5))
    names = group["condition"].values if study.sizes["condition"] > 1 else ["Responses"]
    for k, (colour, marker) in enumerate(_looks(group)):
        chart.add(strokes((x[k], x[k]), (low[k], high[k]), colour, width=0.7))
        chart.add(Dots(x[k], share[k], colour, marker, size), names[k])
    if "chance_corrected" in group and group["chance_corrected"].count():
        chart.add(Dots(x, 100 * group["chance_corrected"].values, INK, "_", size), "Random pairs")
    return chart


def _looks(group: xr.Dataset) -> list[tuple[str, str]]:
    """Each condition's colour and marker. Two crossed factors take one of those each."""
    codes = [pd.factorize(levels)[0] for levels in datasets.factors(group).values()]
    if len(codes) == 2 and max(map(max, codes)) < len(MARKERS):
        return [(COLOURS[first], MARKERS[second]) for first, second in zip(*codes, strict=True)]
    return looks(group.sizes["condition"])
