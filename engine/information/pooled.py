"""Information in the sum of the subjects' matrices, as a measure that can be contrasted.

One subject's matrix is too sparse for its information to be unbiased, and a mean over subjects
keeps that bias. Their sum is not. Each subject's and each trial's influence on it then gives the
spread: a subject's value is the pooled one plus that influence, so that the values' mean is the
pooled value.
"""

from typing import NamedTuple

import numpy as np

from ..core.crossed import Measured, Trials
from . import transmission
from .feature_classes import Classes
from .transmission import Cases


class Pooled(NamedTuple):
    """For each feature: relative `information`, and `accuracy` corrected for chance."""

    information: Measured
    accuracy: Measured
    found: np.ndarray  # group x condition x feature x the kernel's statistics
    is_corrected: bool


def pool(
    cases: Cases,
    trials: Trials,
    classes: Classes,
    group: np.ndarray | None = None,
    *,
    correct: bool = True,
) -> Pooled:
    """Pool each condition's `cases`, within each subject's `group` if there are groups.

    Without `correct`, as for percentages, the information keeps its small-sample bias.
    """
    n_subjects, n_conditions = trials.shape
    group = np.zeros(n_subjects, int) if group is None else group
    matrix, n_matrices = (
        group[trials.subject] * n_conditions + trials.condition,
        (group.max() + 1) * n_conditions,
    )
    influence = np.zeros((len(classes.names), len(matrix), 2), np.float32)
    found = transmission.of_cases(cases, matrix, n_matrices, classes, influence=influence)
    plain = transmission.plain_values(found)
    estimates = (
        transmission.corrected(found) if correct else plain["relative"],
        plain["accuracy_corrected"],
    )

    def by_matrix(values: np.ndarray) -> np.ndarray:
        return np.bincount(matrix, trials.copies * values, n_matrices)

    sizes = cases.sizes
    cell_size = trials.totals(sizes)
    filled = (cell_size > 0).reshape(trials.shape)
    subjects = np.array([filled[group == g].sum(axis=0) for g in range(group.max() + 1)]).ravel()
    share = sizes / by_matrix(sizes).clip(min=1e-9)[matrix]
    scale = subjects[matrix] * cell_size[trials.cell]

    def spread(effects: np.ndarray) -> Measured:
        effects = np.nan_to_num(effects, posinf=0, neginf=0) * (sizes > 0)
        amounts = (effects - share * by_matrix(effects)[matrix]) * scale
        return trials.ratio(amounts[:, None], sizes)

    measures = []
    for k, estimate in enumerate(estimates):
        # A feature at a time, since a large study's trials x features take much memory.
        values, residuals = Measured.joined([spread(effects) for effects in influence[..., k]])
        level = estimate.reshape(-1, n_conditions, len(classes.names))[group]
        measures.append(Measured(values + level, residuals))
    return Pooled(
        measures[0], measures[1], found.reshape(-1, n_conditions, *found.shape[1:]), correct
    )
