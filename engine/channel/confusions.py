"""Each condition's confusions, with intervals, and which of them exceed response bias."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from scipy import special

from ...datasets import Design
from ...lexicon.inventory import INDEL
from ..alignment.sentence_pairs import Pairs
from ..core.arrays import proportions
from ..core.pvalues import ALPHA, holm
from ..kernels.clusters import COUNT, COUNT_BY_TOTAL, SQUARED_COUNT, SQUARED_TOTAL, SQUARED_WEIGHT
from .expected import PairCounts
from .inventory import Inventory

# How many substitutions' worth of weight a table has in each phoneme's evidence of bias.
BIAS_PRIOR = 0.5
# Bias is taken to give every response at least this part of an even share.
LEAST_SHARE = 0.25
TINY = 1e-9


class _Counted(NamedTuple):
    """Condition x stimulus x response counts, and how far they are from a multinomial's."""

    counts: np.ndarray
    clustering: np.ndarray  # the variance, over that of independent phonemes
    df: np.ndarray  # of that variance
    certainty: np.ndarray  # the mean posterior probability of what was counted


def confusions_group(
    counts: PairCounts,
    pairs: Pairs,
    design: Design,
    chance: np.ndarray,
    kept: np.ndarray | None = None,
) -> xr.Dataset:
    """The group ``confusions``.

    Parameters
    ----------
    counts, pairs, design
        Of the true pairs, in the trials' order.
    chance
        Stimulus x response: the substitutions that the way of counting finds where no phoneme is
        more like one than another. It is `Channel.by_bias`, or the counts of aligned random pairs.
        Only each row's proportions matter.
    kept
        Which trials count. By default, all do.
    """
    kept = np.ones(len(design.condition), bool) if kept is None else kept
    is_vowel = Inventory.of(pairs.costs.symbols, None).is_vowel

    def tabulate(condition: np.ndarray, n_conditions: int) -> dict[str, np.ndarray]:
        cells = np.where(kept, condition, -1)
        counted = _count(counts, cells, n_conditions, (pairs.stimulus, design.subject))
        return _intervals(counted) | _against_bias(counted, chance, is_vowel)

    values = tabulate(design.condition, design.shape[1])
    overall = tabulate(np.zeros_like(design.condition), 1) if design.shape[1] > 1 else values
    labels = [*pairs.costs.symbols, INDEL]
    coords = {"condition": design.coords["condition"], "stimulus": labels, "response": labels}
    group = xr.Dataset({name: (list(coords), value) for name, value in values.items()}, coords)
    return group.assign(common_overall=(("stimulus", "response"), overall["common"][0]))


def _count(
    counts: PairCounts, condition: np.ndarray, n_conditions: int, clusters: Iterable[np.ndarray]
) -> _Counted:
    """Each kind of cluster adds to the variance what its members vary beyond single trials."""
    kept = condition >= 0
    sums = counts.sums(condition, n_conditions, np.arange(len(condition)))
    count, squares = sums[COUNT], sums[SQUARED_WEIGHT]
    p = proportions(count)

    def scatter(sums: np.ndarray) -> np.ndarray:
        crossed, squared = sums[COUNT_BY_TOTAL], sums[SQUARED_TOTAL][..., :1]
        return np.maximum(sums[SQUARED_COUNT] - 2 * p * crossed + p**2 * squared, 0)

    within = scatter(sums)
    variance, doubt = within + TINY, np.zeros_like(within)
    for cluster in clusters:
        present = pd.unique(cluster[kept] * n_conditions + condition[kept]) % n_conditions
        sizes = np.bincount(present, minlength=n_conditions)[:, None, None]
        df = np.maximum(sizes - 1, 1)
        between = scatter(counts.sums(condition, n_conditions, cluster)) * sizes / df
        excess = np.maximum(between - within, 0)
        variance += excess
        doubt += excess**2 / df

    clustering = np.maximum(variance / (np.maximum(squares - count * p, 0) + TINY), 1)
    df = variance**2 / (doubt + variance**2 / 1e6)
    return _Counted(count, clustering, df, (squares + TINY) / (count + TINY))


