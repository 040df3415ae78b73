"""The comparator, the permutation test and the whole sentence study."""

import pandas as pd

from misheard import datasets, engine

from .studies import TRACKED_SETS, garbled_trials, sentence_trials


class OnSentences:
    params, param_names = TRACKED_SETS, ["data"]
    timeout = 600


class AllPairs(OnSentences):
    """100 stimuli against every distinct response."""

    def setup(self, data):
        trials = sentence_trials(data)
        self.stimuli = pd.unique(trials.stimulus_phonemes.values)[:100]
        self.responses = pd.unique(trials.response_phonemes.values)
        self.time_distances(data)
        engine.align_all(self.stimuli[:1], self.responses)

    def time_distances(self, data):
        engine.distances(self.stimuli, self.responses)

    def time_align_all(self, data):
        engine.align_all(self.stimuli, self.responses)

    def peakmem_align_all(self, data):
        self.time_align_all(data)


class Study(OnSentences):
    def setup(self, data):
        self.trials = sentence_trials(data)
        engine.analyze_sentences(self.trials.isel(trial=slice(300)), n_resamples=2, rng=0)

    def time_align(self, data):
        engine.align(self.trials)

    def time_permutation_test(self, data):
        engine.permutation_test(self.trials, n_resamples=1000, rng=0)

    def time_analyze_sentences(self, data):
        engine.analyze_sentences(self.trials, rng=0)

    def peakmem_analyze_sentences(self, data):
        self.time_analyze_sentences(data)


class LongPairs:
    def setup(self):
        self.trials = datasets.read_trials(garbled_trials(20, 500, 20))
        engine.permutation_test(self.trials.isel(trial=slice(2)), n_resamples=2, rng=0)

    def time_permutation_test(self):
        engine.permutation_test(self.trials, rng=0)


class OnePair:
    params, param_names = [20, 2000], ["phonemes"]

    def setup(self, phonemes):
        self.pair = "pata" * (phonemes // 4), "bad" * (phonemes // 4)
        self.time_list_alignments(phonemes)
        self.time_distances(phonemes)

    def time_distances(self, phonemes):
        engine.distances(*self.pair)

    def time_list_alignments(self, phonemes):
        engine.list_alignments(*self.pair)
