"""Whether Equation 1 fits: G², and its p-value in full and in sparse tables."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..core.arrays import Floats, proportions, row_sums
from ..core.counts import as_squares, usable_stimuli
from ..core.parallel import block_rng, map_blocks
from ..core.single_case import below_sample
from ..kernels.choice.tables import reverse_loops
from .choice_fitting import fit_squares
from .model import choice_rule

# Tables are drawn in batches, until enough have passed the data's G² to place its p-value.
BATCH, BATCHES, ENOUGH = 200, 10, 30
WARM_UP = 10
# A table takes time in proportion to its confusions, and no matrix is given more than this sum.
WORK = 10_000_000
MOST_CONFUSIONS = WORK // BATCH
STREAM = 15
# How much of G² a pair that is held at a similarity of 1 may add by chance: three sigma, squared.
CHANCE_EXCESS = 9.0


def g_squared(counts: Floats, fitted: Floats) -> Floats:
    """The likelihood-ratio statistic of each matrix of counts against its fitted probabilities."""
    # It is infinite where the correlation fit gives no chance to a response that was made.
    with np.errstate(divide="ignore", invalid="ignore"):
        log_ratio = np.log(np.where(counts > 0, proportions(counts) / fitted, 1.0))
    return np.maximum(2 * np.einsum("...ij,...ij->...", counts, log_ratio), 0)


def fit_p_values(
    counts: xr.DataArray, penalty: float, resample: bool, seed: int, client: Any
) -> Floats:
    """The p-value of the likelihood fit's G², for each matrix of independent trials.

    It is NaN with fewer than three stimuli, and for a sparse table unless we may `resample`.
    """
    squares = as_squares(counts).counts
    *shape, n, _ = squares.shape
    matrices = squares.reshape(-1, n, n)
    usable = usable_stimuli(matrices[:, None])
    tested = np.flatnonzero(usable.sum(axis=1) > 2)
    tasks = [(int(k), matrices[k][np.ix_(usable[k], usable[k])]) for k in tested]
    p = np.full(len(matrices), np.nan)
    work = partial(_p_value, penalty, resample, seed)
    p[tested] = map_blocks(work, tasks, label="Testing the fits", client=client)
    return p.reshape(shape)


def _p_value(penalty: float, resample: bool, seed: int, task: tuple[int, Floats]) -> float:
    from scipy.special import chdtrc, xlogy

    index, counts = task
    n = len(counts)
    fit = fit_squares(counts[None], penalty=penalty)
    [fitted] = choice_rule(fit.similarity, fit.bias)
    observed, expected = g_squared(counts, fitted), fitted * row_sums(counts)[:, None]
    full = expected.min() >= 1 and np.mean(expected >= 5) >= 0.8  # Cochran's rule
    unbounded = np.count_nonzero(fit.similarity == 1) == n
    if (full and unbounded) or counts.sum() - np.trace(counts) > MOST_CONFUSIONS:
        return float(chdtrc((n - 1) * (n - 2) / 2, observed))
    if not resample:
        return np.nan

    # Every table drawn has the data's pair totals, and so would hide totals that pass the bound.
    totals, fitted_totals = counts + counts.T, np.maximum(expected + expected.T, 1e-300)
    deviance = 2 * (xlogy(totals, totals / fitted_totals) - totals + fitted_totals)
    beyond = np.triu(np.maximum(deviance - CHANCE_EXCESS, 0), 1)[totals > fitted_totals].sum()

    differences = np.empty(0)
    for batch in _differences(counts, block_rng(seed, STREAM, index)):
        differences = np.append(differences, batch - beyond)
        if np.count_nonzero(differences > -1e-6) >= ENOUGH:
            break
    return _mid_p(differences, observed)


def _differences(counts: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    """Batches of G² minus the data's, for random tables with the data's sufficient statistics.

    All such tables have the same fit, so their G² differ only through the sum of n log n. Tables
    drawn freely from a sparse fit would be sparser than the data, and would fit too well.
    """
    from scipy.special import xlogy

    n = len(counts)
    table = np.rint(counts * (1 - np.eye(n))).astype(np.int64)
    confusions = table.sum(axis=1)
    if not confusions.any():
        yield np.zeros(BATCH)
        return
    responses = np.repeat(np.tile(np.arange(n), n), table.ravel())
    offsets, homes = np.append(0, confusions.cumsum()), np.flatnonzero(confusions)
    sizes = np.arange((table + table.T).max() + 1.0)
    terms = 2 * xlogy(sizes, sizes)
    own = terms[table].sum()
    # A loop's mean length is all the confusions over its home's, so each is passed about twice.
    loops = int(np.ceil(2 / np.mean(1 / confusions[homes])))
    for _ in range(min(BATCHES, max(1, WORK // (BATCH * len(responses))))):
        starts, sums = rng.choice(homes, (WARM_UP + BATCH, loops)), np.empty(WARM_UP + BATCH)
        state = rng.integers(2**64, dtype=np.uint64)
        reverse_loops(table, responses, offsets, starts, state, terms, sums)
        yield sums[WARM_UP:] - own


def _mid_p(differences: Floats, observed: Floats) -> float:
    """The share of tables with a larger G², and half of those that tie, the data among them."""
    larger, tied = (differences > 1e-6).sum(), (abs(differences) <= 1e-6).sum()
    if tied == len(differences):
        return 1.0
    p = (larger + (tied + 1) / 2) / (len(differences) + 1)
    if larger + tied:
        return float(p)
    # Past every table drawn, rely on the cube root of a sum of squares being close to normal.
    roots = np.cbrt(observed + differences)
    return float(min(p, below_sample(-np.cbrt(observed), -roots.mean(), roots.std(), len(roots))))
