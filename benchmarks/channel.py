"""The learned channel: its fit, its counts and its likelihoods."""

import pandas as pd

from misheard import engine

from .studies import TRACKED_SETS, sentence_trials


class Channel:
    params, param_names = TRACKED_SETS, ["data"]
    timeout = 600

    def setup(self, data):
        self.trials = sentence_trials(data)
        self.stimuli = pd.unique(self.trials.stimulus_phonemes.values)[:50]
        self.responses = pd.unique(self.trials.response_phonemes.values)[:1000]
        self.channel = engine.fit_channel(self.trials)
        self.channel.counts(self.trials.isel(trial=slice(10)))

    def time_fit(self, data):
        engine.fit_channel(self.trials)

    def time_counts(self, data):
        self.channel.counts(self.trials)

    def time_log_likelihood(self, data):
        self.channel.log_likelihood(self.stimuli, self.responses)
