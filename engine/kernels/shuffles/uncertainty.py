"""Substitution uncertainty at each stimulus position (Bernstein et al. 1994, III)."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from ..jit import Flag, inner_loop, kernel
from ..lanes import (
    LANES,
    convert,
    fill,
    least,
    load,
    peek,
    store,
)
from .sheets import Sheet, Uncertainty, count_rows, count_symbols, make_sheet, paste

# Logarithms are whole numbers of this unit, so that their sums are exact.
LOG_UNIT = 2.0**-32


@register_jitable
def deviation(substitutions: Any, matched: Any, expected: Any) -> Any:
    """A position's weighted excess of count-matched uncertainty, on one value or on arrays.

    It is 0 without two substitutions, and where nothing is `expected`, which is then negative.
    """
    return (substitutions - 1) * (matched - expected) * ((substitutions > 0) & (expected >= 0))


@inner_loop
def measure(sheet: Sheet, columns: int, raw: Flag, matched: Flag) -> None:
    """Fill the sheet's `result`, with the bits if `raw`, and their count-`matched` form."""
    counts, sums, result = sheet.counts, sheet.sums, sheet.result
    # A sum over symbols, weighted by their counts, is a sum over rows: take the shorter.
    by_row = sheet.rows < sheet.n_symbols
    n_counts, heaviest = (sheet.rows, 1) if by_row else (sheet.n_symbols, sheet.rows)
    step, totals = 2 if sheet.stride else 1, (n_counts + 1) * LANES
    n_terms = (n_counts + step - 1) // step
    for first in range(0, columns, LANES):
        if by_row:
            count_rows(sheet, first)
        else:
            count_symbols(sheet, first)
        total = fill(counts, 0)
        for k in range(n_counts):
            total = total + least(load(counts, k * LANES), fill(counts, heaviest))
        store(counts, n_counts * LANES, fill(counts, 0))
        store(counts, totals, total)
        for lane in range(LANES):
            n = counts[np.uintp(totals + lane)]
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
            for k in range(n_terms):
                second = load(counts, (step * k + 1) * LANES) * fill(counts, sheet.stride)
                store(counts, k * LANES, load(counts, step * k * LANES) + second)
            for lane in range(0, LANES, 4):
                a, b, c, d = _look_up(sheet.logs, counts, totals + lane)
                for k in range(n_terms):
                    term = _look_up(sheet.terms, counts, k * LANES + lane)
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
        sheet = make_sheet(bounds[s + 1] - bounds[s], height, n_symbols, logs)
        for row in range(sheet.rows):
            paste(sheet, row, 0, substituted, int(starts[bounds[s] + row]), height)
        measure(sheet, height, np.bool_(True), np.bool_(True))
        for i in range(height):
            for field in range(3):
                out[field][offsets[s] + i] = sheet.result[field][i]
