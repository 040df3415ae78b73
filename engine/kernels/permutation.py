"""The statistics of many shuffles of responses among stimuli.

The work goes one stimulus at a time. The responses that any shuffle gives it are aligned with it
once, into a table small enough for the processor's cache, and each shuffle is then a gather.
"""

from typing import NamedTuple

import numpy as np

from .alignment import sweep_stimulus
from .jit import inner_loop, kernel, subroutine
from .lanes import LANES
from .recurrence import NOTHING, Prices, make_bundle, profile_symbols
from .strings import Strings
from .traceback import count_alignments, trace
from .uncertainty import Tally, Uncertainty, matched_weight, measure_stimulus

# The sums that each shuffle is reduced to. The last two compare it with the true pairs.
BITS, POSITIONS, EXCESS, WEIGHT = range(4)


class Deal(NamedTuple):
    """The trials in two orders: as a deck sorted by shuffling group, and as seats by stimulus."""

    deck: np.ndarray  # each card's response
    groups: np.ndarray  # where each group starts in the deck, and where the last ends
    seat: np.ndarray  # each card's own seat
    seats: np.ndarray  # where each stimulus's seats start, and where the last end
    base: np.ndarray  # for each seat, where its group starts in the deck
    cell: np.ndarray  # for each seat, its subject x condition


@inner_loop
def _mix(state: np.uint64) -> np.uint64:
    """The output function of SplitMix64 (Steele, Lea & Flood 2014)."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def shuffle(deal: Deal, states: np.ndarray, dealt: np.ndarray) -> None:
    """Set ``dealt[seat, k]`` to the card, counted within its group, that shuffle k puts there.

    Each shuffle has its own random stream in `states`, so it is the same in any block.
    """
    cards = np.empty(len(deal.deck), dealt.dtype)
    for group in range(len(deal.groups) - 1):
        base, size = deal.groups[group], deal.groups[group + 1] - deal.groups[group]
        for k in range(len(states)):
            state = states[k]
            for card in range(size):
                state += np.uint64(0x9E3779B97F4A7C15)
                uniform = np.int64(_mix(state) >> np.uint64(11)) * 2.0**-53
                other = np.uintp(np.int64(uniform * (card + 1)))
                cards[card] = cards[other]
                cards[other] = card
            states[k] = state
            for card in range(size):
                dealt[np.uintp(deal.seat[np.uintp(base + card)]), k] = cards[card]


@kernel
def score_shuffles(
    stimuli: Strings,
    responses: Strings,
    prices: Prices,
    max_alignments: int,
    deal: Deal,
    dealt: np.ndarray,
    true: Uncertainty,
    tally: Tally,
    shuffled: Uncertainty,
    correct: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add shuffle k's phonemes correct to ``correct[cell, k]``, and its uncertainty to ``sums[k]``.

    Unless `max_alignments` is 0, a pair with more equal-cost alignments has no substitutions.
    """
    n_responses = len(responses.offsets) - 1
    row_of = np.zeros(n_responses, np.int32)
    scratch = np.empty((2, n_responses + 1), np.int64)
    for s in range(len(deal.seats) - 1):
        first, stop = deal.seats[s], deal.seats[s + 1]
        ids = _needed_responses(responses, deal, dealt, first, stop, row_of, scratch)
        heard, matches = _align_responses(stimuli, s, responses, ids, prices, max_alignments)

        height = stimuli.offsets[s + 1] - stimuli.offsets[s]
        starts = np.empty(stop - first, np.int64)
        for k in range(len(sums)):
            for seat in range(np.uintp(first), np.uintp(stop)):
                card = np.uintp(deal.base[seat] + dealt[seat, k])
                row = row_of[np.uintp(deal.deck[card])] - 1
                starts[seat - np.uintp(first)] = row * height
                correct[np.uintp(deal.cell[seat]), k] += matches[np.uintp(row)]
            measure_stimulus(stimuli, s, heard, starts, tally, shuffled)
            _add_sums(true, shuffled, stimuli.offsets[s], stimuli.offsets[s + 1], sums, k)
        for response in ids:
            row_of[np.uintp(response)] = 0


