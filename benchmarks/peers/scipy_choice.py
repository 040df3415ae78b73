"""The peer of the choice fits: how a SciPy user would write the paper's fit."""

import numpy as np
from scipy.optimize import minimize


def correlation_by_scipy(counts):
    """The paper's fit by L-BFGS-B with an analytic gradient: the r that it reaches."""
    n = len(counts)
    upper = np.triu_indices(n, 1)
    observed = counts / counts.sum(axis=1, keepdims=True)
    target = (observed - 1 / n) / np.linalg.norm(observed - 1 / n)
    similarity = np.eye(n)

    def negative_r(parameters):
        similarity[upper] = similarity.T[upper] = parameters[:-n]
        bias = parameters[-n:]
        totals = (similarity @ bias)[:, None]
        fitted = similarity * bias / totals
        centred = fitted - 1 / n
        length = np.sqrt(np.vdot(centred, centred))
        r = np.vdot(centred, target) / length
        by_fitted = (target - r * centred / length) / length
        by_strength = (by_fitted - (by_fitted * fitted).sum(axis=1, keepdims=True)) / totals
        by_similarity = by_strength * bias
        by_bias = (by_strength * similarity).sum(axis=0)
        return -r, -np.concatenate([(by_similarity + by_similarity.T)[upper], by_bias])

    # The start is the usual closed-form estimate, with equal biases.
    padded = observed + 0.005
    guess = np.sqrt(padded * padded.T / np.outer(np.diag(padded), np.diag(padded)))
    start = np.concatenate([np.minimum(guess[upper], 0.99), np.full(n, 0.5)])
    bounds = [(0, 1)] * len(upper[0]) + [(1e-9, 1)] * n
    return -minimize(negative_r, start, jac=True, method="L-BFGS-B", bounds=bounds).fun
