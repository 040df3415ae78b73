"""The listener who follows Equation 2 and is most like a subject."""

import numpy as np

from ..choice.choice_fitting import ADDED_COUNT, BIAS_PRECISION
from ..choice.model import choice_rule, integrated
from ..core.arrays import Floats, row_sums

# The bootstrap repeats this fit to find its bias, which covers what further sweeps would change.
SWEEPS = 40
# Without a bound, lapses would excuse any shortfall.
MAX_LAPSE_RATE = 0.06


def fit_null(counts: Floats) -> tuple[Floats, Floats]:
    """The fitted probabilities and lapse rate of each of `counts` (case, A V AV, N, N).

    This is expectation-maximisation. Each sweep sets aside the responses that lapses explain,
    then scales the biases and similarities in turn to match the totals of the rest.
    """
    n = counts.shape[-1]
    own = np.eye(n, dtype=bool)
    alpha, bias = np.where(own, 1, np.full(counts.shape, 0.1)), np.ones(counts.shape[:-1])
    added = ADDED_COUNT * np.array([np.ones((n, n)), np.ones((n, n)), own])
    lapse_rate, probability = np.full((len(counts), 1, 1, 1), MAX_LAPSE_RATE / 2), counts
    for _ in range(SWEEPS):
        rule = choice_rule(alpha, bias)
        probability = (1 - lapse_rate) * rule + lapse_rate / n
        lapses = counts * (lapse_rate / n) / probability
        kept = counts - lapses + added
        # With one sense a free similarity can explain any error, so only AV counts.
        share = lapses[:, 2].sum((1, 2)) / counts[:, 2].sum((1, 2))
        lapse_rate = share.clip(1e-9, MAX_LAPSE_RATE)[:, None, None, None]

        trials = row_sums(kept)
        scale = trials * np.diagonal(rule, axis1=-2, axis2=-1) / bias
        given, expected = kept.sum(-2), np.einsum("...i,...ij->...j", trials, rule)
        gradient = given - expected - BIAS_PRECISION * np.log(bias)
        bias = bias * np.exp(gradient / (np.maximum(given, expected) + BIAS_PRECISION))

        chances = scale[..., None] * bias[..., None, :]
        confused, chances = kept + kept.mT, chances + chances.mT
        for sense in range(2):
            ceiling = chances[:, sense] + chances[:, 2] * alpha[:, 1 - sense]
            best = (confused[:, sense] + confused[:, 2]) / ceiling
            alpha[:, sense] = np.where(own, 1, best.clip(max=1))
        alpha[:, 2] = integrated(alpha[:, 0], alpha[:, 1])
    return probability, lapse_rate.ravel()