def _intervals(counted: _Counted) -> dict[str, np.ndarray]:
    """Wilson's interval at the effective number of phonemes, with Student's t."""
    count, clustering, df, certainty = counted
    totals = count.sum(axis=-1, keepdims=True)
    p, n = count / np.where(totals, totals, np.nan), totals * certainty / clustering
    t2 = np.full(count.shape, special.ndtri(ALPHA / 2) ** 2)
    t2[count > 0] = special.stdtrit(df[count > 0], ALPHA / 2) ** 2
    centre, half = (n * p + t2 / 2) / (n + t2), np.sqrt(t2 * (n * p * (1 - p) + t2 / 4)) / (n + t2)
    low, high = np.clip(centre - half, 0, p), np.clip(centre + half, p, 1)
    return {"count": count, "proportion": p, "proportion_low": low, "proportion_high": high}


def _against_bias(
    counted: _Counted, chance: np.ndarray, is_vowel: np.ndarray
) -> dict[str, np.ndarray]:
    """Test each response's share of a phoneme's substitutions by vowels, or by consonants."""
    count, clustering, df, certainty = counted
    substituted = count * ~np.eye(count.shape[-1], dtype=bool)
    errors, share, borrowed = (np.zeros(count.shape) for _ in range(3))
    kinds = [kind for kind in map(np.flatnonzero, (is_vowel, ~is_vowel)) if len(kind)]
    for rows, columns in product(kinds, repeat=2):
        block = ..., rows[:, None], columns
        possible = (chance[block] > 0) | substituted[block].any(axis=0)
        possible &= rows[:, None] != columns
        presented = count[:, rows].sum(axis=-1, keepdims=True)
        errors[block] = substituted[block].sum(axis=-1, keepdims=True)
        share[block] = _shares_by_bias(substituted[block], presented, chance[block], possible)
        # The estimate of bias adds variance, the more so the fewer substitutions it rests on.
        borrowed[block] = np.minimum(errors[block] / _of_others(errors[block]), 1)

    # The similarities were fitted to these same phonemes, so doubtful ones are discounted twice.
    worth = certainty**2 / clustering / (1 + borrowed)
    above = (substituted > errors * share) & (share > 0)
    hits, misses = (substituted * worth)[above], ((errors - substituted) * worth)[above]
    binomial = special.betainc(hits, misses + 1, share[above])
    p_value = np.where((errors > 0) & (share > 0), 1.0, np.nan)
    p_value[above] = special.stdtr(df[above], special.ndtri(binomial))
    p_holm, by_bias = holm(p_value), np.where(share > 0, errors * share, np.nan)
    return {"count_by_bias": by_bias, "p_holm": p_holm, "common": p_holm < ALPHA}


def _shares_by_bias(
    substituted: np.ndarray, presented: np.ndarray, chance: np.ndarray, possible: np.ndarray
) -> np.ndarray:
    """The largest share of each phoneme's substitutions that bias could give to each response.

    Bias is the `chance` table, or what the *other* phonemes' substitutions favour, so that a
    confusion cannot explain itself. That may act on the table's rows or alike on all phonemes.
    """

    def shares(weights: np.ndarray) -> np.ndarray:
        return proportions(weights * possible) * possible

    errors = substituted.sum(axis=-1, keepdims=True)
    even, favoured = shares(np.ones(chance.shape)), shares(chance.sum(axis=0) + TINY)
    largest = np.maximum(shares(chance), LEAST_SHARE * even)
    for table in (shares(chance + TINY) + 0.02 * favoured, favoured):
        found = presented * (substituted + BIAS_PRIOR * table) / (errors + BIAS_PRIOR)
        lean = np.ones(substituted.shape)
        for _ in range(3):
            # Each row's shares add to 1, so a response's lean depends on its rivals'.
            mean = lean.mean(axis=1, keepdims=True)
            lean = _of_others(found) / _of_others(presented * shares(table * mean) / mean)
        largest = np.maximum(largest, shares(table * lean))
    return largest


def _of_others(values: np.ndarray) -> np.ndarray:
    """For each stimulus, the sum over the other stimuli."""
    return np.maximum(values.sum(axis=1, keepdims=True) - values, 0) + TINY
