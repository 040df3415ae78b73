"""Do planted thresholds come back?

``uv run --with psignifit python -m tests.verification.thresholds`` prints the table of
docs/thresholds.md, and the agreement with psignifit.
"""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.optimize import brentq
from scipy.special import expit

from misheard import datasets
from misheard.engine.contrasts.main_contrasts import contrast_table
from misheard.engine.contrasts.numeric_factors import numeric_factors
from misheard.engine.contrasts.selection import Layout
from misheard.engine.contrasts.thresholds import Thresholds
from misheard.engine.core.crossed import Trials

WORDS, STEEPNESS, SENTENCE_SPREAD, TRIAL_SPREAD = 6, 0.6, 1.0, 1.2
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(21)


def heard(above, floor, lapse):
    return floor + (1 - floor - lapse) * expit(STEEPNESS * above)


def simulate(rng, subjects=12, benefit=3.0, floor=0.02, lapse=0.03, adaptive=False, fixed=False):
    """Two conditions of 40 sentences. Subjects, sentences and trials all differ, in dB."""
    midpoint = -5 + rng.normal(0, 1.5, (subjects, 1)) + rng.normal(0, 0.5, (subjects, 2))
    midpoint -= [0, benefit]
    ease = rng.normal(0, SENTENCE_SPREAD, 80)
    order = np.array([np.arange(80) if fixed else rng.permutation(80) for _ in range(subjects)])
    order, snr, trials = order.reshape(subjects, 2, 40), np.full((subjects, 2), -2.0), []
    for k in range(40):
        snr = snr if adaptive else np.full((subjects, 2), -12.0 + 3 * (k % 5))
        above = snr - midpoint + ease[order[..., k]] + rng.normal(0, TRIAL_SPREAD, snr.shape)
        right = rng.binomial(WORDS, heard(above, floor, lapse))
        trials.append([*np.indices(snr.shape), order[..., k], snr, right])
        snr = snr - 3 * (right / WORDS - 0.5) + rng.normal(0, 0.01, snr.shape)
    columns = ["subject", "face", "sentence", "snr", "right"]
    table = pd.DataFrame(np.swapaxes(trials, 0, 1).reshape(5, -1).T, columns=columns)
    table = table.astype(dict.fromkeys(["subject", "sentence", "right"], int))
    noise = NODES * np.hypot(SENTENCE_SPREAD, TRIAL_SPREAD)
    offset = brentq(
        lambda x: np.average(heard(x + noise, floor, lapse), weights=WEIGHTS) - 0.5, -9, 9
    )
    table["face"] = np.where(table["face"], "on", "off")
    return table, midpoint + offset, offset - 5 - np.array([0, benefit])


def fitted(table, floor):
    labels = {"subject": table["subject"], "condition": table["face"]}
    labels["stimulus_phonemes"] = table["sentence"]
    trials = xr.Dataset({name: ("trial", values.to_numpy()) for name, values in labels.items()})
    design = datasets.design_of(trials)
    [factor] = numeric_factors({"snr": table["snr"].round(2).to_numpy()})
    layout, size = Layout.of(xr.Dataset(coords=design.coords)), np.full(len(table), WORDS)
    return Thresholds.fit(
        layout, Trials.of(trials, design), factor, table["right"].to_numpy(), size, floor
    )


def accuracy(n_studies, **design):
    """The mean error, and the percentage of intervals that cover the truth."""
    rng, found = np.random.default_rng(0), {"subjects": [], "group": [], "shift": []}
    for _ in range(n_studies):
        table, each, group = simulate(rng, **design)
        fit = fitted(table, design.get("floor", 0.02))
        rows, shift = fit.table(), contrast_table(fit.shifts(), "")
        ends = np.array([rows[f"threshold{end}"].values for end in ("", "_low", "_high")])
        found["group"].append(ends[:, :2] - group)
        found["subjects"].append(ends[:, 2:] - each.ravel())
        found["shift"].append(
            [shift[f"difference{x}"].values - np.diff(group) for x in ("", "_low", "_high")]
        )
    errors = {name: pd.DataFrame(np.hstack(x).T).dropna().to_numpy().T for name, x in found.items()}
    return {
        name: (x.mean(), 100 * np.mean((low <= 0) & (high >= 0)))
        for name, (x, low, high) in errors.items()
    }


def against_psignifit():
    """Each simulated subject's threshold here minus psignifit's, in one study."""
    from psignifit import psignifit

    table = simulate(np.random.default_rng(0), subjects=4)[0]
    ours, theirs = fitted(table, 0.02).table()["threshold"].values[2:], []
    for _, own in table.groupby(["subject", "face"]):
        trials = (
            own.assign(words=WORDS)
            .groupby("snr")[["right", "words"]]
            .sum()
            .reset_index()
            .to_numpy()
        )
        fit = psignifit(trials, sigmoid="logistic", experiment_type="yes/no")
        theirs.append(fit.threshold(0.5, unscaled=False, return_ci=False))
    return ours - np.ravel(theirs)


DESIGNS = {
    "Five levels": {},
    "A floor of 20% and 10% lapses": {"floor": 0.2, "lapse": 0.1},
    "Adaptive tracks": {"adaptive": True},
    "A fixed list for each condition": {"fixed": True},
    "No benefit": {"benefit": 0},
}

if __name__ == "__main__":
    for name, design in DESIGNS.items():
        cells = [
            f"{error:+.2f} dB, {covered:.1f}%"
            for error, covered in accuracy(300, **design).values()
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    apart = against_psignifit()
    print(f"Minus psignifit: mean {np.nanmean(apart):+.2f} dB, SD {np.nanstd(apart):.2f} dB")
