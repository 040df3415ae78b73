"""Measures of single phonemes, for the user's own models."""

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ...datasets.study.counts import Source
from ...datasets.study.design import along_trial
from ...lexicon.inventory import INDEL
from ..alignment.presets import CostsLike
from ..alignment.sentence_pairs import Pairs
from ..core.counts import checked_counts
from ..kernels.columns import DELETION

OPERATIONS = ["correct", "substitution", "deletion", "insertion"]


def phoneme_scores(counts: xr.DataArray) -> xr.Dataset:
    """Hit rate, precision and F1 of each stimulus, in each matrix of `counts`.

    From alignments, a deletion is a miss and an insertion is a false alarm.

    Returns
    -------
    xarray.Dataset
        On (..., stimulus): how often it was ``presented`` and ``reported``, its ``hits``,
        ``hit_rate`` (hits / presented), ``precision`` (hits / reported) and their harmonic mean
        ``f1``.

    Examples
    --------
    >>> counts = xr.DataArray([[6, 4], [0, 10]], {"stimulus": ["p", "b"], "response": ["p", "b"]})
    >>> scores = phoneme_scores(counts).sel(stimulus="p")
    >>> scores.hit_rate.item(), scores.precision.item(), scores.f1.item()
    (0.6, 1.0, 0.75)
    """
    values = checked_counts(counts).astype(counts.dtype, copy=False)
    counts = counts.transpose(..., "stimulus", "response")
    stimuli = counts.get_index("stimulus")
    own = counts.get_index("response").get_indexer(stimuli)
    is_phoneme = (stimuli != INDEL) | (not Source.of(counts).from_sentences)
    is_response = is_phoneme & (own >= 0)
    presented = values.sum(axis=-1) * is_phoneme
    reported = values.sum(axis=-2)[..., own] * is_response
    hits = values[..., np.arange(len(own)), own] * is_response
    scores = {"presented": presented, "reported": reported, "hits": hits}
    totals = {"hit_rate": presented, "precision": reported, "f1": (presented + reported) / 2}
    scores |= {name: hits / np.where(total, total, np.nan) for name, total in totals.items()}
    frame = counts.isel(response=0, drop=True)
    return xr.Dataset({name: (frame.dims, x) for name, x in scores.items()}, frame.coords)


def phoneme_table(trials: xr.Dataset, *, costs: CostsLike = "visual") -> pd.DataFrame:
    """A row for each column of each trial's alignment, for mixed models: ``phonemes.csv``.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    costs
        A preset's name, a cost file or a `Costs`.

    Returns
    -------
    pandas.DataFrame
        ``trial`` (its row in ``trials.csv``, from 1), subject, conditions and ``stimulus``; the
        ``word``, ``word_number``, ``position``, ``position_in_word`` and ``stress`` of the stimulus
        phoneme, which an insertion lacks; both phonemes, the ``operation`` and its ``cost``. The
        first indel of a run bears the cost of opening it, so a trial's costs add up to its own.

    Examples
    --------
    >>> trials = datasets.read_trials(pd.DataFrame({"stimulus": ["a pit"], "response": ["bits"]}))
    >>> columns = ["word", "position", "stimulus_phoneme", "response_phoneme", "operation", "cost"]
    >>> phoneme_table(trials, costs="viseme")[columns]
      word  position stimulus_phoneme response_phoneme     operation  cost
    0    a         1                x                -      deletion     1
    1  pit         2                p                b  substitution     1
    2  pit         3                I                I       correct     0
    3  pit         4                t                t       correct     0
    4  NaN      <NA>                -                s     insertion     1
    """
    trials = along_trial(trials)
    aligned = Pairs.of(trials, costs).align()
    columns, prices = aligned.columns, aligned.pairs.costs
    trial = np.repeat(np.arange(len(columns.offsets) - 1), np.diff(columns.offsets))
    operation = aligned.operations[columns.stimulus, columns.response]
    continues = np.r_[False, (operation[1:] == operation[:-1]) & (trial[1:] == trial[:-1])]
    units = prices.column_units[columns.stimulus, columns.response]
    units += prices.prices.gap_open * ((operation >= DELETION) & ~continues)

    # Which phoneme of the distinct stimuli each column holds, or -1 for an insertion. Stimuli
    # that sound alike are aligned as one, but have their own words and stress.
    texts = [trials[f"stimulus_{name}"].values for name in ("phonemes", "words", "stress")]
    stimulus = (
        pd.DataFrame(np.column_stack(texts)).groupby([0, 1, 2], sort=False).ngroup().to_numpy()
    )
    first_trial = np.unique(stimulus, return_index=True)[1]
    offsets = np.r_[
        0, np.cumsum(np.diff(aligned.pairs.stimuli.offsets)[aligned.pairs.stimulus[first_trial]])
    ]
    said = columns.stimulus != len(prices.symbols)
    before = np.r_[0, np.cumsum(said)]
    shift = offsets[stimulus] - before[columns.offsets[:-1]]
    source = np.where(said, before[:-1] + shift[trial], -1)

    places = _places(trials, aligned.pairs, first_trial, offsets)
    ours = {name: x.take(source, allow_fill=True) for name, x in places.items()}
    ours["stimulus_phoneme"] = pd.Categorical.from_codes(columns.stimulus, aligned.labels)
    ours["response_phoneme"] = pd.Categorical.from_codes(columns.response, aligned.labels)
    ours["operation"] = pd.Categorical.from_codes(operation, OPERATIONS)
    ours["cost"] = prices.from_units(units)

    theirs = [("subject", trials["subject"].values)]
    if "group" in trials:
        theirs.append((trials["group"].attrs.get("column", "group"), trials["group"].values))
    theirs += (datasets.factors(trials) or {"condition": trials["condition"].values}).items()
    theirs.append(("stimulus", trials["stimulus"].values))
    table: dict = {"trial": trial + 1}
    for name, values in theirs:
        while name in table or name in ours:
            name += "_input"
        table[name] = pd.Categorical(values)[trial]
    return pd.DataFrame(table | ours, copy=False)


def _places(trials: xr.Dataset, pairs: Pairs, first_trial: np.ndarray, offsets: np.ndarray) -> dict:
    """Where each phoneme of the distinct stimuli stands, as arrays that allow missing values."""
    index = np.arange(offsets[-1])
    sentence_start = np.repeat(offsets[:-1], np.diff(offsets))
    aligned_start = np.repeat(pairs.stimuli.offsets[pairs.stimulus[first_trial]], np.diff(offsets))
    ends_word = pairs.stimuli.ends_word[aligned_start + index - sentence_start]
    starts_word = np.roll(ends_word, 1) | (index == sentence_start)
    word = np.cumsum(starts_word) - 1
    spoken = " ".join(trials["stimulus_words"].values[first_trial]).split()
    stress = "".join(trials["stimulus_stress"].values[first_trial])
    numbers = {
        "word_number": word - word[sentence_start] + 1,
        "position": index - sentence_start + 1,
        "position_in_word": index - np.flatnonzero(starts_word)[word] + 1,
        "stress": list(map(int, stress)) or [None] * len(index),
    }
    return {"word": pd.Categorical(spoken)[word]} | {
        name: pd.array(values, "Int16") for name, values in numbers.items()
    }
