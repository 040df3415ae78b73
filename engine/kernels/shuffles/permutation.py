"""The statistics of many shuffles of responses among stimuli.

The work goes one stimulus at a time. The responses that any shuffle gives it are aligned with it
once, into a table small enough for the processor's cache, and each shuffle is then a gather.
"""

import numpy as np

from ..alignment import copy_partners, take_stimulus
from ..jit import inner_loop, kernel, subroutine
from ..lanes import LANES, convert, fill, load, prefetch, store
from ..profiles import profile_symbols
from ..recurrence import CELLS, NOTHING, PATHS, Prices, make_bundle
from ..strings import Strings
from ..traceback import align, count_alignments
from .dealing import Deal, read_cards
from .sheets import Uncertainty, make_sheet, paste
from .uncertainty import deviation, measure

# The sums that each shuffle is reduced to: of its raw uncertainty, or else of its `deviation`.
BITS, POSITIONS = DEVIATIONS, SQUARES = range(2)

# Limits that keep a sheet in the processor's cache.
SHEET_COLUMNS, SHEET_CELLS = 2048, 1 << 18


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

    The uncertainty is raw if `expected` is empty. Unless `max_alignments` is 0, a pair with more
    equal-cost alignments has no substitutions.
    """
    n_responses, n_shuffles, raw = len(responses.offsets) - 1, len(sums), len(expected) == 0
    row_of, scratch = np.zeros(n_responses, np.int32), np.empty((2, n_responses + 1), np.int64)
    # For each card, where its row is in the table and, in the last 16 bits, its phonemes correct.
    entries = np.empty(len(deal.deck), np.int64)
    cards, seen = np.empty(LANES, np.int32), np.zeros(len(deal.deck), np.int32)
    needed = np.empty(len(deal.deck) + 1, np.int32)
    for s in range(len(deal.seats) - 1):
        first, stop = deal.seats[s], deal.seats[s + 1]
        count = _needed_cards(deal, dealt, n_shuffles, s, seen, cards, needed)
        ids = _responses_of(responses, deal, needed[:count], row_of, scratch)
        table, matches = _align_responses(stimuli, s, responses, ids, prices, max_alignments)
        start, height = stimuli.offsets[s], stimuli.offsets[s + 1] - stimuli.offsets[s]
        for card in needed[:count]:
            row = row_of[np.uintp(deal.deck[np.uintp(card)])] - 1
            entries[np.uintp(card)] = (row * height << 16) + matches[np.uintp(row)]
        for response in ids:
            row_of[np.uintp(response)] = 0

        columns = max(min(SHEET_COLUMNS, SHEET_CELLS // (stop - first)), 8 * LANES)
        across = LANES
        while across > 1 and across * height > columns:
            across //= 2
        sheet = make_sheet(stop - first, across * height, len(prices.substitution), logs)
        for k in range(0, n_shuffles, across):
            count = min(across, n_shuffles - k)
            for seat in range(first, stop):
                read_cards(deal, dealt, seat, k, cards)
                cell = np.uintp(deal.cell[np.uintp(seat)])
                for n in range(0, count, 16):
                    prefetch(correct, np.intp(cell) * n_shuffles + k + across + n)
                for n in range(count):
                    entry = entries[np.uint32(cards[np.uintp(k % LANES + n)])]
                    paste(sheet, seat - first, n * height, table, entry >> 16, height)
                    correct[cell, np.uintp(k + n)] += entry & 0xFFFF
            measure(sheet, count * height, raw, not raw)
            for n in range(count):
                _add_sums(expected, start, sheet.result, n * height, height, sums, k + n)


@inner_loop
def _needed_cards(
    deal: Deal,
    dealt: np.ndarray,
    n_shuffles: int,
    s: int,
    seen: np.ndarray,
    cards: np.ndarray,
    needed: np.ndarray,
) -> int:
    """List the cards that stimulus `s` may be dealt, mark them as `seen` by it, and count them."""
    count = 0
    for seat in range(deal.seats[s], deal.seats[s + 1]):
        base, size = deal.base[seat], deal.size[seat]
        # Many shuffles deal nearly every card of a small group, so it is not worth looking.
        whole = 2 * size <= n_shuffles
        if count == len(seen) or (whole and seen[base] == s + 1):
            continue
        total = size if whole else n_shuffles
        for k in range(0, total, LANES):
            if not whole:
                read_cards(deal, dealt, seat, k, cards)
            for n in range(min(LANES, total - k)):
                card = np.uintp(base + k + n if whole else cards[n])
                needed[np.uintp(count)] = card
                count += seen[card] != s + 1
                seen[card] = s + 1
    return count


@subroutine
def _responses_of(
    responses: Strings, deal: Deal, cards: np.ndarray, row_of: np.ndarray, scratch: np.ndarray
) -> np.ndarray:
    """The distinct responses on some cards, shortest first. `row_of` gets their ranks, from 1."""
    found, ids, count = scratch[0], scratch[1], np.uintp(0)
    for card in cards:
        response = deal.deck[np.uintp(card)]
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
    done, needs = 0, CELLS if max_alignments else PATHS
    while done < len(ids):
        bundle = make_bundle(responses, ids[done:], height, n_symbols, needs, prices)
        profile_symbols(bundle, symbols, prices)
        take_stimulus(bundle, stimuli, s)
        align(bundle, None, prices, np.bool_(True), max_alignments > 0)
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
    total = weight = 0.0
    if len(expected):
        for i in range(height):
            at, level = np.uintp(first + i), expected[np.uintp(start + i)]
            d = deviation(shuffled.substitutions[at], shuffled.matched[at], level)
            total, weight = total + d, weight + d * d
    else:
        for i in range(height):
            total += shuffled.bits[np.uintp(first + i)]
            weight += shuffled.substitutions[np.uintp(first + i)] > 0
    sums[k, 0] += total
    sums[k, 1] += weight
