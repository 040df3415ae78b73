"""Simulating lipreaders' responses."""

import json

import numpy as np

from misheard import datasets, engine

from .sources import shared


class SimulateLipreading:
    params = [["everyday", "harvard"], [100_000]]
    param_names = ["sentences", "trials"]

    def setup(self, sentences, trials):
        if sentences == "everyday":
            texts = list(datasets.read_lines(datasets.example_path("sentences")))
        else:
            texts = json.loads(shared("sentences/harvard_sentences.json").read_bytes())["data"]
        self.stimuli = np.resize(np.array(texts, object), trials)
        engine.simulate_lipreading(texts, rng=0)

    def time_simulate_lipreading(self, sentences, trials):
        engine.simulate_lipreading(self.stimuli, rng=0)
