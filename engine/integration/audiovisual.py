"""A subject's A, V and AV matrices, and what Equation 2 of Iverson (2002) predicts from them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ...datasets.study.counts import Source
from ...lexicon import MisheardError
from ..choice.choice_fitting import Objective, fit_squares
from ..choice.model import integrated, unbiased_hit_rates
from ..core.arrays import Floats, row_sums
from ..core.counts import as_squares, usable_stimuli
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
        All the AV trials, including those whose response is no stimulus.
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


class Scores(NamedTuple):
    """Percent correct by Equation 1 with equal biases, from four sets of similarities."""

    audio: Floats
    visual: Floats
    bias_corrected: Floats
    predicted: Floats

    @property
    def shortfall(self) -> Floats:
        """How far the subject's own similarities leave them below Equation 2."""
        return self.predicted - self.bias_corrected


def score(case: Case, counts: Floats, objective: Objective = "likelihood") -> Scores:
    """Fit `counts` (..., A V AV, stimulus, response), which are the case's own or resamples."""
    fit = fit_squares(counts.reshape(-1, *counts.shape[-2:]), objective)
    audio, visual, audiovisual = np.moveaxis(fit.similarity.reshape(counts.shape), -3, 0)
    similarities = audio, visual, audiovisual, integrated(audio, visual)
    return Scores(*(case.percent(unbiased_hit_rates(alpha)) for alpha in similarities))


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
        # Sentences hold whichever phonemes they happen to, so only the common ones are compared.
        if not Source.of(counts).from_sentences:
            _check_same_stimuli(counts, subject, triple, trials > 0)
        stimuli = np.flatnonzero(usable_stimuli(matrices))
        if len(stimuli) < 2:
            status[subject, level] = "fewer than two stimuli were answered in all three conditions"
            continue
        fitted = np.ascontiguousarray(matrices[:, stimuli[:, None], stimuli])
        cases.append(Case(subject, level, stimuli, fitted, trials[2].sum()))
    return cases, status


def _check_same_stimuli(
    counts: xr.DataArray, subject: int, triple: list[int], shown: NDArray[np.bool_]
) -> None:
    for stimulus in np.flatnonzero(shown.any(axis=0) & ~shown.all(axis=0))[:1]:
        conditions = counts["condition"].values[triple]
        has, lacks = conditions[shown[:, stimulus]][0], conditions[~shown[:, stimulus]][0]
        raise MisheardError(
            f"Subject {counts.get_index('subject')[subject]} has the stimulus "
            f"{str(counts.get_index('stimulus')[stimulus])!r} in {has} but not in {lacks}. A "
            "prediction needs the same stimuli in A, V and AV. Check the spelling and case of the "
            "labels, or leave that stimulus out of all three."
        )
