"""Calibrate the `visual` costs on Table II of Bernstein et al. (1994)."""

from itertools import product

import numpy as np
import xarray as xr

from misheard import engine
from misheard.engine.alignment.presets import PRESETS, VisualWeights, visual

# Each side keeps its own word boundaries, which bear on the choice among equal-cost alignments.
TABLE_II = [
    ("SiL#on-li-#bi#gcn#x#fY#-mIn|ts", "Si#wont#lEt#------fR#x#mIn|t-"),
    ("SiL#o--nli#bi#gcn#x#fY#mIn|ts", "-Y#no#yUL#--bi#gcn#-fR#m^N-Ts"),
    ("SiL#onli#bi#gcn#x#fY#mIn|ts", "--dont#-bi#----fR#mi----"),
    ("SiL#on-li#bi#gcn#x#-fY#mIn|ts", "--dont#lU----k#Wt#fR#mi----"),
    ("SiL#onli#bi#gcn#x#fY#mIn|ts", "-Y#no#h-u#mA#---cfR#p-li-z"),
    ("SiL#onli#---bi#gcn#x#fY#mIn-|ts", "-Y#dont#ivxn#bxlcG#----In#DI-s"),
]

GRID = {
    "base": range(2, 21, 2),
    "per_class": range(4, 11),
    "per_shape": range(2, 17, 2),
    "gap_open": range(12, 43, 6),
}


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


def calibrate():
    """Of the grid points that reproduce most columns, the one nearest their centre."""
    grid = np.array(list(product(*GRID.values())))
    scores = np.array([reproduced(visual(VisualWeights(*point))) for point in grid.tolist()])
    best = grid[scores == scores.max()]
    off_centre = np.square((best - best.mean(axis=0)) / [axis.step for axis in GRID.values()])
    return VisualWeights(*best[off_centre.sum(axis=1).argmin()].tolist()), scores


if __name__ == "__main__":
    weights, scores = calibrate()
    total = sum(map(len, PRINTED))
    print(weights)
    print(f"{np.sum(scores == scores.max())} of {len(scores)} grid points are as good.")
    print(f"The median grid point gives {np.median(scores):.0f} columns.\n")
    print(f"| Costs | Columns, of {total} | Share |\n|---|---|---|")
    for name in PRESETS:
        print(f"| `{name}` | {reproduced(name)} | {reproduced(name) / total:.1%} |")
