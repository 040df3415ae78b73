"""Reading alignments back from the record that the recurrence leaves."""

import numpy as np

from .jit import Flag, inner_loop
from .lanes import LANES, any_set, convert, fill, least, load, store, where
from .profiles import Listed, profile_listed
from .recurrence import NOTHING, Bundle, Prices, begin, sweep

# Counts of equal-cost alignments stop here. Below it they are exact, in a spreadsheet too.
MAX_ALIGNMENTS = 10**15

# What a least-cost path may do at a cell: how it comes in, and whether a run of indels that goes
# on from the cell was opened there or continues one.
SUBSTITUTE, INSERT, DELETE = 1, 2, 4
OPEN_INSERTS, MORE_INSERTS, OPEN_DELETES, MORE_DELETES = 8, 16, 32, 64


@inner_loop
def align(
    bundle: Bundle, listed: Listed | None, prices: Prices, as_symbols: Flag, find_ties: Flag
) -> None:
    """Run the recurrence down the strips, and `_trace` back up them.

    Unless the pairs are `listed`, the profile must be filled.
    """
    edge, height, size = bundle.edge, bundle.heights[0], 2 * bundle.columns * LANES
    begin(bundle, prices)
    for at in range(0, size, LANES):
        store(bundle.paths, at, fill(edge, 0))
    store(bundle.tied, 0, fill(edge, 0))
    lowest, reached = (height - 1) // bundle.strip, (bundle.columns, -1, 0)
    for turn in range(-lowest, lowest + 1):
        strip = lowest - abs(turn)
        top, saved = strip * bundle.strip, (strip + 1) * size
        if turn < 0:
            for at in range(0, size, LANES):
                store(edge, saved + at, load(edge, at))
        # No path goes back to the right.
        columns = reached[1] + 1 if reached[2] == bundle.size else bundle.columns
        span = top, min(top + bundle.strip, height), columns
        if listed is not None:
            profile_listed(bundle, listed, span, prices)
        pitch = bundle.pitch if turn >= 0 else 0
        sweep(bundle, span, edge[saved if turn > 0 else 0 :], prices, bundle.record, pitch)
        if turn >= 0:
            reached = _trace(bundle, span, reached, prices, as_symbols, find_ties)


@inner_loop
def _trace(
    bundle: Bundle,
    span: tuple[int, int, int],
    reached: tuple[int, int, int],
    prices: Prices,
    as_symbols: Flag,
    find_ties: Flag,
) -> tuple[int, int, int]:
    """Find each stimulus phoneme's partner: a response position or, `as_symbols`, its symbol.

    Every lane follows its own path back from its last cell, as a set lane in a mask. Where paths
    tie it takes a substitution, unless an indel would fall between the other sentence's words;
    and of the two indels, an insertion. `find_ties` marks those lanes, for `count_alignments`.
    """
    paths, record, pitch, partners = bundle.paths, bundle.record, bundle.pitch, bundle.partners
    gap_open, zero = fill(paths, prices.gap_open), fill(paths, 0)
    # For each column, `paths` marks the paths that come up diagonally, then those that come
    # straight up. All are between the columns `first` and `last`.
    (first, last, started), tied, top = reached, load(bundle.tied, 0), span[0]

    for i in range(span[1] - 1, top - 1, -1):
        while started < bundle.size and bundle.heights[started] > i:
            j = bundle.lengths[started] - 1
            if j >= 0:
                paths[2 * j * LANES + started] = -1
                first, last = min(first, j), max(last, j)
            started += 1
        while last >= first and not _has_path(paths, last):
            last -= 1
        while first < last and not _has_path(paths, first):
            first += 1

        partner, inserting, substituted = fill(partners, NOTHING), zero, zero
        stimulus_end, j, kept = load(bundle.stimulus_ends, i * LANES), last, 2 * (i - top) * pitch
        while j >= first or (j >= 0 and any_set(inserting | substituted)):
            at = j * bundle.size
            s = load(bundle.profile, bundle.rows[i] + at)
            e, f = load(record, kept + at), load(record, kept + pitch + at)
            h = least(least(s, f), e)

            deleting = load(paths, (2 * j + 1) * LANES)
            here = load(paths, 2 * j * LANES) | inserting | deleting
            store(paths, 2 * j * LANES, substituted)
            # What E and F must equal to be as cheap as H: inside their own run, H must open it.
            e_limit, f_limit = h + (gap_open & inserting), h + (gap_open & deleting)
            indel = (s > h) | (e < e_limit + stimulus_end)
            indel = indel | (f < f_limit + load(bundle.response_ends, j * LANES))
            if find_ties:
                # Each set mask adds -1.
                options = (s == h) + (e == e_limit) + (f == f_limit)
                tied = tied | (here & (options < ~zero) & ~((e < e_limit) | (f < f_limit)))
            substituted = here & ~indel
            inserting = here & indel & ~((e > e_limit) | (f < f_limit))
            store(paths, (2 * j + 1) * LANES, (here & indel) ^ inserting)

            label = fill(partners, j)
            if as_symbols:
                label = convert(partners, load(bundle.symbols, j * LANES))
            partner = where(convert(partners, substituted), label, partner)
            j -= 1
        first = min(first, j + 1)
        store(partners, i * LANES, partner)
    store(bundle.tied, 0, tied)
    return first, last, started


