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
from .lanes import (
    LANES,
    SHUFFLED,
    TABLE,
    Lanes,
    convert,
    fill,
    least,
    load,
    load_to_shuffle,
    look_up,
    store,
)
from .strings import Strings, is_last

# Very long pairs share a bundle with fewer others, so that its record has at most this many cells.
MAX_CELLS = 1 << 24

# Marks a lane's columns past the end of its response, and a stimulus phoneme with no partner.
NOTHING = -1

Pair = tuple[Lanes, Lanes]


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
    tied: np.ndarray  # the lanes in which it had a choice


@subroutine
def make_bundle(
    responses: Strings, ids: np.ndarray, height: int, profile_rows: int, trace: bool, prices: Prices
) -> Bundle:
    """Bundle the first of the responses `ids`, for stimuli of up to `height` phonemes."""
    dtype = prices.substitution.dtype
    starts, lengths = np.empty(LANES, np.int64), np.empty(LANES, np.int64)
    size, columns = min(LANES, len(ids)), 0
    for lane in range(size):
        starts[lane] = responses.offsets[ids[lane]]
        lengths[lane] = responses.offsets[ids[lane] + 1] - starts[lane]
        columns = max(columns, lengths[lane])
    traced = height if trace else 0
    size = min(size, 1 + MAX_CELLS // (1 + traced * columns))
    pitch = columns * size + LANES

    symbols, ends = np.empty(columns * LANES, dtype), np.empty(columns * LANES, dtype)
    # Column by column, the lanes' waits for memory overlap.
    for j in range(columns):
        store(symbols, j * LANES, fill(symbols, NOTHING))
        for lane in range(size):
            if j < lengths[lane]:
                at, start = np.uintp(j * LANES + lane), starts[lane]
                symbols[at] = responses.codes[np.uintp(start + j)]
                ends[at] = is_last(responses, start + j, start + lengths[lane])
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
        np.empty(traced * LANES, np.int16),
        np.empty(LANES, dtype),
    )


@inner_loop
def profile_symbols(bundle: Bundle, symbols: np.ndarray, prices: Prices) -> None:
    """Fill the profile's row s with the cost of each response phoneme for stimulus symbol s."""
    table, profile = prices.substitution, bundle.profile
    width = table.shape[1]
    # With the columns innermost LLVM cannot hoist half of `look_up`, which would cost its shuffle.
    for symbol in symbols:
        for first in range(0, width, TABLE):
            for j in range(bundle.columns):
                for lane in range(0, LANES, SHUFFLED):
                    heard = load_to_shuffle(bundle.symbols, j * LANES + lane)
                    at = symbol * bundle.pitch + j * bundle.size + lane
                    so_far = load_to_shuffle(profile, at)
                    store(profile, at, look_up(table, symbol * width, heard, first, so_far))


@inner_loop
def sweep(bundle: Bundle, height: int, prices: Prices, record: np.ndarray | None) -> None:
    """Run the recurrence down `height` rows, leaving the last row's steps of H in `edge`.

    Given the bundle's `record`, keep every cell's E and F in it.
    """
    profile, edge, rows, size = bundle.profile, bundle.edge, bundle.rows, bundle.size
    gap_open, zero = fill(edge, prices.gap_open), fill(edge, 0)
    for j in range(bundle.columns):
        above = gap_open if j == 0 else zero
        _put(edge, 2 * j * LANES, LANES, (above + gap_open, above))

    # Three rows at a time keep the processor busy while each waits on its previous cell.
    i, border, pitch = 0, (gap_open + gap_open, gap_open), bundle.pitch
    while i + 3 <= height:
        first, second, third = border, (gap_open, zero), (gap_open, zero)
        row_1, row_2, row_3, kept = rows[i], rows[i + 1], rows[i + 2], 2 * i * pitch
        for j in range(bundle.columns):
            at = j * size
            down = load(edge, 2 * j * LANES), load(edge, (2 * j + 1) * LANES)
            _put(record, kept + at, pitch, (first[0], down[0]))
            first, down = _cell(load(profile, row_1 + at), first, down, gap_open)
            _put(record, kept + 2 * pitch + at, pitch, (second[0], down[0]))
            second, down = _cell(load(profile, row_2 + at), second, down, gap_open)
            _put(record, kept + 4 * pitch + at, pitch, (third[0], down[0]))
            third, down = _cell(load(profile, row_3 + at), third, down, gap_open)
            _put(edge, 2 * j * LANES, LANES, down)
        i, border = i + 3, (gap_open, zero)
    while i < height:
        first, row_1 = border, rows[i]
        for j in range(bundle.columns):
            down = load(edge, 2 * j * LANES), load(edge, (2 * j + 1) * LANES)
            _put(record, 2 * i * pitch + j * size, pitch, (first[0], down[0]))
            first, down = _cell(load(profile, row_1 + j * size), first, down, gap_open)
            _put(edge, 2 * j * LANES, LANES, down)
        i, border = i + 1, (gap_open, zero)


@inner_loop
def _cell(s: Lanes, across: Pair, down: Pair, gap_open: Lanes) -> tuple[Pair, Pair]:
    """One cell, whose substitution costs `s`. Returns `across` and `down` for the next cells.

    `across` is E and the H on the left; `down` is F and the H above.
    """
    (e, left), (f, above) = across, down
    h = least(least(s, f), e)
    opened = h + gap_open
    return (least(e, opened) - above, h - above), (least(f, opened) - left, h - left)


@inner_loop
def _put(array: np.ndarray | None, at: int, step: int, pair: Pair) -> None:
    if array is not None:
        store(array, at, pair[0])
        store(array, at + step, pair[1])


@inner_loop
def least_costs(bundle: Bundle, height: int, prices: Prices, totals: np.ndarray) -> None:
    """After `sweep`, add up each lane's cost into `totals`, whose integers are wide enough."""
    total = fill(totals, prices.gap_open + height * prices.indel if height else 0)
    indel, nothing = fill(bundle.edge, prices.indel), fill(bundle.edge, NOTHING)
    for j in range(bundle.columns):
        step = load(bundle.edge, (2 * j + 1) * LANES) + indel
        total = total + convert(totals, step & ~(load(bundle.symbols, j * LANES) == nothing))
    store(totals, 0, total)
