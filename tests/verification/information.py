"""Do contrasts and intervals keep their promises? Simulated listeners, whose truth is known.

Run ``python -m tests.verification.information [STUDIES]``, which prints the tables of
docs/methods/contrasts.md and docs/methods/information.md.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import expit

from misheard import datasets, engine, lexicon

CONSONANTS, VOWELS = list("ptkfTsSbdgvDzZmn"), list("iIE@aou^")
SYMBOLS = np.array([*CONSONANTS, *VOWELS, ""])
SYLLABLES = 8
WHOLES = ["consonants", "vowels"]


class Design(NamedTuple):
    """`sentences` is how many a subject hears in each of two conditions."""

    subjects: int = 12
    sentences: tuple[int, int] = (16, 16)
    dealing: str = "at random"
    between: bool = False
    missing: float = 0
    effect: float = 0


DESIGNS = {
    "6 subjects": Design(6),
    "12 subjects": Design(),
    "30 subjects": Design(30),
    "12 subjects, the same sentences in both conditions": Design(dealing="same"),
    "16 subjects, a quarter missing a condition": Design(16, missing=0.25),
    "12 subjects, 8 sentences against 32": Design(sentences=(8, 32)),
    "8 subjects against 8 others": Design(16, between=True),
    "12 subjects, two counterbalanced lists": Design(dealing="counterbalanced"),
    "12 subjects, a fixed list for each condition": Design(dealing="fixed"),
    "12 subjects, a planted difference of 0.8 logits": Design(effect=0.8),
}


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


def simulate(design, rng):
    """Trials in which subjects and sentences differ, and B is `effect` logits easier than A."""
    in_a, total = design.sentences[0], sum(design.sentences)
    codes, ease = sentence_pool(total, rng)
    rows = []
    for subject in range(design.subjects):
        order = {
            "at random": rng.permutation(total),
            "same": np.arange(total) % in_a,
            "counterbalanced": np.roll(np.arange(total), in_a * subject),
            "fixed": np.arange(total),
        }[design.dealing]
        lists = dict(enumerate(np.split(order, [in_a])))
        if design.between or subject < design.missing * design.subjects:
            del lists[subject % 2]
        ability = rng.normal(0.3, 0.6) + rng.normal(0, 0.15, 2) + [0, design.effect]
        rows += [(subject, c, k, ability[c] + ease[k]) for c in lists for k in lists[c]]
    subject, condition, sentence, logit = map(np.array, zip(*rows, strict=True))
    table = listen(codes[sentence], logit, rng)
    return table.assign(subject=subject, condition=np.array(["A", "B"])[condition])


def contrasts(design, n_studies, seed=0):
    """B less A in many simulated studies, for percent correct, each feature and a feature gain."""
    rng = np.random.default_rng(seed)
    # The studies are aligned as one, and then each becomes a measure of the same subjects.
    table = pd.concat({k: simulate(design, rng) for k in range(n_studies)}, names=["study", "row"])
    table["subject"] += design.subjects * table.index.get_level_values("study")
    found = engine.sentence_information(datasets.read_trials(table, phonemic="dectalk"), rng=rng)
    measures = found["relative_corrected"].to_dataset("feature")
    measures["place - voicing"] = measures["place"] - measures["voicing"]
    right = (found["count"] * (1 - found["error_rate"])).sel(feature=WHOLES).sum("feature")
    measures["correct"] = right / found["count"].sel(feature=WHOLES).sum("feature")
    values = measures.drop_vars("subject").to_dataarray("measure")
    values = values.coarsen(subject=design.subjects).construct(subject=("study", "subject"))
    return engine.contrast(values, "B", "A", n_resamples=999, rng=rng)


def rates(found, truth=0):
    """Percent of contrasts with p < .05, and of intervals that cover the truth."""
    covers = (found["difference_low"] <= truth) & (truth <= found["difference_high"])
    return 100 * (found["p_value"] < 0.05).mean().item(), 100 * covers.mean().item()


def syllable_accuracy(per_stimulus, correct, n_matrices, seed=0):
    """Bias and coverage for 16 consonants whose errors tend to keep the features."""
    rng, labels = np.random.default_rng(seed), {"stimulus": CONSONANTS, "response": CONSONANTS}
    values = np.array([[f[x] for x in CONSONANTS] for f in lexicon.CONSONANT_FEATURES.values()])
    errors = 0.4 ** (values[:, :, None] != values[:, None]).sum(axis=0) * (1 - np.eye(16))
    truth = correct * np.eye(16) + (1 - correct) * errors / errors.sum(axis=1, keepdims=True)
    counts = rng.multinomial(per_stimulus, truth, (n_matrices, 16))
    found = engine.transmitted_information(xr.DataArray(counts, labels, ["subject", *labels]))
    return _accuracy(found, engine.transmitted_information(xr.DataArray(truth, labels)))


def sentence_accuracy(per_subject, n_subjects, seed=0):
    """The same for like subjects, each with sentences of their own. All of them give the truth."""
    rng, size = np.random.default_rng(seed), per_subject * n_subjects
    table = listen(*sentence_pool(size, rng), rng)
    whole, each = (
        engine.sentence_information(
            datasets.read_trials(table.assign(subject=subject), phonemic="dectalk"), rng=0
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


def main(n_studies=1000):
    print("| Design | p < .05 | Coverage | Overall information: p < .05 | Coverage |")
    print("|---|---|---|---|---|")
    for name, design in DESIGNS.items():
        found = contrasts(design, n_studies)
        truth = found["difference"].mean("study") * bool(design.effect)
        parts = [found.drop_sel(measure=WHOLES), found.sel(measure=WHOLES)]
        if design.effect:
            parts[0] = parts[0].drop_sel(measure="place - voicing")
        cells = [x for part in parts for x in rates(part, truth.sel(measure=part["measure"]))]
        print(f"| {name} | " + " | ".join(f"{x:.1f}%" for x in cells) + " |", flush=True)

    samples = {
        f"{n} trials a consonant, {correct:.0%} correct": syllable_accuracy(n, correct, 4000)
        for n in (10, 40)
        for correct in (0.2, 0.6, 0.95)
    }
    samples |= {f"{n} sentences": sentence_accuracy(n, 2000) for n in (4, 16, 64)}
    print("\n| Sample | Measure | Plain bias | Corrected bias | Coverage |\n|---|---|---|---|---|")
    for name, table in samples.items():
        parts = {"overall": table.iloc[0], "voicing, place": table.loc[["voicing", "place"]].mean()}
        for measure, (plain, corrected, coverage) in parts.items():
            print(f"| {name} | {measure} | {plain:+.1f} | {corrected:+.1f} | {coverage:.1f}% |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