@inner_loop
def _has_path(paths: np.ndarray, j: int) -> bool:
    return any_set(load(paths, 2 * j * LANES) | load(paths, (2 * j + 1) * LANES))


@inner_loop
def moves(bundle: Bundle, lane: int, i: int, j: int, prices: Prices) -> int:
    """The flags of everything that a least-cost path may do at one cell."""
    at = j * bundle.size + lane
    s = bundle.profile[np.uintp(bundle.rows[i] + at)]
    e = bundle.record[np.uintp(2 * i * bundle.pitch + at)]
    f = bundle.record[np.uintp((2 * i + 1) * bundle.pitch + at)]
    h = min(s, e, f)
    opened = h + prices.gap_open
    flags = SUBSTITUTE * (s == h) + INSERT * (e == h) + DELETE * (f == h)
    flags += OPEN_INSERTS * (e >= opened) + OPEN_DELETES * (f >= opened)
    # Where opening is free, going on and opening again are one and the same alignment.
    if prices.gap_open:
        flags += MORE_INSERTS * (e <= opened) + MORE_DELETES * (f <= opened)
    return flags


@inner_loop
def count_alignments(bundle: Bundle, lane: int, prices: Prices, ways: np.ndarray) -> int:
    """Count one lane's least-cost paths, visiting only the cells that they cross.

    `ways` is (column, 2) zeros, and is left so. It counts the paths that `_trace` would mark.
    """
    if not bundle.tied[lane]:
        return 1
    height, last = bundle.heights[lane], bundle.lengths[lane] - 1
    ways[last, 0] = 1
    first, total = last, 0
    for i in range(height - 1, -1, -1):
        j, reach = last, first
        first, last, inserting, substituted = last + 1, -1, 0, 0
        while j >= 0 and (j >= reach or inserting | substituted):
            column = np.uintp(j)
            here, deleting = ways[column, 0], ways[column, 1]
            ways[column, 0], substituted = substituted, 0
            if here | inserting | deleting:
                flags = moves(bundle, lane, i, j, prices)
                here += _if(flags & OPEN_INSERTS, inserting) + _if(flags & OPEN_DELETES, deleting)
                substituted = _if(flags & SUBSTITUTE, min(here, MAX_ALIGNMENTS))
                inserting = _if(flags & MORE_INSERTS, inserting) + _if(flags & INSERT, here)
                deleting = _if(flags & MORE_DELETES, deleting) + _if(flags & DELETE, here)
                inserting = min(inserting, MAX_ALIGNMENTS)
                ways[column, 1] = min(deleting, MAX_ALIGNMENTS)
            if ways[column, 0] | deleting:
                first, last = j, max(last, j)
            j -= 1
        # A path that leaves the table has one way home, along its border.
        total = min(total + inserting + substituted, MAX_ALIGNMENTS)
    for j in range(first, last + 1):
        total = min(total + ways[j, 0] + ways[j, 1], MAX_ALIGNMENTS)
        ways[j, 0] = ways[j, 1] = 0
    return total


@inner_loop
def _if(flag: int, count: int) -> int:
    return count if flag else 0
