"""Is information biased, and do its intervals cover? Simulated listeners, whose truth is known.

``python -m tests.verification.information`` prints the tables of docs/methods/information.md.
"""

import itertools

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import expit

from misheard import datasets, engine, lexicon
from misheard.engine.core.counts import with_design
from misheard.engine.studies.information_study import confusion_groups

CONSONANTS, VOWELS = list("ptkfTsSbdgvDzZmn"), list("iIE@aou^")
SYMBOLS = np.array([*CONSONANTS, *VOWELS, ""])
SYLLABLES = 8


def sentence_pool(size, rng):
    """Sentences of consonant-vowel syllables, and how easy each is in logits."""
    codes = np.empty((size, 2 * SYLLABLES), int)
    codes[:, ::2] = rng.integers(len(CONSONANTS), size=(size, SYLLABLES))
    codes[:, 1::2] = len(CONSONANTS) + rng.integers(len(VOWELS), size=(size, SYLLABLES))
    return codes, rng.normal(0, 0.7, size)


def listen(codes, ease, rng):
    """Each phoneme is heard with the trial's probability, and else replaced or missed."""
    heard = rng.random(codes.shape) < expit(ease + rng.normal(0, 0.7, len(codes)))[:, None]
    guesses = np.where(rng.random(codes.shape) < 0.5, sentence_pool(len(codes), rng)[0], -1)
    spelled = (SYMBOLS[x].tolist() for x in (codes, np.where(heard, codes, guesses)))
    stimuli, responses = (list(map("".join, rows)) for rows in spelled)
    return pd.DataFrame({"stimulus": stimuli, "response": responses})


def syllables(per_stimulus, correct, shape, rng):
    """Counts of 16 consonants whose errors tend to keep the features, and their probabilities."""
    labels = {"stimulus": CONSONANTS, "response": CONSONANTS}
    values = np.array([[f[x] for x in CONSONANTS] for f in lexicon.CONSONANT_FEATURES.values()])
    errors = 0.4 ** (values[:, :, None] != values[:, None]).sum(axis=0) * (1 - np.eye(16))
    truth = correct * np.eye(16) + (1 - correct) * errors / errors.sum(axis=1, keepdims=True)
    truth = truth if correct else np.full((16, 16), 1 / 16)
    counts = rng.multinomial(per_stimulus, truth, (*shape, 16))
    dims = ["subject", "condition"][: len(shape)]
    return xr.DataArray(counts, labels, [*dims, *labels]), xr.DataArray(truth, labels)


def syllable_accuracy(per_stimulus, correct, n_matrices, seed=0):
    """Each subject's bias and coverage. Where none are `correct`, nothing is heard."""
    made = syllables(per_stimulus, correct, [n_matrices], np.random.default_rng(seed))
    return _accuracy(*map(engine.transmitted_information, made))


def pooled_accuracy(per_stimulus, correct, n_studies, seed=0):
    """The same for conditions of 12 subjects."""
    counts, truth = syllables(per_stimulus, correct, [12, n_studies], np.random.default_rng(seed))
    groups, _ = confusion_groups(with_design(counts), xr.Dataset())
    found = groups["information_group"].rename(condition="subject")
    return _accuracy(found, engine.transmitted_information(truth))


def sentence_accuracy(per_subject, n_subjects, seed=0):
    """The same for like subjects, each with sentences of their own. All of them give the truth."""
    rng, size = np.random.default_rng(seed), per_subject * n_subjects
    table = listen(*sentence_pool(size, rng), rng)
    whole, each = (
        engine.sentence_information(
            datasets.read_trials(table.assign(subject=subject), phonemic="dectalk"),
            counts="aligned",
            costs="visual",
            rng=0,
        ).squeeze("condition")
        for subject in (0, np.arange(size) // per_subject)
    )
    return _accuracy(each, whole.squeeze("subject", drop=True))


def _accuracy(found, truth):
    truth = truth["relative"]
    percents = {
        "plain bias": found["relative"] - truth,
        "corrected bias": found["relative_corrected"] - truth,
        "coverage": (found["relative_low"] <= truth) & (truth <= found["relative_high"]),
    }
    return 100 * pd.DataFrame({k: v.mean("subject").to_series() for k, v in percents.items()})


if __name__ == "__main__":
    for n, correct in itertools.product((5, 10, 40), (0, 0.2, 0.6, 0.95)):
        cells = []
        for table in syllable_accuracy(n, correct, 2000), pooled_accuracy(n, correct, 300):
            for plain, corrected, coverage in table.iloc[0], table.loc[["voicing", "place"]].mean():
                cells.append(f"{plain:+.1f} → {corrected:+.1f} ({coverage:.0f}%)")
        print(f"| {n} trials, {correct:.0%} correct | {' | '.join(cells)} |")
    for n in 4, 16, 64:
        table = sentence_accuracy(n, 1000)
        parts = table.iloc[0], table.loc[["voicing", "place"]].mean()
        cells = [
            f"{plain:+.1f} → {corrected:+.1f} ({covered:.0f}%)"
            for plain, corrected, covered in parts
        ]
        print(f"| {n} sentences | {' | '.join(cells)} | | |")
