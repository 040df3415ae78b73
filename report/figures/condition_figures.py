"""Scores and information in each condition."""

from typing import Any

import matplotlib
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from ... import datasets
from ..scores import (
    cells_by_group,
    group_means,
    information_shares,
    main_score,
)
from ..wording import MEASURE_NAMES
from . import canvas
from .canvas import BLUE, GREEN, INK, ORANGE, PINK, RED, SKY, WIDE, NothingToDraw, styled

COLOURS, MARKERS = (BLUE, ORANGE, GREEN, PINK, SKY, RED), "os^Dv<"
MOST_ROWS, MOST_SUBJECTS = 40, 200
MOST_CONDITIONS, MOST_FEATURES = 16, 16


@styled
def plot_scores(study: xr.DataTree, *, ax: Axes | None = None) -> Axes:
    """Each subject's percent correct by group and condition, with the mean and any chance level.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> [label.get_text() for label in plot_scores(study).get_yticklabels()]
    ['A', 'V', 'AV']
    """
    every, score = group_means(study), main_score(study)
    means, y = every[:MOST_ROWS], np.arange(min(len(every), MOST_ROWS))
    scores = cells_by_group(study)[score].sel(condition=means.index).values
    drawn = scores[:: -(-len(scores) // MOST_SUBJECTS)]
    # Subjects keep their order across a band, so that equal scores do not hide each other.
    band = np.linspace(-0.25, 0.25, len(drawn) + 2)[1:-1, None]

    ax = canvas.axes(ax, 4.8, 0.35 + 0.28 * len(means))
    faint: dict[str, Any] = {"markersize": 3.5, "alpha": 0.6, "markeredgewidth": 0}
    tick: dict[str, Any] = {"markersize": 14, "markeredgewidth": 1.8, "clip_on": False}
    key = {
        "Subject": canvas.dots(ax, drawn.ravel(), (y + band).ravel(), BLUE, clip_on=False, **faint),
        "Mean": canvas.dots(ax, means[score], y, INK, "|", **tick),
    }
    if (chance := means.get(score.replace("percent", "chance"))) is not None and chance.count():
        key["Random pairs"] = canvas.dots(ax, chance, y, ORANGE, "|", **tick)
    canvas.label_rows(ax, means.index)
    ax.set(xlim=(0, 100), ylim=(len(means) - 0.3, -0.7))
    ax.set_xlabel(
        f"{MEASURE_NAMES[score].capitalize()}{'' if score == 'percent_correct' else ' (%)'}"
        + canvas.left_out(len(means), len(every), "conditions")
        + canvas.left_out(len(drawn), len(scores), "subjects")
    )
    canvas.legend(ax, key)
    return ax


@styled
def plot_information(
    study: xr.DataTree,
    *,
    conditions: list[str] | None = None,
    features: list[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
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

    ax = canvas.axes(ax, min(WIDE, max(3, 1.1 * n_features)), 2.6)
    borders = np.arange(1, n_features) - 0.5
    style: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "scaley": False}
    canvas.strokes(ax, (borders, borders), (0, 1), canvas.PALE, linewidth=0.5, **style)
    size = float(np.clip(1.3 * 72 * step * WIDE / n_features, 2.6, 5))
    key = {}
    for k, (colour, marker) in enumerate(_looks(group)):
        canvas.strokes(ax, (x[k], x[k]), (low[k], high[k]), colour, linewidth=0.7)
        dots = canvas.dots(ax, x[k], share[k], colour, marker, markersize=size, markeredgewidth=0)
        key[canvas.plain(group["condition"].values[k])] = dots
    if n_conditions == 1 and study.sizes["condition"] == 1:
        key = dict.fromkeys(["Responses"], *key.values())
    if "chance_corrected" in group and group["chance_corrected"].count():
        chance = 100 * group["chance_corrected"].values.ravel()
        key["Random pairs"] = canvas.dots(ax, x.ravel(), chance, INK, "_", markersize=size)

    canvas.label_columns(ax, group["feature"].values)
    ax.set_ylim(max(min(-2, ax.dataLim.y0 - 2), -50), 102)
    ax.set_ylabel("Information transmitted (%)")
    ax.set_xlabel(
        "Feature"
        + canvas.left_out(
            n_features, n_features if features else every.sizes["feature"], "features"
        )
        + canvas.left_out(
            n_conditions, n_conditions if conditions else every.sizes["condition"], "conditions"
        )
    )
    canvas.legend(
        ax, key, columns=int(np.clip(90 // (max(map(len, key)) + 6), 1, 6)), magnify=5 / size
    )
    return ax


def _looks(group: xr.Dataset) -> list[tuple[Any, str]]:
    """Each condition's colour and marker. Two crossed factors take one of those each."""
    count = group.sizes["condition"]
    codes = [pd.factorize(levels)[0] for levels in datasets.factors(group).values()]
    if len(codes) == 2 and max(map(max, codes)) < len(COLOURS):
        return [(COLOURS[first], MARKERS[second]) for first, second in zip(*codes, strict=True)]
    ramp = matplotlib.colormaps["viridis"](np.linspace(0, 0.85, count))
    colours = COLOURS if count <= len(COLOURS) else ramp
    return [(colours[k], MARKERS[k % len(MARKERS)]) for k in range(count)]
