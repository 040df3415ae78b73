"""One value against a sample of others: a subject's peers, or simulations."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats


def below_sample(value: ArrayLike, mean: ArrayLike, spread: ArrayLike, size: int) -> Floats:
    """Crawford and Howell's one-sided p-value that one value comes from a sample's population.

    The sample has that `size`, `mean` and standard deviation. Unlike a count of resamples, this
    has no floor for Holm's adjustment to run into.

    Examples
    --------
    >>> float(below_sample(33, 50, 10, 15).round(3))
    0.061
    """
    from scipy.special import stdtr

    error = np.maximum(spread, 1e-9) * np.sqrt(1 + 1 / size)
    return stdtr(size - 1, np.subtract(value, mean) / error)
