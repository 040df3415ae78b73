"""Gradient descent on the stress of a configuration, for non-metric scaling."""

from typing import NamedTuple

import numpy as np

from .jit import inner_loop, kernel

MAX_STEPS, MAX_HALVINGS = 1000, 60
# Descent ends once this many steps together lower the squared stress by less than this share.
PATIENCE, TOLERANCE = 20, 1e-5
PERFECT = 1e-12


class Ranking(NamedTuple):
    """Pairs of points by rising dissimilarity, and where each run of tied pairs ends."""

    first: np.ndarray
    second: np.ndarray
    tie_ends: np.ndarray


class Fit(NamedTuple):
    """Each pair's distance and disparity, both squared for S-stress; and room to find them."""

    distances: np.ndarray
    disparities: np.ndarray
    block_means: np.ndarray
    block_starts: np.ndarray
    gradient: np.ndarray


@inner_loop
def regress(tie_ends: np.ndarray, fit: Fit) -> None:
    """Monotone regression by pooling adjacent violators. Tied pairs share one disparity."""
    means, starts = fit.block_means, fit.block_starts
    top, starts[0] = 0, 0
    for end in tie_ends:
        total = 0.0
        for pair in range(starts[top], end):
            total += fit.distances[pair]
        while top > 0 and means[top - 1] * (end - starts[top]) > total:
            top -= 1
            total += means[top] * (starts[top + 1] - starts[top])
        means[top] = total / (end - starts[top])
        top += 1
        starts[top] = end
    for block in range(top):
        for pair in range(starts[block], starts[block + 1]):
            fit.disparities[pair] = means[block]


@kernel
def evaluate(points: np.ndarray, ranking: Ranking, squared: bool, fit: Fit) -> float:
    """The square of S-stress, or of Kruskal's stress. The rest is left in `fit`."""
    n_pairs, n_axes = len(ranking.first), points.shape[1]
    for pair in range(n_pairs):
        i, j, square = ranking.first[pair], ranking.second[pair], 0.0
        for axis in range(n_axes):
            gap = points[i, axis] - points[j, axis]
            square += gap * gap
        fit.distances[pair] = square if squared else np.sqrt(square)
    regress(ranking.tie_ends, fit)

    misfit = size = 0.0
    for pair in range(n_pairs):
        residual = fit.distances[pair] - fit.disparities[pair]
        misfit += residual * residual
        size += fit.distances[pair] * fit.distances[pair]
    loss = misfit / size

    fit.gradient.fill(0.0)
    for pair in range(n_pairs):
        i, j, distance = ranking.first[pair], ranking.second[pair], fit.distances[pair]
        pull = 2 * (distance - fit.disparities[pair] - loss * distance) / size
        pull *= 2.0 if squared else 1 / (distance + PERFECT)
        for axis in range(n_axes):
            push = pull * (points[i, axis] - points[j, axis])
            fit.gradient[i, axis] += push
            fit.gradient[j, axis] -= push
    return loss


@kernel
def descend(
    points: np.ndarray, ranking: Ranking, squared: bool, fit: Fit, slope: np.ndarray
) -> float:
    """Move `points` downhill with Barzilai and Borwein's step lengths. `slope` is room to work."""
    loss = earlier = evaluate(points, ranking, squared, fit)
    step = 1.0
    for count in range(1, MAX_STEPS + 1):
        for i in range(points.shape[0]):
            for axis in range(points.shape[1]):
                slope[i, axis] = fit.gradient[i, axis]
        # A step that goes uphill is taken back by half, again and again.
        moved, before = 0.0, loss
        for _ in range(MAX_HALVINGS):
            for i in range(points.shape[0]):
                for axis in range(points.shape[1]):
                    points[i, axis] -= (step - moved) * slope[i, axis]
            moved, step = step, step / 2
            loss = evaluate(points, ranking, squared, fit)
            if loss <= before + PERFECT:
                break

        along = change = 0.0
        for i in range(points.shape[0]):
            for axis in range(points.shape[1]):
                turn = slope[i, axis] - fit.gradient[i, axis]
                along += turn * slope[i, axis]
                change += turn * turn
        step = moved * along / change if along > 0 else 2 * moved
        if count % PATIENCE == 0:
            if loss < PERFECT or earlier - loss < TOLERANCE * loss:
                break
            earlier = loss
    return loss
