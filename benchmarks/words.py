"""The table of word scores, and boundary errors."""

import pandas as pd

from misheard import datasets, engine

from .sources import shared


def real_trials(name):
    table = pd.read_csv(shared(f"sentences/{name}"), keep_default_na=False, dtype=str)
    return datasets.read_trials(table[["stimulus", "response"]].assign(item=range(len(table))))


class Words:
    params = ["shan2022.csv", "crowdspeech.csv"]
    param_names = ["data"]

    def setup(self, data):
        self.trials = real_trials(data)
        few = self.trials.isel(trial=slice(10))
        engine.word_table(few), engine.boundary_errors(few)

    def time_word_table(self, data):
        engine.word_table(self.trials)

    def peakmem_word_table(self, data):
        engine.word_table(self.trials)

    def time_boundary_errors(self, data):
        engine.boundary_errors(self.trials)
