"""Means that pass over missing values."""

import numpy as np


def mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of the values that are not NaN; NaN, without a warning, where there are none."""
    known = ~np.isnan(values)
    n = known.sum(axis)
    return values.sum(axis, where=known) / np.where(n, n, np.nan)
