"""Simulated listeners who hear, see and lapse as a subject does, at any efficiency.

A subject's fitted similarities will not do for this. Most pairs are confused once or never, so
most fitted values are far too large or nearly 0, and a power below 1 magnifies the difference.
Each listener's similarities are drawn from their posterior instead, under a prior that is
estimated from all of the subject's pairs (empirical Bayes).
"""

import numpy as np

from ..choice.choice_fitting import Fit
from ..choice.model import choice_rule, integrated
from ..core.arrays import Floats, row_sums
from ..core.parallel import spans
from .audiovisual import Case
from .efficiency import matching_power

LOG_SIMILARITIES = np.linspace(-11, 0, 34)
SWEEPS = 20
PAIRS_FOR_PRIOR = 3_000
# The standard deviation, in log similarity, of the blur that keeps the prior smooth.
BLUR = 0.3
# Without a bound, lapses would excuse any shortfall.
MAX_LAPSE_RATE = 0.06
# A pair bears on the lapse rate if it should be confused less often than this rate would have it.
RARE = 0.02
# The estimate starts from this many trials without a lapse. Lapses are hard to tell from other
# errors, and matter less, as those grow: at this error rate the trials are doubled.
ATTENTIVE_TRIALS, COMMON_ERRORS = 50, 0.1
CELLS_FOR_LAPSES = 10_000
PAIRS_PER_BLOCK = 2_000


class Lookalikes:
    """The listeners who could have given a case's A and V counts, which `fit` was fitted to."""

    def __init__(self, case: Case, fit: Fit, rng: np.random.Generator) -> None:
        self.case, self.bias, self.n = case, fit.bias, len(case.stimuli)
        self.pairs = np.triu_indices(self.n, 1)
        trials = row_sums(case.counts)[..., None]
        # For each condition and pair: its confusions, and their expected number at a similarity
        # of 1, and at a lapse rate of 1.
        self.confused = self._both_ways(case.counts)
        hit_rates = np.einsum("cii->ci", choice_rule(fit.similarity, fit.bias))
        self.chances = self._both_ways(
            trials * (hit_rates / fit.bias)[..., None] * fit.bias[:, None]
        )
        self.strays = self._both_ways(np.broadcast_to(trials / self.n, case.counts.shape))

        self.lapse_rate = 0.0
        self._fit_prior()
        for _ in range(2):
            self.lapse_rate = self._lapses(rng)
            self._fit_prior()

    def similarities(self, rng: np.random.Generator, size: int) -> Floats:
        """A V × listener × stimulus × response."""
        heard, seen = self.likelihood
        drawn, (first, second) = np.ones((2, size, self.n, self.n)), self.pairs
        audio_weights = heard * (seen @ self.prior.T)
        for span in spans(size, max(1, PAIRS_PER_BLOCK // len(first))):
            audio = _pick(audio_weights, rng, span.stop - span.start)
            visual = _pick(self.prior[audio] * seen, rng, len(audio))
            values = np.exp(LOG_SIMILARITIES)[np.array([audio, visual])]
            drawn[:, span, first, second] = drawn[:, span, second, first] = values
        return drawn

    def probabilities(self, similarity: Floats, condition: int) -> Floats:
        """Equation 1 with the subject's biases in that condition, and with their lapses."""
        return self.with_lapses(choice_rule(similarity, self.bias[condition]))

    def with_lapses(self, probability: Floats) -> Floats:
        """The probability of a response, once some trials are answered at random."""
        return (1 - self.lapse_rate) * probability + self.lapse_rate / self.n

    def _both_ways(self, cells: Floats) -> Floats:
        first, second = self.pairs
        return cells[..., first, second] + cells[..., second, first]

    def _fit_prior(self) -> None:
        """The joint distribution of a pair's two log similarities, by smoothed EM on a grid."""
        grid = LOG_SIMILARITIES
        expected = self.chances[:2, :, None] * np.exp(grid)
        expected += self.lapse_rate * self.strays[:2, :, None]
        log_likelihood = self.confused[:2, :, None] * np.log(expected) - expected
        log_likelihood -= log_likelihood.max(axis=-1, keepdims=True)
        self.likelihood = np.exp(np.maximum(log_likelihood, -50))
        heard, seen = self.likelihood[:, :: 1 + len(self.pairs[0]) // PAIRS_FOR_PRIOR].copy()
        blur = np.exp(-0.5 * (np.subtract.outer(grid, grid) / BLUR) ** 2)
        blur /= blur.sum(axis=0)
        prior = np.exp(0.4 * np.add.outer(grid, grid))
        for _ in range(SWEEPS):
            evidence = row_sums((heard @ prior) * seen)
            prior = blur @ (prior * (heard.T @ (seen / evidence[:, None]))) @ blur.T
        self.prior = prior

    def _lapses(self, rng: np.random.Generator) -> float:
        """The rate of AV confusions, beyond the expected, in pairs that the senses keep apart."""
        audio, visual = self.similarities(rng, min(32, 1 + CELLS_FOR_LAPSES // self.n**2))
        obtained = np.trace(self.case.counts[2]) / self.case.counts[2].sum()
        attentive = np.full(
            len(audio), (obtained - self.lapse_rate / self.n) / (1 - self.lapse_rate)
        )
        power = matching_power(
            integrated(audio, visual), self.bias[2], self.case.weights, attentive
        )
        together = integrated(audio, visual, power[:, None, None]).mean(axis=0)
        expected, strays = self.chances[2] * together[self.pairs], self.strays[2]
        weight = 1 / (1 + (expected / (RARE * strays)) ** 2)
        prior = ATTENTIVE_TRIALS * (1 + ((1 - obtained) / COMMON_ERRORS) ** 2)
        rate = weight @ (self.confused[2] - expected) / (weight @ strays + prior)
        return float(np.clip(rate, 0, MAX_LAPSE_RATE))


def _pick(weights: Floats, rng: np.random.Generator, size: int) -> np.ndarray:
    """For each listener × pair, a place on the grid, which is the last axis of `weights`."""
    cumulative = weights.cumsum(axis=-1)
    mark = rng.random((size, weights.shape[-2], 1)) * cumulative[..., -1:]
    return (cumulative >= mark).argmax(axis=-1)
