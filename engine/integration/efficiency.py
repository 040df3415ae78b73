"""Efficiency: the power to which Equation 2's similarities must be raised to give a score."""

import numpy as np

from ..core.arrays import Floats, row_sums

STEPS = 4
HIGHEST_POWER = 3.0


def matching_power(product: Floats, bias: Floats, weights: Floats, correct: Floats) -> Floats:
    """The power of the similarities `product` at which Equation 1 gets the share `correct` right.

    `product` is (..., N, N), `bias` (..., N) and `correct` (...); `weights` (N) sum to 1. The log
    odds of a correct response are nearly linear in the power, so Newton's method needs few steps.
    """
    log_product = np.log(np.maximum(product, 1e-30))
    wanted, power = _log_odds(correct), np.full(np.shape(correct), 0.7)
    for _ in range(STEPS):
        strength = np.exp(power[..., None, None] * log_product) * bias[..., None, :]
        total = row_sums(strength)
        hits = bias / total
        share = hits @ weights
        rise = -(hits / total * np.einsum("...ij,...ij->...i", strength, log_product)) @ weights
        step = (wanted - _log_odds(share)) * share * (1 - share) / np.maximum(rise, 1e-12)
        power = np.clip(power + step, 0, HIGHEST_POWER)
    return power


def _log_odds(share: Floats) -> Floats:
    share = np.clip(share, 1e-9, 1 - 1e-9)
    return np.log(share / (1 - share))
