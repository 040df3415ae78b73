"""Non-metric multidimensional scaling (Bernstein et al. 1994, II.B)."""

from typing import Literal

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from ...lexicon import MisheardError
from ..alignment.costs import MAX_SYMBOLS
from ..kernels.scaling import Fit, Ranking, descend, evaluate

Objective = Literal["s_stress", "stress"]

MIN_POINTS = 3


def scale(
    dissimilarity: ArrayLike,
    *,
    dimensions: int = 2,
    objective: Objective = "stress",
    n_starts: int = 20,
) -> xr.Dataset:
    """Find points whose distances are, as nearly as can be, in the order of the dissimilarities.

    Parameters
    ----------
    dissimilarity
        A symmetric matrix. Only the order of its values matters; equal values stay tied.
    dimensions
        The number of axes.
    objective
        What to minimise: Kruskal's ``"stress"``, on distances; or ``"s_stress"``, on their squares,
        as the paper's ALSCAL does. S-stress neglects the short distances, which decide alignments.
    n_starts
        The first start is classical scaling of the ranks. The others are fixed random
        displacements of it, so the result is always the same.

    Returns
    -------
    xarray.Dataset
        ``coordinates`` (point, axis) on principal axes, with a mean square of 1 from the centre;
        ``s_stress``, ``stress``, and ``r_squared`` between distances and disparities.

    Examples
    --------
    >>> line = scale([[0, 1, 9], [1, 0, 4], [9, 4, 0]], dimensions=1)
    >>> line.coordinates.values.argsort(axis=None).tolist(), round(line.s_stress.item(), 4)
    ([0, 1, 2], 0.0)
    """
    matrix = np.asarray(dissimilarity, dtype=float)
    _check(matrix, dimensions, objective, n_starts)
    ranking, ranks = _ranked(matrix)
    n_pairs, shape = len(ranking.first), (len(matrix), dimensions)
    distances, disparities, means = np.empty((3, n_pairs))
    fit = Fit(distances, disparities, means, np.empty(n_pairs + 1, np.int64), np.empty(shape))

    displacements = np.random.default_rng(0).normal(size=(n_starts, *shape)) / np.sqrt(dimensions)
    displacements[0] *= 1e-3  # enough to part points that coincide
    starts = _classical(ranks, dimensions) + displacements
    squared = objective == "s_stress"
    losses = [descend(start, ranking, squared, fit, np.empty(shape)) for start in starts]
    # Among equally good fits, the one nearest the classical solution is the least arbitrary.
    points = _on_principal_axes(starts[np.argmin(np.sqrt(losses).round(5))])

    stress = np.sqrt(evaluate(points, ranking, False, fit))
    s_stress = np.sqrt(evaluate(points, ranking, True, fit))
    return xr.Dataset(
        {
            "coordinates": (("point", "axis"), points),
            "s_stress": s_stress,
            "stress": stress,
            "r_squared": _r_squared(np.sqrt(distances), np.sqrt(disparities)),
        },
        {"axis": np.arange(dimensions) + 1},
    )


def _ranked(matrix: np.ndarray) -> tuple[Ranking, np.ndarray]:
    """The pairs in order, and the matrix of their mid-ranks."""
    first, second = np.triu_indices(len(matrix), 1)
    # Rounding keeps values tied that differ only by floating-point error.
    values = (matrix[first, second] / np.abs(matrix).max()).round(12)
    order = np.argsort(values, kind="stable")
    ties = np.unique_counts(values).counts
    ranking = Ranking(first[order], second[order], np.cumsum(ties))
    ranks = np.zeros(matrix.shape)
    ranks[ranking.first, ranking.second] = np.repeat(ranking.tie_ends - (ties - 1) / 2, ties)
    return ranking, ranks + ranks.T


def _classical(distances: np.ndarray, dimensions: int) -> np.ndarray:
    """Torgerson's solution."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring)
    return _on_principal_axes(vectors[:, -dimensions:] * np.sqrt(values[-dimensions:].clip(0)))


def _on_principal_axes(points: np.ndarray) -> np.ndarray:
    """Fix the position, rotation, reflection and size, which stress leaves free."""
    directions, spreads, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    directions *= np.where(directions[0] > 0, -1, 1)
    return directions * spreads * np.sqrt(len(points) / np.sum(spreads**2))


def _r_squared(distances: np.ndarray, disparities: np.ndarray) -> float:
    return np.corrcoef(distances, disparities)[0, 1] ** 2 if np.ptp(disparities) else np.nan


def _check(matrix: np.ndarray, dimensions: int, objective: str, n_starts: int) -> None:
    size = len(matrix) if matrix.ndim else 0
    if matrix.shape != (size, size) or not MIN_POINTS <= size <= MAX_SYMBOLS:
        raise MisheardError(
            f"dissimilarity has shape {matrix.shape}. Give a square matrix of {MIN_POINTS} to "
            f"{MAX_SYMBOLS} rows."
        )
    if not (np.isfinite(matrix).all() and np.allclose(matrix, matrix.T)):
        raise MisheardError("dissimilarity must be finite and symmetric.")
    if not np.ptp(matrix[np.triu_indices(size, 1)]):
        raise MisheardError("All dissimilarities are equal, so they have no order to scale.")
    if not 1 <= dimensions < size:
        raise MisheardError(f"{size} points take 1 to {size - 1} dimensions, not {dimensions}.")
    if objective not in ("s_stress", "stress"):
        raise MisheardError(f"Unknown objective {objective!r}. Choose stress or s_stress.")
    if n_starts < 1:
        raise MisheardError(f"n_starts must be at least 1, not {n_starts}.")
