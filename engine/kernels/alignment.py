"""Aligning many pairs: every stimulus with every response, or the pairs on a list."""

import numpy as np

from .jit import Whole, inner_loop, kernel, subroutine
from .lanes import LANES, aligned, fill, store
from .profiles import SQUARE, Listed, profile_symbols
from .recurrence import CELLS, COSTS, PATHS, Bundle, Prices, begin, least_costs, make_bundle, sweep
from .strings import Strings, is_last
from .traceback import align, count_alignments, moves


@kernel
def align_crossed(
    stimuli: Strings,
    responses: Strings,
    ids: np.ndarray,
    prices: Prices,
    costs: np.ndarray,
    partners: np.ndarray | None,
) -> None:
    """Align every stimulus with the responses `ids`, which are sorted by length.

    Fills ``costs[response, stimulus]`` and, if given, ``partners[response, stimulus position]``.
    """
    n_symbols, offsets = len(prices.substitution), stimuli.offsets
    symbols, totals = np.arange(n_symbols), np.empty(LANES, costs.dtype)
    tallest = 0
    for s in range(len(offsets) - 1):
        tallest = max(tallest, offsets[s + 1] - offsets[s])

    while len(ids):
        needs = np.int64(COSTS if partners is None else PATHS)
        bundle = make_bundle(responses, ids, tallest, n_symbols, needs, prices)
        profile_symbols(bundle, symbols, prices)
        for s in range(len(offsets) - 1):
            start, height = offsets[s], offsets[s + 1] - offsets[s]
            if partners is None:
                _find_rows(bundle, stimuli, s)
                begin(bundle, prices)
                sweep(bundle, (0, height, bundle.columns), bundle.edge, prices, None, bundle.pitch)
            else:
                take_stimulus(bundle, stimuli, s)
                align(bundle, None, prices, np.bool_(False), np.bool_(False))
            least_costs(bundle, height, prices, totals)
            for lane in range(bundle.size):
                costs[np.uintp(ids[lane]), np.uintp(s)] = totals[lane]
            if partners is not None:
                for lane in range(bundle.size):
                    copy_partners(bundle, lane, partners, ids[lane] * offsets[-1] + start)
        ids = ids[bundle.size :]


@inner_loop
def _find_rows(bundle: Bundle, stimuli: Strings, s: int) -> None:
    start = stimuli.offsets[s]
    for i in range(stimuli.offsets[s + 1] - start):
        bundle.rows[i] = stimuli.codes[np.uintp(start + i)] * bundle.pitch


@inner_loop
def take_stimulus(bundle: Bundle, stimuli: Strings, s: int) -> None:
    """Put stimulus `s` in all lanes, for `align` after `profile_symbols`."""
    start, stop = stimuli.offsets[s], stimuli.offsets[s + 1]
    store(bundle.heights, 0, fill(bundle.heights, stop - start))
    _find_rows(bundle, stimuli, s)
    for i in range(stop - start):
        store(bundle.stimulus_ends, i * LANES, fill(bundle.edge, is_last(stimuli, start + i, stop)))


@inner_loop
def copy_partners(bundle: Bundle, lane: int, out: np.ndarray, start: int) -> None:
    """Copy one lane's partners to the flat array `out`."""
    for i in range(bundle.heights[lane]):
        out[np.uintp(start + i)] = bundle.partners[np.uintp(i * LANES + lane)]


@kernel
def align_listed(
    stimuli: Strings,
    responses: Strings,
    stimulus_ids: np.ndarray,
    response_ids: np.ndarray,
    starts: np.ndarray,
    prices: Prices,
    partners: np.ndarray,
    n_alignments: np.ndarray,
) -> None:
    """Align listed pairs, longest stimulus first; pair k's partners go to ``partners[starts[k]:]``.

    Equal-cost alignments are counted unless `n_alignments` is empty.
    """
    done = 0
    while done < len(starts):
        ids, needs = (
            (stimulus_ids[done:], response_ids[done:]),
            CELLS if len(n_alignments) else PATHS,
        )
        bundle = _align_first(stimuli, responses, ids[0], ids[1], needs, prices)
        ways = np.zeros((bundle.columns, 2), np.int64)
        for lane in range(bundle.size):
            copy_partners(bundle, lane, partners, starts[done + lane])
            if len(n_alignments):
                n_alignments[done + lane] = count_alignments(bundle, lane, prices, ways)
        done += bundle.size


@kernel
def all_moves(stimuli: Strings, responses: Strings, prices: Prices, flags: np.ndarray) -> None:
    """Fill `flags` with the `moves` at each cell, for the first stimulus and the first response."""
    first = np.zeros(1, np.int64)
    bundle = _align_first(stimuli, responses, first, first, np.int64(CELLS), prices)
    for i in range(flags.shape[0]):
        for j in range(flags.shape[1]):
            flags[i, j] = moves(bundle, first[0], i, j, prices)


@subroutine
def _align_first(
    stimuli: Strings,
    responses: Strings,
    stimulus_ids: np.ndarray,
    response_ids: np.ndarray,
    needs: Whole,
    prices: Prices,
) -> Bundle:
    """Bundle the first pairs and align them, with a different stimulus in each lane."""
    offsets, dtype = stimuli.offsets, prices.substitution.dtype
    height = int(offsets[stimulus_ids[0] + 1] - offsets[stimulus_ids[0]])
    bundle = make_bundle(responses, response_ids, height, np.int64(0), needs, prices)
    heard = aligned((bundle.columns // LANES + 1) * SQUARE, dtype)
    listed = Listed(np.empty(height * LANES, np.int16), heard, aligned(np.int64(2 * SQUARE), dtype))
    for i in range(height):
        bundle.rows[i] = i % bundle.strip * bundle.pitch
        store(listed.said, i * LANES, fill(listed.said, 0))
    for lane in range(bundle.size):
        first, stop = int(offsets[stimulus_ids[lane]]), int(offsets[stimulus_ids[lane] + 1])
        bundle.heights[lane] = stop - first
        for i in range(stop - first):
            at = np.uintp(i * LANES + lane)
            bundle.stimulus_ends[at] = is_last(stimuli, first + i, stop)
            listed.said[at] = stimuli.codes[np.uintp(first + i)]
        for j in range(bundle.lengths[lane]):
            at = np.uintp((j & -LANES) * LANES + lane * LANES + (j & (LANES - 1)))
            heard[at] = bundle.symbols[np.uintp(j * LANES + lane)]
    align(bundle, listed, prices, np.bool_(False), needs == CELLS)
    return bundle