@subroutine
def _needed_responses(
    responses: Strings,
    deal: Deal,
    dealt: np.ndarray,
    first: int,
    stop: int,
    row_of: np.ndarray,
    scratch: np.ndarray,
) -> np.ndarray:
    """The responses dealt to these seats, shortest first. `row_of` gets their ranks, from 1."""
    found, ids, count = scratch[0], scratch[1], np.uintp(0)
    for seat in range(first, stop):
        for k in range(dealt.shape[1]):
            response = deal.deck[np.uintp(deal.base[seat] + dealt[seat, k])]
            found[count] = response
            count += np.uintp(row_of[np.uintp(response)] == 0)
            row_of[np.uintp(response)] = 1

    # A counting sort, which keeps each response's length in `row_of` until it has its rank.
    longest = 0
    for response in found[:count]:
        length = responses.offsets[np.uintp(response + 1)] - responses.offsets[np.uintp(response)]
        row_of[np.uintp(response)], longest = length, max(longest, length)
    rank = np.zeros(longest + 2, np.int64)
    for response in found[:count]:
        rank[np.uintp(row_of[np.uintp(response)] + 1)] += 1
    for length in range(longest):
        rank[length + 1] += rank[length]
    for response in found[:count]:
        length = np.uintp(row_of[np.uintp(response)])
        ids[np.uintp(rank[length])] = response
        rank[length] += 1
        row_of[np.uintp(response)] = rank[length]
    return ids[:count]


@subroutine
def _align_responses(
    stimuli: Strings,
    s: int,
    responses: Strings,
    ids: np.ndarray,
    prices: Prices,
    max_alignments: int,
) -> tuple[np.ndarray, np.ndarray]:
    """What each of the responses puts under each phoneme of stimulus `s`, and how many match."""
    said = stimuli.codes[stimuli.offsets[s] : stimuli.offsets[s + 1]]
    height, n_symbols = len(said), len(prices.substitution)
    heard, matches = np.empty(len(ids) * height, np.uint8), np.empty(len(ids), np.int16)
    symbols = _distinct(said, n_symbols)
    done = 0
    while done < len(ids):
        bundle = make_bundle(responses, ids[done:], height, n_symbols, np.bool_(True), prices)
        profile_symbols(bundle, symbols, prices)
        sweep_stimulus(bundle, stimuli, s, prices)
        trace(bundle, prices, np.bool_(True))
        ways = np.zeros((bundle.columns if max_alignments else 0, 2), np.int64)
        for lane in range(bundle.size):
            row, same = (done + lane) * height, 0
            for i in range(height):
                partner = bundle.partners[np.uintp(i * LANES + lane)]
                heard[np.uintp(row + i)] = n_symbols if partner == NOTHING else partner
                same += partner == said[i]
            matches[done + lane] = same
            if max_alignments and count_alignments(bundle, lane, prices, ways) > max_alignments:
                for i in range(height):
                    heard[row + i] = n_symbols
        done += bundle.size
    return heard, matches


@subroutine
def _distinct(codes: np.ndarray, n_symbols: int) -> np.ndarray:
    seen, symbols, count = np.zeros(n_symbols, np.int64), np.empty(n_symbols, np.int64), 0
    for code in codes:
        if not seen[code]:
            seen[code], symbols[count] = 1, code
            count += 1
    return symbols[:count]


@inner_loop
def _add_sums(
    true: Uncertainty, shuffled: Uncertainty, first: int, stop: int, sums: np.ndarray, k: int
) -> None:
    bits = positions = excess = weights = 0.0
    for position in range(np.uintp(first), np.uintp(stop)):
        bits += shuffled.bits[position]
        positions += shuffled.substitutions[position] > 0
        weight = matched_weight(true.substitutions[position], shuffled.substitutions[position])
        excess += weight * (shuffled.matched[position] - true.matched[position])
        weights += weight
    sums[k, BITS] += bits
    sums[k, POSITIONS] += positions
    sums[k, EXCESS] += excess
    sums[k, WEIGHT] += weights
