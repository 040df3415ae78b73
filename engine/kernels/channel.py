"""The learned channel's forward and backward passes, with one pair of strings to a lane.

Cell (i, j) has answered i stimulus phonemes with j response phonemes. Its numbers are likelihood
ratios against guessing the whole response, and each cell has a power of two of its own, so no
length underflows. The backward pass carries posterior probabilities, which need no scale.
"""

from typing import NamedTuple

import numpy as np

from .jit import inner_loop, kernel
from .real_lanes import (
    WIDTH,
    exponent,
    first_lane,
    gather,
    greatest,
    joined,
    lanes_above,
    parts,
    read,
    read_joined,
    spread,
    total,
    two_to,
    write,
)

CLEAR, BLURRED, LOST, GUESSED = range(4)
# A posterior probability below this is left out of the tallies.
NEGLIGIBLE = 1e-6
_NEVER = -1e7
_LOG_2 = float(np.log(2))
_GOLDEN = (5**0.5 - 1) / 2


class Model(NamedTuple):
    """The parameters. The two square tables have a last code for the response's start."""

    moves: np.ndarray  # place x state x next state
    similarity: np.ndarray  # stimulus x response
    scale: np.ndarray  # stimulus x previous response: 1 over Equation 1's denominator
    unrelated: float  # the log odds that a whole response is a guess


class Bundles(NamedTuple):
    """Bundle b has the rows ``rows[b] : rows[b + 1]``, and likewise columns, each of WIDTH lanes.

    Row i is for the ith stimulus phoneme and column j for the jth response phoneme, from 1.
    """

    rows: np.ndarray
    columns: np.ndarray
    said: np.ndarray
    place: np.ndarray  # which of the model's moves lead on from the row
    weight: np.ndarray  # how often the row counts
    heard: np.ndarray
    owned: np.ndarray  # 1 where the column's guesses count
    rarity: np.ndarray  # 1 over the bias towards the column's phoneme
    heights: np.ndarray  # each lane's number of stimulus phonemes
    widths: np.ndarray
    by_length: np.ndarray  # the log chance that a whole guess has the lane's width


class Scratch(NamedTuple):
    """Room for the largest bundle."""

    cells: np.ndarray  # cell x state x lane
    edge: np.ndarray  # column x state x lane: what the last row passes to this one
    powers: np.ndarray  # column x lane
    guessed: np.ndarray  # column x lane
    moves: np.ndarray  # state x next state x lane


class Tallies(NamedTuple):
    """Expected numbers, which the passes add to."""

    moves: np.ndarray  # place x state x next state x lane
    blurred: np.ndarray  # stimulus x response
    after: np.ndarray  # stimulus x previous response, of blurred phonemes
    states: np.ndarray  # bundle x state x lane
    log_ratio: np.ndarray  # bundle x lane
    related: np.ndarray  # bundle x lane: the posterior chance that the response is no whole guess


class Entries(NamedTuple):
    """Expected counts in whole units. Lane k's are ``ends[k] : ends[k + 1]``."""

    said: np.ndarray
    heard: np.ndarray
    units: np.ndarray
    ends: np.ndarray


@kernel
def run_passes(
    model: Model,
    bundles: Bundles,
    scratch: Scratch,
    out: Tallies,
    entries: Entries,
    backward: bool,
    unit: int,
) -> None:
    """Find each lane's likelihood and, with `backward`, the tallies.

    Only then need `scratch.cells` have room. Unless `unit` is 0, list the `entries` too, with
    that many units to a phoneme.
    """
    for b in range(len(bundles.rows) - 1):
        _forward(model, bundles, b, scratch, out, backward)
        if backward:
            _backward(bundles, b, scratch, model.moves, out)
        if unit:
            _list_entries(bundles, b, scratch, len(model.similarity) - 1, unit, entries)


@inner_loop
def _choose_moves(moves: np.ndarray, places: np.ndarray, row: int, chosen: np.ndarray) -> None:
    """Give each lane the moves of its place in that row."""
    place = read(places, row)
    for move in range(16):
        chance = spread(0)
        for k in range(len(moves)):
            chance = chance + (place == spread(k)) * spread(moves[k, move])
        write(chosen, move, chance)


