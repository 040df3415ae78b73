"""Each condition's confusions, with intervals, and which of them exceed response bias."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import xarray as xr
from scipy import special

from ...datasets import Design
from ...lexicon.inventory import INDEL
from ..alignment.sentence_pairs import Pairs
from ..core.pvalues import ALPHA, holm
from ..kernels.clusters import COUNT, COUNT_BY_TOTAL, SQUARED_COUNT, SQUARED_TOTAL, SQUARED_WEIGHT
from .expected import PairCounts

# How many substitutions' worth of weight the `chance` table has in each row's evidence of bias.
BIAS_PRIOR = 0.5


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
    clusters = pairs.stimulus, design.subject

    def tabulate(condition: np.ndarray, n_conditions: int) -> dict[str, np.ndarray]:
        cells = np.where(kept, condition, -1)
        return _tabulate(*_counts_and_inflation(counts, cells, n_conditions, clusters), chance)

    values = tabulate(design.condition, design.shape[1])
    overall = tabulate(np.zeros_like(design.condition), 1) if design.shape[1] > 1 else values
    labels = [*pairs.costs.symbols, INDEL]
    coords = {"condition": design.coords["condition"], "stimulus": labels, "response": labels}
    group = xr.Dataset({name: (list(coords), value) for name, value in values.items()}, coords)
    return group.assign(common_overall=(("stimulus", "response"), overall["common"][0]))


def _tabulate(
    count: np.ndarray, inflation: np.ndarray, chance: np.ndarray
) -> dict[str, np.ndarray]:
    totals = count.sum(axis=-1, keepdims=True)
    proportion = count / np.where(totals, totals, np.nan)
    low, high = _wilson(proportion, totals / inflation)

    n = count.shape[-1] - 1
    substituted = count[:, :n, :n] * ~np.eye(n, dtype=bool)
    errors = substituted.sum(axis=-1, keepdims=True)
    share, borrowed = _shares_by_bias(substituted, totals[:, :n], chance[:n, :n])
    scale = inflation[:, :n, :n] * (1 + borrowed)
    above = (substituted > errors * share) & (share > 0)
    hits, misses = (substituted / scale)[above], ((errors - substituted) / scale)[above]
    p_value = np.where((errors > 0) & (share > 0), 1.0, np.nan)
    p_value[above] = special.betainc(hits, misses + 1, share[above])

    by_bias, p_holm = np.full((2, *count.shape), np.nan)
    by_bias[:, :n, :n] = np.where(np.eye(n), np.nan, errors * share)
    p_holm[:, :n, :n] = holm(p_value)
    values = {"count": count, "proportion": proportion}
    values |= {"proportion_low": low, "proportion_high": high, "count_by_bias": by_bias}
    return values | {"p_holm": p_holm, "common": p_holm < ALPHA}


def _counts_and_inflation(
    counts: PairCounts, condition: np.ndarray, n_conditions: int, clusters: Iterable[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Condition x stimulus x response counts, and their variances over a binomial's.

    Sentences and subjects each add what their clusters vary beyond single trials. An expected
    count is less certain again, by the share of its information that is missing.
    """
    kept = condition >= 0
    sums = counts.sums(condition, n_conditions, np.arange(len(condition)))
    count, squares = sums[COUNT].copy(), sums[SQUARED_WEIGHT].copy()
    totals = np.maximum(count.sum(axis=-1, keepdims=True), 1e-9)
    p = count / totals

    def scatter(sums: np.ndarray) -> np.ndarray:
        crossed, squared = sums[COUNT_BY_TOTAL], sums[SQUARED_TOTAL][..., :1]
        return np.maximum(sums[SQUARED_COUNT] - 2 * p * crossed + p**2 * squared, 0)

    within = scatter(sums)
    variance, doubt = within.copy(), np.zeros_like(within)
    for cluster in clusters:
        present = pd.unique(cluster[kept] * n_conditions + condition[kept]) % n_conditions
        sizes = np.bincount(present, minlength=n_conditions)[:, None, None]
        df = np.maximum(sizes - 1, 1)
        between = scatter(counts.sums(condition, n_conditions, cluster)) * sizes / df
        excess = np.maximum(between - within, 0)
        variance += excess
        doubt += excess * between / df

    independent = np.maximum(squares - count * p, 1e-9)
    inflation = np.maximum(variance / independent, 1)
    # Few clusters give a rough variance, and so Student's t in place of the normal.
    rough = (doubt > 1e-9) & (inflation > 1)
    t = special.stdtrit(np.maximum(variance[rough] ** 2 / doubt[rough], 1), ALPHA / 2)
    inflation[rough] *= (t / special.ndtri(ALPHA / 2)) ** 2
    return count, inflation * np.divide(count, squares, out=np.ones_like(p), where=squares > 0)


def _wilson(p: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    z2 = special.ndtri(ALPHA / 2) ** 2
    centre, half = (n * p + z2 / 2) / (n + z2), np.sqrt(z2 * (n * p * (1 - p) + z2 / 4)) / (n + z2)
    return np.clip(centre - half, 0, p), np.clip(centre + half, p, 1)


def _shares_by_bias(
    substituted: np.ndarray, presented: np.ndarray, chance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The share of each phoneme's substitutions that bias alone gives to each response.

    Bias is what the *other* phonemes' substitutions favour, so that a confusion cannot explain
    itself. It is applied to the `chance` table and to an even one, and the larger share is taken.
    Also returns the variance that this estimate adds, relative to the count's own.
    """
    errors = substituted.sum(axis=-1, keepdims=True)
    possible = ((chance > 0) | substituted.any(axis=0)) & ~np.eye(len(chance), dtype=bool)
    chance = chance * possible
    floor = _rows(possible * (chance.sum(axis=0) + 1e-9))
    shares = []
    for table in (_rows(_rows(chance) + 0.02 * floor), floor):
        found = presented * (substituted + BIAS_PRIOR * table) / (errors + BIAS_PRIOR)
        lean = np.ones(substituted.shape)
        for _ in range(3):
            # The rows' shares must add to 1, so each response's lean depends on its rivals'.
            common = _rows(table * lean.mean(axis=1, keepdims=True))
            due = presented * common / lean.mean(axis=1, keepdims=True)
            lean = (_of_others(found) + 1e-9) / (_of_others(due) + 1e-9)
        shares.append(_rows(table * lean))
    own = errors * possible
    return np.maximum(*shares), np.minimum(own / (_of_others(own) + 1e-9), 1)


def _of_others(values: np.ndarray) -> np.ndarray:
    return np.maximum(values.sum(axis=1, keepdims=True) - values, 0)


def _rows(values: np.ndarray) -> np.ndarray:
    return values / np.maximum(values.sum(axis=-1, keepdims=True), 1e-300)
