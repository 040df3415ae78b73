"""Aligning many pairs: every stimulus with every response, or the pairs on a list."""

import numpy as np

from .jit import inner_loop, kernel, subroutine
from .lanes import LANES, fill, store
from .recurrence import Bundle, Prices, least_costs, make_bundle, profile_symbols, sweep
from .strings import Strings, is_last
from .traceback import count_alignments, moves, trace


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
        bundle = make_bundle(responses, ids, tallest, n_symbols, partners is not None, prices)
        profile_symbols(bundle, symbols, prices)
        for s in range(len(offsets) - 1):
            start, height = offsets[s], offsets[s + 1] - offsets[s]
            if partners is None:
                sweep_stimulus(bundle, stimuli, s, prices, None)
            else:
                sweep_stimulus(bundle, stimuli, s, prices, bundle.record)
            least_costs(bundle, height, prices, totals)
            for lane in range(bundle.size):
                costs[np.uintp(ids[lane]), np.uintp(s)] = totals[lane]
            if partners is not None:
                trace(bundle, prices, np.bool_(False), np.bool_(False))
                for lane in range(bundle.size):
                    copy_partners(bundle, lane, partners, ids[lane] * offsets[-1] + start)
        ids = ids[bundle.size :]


@inner_loop
def sweep_stimulus(
    bundle: Bundle, stimuli: Strings, s: int, prices: Prices, record: np.ndarray | None
) -> None:
    """Run the recurrence for stimulus `s` in all lanes, after `profile_symbols`."""
    start, stop = stimuli.offsets[s], stimuli.offsets[s + 1]
    store(bundle.heights, 0, fill(bundle.heights, stop - start))
    for i in range(stop - start):
        bundle.rows[i] = stimuli.codes[np.uintp(start + i)] * bundle.pitch
        store(bundle.stimulus_ends, i * LANES, fill(bundle.edge, is_last(stimuli, start + i, stop)))
    sweep(bundle, stop - start, prices, record)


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
        bundle = _sweep_listed(stimuli, responses, stimulus_ids[done:], response_ids[done:], prices)
        trace(bundle, prices, np.bool_(False), len(n_alignments) > 0)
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
    bundle = _sweep_listed(stimuli, responses, first, first, prices)
    for i in range(flags.shape[0]):
        for j in range(flags.shape[1]):
            flags[i, j] = moves(bundle, first[0], i, j, prices)


@subroutine
def _sweep_listed(
    stimuli: Strings,
    responses: Strings,
    stimulus_ids: np.ndarray,
    response_ids: np.ndarray,
    prices: Prices,
) -> Bundle:
    """Bundle the first pairs and run the recurrence, with a different stimulus in each lane."""
    offsets = stimuli.offsets
    height = int(offsets[stimulus_ids[0] + 1] - offsets[stimulus_ids[0]])
    bundle = make_bundle(responses, response_ids, height, height, True, prices)
    for lane in range(bundle.size):
        bundle.heights[lane] = offsets[stimulus_ids[lane] + 1] - offsets[stimulus_ids[lane]]
    for i in range(height):
        bundle.rows[i] = i * bundle.pitch
        for lane in range(bundle.size):
            if i < bundle.heights[lane]:
                first = offsets[np.uintp(stimulus_ids[lane])]
                last = is_last(stimuli, first + i, first + bundle.heights[lane])
                bundle.stimulus_ends[np.uintp(i * LANES + lane)] = last
                said = stimuli.codes[np.uintp(first + i)]
                start = responses.offsets[np.uintp(response_ids[lane])]
                for j in range(bundle.lengths[lane]):
                    cost = prices.substitution[said, responses.codes[np.uintp(start + j)]]
                    bundle.profile[np.uintp(i * bundle.pitch + j * bundle.size + lane)] = cost
    sweep(bundle, height, prices, bundle.record)
    return bundle
