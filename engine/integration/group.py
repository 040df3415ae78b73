"""The group's audiovisual results: its means, the paper's comparisons, and each subject's peers."""

from typing import Any

import numpy as np
import xarray as xr

from ..core.arrays import Floats
from ..core.differences import mean as known_mean
from ..core.parallel import block_rng
from ..core.pvalues import holm, p_value
from ..core.single_case import below_sample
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
FEWEST_PEERS = 2
FEWEST_RESAMPLES = 999


def subject_groups(counts: xr.DataArray | xr.Dataset) -> np.ndarray:
    """The group of each subject. Where none was given, all are in one."""
    return counts["group"].values if "group" in counts.coords else np.zeros(counts.sizes["subject"])


def peer_p_values(efficiency: Floats, groups: np.ndarray, impaired: np.ndarray) -> Floats:
    """Crawford and Howell's test of each subject × level against the rest of their group.

    Those known to be `impaired` are nobody's peers, or a few of them would hide one another.
    """
    p = np.full(efficiency.shape, np.nan)
    controls = ~np.isnan(efficiency) & ~impaired
    for subject, level in np.argwhere(~np.isnan(efficiency)):
        others = (groups == groups[subject]) & controls[:, level]
        others[subject] = False
        peers = efficiency[others, level]
        if len(peers) >= FEWEST_PEERS and np.ptp(peers) > 0:
            own = efficiency[subject, level]
            p[subject, level] = below_sample(own, peers.mean(), peers.std(ddof=1), len(peers))
    return p


def efficiency_by_group(tests: xr.Dataset, seed: int) -> xr.Dataset:
    """The columns of ``efficiency_by_group.csv``, from `assess_integration`'s result."""
    groups, rows = subject_groups(tests), []
    names = list(dict.fromkeys(groups))
    for level, k in np.ndindex(tests.sizes["condition"], len(names)):
        each = tests.isel(condition=level, subject=groups == names[k])
        rng = block_rng(seed, GROUP_STREAM, level, k)
        rows.append(
            {"subjects": int(each["efficiency"].count())}
            | _mean_with_interval(
                "efficiency", each["efficiency"].values, tests.sizes["resample"], rng
            )
            | {"ideal_efficiency": known_mean(each["ideal_efficiency"].values)}
            | {"poor_integrators": int(each["poor_integrator"].sum())}
        )
    dims = ("condition", "subject_group")
    return xr.Dataset(
        {
            name: (dims, np.reshape([row[name] for row in rows], (-1, len(names))))
            for name in rows[0]
        },
        {"condition": tests["condition"].values, "subject_group": names},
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
    predicted, tested = ~np.isnan(each["shortfall"]), ~np.isnan(each["p_value"])
    null = each["null_distribution"][tested]
    group = {"subjects": predicted.sum(), "poor_integrators": each["poor_integrator"].sum()}
    better = np.maximum(each["bias_corrected"], each["obtained"])
    measures = {
        "efficiency": each["efficiency"],
        "shortfall": each["shortfall"],
        "braida_shortfall": each["braida_cautious"] - better,
    }
    for name, values in measures.items():
        group |= _mean_with_interval(name, values, null.shape[1], rng)
    group["ideal_efficiency"] = known_mean(each["ideal_efficiency"])
    if not tested.any():
        return group | {"expected_shortfall": np.nan, "p_value": np.nan}
    p = _p_value(each["efficiency"][tested], each["p_value"][tested], null.shape[1], rng)
    return group | {"expected_shortfall": null.mean(), "p_value": p}


def _mean_with_interval(
    name: str, values: Floats, n_resamples: int, rng: np.random.Generator
) -> dict[str, Any]:
    mean, known = known_mean(values), values[~np.isnan(values)]
    low = high = np.nan
    if len(known) > 1 and n_resamples:
        errors = _errors(known, max(n_resamples, FEWEST_RESAMPLES), rng)
        low, high = mean + np.percentile(errors, [2.5, 97.5])
    return {name: mean, f"{name}_low": low, f"{name}_high": high}


def _p_value(efficiency: Floats, own: Floats, n_resamples: int, rng: np.random.Generator) -> Floats:
    """That the mean efficiency is below 1. Without two efficiencies, the subjects' `own` decide."""
    known = efficiency[~np.isnan(efficiency)]
    if len(known) < 2:
        return holm(own).min()
    as_low = np.count_nonzero(1 + _errors(known, n_resamples, rng) <= known.mean())
    return p_value(as_low, n_resamples)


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
