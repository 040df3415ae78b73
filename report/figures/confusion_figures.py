"""Confusion matrices, and the space that they imply."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ...lexicon import MisheardError
from ..matrix import arranged, labels_in_use, pooled
from ..phonemes import shown
from ..wording import listed
from .chart import (
    BLUE,
    BLUES,
    FONT_SIZE,
    GREY,
    INK,
    NARROW,
    WHITE,
    Axis,
    Boxes,
    Chart,
    Dots,
    NothingToDraw,
    Texts,
    left_out,
    plain,
    ramp,
    strokes,
    width_of,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_confusions(
    study: xr.DataTree,
    *,
    condition: str | None = None,
    subject: str | None = None,
    alphabet: str = "ipa",
    ax: "Axes | None" = None,
) -> "Axes":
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
    return confusions_chart(study, condition, subject, alphabet).plot(ax)


def confusions_chart(
    study: xr.DataTree,
    condition: str | None = None,
    subject: str | None = None,
    alphabet: str = "ipa",
) -> Chart:
    """The chart of `plot_confusions`."""
    title = ", ".join(plain(label) for label in (subject, condition) if label)
    return heatmap(study, pooled(study, subject=subject, condition=condition), title, alphabet)


def heatmap(study: xr.DataTree, counts: pd.DataFrame, title: str, alphabet: str) -> Chart:
    """Each row of a matrix in percent, with the numbers where the cells have room for them."""
    stimuli, responses = labels_in_use(counts)
    if stimuli.empty:
        raise NothingToDraw("There are no counts to draw.")
    rows, columns = arranged(study, counts)
    shares = (
        counts.div(counts.sum(axis=1), axis=0).loc[rows.index, columns.index].to_numpy().ravel()
    )
    cell = float(np.clip(NARROW / len(columns), 12.5 if len(columns) <= 30 else 10.5, 29))
    across = "Response" + left_out(len(columns), len(responses), "commonest")
    down = "Stimulus" + left_out(len(rows), len(stimuli), "commonest")
    chart = Chart(
        cell * len(columns),
        cell * len(rows),
        Axis(across, names=[plain(x, 24) for x in shown(study, columns.index, alphabet)]),
        Axis(down, names=[plain(x, 24) for x in shown(study, rows.index, alphabet)]),
        title,
        rigid=True,
        framed=True,
    )
    y, x = np.divmod(np.arange(len(shares)), len(columns))
    # On a linear scale the diagonal would leave the confusions all but white.
    chart.add(Boxes((x - 0.5, x + 0.5), (y - 0.5, y + 0.5), ramp(np.sqrt(shares).round(2), BLUES)))
    for share in (0.01, 0.1, 0.5, 1):
        chart.key[f"{share:.0%}"] = Boxes((), (), ramp(share**0.5, BLUES)[0])
    at = _borders(columns)
    chart.add(strokes((at, at), chart.limits("y"), GREY, width=0.4))
    at = _borders(rows)
    chart.add(strokes(chart.limits("x"), (at, at), GREY, width=0.4))
    named = shares >= 0.045
    numbers = [f"{100 * share:.0f}" for share in shares[named]]
    colours = np.where(shares[named] > 0.35, WHITE, INK)
    chart.add(Texts(x[named], y[named], numbers, colours, min(8, round(0.58 * cell, 1))))
    return chart


def _borders(classes: pd.Series) -> np.ndarray:
    return np.flatnonzero(np.diff(classes)) + 0.5


def plot_space(
    study: xr.DataTree, *, kind: str | None = None, alphabet: str = "ipa", ax: "Axes | None" = None
) -> "Axes":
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
    return space_chart(study, kind, alphabet).plot(ax)


def space_chart(study: xr.DataTree, kind: str | None = None, alphabet: str = "ipa") -> Chart:
    """The chart of `plot_space`."""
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
    labels = [plain(x, 12) for x in shown(study, space["phoneme"].values[own], alphabet)]

    side = 210
    centre, reach = (places.min(0) + places.max(0)) / 2, 0.62 * np.ptp(places, axis=0).max()
    point = 2 * reach / side
    sizes = point * np.array([(width_of(label) + 1.5, 1.15 * FONT_SIZE) for label in labels])
    spots = _label_spots(places, sizes, 3.2 * point)
    far = (abs(spots - places) > sizes / 2 + 5 * point).any(1)
    across, up = np.stack([places[far], (places + (spots - places) * 0.7)[far]], 1).T
    reach = max(reach, (abs(spots - centre) + sizes / 2).max())
    x, y = (Axis(f"Dimension {k + 1}", (centre[k] - reach, centre[k] + reach), ()) for k in (0, 1))
    quality = f"r² = {fit['r_squared'].item():.2f} in {fit['dimensions'].item()} dimensions"
    chart = Chart(side, side, x, y, f"{kind.capitalize()}: {quality}", rigid=True, framed=True)
    chart.add(strokes(list(across), list(up), GREY, width=0.4))
    chart.add(Dots(places[:, 0], places[:, 1], BLUE, size=3.5))
    chart.add(Texts(spots[:, 0], spots[:, 1], labels, size=FONT_SIZE))
    return chart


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
