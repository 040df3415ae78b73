"""A distribution-free test over subjects: flip their signs, or reassign them to the groups."""

import itertools
import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..core.differences import Samples
from ..core.means import mean
from ..core.parallel import block_rng, map_blocks, spans
from ..core.pvalues import p_value

# A block's rearrangements x subjects, or x measures, hold about this many numbers.
BLOCK_NUMBERS = 1 << 19
# Keeps these random streams apart from those of other analyses with the same seed.
STREAM = 6
# Statistics that differ by less than this share are tied.
TOLERANCE = 1e-9


def permutation_p_values(samples: Samples, n_resamples: int, seed: int, client: Any) -> np.ndarray:
    """Two-sided p-values: exact where there are at most `n_resamples` arrangements."""
    first, second = (x[np.isfinite(x).any(axis=1)] for x in (samples.first, samples.second))
    enough = np.minimum(*(np.isfinite(x).sum(axis=0) for x in (first, second))) > 1
    if not enough.any():
        return np.full(len(enough), np.nan)
    values = _Values(first, second, samples.paired)
    total, size = values.n_arrangements, len(first) + len(second) + len(enough)
    blocks = spans(min(total, n_resamples), 1 + BLOCK_NUMBERS // size)
    count = partial(_count_extreme, values, seed if total > n_resamples else None)
    extreme = np.sum(map_blocks(count, blocks, label="Rearranging", client=client), axis=0)
    p = extreme / total if total <= n_resamples else p_value(extreme, n_resamples)
    return np.where(enough, p, np.nan)


@dataclass(frozen=True)
class _Values:
    first: np.ndarray
    second: np.ndarray
    paired: bool

    @property
    def n_arrangements(self) -> int:
        n = len(self.first)
        return 2**n if self.paired else math.comb(n + len(self.second), n)

    def arrangements(self, block: slice, rng: np.random.Generator | None) -> np.ndarray:
        """Random arrangements or, without `rng`, that `block` of them all. The first is the data's.

        A row says which subjects keep their sign if paired, and otherwise which go first.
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


def _count_extreme(values: _Values, seed: int | None, block: slice) -> np.ndarray:
    rng = None if seed is None else block_rng(seed, STREAM, block.start)
    observed = values.statistic(values.arrangements(slice(0, 1), None))
    null = values.statistic(values.arrangements(block, rng))
    # An arrangement that leaves a group too few values has no statistic, and counts as extreme.
    slack = TOLERANCE * np.fmax.reduce(null, axis=0, initial=0)
    return np.count_nonzero(~(null < observed - slack), axis=0)
