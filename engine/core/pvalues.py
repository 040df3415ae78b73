"""Resampling p-values, and their adjustment when they are many."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALPHA = 0.05
# A tail is fitted where fewer resamples than this were as extreme as the data, out of at least so
# many.
FEW_EXTREME, ENOUGH_TO_FIT = 5, 500


def p_value(as_extreme: ArrayLike, n_resamples: ArrayLike) -> NDArray[np.float64]:
    """(b + 1) / (n + 1), where b of n resamples were as extreme as the data; NaN where n is 0.

    Examples
    --------
    >>> float(p_value(4, 99))
    0.05
    """
    n = np.asarray(n_resamples)
    return np.where(n > 0, (np.asarray(as_extreme) + 1) / (n + 1), np.nan)


def with_fitted_tail(
    as_extreme: np.ndarray, n_resamples: int, observed: np.ndarray, null: np.ndarray
) -> NDArray[np.float64]:
    """Upper-tail p-values for whole numbers, which go on below what the resamples can count.

    Beyond the resamples, the tail is that of the gamma distribution with the mean, variance and
    skewness of the test x resample `null`. Otherwise no p-value could survive an adjustment for
    hundreds of tests.
    """
    from scipy.special import gammaincc

    counted = p_value(as_extreme, n_resamples)
    if null.shape[1] < ENOUGH_TO_FIT:
        return counted
    centred = null - null.mean(axis=1, keepdims=True)
    spread = centred.std(axis=1)
    fitted = (as_extreme < FEW_EXTREME) & (spread > 0)
    spread = np.where(fitted, spread, 1)
    # A standard error more of skewness, and never a lighter tail than the normal's, err safely.
    skewness = ((centred**3).mean(axis=1) / spread**3).clip(0) + np.sqrt(6 / null.shape[1])
    shape, z = 4 / skewness**2, (observed - 0.5 - null.mean(axis=1)) / spread
    tail = gammaincc(shape, (shape + z * np.sqrt(shape)).clip(0))
    return np.where(fitted, np.minimum(tail, counted), counted)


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
