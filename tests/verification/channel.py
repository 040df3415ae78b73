"""The tables of docs/channel.md. Name some, such as `planted`, to print only those."""

import json
import sys
from functools import cache

import numpy as np
import pandas as pd
import xarray as xr

from misheard import datasets, engine, lexicon
from misheard.engine.alignment.comparison import Comparison
from misheard.engine.alignment.presets import IS_VOWEL, PRESETS, visual
from misheard.engine.alignment.sentence_pairs import Pairs
from misheard.engine.channel.confusions import confusions_group
from misheard.engine.channel.evidence import choose_preset
from misheard.engine.channel.expected import PairCounts
from misheard.engine.simulation.planted import plant_confusions

from ..real_data import SHARED
from .calibration import measure_steps, with_visual
from .costs import sentence_set, show

SIZE = len(lexicon.SYMBOLS)
OTHER = ~np.eye(SIZE, dtype=bool)
COMMONER = ~np.isin(lexicon.SYMBOLS, list("|LMN"))
CONFUSABLE = (IS_VOWEL[:, None] == IS_VOWEL) & OTHER & COMMONER & COMMONER[:, None]
WORD_SETS, SENTENCE_SETS = ["mafi", "eccc"], ["clarity", "shan2022", "crowdspeech"]


def transcribed(texts):
    return np.array([lexicon.transcribe(text).replace(" ", "#") for text in texts], object)


@cache
def harvard():
    return transcribed(
        json.loads((SHARED / "sentences/harvard_sentences.json").read_bytes())["data"]
    )


@cache
def word_salad():
    """Sentences of everyday words, for where the Harvard sentences are absent."""
    words = transcribed(datasets.example_path("words").read_text("utf-8").split()[-300:])
    rng = np.random.default_rng(0)
    return np.array(["#".join(rng.choice(words, n)) for n in rng.integers(5, 9, 720)], object)


def trials_of(stimuli, responses, subject=0):
    columns = {"stimulus_phonemes": stimuli, "response_phonemes": responses}
    columns |= {"subject": np.broadcast_to(subject, len(stimuli)).astype(str)}
    columns |= {"condition": ["all"] * len(stimuli)}
    return xr.Dataset({name: ("trial", np.array(v, object)) for name, v in columns.items()})


def with_errors(weights, rate):
    """Stimulus x response probabilities, whose errors fall in proportion to the weights."""
    errors = weights * CONFUSABLE
    errors = rate * errors / np.maximum(errors.sum(axis=1, keepdims=True), 1e-300)
    return errors + np.diag(1 - errors.sum(axis=1))


def two_partners(rng, rate=0.3):
    """Each phoneme is taken for two others of its kind, chosen at random."""
    keys = rng.random((SIZE, SIZE)) * CONFUSABLE
    return with_errors(keys >= np.sort(keys)[:, -2:-1], rate)


def any_partners(rng):
    return with_errors(rng.exponential(size=(SIZE, SIZE)), 0.3)


def by_bias(rng):
    """Some phonemes are fragile and some responses favoured, but no two are alike."""
    return with_errors(rng.exponential(size=SIZE) ** 2, rng.uniform(0.05, 0.5, (SIZE, 1)))


def like(preset):
    """Confusions that follow a preset loosely."""
    costs = engine.load_costs(preset).substitution
    return lambda rng: with_errors(np.exp(-costs / 8) * rng.exponential(size=costs.shape), 0.3)


