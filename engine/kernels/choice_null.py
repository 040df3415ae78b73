"""The listener who follows Equation 2 and is most like a subject, and simulated trials."""

import numpy as np
from numpy.typing import NDArray

from .jit import kernel

Floats = NDArray[np.float64]

# The bootstrap repeats this fit to find its bias, which covers what further sweeps would change.
SWEEPS = 40
# Without a bound, lapses would excuse any shortfall.
MAX_LAPSE_RATE = 0.06


@kernel
def fit_null(counts: Floats, added: float, precision: float, probability: Floats) -> float:
    """Write the fitted probabilities of `counts` (A V AV, N, N), and return the lapse rate.

    This is expectation-maximisation. Each sweep sets aside the responses that lapses explain,
    then scales the biases and similarities in turn to match the totals of the rest. `added` and
    `precision` are the penalty of `fit_likelihood`.
    """
    n = counts.shape[1]
    alpha, attentive = np.empty((3, n, n)), np.empty((3, n, n))
    a, b = np.empty((3, n)), np.empty((3, n))
    for c in range(3):
        for i in range(n):
            b[c, i] = 1.0
            for j in range(n):
                alpha[c, i, j] = 1.0 if i == j else 0.1
    lapse_rate = MAX_LAPSE_RATE / 2

    for _ in range(SWEEPS):
        lapses = trials = 0.0
        for c in range(3):
            for i in range(n):
                strength = row = 0.0
                for j in range(n):
                    strength += alpha[c, i, j] * b[c, j]
                for j in range(n):
                    attending = (1.0 - lapse_rate) * alpha[c, i, j] * b[c, j] / strength
                    probability[c, i, j] = attending + lapse_rate / n
                    kept = counts[c, i, j] * attending / probability[c, i, j]
                    attentive[c, i, j] = kept + (added if c < 2 or i == j else 0.0)
                    row += attentive[c, i, j]
                    # With one sense a free similarity can explain any error, so only AV counts.
                    if c == 2:
                        lapses += counts[c, i, j] - kept
                        trials += counts[c, i, j]
                a[c, i] = row / strength
        lapse_rate = min(max(lapses / trials, 1e-9), MAX_LAPSE_RATE)

        for c in range(3):
            for j in range(n):
                given = expected = 0.0
                for i in range(n):
                    given += attentive[c, i, j]
                    expected += a[c, i] * alpha[c, i, j] * b[c, j]
                gradient = given - expected - precision * np.log(b[c, j])
                b[c, j] *= np.exp(gradient / (max(given, expected) + precision))

        for i in range(n):
            for j in range(i):
                both = attentive[2, i, j] + attentive[2, j, i]
                both_ceiling = a[2, i] * b[2, j] + a[2, j] * b[2, i]
                for c in range(2):
                    confused = attentive[c, i, j] + attentive[c, j, i] + both
                    ceiling = a[c, i] * b[c, j] + a[c, j] * b[c, i]
                    best = confused / (ceiling + both_ceiling * alpha[1 - c, i, j])
                    alpha[c, i, j] = alpha[c, j, i] = min(best, 1.0)
                alpha[2, i, j] = alpha[2, j, i] = alpha[0, i, j] * alpha[1, i, j]
    return lapse_rate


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
