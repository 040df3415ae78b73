"""Pairs as the kernel takes them: long ones cut into pieces, and like sizes bundled into lanes."""

from dataclasses import dataclass, replace

import numpy as np

from ..alignment.costs import Costs
from ..alignment.encoding import lengths
from ..alignment.sentence_pairs import Pairs
from ..kernels.channel import Bundles
from ..kernels.real_lanes import WIDTH
from ..kernels.strings import Strings
from .bias import Bias

# Where in the stimulus a move is made. Words tend to be lost and guessed whole, and consonants are
# lost more often than vowels.
_WHERE, _KINDS = ("start", "inside a word", "between words"), ("consonant", "vowel")
PLACES = (*(f"{where}, before a {kind}" for where in _WHERE for kind in _KINDS), "end")
START, INSIDE, BETWEEN, END = range(0, len(PLACES), 2)

# A long stimulus is counted CORE phonemes at a time, with MARGIN more on each side for context.
CORE, MARGIN = 64, 16
LONGEST_WHOLE = CORE + 2 * MARGIN

# The fields of `Pieces.bounds`: positions in the two flat arrays of codes, then the first and last
# of the piece's own rows and columns that count.
TOP, BOTTOM, LEFT, RIGHT, FIRST, LAST, FIRST_COLUMN, LAST_COLUMN = range(8)