@inner_loop
def _forward(
    model: Model, bundles: Bundles, b: int, scratch: Scratch, out: Tallies, keep: bool
) -> None:
    cells, edge, powers, _, moves = scratch
    top, first = bundles.rows[b], bundles.columns[b]
    n_columns = bundles.columns[b + 1] - first
    zero, never = spread(0), spread(_NEVER)
    size = spread(len(model.similarity))
    for j in range(n_columns):
        # A pair starts in the state LOST.
        write(edge, j, joined(zero, zero, spread(j == 0), zero))
        write(powers, j, spread(_NEVER * (j > 0)))

    for i in range(bundles.rows[b + 1] - top):
        _choose_moves(model.moves, bundles.place, top + i, moves)
        said = read(bundles.said, top + i)
        to_clear = to_blurred = to_guessed = zero
        diagonal = left = never
        for j in range(n_columns):
            heard = read(bundles.heard, first + j)
            pair = said * size + heard
            next_clear, next_blurred, to_lost, _ = parts(read_joined(edge, j))
            above = read(powers, j)
            power = greatest(greatest(diagonal, above), left)
            paired = two_to(diagonal - power)
            state = joined(
                to_clear * (said == heard) * read(bundles.rarity, first + j) * paired,
                to_blurred * gather(model.similarity, pair) * paired,
                to_lost * two_to(above - power),
                to_guessed * two_to(left - power),
            )
            excess = exponent(total(state))
            state = state * two_to(zero - excess)
            write(cells, (i * n_columns + j) * keep, state)

            clear, blurred, lost, guessed = parts(state)
            onward = clear * read_joined(moves, CLEAR) + blurred * read_joined(moves, BLURRED)
            onward = onward + lost * read_joined(moves, LOST)
            onward = onward + guessed * read_joined(moves, GUESSED)
            diagonal, left = above, power + excess
            write(edge, j, onward)
            write(powers, j, left)
            to_clear, to_blurred = next_clear, next_blurred * gather(model.scale, pair)
            to_guessed = parts(onward)[GUESSED]

        # A pair ends by moving to LOST from its last cell.
        ending = lanes_above(read(bundles.heights, b) == spread(i), zero)
        while ending:
            lane = first_lane(ending)
            ending &= ending - 1
            j = int(bundles.widths[b, lane])
            answer = np.log(np.float64(edge[j, LOST, lane])) + np.float64(powers[j, lane]) * _LOG_2
            guess = model.unrelated + bundles.by_length[b, lane]
            either = max(answer, guess) + np.log1p(np.exp(-abs(answer - guess)))
            out.log_ratio[b, lane], out.related[b, lane] = either, np.exp(answer - either)


