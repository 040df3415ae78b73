"""The channel's parameters, and what they imply for bundles of pairs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..kernels.channel import Bundles, Entries, Model, Scratch, Tallies, run_passes
from ..kernels.real_lanes import WIDTH
from ..kernels.strings import Strings

STATES = ("clear", "blurred", "lost", "guessed")
# About a millisecond of work.
BLOCK_CELLS = 1 << 20


@dataclass(frozen=True)
class Parameters:
    """A channel as plain arrays.

    Attributes
    ----------
    similarity
        Stimulus x response.
    bias
        Previous response x response. The last row is for a response's first phoneme.
    moves
        Place x state x next state. A pair starts as lost, and ends by a move to lost.
    """

    similarity: np.ndarray
    bias: np.ndarray
    moves: np.ndarray

    @cached_property
    def model(self) -> Model:
        """The parameters for the kernel. The scale is what makes Equation 1 sum to 1."""
        size = len(self.similarity)
        similarity, scale = np.zeros((2, size + 1, size + 1), np.float32)
        similarity[:size, :size] = self.similarity
        scale[:size] = 1 / np.einsum("sr,pr->sp", self.similarity, self.bias)
        return Model(self.moves.reshape(-1, 16).astype(np.float32), similarity, scale)


def run(
    parameters: Parameters, bundles: Bundles, *, backward: bool = True, unit: int = 0
) -> tuple[Tallies, Entries]:
    """Make room for `run_passes`, and call it."""
    n_rows, n_columns = np.diff(bundles.rows), np.diff(bundles.columns)
    cells, widest, size = n_rows * n_columns, n_columns.max(), len(parameters.bias)
    lattice = _aligned(cells.max() if backward else 1, 4)
    scratch = Scratch(
        lattice, _aligned(widest, 4), _aligned(widest), _aligned(widest), _aligned(16)
    )
    tallies = Tallies(
        np.zeros((*parameters.moves.shape, WIDTH), np.float32),
        np.zeros((size, size)),
        np.zeros((size, size)),
        np.zeros((len(cells), 4, WIDTH), np.float32),
        np.zeros((len(cells), 2, WIDTH), np.float32),
    )
    room = WIDTH * cells.sum() if unit else 0
    ends = np.zeros(WIDTH * len(cells) + 1, np.int64)
    entries = Entries(*np.empty((2, room), np.uint8), np.empty(room, np.uint16), ends)
    run_passes(parameters.model, bundles, scratch, tallies, entries, backward, unit)
    return tallies, entries


def log_ratios(tallies: Tallies) -> np.ndarray:
    """For each lane, how much likelier its response is than by bias alone."""
    fraction, power = tallies.log_ratio.astype(float).transpose(1, 0, 2)
    return (np.log(fraction) + power * np.log(2)).ravel()


def bigrams(responses: Strings, size: int) -> np.ndarray:
    """For each response phoneme, its flat index in a table of previous response x response."""
    previous = np.roll(responses.codes, 1).astype(np.int32)
    previous[responses.offsets[responses.offsets < len(previous)]] = size
    return previous * size + responses.codes


def _aligned(*shape: int) -> np.ndarray:
    """Empty rows of lanes, none of which straddles two cache lines."""
    size = int(np.prod(shape)) * WIDTH
    room = np.empty(size + WIDTH, np.float32)
    start = -room.ctypes.data // room.itemsize % WIDTH
    return room[start : start + size].reshape(*shape, WIDTH)
