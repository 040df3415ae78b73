"""One sentence's response distribution (Bernstein et al. 1994, III.A)."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ...lexicon import MisheardError
from ...lexicon.inventory import INDEL
from ..phonemes import shown
from ..wording import counted
from .chart import (
    BLUE,
    ORANGE,
    PALE,
    WIDE,
    Axis,
    Boxes,
    Chart,
    NothingToDraw,
    Texts,
    left_out,
    plain,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_POSITIONS = 36
LEAST_NAMED = 0.05  # the smallest share with room for its phoneme
OUTCOMES = {"Correct": BLUE, "Substituted, by the phoneme shown": ORANGE, "Deleted": PALE}


def plot_responses(
    study: xr.DataTree,
    *,
    stimulus: str | None = None,
    start: int = 1,
    alphabet: str = "ipa",
    ax: "Axes | None" = None,
) -> "Axes":
    """What was aligned with each phoneme of one stimulus, over all its responses.

    Parameters
    ----------
    stimulus
        As it is written in the input. By default, the one with the most substitutions among those
        short enough to be drawn whole.
    start
        The first position to draw, counted from 1. At most 36 are drawn.
    alphabet
        ``"ipa"``, ``"dectalk"`` or ``"arpabet"``.

    Examples
    --------
    >>> from misheard import datasets, engine
    >>> trials = datasets.read_trials(datasets.example_path("lipreading"))
    >>> study = engine.analyze_sentences(trials, n_resamples=99)
    >>> plot_responses(study, stimulus=trials["stimulus"].values[0]).get_xlabel()
    '“...”, ... responses'
    """
    return responses_chart(study, stimulus, start, alphabet).plot(ax)


def responses_chart(
    study: xr.DataTree, stimulus: str | None = None, start: int = 1, alphabet: str = "ipa"
) -> Chart:
    """The chart of `plot_responses`."""
    trials, every = datasets.results(study, "trials"), datasets.results(study, "distributions")
    first = _most_substituted(trials, every) if stimulus is None else _first_trial(trials, stimulus)
    own = every["first_trial"].values == first
    rows = pd.DataFrame({name: column.values[own] for name, column in every.items()})
    rows = rows.loc[rows["position"].between(start, start + MOST_POSITIONS - 1)]
    if rows.empty:
        raise NothingToDraw(f"No response to the stimulus was counted from position {start} on.")
    rows = _stacked(rows)
    said = rows.groupby("x")["stimulus_phoneme"].first()

    responses = counted(np.bincount(rows["x"], rows["count"]).max(), "response")
    label = f"“{plain(trials['stimulus'].values[first], 70)}”, {responses}"
    label += left_out(len(said), trials["phonemes"].values[first], "phonemes")
    across = Axis(label, names=shown(study, said, alphabet))
    chart = Chart(min(WIDE, max(270, 43 * len(said))), 165, across, Axis("Responses (%)", (0, 100)))
    x, top, share = (
        rows["x"].to_numpy(),
        100 * rows["top"].to_numpy(),
        100 * rows["share"].to_numpy(),
    )
    for outcome, (name, colour) in enumerate(OUTCOMES.items()):
        own = rows["outcome"].to_numpy() == outcome
        bottom = top[own] - share[own] + np.minimum(share[own] / 4, 0.3)
        chart.add(Boxes((x[own] - 0.45, x[own] + 0.45), (bottom, top[own]), colour), name)
    named = (rows["outcome"].to_numpy() == 1) & (share >= 100 * LEAST_NAMED)
    heard = [plain(text, 5) for text in shown(study, rows["response_phoneme"][named], alphabet)]
    chart.add(Texts(x[named], (top - share / 2)[named], heard))
    return chart


def _first_trial(trials: xr.Dataset, stimulus: str) -> int:
    """The first trial with the stimulus's phonemes, by which the distributions are indexed."""
    phonemes, texts = trials["stimulus_phonemes"].values, trials["stimulus"].values
    if not (own := phonemes[texts == stimulus]).size:
        raise MisheardError(
            f"No trial has the stimulus {stimulus!r}. Write it as the input does, as in "
            f"{texts[0]!r}."
        )
    return int(np.argmax(phonemes == own[0]))


def _most_substituted(trials: xr.Dataset, distributions: xr.Dataset) -> int:
    firsts = np.unique(distributions["first_trial"].values)
    if not firsts.size:
        raise NothingToDraw("No trial was counted.")
    stimuli = pd.factorize(trials["stimulus_phonemes"].values)[0]
    substitutions = np.bincount(stimuli, trials["substitutions"].values)[stimuli[firsts]]
    fits = trials["phonemes"].values[firsts] <= MOST_POSITIONS
    return int(firsts[np.lexsort((substitutions, fits))[-1]])


def _stacked(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row's place in its column: correct, substitutions from the commonest, then deleted."""
    heard = rows["response_phoneme"]
    rows = rows.assign(
        x=rows["position"] - rows["position"].min(),
        outcome=np.select([heard == rows["stimulus_phoneme"], heard == INDEL], [0, 2], 1),
        share=rows["count"] / rows.groupby("position")["count"].transform("sum"),
    ).sort_values(["x", "outcome", "count"], ascending=[True, True, False])
    return rows.assign(top=rows.groupby("x")["share"].cumsum())
