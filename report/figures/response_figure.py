"""One sentence's response distribution (Bernstein et al. 1994, III.A)."""

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from ... import datasets
from ...lexicon import MisheardError
from ...lexicon.inventory import INDEL
from ..phonemes import shown
from ..wording import counted
from . import canvas
from .canvas import BLUE, ORANGE, PALE, SMALL, WIDE, NothingToDraw, styled

MOST_POSITIONS = 36
LEAST_NAMED = 0.05  # the smallest share with room for its phoneme
OUTCOMES = {"Correct": BLUE, "Substituted, by the phoneme shown": ORANGE, "Deleted": PALE}


@styled
def plot_responses(
    study: xr.DataTree,
    *,
    stimulus: str | None = None,
    start: int = 1,
    alphabet: str = "ipa",
    ax: Axes | None = None,
) -> Axes:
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
    trials, every = datasets.results(study, "trials"), datasets.results(study, "distributions")
    first = _most_substituted(trials, every) if stimulus is None else _first_trial(trials, stimulus)
    own = every["first_trial"].values == first
    rows = pd.DataFrame({name: column.values[own] for name, column in every.items()})
    rows = rows.loc[rows["position"].between(start, start + MOST_POSITIONS - 1)]
    if rows.empty:
        raise NothingToDraw(f"No response to the stimulus was counted from position {start} on.")
    rows = _stacked(rows)
    said = rows.groupby("x")["stimulus_phoneme"].first()

    ax = canvas.axes(ax, min(WIDE, max(3.8, 0.6 * len(said))), 2.3)
    key = {
        name: ax.add_collection(_bars(rows.loc[rows["outcome"] == outcome], colour))
        for outcome, (name, colour) in enumerate(OUTCOMES.items())
    }
    named = rows.loc[(rows["outcome"] == 1) & (rows["share"] >= LEAST_NAMED)]
    heard = shown(study, named["response_phoneme"], alphabet)
    for x, y, text in zip(named["x"], named["top"] - named["share"] / 2, heard, strict=True):
        ax.text(x, y, canvas.plain(text, 5), ha="center", va="center_baseline", fontsize=SMALL)

    canvas.label_columns(ax, shown(study, said, alphabet))
    responses = counted(np.bincount(rows["x"], rows["count"]).max(), "response")
    whole = trials["phonemes"].values[first]
    sentence = canvas.plain(trials["stimulus"].values[first], 70)
    ax.set_xlabel(f"“{sentence}”, {responses}" + canvas.left_out(len(said), whole, "phonemes"))
    ax.set(ylabel="Responses (%)", ylim=(0, 1))
    ax.set_yticks([0, 0.5, 1], ["0", "50", "100"])
    canvas.legend(ax, key)
    return ax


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


def _bars(rows: pd.DataFrame, colour: str) -> PolyCollection:
    corners = [
        [(x - 0.45, top - share), (x + 0.45, top - share), (x + 0.45, top), (x - 0.45, top)]
        for x, top, share in zip(rows["x"], rows["top"], rows["share"], strict=True)
    ]
    return PolyCollection(corners, facecolors=colour, edgecolors="white", linewidths=0.3)
