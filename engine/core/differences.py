"""Means over subjects and differences between them: t intervals and permutation p-values.

Arrays are subject x measure, with NaN where a subject lacks a value.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .parallel import block_rng, map_blocks, spans
from .pvalues import p_value

# A block's rearrangements x subjects, or x measures, hold about this many numbers.
BLOCK_NUMBERS = 1 << 19
# Keeps these random streams apart from those of other analyses with the same seed.
STREAM = 6
# Statistics that differ by less than this share are tied.
TOLERANCE = 1e-9


def t_quantile(df: np.ndarray) -> np.ndarray:
    """How many standard errors a 95% interval reaches. NaN without degrees of freedom."""
    from scipy.special import stdtrit

    distinct, where = np.unique(df, return_inverse=True)
    return stdtrit(np.where(distinct > 0, distinct, np.nan), 0.975)[where].reshape(np.shape(df))


def mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of the values that are not NaN; NaN, without a warning, where there are none."""
    known = ~np.isnan(values)
    n = known.sum(axis)
    return values.sum(axis, where=known) / np.where(n, n, np.nan)


def mean_interval(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Student's 95% interval for the mean over subjects."""
    n, variance = _variance_of_mean(values)
    reach = t_quantile(n - 1) * np.sqrt(variance)
    return mean(values) - reach, mean(values) + reach


def _variance_of_mean(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    n = np.count_nonzero(~np.isnan(values), axis=0)
    return n, mean((values - mean(values)) ** 2) / np.where(n > 1, n - 1, np.nan)


@dataclass(frozen=True)
class Samples:
    """The two sides of a contrast: the same subjects in the same order if `paired`."""

    first: np.ndarray
    second: np.ndarray
    paired: bool

    def estimates(self) -> dict[str, np.ndarray]:
        """Each measure's means and their difference, with Student's or Welch's 95% interval."""
        (n1, v1), (n2, v2) = _variance_of_mean(self.first), _variance_of_mean(self.second)
        difference = mean(self.first) - mean(self.second)
        if self.paired:
            low, high = mean_interval(self.first - self.second)
        else:
            doubt = v1**2 / (n1 - 1) + v2**2 / (n2 - 1)
            df = np.divide((v1 + v2) ** 2, doubt, out=np.ones_like(doubt), where=doubt > 0)
            reach = t_quantile(df) * np.sqrt(v1 + v2)
            low, high = difference - reach, difference + reach
        return {
            "paired": np.full(len(difference), self.paired),
            "subjects_first": n1,
            "subjects_second": n2,
            "mean_first": mean(self.first),
            "mean_second": mean(self.second),
            "difference": difference,
            "difference_low": low,
            "difference_high": high,
        }

    @property
    def n_arrangements(self) -> int:
        """In how many ways the subjects' values can be dealt to the two sides."""
        n = len(self.first)
        return 2**n if self.paired else math.comb(n + len(self.second), n)

    @property
    def testable(self) -> bool:
        """Whether each side has more than one subject."""
        return min(len(self.first), len(self.second)) > 1

    @property
    def least_p_value(self) -> float:
        """The exact p-value of the clearest possible difference, which a mirror image may tie."""
        return (1 + (len(self.first) == len(self.second))) / self.n_arrangements

    def arrangements(self, block: slice, rng: np.random.Generator | None) -> np.ndarray:
        """Random arrangements or, without `rng`, that `block` of them all. The first is the data's.

        A row says which subjects keep their sign if paired, and otherwise which are on side one.
        """
        n, size = len(self.first), block.stop - block.start
        if self.paired and rng:
            return rng.integers(2, size=(size, n), dtype=bool)
        if self.paired:
            return (np.arange(block.start, block.stop)[:, None] >> np.arange(n)) % 2 == 0
        rows = np.zeros((size, n + len(self.second)), bool)
        if rng:
            chosen = rng.random(rows.shape).argpartition(n - 1)[:, :n]
        else:
            every = itertools.combinations(range(rows.shape[1]), n)
            chosen = np.array(list(itertools.islice(every, block.start, block.stop)))
        np.put_along_axis(rows, chosen, True, axis=1)
        return rows

    def statistic(self, arrangements: np.ndarray) -> np.ndarray:
        """Arrangement x measure: the size of the summed differences, or of Welch's t."""
        if self.paired:
            return abs((2.0 * arrangements - 1) @ np.nan_to_num(self.first - self.second))
        values = np.concatenate([self.first, self.second])
        centred = np.nan_to_num(values - mean(values))
        powers = np.stack([~np.isnan(values), centred, centred**2])
        first = arrangements.astype(float) @ powers
        n, total, squares = np.stack([first, powers.sum(axis=1, keepdims=True) - first], axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            variance = ((squares - total**2 / n) / (n * (n - 1))).sum(axis=0)
            floor = TOLERANCE * mean(centred**2)
            return abs(total[0] / n[0] - total[1] / n[1]) / np.sqrt(np.maximum(variance, floor))


def p_values(
    contrasts: Sequence[Samples], n_resamples: int, seed: int, client: Any
) -> list[np.ndarray]:
    """Two-sided p-values: exact where there are at most `n_resamples` arrangements."""
    tested = {k: s for k, s in enumerate(contrasts) if s.testable}
    blocks = [
        (k, block)
        for k, s in tested.items()
        for block in spans(
            min(s.n_arrangements, n_resamples),
            1 + BLOCK_NUMBERS // (len(s.first) + len(s.second) + s.first.shape[1]),
        )
    ]
    count = partial(_count_extreme, tested, n_resamples, seed)
    as_extreme = [np.zeros(samples.first.shape[1]) for samples in contrasts]
    for (k, _), found in zip(
        blocks, map_blocks(count, blocks, label="Contrasts", client=client), strict=True
    ):
        as_extreme[k] += found

    def finish(samples: Samples, b: np.ndarray) -> np.ndarray:
        total = samples.n_arrangements
        p = b / total if total <= n_resamples else p_value(b, n_resamples)
        enough = [np.isfinite(side).sum(axis=0) > 1 for side in (samples.first, samples.second)]
        return np.where(enough[0] & enough[1], p, np.nan)

    return list(map(finish, contrasts, as_extreme))


def _count_extreme(
    contrasts: dict[int, Samples], n_resamples: int, seed: int, task: tuple[int, slice]
) -> np.ndarray:
    samples, block = contrasts[task[0]], task[1]
    rng = block_rng(seed, STREAM, block.start) if samples.n_arrangements > n_resamples else None
    observed = samples.statistic(samples.arrangements(slice(0, 1), None))
    null = samples.statistic(samples.arrangements(block, rng))
    # An arrangement that leaves a side too few values has no statistic, and counts as extreme.
    slack = TOLERANCE * np.fmax.reduce(null, axis=0, initial=0)
    return np.count_nonzero(~(null < observed - slack), axis=0)
