"""Shuffles of responses among stimuli, as cards dealt to seats."""

from typing import NamedTuple

import numpy as np

from ..jit import inner_loop, kernel
from ..lanes import LANES, aligned, fill, load, peek, prefetch, store, widen

# What SplitMix64 adds to its state for each number, and so for each card.
_STEP = np.uint64(0x9E3779B97F4A7C15)


class Deal(NamedTuple):
    """The trials in two orders: as a deck sorted by shuffling group, and as seats by stimulus."""

    deck: np.ndarray  # each card's response
    groups: np.ndarray  # where each group starts in the deck, and where the last ends
    seat: np.ndarray  # each card's own seat
    seats: np.ndarray  # where each stimulus's seats start, and where the last end
    base: np.ndarray  # for each seat, where its group starts in the deck
    size: np.ndarray  # for each seat, how many cards its group has
    cell: np.ndarray  # for each seat, its subject x condition

    def part(self, edges: slice) -> "Deal":
        """Only the seats between these `edges` of stimuli, numbered from 0."""
        seats = self.seats[edges]
        own = slice(seats[0], seats[-1])
        of_seats = self.base[own], self.size[own], self.cell[own]
        return Deal(self.deck, self.groups, self.seat - seats[0], seats - seats[0], *of_seats)


@inner_loop
def _mix(state: np.uint64) -> np.uint64:
    """The output function of SplitMix64 (Steele, Lea & Flood 2014)."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def shuffle(deal: Deal, streams: np.ndarray, dealt: np.ndarray) -> None:
    """Fill `dealt`, which is (run of LANES shuffles, byte, seat, shuffle in the run).

    The bytes are those of the card, counted within its group, that the shuffle puts on the seat.
    Cards whose seats it lacks are left out. Each shuffle has its own random stream, so it is the
    same in any block.
    """
    states, others = np.empty(LANES, np.uint64), np.empty(LANES, np.uint64)
    wanted, largest = np.zeros(len(deal.groups) - 1, np.int64), 0
    for group in range(len(wanted)):
        largest = max(largest, deal.groups[group + 1] - deal.groups[group])
        for card in range(deal.groups[group], deal.groups[group + 1]):
            wanted[group] |= 0 <= deal.seat[card] < dealt.shape[2]
    cards = aligned(largest * LANES, dealt.dtype)
    for run in range(len(dealt)):
        for byte in range(dealt.shape[1]):
            for group in range(len(wanted)):
                if not wanted[group]:
                    continue
                base, size = deal.groups[group], deal.groups[group + 1] - deal.groups[group]
                for k in range(LANES):
                    states[k] = streams[run * LANES + k] + np.uint64(base) * _STEP
                # Fisher and Yates's shuffle, inside out.
                for card in range(size):
                    _draw(states, np.uint64(card), others)
                    for k in range(LANES):
                        other = peek(others, k)
                        cards[np.uintp(card * LANES + k)] = cards[other]
                        cards[other] = card >> (8 * byte)
                for card in range(size):
                    seat = int(deal.seat[base + card])
                    if 0 <= seat < dealt.shape[2]:
                        store(dealt, _place(dealt, run, byte, seat), load(cards, card * LANES))


@inner_loop
def _draw(states: np.ndarray, card: np.uint64, others: np.ndarray) -> None:
    """For each of LANES shuffles, the place in `cards` that a new card takes."""
    for k in range(len(states)):
        states[k] += _STEP
        uniform = _mix(states[k]) >> np.uint64(24)
        other = (uniform * (card + np.uint64(1))) >> np.uint64(40)
        others[k] = other * np.uint64(LANES) + np.uint64(k)


@inner_loop
def _place(dealt: np.ndarray, run: int, byte: int, seat: int) -> int:
    return ((run * dealt.shape[1] + byte) * dealt.shape[2] + seat) * LANES


@inner_loop
def read_cards(deal: Deal, dealt: np.ndarray, seat: int, k: int, cards: np.ndarray) -> None:
    """The places in the deck of what the run of shuffle k deals to a seat."""
    total, run = fill(cards, deal.base[np.uintp(seat)]), k // LANES
    for byte in range(dealt.shape[1]):
        prefetch(dealt, _place(dealt, run + 1, byte, seat))
        digit = widen(cards, load(dealt, _place(dealt, run, byte, seat)))
        total = total + (digit << fill(cards, 8 * byte))
    store(cards, 0, total)
