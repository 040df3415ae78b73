"""Sentence studies to time: simulated ones, at the paper's size by default, and the real sets."""

import json
import re

import numpy as np
import pandas as pd

from misheard import datasets, engine, lexicon

from .sources import shared

SENTENCE_SETS = ["paper size", "clarity", "shan2022", "eccc", "crowdspeech"]
# Short sentences with many responses each, and long ones with few.
TRACKED_SETS = ["paper size", "crowdspeech"]


def sentence_trials(name):
    """The trials of one of `SENTENCE_SETS`: the first is simulated, and the others are real."""
    if name == "paper size":
        return datasets.read_trials(phonemic_trials(), phonemic="dectalk")
    return datasets.read_trials(shared(f"sentences/{name}.csv"))


def phoneme_strings(count, mean_length, rng, symbols=lexicon.SYMBOLS):
    """Distinct random strings, with lengths as skewed as those of real sentences."""
    strings = {}
    while len(strings) < count:
        ends = np.cumsum(1 + rng.gamma(4, (mean_length - 0.5) / 4, count).astype(int))
        text = "".join(rng.choice(list(symbols), ends[-1]))
        strings |= dict.fromkeys(text[a:b] for a, b in zip([0, *ends], ends, strict=False))
    return list(strings)[:count]


def phonemic_trials(n_responses=12_291, n_stimuli=100, seed=0):
    """Responses unrelated to their stimuli, from subjects who each get up to 100 sentences."""
    rng = np.random.default_rng(seed)
    stimuli = np.array(phoneme_strings(n_stimuli, 21, rng), object)
    return _table(
        stimuli[np.arange(n_responses) % n_stimuli], phoneme_strings(n_responses, 14, rng)
    )


def typed_trials(n_responses=12_291, n_stimuli=100):
    """Simulated lipreaders' typed words, in answer to the first of the Harvard sentences."""
    sentences = json.loads(shared("sentences/harvard_sentences.json").read_bytes())["data"]
    stimuli = np.resize(np.array(sentences[:n_stimuli], object), n_responses)
    return _table(stimuli, engine.simulate_lipreading(stimuli, rng=0))


def garbled_trials(n_stimuli, n_words, per_subject):
    """One response to each of some random texts. A fifth of its words are wrong, and 15% lost."""
    rng = np.random.default_rng(0)
    text = " ".join(json.loads(shared("sentences/harvard_sentences.json").read_bytes())["data"])
    words = np.array(re.findall("[a-z']+", text.lower()), object)
    said, guessed = rng.choice(words, (2, n_stimuli, n_words))
    fate = rng.random(said.shape)
    heard = np.select([fate < 0.2, fate < 0.85], [guessed, said], "")
    stimuli, responses = ([" ".join(filter(None, row)) for row in side] for side in (said, heard))
    return _table(stimuli, responses, per_subject)


def _table(stimuli, responses, per_subject=100):
    subjects = np.arange(len(stimuli)) // per_subject
    return pd.DataFrame({"subject": subjects, "stimulus": stimuli, "response": responses})
