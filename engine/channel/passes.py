"""The channel's parameters, and what they imply for bundles of pairs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..kernels.channel import LOST, Bundles, Entries, Model, Scratch, Tallies, run_passes
from ..kernels.real_lanes import WIDTH
from .bias import Bias
from .pieces import Pieces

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
    moves
        Place x state x next state. A pair starts as lost, and ends by a move to lost.
    unrelated
        The chance that a whole response is a guess, with every stimulus phoneme lost.
    bias, is_vowel
        What is fixed before the fit.
    """

    similarity: np.ndarray
    moves: np.ndarray
    unrelated: float
    bias: Bias
    is_vowel: np.ndarray

    def bundled(self, pieces: Pieces) -> Bundles:
        """The pieces, for the kernel."""
        return pieces.bundled(self.bias, self.is_vowel)

    @cached_property
    def model(self) -> Model:
        """The parameters for the kernel. The scale is what makes Equation 1 sum to 1."""
        size = len(self.similarity)
        similarity, scale = np.zeros((2, size + 1, size + 1), np.float32)
        similarity[:size, :size] = self.similarity
        scale[:size] = 1 / np.einsum("sr,pr->sp", self.similarity, self.bias.bigram)
        odds = float(np.log(self.unrelated / (1 - self.unrelated)))
        return Model(self.moves.reshape(-1, 16).astype(np.float32), similarity, scale, odds)


def run(
    parameters: Parameters, bundles: Bundles, *, backward: bool = True, unit: int = 0
) -> tuple[Tallies, Entries]:
    """Make room for `run_passes`, and call it."""
    n_rows, n_columns = np.diff(bundles.rows), np.diff(bundles.columns)
    cells, widest, size = n_rows * n_columns, n_columns.max(), len(parameters.similarity) + 1
    lattice = _aligned(cells.max() if backward else 1, 4)
    scratch = Scratch(
        lattice, _aligned(widest, 4), _aligned(widest), _aligned(widest), _aligned(16)
    )
    tallies = Tallies(
        np.zeros((*parameters.moves.shape, WIDTH), np.float32),
        np.zeros((size, size)),
        np.zeros((size, size)),
        np.zeros((len(cells), 4, WIDTH), np.float32),
        np.zeros((len(cells), WIDTH)),
        np.zeros((len(cells), WIDTH), np.float32),
    )
    room = WIDTH * cells.sum() if unit else 0
    ends = np.zeros(WIDTH * len(cells) + 1, np.int64)
    said, heard = np.empty((2, room), np.uint8)
    entries = Entries(said, heard, np.empty(room, np.uint16), ends)
    run_passes(parameters.model, bundles, scratch, tallies, entries, backward, unit)
    tallies.log_ratio[:] += np.log1p(-parameters.unrelated)
    tallies.states[:, LOST] += (1 - tallies.related) * bundles.heights
    return tallies, entries


def log_ratios(parameters: Parameters, pieces: Pieces) -> np.ndarray:
    """Each piece's log-likelihood, minus that of its response's phonemes under the bigram."""
    order = pieces.by_size()
    tallies, _ = run(parameters, parameters.bundled(pieces.take(order)), backward=False)
    return tallies.log_ratio.ravel()[np.argsort(order)]


def _aligned(*shape: int) -> np.ndarray:
    """Empty rows of lanes, none of which straddles two cache lines."""
    size = int(np.prod(shape)) * WIDTH
    room = np.empty(size + WIDTH, np.float32)
    start = -room.ctypes.data // room.itemsize % WIDTH
    return room[start : start + size].reshape(*shape, WIDTH)
