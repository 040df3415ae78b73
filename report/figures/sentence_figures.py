"""True against random pairs (Bernstein et al. 1994, III)."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from ... import datasets
from ...lexicon import MisheardError
from ..phonemes import phonetic_classes, shown
from ..scores import rows_of
from . import canvas
from .canvas import BLUE, GREY, NARROW, ORANGE, PALE, WIDE, NothingToDraw, styled

STATISTICS = {
    "phonemes_correct": "Phonemes correct (%)",
    "uncertainty": "Count-matched uncertainty (bits)",
    "uncertainty_raw": "Raw uncertainty (bits)",
}
MOST_PHONEMES = 50


@styled
def plot_matches(study: xr.DataTree, *, ax: Axes | None = None) -> Axes:
    """Figure 1 of Bernstein et al. (1994): true and random pairs by their phonemes correct.

    Examples
    --------
    >>> from misheard import datasets, engine
    >>> trials = datasets.read_trials(datasets.example_path("lipreading"))
    >>> study = engine.analyze_sentences(trials, n_resamples=99)
    >>> plot_matches(study).get_xlabel()
    'Phonemes correct'
    """
    pairs = rows_of(study, "matches")
    ax = canvas.axes(ax, WIDE, 2.2)
    edges = np.arange(len(pairs) + 1) - 0.5
    key = {"True pairs": ax.stairs(pairs["true_pairs"], edges, color=BLUE, fill=True, alpha=0.85)}
    if not pairs["random_pairs"].dropna().empty:
        key["Random pairs"] = ax.stairs(pairs["random_pairs"], edges, color=ORANGE, linewidth=1.6)
    ax.set(xlabel="Phonemes correct", ylabel="Number of pairs", xlim=edges[[0, -1]])
    ax.locator_params(integer=True, nbins=6, min_n_ticks=1)
    ax.yaxis.set_major_formatter("{x:,.0f}")
    canvas.legend(ax, key)
    return ax


@styled
def plot_uncertainty(
    study: xr.DataTree, *, matched: bool = False, alphabet: str = "ipa", ax: Axes | None = None
) -> Axes:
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
    measure = "matched" if matched else "bits"
    every = rows_of(study, "uncertainty").dropna(subset=f"true_{measure}")
    if every.empty:
        raise NothingToDraw("There are too few substitutions, or no random pairs to match them to.")
    commonest = every.nlargest(MOST_PHONEMES, "true_substitutions").index
    rows = every.loc[phonetic_classes(study, every.index.intersection(commonest)).index]
    x, true, random = np.arange(len(rows)), rows[f"true_{measure}"], rows[f"random_{measure}"]

    ax = canvas.axes(ax, WIDE, 2.1)
    canvas.strokes(ax, (x, x), (true, random), PALE)
    key = {"True pairs": canvas.dots(ax, x, true, BLUE, clip_on=False, zorder=3)}
    if random.count():
        key["Random pairs"] = canvas.dots(ax, x, random, ORANGE, "s", markersize=4, clip_on=False)
    canvas.label_columns(ax, shown(study, rows.index, alphabet), 6.5 if len(rows) > 36 else 8)
    ax.set_xlabel("Stimulus phoneme" + canvas.left_out(len(rows), len(every), "most substituted"))
    ax.set_ylabel(STATISTICS["uncertainty" if matched else "uncertainty_raw"])
    top = max(1, ax.dataLim.y1)
    ax.set_ylim(-0.03 * top, 1.03 * top)
    ax.locator_params("y", nbins=5)
    canvas.legend(ax, key)
    return ax


@styled
def plot_null(
    study: xr.DataTree, *, statistic: str = "phonemes_correct", ax: Axes | None = None
) -> Axes:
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

    ax = canvas.axes(ax, NARROW * 0.75, 1.35)
    key = {
        "Shuffled": ax.stairs(counts, edges, color=GREY, fill=True),
        "Observed": ax.axvline(observed, color=BLUE, linewidth=1.8),
    }
    ax.set(xlabel=STATISTICS[statistic], xlim=(low - span / 12, high + span / 12), yticks=[])
    ax.spines["left"].set_visible(False)
    ax.locator_params("x", nbins=4)
    ax.ticklabel_format(axis="x", useOffset=False)
    canvas.legend(ax, key)
    return ax
