"""Resamples of a subject's A, V and AV matrices: under Equation 2, and as they were observed."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .. import datasets
from .audiovisual import Case, Scores, score
from .choice_fitting import ADDED_COUNT, BIAS_PRECISION, Floats, Objective, proportions, row_sums
from .costs import Costs
from .kernels.choice_null import fit_null
from .modalities import Triple
from .pairs import Pairs
from .parallel import block_rng, map_blocks, spans

CELLS_PER_BLOCK = 250_000


class Sampler(Protocol):
    """A source of resampled counts."""

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Resample × A V AV × stimulus × response."""
        ...


@dataclass(frozen=True)
class TrialSampler:
    """Independent trials, as many of each stimulus as the case has."""

    case: Case
    probability: Floats

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Resample × A V AV × stimulus × response."""
        trials = np.maximum(np.rint(row_sums(self.case.counts)), 1).astype(np.int64)
        return rng.multinomial(trials, self.probability, (size, *trials.shape)).astype(float)


@dataclass(frozen=True)
class SentenceSampler:
    """Whole sentences, since the phonemes of one are not independent.

    For each condition, `phonemes` holds each aligned phoneme's sentence, and its cell in the
    flattened matrix.
    """

    n_stimuli: int
    n_sentences: list[int]
    phonemes: list[tuple[NDArray[np.intp], NDArray[np.intp]]]

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Resample × A V AV × stimulus × response."""
        n = self.n_stimuli
        counts = np.empty((size, 3, n * n))
        for resample, condition in np.ndindex(size, 3):
            total, (sentence, cell) = self.n_sentences[condition], self.phonemes[condition]
            copies = np.bincount(rng.integers(total, size=total), minlength=total)
            counts[resample, condition] = np.bincount(cell, copies[sentence], n * n)
        return counts.reshape(size, 3, n, n)


class NullListener(NamedTuple):
    """The listener who follows Equation 2 and is most like the subject."""

    sampler: TrialSampler
    lapse_rate: float


def null_listener(case: Case) -> NullListener:
    """Fit A, V and AV together under Equation 2, with free biases and one lapse rate."""
    probability = np.empty_like(case.counts)
    lapse_rate = fit_null(case.counts, ADDED_COUNT, BIAS_PRECISION, probability)
    return NullListener(TrialSampler(case, proportions(probability)), lapse_rate)


def sentence_samplers(
    study: xr.DataTree, cases: list[Case], triples: list[Triple]
) -> list[SentenceSampler]:
    """For each case, the aligned phonemes of its sentences in a study from `analyze_sentences`."""
    trials = datasets.results(study, "trials")
    alignments = Pairs.of(trials, Costs.from_dataset(datasets.results(study, "costs"))).align()
    stimulus, response, _, offsets = alignments.columns
    subject = study["counts"].get_index("subject").get_indexer(trials["subject"].values)
    condition = study["counts"].get_index("condition").get_indexer(trials["condition"].values)
    answered = trials["response"].notnull().values

    def sampler(case: Case) -> SentenceSampler:
        n = len(case.stimuli)
        position = np.full(len(alignments.labels), -1)
        position[case.stimuli] = np.arange(n)
        n_sentences, phonemes = [], []
        for wanted in triples[case.level]:
            chosen = np.flatnonzero(answered & (subject == case.subject) & (condition == wanted))
            columns = np.concatenate([np.arange(offsets[k], offsets[k + 1]) for k in chosen])
            sentence = np.repeat(np.arange(len(chosen)), offsets[chosen + 1] - offsets[chosen])
            said, heard = position[stimulus[columns]], position[response[columns]]
            fitted = (said >= 0) & (heard >= 0)
            n_sentences.append(len(chosen))
            phonemes.append((sentence[fitted], (said * n + heard)[fitted]))
        return SentenceSampler(n, n_sentences, phonemes)

    return [sampler(case) for case in cases]


def resample(
    cases: list[Case],
    samplers: list[Any],
    objective: Objective,
    n_resamples: int,
    stream: tuple[int, int],
    client: Any,
) -> Scores:
    """Scores (case, resample) of draws from each case's sampler. `stream` is a seed and an index."""
    blocks = [
        (
            case,
            sampler,
            objective,
            span.stop - span.start,
            (*stream, case.subject, case.level, span.start),
        )
        for case, sampler in zip(cases, samplers, strict=True)
        for span in spans(n_resamples, max(1, CELLS_PER_BLOCK // case.counts.size))
    ]
    scores = map_blocks(_score_block, blocks, label="Resampling", client=client)
    return Scores(*np.hstack(scores).reshape(len(Scores._fields), len(cases), n_resamples))


def _score_block(block: tuple[Case, Sampler, Objective, int, tuple[int, ...]]) -> Floats:
    case, sampler, objective, size, stream = block
    return np.array(score(case, sampler.draw(block_rng(*stream), size), objective))
