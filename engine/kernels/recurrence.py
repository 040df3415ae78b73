"""The augmented recurrence of Bernstein et al. (1994, II.A), one sentence pair in each lane.

For stimulus phoneme i and response phoneme j, let H be the least cost of aligning the prefixes,
E the least that ends in an insertion, and F the least that ends in a deletion::

    E[i, j] = min(E[i, j-1], H[i, j-1] + gap_open) + indel
    F[i, j] = min(F[i-1, j], H[i-1, j] + gap_open) + indel
    H[i, j] = min(H[i-1, j-1] + substitution[i, j], E[i, j], F[i, j])

With ``gap_open = 0`` this is the basic recurrence. Two changes of variable make it fast:

* ``(i + j) * indel`` is taken off every cell. Indels then cost nothing but their opening, and a
  substitution costs ``2 * indel`` less.
* A cell holds its values less ``H[i-1, j-1]``. Such differences are bounded by the costs whatever
  the lengths, so that they fit in one byte for the presets and no sentence can overflow them.
"""

from typing import NamedTuple

import numpy as np

from .jit import inner_loop, subroutine
from .lanes import LANES, TABLE, Lanes, fill, least, load, look_up, store, where, widen
from .strings import Strings, is_last

# Very long pairs share a bundle with fewer others, so that its record has at most this many cells.
MAX_CELLS = 1 << 24

# Marks a lane's columns past the end of its response, and a stimulus phoneme with no partner.
NOTHING = -1


class Prices(NamedTuple):
    """Costs as whole numbers. The dtype of `substitution` is the width of the lanes."""

    substitution: np.ndarray  # less 2 * indel; each row is padded to a multiple of TABLE
    indel: int
    gap_open: int


class Bundle(NamedTuple):
    """Up to LANES responses side by side, and the memory in which they are aligned.

    In `profile` and `record`, lane k of column j of row r is at ``r * pitch + j * size + k``. A
    vector stored there may spill into the next column, which is always written after it.
    """

    size: int  # the lanes in use
    columns: int  # the longest response
    pitch: int
    lengths: np.ndarray  # each lane's response length
    heights: np.ndarray  # each lane's stimulus length, longest first
    symbols: np.ndarray  # (column, lane) response phonemes
    response_ends: np.ndarray  # (column, lane) 1 where a phoneme is the last of its word
    stimulus_ends: np.ndarray  # (stimulus position, lane) the same
    profile: np.ndarray  # rows of substitution costs against `symbols`
    rows: np.ndarray  # where in `profile` each stimulus position's row starts
    edge: np.ndarray  # (column, 2, lane) what one row hands to the next
    record: np.ndarray  # rows of E and F in turn, for tracing back; empty for costs alone
    partners: np.ndarray  # (stimulus position, lane) what tracing back found


