"""Substitution uncertainty at each stimulus position (Bernstein et al. 1994, III).

A stimulus's responses are the rows of a sheet, and its positions are the columns: a cell holds the
phoneme that was substituted there, or NOTHING. The sheets of several shuffles lie side by side,
and LANES columns are measured at a time.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from ..jit import Flag, inner_loop, kernel, subroutine
from ..lanes import (
    FEW,
    LANES,
    Lanes,
    aligned,
    convert,
    fill,
    least,
    load,
    load_few,
    peek,
    store,
    widen,
)
from ..recurrence import NOTHING

# Logarithms are whole numbers of this unit, so that their sums are exact.
LOG_UNIT = 2.0**-32
# Rows are counted eight at a time, and at most as many as a byte can count.
_MOST_ROWS = 248
_BYTE, _COUNT = np.dtype(np.int8), np.dtype(np.int32)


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
    bits: np.ndarray  # (row, 2, lane) which eight symbols a cell is among, and its bit among them
    counts: np.ndarray  # (symbol or row, lane) how often a symbol is in its column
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
    # An odd number of cache lines keeps the rows from competing for one place in the cache.
    pitch = ((columns + 2 * LANES - 1) // LANES | 1) * LANES
    result = Uncertainty(np.empty(pitch), np.empty(pitch), np.empty(pitch))
    cells, bits = aligned(rows * pitch, _BYTE), aligned(np.int64(2 * _MOST_ROWS * LANES), _BYTE)
    counts, sums = aligned((n_symbols + 8) * LANES, _COUNT), np.empty(LANES, np.int64)
    return Sheet(rows, pitch, cells, n_symbols, bits, counts, sums, result)


@inner_loop
def paste(sheet: Sheet, row: int, column: int, source: np.ndarray, start: int, size: int) -> None:
    """Copy `size` cells into a row, left to right. `source` has LANES to spare at its end."""
    at = row * sheet.pitch + column
    if size <= FEW:
        store(sheet.cells, at, load_few(source, start))
    else:
        for k in range(0, size, LANES):
            store(sheet.cells, at + k, load(source, start + k))


@inner_loop
def measure(sheet: Sheet, columns: int, logs: np.ndarray, raw: Flag, matched: Flag) -> None:
    """Fill the sheet's `result`, with the bits if `raw`, and their count-`matched` form.

    ``logs[p, c]`` is ``c**p * log2(c)`` in units of LOG_UNIT.
    """
    counts, sums, result = sheet.counts, sheet.sums, sheet.result
    # A sum over symbols, weighted by their counts, is a sum over rows: take the shorter.
    by_row = sheet.rows < sheet.n_symbols
    n_counts, heaviest = (sheet.rows, 1) if by_row else (sheet.n_symbols, sheet.rows)
    terms = logs[0 if by_row else 1]
    for first in range(0, columns, LANES):
        if by_row:
            _count_rows(sheet, first)
        else:
            _count_symbols(sheet, first)
        total = fill(counts, 0)
        for k in range(n_counts):
            total = total + least(load(counts, k * LANES), fill(counts, heaviest))
        store(counts, n_counts * LANES, total)
        for lane in range(LANES):
            n = counts[np.uintp(n_counts * LANES + lane)]
            result.substitutions[np.uintp(first + lane)] = n

        if matched:
            squares = fill(sums, 0)
            for k in range(n_counts):
                count = load(counts, k * LANES)
                weight = least(count, fill(counts, heaviest))
                squares = squares + convert(sums, weight) * convert(sums, count)
            store(sums, 0, squares)
            for lane in range(LANES):
                n = result.substitutions[np.uintp(first + lane)]
                # Two substitutions have one bit of entropy if they differ, and none if they agree.
                differ = n * n - sums[lane]
                result.matched[np.uintp(first + lane)] = differ / (n * (n - 1) + (n < 2))
        if raw:
            for lane in range(0, LANES, 4):
                a, b, c, d = _look_up(logs[1], counts, n_counts * LANES + lane)
                for k in range(n_counts):
                    term = _look_up(terms, counts, k * LANES + lane)
                    a, b, c, d = a - term[0], b - term[1], c - term[2], d - term[3]
                sums[lane], sums[lane + 1], sums[lane + 2], sums[lane + 3] = a, b, c, d
            for lane in range(LANES):
                n = result.substitutions[np.uintp(first + lane)]
                result.bits[np.uintp(first + lane)] = sums[lane] * (LOG_UNIT / (n + (n == 0)))


@inner_loop
def _look_up(terms: np.ndarray, counts: np.ndarray, at: int) -> tuple[int, int, int, int]:
    return (
        peek(terms, peek(counts, at)),
        peek(terms, peek(counts, at + 1)),
        peek(terms, peek(counts, at + 2)),
        peek(terms, peek(counts, at + 3)),
    )


@inner_loop
def _count_rows(sheet: Sheet, first: int) -> None:
    """For each cell, how many of its column's have its symbol. Two rows are taken at a time."""
    cells, pitch, nothing = sheet.cells, sheet.pitch, fill(sheet.cells, NOTHING)
    for k in range(0, sheet.rows, 2):
        a = load(cells, k * pitch + first)
        b = load(cells, min(k + 1, sheet.rows - 1) * pitch + first)
        n_a = n_b = fill(cells, 0)
        for row in range(sheet.rows):
            cell = load(cells, row * pitch + first)
            n_a, n_b = n_a - (cell == a), n_b - (cell == b)
        store(sheet.counts, k * LANES, widen(sheet.counts, n_a & ~(a == nothing)))
        store(sheet.counts, (k + 1) * LANES, widen(sheet.counts, n_b & ~(b == nothing)))


