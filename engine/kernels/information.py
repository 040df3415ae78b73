"""Entropy and transmitted information (Miller & Nicely 1955), with their jackknife.

With f(n) = n log2 n and N cases, N x entropy is f(N) - sum f(row totals), and N x transmitted
information is that plus sum f(cells) - sum f(column totals). Leaving a case out changes one term
of each sum, so the whole jackknife costs about as much as counting.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from .jit import inner_loop, kernel

# The class of a stimulus that lacks the feature, and of the two responses that have no value of it.
ABSENT, DELETED, OTHER, FIRST_VALUE = -1, 0, 1, 2

# What `transmit` finds. The "kept" values leave out deletions.
STATISTICS = range(10)
COUNT, ERRORS, DELETIONS, ENTROPY, BITS, KEPT_ENTROPY, KEPT_BITS, UNITS, BIAS, VARIANCE = STATISTICS

_TOTALS = np.arange(4096.0)
_STEPS = np.diff(_TOTALS * np.log2(_TOTALS.clip(1)), prepend=0)


class Units(NamedTuple):
    """What is independent: sentences, or single trials.

    Unit k holds the stimulus and response codes ``offsets[k] : offsets[k + 1]``, and occurred
    ``weights[k]`` times.
    """

    stimulus: np.ndarray
    response: np.ndarray
    offsets: np.ndarray
    weights: np.ndarray


@kernel
def entropies(counts: np.ndarray, out: np.ndarray) -> None:
    """The entropy of each row, in bits."""
    for k in range(len(counts)):
        total = terms = 0.0
        for count in counts[k]:
            total += count
            terms += _n_log_n(count)
        out[k] = (_n_log_n(total) - terms) / total


@kernel
def transmit(
    units: Units,
    members: np.ndarray,
    bounds: np.ndarray,
    said: np.ndarray,
    heard: np.ndarray,
    resample: bool,
    table: np.ndarray,
    cases: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill ``out[matrix, feature, statistic]``, which starts as zeros.

    Matrix m is the units ``members[bounds[m] : bounds[m + 1]]``. `said` and `heard` give each
    code's class under each feature. `table` is room for the classes and their totals, and `cases`
    for three numbers about each case of a matrix.
    """
    for feature in range(len(said)):
        size = FIRST_VALUE
        for value in said[feature]:
            size = max(size, value + 1)
        for value in heard[feature]:
            size = max(size, value + 1)
        for m in range(len(out)):
            own, found = members[bounds[m] : bounds[m + 1]], out[m, feature]
            if len(own):
                n_cases = _classify(units, own, said[feature], heard[feature], cases)
                _tabulate(cases[:n_cases], units.weights, table, size)
                _measure(table, size, found)
                if resample:
                    _jackknife(cases[:n_cases], units.weights, table, size, found)


@inner_loop
def _classify(
    units: Units, own: np.ndarray, said: np.ndarray, heard: np.ndarray, cases: np.ndarray
) -> int:
    """List the unit and both classes of each case that has the feature, and return how many."""
    n = 0
    for unit in own:
        for k in range(np.uintp(units.offsets[unit]), np.uintp(units.offsets[unit + 1])):
            row, at = said[units.stimulus[k]], np.uintp(n)
            cases[at, 0], cases[at, 1], cases[at, 2] = unit, row, heard[units.response[k]]
            n += row != ABSENT
    return n


@inner_loop
def _tabulate(cases: np.ndarray, weights: np.ndarray, table: np.ndarray, size: int) -> None:
    """Count the cases by class. Row and column `size` hold the totals."""
    for row in range(size + 1):
        for column in range(size + 1):
            table[row, column] = 0
    for k in range(len(cases)):
        _add(table, size, cases[k, 1], cases[k, 2], float(weights[cases[k, 0]]))


@inner_loop
def _add(table: np.ndarray, size: int, row: int, column: int, weight: float) -> None:
    table[row, column] += weight
    table[row, size] += weight
    table[size, column] += weight


@inner_loop
def _measure(table: np.ndarray, size: int, found: np.ndarray) -> None:
    n = rows = kept_rows = kept_joint = deleted_joint = 0.0
    for row in range(FIRST_VALUE, size):
        n += table[row, size]
        found[ERRORS] += table[row, size] - table[row, row]
        rows += _n_log_n(table[row, size])
        kept_rows += _n_log_n(table[row, size] - table[row, DELETED])
        deleted_joint += _n_log_n(table[row, DELETED])
        for column in range(OTHER, size):
            kept_joint += _n_log_n(table[row, column])
    for column in range(OTHER, size):
        kept_joint -= _n_log_n(table[size, column])
    deleted = table[size, DELETED]
    found[COUNT], found[DELETIONS] = n, deleted
    found[ENTROPY] = (_n_log_n(n) - rows) / n
    found[BITS] = found[ENTROPY] + (kept_joint + deleted_joint - _n_log_n(deleted)) / n
    found[KEPT_ENTROPY] = (_n_log_n(n - deleted) - kept_rows) / (n - deleted)
    found[KEPT_BITS] = found[KEPT_ENTROPY] + kept_joint / (n - deleted)


@inner_loop
def _jackknife(
    cases: np.ndarray, weights: np.ndarray, table: np.ndarray, size: int, found: np.ndarray
) -> None:
    """The bias and variance of bits / entropy, from leaving out each unit in turn."""
    n, entropy = found[COUNT], found[ENTROPY]
    relative = found[BITS] / entropy
    n_units = influences = squares = entropy_shortfall = 0.0
    start = stop = 0
    while start < len(cases):
        entropy_lost = joint_lost = 0.0
        while stop < len(cases) and cases[stop, 0] == cases[start, 0]:
            row, column = cases[stop, 1], cases[stop, 2]
            entropy_lost += _step(n - (stop - start)) - _step(table[row, size])
            joint_lost += _step(table[row, column]) - _step(table[size, column])
            _add(table, size, row, column, -1.0)
            stop += 1
        for k in range(start, stop):
            _add(table, size, cases[k, 1], cases[k, 2], 1.0)
        weight = weights[cases[start, 0]]
        influence = (joint_lost + (1 - relative) * entropy_lost) / n
        n_units += weight
        influences += weight * influence
        squares += weight * influence * influence
        entropy_shortfall += weight * (entropy_lost - (stop - start) * entropy) / n
        start = stop
    spread = (n_units * squares - influences * influences) / (n_units - 1)
    found[UNITS], found[VARIANCE] = n_units, spread / (entropy * entropy)
    found[BIAS] = -influences / (entropy + entropy_shortfall)


@inner_loop
def _n_log_n(n: float) -> float:
    return n * math.log2(n) if n > 0 else 0.0


@inner_loop
def _step(n: Any) -> float:
    """f(n) - f(n - 1) for a whole number n, without subtracting two large numbers."""
    if n < len(_STEPS):
        return _STEPS[np.uintp(n)]
    return math.log2(n) - (n - 1) * math.log1p(-1 / n) / math.log(2.0)
