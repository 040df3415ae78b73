"""The group's audiovisual results: the paper's comparisons, and the mean shortfall's test."""

from typing import Any

import numpy as np
import xarray as xr

from ..core.arrays import Floats
from ..core.parallel import block_rng
from ..core.pvalues import holm, p_value
from .bootstrap import GROUP_STREAM

# Figure 1's two panels, Figure 2, and the rivals' correlations that the paper quotes.
COMPARISONS = (
    ("predicted", "obtained"),
    ("predicted", "bias_corrected"),
    ("predicted", "braida"),
    ("braida", "obtained"),
    ("massaro", "obtained"),
    ("blamey", "obtained"),
)


def group_statistics(columns: dict[str, Any], seed: int) -> dict[str, Any]:
    """The columns of ``integration_group.csv``, from the subjects' (subject × level)."""
    levels = [
        _one_level(
            {name: values[:, level] for name, values in columns.items()},
            block_rng(seed, GROUP_STREAM, level),
        )
        for level in range(columns["shortfall"].shape[1])
    ]
    group = {name: np.array([level[name] for level in levels]) for name in levels[0]}
    return group | {"p_holm": holm(group["p_value"])}


def _one_level(each: dict[str, Any], rng: np.random.Generator) -> dict[str, Any]:
    predicted, tested = ~np.isnan(each["shortfall"]), ~np.isnan(each["excess"])
    null = each["null_distribution"][tested]
    group = {"subjects": predicted.sum(), "poor_integrators": each["poor_integrator"].sum()}
    better = np.maximum(each["bias_corrected"], each["obtained"])
    shortfalls = {
        "shortfall": each["shortfall"][predicted],
        "braida_shortfall": (each["braida_cautious"] - better)[predicted],
    }
    for name, values in shortfalls.items():
        mean = values.mean() if len(values) else np.nan
        low = high = np.nan
        if len(values) > 1 and null.shape[1]:
            low, high = mean + np.percentile(_errors(values, null.shape[1], rng), [2.5, 97.5])
        group |= {name: mean, f"{name}_low": low, f"{name}_high": high}
    if not tested.any():
        return group | {"expected_shortfall": np.nan, "p_value": np.nan}
    noise = null.mean(axis=0) - null.mean()
    p = _p_value(each["excess"][tested], noise, rng)
    return group | {"expected_shortfall": null.mean(), "p_value": p}


def _p_value(excess: Floats, noise: Floats, rng: np.random.Generator) -> Floats:
    """The mean excess must stand out both from measurement noise and from the subjects' spread."""
    errors = [noise, _errors(excess, len(noise), rng)] if len(excess) > 1 else [noise]
    return p_value(max((error >= excess.mean() - 1e-6).sum() for error in errors), len(noise))


def _errors(values: Floats, n_resamples: int, rng: np.random.Generator) -> Floats:
    """Errors of the mean, from resampling subjects.

    A small sample understates its own spread, so each error is divided by a draw of that
    understatement, as in Student's t.
    """
    n = len(values)
    totals = np.zeros(n_resamples)
    for _ in range(n):
        totals += rng.choice(values - values.mean(), n_resamples)
    return totals / np.sqrt(n * rng.chisquare(n - 1, n_resamples))


def agreement(scores: xr.Dataset) -> xr.Dataset:
    """The correlation and mean difference, over subjects, of each pair in `COMPARISONS`."""
    stacked = scores.to_dataarray("comparison")
    first, second = (
        stacked.sel(comparison=list(names)).drop_vars("comparison")
        for names in zip(*COMPARISONS, strict=True)
    )
    subjects = first.count("subject")

    def mean(values: xr.DataArray) -> xr.DataArray:
        return values.sum("subject") / subjects.where(subjects > 0)

    x, y = first - mean(first), second - mean(second)
    spread = (mean(x * x) * mean(y * y)) ** 0.5
    return xr.Dataset(
        {
            "subjects": subjects,
            "r": mean(x * y) / spread.where((subjects > 2) & (spread > 1e-12)),
            "mean_difference": mean(first - second),
        },
        {"comparison": [f"{prediction} - {outcome}" for prediction, outcome in COMPARISONS]},
    )
