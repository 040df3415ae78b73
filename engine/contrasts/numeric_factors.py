"""Conditions that are numbers: a level such as SNR, or an occasion such as the session."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets.study.design import factor_names

FEWEST_LEVELS = 3
# Past so many levels, as in an adaptive track, all but the curves use ranges of them.
MOST_LEVELS, N_RANGES = 30, 6

_OCCASIONS = (
    "session|block|day|week|month|year|visit|time "
    "?point|run|round|repetition|repeat|phase|occasion|trial|time$"
)
_NAMES = (
    "talker|speaker|voice|list|item|sentence|system|device|aid|program|group|site|order|version|type|id$"
    ""
)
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
    unit: str


def numeric_factors(factors: dict[str, np.ndarray]) -> list[NumericFactor]:
    """The factors with enough numeric levels, those in decibels first. Talker 2 is only a name."""
    found = []
    for name, labels in factors.items():
        codes, distinct = pd.factorize(labels.astype(str))
        matches = [_LEVEL.fullmatch(label) for label in distinct]
        numbers = np.array([float(m[1].replace("−", "-")) if m else np.nan for m in matches])
        known = numbers[np.isfinite(numbers)]
        words = re.sub(r"[_.]", " ", name).casefold(), " ".join(distinct[:5]).casefold()
        in_decibels = any(re.search(_DECIBELS, text) for text in words)
        is_occasion = not in_decibels and any(
            re.search(rf"\b(?:{_OCCASIONS})", text) for text in words
        )
        is_name = not in_decibels and re.search(rf"\b(?:{_NAMES})", words[0])
        if len(set(known)) >= max(FEWEST_LEVELS, len(numbers) / 2) and not is_name:
            if is_occasion and re.search(r"[^\W\d_]-", words[1]):  # as in week-1
                numbers = abs(numbers)
            found.append(
                NumericFactor(name, numbers[codes], is_occasion, "dB" if in_decibels else "")
            )
    return sorted(found, key=lambda factor: not factor.unit)


def in_ranges(trials: xr.Dataset, factors: list[NumericFactor]) -> tuple[xr.Dataset, list[str]]:
    """The trials with each finely graded factor cut into ranges of as many trials, and notes."""
    notes, variables = [], {trials[name].attrs["column"]: name for name in factor_names(trials)}
    for name, values, *_ in factors:
        known = np.isfinite(values)
        if (n_levels := len(np.unique(values[known]))) > MOST_LEVELS:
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
