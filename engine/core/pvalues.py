"""Resampling p-values, and their adjustment when they are many."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALPHA = 0.05


def p_value(as_extreme: ArrayLike, n_resamples: ArrayLike) -> NDArray[np.float64]:
    """(b + 1) / (n + 1), where b of n resamples were as extreme as the data; NaN where n is 0.

    Examples
    --------
    >>> float(p_value(4, 99))
    0.05
    """
    n = np.asarray(n_resamples)
    return np.where(n > 0, (np.asarray(as_extreme) + 1) / (n + 1), np.nan)


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's (1979) step-down adjustment of a family of p-values. NaN is no member of it.

    Examples
    --------
    >>> holm([0.01, np.nan, 0.04, 0.03]).tolist()
    [0.03, nan, 0.06, 0.06]
    """
    p = np.asarray(p_values, dtype=float)
    size = np.count_nonzero(~np.isnan(p))
    order = np.argsort(p, axis=None)[:size]
    adjusted = np.full(p.shape, np.nan)
    stepped = p.flat[order] * np.arange(size, 0, -1)
    adjusted.flat[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return adjusted