@subroutine
def make_bundle(
    responses: Strings, ids: np.ndarray, height: int, profile_rows: int, trace: bool, prices: Prices
) -> Bundle:
    """Bundle the first of the responses `ids`, for stimuli of up to `height` phonemes."""
    dtype = prices.substitution.dtype
    lengths = np.empty(LANES, np.int64)
    size, columns = min(LANES, len(ids)), 0
    for lane in range(size):
        lengths[lane] = responses.offsets[ids[lane] + 1] - responses.offsets[ids[lane]]
        columns = max(columns, lengths[lane])
    traced = height if trace else 0
    size = min(size, 1 + MAX_CELLS // (1 + traced * columns))
    pitch = columns * size + LANES

    symbols, ends = np.empty(columns * LANES, dtype), np.empty(columns * LANES, dtype)
    for j in range(columns):
        store(symbols, j * LANES, fill(symbols, NOTHING))
    for lane in range(size):
        start, stop = responses.offsets[ids[lane]], responses.offsets[ids[lane] + 1]
        for j in range(stop - start):
            symbols[np.uintp(j * LANES + lane)] = responses.codes[np.uintp(start + j)]
            ends[np.uintp(j * LANES + lane)] = is_last(responses, start + j, stop)
    return Bundle(
        size,
        columns,
        pitch,
        lengths,
        np.empty(LANES, np.int64),
        symbols,
        ends,
        np.empty(height * LANES, dtype),
        np.empty(profile_rows * pitch, dtype),
        np.empty(height, np.int64),
        np.empty(2 * (columns + 1) * LANES, dtype),
        np.empty(2 * traced * pitch, dtype),
        np.empty(traced * LANES, dtype),
    )


@inner_loop
def profile_symbols(bundle: Bundle, symbols: np.ndarray, prices: Prices) -> None:
    """Fill the profile's row s with the cost of each response phoneme for stimulus symbol s."""
    table, profile = prices.substitution, bundle.profile
    width = table.shape[1]
    for j in range(bundle.columns):
        heard = load(bundle.symbols, j * LANES)
        for first in range(0, width, TABLE):
            in_part = (heard & fill(table, -TABLE)) == fill(table, first)
            for symbol in symbols:
                at = symbol * bundle.pitch + j * bundle.size
                found = look_up(table, symbol * width + first, heard)
                store(profile, at, where(in_part, found, load(profile, at)))


@inner_loop
def _cell(
    s: Lanes, e: Lanes, f: Lanes, left: Lanes, above: Lanes, gap_open: Lanes
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """One cell. Returns `e` and `left` for the cell to its right, `f` and `above` for that below.

    `s`, `e` and `f` are the three ways in. `left` and `above` are H at those neighbours.
    """
    h = least(least(s, f), e)
    opened = h + gap_open
    return least(e, opened) - above, h - above, least(f, opened) - left, h - left


@inner_loop
def sweep(bundle: Bundle, height: int, prices: Prices) -> None:
    """Run the recurrence down `height` rows, leaving the last row's steps of H in `edge`."""
    profile, edge, record, pitch = bundle.profile, bundle.edge, bundle.record, bundle.pitch
    gap_open, zero = fill(edge, prices.gap_open), fill(edge, 0)
    for j in range(bundle.columns):
        above = gap_open if j == 0 else zero
        store(edge, 2 * j * LANES, above)
        store(edge, (2 * j + 1) * LANES, above + gap_open)

    # Two rows at a time keep the processor busy while each waits on its previous cell.
    for i in range(0, height, 2):
        both = i + 1 < height
        row, next_row = bundle.rows[i], bundle.rows[i + both]
        left, next_left = gap_open if i == 0 else zero, zero
        e, next_e = left + gap_open, gap_open
        for j in range(bundle.columns):
            at = j * bundle.size
            above, f = load(edge, 2 * j * LANES), load(edge, (2 * j + 1) * LANES)
            if len(record):
                store(record, 2 * i * pitch + at, e)
                store(record, (2 * i + 1) * pitch + at, f)
            e, left, f, above = _cell(load(profile, row + at), e, f, left, above, gap_open)
            if both:
                if len(record):
                    store(record, (2 * i + 2) * pitch + at, next_e)
                    store(record, (2 * i + 3) * pitch + at, f)
                s = load(profile, next_row + at)
                next_e, next_left, f, above = _cell(s, next_e, f, next_left, above, gap_open)
            store(edge, 2 * j * LANES, above)
            store(edge, (2 * j + 1) * LANES, f)


@inner_loop
def least_costs(bundle: Bundle, height: int, prices: Prices, totals: np.ndarray) -> None:
    """After `sweep`, add up each lane's cost into `totals`, whose integers are wide enough."""
    total = fill(totals, prices.gap_open + height * prices.indel if height else 0)
    indel, nothing = fill(bundle.edge, prices.indel), fill(bundle.edge, NOTHING)
    for j in range(bundle.columns):
        step = load(bundle.edge, 2 * j * LANES) + indel
        total = total + widen(totals, step & ~(load(bundle.symbols, j * LANES) == nothing))
    store(totals, 0, total)
