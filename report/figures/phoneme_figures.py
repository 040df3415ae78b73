"""What became of the stimulus phonemes: how they were answered, and which were right."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ...lexicon import MisheardError
from ...lexicon.inventory import INDEL
from ..matrix import KINDS, arranged, kind_of, pooled
from ..phonemes import shown
from ..scores import by_group, condition_means, learned_channel
from .chart import (
    BLUE,
    INK,
    ORANGE,
    PALE,
    SKY,
    WHITE,
    WIDE,
    Axis,
    Boxes,
    Chart,
    Dots,
    NothingToDraw,
    Texts,
    left_out,
    looks,
    strokes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS, MOST_CONDITIONS = 40, 4
FEWEST_PRESENTED = 5  # a percentage of fewer is mostly noise


def plot_channel(study: xr.DataTree, *, ax: "Axes | None" = None) -> "Axes":
    """The shares of phonemes that were clear, blurred, lost and guessed, by group and condition.

    Examples
    --------
    >>> from misheard import datasets, engine
    >>> trials = datasets.read_trials(datasets.example_path("lipreading"), condition="session")
    >>> study = engine.analyze_sentences(trials, n_resamples=0)
    >>> [label.get_text() for label in plot_channel(study).get_yticklabels()]
    ['before', 'after']
    >>> plot_phonemes(study, kind="vowels", subject=study["subject"].values[0]).get_xlabel()
    'Vowels'
    """
    return channel_chart(study).plot(ax)


def channel_chart(study: xr.DataTree) -> Chart:
    """The chart of `plot_channel`."""
    if not learned_channel(study):
        raise NothingToDraw("These shares take a channel that was learned from typed responses.")
    states = ["clear", "blurred", "lost", "guessed"]
    cells = by_group(study, datasets.results(study, "channel")[states])
    means = {name: 100 * pd.DataFrame(cells[name].values).mean().to_numpy() for name in states}
    every = pd.DataFrame(means, cells["condition"].values).dropna(subset="clear")
    rows, y = every[:MOST_ROWS], np.arange(min(len(every), MOST_ROWS))
    label = "Phonemes (%)" + left_out(len(rows), len(every), "conditions")
    chart = Chart(350, 24 * len(rows), Axis(label, (0, 100)), Axis(names=list(rows.index)))
    start = np.zeros(len(rows))
    for state, colour, ink in [("clear", BLUE, WHITE), ("blurred", SKY, INK), ("lost", PALE, INK)]:
        share = np.asarray(rows[state])
        chart.add(Boxes((start, start + share), (y - 0.42, y + 0.12), colour), state.capitalize())
        named = share >= 8
        numbers = [f"{x:.0f}" for x in share[named]]
        chart.add(Texts((start + share / 2)[named], y[named] - 0.15, numbers, ink))
        start = start + share
    chart.add(Boxes((0, rows["guessed"]), (y + 0.16, y + 0.34), ORANGE), "Guessed, of the response")
    return chart


def plot_phonemes(
    study: xr.DataTree,
    *,
    conditions: list[str] | None = None,
    subject: str | None = None,
    kind: str | None = None,
    alphabet: str = "ipa",
    ax: "Axes | None" = None,
) -> "Axes":
    """Each phoneme's percent correct in a few conditions, such as one patient's before and after.

    See `plot_channel` for an example.

    Parameters
    ----------
    conditions
        By default the first four. A phoneme is drawn where it was presented five times or more.
    subject
        Draw only this one. By default all are pooled.
    kind
        ``"consonants"`` or ``"vowels"``; by default every stimulus.
    alphabet
        ``"ipa"``, ``"dectalk"`` or ``"arpabet"``, for the phonemes of sentences.
    """
    return phonemes_chart(study, kind, conditions, subject, alphabet).plot(ax)


def phonemes_chart(
    study: xr.DataTree,
    kind: str | None = None,
    conditions: list[str] | None = None,
    subject: str | None = None,
    alphabet: str = "ipa",
) -> Chart:
    """The chart of `plot_phonemes`."""
    if kind not in (None, *KINDS):
        raise MisheardError(f"kind is {kind!r}. Choose from {', '.join(KINDS)}.")
    classes = arranged(study, pooled(study, subject=subject))[0].drop(INDEL, errors="ignore")
    labels = classes.index[[kind in (None, own) for own in kind_of(classes)]]
    percents = {}
    for condition in conditions or condition_means(study).index[:MOST_CONDITIONS]:
        counts = pooled(study, subject=subject, condition=condition).loc[labels]
        presented, hits = counts.sum(axis=1), np.diag(counts.reindex(columns=labels, fill_value=0))
        percents[condition] = 100 * hits / presented.where(presented.round() >= FEWEST_PRESENTED)
    rows = pd.DataFrame(percents).dropna(how="all")
    if rows.empty:
        raise NothingToDraw(f"No phoneme was presented {FEWEST_PRESENTED} times in a condition.")
    across = Axis((kind or "stimulus").capitalize(), names=shown(study, rows.index, alphabet))
    width = min(WIDE + 40, max(150, 13 * len(rows)))
    chart, x = Chart(width, 150, across, Axis("Correct (%)", (0, 100))), np.arange(len(rows))
    chart.add(strokes((x, x), (rows.min(axis=1), rows.max(axis=1)), PALE, width=2))
    for (condition, own), (colour, marker) in zip(rows.items(), looks(len(percents)), strict=True):
        chart.add(Dots(x, own, colour, marker), str(condition) if len(percents) > 1 else "")
    return chart
