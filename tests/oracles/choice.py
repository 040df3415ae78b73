"""Slow, obvious fits of Equation 1, by general-purpose optimisers."""

import numpy as np
from scipy.optimize import minimize


def unpack(parameters, n):
    similarity = np.zeros((n, n))
    similarity[np.triu_indices(n, 1)] = parameters[:-n]
    return similarity + similarity.T + np.eye(n), parameters[-n:]


def correlation_by_scipy(counts):
    """The paper's fit by L-BFGS-B with an analytic gradient: r, and the coefficients."""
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

    # The start is the usual closed-form estimate (Townsend, 1971), with equal biases.
    padded = observed + 0.005
    guess = np.sqrt(padded * padded.T / np.outer(np.diag(padded), np.diag(padded)))
    start = np.concatenate([np.minimum(guess[upper], 0.99), np.full(n, 0.5)])
    bounds = [(0, 1)] * len(upper[0]) + [(1e-9, 1)] * n
    best = minimize(negative_r, start, jac=True, method="L-BFGS-B", bounds=bounds)
    return -best.fun, *unpack(best.x, n)


def likelihood_by_scipy(counts, added=0.0, precision=0.0):
    """The bounded, penalised likelihood, with every coefficient a parameter: fitted proportions."""
    n = len(counts)
    upper = np.triu_indices(n, 1)
    counts = counts + added

    def fitted(logs):
        similarity, bias = unpack(np.exp(logs), n)
        return similarity * bias / (similarity @ bias)[:, None]

    def loss(logs):
        p = fitted(logs)
        excess = counts.sum(axis=1, keepdims=True) * p - counts
        gradient = np.concatenate(
            [(excess + excess.T)[upper], excess.sum(axis=0) + precision * logs[-n:]]
        )
        return precision / 2 * logs[-n:] @ logs[-n:] - np.vdot(counts, np.log(p)), gradient

    start = np.concatenate([np.full(len(upper[0]), -1.0), np.zeros(n)])
    bounds = [(-60, 0)] * len(upper[0]) + [(-30, 30)] * n
    options = {"ftol": 1e-15, "gtol": 1e-9, "maxiter": 20_000, "maxfun": 40_000, "maxcor": 40}
    return fitted(
        minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    )


def quasi_symmetry_by_glm(counts):
    """The unbounded model as a Poisson GLM: fitted proportions, G² and degrees of freedom."""
    import statsmodels.api as sm

    n = len(counts)
    rows, columns = np.indices((n, n)).reshape(2, -1)
    pairs = [
        (np.minimum(rows, columns) == i) & (np.maximum(rows, columns) == j)
        for i, j in zip(*np.triu_indices(n, 1), strict=True)
    ]
    design = np.column_stack([np.eye(n)[rows], np.eye(n)[columns][:, 1:], *pairs])
    fit = sm.GLM(counts.ravel(), design, family=sm.families.Poisson()).fit(tol=1e-12)
    return fit.mu.reshape(n, n) / counts.sum(axis=1, keepdims=True), fit.deviance, fit.df_resid
