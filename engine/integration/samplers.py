"""Two ways to draw new A, V and AV matrices for a subject: by trial, and by sentence."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ... import datasets
from ..alignment.costs import Costs
from ..alignment.sentence_pairs import Pairs
from ..core.arrays import Floats, row_sums
from ..kernels.multinomial import count_responses
from .audiovisual import Case
from .modalities import Triple

# The kernel's time grows with the number of trials. NumPy's does not, and is less from here on.
MANY_TRIALS = 150


@dataclass(frozen=True)
class TrialSampler:
    """Independent trials with these probabilities, as many of each stimulus as the case has."""

    case: Case
    probability: Floats

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Resample × A V AV × stimulus × response."""
        trials = np.ceil(row_sums(self.case.counts).ravel() - 1e-6).astype(np.int64)
        rows = self.probability.reshape(len(trials), -1)
        counts = np.empty((size, *rows.shape))
        if trials.mean() > MANY_TRIALS:
            counts[:] = rng.multinomial(trials, rows, counts.shape[:2])
        else:
            uniform = rng.random((size, trials.sum()), np.float32)
            count_responses(
                rows.cumsum(axis=1).astype(np.float32), trials.cumsum(), uniform, counts
            )
        return counts.reshape(size, *self.probability.shape)


@dataclass(frozen=True)
class SentenceSampler:
    """Whole sentences, since the phonemes of one are not independent.

    For each condition, `phonemes` holds each aligned phoneme's sentence, and its cell in the
    flattened matrix.
    """

    case: Case
    n_sentences: list[int]
    phonemes: list[tuple[NDArray[np.intp], NDArray[np.intp]]]

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Resample × A V AV × stimulus × response."""
        n = len(self.case.stimuli)
        counts = np.empty((size, 3, n * n))
        for resample, condition in np.ndindex(size, 3):
            total, (sentence, cell) = self.n_sentences[condition], self.phonemes[condition]
            copies = np.bincount(rng.integers(total, size=total), minlength=total)
            counts[resample, condition] = np.bincount(cell, copies[sentence], n * n)
        return counts.reshape(size, 3, n, n)


Sampler: TypeAlias = TrialSampler | SentenceSampler


def sentence_samplers(
    study: xr.DataTree, cases: list[Case], triples: list[Triple]
) -> list[SentenceSampler]:
    """For each case, the aligned phonemes of its sentences in a study from `analyze_sentences`."""
    trials = datasets.results(study, "trials")
    alignments = Pairs.of(trials, Costs.from_dataset(datasets.results(study, "costs"))).align()
    stimulus, response, _, offsets = alignments.columns
    design = datasets.design_of(trials)

    def sampler(case: Case) -> SentenceSampler:
        n = len(case.stimuli)
        position = np.full(len(alignments.labels), -1)
        position[case.stimuli] = np.arange(n)
        n_sentences, phonemes = [], []
        for condition in triples[case.level]:
            chosen = np.flatnonzero(
                (design.subject == case.subject) & (design.condition == condition)
            )
            columns = np.concatenate([np.arange(offsets[k], offsets[k + 1]) for k in chosen])
            sentence = np.repeat(np.arange(len(chosen)), offsets[chosen + 1] - offsets[chosen])
            said, heard = position[stimulus[columns]], position[response[columns]]
            fitted = (said >= 0) & (heard >= 0)
            n_sentences.append(len(chosen))
            phonemes.append((sentence[fitted], (said * n + heard)[fitted]))
        return SentenceSampler(case, n_sentences, phonemes)

    return [sampler(case) for case in cases]
