"""Equation 1 of Iverson (2002) by penalised maximum likelihood.

The expected count of response j to stimulus i is ``a[i] * b[j] * similarity[i, j]``, where `a`
makes the rows add up. Given `a` and `b`, each pair's best similarity has a closed form, bound
included. What is left is convex in 2N parameters, and Newton's method solves it. They are

    level = (log b + log a) / 2        pull = (log b - log a) / 2

because a pair below the bound then involves only `pull`, and the Hessian is mostly zeros.
"""

import numpy as np
from numpy.typing import NDArray

from ..jit import inner_loop, kernel
from .linear import solve_symmetric

Floats = NDArray[np.float64]

MAX_STEPS = 200
LONGEST_STEP = 2.0
# Without a penalty the Hessian is singular: only ratios of biases matter.
RIDGE = 1e-11


@kernel
def fit_likelihood(
    counts: Floats,
    added: float,
    precision: float,
    tolerance: float,
    similarity: Floats,
    bias: Floats,
    converged: NDArray[np.bool_],
) -> None:
    """Fit each matrix of `counts` (matrix, N, N), writing to the last three arguments.

    `added` is added to every cell, and `precision` is that of a normal prior on each log bias.
    """
    n = counts.shape[1]
    padded = np.empty((n, n))
    system = np.empty((2 * n, 2 * n + 1))
    point, step, gradient = np.empty(2 * n), np.empty(2 * n), np.empty(2 * n)
    a, pivots = np.empty(n), np.empty(2 * n, np.int64)
    for matrix in range(len(counts)):
        b = bias[matrix]
        for i in range(n):
            largest = 1e-3
            for j in range(n):
                padded[i, j] = counts[matrix, i, j] + added
                largest = max(largest, padded[i, j])
            point[i] = 0.5 * np.log(largest)
            point[n + i] = -point[i]
        _newton_system(padded, precision, point, a, b, system)

        converged[matrix] = False
        for _ in range(MAX_STEPS):
            for k in range(2 * n):
                gradient[k] = system[k, 2 * n]
            solve_symmetric(system, step, pivots)
            gain, longest = 0.0, LONGEST_STEP
            for k in range(2 * n):
                gain += gradient[k] * step[k]
                longest = max(longest, abs(step[k]))
            converged[matrix] = gain < tolerance

            # Back off by halves while the step ends steeply uphill. Judging by the slope spares
            # computing the likelihood, whose logarithms would take a third of the time.
            move = LONGEST_STEP / longest
            for _ in range(50):
                for k in range(2 * n):
                    point[k] -= move * step[k]
                _newton_system(padded, precision, point, a, b, system)
                uphill = 0.0
                for k in range(2 * n):
                    uphill -= system[k, 2 * n] * step[k]
                if uphill <= 0.3 * gain or converged[matrix]:
                    break
                move = -abs(move) / 2
            if converged[matrix]:
                break

        for i in range(n):
            similarity[matrix, i, i] = 1.0
            for j in range(i):
                best = (padded[i, j] + padded[j, i]) / (a[i] * b[j] + a[j] * b[i])
                similarity[matrix, i, j] = similarity[matrix, j, i] = min(best, 1.0)


@inner_loop
def _newton_system(
    counts: Floats, precision: float, point: Floats, a: Floats, b: Floats, system: Floats
) -> None:
    """Set `a` and `b`, and the negative log likelihood's Hessian with its gradient as last column.

    Only the upper triangle is filled.
    """
    n = len(a)
    last = 2 * n
    for k in range(last):
        for m in range(last + 1):
            system[k, m] = 0.0
    for i in range(n):
        a[i], b[i] = np.exp(point[i] - point[n + i]), np.exp(point[i] + point[n + i])
        prior = precision * (point[i] + point[n + i])
        ridge = RIDGE * (1.0 + counts[i, i])
        system[i, last] = 2.0 * (a[i] * b[i] - counts[i, i]) + prior
        system[n + i, last] = prior
        system[i, i] = 4.0 * a[i] * b[i] + precision + ridge
        system[i, n + i] = precision
        system[n + i, n + i] = precision + ridge

    for i in range(n):
        for j in range(i + 1, n):
            forth, back = a[i] * b[j], a[j] * b[i]
            confused = counts[i, j] + counts[j, i]
            ceiling = forth + back
            if confused < ceiling:
                share = forth / ceiling
                excess = 2.0 * (confused * share - counts[i, j])
                curvature = 4.0 * confused * share * (1.0 - share)
            else:  # the similarity is held at 1
                excess = forth - counts[i, j] - back + counts[j, i]
                curvature = ceiling
                system[i, j] += ceiling
                for k in (i, j):
                    system[k, last] += ceiling - confused
                    system[k, k] += ceiling
                    system[k, n + j] += forth - back
                    system[k, n + i] -= forth - back
            system[n + j, last] += excess
            system[n + i, last] -= excess
            system[n + i, n + i] += curvature
            system[n + j, n + j] += curvature
            system[n + i, n + j] -= curvature
