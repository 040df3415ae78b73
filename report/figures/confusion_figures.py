"""Confusion matrices, and the space that they imply."""

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm

from ... import datasets
from ...lexicon import MisheardError
from ..phonemes import phonetic_classes, shown
from ..wording import listed
from . import canvas
from .canvas import BLUE, GREY, INK, NARROW, SMALL, WIDE, NothingToDraw, styled

MOST_LABELS = 50
LABEL_SIZE = 9


@styled
def plot_confusions(
    study: xr.DataTree,
    *,
    condition: str | None = None,
    subject: str | None = None,
    alphabet: str = "ipa",
    ax: Axes | None = None,
) -> Axes:
    """Each stimulus's responses as a heatmap, in the order of their phonetic classes.

    Parameters
    ----------
    condition, subject
        Draw only this one. By default all are pooled.
    alphabet
        ``"ipa"``, ``"dectalk"`` or ``"arpabet"``, for the phonemes of sentences.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> plot_confusions(study, condition="V").get_title(loc="left")
    'V'
    """
    counts = _pooled(study, subject=subject, condition=condition)
    presented, reported = counts.sum(axis=1), counts.sum()
    stimuli = counts.index[presented > 0]
    if stimuli.empty:
        raise NothingToDraw("There are no counts to draw.")
    responses = counts.columns[(reported > 0) | counts.columns.isin(stimuli)]
    kept = stimuli.intersection(presented.nlargest(MOST_LABELS).index)
    # A stimulus keeps its own column, however seldom it is reported.
    others = reported.loc[responses.difference(kept)].nlargest(MOST_LABELS + 10 - len(kept)).index
    rows = phonetic_classes(study, kept)
    columns = phonetic_classes(study, responses.intersection(kept.union(others)))
    percents = 100 * counts.div(presented, axis=0).loc[rows.index, columns.index]

    cell = min(max(0.14, NARROW / len(columns)), WIDE / len(columns), 0.4)
    ax = canvas.axes(ax, cell * len(columns), cell * len(rows))
    # On a linear scale the diagonal would leave the confusions all but white.
    scale = PowerNorm(0.5, 0, 100)
    image = ax.imshow(percents, cmap="Blues", norm=scale, interpolation="none")
    across, down = _borders(columns), _borders(rows)
    canvas.strokes(ax, (across, across), (-0.5, len(rows) - 0.5), GREY, linewidth=0.4)
    canvas.strokes(ax, (-0.5, len(columns) - 0.5), (down, down), GREY, linewidth=0.4)
    size = min(8, 54 * cell)
    canvas.label_columns(ax, shown(study, columns.index, alphabet), size)
    canvas.label_rows(ax, shown(study, rows.index, alphabet), size)
    ax.set_xlabel("Response" + canvas.left_out(len(columns), len(responses), "commonest"))
    ax.set_ylabel("Stimulus" + canvas.left_out(len(rows), len(stimuli), "commonest"))
    ax.set_title(", ".join(canvas.plain(label) for label in (subject, condition) if label))
    ax.spines[:].set_visible(True)

    inch = 1 / (cell * len(columns))
    bar_height = min(1, 2.2 / (cell * len(rows)))
    bar = ax.inset_axes((1 + 0.1 * inch, 1 - bar_height, 0.09 * inch, bar_height))
    ax.figure.colorbar(image, bar, ticks=[0, 10, 50, 100], label="% of row")
    return ax


def _pooled(study: xr.DataTree, **chosen: str | None) -> pd.DataFrame:
    counts = study.to_dataset()["counts"]
    for dimension, label in chosen.items():
        if label is None:
            continue
        if label not in (labels := counts.indexes[dimension]):
            raise MisheardError(f"The study has no {dimension} {label!r}, only {listed(labels)}.")
        counts = counts.sel({dimension: [label]})
    return pd.DataFrame(
        counts.values.sum((0, 1)), counts.indexes["stimulus"], counts.indexes["response"]
    )


