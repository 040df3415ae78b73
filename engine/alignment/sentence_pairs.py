"""Lists of stimulus-response pairs and their alignments, on which the analyses build."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...lexicon import MisheardError
from ...lexicon.inventory import INDEL, WORD_BOUNDARY
from ..core.parallel import map_blocks, spans
from ..kernels import columns as kernels
from ..kernels.alignment import align_listed
from ..kernels.columns import CORRECT, DELETION, INSERTION, SUBSTITUTION, Columns
from ..kernels.strings import Strings
from .costs import Costs
from .encoding import encode, lengths
from .presets import CostsLike, load_costs

# `misheard align` needs no tables, whose libraries would double its time.
if TYPE_CHECKING:
    import xarray as xr

BLOCK = 2048


@dataclass(frozen=True)
class Pairs:
    """Distinct stimuli and responses, encoded once, and which of them each pair joins."""

    costs: Costs
    stimuli: Strings
    responses: Strings
    stimulus: np.ndarray
    response: np.ndarray

    @classmethod
    def of(cls, trials: "xr.Dataset", costs: CostsLike) -> "Pairs":
        """The true pairs of `trials`."""
        import pandas as pd

        from ...datasets.study.design import along_trial

        trials, costs = (
            along_trial(trials),
            load_costs(costs, language=trials.attrs.get("language")),
        )
        strings, ids = [], []
        for role in ("stimulus", "response"):
            if f"{role}_phonemes" not in trials.variables:
                raise MisheardError(
                    f"trials has no {role}_phonemes. Read them with datasets.read_trials, which "
                    "takes files or a DataFrame."
                )
            values = trials.variables[f"{role}_phonemes"].values
            codes, distinct = pd.factorize(values)
            if codes.min(initial=0) < 0:
                raise MisheardError(f"Trial {codes.argmin() + 1} has no {role}_phonemes.")
            strings.append(encode(distinct.tolist(), costs, role))
            ids.append(codes)
        return cls(costs, strings[0], strings[1], ids[0], ids[1])

    def with_stimuli_of(self, others: np.ndarray) -> "Pairs":
        """Each response k paired with the stimulus of pair ``others[k]``."""
        return replace(self, stimulus=self.stimulus[others])

    def distinct(self) -> tuple["Pairs", np.ndarray]:
        """The pairs without repeats, and where each of these pairs is among them."""
        import pandas as pd

        size = len(self.responses.offsets)
        index, keys = pd.factorize(self.stimulus * size + self.response)
        return replace(self, stimulus=keys // size, response=keys % size), index

    def align(self, *, count_ties: bool = False) -> "Alignments":
        """Align each pair, on all cores."""
        heights = lengths(self.stimuli)[self.stimulus]
        widths = lengths(self.responses)[self.response]
        order = np.lexsort((-widths.astype(np.int16), -heights.astype(np.int16)))
        starts = np.cumsum(heights) - heights
        listed = self.stimulus[order], self.response[order], starts[order]
        prices = self.costs.prices
        partners = np.empty(heights.sum(), np.int16)
        ties = np.empty(len(order) if count_ties else 0, np.int64)

        def run(block: slice) -> None:
            stimulus, response, start = (values[block] for values in listed)
            align_listed(
                self.stimuli,
                self.responses,
                stimulus,
                response,
                start,
                prices,
                partners,
                ties[block],
            )

        map_blocks(run, spans(len(order), BLOCK))
        if count_ties:
            ties[order] = ties.copy()

        size = len(partners) + widths.sum() - np.count_nonzero(partners >= 0)
        said, heard, boundaries = np.empty((3, size), np.uint8)
        columns = Columns(said, heard, boundaries, np.empty(len(order) + 1, np.int64))
        indel = len(self.costs.symbols)
        kernels.spell_out(
            self.stimuli, self.responses, self.stimulus, self.response, partners, indel, columns
        )
        return Alignments(self, columns, ties)


@dataclass(frozen=True)
class Alignments:
    """One least-cost alignment of each pair, and how many there are if they were counted."""

    pairs: Pairs
    columns: Columns
    n_alignments: np.ndarray

    @property
    def labels(self) -> list[str]:
        """What the codes in `columns` stand for: the symbols, then the indel."""
        return [*self.pairs.costs.symbols, INDEL]

    @property
    def operations(self) -> np.ndarray:
        """The operation that each stimulus code x response code is."""
        table = np.full((len(self.labels),) * 2, SUBSTITUTION, np.uint8)
        np.fill_diagonal(table, CORRECT)
        table[:, -1], table[-1, :] = DELETION, INSERTION
        return table

    @cached_property
    def scores(self) -> dict[str, np.ndarray]:
        """Each pair's cost and its numbers of phonemes correct, substituted and so on."""
        costs = self.pairs.costs
        tallies, units = np.zeros((2, len(self.pairs.stimulus), 4), np.int64)
        gap_open = costs.prices.gap_open
        kernels.score_columns(
            self.columns, self.operations, costs.column_units, gap_open, tallies, units
        )
        substitutions = tallies[:, SUBSTITUTION]
        substitution_cost = costs.from_units(units[:, SUBSTITUTION])
        return {
            "cost": costs.from_units(np.einsum("ij->i", units)),
            "phonemes": lengths(self.pairs.stimuli)[self.pairs.stimulus],
            "phonemes_correct": tallies[:, CORRECT],
            "substitutions": substitutions,
            "deletions": tallies[:, DELETION],
            "insertions": tallies[:, INSERTION],
            "mean_substitution_cost": substitution_cost
            / np.where(substitutions, substitutions, np.nan),
        }

    def confusions(self, cells: np.ndarray, n_cells: int) -> np.ndarray:
        """Cell x stimulus x response counts. `cells` gives each pair's, or -1 to leave it out."""
        counts = np.zeros((n_cells, len(self.labels), len(self.labels)), np.int32)
        kernels.count_confusions(self.columns, cells.astype(np.int64, copy=False), counts)
        return counts

    def by_position(self) -> tuple[np.ndarray, np.ndarray]:
        """The stimulus and response codes of the columns that are not insertions."""
        spoken = np.flatnonzero(self.columns.stimulus != len(self.pairs.costs.symbols))
        return self.columns.stimulus.take(spoken), self.columns.response.take(spoken)

    def shown(self) -> tuple[np.ndarray, np.ndarray]:
        """The stimuli and the responses, each written as in the paper's Table II."""
        marks = [*self.labels, WORD_BOUNDARY, " "]
        width = max(map(len, marks))
        if width > 1:
            marks = [mark.ljust(width + 1) for mark in marks]
        spelling = dict(enumerate([*marks, "\n"]))
        columns, n_pairs = self.columns, len(self.pairs.stimulus)
        out = np.empty(2 * len(columns.stimulus) + 3 * n_pairs, np.uint8)
        sides = np.empty((2, n_pairs), object)
        for k, codes in enumerate([columns.stimulus, columns.response]):
            length = kernels.lay_out(codes, columns, 1 + k, len(self.labels) - 1, out)
            sides[k] = str(out[:length].data, "latin-1").translate(spelling).split("\n")[:-1]
        return sides[0], sides[1]
