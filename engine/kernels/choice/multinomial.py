"""Simulated trials."""

import numpy as np
from numpy.typing import NDArray

from ..jit import kernel

Floats = NDArray[np.float64]


@kernel
def count_responses(
    cumulative: NDArray[np.float32],
    ends: NDArray[np.int64],
    uniform: NDArray[np.float32],
    counts: Floats,
) -> None:
    """Turn `uniform` (resample, trial) into multinomial `counts` (resample, row, response).

    Row k has the trials up to ``ends[k]``, and the response probabilities that `cumulative` sums.
    """
    n = cumulative.shape[1]
    for resample in range(len(counts)):
        start = 0
        for row in range(len(ends)):
            before = 0
            for response in range(n - 1):
                below = 0
                for trial in range(np.uint64(start), np.uint64(ends[row])):
                    below += uniform[resample, trial] < cumulative[row, response]
                counts[resample, row, response] = below - before
                before = below
            counts[resample, row, n - 1] = ends[row] - start - before
            start = ends[row]
