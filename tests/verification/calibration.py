"""Calibrate the `visual` costs on Table II of Bernstein et al. (1994)."""

from collections import Counter
from itertools import product
from unittest import mock

import numpy as np
import pandas as pd
import xarray as xr

from misheard import datasets, engine, lexicon
from misheard.engine.alignment.presets import CALIBRATED, IS_VOWEL, PRESETS, VisualWeights, visual

# Each side keeps its own word boundaries, which bear on the choice among equal-cost alignments.
TABLE_II = [
    ("SiL#on-li-#bi#gcn#x#fY#-mIn|ts", "Si#wont#lEt#------fR#x#mIn|t-"),
    ("SiL#o--nli#bi#gcn#x#fY#mIn|ts", "-Y#no#yUL#--bi#gcn#-fR#m^N-Ts"),
    ("SiL#onli#bi#gcn#x#fY#mIn|ts", "--dont#-bi#----fR#mi----"),
    ("SiL#on-li#bi#gcn#x#-fY#mIn|ts", "--dont#lU----k#Wt#fR#mi----"),
    ("SiL#onli#bi#gcn#x#fY#mIn|ts", "-Y#no#h-u#mA#---cfR#p-li-z"),
    ("SiL#onli#---bi#gcn#x#fY#mIn-|ts", "-Y#dont#ivxn#bxlcG#----In#DI-s"),
]
SAID = "She'll only be gone a few minutes."
TYPED = [
    "She won't let for a minute",
    "You know you'll be gone for months",
    "Don't be for me",
    "Don't look out for me",
    "You know who my offer please",
    "You don't even belong in this",
]

GRID = {
    "base": range(6, 17, 2),
    "per_class": range(1, 4),
    "per_shape": range(2, 7, 2),
    "per_step": range(1, 5),
    "gap_open": range(12, 21, 2),
}
# The table from visemes and shapes alone, which guides the measurement of rare phonemes.
UNMEASURED = VisualWeights(base=10, per_class=8, per_shape=6, per_step=0, gap_open=18)


def columns(stimulus, response):
    """An alignment's columns as pairs of positions, from 1, with 0 for an indel."""
    rows = (row.replace("#", "").replace(" ", "") for row in (stimulus, response))
    present = np.array([[symbol != "-" for symbol in row] for row in rows])
    return set(zip(*(present.cumsum(axis=1) * present).tolist(), strict=True))


def trials_of(alignments):
    """The trials whose alignments these are."""
    stimuli, responses = (
        [row.replace("-", "") for row in side] for side in zip(*alignments, strict=True)
    )
    return xr.Dataset(
        {"stimulus_phonemes": ("trial", stimuli), "response_phonemes": ("trial", responses)}
    )


def found_columns(trials, costs):
    aligned = engine.align(trials, costs=costs)
    return list(map(columns, aligned.stimulus_aligned.values, aligned.response_aligned.values))


PRINTED = [columns(*alignment) for alignment in TABLE_II]
TRIALS = trials_of(TABLE_II)


def reproduced(costs):
    """How many of Table II's columns the costs give."""
    return sum(map(len, map(set.intersection, PRINTED, found_columns(TRIALS, costs))))


def spelled_columns(stimulus, response):
    """An alignment's columns as a stimulus position and two symbols, with one schwa."""
    said, heard = (row.translate(str.maketrans("|", "x", "# ")) for row in (stimulus, response))
    positions = np.cumsum([symbol != "-" for symbol in said]).tolist()
    return Counter(zip(positions, said, heard, strict=True))


def typed_trials():
    return datasets.read_trials(pd.DataFrame({"stimulus": SAID, "response": TYPED}))


def reproduced_from_text(costs, trials):
    """How many of Table II's columns come from the typed responses, symbols and all."""
    aligned = engine.align(trials, costs=costs)
    found = map(spelled_columns, aligned.stimulus_aligned.values, aligned.response_aligned.values)
    printed = (spelled_columns(*alignment) for alignment in TABLE_II)
    return sum((ours & theirs).total() for ours, theirs in zip(found, printed, strict=True))


def with_visual(costs):
    """A context in which these costs are the preset."""
    return mock.patch.dict(PRESETS, visual=lambda: costs)


def measure_steps(trials):
    """The steps of `engine/alignment/lipread_words.py`, from some lipreaders' trials."""
    with with_visual(visual(UNMEASURED)):
        similarity = engine.fit_channel(trials).similarity.values
    return np.rint(-2 * np.log(similarity + 1e-9)).clip(0, 9).astype(int)


def calibrate():
    """The central one of the best grid points that give most weight to the measured steps."""
    grid, typed = np.array(list(product(*GRID.values()))), typed_trials()
    tables = (visual(VisualWeights(*point)) for point in grid.tolist())
    scores = np.array([reproduced(each) + reproduced_from_text(each, typed) for each in tables])
    best = grid[scores == scores.max()]
    best = best[best[:, 3] == best[:, 3].max()]
    off_centre = np.square((best - best.mean(axis=0)) / [axis.step for axis in GRID.values()])
    return VisualWeights(*best[off_centre.sum(axis=1).argmin()].tolist()), scores


def show_lipreading():
    from .channel import auc, by_table, held_out
    from .costs import sentence_set

    trials = sentence_set("mafi")
    steps = measure_steps(trials)
    for code, symbol in enumerate(lexicon.SYMBOLS):
        earlier = steps[code, :code][IS_VOWEL[:code] == IS_VOWEL[code]]
        print(symbol, "".join(map(str, earlier)))
    for seed in range(3):
        fitted, said, heard = held_out(trials, np.random.default_rng(seed))
        tables = visual(UNMEASURED), visual(CALIBRATED, measure_steps(fitted))
        without, measured = (auc(by_table(table), said, heard) for table in tables)
        print(f"AUC on unseen words: {without:.3f} without the steps, {measured:.3f} with them")


if __name__ == "__main__":
    show_lipreading()
    weights, scores = calibrate()
    total, typed = sum(map(len, PRINTED)), typed_trials()
    print(weights)
    print(f"{np.sum(scores == scores.max())} of {len(scores)} grid points are as good.")
    print(f"The median grid point gives {np.median(scores) / 2:.0f} columns.\n")
    print(f"| Costs | From the printed phonemes, of {total} | From the typed text |\n|---|---|---|")
    for name in PRESETS:
        found = reproduced(name), reproduced_from_text(name, typed)
        print(f"| `{name}` | {' | '.join(f'{n} ({n / total:.1%})' for n in found)} |")
