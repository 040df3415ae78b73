"""The group's audiovisual results: the paper's comparisons, and the mean shortfall's test."""

from typing import Any

import numpy as np
import xarray as xr

from .choice_fitting import Floats
from .parallel import block_rng
from .pvalues import holm, p_value

GROUP_COLUMNS = (
    "subjects",
    "shortfall",
    "shortfall_low",
    "shortfall_high",
    "expected_shortfall",
    "p_value",
    "p_holm",
    "braida_shortfall",
    "braida_shortfall_low",
    "braida_shortfall_high",
    "poor_integrators",
)
# Figure 1's two panels, Figure 2, and the rivals' correlations that the paper quotes.
COMPARISONS = (
    ("predicted", "obtained"),
    ("predicted", "bias_corrected"),
    ("predicted", "braida"),
    ("braida", "obtained"),
    ("massaro", "obtained"),
    ("blamey", "obtained"),
)


def group_statistics(
    columns: dict[str, Any], excess: Floats, null: Floats, seed: int
) -> dict[str, Any]:
    """`GROUP_COLUMNS` for each level, from values of subject × level.

    `excess` is each shortfall less the mean of its `null` distribution.
    """
    predicted, tested = ~np.isnan(columns["shortfall"]), ~np.isnan(excess)
    group = {name: np.full(excess.shape[1], np.nan) for name in GROUP_COLUMNS}
    shortfalls = {
        "shortfall": columns["shortfall"],
        "braida_shortfall": columns["braida"] - columns["bias_corrected"],
    }
    for level in np.flatnonzero(predicted.any(axis=0)):
        n_resamples, rng = null.shape[-1], block_rng(seed, 2, int(level))
        for name, values in shortfalls.items():
            each = values[predicted[:, level], level]
            group[name][level] = each.mean()
            if len(each) > 1 and n_resamples:
                ends = each.mean() + np.percentile(_errors(each, n_resamples, rng), [2.5, 97.5])
                group[f"{name}_low"][level], group[f"{name}_high"][level] = ends
        if (who := tested[:, level]).any():
            together = null[who, level].mean(axis=0)
            group["expected_shortfall"][level] = together.mean()
            group["p_value"][level] = _p_value(excess[who, level], together - together.mean(), rng)
    return group | {
        "subjects": predicted.sum(axis=0),
        "p_holm": holm(group["p_value"]),
        "poor_integrators": columns["poor_integrator"].sum(axis=0),
    }


def _p_value(excess: Floats, noise: Floats, rng: np.random.Generator) -> Floats:
    """The mean excess must stand out both from measurement noise and from the subjects' spread."""
    errors = [noise, _errors(excess, len(noise), rng)] if len(excess) > 1 else [noise]
    return p_value(max((error >= excess.mean() - 1e-9).sum() for error in errors), len(noise))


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
    first, second = (
        xr.concat(
            [scores[name] for name in names], "comparison", coords="minimal", compat="override"
        )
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
