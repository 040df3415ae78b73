"""A subject's A, V and AV matrices, and what Equation 2 of Iverson (2002) predicts from them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ..choice.choice_fitting import Fit, Objective, fit_squares
from ..choice.determinacy import undetermined
from ..choice.model import choice_rule, integrated, unbiased_hit_rates
from ..core.arrays import Floats, row_sums
from ..core.counts import as_squares, usable_stimuli
from .efficiency import matching_power
from .modalities import Triple


@dataclass(frozen=True)
class Case:
    """One subject at one level of the other factors.

    Attributes
    ----------
    subject, level
        Positions among the subjects and among the triples of conditions.
    stimuli
        Positions of the stimuli that are fitted.
    counts
        A, V and AV × stimulus × response, on those stimuli.
    trials
        The AV trials of the stimuli that all three conditions have, including those whose response
        is no stimulus.
    """

    subject: int
    level: int
    stimuli: NDArray[np.intp]
    counts: Floats
    trials: float

    def percent(self, correct: Floats) -> Floats:
        """Percent correct, from each stimulus's probability of a correct response (last axis).

        Every score goes through here, so all have the AV trials as their denominator, and all
        lose the trials on which the subject named no stimulus.
        """
        return 100 * (correct * row_sums(self.counts[2])).sum(axis=-1) / self.trials

    @property
    def ceiling(self) -> float:
        """The score if every response that names a stimulus were correct."""
        return float(self.percent(np.ones(1)))

    @property
    def weights(self) -> Floats:
        """Each stimulus's share of the AV responses that name a stimulus."""
        return row_sums(self.counts[2]) / self.counts[2].sum()

    @property
    def flawless(self) -> bool:
        """Whether no stimulus was confused with another in AV."""
        return bool(np.isclose(np.trace(self.counts[2]), self.counts[2].sum(), rtol=1e-9))

    @property
    def guessing(self) -> bool:
        """Whether A and V are both within three standard errors of a score by chance."""
        alone = self.counts[:2]
        trials = row_sums(alone)
        by_chance = row_sums(trials * alone.sum(axis=1)) / row_sums(trials)
        error = np.sqrt(by_chance * (1 - by_chance / row_sums(trials)))
        return bool(np.all(np.einsum("cii->c", alone) < by_chance + 3 * error))


class Scores(NamedTuple):
    """Percent correct by Equation 1 with equal biases, from four sets of similarities.

    `power` is that of Equation 2's similarities which, with the AV biases, gives the AV score.
    """

    audio: Floats
    visual: Floats
    bias_corrected: Floats
    predicted: Floats
    power: Floats

    @property
    def shortfall(self) -> Floats:
        """How far the subject's own similarities leave them below Equation 2."""
        return self.predicted - self.bias_corrected


def score(case: Case, counts: Floats, objective: Objective = "likelihood") -> Scores:
    """Fit `counts` (..., A V AV, stimulus, response), which are the case's own or resamples."""
    fits = (fit_stack(counts[..., k, :, :], objective) for k in range(3))
    return scores_of(case, *fits)


def fit_stack(counts: Floats, objective: Objective = "likelihood") -> Fit:
    """Fit matrices that have any leading dimensions."""
    n = counts.shape[-1]
    similarity, bias, converged = fit_squares(counts.reshape(-1, n, n), objective)
    shape = counts.shape
    return Fit(similarity.reshape(shape), bias.reshape(shape[:-1]), converged.reshape(shape[:-2]))


def scores_of(case: Case, audio: Fit, visual: Fit, both: Fit) -> Scores:
    """The scores from fits to the three conditions."""
    product = integrated(audio.similarity, visual.similarity)
    similarities = audio.similarity, visual.similarity, both.similarity, product
    # Matching the score with the biases left in is less noisy than matching the corrected one.
    bias = np.maximum(both.bias, 1e-12)
    correct = np.einsum("...ii->...i", choice_rule(both.similarity, bias)) @ case.weights
    return Scores(
        *(case.percent(unbiased_hit_rates(alpha)) for alpha in similarities),
        power=matching_power(product, bias, case.weights, correct),
    )


def find_cases(
    counts: xr.DataArray, triples: list[Triple]
) -> tuple[list[Case], NDArray[np.object_]]:
    """The cases in counts (subject, condition, ...), and each subject × level's status."""
    squares = as_squares(counts)
    conditions = counts["condition"].values
    status = np.full((counts.sizes["subject"], len(triples)), "ok", dtype=object)
    cases = []
    for subject, level in np.ndindex(status.shape):
        triple = list(triples[level])
        matrices, trials = squares.counts[subject, triple], squares.trials[subject, triple]
        if len(absent := conditions[triple][~trials.any(axis=1)]):
            status[subject, level] = f"no trials in {absent[0]}"
            continue
        stimuli = np.flatnonzero(usable_stimuli(matrices))
        if len(stimuli) < 2:
            status[subject, level] = "fewer than two stimuli were answered in all three conditions"
            continue
        fitted = np.ascontiguousarray(matrices[:, stimuli[:, None], stimuli])
        reasons = undetermined(fitted)
        if len(doubtful := np.flatnonzero(reasons != "")):
            where, why = conditions[triple][doubtful[0]], reasons[doubtful[0]]
            status[subject, level] = f"no prediction: in {where}, {why}"
            continue
        cases.append(Case(subject, level, stimuli, fitted, trials[2, trials.all(axis=0)].sum()))
    return cases, status
