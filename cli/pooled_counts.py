"""Read the confusions that ``costs`` and ``visemes`` take: counted already, or typed responses."""

import inspect
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from .. import datasets, engine
from ..datasets.study.counts import Source
from ..lexicon import MisheardError
from .options.labels import Labels
from .options.reading import Counts

# No inventory of phonemes is larger.
MOST_LABELS = 250


def pooled_counts(
    files: list[Path], reading: Counts, labels: Labels, typed: bool | None
) -> xr.DataArray:
    """The files' counts. Those of typed responses are the learned channel's."""
    given = {name: value for name, value in vars(reading).items() if value}
    for_counts = given.keys() - inspect.signature(datasets.read_trials).parameters
    if for_counts or labels.alphabet or labels.label_map:
        if typed:
            raise MisheardError("The options for counts and labels do not apply with --typed.")
        typed = False
    if typed:
        return _learned(datasets.read_trials(files, **given))

    try:
        counts = datasets.read_confusions(files, pool=True, **vars(reading))
    except MisheardError:
        trials = None if typed is False else _trials_if_any(files, given)
        if trials is None or not _look_typed(trials["stimulus"].values, trials["response"].values):
            raise
        return _learned(trials)
    may_be_typed = typed is None and Source.of(counts).independent
    if may_be_typed and _look_typed(counts["stimulus"].values, counts["response"].values):
        trials = _trials_if_any(files, given)
        if trials is not None and trials.sizes["trial"] == counts.sum():
            return _learned(trials)
    return counts


def _trials_if_any(files: list[Path], options: dict) -> xr.Dataset | None:
    try:
        return datasets.read_trials(files, **options)
    except MisheardError:  # so these are no typed responses, and the other reading stands
        return None


def _look_typed(stimuli: Collection[str], responses: Collection[str]) -> bool:
    """Whether the stimuli are sentences or very many, or words that drew many other words."""
    said, heard = (
        {text.casefold().strip() for text in pd.unique(np.asarray(texts)) if isinstance(text, str)}
        for texts in (stimuli, responses)
    )
    if len(said) > MOST_LABELS or np.median([len(text.split()) for text in said]) > 2:
        return True
    return bool(np.median(list(map(len, said))) > 2) and len(heard - said) > max(len(said) / 2, 10)


def _learned(trials: xr.Dataset) -> xr.DataArray:
    channel = engine.fit_channel(trials)
    if not channel.learned:
        raise MisheardError(
            "The responses are no closer to their own stimuli than to others, so they show no "
            "confusions. Check the columns that --stimulus and --response name."
        )
    counted = (
        f"The learned channel counted the phonemes of {trials.sizes['trial']:,} typed responses."
    )
    notes = "\n".join([*trials.attrs["notes"].splitlines(), counted])
    return channel.counts(trials).assign_attrs(notes=notes)