def study(sentences, n_trials, table, rng, own=None, **losses):
    """Five subjects answer the same sentences. `own` may give each subject or sentence a table."""
    said = np.resize(rng.permutation(sentences)[: max(n_trials // 5, 30)], n_trials)
    subject = np.arange(n_trials) * 5 // n_trials
    group = {"subject": subject, "sentence": pd.factorize(said)[0] // 2}.get(own, 0 * subject)
    heard, truth = said.copy(), 0
    for members in (group == k for k in range(group.max() + 1)):
        heard[members], counts = plant_confusions(said[members], table(rng), rng=rng, **losses)
        truth += counts
    return trials_of(said, heard, subject), truth


def unrelated(sentences, n_trials, rng):
    """Nothing was heard: each response is a sentence that was never said."""
    sentences = rng.permutation(sentences)
    trials, _ = study(sentences[:360], n_trials, two_partners, rng)
    return trials.assign(response_phonemes=("trial", rng.choice(sentences[360:], n_trials)))


def counts_of(trials, how="channel"):
    pairs = Pairs.of(trials, "flat" if how == "channel" else how)
    counts = engine.fit_channel(trials).pair_counts(pairs) if how == "channel" else pairs.align()
    return counts.confusions(np.zeros(trials.sizes["trial"], int), 1)[0]


def misplaced(counts, truth):
    """The total variation between the substitutions found and planted, and their ratio."""
    found, planted = counts[:SIZE, :SIZE][OTHER], truth[OTHER]
    return abs(found / found.sum() - planted / planted.sum()).sum() / 2, found.sum() / planted.sum()


def confusions(trials, how="channel"):
    if how == "channel":
        channel, pairs = engine.fit_channel(trials), Pairs.of(trials, "flat")
        counts, chance = channel.pair_counts(pairs), channel.by_bias
    else:
        comparison, everywhere = (
            Comparison.of(trials, how, 0, False),
            np.zeros(len(trials.trial), int),
        )
        pairs, counts = comparison.true.pairs, PairCounts.aligned(comparison.true)
        chance = sum(random.confusions(everywhere, 1)[0] for random in comparison.random)
    group = confusions_group(counts, pairs, datasets.design_of(trials), chance)
    return group.isel(condition=0, stimulus=slice(SIZE), response=slice(SIZE))


def held_out(trials, rng, at_most=2500):
    """Trials of half the stimuli, and wrong answers to the others."""
    said, heard = trials.stimulus_phonemes.values, trials.response_phonemes.values
    stimuli = rng.permutation(np.unique(said))
    unseen = pd.Index(said).isin(stimuli[: len(stimuli) // 2])
    wrong = rng.permutation(np.flatnonzero(unseen & (said != heard) & (heard != "")))[:at_most]
    return trials.isel(trial=~unseen), said[wrong], heard[wrong]


def auc(score, said, heard, within=1):
    """How often the true stimulus scores above another whose length is `within` the same band."""
    bands, wins = np.array([len(text.replace("#", "")) for text in said]) // within, []
    for band in np.unique(bands):
        true, rivals = pd.factorize(said[bands == band])
        if len(rivals) > 1:
            scores = np.asarray(score(rivals, heard[bands == band]))
            lead = np.sign(scores[true, np.arange(len(true))] - scores).sum(axis=0)
            wins += list(0.5 + lead / (2 * len(rivals) - 2))
    return np.mean(wins)


def by_table(costs):
    return lambda said, heard: -engine.distances(said, heard, costs=costs)


def show_planted():
    rng, ways = np.random.default_rng(1), ["channel", "visual", "auditory", "flat"]
    rows = {}
    for table in (two_partners, any_partners):
        for n_trials, n_studies in {30: 40, 100: 20, 300: 10, 3000: 5}.items():
            studies = [study(harvard(), n_trials, table, rng) for _ in range(n_studies)]
            found = np.array([[misplaced(counts_of(t, w), x) for w in ways] for t, x in studies])
            row = {w: f"{a:.0%}, ×{b:.2f}" for w, (a, b) in zip(ways, found.mean(0), strict=True)}
            best = np.mean(found[:, 0, 0] <= found[:, 1:, 0].min(axis=1))
            rows[f"{table.__name__}, {n_trials:,}"] = row | {"Channel best": f"{best:.0%}"}
    show("Simulation", rows, "")


def held_out_aucs(name, trials, rng):
    fitted, said, heard = held_out(trials, rng)
    # The preset has seen all of mafi's words, so for those it is made again from the half.
    with with_visual(visual(steps=measure_steps(fitted) if name == "mafi" else None)):
        scores = {"channel": engine.fit_channel(fitted).log_likelihood}
        scores |= {preset: by_table(engine.load_costs(preset)) for preset in PRESETS}
    return {k: auc(each, said, heard, 1 if name in WORD_SETS else 5) for k, each in scores.items()}


def show_held_out():
    sets = {name: sentence_set(name) for name in WORD_SETS + SENTENCE_SETS}
    show("Data", {k: held_out_aucs(k, t, np.random.default_rng(0)) for k, t in sets.items()}, ".4f")


def show_common(n_studies=100):
    rng, rows = np.random.default_rng(2), {}
    nulls = {
        "Nothing heard": lambda n: unrelated(harvard(), n, rng),
        "Errors by bias alone": lambda n: study(harvard(), n, by_bias, rng)[0],
        "Each subject's own": lambda n: study(harvard(), n, two_partners, rng, "subject")[0],
        "Each sentence's own": lambda n: study(harvard(), n, two_partners, rng, "sentence")[0],
    }
    for n_trials, runs in {100: n_studies, 1000: n_studies // 2}.items():
        for how in ("channel", "visual"):
            column = f"{how}, {n_trials:,}"
            for name, null in nulls.items():
                found = [confusions(null(n_trials), how).common.any() for _ in range(runs)]
                rows.setdefault(name, {})[column] = np.mean(found)
            power, covered = [], []
            for _ in range(runs // 5):
                table = two_partners(rng)
                trials, truth = study(harvard(), n_trials, lambda _, table=table: table, rng)
                found, planted = confusions(trials, how), (truth >= 10) & OTHER
                # Four fifths of the responses are related, and 65% of their words answered.
                true = table * 0.8 * 0.65
                inside = (found.proportion_low <= true) & (true <= found.proportion_high)
                power += list(found.common.values[planted])
                covered += list(inside.values[(table > 0) & OTHER & (found["count"].values > 0)])
            rows.setdefault("Found, of those planted 10 times", {})[column] = np.mean(power)
            rows.setdefault("Intervals that cover", {})[column] = np.mean(covered)
    show("Simulation", rows, ".0%")


def auto_test(trials, rng):
    """The preset that is chosen, and whether the test of phonemes correct then rejects."""
    preset = choose_preset(engine.fit_channel(trials)).preset
    test = engine.permutation_test(trials, costs=preset, n_resamples=99, rng=rng)
    return preset == "auditory", *(test.p_value.values <= 0.05)


def show_auto():
    rng, rows = np.random.default_rng(3), {}
    for n_trials, runs in {30: 400, 300: 200}.items():
        found = [auto_test(unrelated(harvard(), n_trials, rng), rng) for _ in range(runs)]
        rows[f"Nothing heard, {n_trials}"] = np.mean(found, axis=0)
        for name in ("visual", "auditory"):
            studies = (study(harvard(), n_trials, like(name), rng)[0] for _ in range(30))
            rows[f"Like {name}, {n_trials}"] = np.mean([auto_test(t, rng) for t in studies], axis=0)
    names = ["auditory chosen", "phonemes_correct", "uncertainty", "uncertainty_raw"]
    show("Simulation", {k: dict(zip(names, v, strict=True)) for k, v in rows.items()}, ".1%")
    channels = {name: engine.fit_channel(sentence_set(name)) for name in WORD_SETS + SENTENCE_SETS}
    show("Data", {name: choose_preset(each).support for name, each in channels.items()}, ".0f")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["planted", "held_out", "common", "auto"]:
        globals()[f"show_{part}"]()
