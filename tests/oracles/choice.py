"""Slow, obvious fits of Equation 1, by general-purpose optimisers."""

import numpy as np
from scipy.optimize import minimize


def unpack(parameters, n):
    similarity = np.zeros((n, n))
    similarity[np.triu_indices(n, 1)] = parameters[:-n]
    return similarity + similarity.T + np.eye(n), parameters[-n:]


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

    best = np.concatenate([np.full(len(upper[0]), -1.0), np.zeros(n)])
    bounds = [(-40, 0)] * len(upper[0]) + [(-30, 30)] * n
    options = {"ftol": 1e-15, "gtol": 1e-9, "maxiter": 20_000, "maxfun": 40_000, "maxcor": 40}
    for _ in range(3):  # L-BFGS-B can stall on a badly scaled problem, and a restart frees it
        best = minimize(loss, best, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    return fitted(best)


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


def correlation_by_scipy(counts):
    """The r that SciPy reaches on the paper's objective, with a numerical gradient."""
    n, upper = len(counts), np.triu_indices(len(counts), 1)
    observed = counts / counts.sum(axis=1, keepdims=True)

    def negative_r(parameters):
        nudged = parameters + np.vstack([np.zeros(len(parameters)), 1e-8 * np.eye(len(parameters))])
        similarity = np.ones((n, n, len(nudged)))
        similarity[upper] = similarity[upper[::-1]] = nudged.T[:-n]
        similarity *= nudged.T[-n:]
        fitted = (similarity / similarity.sum(axis=1, keepdims=True)).reshape(n * n, -1) - 1 / n
        r = np.einsum("i,ik->k", observed.ravel() - 1 / n, fitted)
        r /= np.sqrt(np.einsum("ik,ik->k", fitted, fitted) * ((observed - 1 / n) ** 2).sum())
        return -r[0], (r[0] - r[1:]) / 1e-8

    padded = observed + 0.005
    guess = np.sqrt(padded * padded.T / np.outer(np.diag(padded), np.diag(padded)))
    start = np.r_[guess[upper].clip(max=0.99), np.full(n, 0.5)]
    bounds = [(0, 1)] * len(upper[0]) + [(1e-9, 1)] * n
    return -minimize(negative_r, start, jac=True, method="L-BFGS-B", bounds=bounds).fun
