"""The statistics of many shuffles of responses among stimuli.

The work goes one stimulus at a time. The responses that any shuffle gives it are aligned with it
once, into a table small enough for the processor's cache, and each shuffle is then a gather.
"""

from typing import NamedTuple

import numpy as np

from .alignment import copy_partners, sweep_stimulus
from .jit import inner_loop, kernel, subroutine
from .lanes import LANES, convert, fill, load, store
from .recurrence import NOTHING, Prices, make_bundle, profile_symbols
from .strings import Strings
from .traceback import count_alignments, trace
from .uncertainty import Uncertainty, deviation, make_sheet, measure, paste

# The sums that each shuffle is reduced to: of its raw uncertainty, and of its `deviation`.
BITS, POSITIONS, DEVIATIONS, SQUARES = range(4)

# Sizes that keep the work in the processor's cache: shuffles made at once, and a sheet's limits.
TOGETHER = 32
SHEET_COLUMNS, SHEET_CELLS = 100, 20_000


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
    for group in range(len(deal.groups) - 1):
        base, size = deal.groups[group], deal.groups[group + 1] - deal.groups[group]
        cards = np.empty((size, TOGETHER), dealt.dtype)
        for first in range(0, len(states), TOGETHER):
            together = np.uintp(min(TOGETHER, len(states) - first))
            # Fisher and Yates's shuffle, inside out.
            for card in range(np.uintp(size)):
                for k in range(together):
                    states[np.uintp(first) + k] += np.uint64(0x9E3779B97F4A7C15)
                    uniform = _mix(states[np.uintp(first) + k]) >> np.uint64(24)
                    other = (uniform * (card + np.uint64(1))) >> np.uint64(40)
                    cards[card, k] = cards[other, k]
                    cards[other, k] = card
            for card in range(size):
                seat = np.uintp(deal.seat[base + card])
                for k in range(together):
                    dealt[seat, np.uintp(first) + k] = cards[card, k]


@kernel
def score_shuffles(
    stimuli: Strings,
    responses: Strings,
    prices: Prices,
    max_alignments: int,
    deal: Deal,
    dealt: np.ndarray,
    expected: np.ndarray,
    logs: np.ndarray,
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
        table, matches = _align_responses(stimuli, s, responses, ids, prices, max_alignments)

        start, height = stimuli.offsets[s], stimuli.offsets[s + 1] - stimuli.offsets[s]
        across = 1 + max(SHEET_COLUMNS, SHEET_CELLS // (stop - first + 24)) // height
        sheet = make_sheet(stop - first, across * height, len(prices.substitution))
        rows = np.empty(sheet.rows * across, np.int32)
        for k in range(0, len(sums), across):
            count = min(across, len(sums) - k)
            # Finding every row before reading any lets their waits for memory overlap.
            for seat in range(first, stop):
                base, at = deal.base[np.uintp(seat)], (seat - first) * count
                for n in range(count):
                    card = np.uintp(base + dealt[np.uintp(seat), np.uintp(k + n)])
                    rows[np.uintp(at + n)] = row_of[np.uintp(deal.deck[card])] - 1
            for seat in range(first, stop):
                cell, at = np.uintp(deal.cell[np.uintp(seat)]), (seat - first) * count
                for n in range(count):
                    row = rows[np.uintp(at + n)]
                    paste(sheet, seat - first, n * height, table, row * height, height)
                    correct[cell, np.uintp(k + n)] += matches[np.uintp(row)]
            measure(sheet, count * height, logs)
            for n in range(count):
                _add_sums(expected, start, sheet.result, n * height, height, sums, k + n)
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
    """Each response's row for the sheet of stimulus `s`, and its number of phonemes correct."""
    said = stimuli.codes[stimuli.offsets[s] : stimuli.offsets[s + 1]]
    height, n_symbols = len(said), len(prices.substitution)
    table = np.empty(len(ids) * height + LANES, np.int8)
    matches = np.empty(len(ids) + LANES, np.int64)
    symbols = _distinct(said, n_symbols)
    done = 0
    while done < len(ids):
        bundle = make_bundle(responses, ids[done:], height, n_symbols, True, prices)
        profile_symbols(bundle, symbols, prices)
        sweep_stimulus(bundle, stimuli, s, prices, bundle.record)
        trace(bundle, prices, np.bool_(True), max_alignments > 0)
        correct = fill(matches, 0)
        for i in range(height):
            partner = load(bundle.partners, i * LANES)
            same = partner == fill(bundle.partners, said[i])
            correct = correct - convert(matches, same)
            store(bundle.partners, i * LANES, partner | same)
        store(matches, done, correct)

        ways = np.zeros((bundle.columns if max_alignments else 0, 2), np.int64)
        for lane in range(bundle.size):
            copy_partners(bundle, lane, table, (done + lane) * height)
            if max_alignments and count_alignments(bundle, lane, prices, ways) > max_alignments:
                for i in range(height):
                    table[(done + lane) * height + i] = NOTHING
        done += bundle.size
    return table, matches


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
    expected: np.ndarray,
    start: int,
    shuffled: Uncertainty,
    first: int,
    height: int,
    sums: np.ndarray,
    k: int,
) -> None:
    bits = positions = deviations = squares = 0.0
    for i in range(height):
        position, column = np.uintp(start + i), np.uintp(first + i)
        bits += shuffled.bits[column]
        positions += shuffled.substitutions[column] > 0
        d = deviation(shuffled.substitutions[column], shuffled.matched[column], expected[position])
        deviations += d
        squares += d * d
    sums[k, BITS] += bits
    sums[k, POSITIONS] += positions
    sums[k, DEVIATIONS] += deviations
    sums[k, SQUARES] += squares
