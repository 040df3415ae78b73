"""Sheets of substituted phonemes, and how often each occurs in a column.

A stimulus's responses are the rows of a sheet, and its positions are the columns: a cell holds the
phoneme that was substituted there, or NOTHING. The sheets of several shuffles lie side by side,
and LANES columns are measured at a time.
"""

from typing import NamedTuple

import numpy as np

from ..jit import inner_loop, subroutine
from ..lanes import (
    FEW,
    LANES,
    Lanes,
    add_bits,
    aligned,
    fill,
    load,
    load_few,
    store,
    widen,
)
from ..recurrence import NOTHING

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
    logs: np.ndarray  # c * log2(c) for each count c
    terms: np.ndarray  # what counts c and d add to that sum, at c + stride * d
    stride: int  # 0 where there are too many rows to look up two counts at once
    result: Uncertainty


@subroutine
def make_sheet(rows: int, columns: int, n_symbols: int, logs: np.ndarray) -> Sheet:
    """A sheet with room for vectors that run past its last column.

    ``logs[p, c]`` is ``c**p * log2(c)`` in units of LOG_UNIT.
    """
    # An odd number of cache lines keeps the rows from competing for one place in the cache.
    pitch = ((columns + 2 * LANES - 1) // LANES | 1) * LANES
    result = Uncertainty(np.empty(pitch), np.empty(pitch), np.empty(pitch))
    cells, bits = aligned(rows * pitch, _BYTE), aligned(np.int64(2 * _MOST_ROWS * LANES), _BYTE)
    counts, sums = aligned((n_symbols + 9) * LANES, _COUNT), np.empty(LANES, np.int64)
    power, stride = int(rows >= n_symbols), rows + 1 if rows <= _MOST_ROWS else 0
    terms = np.empty((rows + 1) * max(stride, 1), np.int64)
    for d in range(max(stride, 1)):
        for c in range(rows + 1):
            terms[np.uintp(c + stride * d)] = logs[power, np.uintp(c)] + logs[power, np.uintp(d)]
    return Sheet(rows, pitch, cells, n_symbols, bits, counts, sums, logs[1], terms, stride, result)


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
def count_rows(sheet: Sheet, first: int) -> None:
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
def count_symbols(sheet: Sheet, first: int) -> None:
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
                n_4, carry = add_bits(n_4, a, b)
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
def _add_four(
    bits: np.ndarray, row: int, sought: Lanes, ones: Lanes, twos: Lanes
) -> tuple[Lanes, Lanes, Lanes]:
    """Add four rows to the two lowest digits, and return those and the carry."""
    ones, a = add_bits(ones, _bit(bits, row, sought), _bit(bits, row + 1, sought))
    ones, b = add_bits(ones, _bit(bits, row + 2, sought), _bit(bits, row + 3, sought))
    twos, fours = add_bits(twos, a, b)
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
