"""Equations 1 and 2 of Iverson (2002). Matrices are (..., stimulus, response)."""

from ..core.arrays import Floats, row_sums


def choice_rule(similarity: Floats, bias: Floats | None = None) -> Floats:
    """Equation 1: the probability of each response to each stimulus. Biases default to equal."""
    strength = similarity if bias is None else similarity * bias[..., None, :]
    return strength / row_sums(strength)[..., None]


def unbiased_hit_rates(similarity: Floats) -> Floats:
    """The diagonal of `choice_rule` with equal biases, without the rest of the matrix."""
    return 1 / row_sums(similarity)


def integrated(audio: Floats, visual: Floats, efficiency: Floats | float = 1.0) -> Floats:
    """Equation 2: the audiovisual similarities. The paper's `efficiency` is 1."""
    return (audio * visual) ** efficiency
