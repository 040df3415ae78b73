"""The sentences' share of a mean's variance, where subjects and sentences are both samples.

A difference between conditions is a weighted sum of trials. The spread between subjects gives one
estimate of its variance, and the spread between sentences another. Both hold the trials' own noise,
which a third estimate takes out again, as in a quasi-F ratio. See docs/methods/contrasts.md.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets import Design, design_of
from .means import mean

# Subjects heard the same list if this share of one's trials are the other's too.
SAME_LIST, MOST_LISTS = 0.8, 16


class Measured(NamedTuple):
    """Some measures: subject x condition x measure `values`, and trial x measure `residuals`.

    A residual is how far its trial moves the value of its subject and condition.
    """

    values: np.ndarray
    residuals: np.ndarray

    def minus(self, other: "Measured") -> "Measured":
        """The differences between these measures and as many others."""
        return Measured(self.values - other.values, self.residuals - other.residuals)

    def only(self, measures: list[int]) -> "Measured":
        """Some of the measures."""
        return Measured(self.values[..., measures], self.residuals[:, measures])

    @classmethod
    def joined(cls, parts: "list[Measured]") -> "Measured":
        """The measures of all the `parts`, one after another."""
        return cls(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))


class SentenceSpread(NamedTuple):
    """A `variance` over sentences, its `df`, and the `overlap` with the variance over subjects."""

    variance: np.ndarray
    df: float
    overlap: np.ndarray


@dataclass(frozen=True)
class Trials:
    """Each trial's subject and condition, its sentence, and in how many `copies` it occurred.

    Syllables are no sample, so their trials have no `sentence`.
    """

    subject: np.ndarray
    condition: np.ndarray
    shape: tuple[int, int]
    sentence: np.ndarray | None
    copies: np.ndarray

    @classmethod
    def of(cls, trials: xr.Dataset, design: Design | None = None) -> "Trials":
        """The trials of a sentence study, whose `design` may be known already."""
        design = design or design_of(trials)
        sentence = pd.factorize(trials["stimulus_phonemes"].values.ravel())[0]
        return cls(design.subject, design.condition, design.shape, sentence, np.ones(len(sentence)))

    @cached_property
    def cell(self) -> np.ndarray:
        """Each trial's subject and condition, as one index."""
        return self.subject * self.shape[1] + self.condition

    def totals(self, values: np.ndarray) -> np.ndarray:
        """The sum in each cell of a value of each trial."""
        return np.bincount(self.cell, self.copies * values, self.shape[0] * self.shape[1])

    def ratio(self, amounts: np.ndarray, sizes: np.ndarray) -> Measured:
        """The measures whose values are a cell's summed trial x measure `amounts` over `sizes`."""
        size = self.totals(sizes)
        size = np.where(size > 0, size, np.nan)
        values = np.stack([self.totals(column) for column in amounts.T], axis=-1) / size[:, None]
        share = np.nan_to_num(sizes / size[self.cell])
        # A cell's only trial is measured from its subject's mean or, failing that, the study's.
        lone, centres, centre = share > 1 - 1e-9, values, self.cell
        if lone.any():
            by_subject = values.reshape(*self.shape, -1)
            several = (np.isfinite(size).reshape(self.shape).sum(axis=1) > 1)[:, None]
            centres = np.vstack([values, np.where(several, mean(by_subject, axis=1), mean(values))])
            centre, share[lone] = np.where(lone, len(values) + self.subject, self.cell), 0
        # Each trial pulls its cell's value towards itself, which shrinks its residual.
        scale = size[self.cell] * np.sqrt(1 - share)
        residuals = np.empty(amounts.shape, np.float32, "F")
        for k, column in enumerate(amounts.T):
            residuals[:, k] = np.nan_to_num((column - sizes * centres[centre, k]) / scale)
        return Measured(values.reshape(*self.shape, -1), residuals)

    def lists(self, level: np.ndarray) -> np.ndarray:
        """Number the subjects by the sentences that they heard at each condition's `level`.

        Those who share their list with nobody all get 0.
        """
        lists = np.zeros(self.shape[0], int)
        if self.sentence is None:
            return lists
        heard = self.sentence * (level.max() + 1) + level[self.condition]
        n_trials = np.bincount(self.subject, minlength=len(lists))
        free = n_trials > 0
        for number in range(1, 1 + min(MOST_LISTS, len(lists))):
            on_list = np.zeros(heard.max() + 1, bool)
            on_list[heard[self.subject == np.argmax(n_trials * free)]] = True
            shared = np.bincount(self.subject, on_list[heard], len(lists))
            alike = free & (shared >= SAME_LIST * n_trials)
            lists[alike] = number if alike.sum() > 1 else 0
            if not (free := free & ~alike).any():
                break
        return lists

    def spread(
        self, residuals: np.ndarray, weights: np.ndarray, stratum: np.ndarray, scale: np.ndarray
    ) -> SentenceSpread:
        """The spread between sentences of a sum of cells with subject x condition `weights`.

        The variance over subjects is the sum of their squared distances from the mean of their
        `stratum`, each times that stratum's `scale`.
        """
        order = self._by_sentence[weights.ravel()[self.cell[self._by_sentence]] != 0]
        weight, copies = weights.ravel()[self.cell[order]], self.copies[order]
        terms = residuals[order] * (weight * np.sqrt(copies))[:, None]
        sentence, subject = (
            (order if self.sentence is None else self.sentence[order]),
            self.subject[order],
        )
        variance = (_sums(terms, sentence) ** 2).sum(axis=0)

        overlap = np.zeros(len(variance))
        for number in np.unique(stratum[subject]):
            own = stratum[subject] == number
            each = _sums(terms[own], sentence[own] * self.shape[0] + subject[own])
            together = (_sums(terms[own], sentence[own]) ** 2).sum(axis=0)
            size = np.count_nonzero(stratum == number)
            overlap += scale[number] * ((each**2).sum(axis=0) - together / size)

        # Satterthwaite's number of sentences, had each the variance that its weight implies.
        sizes = self.totals(np.ones(len(self.cell)))
        influence = abs(weight) / sizes[self.cell[order]]
        if self.sentence is not None:
            influence, copies = _sums(influence, sentence), np.ones(1)
        effective = (copies * influence**2).sum() ** 2 / (copies * influence**4).sum()
        fitted = sizes[(weights.ravel() != 0) & (sizes > 1)]
        free = 1 - max(len(fitted), 1) / self.copies[order].sum()
        return SentenceSpread(variance, effective * free, overlap)

    @cached_property
    def _by_sentence(self) -> np.ndarray:
        if self.sentence is None:
            return np.arange(len(self.cell))
        return np.lexsort((self.subject, self.sentence))


def _sums(values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The sum of each run of equal keys."""
    return np.add.reduceat(values, np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]]))
