"""Psychometric functions, fitted to many subjects at once.

The chance of being right is ``floor + (1 - floor) (1 - lapse) logistic(intercept + slope level)``.
The fit is by quasi-likelihood, whose dispersion allows for the words of a sentence being heard or
missed together. Weak priors, centred on the subjects who share a condition, hold the slope and the
asymptotes where one subject's trials say little about them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

STEPS = 40
USUAL_LAPSE, LEAST_FLOOR = 0.02, 0.01
# Standard deviations of the priors: the intercept's; the slope's, as a share of the usual slope
# and beyond that; and those of the asymptotes' logits. Levels run from -1 to 1.
INTERCEPT_PRIOR, SLOPE_SHARE, SLOPE_PRIOR, ASYMPTOTE_PRIOR = 20.0, 0.75, 0.5, 1.0


class Observations(NamedTuple):
    """For each trial: its curve and level, how many were right of how many, and its copies."""

    curve: np.ndarray
    level: np.ndarray
    correct: np.ndarray
    size: np.ndarray
    copies: np.ndarray


def predicted(parameters: np.ndarray, level: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chance of being right, and its gradient. The last axis has the four parameters."""
    floor, lapse = expit(parameters[..., 2]), expit(parameters[..., 3])
    rise, room = expit(parameters[..., 0] + parameters[..., 1] * level), (1 - floor) * (1 - lapse)
    steep = room * rise * (1 - rise)
    by_floor = floor * (1 - floor) * (1 - (1 - lapse) * rise)
    gradient = np.stack([steep, steep * level, by_floor, -room * lapse * rise], axis=-1)
    return floor + room * rise, gradient


def crossing(parameters: np.ndarray, score: float) -> tuple[np.ndarray, np.ndarray]:
    """The level at which each curve would reach `score`, and the curve's slope there."""
    floor, lapse = expit(parameters[..., 2]), expit(parameters[..., 3])
    room = (1 - floor) * (1 - lapse)
    rise = ((score - floor) / room).clip(0.01, 0.99)
    slope = np.where(parameters[..., 1] == 0, np.nan, parameters[..., 1])
    return (logit(rise) - parameters[..., 0]) / slope, slope * room * rise * (1 - rise)


@dataclass(frozen=True)
class Curves:
    """Curve x 4 `parameters`, their `covariance`, and each trial's `influence` on its curve's."""

    parameters: np.ndarray
    covariance: np.ndarray
    influence: np.ndarray
    df: float

    def at(self, score: float) -> tuple[np.ndarray, np.ndarray]:
        """Curve x (level, slope) at `score`, and their gradients along a last axis."""
        nudges = 1e-6 * np.eye(4)
        values = np.stack(crossing(self.parameters, score), axis=-1)
        nudged = np.stack(crossing(self.parameters[:, None] + nudges, score), axis=1)
        return values, (nudged - values[..., None]) / 1e-6


def fit_curves(seen: Observations, peers: np.ndarray, floor: float) -> Curves:
    """Fit each curve. Those with the same number among `peers` inform each other's priors."""
    n_curves = len(peers)
    distinct, where = np.unique(np.stack([seen.curve, seen.level]), axis=1, return_inverse=True)
    curve, level, where = distinct[0].astype(int), distinct[1], where.ravel()
    correct, size = (np.bincount(where, seen.copies * x) for x in (seen.correct, seen.size))
    filled = np.bincount(curve, size, n_curves) > 0

    def by_curve(values: np.ndarray) -> np.ndarray:
        sums = np.zeros((n_curves, *values.shape[1:]))
        starts = np.flatnonzero(np.r_[True, np.diff(curve) > 0])
        sums[curve[starts]] = np.add.reduceat(values, starts)
        return sums

    def among_peers(values: np.ndarray) -> np.ndarray:
        return np.bincount(peers, values * filled)[peers]

    start = np.array([0, 0, logit(max(floor, LEAST_FLOOR)), logit(USUAL_LAPSE)])
    parameters, centre = np.tile(start, (2, n_curves, 1))
    n_peers, dependence = among_peers(np.ones(n_curves)), 0.0
    n_trials = seen.copies[seen.size > 0].sum()
    df = max(n_trials - 2.0 * filled.sum(), 1.0)
    step = 0
    while True:
        p, gradient = predicted(parameters[curve], level)
        variance = (p * (1 - p)).clip(1e-6)
        residual = seen.correct - seen.size * p[where]
        if step > STEPS // 4:
            pearson = seen.copies * residual**2 / (seen.size.clip(1) * variance[where])
            expected = (seen.copies * (seen.size > 0) * variance[where]).sum() * df / n_trials
            dependence = max(pearson.sum() - df, 0) / expected
        # Sentences differ in difficulty, which adds most variance where the curve is steepest.
        scaled = gradient / (variance * (1 + dependence * variance))[:, None]
        spread = np.full((n_curves, 4), ASYMPTOTE_PRIOR)
        spread[:, 0] = INTERCEPT_PRIOR
        spread[:, 1] = np.where(
            n_peers > 1, SLOPE_PRIOR + SLOPE_SHARE * abs(centre[:, 1]), INTERCEPT_PRIOR
        )
        information = by_curve(size[:, None, None] * scaled[:, :, None] * gradient[:, None])
        covariance = np.linalg.inv(information + np.eye(4) / spread[:, None] ** 2)
        if step == STEPS:
            influence = (
                np.einsum("tij,tj->ti", covariance[curve], scaled)[where] * residual[:, None]
            )
            return Curves(parameters, covariance, influence * np.sqrt(n_trials / df), df)

        score = by_curve((correct - size * p)[:, None] * scaled) - (parameters - centre) / spread**2
        move = np.einsum("cij,cj->ci", covariance, score)
        # Long steps overshoot on a curve's flat ends, and late ones are damped against cycles.
        longest = abs(move).max(axis=1, keepdims=True)
        parameters += move / np.maximum(longest, 1) * (1 if step < STEPS // 2 else 0.5)
        step += 1
        centre[:, 1] = np.where(n_peers > 1, among_peers(parameters[:, 1]) / n_peers.clip(1), 0)
        for k in 2, 3:
            usual = (among_peers(parameters[:, k]) + start[k]) / (n_peers + 1)
            centre[:, k] = np.where(n_peers > 1, usual, start[k])
