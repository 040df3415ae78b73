"""Substitution uncertainty at each stimulus position (Bernstein et al. 1994, III).

A stimulus's responses are the rows of a sheet, and its positions are the columns: a cell holds the
phoneme that was substituted there, or NOTHING. The sheets of several shuffles lie side by side,
and LANES columns are measured at a time.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from .jit import inner_loop, kernel, subroutine
from .lanes import LANES, convert, fill, least, load, store
from .recurrence import NOTHING

# Logarithms are whole numbers of this unit, so that their sums are exact.
LOG_UNIT = 2.0**-32


class Uncertainty(NamedTuple):
    """One value for each column or position."""

    substitutions: np.ndarray
    bits: np.ndarray  # the paper's entropy; 0 without a substitution
    matched: np.ndarray  # the expected entropy of two of the substitutions; 0 with fewer


class Sheet(NamedTuple):
    """The cells, and the memory in which they are counted."""

    rows: int
    pitch: int
    cells: np.ndarray
    n_symbols: int
    sought: np.ndarray  # (k, lane) the symbols to count
    counts: np.ndarray  # (k, lane) how often each is in its column
    sums: np.ndarray
    result: Uncertainty


@register_jitable
def deviation(substitutions: Any, matched: Any, expected: Any) -> Any:
    """A position's weighted excess of count-matched uncertainty, on one value or on arrays.

    It is 0 without two substitutions, and where nothing is `expected`, which is then negative.
    """
    return (substitutions - 1) * (matched - expected) * ((substitutions > 0) & (expected >= 0))


@subroutine
def make_sheet(rows: int, columns: int, n_symbols: int) -> Sheet:
    """A sheet with room for vectors that run past its last column."""
    pitch, room = (columns + 2 * LANES - 1) // LANES * LANES, (n_symbols + 4) * LANES
    result = Uncertainty(np.empty(pitch), np.empty(pitch), np.empty(pitch))
    cells, sought = np.empty(rows * pitch, np.int8), np.empty(room, np.int8)
    counts = np.empty(room, np.int32)
    return Sheet(
        rows, pitch, cells, n_symbols, sought, counts, np.empty(2 * LANES, np.int64), result
    )


@inner_loop
def paste(sheet: Sheet, row: int, column: int, source: np.ndarray, start: int, size: int) -> None:
    """Copy `size` cells into a row, left to right. `source` has LANES to spare at its end."""
    for k in range(0, size, LANES):
        store(sheet.cells, row * sheet.pitch + column + k, load(source, start + k))


@inner_loop
def measure(sheet: Sheet, columns: int, logs: np.ndarray) -> None:
    """Fill the sheet's `result`. ``logs[p, c]`` is ``c**p * log2(c)`` in units of LOG_UNIT."""
    counts, sums, result = sheet.counts, sheet.sums, sheet.result
    # A sum over symbols, weighted by their counts, is a sum over rows: take the shorter.
    by_row = sheet.rows < sheet.n_symbols
    n_sought, heaviest = (sheet.rows, 1) if by_row else (sheet.n_symbols, sheet.rows)
    terms = logs[0 if by_row else 1]
    for first in range(0, columns, LANES):
        for k in range(n_sought):
            symbol = load(sheet.cells, k * sheet.pitch + first) if by_row else fill(sheet.cells, k)
            # NOTHING becomes a code that no cell has.
            store(sheet.sought, k * LANES, symbol + (symbol == fill(sheet.cells, NOTHING)))
        _count(sheet, first, n_sought)

        total, squares = fill(counts, 0), fill(sums, 0)
        for k in range(n_sought):
            count = load(counts, k * LANES)
            weight = least(count, fill(counts, heaviest))
            total, squares = total + weight, squares + convert(sums, weight) * convert(sums, count)
        store(sums, 0, convert(sums, total))
        store(sums, LANES, squares)

        for lane in range(0, LANES, 4):
            a = b = c = d = 0
            for k in range(n_sought):
                at = k * LANES + lane
                a += terms[np.uint32(counts[np.uintp(at)])]
                b += terms[np.uint32(counts[np.uintp(at + 1)])]
                c += terms[np.uint32(counts[np.uintp(at + 2)])]
                d += terms[np.uint32(counts[np.uintp(at + 3)])]
            for k, summed in enumerate((a, b, c, d)):
                column, n = np.uintp(first + lane + k), sums[np.uintp(lane + k)]
                result.substitutions[column] = n
                result.bits[column] = logs[1, np.uintp(n)] - summed
                result.matched[column] = n * n - sums[np.uintp(LANES + lane + k)]

    for column in range(columns):
        n = result.substitutions[column]
        result.bits[column] *= LOG_UNIT / (n + (n == 0))
        # Two substitutions have one bit of entropy if they differ, and none if they agree.
        result.matched[column] /= n * (n - 1) + (n < 2)


@inner_loop
def _count(sheet: Sheet, first: int, n_sought: int) -> None:
    """Count four sought symbols at a time, over as many rows at a time as a byte can count."""
    sought, counts = sheet.sought, sheet.counts
    for top in range(0, sheet.rows, 127):
        for k in range(0, n_sought, 4):
            a, b = load(sought, k * LANES), load(sought, (k + 1) * LANES)
            c, d = load(sought, (k + 2) * LANES), load(sought, (k + 3) * LANES)
            n_a = n_b = n_c = n_d = fill(sought, 0)
            for row in range(top, min(top + 127, sheet.rows)):
                cell = load(sheet.cells, row * sheet.pitch + first)
                n_a, n_b = n_a - (cell == a), n_b - (cell == b)
                n_c, n_d = n_c - (cell == c), n_d - (cell == d)
            at = k * LANES
            for found in (n_a, n_b, n_c, n_d):
                before = load(counts, at) if top else fill(counts, 0)
                store(counts, at, before + convert(counts, found))
                at += LANES


@kernel
def measure_positions(
    offsets: np.ndarray,
    substituted: np.ndarray,
    starts: np.ndarray,
    bounds: np.ndarray,
    n_symbols: int,
    logs: np.ndarray,
    out: Uncertainty,
) -> None:
    """Measure the stimuli that `offsets` delimit.

    The rows of stimulus s start in `substituted` at ``starts[bounds[s] : bounds[s + 1]]``.
    """
    for s in range(len(bounds) - 1):
        height = offsets[s + 1] - offsets[s]
        sheet = make_sheet(bounds[s + 1] - bounds[s], height, n_symbols)
        for row in range(sheet.rows):
            paste(sheet, row, 0, substituted, int(starts[bounds[s] + row]), height)
        measure(sheet, height, logs)
        for i in range(height):
            for field in range(3):
                out[field][offsets[s] + i] = sheet.result[field][i]