@dataclass(frozen=True)
class Pieces:
    """Stretches of stimulus with their stretches of response, each from one `pair`.

    Pieces of a long pair overlap, but each phoneme counts in only one of them, `weight` times.
    """

    stimuli: Strings
    responses: Strings
    pair: np.ndarray
    bounds: np.ndarray
    weight: np.ndarray

    @classmethod
    def whole(cls, pairs: Pairs) -> "Pieces":
        """One piece for each pair."""
        said, heard = pairs.stimuli.offsets, pairs.responses.offsets
        bounds = np.zeros((len(pairs.stimulus), 8), np.int32)
        bounds[:, TOP], bounds[:, BOTTOM] = said[pairs.stimulus], said[pairs.stimulus + 1]
        bounds[:, LEFT], bounds[:, RIGHT] = heard[pairs.response], heard[pairs.response + 1]
        bounds[:, LAST] = bounds[:, BOTTOM] - bounds[:, TOP]
        bounds[:, FIRST_COLUMN], bounds[:, LAST_COLUMN] = 1, bounds[:, RIGHT] - bounds[:, LEFT]
        pair = np.arange(len(bounds))
        return cls(pairs.stimuli, pairs.responses, pair, bounds, np.ones(len(pair), np.float32))

    @classmethod
    def cut(cls, pairs: Pairs, costs: Costs) -> "Pieces":
        """The pairs in order, with the long ones cut along their alignments under `costs`."""
        pieces = cls.whole(pairs)
        long = np.flatnonzero(pieces.heights > LONGEST_WHOLE)
        if not len(long):
            return pieces
        chosen = replace(pairs, stimulus=pairs.stimulus[long], response=pairs.response[long])
        columns = replace(chosen, costs=costs).align().columns
        indel, heights = len(costs.symbols), lengths(pairs.stimuli)[chosen.stimulus]
        spoken = np.flatnonzero(columns.stimulus != indel)
        answered = np.cumsum(np.append(False, columns.response != indel), dtype=np.int32)

        n_parts = np.ones(len(pieces.pair), int)
        n_parts[long] = -(-heights // CORE)
        owner, part = ragged(n_parts[long])
        height, before = heights[owner], (np.cumsum(heights) - heights)[owner]
        first, last = (height * k // n_parts[long][owner] for k in (part, part + 1))
        top, bottom = np.maximum(first - MARGIN, 0), np.minimum(last + MARGIN, height)

        def column(row: np.ndarray) -> np.ndarray:
            """How many response phonemes come before that row's end, or before the pair's."""
            inside = np.where(row, spoken[before + row - 1] + 1, columns.offsets[owner])
            at = np.where(row < height, inside, columns.offsets[owner + 1])
            return answered[at] - answered[columns.offsets[owner]]

        pieces = pieces.take(np.repeat(pieces.pair, n_parts))
        parts, left = pieces.heights > LONGEST_WHOLE, column(top)
        said, heard = pieces.bounds[parts, TOP], pieces.bounds[parts, LEFT]
        edges = said + top, said + bottom, heard + left, heard + column(bottom)
        rows = first - top + (part > 0), last - top
        own = column(first) - left + 1, column(last) - left
        pieces.bounds[parts] = np.column_stack([*edges, *rows, *own])
        return pieces

    @property
    def heights(self) -> np.ndarray:
        """Each piece's number of stimulus phonemes."""
        return self.bounds[:, BOTTOM] - self.bounds[:, TOP]

    @property
    def widths(self) -> np.ndarray:
        """Each piece's number of response phonemes."""
        return self.bounds[:, RIGHT] - self.bounds[:, LEFT]

    @property
    def cells(self) -> np.ndarray:
        """How much work each piece is."""
        return (self.heights + 1).astype(np.int64) * (self.widths + 1)

    def take(self, which: np.ndarray | slice) -> "Pieces":
        """Some of the pieces."""
        pair, bounds, weight = self.pair[which], self.bounds[which], self.weight[which]
        return replace(self, pair=pair, bounds=bounds, weight=weight)

    def by_size(self) -> np.ndarray:
        """An order in which neighbours waste few cells on padding."""
        heights = self.heights.astype(np.int16)
        bands = (6 * np.log1p(heights)).astype(np.int16)
        return np.lexsort((heights, self.widths.astype(np.int16), bands))

    def blocks(self, cells: int) -> list[slice]:
        """Runs of whole bundles that have about that many cells."""
        block = np.cumsum(self.cells)[::WIDTH] // cells
        starts = (WIDTH * np.flatnonzero(np.diff(block, prepend=-1))).tolist()
        return list(map(slice, starts, [*starts[1:], len(self.pair)]))

    def bundled(self, bias: Bias, is_vowel: np.ndarray) -> Bundles:
        """The pieces in order, WIDTH to a bundle."""
        spare = -len(self.pair) % WIDTH
        lanes = np.pad(self.bounds, ((0, spare), (0, 0))).T.reshape(8, -1, WIDTH).copy()
        heights, widths = lanes[BOTTOM] - lanes[TOP], lanes[RIGHT] - lanes[LEFT]
        n_rows, n_columns = heights.max(axis=1) + 1, widths.max(axis=1) + 1

        bundle, row = ragged(n_rows)
        at, row = lanes[TOP][bundle] + (row - 1)[:, None], row[:, None]
        said = _take(self.stimuli.codes, at)
        place = np.where(_take(self.stimuli.ends_word, at), BETWEEN, INSIDE).astype(np.float32)
        place[row[:, 0] == 0] = START
        place += is_vowel[np.roll(said, -1, axis=0)]
        place[row == heights[bundle]] = END
        counted = (row >= lanes[FIRST][bundle]) & (row <= lanes[LAST][bundle])
        weight = np.pad(self.weight, (0, spare)).reshape(-1, WIDTH)[bundle] * counted

        bundle, column = ragged(n_columns)
        heard = _take(self.responses.codes, lanes[LEFT][bundle] + (column - 1)[:, None])
        owned = column[:, None] >= lanes[FIRST_COLUMN][bundle]
        owned &= column[:, None] <= lanes[LAST_COLUMN][bundle]
        previous = np.roll(heard, 1, axis=0)
        previous[column == 1] = len(is_vowel)
        rarity = (1 / bias.bigram).astype(np.float32)[previous, heard]
        heard[column == 0] = len(is_vowel)
        # A part of a long pair cannot tell whether the whole response is a guess.
        whole = (lanes[FIRST] == 0) & (lanes[LAST] == heights)
        by_length = np.where(whole, bias.log_length[widths], -np.inf)
        arrays = said, place, weight, heard, owned, rarity, heights, widths, by_length
        offsets = (np.append(0, np.cumsum(sizes)) for sizes in (n_rows, n_columns))
        return Bundles(*offsets, *(np.ascontiguousarray(a, np.float32) for a in arrays))


def ragged(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each item of runs with these sizes, its run and its position in the run."""
    run = np.repeat(np.arange(len(sizes)), sizes)
    return run, np.arange(len(run)) - (np.cumsum(sizes) - sizes)[run]


def _take(values: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Values for the lanes. Padding may hold any value, even where there are none to take."""
    return values.take(at, mode="clip") if len(values) else np.zeros(at.shape, values.dtype)
