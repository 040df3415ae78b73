"""Transmitted information, SINFA, contrasts and the measures of single phonemes."""

import numpy as np
import xarray as xr

from misheard import datasets, engine

from .sources import shared
from .studies import phonemic_trials


class Matrices:
    params = ["uiuc_listeners", "1,000 simulated listeners"]
    param_names = ["data"]

    def setup(self, data):
        if data == "uiuc_listeners":
            self.counts = datasets.read_confusions(shared("confusions/uiuc_listeners.csv"))
        else:
            self.counts = engine.simulate_listeners(1000, rng=0).counts
        engine.transmitted_information(self.counts[:1])
        engine.entropy(self.counts[:1])

    def time_transmitted_information(self, data):
        engine.transmitted_information(self.counts)

    def time_entropy(self, data):
        engine.entropy(self.counts)

    def time_sinfa(self, data):
        engine.sinfa(self.counts)

    def time_phoneme_scores(self, data):
        engine.phoneme_scores(self.counts)


class Sentences:
    params = ["shan2022", "20,000 simulated trials"]
    param_names = ["data"]

    def setup(self, data):
        if data == "shan2022":
            self.trials = datasets.read_trials(shared("sentences/shan2022.csv"))
            self.sides = "natural", "audio-only"
        else:
            table = phonemic_trials(20_000).assign(condition=["A", "B"] * 10_000)
            self.trials, self.sides = datasets.read_trials(table, phonemic="dectalk"), ("B", "A")
        engine.sentence_information(self.trials.isel(trial=slice(10)), rng=0)

    def time_sentence_information(self, data):
        engine.sentence_information(self.trials, rng=0)

    def peakmem_sentence_information(self, data):
        engine.sentence_information(self.trials, rng=0)

    def time_feature_contrast(self, data):
        engine.feature_contrast(self.trials, ("place", "voicing"), *self.sides, rng=0)

    def time_phoneme_table(self, data):
        engine.phoneme_table(self.trials)


class Contrasts:
    params = [[1500], ["conditions", "groups"]]
    param_names = ["subjects", "between"]

    def setup(self, subjects, between):
        values = np.random.default_rng(0).normal(size=(subjects, 2, 20))
        labels = {"condition": ["A", "B"], "group": ("subject", ["x", "y"] * (subjects // 2))}
        self.values = xr.DataArray(values, labels, ["subject", "condition", "measure"])
        self.sides = {"conditions": "BA", "groups": "yx"}[between]

    def time_contrast(self, subjects, between):
        engine.contrast(self.values, *self.sides, rng=0)


class Thresholds:
    """A whole study with curves along a numeric condition, and their crossed contrasts."""

    def setup(self):
        path = shared("sentences/shan2022.csv")
        self.trials = datasets.read_trials(
            path, condition=["condition", "snr"], keywords="capitals"
        )
        self.time_analyze_sentences()

    def time_analyze_sentences(self):
        engine.analyze_sentences(self.trials, n_resamples=99, rng=0)
