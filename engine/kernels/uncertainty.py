"""Substitution uncertainty at each stimulus position (Bernstein et al. 1994, III)."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from .jit import inner_loop, kernel
from .strings import Strings


class Uncertainty(NamedTuple):
    """One value for each position of each distinct stimulus, in step with their codes."""

    substitutions: np.ndarray
    bits: np.ndarray  # the paper's entropy; 0 without a substitution
    matched: np.ndarray  # the expected entropy of two of the substitutions; 0 with fewer


class Tally(NamedTuple):
    """Working memory for `measure_stimulus`."""

    counts: np.ndarray  # (position, response code) zeros; the last code is a deletion
    entropy_terms: np.ndarray  # c * log2(c) for each possible count c


@register_jitable
def matched_weight(count: Any, other_count: Any) -> Any:
    """A position's weight in comparing two sides: nothing unless both have two substitutions."""
    return np.maximum(np.minimum(count, other_count) - 1, 0)


@inner_loop
def measure_stimulus(
    stimuli: Strings, s: int, heard: np.ndarray, starts: np.ndarray, tally: Tally, out: Uncertainty
) -> None:
    """Measure stimulus `s`, whose responses are aligned with it at ``heard[start:]``."""
    counts, terms = tally
    first, height = stimuli.offsets[s], stimuli.offsets[s + 1] - stimuli.offsets[s]
    for start in starts:
        for i in range(height):
            counts[np.uintp(i), heard[np.uintp(start + i)]] += 1

    n_symbols = counts.shape[1] - 1
    # With few responses it is quicker to visit the symbols that they gave than all symbols.
    few = 2 * len(starts) < n_symbols
    for i in range(height):
        row, position = np.uintp(i), np.uintp(first + i)
        counts[row, stimuli.codes[position]] = counts[row, np.uintp(n_symbols)] = 0
        total, squares, entropy = 0, 0, 0.0
        for k in range(len(starts) if few else n_symbols):
            symbol = np.uintp(heard[np.uintp(starts[k] + i)] if few else k)
            count = np.int64(counts[row, symbol])
            counts[row, symbol] = 0
            total += count
            squares += count * count
            entropy += terms[np.uintp(count)]
        out.substitutions[position] = total
        out.bits[position] = (terms[np.uintp(total)] - entropy) / max(total, 1)
        # Two substitutions have one bit of entropy if they differ, and none if they are the same.
        out.matched[position] = (total * total - squares) / max(total * (total - 1), 1)


@kernel
def measure_positions(
    stimuli: Strings,
    heard: np.ndarray,
    starts: np.ndarray,
    bounds: np.ndarray,
    tally: Tally,
    out: Uncertainty,
) -> None:
    """Measure each stimulus s, whose responses start at ``starts[bounds[s] : bounds[s + 1]]``."""
    for s in range(len(bounds) - 1):
        measure_stimulus(stimuli, s, heard, starts[bounds[s] : bounds[s + 1]], tally, out)
