"""Equation 1 of Iverson (2002) by the paper's objective, Pearson's correlation.

Both matrices have mean 1/N, so maximising r is least squares with a free slope:

    1 - r² = min over slope of  |observed - 1/N - slope * (fitted - 1/N)|² / |observed - 1/N|²

This is solved by damped Gauss-Newton steps that keep each similarity in [0, 1]. A similarity
enters only two cells once the rows' denominators are unknowns too, so it is eliminated by hand.
That leaves 3N + 1 unknowns in place of N(N + 1)/2: for each stimulus the change in its row's log
scale, the change in its log bias, and a Lagrange multiplier that keeps its row's sum at 1; and
the change in the intercept, -slope/N.
"""

import numpy as np
from numpy.typing import NDArray

from ..jit import kernel, subroutine
from .linear import solve_symmetric

Floats = NDArray[np.float64]

MAX_STEPS = 500
LONGEST_STEP = 2.0
TOLERANCE = 1e-8


@kernel
def fit_correlation(
    observed: Floats,
    similarity: Floats,
    bias: Floats,
    converged: NDArray[np.bool_],
    unexplained: Floats,
) -> None:
    """Improve `similarity` and `bias` in place for each matrix of proportions, and give 1 - r²."""
    n = observed.shape[1]
    system, step = np.empty((3 * n + 1, 3 * n + 2)), np.empty(3 * n + 1)
    weight, residual, freedom = np.empty((n, n)), np.empty((n, n)), np.empty((n, n))
    tried_weight, tried_residual = np.empty((n, n)), np.empty((n, n))
    tried_similarity, tried_bias = np.empty((n, n)), np.empty(n)
    pivots = np.empty(3 * n + 1, np.int64)
    for matrix in range(len(observed)):
        target, alpha, b = observed[matrix], similarity[matrix], bias[matrix]
        loss = _loss(target, alpha, b, weight, residual)
        damping = 1e-2
        converged[matrix] = False
        for _ in range(MAX_STEPS):
            _set_freedom(alpha, weight, residual, damping, freedom)
            _gauss_newton_system(alpha, weight, residual, freedom, damping, system)
            solve_symmetric(system, step, pivots)

            length, tried_loss = 1.0, loss
            for _ in range(8):
                _move(
                    alpha, b, weight, residual, freedom, step, length, tried_similarity, tried_bias
                )
                tried_loss = _loss(
                    target, tried_similarity, tried_bias, tried_weight, tried_residual
                )
                if tried_loss < loss:
                    break
                length /= 2
            gain = loss - tried_loss
            if gain > 0.0:
                loss = tried_loss
                weight, tried_weight = tried_weight, weight
                residual, tried_residual = tried_residual, residual
                for i in range(n):
                    b[i] = tried_bias[i]
                    for j in range(n):
                        alpha[i, j] = tried_similarity[i, j]
            if (length == 1.0 and gain < TOLERANCE) or damping > 1e4:
                converged[matrix] = True
                break
            damping = max(damping / 5, 1e-8) if length == 1.0 else damping * 2 / length
        unexplained[matrix] = loss


@subroutine
def _loss(observed: Floats, alpha: Floats, b: Floats, weight: Floats, residual: Floats) -> float:
    """1 - r². Also sets `residual`, and `weight` so that slope * fitted = weight * alpha."""
    n = len(b)
    covariance = fitted_variance = observed_variance = 0.0
    for i in range(n):
        total = 0.0
        for j in range(n):
            total += alpha[i, j] * b[j]
        scale = 1.0 / total
        for j in range(n):
            weight[i, j] = b[j] * scale
            fitted, seen = weight[i, j] * alpha[i, j] - 1.0 / n, observed[i, j] - 1.0 / n
            covariance += fitted * seen
            fitted_variance += fitted * fitted
            observed_variance += seen * seen
    slope = max(covariance / fitted_variance, 1e-9)
    squares = 0.0
    for i in range(n):
        for j in range(n):
            weight[i, j] *= slope
            residual[i, j] = observed[i, j] - weight[i, j] * alpha[i, j] + (slope - 1.0) / n
            squares += residual[i, j] * residual[i, j]
    return squares / observed_variance


