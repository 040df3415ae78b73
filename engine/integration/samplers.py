"""Two ways to draw new A, V and AV matrices for a subject: by trial, and by sentence."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import xarray as xr

from ... import datasets
from ..alignment.costs import Costs
from ..alignment.sentence_pairs import Pairs
from ..channel.channel import fit_channel
from ..channel.expected import PairCounts
from ..core.arrays import Floats, proportions, row_sums
from ..kernels.choice.multinomial import count_responses
from .audiovisual import Case
from .modalities import Triple

# The kernel's time grows with the number of trials. NumPy's does not, and is less from here on.
MANY_TRIALS = 150


def draw_trials(rng: np.random.Generator, trials: Floats, probability: Floats) -> Floats:
    """Counts for each row of `probability`, from that many `trials`, rounded but at least 1."""
    whole = np.maximum(np.rint(trials), 1).astype(np.int64)
    whole = np.broadcast_to(whole, probability.shape[:-1]).ravel()
    rows = probability.reshape(len(whole), -1)
    if whole.mean() > MANY_TRIALS:
        return rng.multinomial(whole, rows).reshape(probability.shape).astype(float)
    counts, uniform = np.empty((1, *rows.shape)), rng.random((1, whole.sum()), np.float32)
    count_responses(rows.cumsum(axis=1).astype(np.float32), whole.cumsum(), uniform, counts)
    return counts.reshape(probability.shape)


@dataclass(frozen=True)
class TrialSampler:
    """The case's own trials, each on its own."""

    case: Case

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Resample × A V AV × stimulus × response."""
        counts = self.case.counts
        shares = np.broadcast_to(proportions(counts), (size, *counts.shape))
        return draw_trials(rng, row_sums(counts), shares)


@dataclass(frozen=True)
class SentenceSampler:
    """Whole sentences, since the phonemes of one are not independent.

    For each condition, `sentences` has the sparse counts of each sentence × cell of the matrix.
    """

    case: Case
    sentences: list[Any]

    @property
    def n_sentences(self) -> list[int]:
        """How many sentences each condition has."""
        return [matrix.shape[0] for matrix in self.sentences]

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Resample × A V AV × stimulus × response."""
        counts = [
            rng.multinomial(n, np.full(n, 1 / n), size) @ matrix
            for n, matrix in zip(self.n_sentences, self.sentences, strict=True)
        ]
        return np.stack(counts, axis=1).reshape(size, *self.case.counts.shape)


Sampler: TypeAlias = TrialSampler | SentenceSampler


def sentence_samplers(
    study: xr.DataTree, cases: list[Case], triples: list[Triple]
) -> list[SentenceSampler]:
    """For each case, the counts of its sentences in a study from `analyze_sentences`."""
    from scipy.sparse import csr_array

    trials = datasets.results(study, "trials")
    costs = Costs.from_dataset(datasets.results(study, "costs"))
    pairs, design = Pairs.of(trials, costs), datasets.design_of(trials)
    if datasets.provenance(study)["options"].get("counts") == "learned":
        counts = fit_channel(trials, symbols=costs).pair_counts(pairs)
    else:
        counts = PairCounts.aligned(pairs.align())

    def sentences(case: Case, condition: int) -> Any:
        chosen = np.flatnonzero((design.subject == case.subject) & (design.condition == condition))
        sentence, cell, weight = counts.entries(chosen)
        every = csr_array((weight, (sentence, cell)), (len(chosen), counts.size**2))
        return every[:, (case.stimuli[:, None] * counts.size + case.stimuli).ravel()]

    return [
        SentenceSampler(case, [sentences(case, condition) for condition in triples[case.level]])
        for case in cases
    ]
