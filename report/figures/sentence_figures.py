"""True against random pairs (Bernstein et al. 1994, III)."""

from typing import TYPE_CHECKING

import numpy as np
import xarray as xr

from ... import datasets
from ...lexicon import MisheardError
from ..phonemes import phonetic_classes, shown
from ..scores import rows_of
from .chart import (
    BLUE,
    GREY,
    ORANGE,
    PALE,
    WIDE,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    NothingToDraw,
    left_out,
    strokes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STATISTICS = {
    "phonemes_correct": "Phonemes correct (%)",
    "uncertainty": "Count-matched uncertainty (bits)",
    "uncertainty_raw": "Raw uncertainty (bits)",
}
MOST_PHONEMES = 50


def plot_matches(study: xr.DataTree, *, ax: "Axes | None" = None) -> "Axes":
    """Figure 1 of Bernstein et al. (1994): true and random pairs by their phonemes correct.

    Examples
    --------
    >>> from misheard import datasets, engine
    >>> trials = datasets.read_trials(datasets.example_path("lipreading"))
    >>> study = engine.analyze_sentences(trials, n_resamples=99)
    >>> plot_matches(study).get_xlabel()
    'Phonemes correct'
    """
    return matches_chart(study).plot(ax)


def matches_chart(study: xr.DataTree) -> Chart:
    """The chart of `plot_matches`."""
    pairs = rows_of(study, "matches")
    edges = np.arange(len(pairs) + 1) - 0.5
    across = Axis(
        "Phonemes correct", (-0.5, edges[-1]), range(len(pairs)) if len(pairs) < 9 else None
    )
    top = 1.05 * max(1, np.nanmax(pairs.to_numpy()))
    chart = Chart(WIDE, 160, across, Axis("Number of pairs", (0, top)))
    chart.add(Boxes((edges[:-1], edges[1:]), (0, pairs["true_pairs"]), BLUE), "True pairs")
    if not pairs["random_pairs"].dropna().empty:
        steps = np.repeat(edges, 2)[1:-1], np.repeat(pairs["random_pairs"].to_numpy(), 2)
        chart.add(Line(*steps, ORANGE, 1.6), "Random pairs")
    return chart


def plot_uncertainty(
    study: xr.DataTree, *, matched: bool = False, alphabet: str = "ipa", ax: "Axes | None" = None
) -> "Axes":
    """Figure 2 of Bernstein et al. (1994): each stimulus phoneme's substitution uncertainty.

    Parameters
    ----------
    matched
        Draw the count-matched measure, not the paper's, which also falls when errors are fewer.
    alphabet
        ``"ipa"``, ``"dectalk"`` or ``"arpabet"``.

    Examples
    --------
    >>> from misheard import datasets, engine
    >>> trials = datasets.read_trials(datasets.example_path("lipreading"))
    >>> study = engine.analyze_sentences(trials, n_resamples=99)
    >>> plot_uncertainty(study, matched=True).get_ylabel()
    'Count-matched uncertainty (bits)'
    """
    return uncertainty_chart(study, matched=matched, alphabet=alphabet).plot(ax)


def uncertainty_chart(study: xr.DataTree, *, matched: bool, alphabet: str = "ipa") -> Chart:
    """The chart of `plot_uncertainty`."""
    measure = "matched" if matched else "bits"
    every = rows_of(study, "uncertainty").dropna(subset=f"true_{measure}")
    if every.empty:
        raise NothingToDraw("There are too few substitutions, or no random pairs to match them to.")
    commonest = every.nlargest(MOST_PHONEMES, "true_substitutions").index
    rows = every.loc[phonetic_classes(study, every.index.intersection(commonest)).index]
    x, true, random = np.arange(len(rows)), rows[f"true_{measure}"], rows[f"random_{measure}"]

    label = "Stimulus phoneme" + left_out(len(rows), len(every), "most substituted")
    top = np.nanmax([1, *true, *random])
    up = Axis(
        STATISTICS["uncertainty" if matched else "uncertainty_raw"], (-0.03 * top, 1.03 * top)
    )
    chart = Chart(WIDE + 40, 150, Axis(label, names=shown(study, rows.index, alphabet)), up)
    chart.add(strokes((x, x), (true, random), PALE))
    chart.add(Dots(x, true, BLUE), "True pairs")
    if random.count():
        chart.add(Dots(x, random, ORANGE, "s", 4.5), "Random pairs")
    return chart


def plot_null(
    study: xr.DataTree, *, statistic: str = "phonemes_correct", ax: "Axes | None" = None
) -> "Axes":
    """A statistic's permutation distribution, with its observed value.

    Parameters
    ----------
    statistic
        ``"phonemes_correct"``, ``"uncertainty"`` (count-matched) or ``"uncertainty_raw"``.

    Examples
    --------
    >>> from misheard import datasets, engine
    >>> trials = datasets.read_trials(datasets.example_path("lipreading"))
    >>> study = engine.analyze_sentences(trials, n_resamples=99)
    >>> plot_null(study, statistic="uncertainty_raw").get_xlabel()
    'Raw uncertainty (bits)'
    """
    return null_chart(study, statistic).plot(ax)


def null_chart(study: xr.DataTree, statistic: str) -> Chart:
    """The chart of `plot_null`."""
    if statistic not in STATISTICS:
        raise MisheardError(f"statistic is {statistic!r}. Choose from {', '.join(STATISTICS)}.")
    test = datasets.results(study, "tests").sel(statistic=statistic)
    null, observed = test["null_distribution"].values, test["observed"].item()
    null = null[np.isfinite(null)]
    if not null.size or np.isnan(observed):
        raise NothingToDraw("No shuffle was made, or none gave this statistic a value.")

    low, high = min(null.min(), observed), max(null.max(), observed)
    span = high - low if high - low > 1e-6 else 1.0
    # The null is often a sliver far from the observed value, and its bins must stay visible.
    width = max(np.ptp(null) / 30, span / 80)
    edges = null.min() + width * (np.arange(np.ptp(null) // width + 3) - 0.5)
    counts = np.histogram(null, edges)[0]
    across = Axis(STATISTICS[statistic], (low - span / 12, high + span / 12))
    chart = Chart(155, 95, across, Axis(limits=(0, 1.05 * counts.max()), ticks=()))
    chart.add(Boxes((edges[:-1], edges[1:]), (0, counts), GREY), "Shuffled")
    chart.add(Line(observed, chart.limits("y"), BLUE, 1.8), "Observed")
    return chart