@subroutine
def _set_freedom(
    alpha: Floats, weight: Floats, residual: Floats, damping: float, freedom: Floats
) -> None:
    """1 / curvature for each similarity, or 0 for one that presses against its bound."""
    n = len(alpha)
    pressure = np.empty(n)
    for i in range(n):
        explained = total = 0.0
        for j in range(n):
            explained += residual[i, j] * weight[i, j] * alpha[i, j]
            total += weight[i, j] * alpha[i, j]
        pressure[i] = explained / total
        freedom[i, i] = 0.0
        for j in range(i):
            forth, back = weight[i, j], weight[j, i]
            rise = forth * (residual[i, j] - pressure[i]) + back * (residual[j, i] - pressure[j])
            held = alpha[i, j] == (1.0 if rise > 0.0 else 0.0)
            curvature = (1.0 + damping) * (forth * forth + back * back)
            freedom[i, j] = freedom[j, i] = 0.0 if held else 1.0 / curvature


@subroutine
def _gauss_newton_system(
    alpha: Floats, weight: Floats, residual: Floats, freedom: Floats, damping: float, system: Floats
) -> None:
    """The normal equations, with the right side as a last column. Only the upper triangle counts.

    Eliminating a similarity leaves its two cells with a 2 x 2 weight matrix: `own` on the
    diagonal, and `cross` off it.
    """
    n = len(alpha)
    biases, sums, intercept, last = n, 2 * n + 1, 2 * n, 3 * n + 1
    for k in range(last):
        for m in range(last + 1):
            system[k, m] = 0.0
    for i in range(n):
        system[i, i] = system[biases + i, biases + i] = 1e-3 * damping
        system[sums + i, sums + i] = -n
    for i in range(n):
        for j in range(n):
            own = 1.0 - freedom[i, j] * weight[i, j] * weight[i, j]
            cross = -freedom[i, j] * weight[i, j] * weight[j, i]
            cell, mirror = weight[i, j] * alpha[i, j], weight[j, i] * alpha[i, j]
            error = own * residual[i, j] + cross * residual[j, i]
            system[intercept, intercept] += own + cross
            system[intercept, sums + i] -= own + cross
            system[intercept, last] += error
            system[sums + i, sums + i] += own
            system[sums + i, sums + j] += cross
            system[sums + i, last] -= error
            if cell == 0.0:
                continue
            for k in (i, biases + j):
                system[k, i] += own * cell * cell
                system[k, biases + j] += own * cell * cell
                system[k, j] += cross * cell * mirror
                system[k, biases + i] += cross * cell * mirror
                system[k, intercept] += (own + cross) * cell
                system[k, sums + i] -= own * cell
                system[k, sums + j] -= cross * cell
                system[k, last] += error * cell


@subroutine
def _move(
    alpha: Floats,
    b: Floats,
    weight: Floats,
    residual: Floats,
    freedom: Floats,
    step: Floats,
    length: float,
    new_alpha: Floats,
    new_b: Floats,
) -> None:
    """Take `length` of the step, and give each free similarity the value that goes with it."""
    n = len(b)
    biases, sums, intercept = n, 2 * n + 1, 2 * n
    growth = np.empty(2 * n)
    for k in range(2 * n):
        growth[k] = np.exp(min(max(length * step[k], -LONGEST_STEP), LONGEST_STEP))
    for i in range(n):
        new_b[i] = b[i] * growth[biases + i]
        new_alpha[i, i] = 1.0
        for j in range(i):
            value = alpha[i, j]
            if freedom[i, j] > 0.0:
                forth, back = weight[i, j], weight[j, i]
                forth_change = forth * (step[i] + step[biases + j])
                back_change = back * (step[j] + step[biases + i])
                forth_left = (
                    residual[i, j] + step[sums + i] - step[intercept] - value * forth_change
                )
                back_left = residual[j, i] + step[sums + j] - step[intercept] - value * back_change
                change = freedom[i, j] * (forth * forth_left + back * back_left)
                # Biases and similarity trade off along a curve. The pair's total moves straight.
                total = (forth + back) * (value + length * change)
                total += length * value * (forth_change + back_change)
                value = total / (
                    forth * growth[i] * growth[biases + j] + back * growth[j] * growth[biases + i]
                )
            new_alpha[i, j] = new_alpha[j, i] = min(max(value, 0.0), 1.0)
