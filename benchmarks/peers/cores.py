"""Two cores against one."""

from functools import partial
from unittest.mock import patch

import pandas as pd
import xarray as xr
from numba.core import config

from misheard import engine

from ..studies import sentence_trials
from .contest import Contest


def on(cores, function):
    with patch.object(config, "NUMBA_NUM_THREADS", cores):
        return function()


def contest(work, data, function):
    sides = partial(on, 2, function), partial(on, 1, function)
    return Contest(f"{work}, two cores", data, "our one core", 1.8, *sides, xr.testing.assert_equal)


def contests():
    for name in ["paper size", "clarity", "crowdspeech"]:
        try:
            trials = sentence_trials(name)
        except NotImplementedError:
            continue
        stimuli, responses = (
            pd.unique(trials[f"{s}_phonemes"].values) for s in ("stimulus", "response")
        )
        yield contest("All-pairs cost", name, partial(engine.distances, stimuli[:100], responses))
        test = partial(engine.permutation_test, trials, n_resamples=10_000, rng=0)
        yield contest("10,000 permutations", name, test)
    counts = engine.simulate_listeners(1000, rng=0).counts
    for objective in ["likelihood", "correlation"]:
        fit = partial(engine.fit_choice, counts, objective=objective)
        yield contest(f"Choice fits, {objective}", "3,000 simulated", fit)
