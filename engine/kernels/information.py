"""Entropy and transmitted information (Miller & Nicely 1955), with their jackknife.

With f(n) = n log2 n and N cases, N x entropy is f(N) - sum f(row totals), and N x transmitted
information is that plus sum f(cells) - sum f(column totals). Leaving a sentence out changes a few
terms of each sum, so the whole jackknife costs little more than counting.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from .jit import inner_loop, kernel

# The class of a stimulus that lacks the feature, and of the two responses that have no value of it.
ABSENT, DELETED, OTHER, FIRST_VALUE = -1, 0, 1, 2

# What `transmit` finds. The "kept" values leave out deletions.
STATISTICS = range(12)
COUNT, ERRORS, DELETIONS, ENTROPY, BITS, KEPT_ENTROPY, KEPT_BITS, ACCURACY = STATISTICS[:8]
UNITS, BIAS, VARIANCE, BY_CHANCE = STATISTICS[8:]

_LOG2_E = 1 / math.log(2)


class Units(NamedTuple):
    """What is independent: sentences, or single trials.

    Unit k holds the stimulus and response codes ``starts[k] : stops[k]``, each with its
    amount, which is below 1 where a pairing is uncertain.
    """

    stimulus: np.ndarray
    response: np.ndarray
    amounts: np.ndarray
    starts: np.ndarray
    stops: np.ndarray


class Matrices(NamedTuple):
    """Matrix m is the units ``units[bounds[m] : bounds[m + 1]]``, each in so many `copies`."""

    units: np.ndarray
    copies: np.ndarray
    bounds: np.ndarray


class Room(NamedTuple):
    """Class x class tables, whose last row and column are totals, and a list of their cells."""

    table: np.ndarray
    logs: np.ndarray
    removed: np.ndarray  # zeros, between units
    touched: np.ndarray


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
    matrices: Matrices,
    said: np.ndarray,
    heard: np.ndarray,
    resample: bool,
    by_chance: bool,
    room: Room,
    out: np.ndarray,
    influence: np.ndarray,
) -> None:
    """Fill ``out[matrix, statistic]`` for one feature. It starts as zeros.

    `said` and `heard` give each code's class. Unless it is empty, ``influence[member]`` gets what
    one copy of each unit adds to its matrix's relative information and to its accuracy.
    """
    size = len(room.table) - 1
    for m in range(len(out)):
        own, found = range(matrices.bounds[m], matrices.bounds[m + 1]), out[m]
        if len(own):
            _tabulate(units, matrices, own, said, heard, room.table, size)
            _measure(room.table, size, found)
            if resample:
                _jackknife(units, matrices, own, said, heard, room, size, found, influence)
            if resample and by_chance:
                found[BY_CHANCE] = _corrected_by_chance(room.table, size)


@inner_loop
def _tabulate(
    units: Units,
    matrices: Matrices,
    own: range,
    said: np.ndarray,
    heard: np.ndarray,
    table: np.ndarray,
    size: int,
) -> None:
    """Count the cases by class. Row and column `size` hold the totals."""
    for row in range(size + 1):
        for column in range(size + 1):
            table[row, column] = 0
    for member in own:
        unit, copies = matrices.units[member], matrices.copies[member]
        for k in range(np.uintp(units.starts[unit]), np.uintp(units.stops[unit])):
            # A stimulus without the feature goes to row 0, which nothing reads.
            row, column = max(said[units.stimulus[k]], 0), heard[units.response[k]]
            table[np.uintp(row), np.uintp(column)] += copies * units.amounts[k]
    for row in range(FIRST_VALUE, size):
        for column in range(size):
            table[row, size] += table[row, column]
            table[size, column] += table[row, column]
        table[size, size] += table[row, size]


@inner_loop
def _measure(table: np.ndarray, size: int, found: np.ndarray) -> None:
    n = table[size, size]
    rows = kept_rows = kept_joint = deleted_joint = 0.0
    for row in range(FIRST_VALUE, size):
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
    _, above_chance, possible = _agreement(table, size)
    found[ACCURACY] = above_chance / possible


@inner_loop
def _agreement(table: np.ndarray, size: int) -> tuple[float, float, float]:
    """The hits; and, times N, those beyond what the totals give by chance, and the most such."""
    n = table[size, size]
    hits = lucky = alike = 0.0
    for row in range(FIRST_VALUE, size):
        hits += table[row, row]
        lucky += table[row, size] * table[size, row]
        alike += table[row, size] ** 2
    return hits, n * hits - lucky, n * n - alike


@inner_loop
def _jackknife(
    units: Units,
    matrices: Matrices,
    own: range,
    said: np.ndarray,
    heard: np.ndarray,
    room: Room,
    size: int,
    found: np.ndarray,
    influence: np.ndarray,
) -> None:
    """The bias and variance of bits / entropy, from leaving out each unit in turn."""
    table, logs, removed, touched = room
    for row in range(FIRST_VALUE, size + 1):
        for column in range(size + 1):
            logs[row, column] = math.log2(table[row, column]) if table[row, column] > 0 else 0.0
    n, entropy, accuracy = found[COUNT], found[ENTROPY], found[ACCURACY]
    relative, (hits, _, possible) = found[BITS] / entropy, _agreement(table, size)
    n_units = influences = squares = entropy_shortfall = 0.0
    for member in own:
        unit, n_touched, cases = matrices.units[member], 0, 0.0
        for k in range(np.uintp(units.starts[unit]), np.uintp(units.stops[unit])):
            row, column, amount = (
                said[units.stimulus[k]],
                heard[units.response[k]],
                units.amounts[k],
            )
            if row != ABSENT and amount > 0:
                n_touched = _remove(removed, touched, n_touched, row, column, amount)
        entropy_lost = joint_lost = gradient = 0.0
        for k in range(n_touched):
            row, column = touched[k, 0], touched[k, 1]
            amount = removed[row, column]
            cases += amount
            slope = (
                hits
                + n * (row == column)
                - table[size, row]
                - 2 * accuracy * (n - table[row, size])
            )
            gradient += amount * (slope - (table[column, size] if column >= FIRST_VALUE else 0.0))
            n_touched = _remove(removed, touched, n_touched, row, size, amount)
            n_touched = _remove(removed, touched, n_touched, size, column, amount)
        for k in range(n_touched):
            row, column = touched[k, 0], touched[k, 1]
            lost = _lost(table[row, column], logs[row, column], removed[row, column])
            removed[row, column] = 0
            if column == size:
                entropy_lost -= lost
            else:
                joint_lost += -lost if row == size else lost
        if cases > 0:
            entropy_lost += _lost(n, logs[size, size], cases)
            copies, effect = (
                matrices.copies[member],
                (joint_lost + (1 - relative) * entropy_lost) / n,
            )
            n_units += copies
            influences += copies * effect
            squares += copies * effect * effect
            entropy_shortfall += copies * (entropy_lost - cases * entropy) / n
            if len(influence):
                influence[member, 0], influence[member, 1] = effect / entropy, gradient / possible
    spread = (n_units * squares - influences * influences) / (n_units - 1)
    found[UNITS], found[VARIANCE] = n_units, spread / (entropy * entropy)
    found[BIAS] = -influences / (entropy + entropy_shortfall)


@inner_loop
def _remove(
    removed: np.ndarray, touched: np.ndarray, n_touched: int, row: Any, column: Any, amount: Any
) -> int:
    """Add to what is removed from a cell, and list the cell the first time."""
    at, cell = np.uintp(n_touched), (np.uintp(row), np.uintp(column))
    touched[at, 0], touched[at, 1] = row, column
    is_new = removed[cell] == 0
    removed[cell] += amount
    return n_touched + is_new


@inner_loop
def _corrected_by_chance(table: np.ndarray, size: int) -> float:
    """The mean corrected relative information of single trials whose responses are shuffled.

    Their jackknife replaces each f(n) by n (f(n) - f(n - 1)), and each cell is hypergeometric.
    """
    n = table[size, size]
    entropy, joint = _jackknifed(n), 0.0
    for column in range(size):
        joint -= _jackknifed(table[size, column])
    for row in range(FIRST_VALUE, size):
        a = table[row, size]
        entropy -= _jackknifed(a)
        for column in range(size):
            b = table[size, column]
            reach = 3 + 6 * math.sqrt(a * b / n)
            k = max(0.0, a + b - n, float(math.floor(a * b / n - reach)))
            chance, total, terms = 1.0, 0.0, 0.0
            while k <= min(a, b, a * b / n + reach):
                total += chance
                terms += chance * _jackknifed(k)
                chance *= (a - k) * (b - k) / ((k + 1) * (n - a - b + k + 1))
                k += 1
            joint += terms / total
    return 1 + joint / entropy


@inner_loop
def _jackknifed(n: float) -> float:
    return n * _lost(n, math.log2(n), 1.0) if n > 1 else 0.0


@inner_loop
def _n_log_n(n: float) -> float:
    return n * math.log2(n) if n > 0 else 0.0


@inner_loop
def _lost(n: Any, log_n: Any, amount: Any) -> float:
    """f(n) - f(n - amount), without subtracting two large numbers."""
    x = amount / n
    if x < 0.02:
        return amount * (log_n + _LOG2_E * (1 - x * (1 / 2 + x * (1 / 6 + x * (1 / 12 + x / 20)))))
    return n * log_n - _n_log_n(n - amount)
