"""Matrices whose bias-corrected score would come from the penalty, and not from the counts."""

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Floats, row_sums
from .choice_fitting import fit_squares
from .model import unbiased_hit_rates

ONE_RESPONSE = "only one response was given"
ONE_WAY = "the confusions run one way, so bias and similarity cannot be told apart"
# With more than the first share of its trials in one-way confusions, a matrix has no score if a
# far weaker penalty would move the score by as much. With more than the second, it has none anyway.
SOME, MANY = 0.1, 1 / 3
WEAK_PENALTY = 1e-3


def undetermined(counts: Floats) -> NDArray[np.object_]:
    """For each of `counts` (matrix, N, N), why it has no bias-corrected score, or nothing."""
    reasons = np.full(len(counts), "", object)
    trials = row_sums(counts)
    weights = trials / row_sums(trials)[:, None]
    one_way = _one_way(counts) / row_sums(trials)
    doubtful = np.flatnonzero(one_way > SOME)
    if len(doubtful):
        usual, weak = (
            unbiased_hit_rates(fit_squares(counts[doubtful], penalty=penalty).similarity)
            for penalty in (1.0, WEAK_PENALTY)
        )
        moved = abs(row_sums(weights[doubtful] * (weak - usual)))
        reasons[doubtful[(moved > SOME) | (one_way[doubtful] > MANY)]] = ONE_WAY
    reasons[np.count_nonzero(np.einsum("mij->mj", counts), axis=1) == 1] = ONE_RESPONSE
    return reasons


def _one_way(counts: Floats) -> Floats:
    """How many confusions have no chain of other confusions that leads back to their stimulus.

    A large enough bias explains these at any similarity, so the likelihood has no maximum. The
    first in each cell is not counted: a lone confusion has to run one way.
    """
    n = counts.shape[-1]
    reaches = ((counts > 0) | np.eye(n, dtype=bool)).astype(np.float32)
    for _ in range((n - 1).bit_length()):
        reaches = np.minimum(reaches @ reaches, 1)
    return np.einsum("mij,mji->m", np.maximum(counts - 1, 0), 1 - reaches)
