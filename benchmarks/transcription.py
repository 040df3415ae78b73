"""Text to phonemes, and word scores."""

import random
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from misheard import datasets, engine, lexicon

from .sources import shared

DATA = ["shan2022.csv", "crowdspeech.csv", "simulated"]


def simulated_texts(count=200_000, seed=0):
    """Stimuli of seven dictionary words, and responses that keep each word half of the time."""
    rng = random.Random(seed)
    words = rng.sample(sorted(lexicon.dictionary_words()), 5_000)
    stimuli = [rng.choices(words, k=7) for _ in range(500)]
    said = rng.choices(stimuli, k=count)
    heard = [[rng.choice([word, rng.choice(words)]) for word in text] for text in said]
    return pd.DataFrame({"stimulus": map(" ".join, said), "response": map(" ".join, heard)})


def texts(data):
    if data == "simulated":
        table = simulated_texts()
    else:
        table = pd.read_csv(shared(f"sentences/{data}"), keep_default_na=False)
    return xr.Dataset(
        {name: ("trial", table[name].to_numpy(object)) for name in ("stimulus", "response")}
    )


class Transcription:
    params, param_names = DATA, ["data"]

    def setup(self, data):
        self.texts = texts(data)
        self.lines = self.texts.response.values.tolist()
        self.trials = datasets.add_phonemes(self.texts)

    def time_transcribe_lines(self, data):
        list(lexicon.Transcriber().transcribe_lines(self.lines))

    def time_transcribe_lines_to_stressed_ipa(self, data):
        list(lexicon.Transcriber().transcribe_lines(self.lines, alphabet="ipa", stress=True))

    def time_add_phonemes(self, data):
        datasets.word_notes(datasets.add_phonemes(self.texts))

    def peakmem_add_phonemes(self, data):
        datasets.add_phonemes(self.texts)

    def time_score_words(self, data):
        engine.score_words(self.trials)

    def time_score_words_by_every_rule(self, data):
        engine.score_words(self.trials, rules=lexicon.RULES)

    def peakmem_score_words(self, data):
        engine.score_words(self.trials)


class Alphabets:
    params, param_names = lexicon.ALPHABETS, ["alphabet"]

    def setup(self, alphabet):
        # More words than the caches hold, so that repeats are timed as the first run is.
        self.dectalk = list(lexicon.dictionary_words().values())
        self.written = [lexicon.convert(word, alphabet) for word in self.dectalk]

    def time_convert(self, alphabet):
        for word in self.dectalk:
            lexicon.convert(word, alphabet)

    def time_parse_phonemes(self, alphabet):
        for word in self.written:
            lexicon.parse_phonemes(word, alphabet)


class NarrowTranscriptions:
    def setup(self):
        words = list(lexicon.dictionary_words().values())[::5]
        broad = [lexicon.convert(word, "ipa") for word in words]
        narrow = [word.replace("t", "ɾ").replace("p", "pʰ") for word in broad]
        self.texts = xr.Dataset({"stimulus": ("trial", broad), "response": ("trial", narrow)})

    def time_add_phonemes(self):
        datasets.add_phonemes(self.texts, phonemic="ipa")


class Prediction:
    params, param_names = [1, 5_000], ["words"]

    def setup(self, words):
        letters = np.random.default_rng(0).choice(list("aeioubdklmnprst"), (words, 7))
        self.words = ["".join(word) for word in letters]
        lexicon.predict_pronunciations(["warm"])

    def time_predict_pronunciations(self, words):
        lexicon.predict_pronunciations(self.words)


class Files:
    def setup(self):
        self.folder = tempfile.TemporaryDirectory()
        self.dictionary = Path(lexicon.__file__).parent / "data" / "cmudict.dict"
        self.transcriber = lexicon.Transcriber()
        self.transcriber.transcribe_many(
            [f"zq{word}" for word in list(lexicon.dictionary_words())[:1000]]
        )
        self.words, self.acceptable = (Path(self.folder.name, name) for name in ("w.csv", "a.csv"))
        words = datasets.words_table(self.transcriber)
        words.to_csv(self.words, index=False)
        pd.DataFrame({"target": words.word, "acceptable": "a, b"}).to_csv(
            self.acceptable, index=False
        )

    def teardown(self):
        self.folder.cleanup()

    def time_read_a_whole_dictionary(self):
        datasets.read_lexicon(self.dictionary)

    def time_read_words_csv(self):
        datasets.read_lexicon(self.words)

    def time_read_acceptable(self):
        datasets.read_acceptable(self.acceptable)

    def time_read_corpus(self):
        list(datasets.read_corpus(self.dictionary).texts)

    def time_words_table(self):
        datasets.words_table(self.transcriber)

    def time_dictionary_words(self):
        lexicon.dictionary_words()


def timeraw_first_transcription():
    return "from misheard import lexicon; lexicon.transcribe('A few mintues with a zorp.')"
