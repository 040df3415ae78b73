"""Sums and shares along the rows of plain arrays."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]


def row_sums(matrices: Floats) -> Floats:
    """Sums over the last axis. On short rows this is several times as fast as `np.sum`."""
    return np.einsum("...j->...", matrices)


def proportions(counts: Floats) -> Floats:
    """Each row as shares of its total. An empty row, as a resample may have, is spread evenly."""
    trials = row_sums(counts)[..., None]
    even = np.full(counts.shape, 1 / counts.shape[-1])
    return np.divide(counts, trials, out=even, where=trials > 0)
