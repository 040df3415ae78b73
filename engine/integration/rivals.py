"""Three other predictions of the audiovisual score, to compare with Choice Theory's."""

import numpy as np

from ..choice.choice_fitting import ADDED_COUNT
from ..core.arrays import proportions, row_sums
from .audiovisual import Case
from .braida import predict_prelabeling


def braida(case: Case, dimensions: int) -> float:
    """Braida's (1991) pre-labeling model: each sense is a space, and AV joins the two."""
    return float(case.percent(predict_prelabeling(case.counts[:2], dimensions)))


def massaro(case: Case) -> float:
    """The predictive form of Massaro's (1987) FLMP: the senses' response proportions multiply."""
    # The added count defines a row in which the two senses share no response.
    audio, visual = proportions(case.counts[:2] + ADDED_COUNT)
    return float(case.percent(np.diag(proportions(audio * visual))))


def probability_summation(case: Case) -> float:
    """An error needs both senses to be wrong."""
    unimodal = case.counts[:2]
    errors = 1 - np.einsum("cii->c", unimodal) / row_sums(unimodal).sum(axis=1)
    return float(case.percent(1 - errors.prod()))