@inner_loop
def _count_symbols(sheet: Sheet, first: int) -> None:
    """Count eight symbols at once, one in each bit of a byte, with carry-save adders."""
    bits, counts = sheet.bits, sheet.counts
    zero, seven = fill(bits, 0), fill(bits, 7)
    for top in range(0, sheet.rows, _MOST_ROWS):
        rows = min(_MOST_ROWS, sheet.rows - top)
        for row in range((rows + 7) & -8):
            cell = load(sheet.cells, (top + row) * sheet.pitch + first) if row < rows else ~zero
            store(bits, 2 * row * LANES, cell & ~seven)
            store(bits, (2 * row + 1) * LANES, fill(bits, 1) << (cell & seven))
        for symbol in range(0, sheet.n_symbols, 8):
            sought = fill(bits, symbol)
            # Bit s of n_k is the digit worth k in the count of symbol s.
            n_1 = n_2 = n_4 = n_8 = n_16 = n_32 = n_64 = n_128 = zero
            for row in range(0, rows, 8):
                n_1, n_2, a = _add_four(bits, row, sought, n_1, n_2)
                n_1, n_2, b = _add_four(bits, row + 4, sought, n_1, n_2)
                n_4, carry = _add(n_4, a, b)
                n_8, carry = n_8 ^ carry, n_8 & carry
                n_16, carry = n_16 ^ carry, n_16 & carry
                n_32, carry = n_32 ^ carry, n_32 & carry
                n_64, n_128 = n_64 ^ carry, n_128 | (n_64 & carry)
            digits = n_1, n_2, n_4, n_8, n_16, n_32, n_64, n_128
            at = symbol * LANES
            for found in _transposed(digits, bits):
                before = load(counts, at) if top else fill(counts, 0)
                store(counts, at, before + widen(counts, found))
                at += LANES


@inner_loop
def _add(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
    """The sum of three bits, and its carry."""
    return a ^ b ^ c, (a & b) | (c & (a ^ b))


@inner_loop
def _add_four(
    bits: np.ndarray, row: int, sought: Lanes, ones: Lanes, twos: Lanes
) -> tuple[Lanes, Lanes, Lanes]:
    """Add four rows to the two lowest digits, and return those and the carry."""
    ones, a = _add(ones, _bit(bits, row, sought), _bit(bits, row + 1, sought))
    ones, b = _add(ones, _bit(bits, row + 2, sought), _bit(bits, row + 3, sought))
    twos, fours = _add(twos, a, b)
    return ones, twos, fours


@inner_loop
def _bit(bits: np.ndarray, row: int, sought: Lanes) -> Lanes:
    return load(bits, (2 * row + 1) * LANES) & (load(bits, 2 * row * LANES) == sought)


@inner_loop
def _transposed(rows: tuple[Lanes, ...], like: np.ndarray) -> tuple[Lanes, ...]:
    """In each lane, eight bytes as a matrix of bits, transposed."""
    for shift, mask in ((4, 0x0F), (2, 0x33), (1, 0x55)):
        by, low = fill(like, shift), fill(like, mask)
        a, b = _exchange(rows[0], rows[4], by, low), _exchange(rows[1], rows[5], by, low)
        c, d = _exchange(rows[2], rows[6], by, low), _exchange(rows[3], rows[7], by, low)
        rows = a[0], a[1], b[0], b[1], c[0], c[1], d[0], d[1]
    return rows


@inner_loop
def _exchange(a: Lanes, b: Lanes, by: Lanes, low: Lanes) -> tuple[Lanes, Lanes]:
    differ = ((a >> by) ^ b) & low
    return a ^ (differ << by), b ^ differ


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
        measure(sheet, height, logs, np.bool_(True), np.bool_(True))
        for i in range(height):
            for field in range(3):
                out[field][offsets[s] + i] = sheet.result[field][i]