@inner_loop
def _backward(bundles: Bundles, b: int, scratch: Scratch, moves: np.ndarray, out: Tallies) -> None:
    """Turn each cell's states into their posterior probabilities, and tally those."""
    cells, edge, _, by_column, chosen = scratch
    top, first = bundles.rows[b], bundles.columns[b]
    n_columns = bundles.columns[b + 1] - first
    zero = spread(0)
    nothing, related = joined(zero, zero, zero, zero), greatest(read(out.related, b), spread(1e-9))
    for j in range(n_columns):
        write(edge, j, nothing)
        write(by_column, j, spread(1) - related)

    for i in range(bundles.rows[b + 1] - top - 1, -1, -1):
        _choose_moves(moves, bundles.place, top + i, chosen)
        weight = read(bundles.weight, top + i)
        ends = (read(bundles.heights, b) == spread(i)) * (read(bundles.widths, b) + spread(1))
        from_clear = from_blurred = from_lost = from_guessed = nothing
        next_clear = next_blurred = next_guessed = zero
        for j in range(n_columns - 1, -1, -1):
            cell = i * n_columns + j
            clear, blurred, lost, guessed = parts(read_joined(cells, cell))
            clear, blurred = clear * read_joined(chosen, 0), blurred * read_joined(chosen, 1)
            lost, guessed = lost * read_joined(chosen, 2), guessed * read_joined(chosen, 3)
            below = parts(read_joined(edge, j))
            next_lost = below[LOST] + (ends == spread(j + 1)) * related
            # Each next state's posterior is shared among the states that lead to it.
            share = joined(next_clear, next_blurred, next_lost, next_guessed)
            share = share / greatest(clear + blurred + lost + guessed, spread(1e-30))
            clear, blurred = clear * share, blurred * share
            lost, guessed = lost * share, guessed * share
            from_clear, from_blurred = from_clear + clear, from_blurred + blurred
            from_lost, from_guessed = from_lost + lost, from_guessed + guessed
            posterior = joined(total(clear), total(blurred), total(lost), total(guessed))
            posterior = greatest(posterior, spread(1e-14))
            write(edge, j, posterior)
            write(cells, cell, posterior)
            next_clear, next_blurred = below[CLEAR], below[BLURRED]
            _, blurred_here, _, next_guessed = parts(posterior)
            write(by_column, j, read(by_column, j) + next_guessed)

            likely = lanes_above(blurred_here * weight, spread(NEGLIGIBLE))
            while likely:
                lane = np.uintp(first_lane(likely))
                likely &= likely - 1
                row, column = np.uintp(top + i), np.uintp(first + j)
                said = np.uintp(bundles.said[row, lane])
                count = edge[np.uintp(j), BLURRED, lane] * bundles.weight[row, lane]
                out.blurred[said, np.uintp(bundles.heard[column, lane])] += count
                out.after[said, np.uintp(bundles.heard[column - np.uintp(1), lane])] += count

        write(chosen, CLEAR, from_clear * weight)
        write(chosen, BLURRED, from_blurred * weight)
        write(chosen, LOST, from_lost * weight)
        write(chosen, GUESSED, from_guessed * weight)
        for state in range(4):
            flow = read_joined(chosen, state)
            if i and state != GUESSED:
                write(out.states, 4 * b + state, read(out.states, 4 * b + state) + total(flow))
            for k in range(len(moves)):
                here = flow * (read(bundles.place, top + i) == spread(k))
                write(out.moves, 4 * k + state, read_joined(out.moves, 4 * k + state) + here)

    for j in range(n_columns):
        guesses = read(by_column, j) * read(bundles.owned, first + j)
        write(by_column, j, guesses)
        write(out.states, 4 * b + GUESSED, read(out.states, 4 * b + GUESSED) + guesses)


@inner_loop
def _list_entries(
    bundles: Bundles, b: int, scratch: Scratch, indel: int, unit: int, out: Entries
) -> None:
    """Round each phoneme's posteriors to whole units, without bias and keeping their sum.

    The running sum is rounded down from a starting fraction that depends on the pair alone.
    """
    top, first = bundles.rows[b], bundles.columns[b]
    n_columns = bundles.columns[b + 1] - first
    at = out.ends[b * WIDTH]
    for lane in range(WIDTH):
        height, width = int(bundles.heights[b, lane]), int(bundles.widths[b, lane])
        start = 0.0
        for j in range(width + 1):
            start += bundles.heard[first + j, lane] * _GOLDEN * (j + 1)
        # The turn after the last phoneme lists the guesses.
        for i in range(1, height + 2):
            spoken = i <= height
            if spoken and not bundles.weight[top + i, lane]:
                continue
            said = int(bundles.said[top + i, lane]) if spoken else indel
            start += (said + 1) * _GOLDEN
            running, listed = start - int(start), 0
            for j in range(1, width + 1):
                if spoken:
                    cell = np.uintp(i * n_columns + j)
                    chance = scratch.cells[cell, CLEAR, lane] + scratch.cells[cell, BLURRED, lane]
                else:
                    chance = scratch.guessed[j, lane]
                running += chance * unit
                if running >= 1 and (listed < unit or not spoken):
                    units = min(int(running), unit - listed * spoken)
                    out.said[at], out.heard[at] = said, bundles.heard[first + j, lane]
                    out.units[at] = units
                    at, listed, running = at + 1, listed + units, running - units
            if spoken and listed < unit:
                out.said[at], out.heard[at], out.units[at] = said, indel, unit - listed
                at += 1
        out.ends[b * WIDTH + lane + 1] = at
