"""Cost tables: presets, files, labels, scaling, visemes and the sweep."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from scipy.spatial.distance import pdist, squareform

from misheard import datasets, engine, lexicon

from .sources import shared


def simulated_distances(size):
    rng = np.random.default_rng(0)
    distances = pdist(rng.normal(size=(size, 4)))
    return squareform(distances * rng.lognormal(0, 0.1, len(distances)))


class Presets:
    params = ["visual"]

    def setup(self, name):
        self.folder = tempfile.TemporaryDirectory()
        self.table = engine.load_costs(name).to_dataset()
        self.path = datasets.write_cost_file(self.table, Path(self.folder.name, "costs.csv"))

    def teardown(self, name):
        self.folder.cleanup()

    def time_build(self, name):
        from misheard.engine.alignment import presets

        getattr(presets, name)()

    def time_load_cost_file(self, name):
        engine.load_costs(self.path)


class Scaling:
    params = [100]

    def setup(self, size):
        self.apart = simulated_distances(size)
        engine.scale(simulated_distances(5))

    def time_scale(self, size):
        engine.scale(self.apart, dimensions=4)


class Confusions:
    params = ["simulated", "uiuc_listeners.csv"]

    def setup(self, name):
        if name == "simulated":
            labels = {"stimulus": list(lexicon.SYMBOLS), "response": list(lexicon.SYMBOLS)}
            self.counts = xr.DataArray(np.rint(100 * np.exp(-simulated_distances(45))), labels)
        else:
            self.counts = datasets.read_confusions(shared(f"confusions/{name}"))
        engine.phoneme_space(self.counts)

    def time_label_phonemes(self, name):
        lexicon.label_phonemes(self.counts.stimulus.values, self.counts.response.values)

    def time_phoneme_space(self, name):
        engine.phoneme_space(self.counts)

    def time_derive_costs(self, name):
        engine.derive_costs(self.counts)

    def time_find_visemes(self, name):
        engine.find_visemes(self.counts)


class Sweep:
    params = ["clarity"]

    def setup(self, name):
        rows = pd.read_csv(shared(f"sentences/{name}.csv"), dtype=str, keep_default_na=False)
        self.trials = datasets.read_trials(rows[["stimulus", "response"]])
        engine.sweep_gap_open(self.trials, max_phonemes=20)

    def time_sweep_gap_open(self, name):
        engine.sweep_gap_open(self.trials)
