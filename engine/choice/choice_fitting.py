"""The fit of Equation 1 of Iverson (2002) to plain arrays of square matrices."""

from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from ...lexicon import MisheardError
from ..core.arrays import Floats, proportions
from ..kernels.choice.correlation import fit_correlation
from ..kernels.choice.likelihood import fit_likelihood

Objective: TypeAlias = Literal["likelihood", "correlation"]

OBJECTIVES: tuple[Objective, ...] = get_args(Objective)
# At a penalty of 1: the count added to each cell, and the precision of each log bias's prior.
ADDED_COUNT = 0.01
# With hundreds of responses, that count would add up to several errors in each row.
MOST_ADDED_TO_ROW = 0.4
BIAS_PRECISION = 1.0


class Fit(NamedTuple):
    """The coefficients of Equation 1 for a stack of matrices."""

    similarity: Floats
    bias: Floats
    converged: NDArray[np.bool_]

    def of(self, matrices: NDArray[np.intp]) -> "Fit":
        """A copy of these matrices' fits."""
        return Fit(self.similarity[matrices], self.bias[matrices], self.converged[matrices])


def check_objective(objective: str) -> None:
    """Refuse an objective that is not one of ours."""
    if objective not in OBJECTIVES:
        raise MisheardError(f"objective must be likelihood or correlation, not {objective!r}.")


def fit_squares(counts: Floats, objective: Objective = "likelihood", penalty: float = 1.0) -> Fit:
    """Fit counts (matrix, N, N) on the calling thread. Each matrix's largest bias is 1."""
    counts = np.ascontiguousarray(counts, dtype=float)
    if objective == "correlation":
        return _by_correlation(proportions(counts))
    # Without a penalty the optimum may lie at infinity, which Newton's method nears only slowly.
    return _by_likelihood(counts, penalty, tolerance=1e-3 if penalty >= 1 else 1e-9)


def _by_likelihood(counts: Floats, penalty: float, tolerance: float) -> Fit:
    fit = Fit(np.empty(counts.shape), np.empty(counts.shape[:2]), np.empty(len(counts), bool))
    added = min(ADDED_COUNT, MOST_ADDED_TO_ROW / counts.shape[-1])
    fit_likelihood(counts, added * penalty, BIAS_PRECISION * penalty, tolerance, *fit)
    return _rescaled(fit)


def _by_correlation(observed: Floats) -> Fit:
    """Climb from a rough likelihood fit, and from more starts where the diagonal has a zero.

    The bias of a response that is never correct can collapse to zero early in the climb, taking
    its gradient with it. That is where nearly all of the objective's local optima lie.
    """

    def start_from(weights: Floats) -> Fit:
        return _by_likelihood(40 * proportions(weights), penalty=1.0, tolerance=0.1)

    def climb(matrices: NDArray[np.intp], fit: Fit) -> None:
        reached = np.empty(len(matrices))
        fit_correlation(observed[matrices], *fit, reached)
        better = reached < unexplained[matrices]
        unexplained[matrices[better]] = reached[better]
        for kept, found in zip(best, _rescaled(fit), strict=True):
            kept[matrices[better]] = found[better]

    best, unexplained = start_from(observed), np.full(len(observed), np.inf)
    every = np.arange(len(observed))
    climb(every, best.of(every))

    never_correct = np.diagonal(observed, axis1=1, axis2=2) == 0
    awkward = np.flatnonzero(never_correct.any(axis=1))
    climb(awkward, start_from(observed[awkward] ** 3))
    for response in np.flatnonzero(never_correct.any(axis=0)):
        collapsed = np.flatnonzero(never_correct[:, response] & (best.bias[:, response] < 1e-3))
        revived = best.of(collapsed)
        revived.bias[:, response] = 0.1
        climb(collapsed, revived)
    return best


def _rescaled(fit: Fit) -> Fit:
    return fit._replace(bias=fit.bias / fit.bias.max(axis=1, keepdims=True))
