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
    inverses = solution
    for i in range(size):
        # Rows are subtracted four at a time, which spares three passes in four over this one.
        first = second = third = waiting = 0
        for k in range(i):
            if system[k, i] == 0.0:
                continue
            if waiting < 3:
                first, second, third, waiting = k, first, second, waiting + 1
                continue
            a, b = system[first, i] * inverses[first], system[second, i] * inverses[second]
            c, d = system[third, i] * inverses[third], system[k, i] * inverses[k]
            for j in range(np.uint64(i), end):
                system[i, j] -= (
                    a * system[first, j] + b * system[second, j] + c * system[third, j]
                ) + d * system[k, j]
            waiting = 0
        for _ in range(waiting):
            factor = system[first, i] * inverses[first]
            for j in range(np.uint64(i), end):
                system[i, j] -= factor * system[first, j]
            first, second = second, third
        inverses[i] = 1.0 / system[i, i]
    for k in range(size - 1, -1, -1):
        total = system[k, size]
        for j in range(np.uint64(k + 1), np.uint64(size)):
            total -= system[k, j] * solution[j]
        solution[k] = total * inverses[k]