def _borders(classes: pd.Series) -> np.ndarray:
    return np.flatnonzero(np.diff(classes)) + 0.5


@styled
def plot_space(
    study: xr.DataTree, *, kind: str | None = None, alphabet: str = "ipa", ax: Axes | None = None
) -> Axes:
    """The first two axes of the scaled phoneme space, in which confusable phonemes lie close.

    Parameters
    ----------
    kind
        ``"consonants"``, ``"vowels"``, or ``"labels"`` where those are not phonemes. By default,
        the first that was scaled.
    alphabet
        ``"ipa"``, ``"dectalk"`` or ``"arpabet"``, for the phonemes of sentences.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> plot_space(study).get_title(loc="left")
    'Consonants: r² = 0... in 4 dimensions'
    """
    if "space" not in study.children:
        raise NothingToDraw("Scaling takes 5 to 64 stimuli that are confused, and not all equally.")
    space = datasets.results(study, "space")
    kinds = space["kind"].values.tolist()
    kind = kind or str(kinds[0])
    if kind not in kinds:
        raise MisheardError(f"kind is {kind!r}, but this study scaled only {listed(kinds)}.")
    own, fit = space["phoneme_kind"].values == kind, space.sel(kind=kind)
    places = space["coordinates"].values[own]
    places = np.nan_to_num(np.pad(places, ((0, 0), (0, 1)))[:, :2])
    labels = [canvas.plain(x, 12) for x in shown(study, space["phoneme"].values[own], alphabet)]

    ax = canvas.axes(ax, side := 2.9, side)
    centre, reach = (places.min(0) + places.max(0)) / 2, 0.62 * np.ptp(places, axis=0).max()
    point = 2 * reach / (side * 72)
    sizes = np.array([(0.62 * len(label) + 0.15, 1.15) for label in labels]) * LABEL_SIZE * point
    spots = _label_spots(places, sizes, 3.2 * point)
    far = (abs(spots - places) > sizes / 2 + 5 * point).any(1)
    tips = places + (spots - places) * 0.7
    across, up = np.stack([places[far], tips[far]], 1).T
    canvas.strokes(ax, across, up, GREY, linewidth=0.4)
    canvas.dots(ax, places[:, 0], places[:, 1], BLUE, markersize=3)
    for label, (x, y) in zip(labels, spots, strict=True):
        ax.text(x, y, label, ha="center", va="center_baseline", fontsize=LABEL_SIZE, color=INK)

    reach = max(reach, (abs(spots - centre) + sizes / 2).max())
    ax.set_xlim(centre[0] - reach, centre[0] + reach)
    ax.set_ylim(centre[1] - reach, centre[1] + reach)
    ax.set(xticks=[], yticks=[], xlabel="Dimension 1", ylabel="Dimension 2", aspect="equal")
    ax.spines[:].set_visible(True)
    quality = f"r² = {fit['r_squared'].item():.2f} in {fit['dimensions'].item()} dimensions"
    ax.set_title(f"{kind.capitalize()}: {quality}", fontsize=SMALL + 1)
    return ax


def _label_spots(places: np.ndarray, sizes: np.ndarray, gap: float) -> np.ndarray:
    """For each label, the nearest spot beside its point that no point or earlier label holds."""
    angles = np.pi / 4 * np.array([2, 0, 4, 6, 1, 3, 5, 7])
    directions = np.stack([np.cos(angles), np.sin(angles)], 1)
    directions /= abs(directions).max(1, keepdims=True)
    rings = np.repeat(1 + np.arange(8), len(directions))[:, None] * np.tile(directions, (8, 1))
    centres, halves = places, np.full(places.shape, 0.7 * gap)
    for place, half in zip(places, sizes / 2, strict=True):
        spots = place + rings * (half + gap)
        clashes = (abs(spots[:, None] - centres) < halves + half).all(2).sum(1)
        centres, halves = np.vstack([centres, spots[clashes.argmin()]]), np.vstack([halves, half])
    return centres[len(places) :]
