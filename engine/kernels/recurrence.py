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

from .jit import Whole, inner_loop, subroutine
from .lanes import (
    LANES,
    Lanes,
    aligned,
    convert,
    fill,
    least,
    load,
    store,
)
from .strings import Strings, is_last

# A larger record is kept a strip of rows at a time, each computed again when its turn comes.
CACHED_CELLS = 1 << 22
# Very long pairs share a bundle with fewer others, so that its record has at most this many cells.
MAX_CELLS = 1 << 24

# Marks a lane's columns past the end of its response, and a stimulus phoneme with no partner.
NOTHING = -1

# What a bundle's record must allow: nothing, tracing back, or looking at any cell.
COSTS, PATHS, CELLS = range(3)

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
    strip: int  # the rows that the record holds
    lengths: np.ndarray  # each lane's response length
    heights: np.ndarray  # each lane's stimulus length, longest first
    symbols: np.ndarray  # (column, lane) response phonemes
    response_ends: np.ndarray  # (column, lane) 1 where a phoneme is the last of its word
    stimulus_ends: np.ndarray  # (stimulus position, lane) the same
    profile: np.ndarray  # rows of substitution costs against `symbols`
    rows: np.ndarray  # where in `profile` each stimulus position's row starts
    edge: np.ndarray  # (column, 2, lane) what a row hands on; then what each strip was handed
    record: np.ndarray  # rows of E and F in turn, for tracing back; empty for costs alone
    paths: np.ndarray  # (column, 2, lane) where tracing back has come to
    partners: np.ndarray  # (stimulus position, lane) what tracing back found
    tied: np.ndarray  # the lanes in which it had a choice


@subroutine
def make_bundle(
    responses: Strings,
    ids: np.ndarray,
    height: int,
    profile_rows: Whole,
    needs: Whole,
    prices: Prices,
) -> Bundle:
    """Bundle the first of the responses `ids`, for stimuli of up to `height` phonemes.

    With no `profile_rows`, the profile has one for each row of a strip.
    """
    dtype = prices.substitution.dtype
    starts, lengths = np.empty(LANES, np.int64), np.empty(LANES, np.int64)
    size, columns = min(LANES, len(ids)), 0
    for lane in range(size):
        starts[lane] = responses.offsets[ids[lane]]
        lengths[lane] = responses.offsets[ids[lane] + 1] - starts[lane]
        columns = max(columns, lengths[lane])
    strip = max(height, 1)
    if needs == PATHS and height * columns * size > CACHED_CELLS:
        strip = 3 + 3 * int(np.sqrt(height) / 4)
    traced, edge = needs != COSTS, 2 * columns * LANES
    size = min(size, 1 + MAX_CELLS // (1 + traced * strip * columns))
    pitch = columns * size + LANES

    symbols, ends = aligned(columns * LANES, dtype), aligned(columns * LANES, dtype)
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
        strip,
        lengths,
        np.empty(LANES, np.int64),
        symbols,
        ends,
        aligned(height * LANES, dtype),
        aligned((profile_rows or strip) * pitch, dtype),
        np.empty(height, np.int64),
        aligned(edge * (1 + (height - 1) // strip if height else 1), dtype),
        aligned(2 * traced * strip * pitch, dtype),
        aligned(traced * edge, dtype),
        np.empty(traced * height * LANES, np.int16),
        np.empty(LANES, dtype),
    )


@inner_loop
def begin(bundle: Bundle, prices: Prices) -> None:
    """Put in `edge` what the table's border hands to the first row."""
    gap_open, zero = fill(bundle.edge, prices.gap_open), fill(bundle.edge, 0)
    for j in range(bundle.columns):
        above = gap_open if j == 0 else zero
        _put(bundle.edge, 2 * j * LANES, LANES, (above + gap_open, above))


@inner_loop
def sweep(
    bundle: Bundle,
    span: tuple[int, int, int],
    edge: np.ndarray,
    prices: Prices,
    record: np.ndarray | None,
    pitch: int,
) -> None:
    """Run the recurrence over `span`: the first row, the row to stop at, and how many columns.

    `edge` ends with the last row's steps of H. Given a `record`, keep every cell's E and F in it;
    with a `pitch` of 0, each row overwrites the last.
    """
    profile, rows, size, (top, bottom, columns) = bundle.profile, bundle.rows, bundle.size, span
    gap_open, zero = fill(edge, prices.gap_open), fill(edge, 0)
    i, border = top, (gap_open, zero) if top else (gap_open + gap_open, gap_open)
    # Three rows at a time keep the processor busy while each waits on its previous cell.
    while i + 3 <= bottom:
        first, second, third = border, (gap_open, zero), (gap_open, zero)
        row_1, row_2, row_3, kept = rows[i], rows[i + 1], rows[i + 2], 2 * (i - top) * pitch
        for j in range(columns):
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
    while i < bottom:
        first, row_1 = border, rows[i]
        for j in range(columns):
            down = load(edge, 2 * j * LANES), load(edge, (2 * j + 1) * LANES)
            _put(record, 2 * (i - top) * pitch + j * size, pitch, (first[0], down[0]))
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
