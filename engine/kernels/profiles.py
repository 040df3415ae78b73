"""A bundle's profile: the substitution cost of each cell, in the order of the recurrence."""

from typing import NamedTuple

import numpy as np

from .jit import inner_loop
from .lanes import LANES, SHUFFLED, TABLE, load, load_to_shuffle, look_up, store, zip_high, zip_low
from .recurrence import Bundle, Prices

# So many perfect shuffles of a square of lanes transpose it.
_ZIPS = LANES.bit_length() - 1
SQUARE = LANES * LANES


class Listed(NamedTuple):
    """The phonemes of a bundle that has a different stimulus in each lane."""

    said: np.ndarray  # (stimulus position, lane)
    heard: np.ndarray  # (run of LANES columns, lane, column in the run)
    squares: np.ndarray  # room for two of SQUARE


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
def profile_listed(
    bundle: Bundle, listed: Listed, span: tuple[int, int, int], prices: Prices
) -> None:
    """Fill the profile for a `span` of the table, as `sweep` takes it.

    One pair's costs along a row come from one row of the prices, so they are looked up together,
    and then transposed into the lanes.
    """
    table, squares, (top, bottom, columns) = prices.substitution, listed.squares, span
    width = table.shape[1]
    for left in range(0, columns, LANES):
        wide = min(LANES, columns - left)
        for i in range(top, bottom):
            for first in range(0, width, TABLE):
                for j in range(0, wide, SHUFFLED):
                    for lane in range(bundle.size):
                        at, row = lane * LANES + j, listed.said[np.uintp(i * LANES + lane)] * width
                        heard = load_to_shuffle(listed.heard, left * LANES + at)
                        so_far = load_to_shuffle(squares, at)
                        store(squares, at, look_up(table, row, heard, first, so_far))
            source = 0
            for _ in range(_ZIPS):
                for at in range(0, SQUARE // 2, LANES):
                    a, b = load(squares, source + at), load(squares, source + SQUARE // 2 + at)
                    store(squares, SQUARE - source + 2 * at, zip_low(a, b))
                    store(squares, SQUARE - source + 2 * at + LANES, zip_high(a, b))
                source = SQUARE - source
            row = bundle.rows[i] + left * bundle.size
            for j in range(wide):
                store(bundle.profile, row + j * bundle.size, load(squares, source + j * LANES))
