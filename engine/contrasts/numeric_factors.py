"""Conditions that are numbers: a level such as SNR, or an occasion such as the session."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets.study.design import design_of, factor_names, factors
from ...datasets.study.levels import unit_of

FEWEST_LEVELS = 3
# Past so many levels, as in an adaptive track, all but the curves use ranges of them.
MOST_LEVELS, N_RANGES = 30, 6
# So do fewer levels, past twice the ranges, if they have fewer trials each than this.
FEW_TRIALS = 4

_OCCASIONS = "session|block|day|week|month|year|visit|time ?point|run|round|repetition|repeat"
_OCCASIONS += "|phase|occasion|trial|time$"
_NAMES = "talker|speaker|voice|list|item|sentence|system|device|aid|program|group|site|order"
_NAMES += "|version|type|id$"
_AMOUNTS = r"level|channel|band|number|\bn\b|count|dist|rate|%|\dch"
_DECIBELS = r"snr|smr|tmr|db|s/n|signal.to.noise|spl"
_AROUND = (
    rf"(?:{_DECIBELS}|{_OCCASIONS.removesuffix('$')}|level|ms|s|k?hz|%|ch|channels?|bands?|[ _=:])*"
)
_LEVEL = re.compile(rf"{_AROUND}?([-+−]?\d*\.?\d+(?:e[-+]?\d+)?){_AROUND}", re.IGNORECASE)


class NumericFactor(NamedTuple):
    """A factor, and the number that each of its labels stands for: NaN for one such as quiet."""

    name: str
    values: np.ndarray
    is_occasion: bool
    unit: str  # dB, a unit that the labels name, or nothing


def numeric_factors(columns: dict[str, np.ndarray]) -> list[NumericFactor]:
    """The factors with enough numeric levels, those in decibels first. Talker 2 is only a name."""
    found = []
    for name, labels in columns.items():
        codes, distinct = pd.factorize(labels.astype(str))
        matches = [_LEVEL.fullmatch(label) for label in distinct]
        numbers = np.array([float(m[1].replace("−", "-")) if m else np.nan for m in matches])
        units = [unit_of(label) for label in distinct[np.isfinite(numbers)]]
        unit, size = Counter(units).most_common(1)[0][0] if units else ("", 1)
        numbers[np.isfinite(numbers)] *= [own / size if named else 1 for named, own in units]
        known = numbers[np.isfinite(numbers)]
        words = re.sub(r"[_.]", " ", name).casefold(), " ".join(distinct[:5]).casefold()
        in_decibels = any(re.search(_DECIBELS, text) for text in words)
        is_occasion = not in_decibels and any(
            re.search(rf"\b(?:{_OCCASIONS})", text) for text in words
        )
        is_name = not in_decibels and re.search(rf"\b(?:{_NAMES})", words[0])
        if not (in_decibels or is_occasion or unit or re.search(_AMOUNTS, " ".join(words))):
            is_name = is_name or set(known) == set(range(1, len(known) + 1))  # codes
        if len(set(known)) >= max(FEWEST_LEVELS, len(numbers) / 2) and not is_name:
            if is_occasion and re.search(r"[^\W\d_]-", words[1]):  # as in week-1
                numbers = abs(numbers)
            if is_occasion and unit and known.min() > 0:
                numbers[[label.casefold() == "baseline" for label in distinct]] = 0
            unit = "dB" if in_decibels else unit.replace("hz", "Hz")
            found.append(NumericFactor(name, numbers[codes], is_occasion, unit))
    return sorted(found, key=lambda factor: factor.unit != "dB")


def in_ranges(
    trials: xr.Dataset, numeric: list[NumericFactor], n_trials: float
) -> tuple[xr.Dataset, list[str]]:
    """The trials with each finely graded factor cut into ranges of as many trials, and notes."""
    notes, variables = [], {trials[name].attrs["column"]: name for name in factor_names(trials)}
    for name, values, *_ in numeric:
        known = np.isfinite(values)
        n_levels = len(np.unique(values[known]))
        if n_levels > np.clip(n_trials / FEW_TRIALS, 2 * N_RANGES, MOST_LEVELS):
            ranges = pd.qcut(values[known], N_RANGES, labels=False, duplicates="drop")
            ends = pd.Series(values[known]).groupby(ranges).agg(["min", "max"])
            labels = pd.Series(
                [f"{low:.4g} to {high:.4g}" for low, high in ends.to_numpy()], ends.index
            )
            levels = trials[variables[name]].values.astype(object)
            levels[known] = labels.loc[ranges].to_numpy()
            trials = trials.assign({variables[name]: trials[variables[name]].copy(data=levels)})
            notes.append(
                f"{name} has {n_levels:,} levels. Curves use each trial's own, and the other "
                f"results use {len(labels)} ranges."
            )
    if notes:
        columns = [trials[name].values for name in variables.values()]
        crossed = np.array(list(map(", ".join, zip(*columns, strict=True))), object)
        trials = trials.assign(condition=("trial", crossed))
    return trials, notes


def counts_in_ranges(counts: xr.DataArray) -> tuple[xr.DataArray, list[str]]:
    """As `in_ranges`, for a tensor of counts."""
    names = factor_names(counts)
    conditions = xr.Dataset(
        {x: ("trial", counts[x].values, counts[x].attrs) for x in names if counts[x].ndim}
    )
    ranged, notes = in_ranges(conditions, numeric_factors(factors(conditions)), counts.values.sum())
    if not notes:
        return counts, []
    design = design_of(ranged.assign(subject=("trial", np.full(ranged.sizes["trial"], ""))))
    parts = [counts.values[:, design.condition == k].sum(axis=1) for k in range(design.shape[1])]
    coords = {name: x.variable for name, x in counts.coords.items() if "condition" not in x.dims}
    coords |= {name: design.coords[name] for name in ("condition", *names)}
    return xr.DataArray(
        np.stack(parts, axis=1), coords, counts.dims, counts.name, counts.attrs
    ), notes
