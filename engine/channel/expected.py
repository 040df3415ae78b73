"""Each pair's expected counts: the channel's counterpart of an alignment."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..alignment.costs import Costs
from ..alignment.encoding import lengths
from ..alignment.sentence_pairs import Alignments, Pairs
from ..core.parallel import map_blocks
from ..kernels.clusters import COUNT, add_up, merge_entries
from .passes import BLOCK_CELLS, STATES, Parameters, run
from .pieces import Pieces, ragged

# A phoneme is shared out in units. Larger studies have fewer, which bounds their memory.
MOST_UNITS, FEWEST_UNITS, UNITS_IN_ALL = 4096, 2, 1 << 26
# With this many entries to a pair, most repeat a cell.
MANY_ENTRIES = 150


@dataclass(frozen=True)
class PairCounts:
    """Weighted columns of a stimulus code over a response code, for each of some pairs.

    Pair k's entries are ``starts[k] : stops[k]``, and repeated pairs share theirs. The last of the
    `size` codes is the indel's: a lost phoneme is a deletion, and a guessed one an insertion.
    A cell may occur several times in a pair. Weights are multiples of a power of two, so that their
    sums are exact, and those of each stimulus phoneme add up to 1.
    """

    stimulus: np.ndarray
    response: np.ndarray
    weight: np.ndarray
    starts: np.ndarray
    stops: np.ndarray
    size: int
    # Pair x state: expected numbers of phonemes. Alignments have none.
    states: np.ndarray | None = None

    @classmethod
    def aligned(cls, alignments: Alignments) -> "PairCounts":
        """The comparator's columns, each with a weight of 1."""
        said, heard, _, offsets = alignments.columns
        ones = np.ones(len(said), np.float32)
        return cls(said, heard, ones, offsets[:-1], offsets[1:], len(alignments.labels))

    def entries(self, pairs: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each entry of some pairs: which of them it is in, its flat cell, and its weight."""
        starts = self.starts[pairs]
        pair, position = ragged(self.stops[pairs] - starts)
        at = starts[pair] + position
        cell = self.stimulus[at].astype(np.int32) * self.size + self.response[at]
        return pair, cell, self.weight[at]

    def merged(self) -> "PairCounts":
        """The same counts with each cell once in a pair, if the pairs are long enough to gain."""
        sizes = self.stops - self.starts
        if sizes.sum() < MANY_ENTRIES * len(sizes):
            return self
        room = np.minimum(sizes, self.size**2).sum() + 1
        said, heard = np.empty((2, room), np.uint8)
        weight, offsets = np.empty(room, np.float32), np.empty(len(sizes) + 1, np.int64)
        listed = self.stimulus, self.response, self.weight, self.starts, self.stops
        merge_entries(*listed, np.zeros((self.size, self.size)), (said, heard, weight, offsets))
        return PairCounts(said, heard, weight, offsets[:-1], offsets[1:], self.size, self.states)

    def confusions(self, cells: np.ndarray, n_cells: int) -> np.ndarray:
        """Cell x stimulus x response counts. `cells` gives each pair's, or -1 to leave it out."""
        return self.sums(cells, n_cells)[COUNT]

    def sums(
        self, cells: np.ndarray, n_cells: int, clusters: np.ndarray | None = None
    ) -> np.ndarray:
        """`confusions` and, given each pair's cluster, the other sums of `kernels.clusters`."""
        order, closes = np.flatnonzero(cells >= 0), np.empty(0, bool)
        if clusters is not None:
            keys = clusters[order].astype(np.int64) * n_cells + cells[order]
            by_key = np.argsort(keys)
            order, closes = order[by_key], np.diff(keys[by_key], append=-1) != 0
        out = np.zeros((1 if clusters is None else 5, n_cells, self.size, self.size))
        room = np.zeros((self.size, self.size + 1))
        listed = self.starts[order], self.stops[order], cells[order].astype(np.int64), closes
        touched = np.empty((room.size, 2), np.uint8)
        add_up(self.stimulus, self.response, self.weight, *listed, out, room, touched)
        return out


def expected_counts(parameters: Parameters, pairs: Pairs, costs: Costs, client: Any) -> PairCounts:
    """The counts of any pairs. `costs` says where to cut the long ones."""
    distinct, index = pairs.distinct()
    phonemes = lengths(distinct.stimuli)[distinct.stimulus].sum()
    unit = int(
        np.clip(2 ** np.floor(np.log2(UNITS_IN_ALL / (phonemes + 1))), FEWEST_UNITS, MOST_UNITS)
    )
    pieces = Pieces.cut(distinct, costs)
    # A block has whole pairs of like size, so that each pair's entries can lie together.
    first = np.searchsorted(pieces.pair, np.arange(len(distinct.stimulus)))
    heads = pieces.take(first)
    order = heads.by_size()
    n_pieces = np.bincount(pieces.pair)[order]
    owner, part = ragged(n_pieces)
    pieces = pieces.take(first[order][owner] + part)
    starts = np.cumsum(n_pieces) - n_pieces
    cuts = np.unique(starts[owner[[block.start for block in pieces.blocks(BLOCK_CELLS)]]]).tolist()
    blocks = list(map(slice, cuts, [*cuts[1:], len(owner)]))
    found = map_blocks(partial(_count, parameters, pieces, unit), blocks, client=client)

    said, heard, units, sizes, states = (np.concatenate(each) for each in zip(*found, strict=True))
    found.clear()
    offsets = np.append(0, np.cumsum(sizes))[np.append(starts, len(owner))]
    rank = np.argsort(order)[index]
    weight = np.divide(units, unit, dtype=np.float32)
    states = np.add.reduceat(states, starts)[rank]
    size = len(parameters.similarity) + 1
    return PairCounts(said, heard, weight, offsets[rank], offsets[rank + 1], size, states)


def _count(parameters: Parameters, pieces: Pieces, unit: int, block: slice) -> list[np.ndarray]:
    pieces = pieces.take(block)
    order = pieces.by_size()
    tallies, entries = run(parameters, parameters.bundled(pieces.take(order)), unit=unit)
    lane = np.argsort(order)
    sizes = np.diff(entries.ends)[lane]
    piece, position = ragged(sizes)
    at = entries.ends[lane][piece] + position
    states = tallies.states.transpose(0, 2, 1).reshape(-1, len(STATES))[lane]
    return [entries.said[at], entries.heard[at], entries.units[at], sizes, states]
