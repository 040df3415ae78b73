"""A solver for the small symmetric systems of Newton's method."""

import numpy as np
from numpy.typing import NDArray

from .jit import inner_loop


@inner_loop
def solve_symmetric(system: NDArray[np.float64], solution: NDArray[np.float64]) -> None:
    """Gaussian elimination on the upper triangle of `system`, whose last column is the right side.

    There is no pivoting, so every leading block must be regular. `system` is overwritten.
    """
    size = len(solution)
    # Unsigned indices spare the check for negative ones, which would stop vectorisation.
    end = np.uint64(size + 1)
    for k in range(size):
        inverse = 1.0 / system[k, k]
        for i in range(k + 1, size):
            if system[k, i] != 0.0:
                factor = system[k, i] * inverse
                for j in range(np.uint64(i), end):
                    system[i, j] -= factor * system[k, j]
    for k in range(size - 1, -1, -1):
        total = system[k, size]
        for j in range(np.uint64(k + 1), np.uint64(size)):
            total -= system[k, j] * solution[j]
        solution[k] = total / system[k, k]
