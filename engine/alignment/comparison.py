"""A study's true pairs and its random pairs, aligned (Bernstein et al. 1994, III.A)."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from ...datasets import Design, design_of
from ...datasets.schema.root import DIMENSIONS
from ...datasets.study.counts import Source, resolve_labels, with_phonemes
from ...datasets.study.design import along_trial
from ...lexicon import MisheardError
from ..core.crossed import Trials
from ..core.parallel import map_blocks
from .encoding import is_in_dectalk
from .presets import CostsLike
from .random_pairs import draw_random_pairs
from .sentence_pairs import Alignments, Pairs

# The paper's analyses leave out pairs with more equal-cost alignments than this.
PUBLISHED_MAX_ALIGNMENTS = 2


@dataclass(frozen=True)
class Comparison:
    """The `true` pairs, and for each of the `draws` its `random` ones."""

    design: Design
    trials: Trials
    true: Alignments
    draws: list[np.ndarray]
    random: list[Alignments]
    seed: int
    max_alignments: int  # 0 for no limit
    in_dectalk: bool  # or else in IPA or the user's own symbols

    @classmethod
    def of(
        cls, trials: xr.Dataset, costs: CostsLike, seed: int, as_published: bool
    ) -> "Comparison":
        """Align the true pairs of `trials`, and draw and align random ones."""
        pairs, design = Pairs.of(trials, costs), design_of(trials)
        if not len(pairs.stimulus):
            raise MisheardError("There are no trials to analyse.")
        draws = draw_random_pairs(pairs, design, seed, as_published=as_published)
        random = map_blocks(
            lambda d: pairs.with_stimuli_of(d).align(count_ties=as_published), draws
        )
        limit = PUBLISHED_MAX_ALIGNMENTS if as_published else 0
        in_dectalk = is_in_dectalk(trials)
        true = pairs.align(count_ties=True)
        return cls(design, Trials.of(trials, design), true, draws, random, seed, limit, in_dectalk)

    def by_cell(self, values: np.ndarray | None = None) -> np.ndarray:
        """Subject x condition sums of a value of each trial, or else numbers of trials."""
        shape = self.design.shape
        return np.bincount(self.design.cell, values, shape[0] * shape[1]).reshape(shape)

    def kept(self, alignments: Alignments) -> np.ndarray:
        """Which pairs count towards confusions and uncertainty."""
        if self.max_alignments:
            return alignments.n_alignments <= self.max_alignments
        return np.ones(len(self.design.cell), bool)

    def labelled(self, values: np.ndarray) -> xr.DataArray:
        """Subject x condition x stimulus x response values, as counts from these sentences."""
        labels, symbols = self.true.labels, self.true.pairs.costs.symbols
        coords = self.design.coords | {"stimulus": labels, "response": labels}
        counts = Source.ALIGNMENTS.mark(xr.DataArray(values, coords, DIMENSIONS))
        if self.in_dectalk:
            return with_phonemes(counts, dict(zip(symbols, symbols, strict=True)))
        return resolve_labels(counts)


def without_blanks(trials: xr.Dataset) -> xr.Dataset:
    """The trials that have a response. Bernstein et al. analysed no others."""
    trials = along_trial(trials)
    answered = np.flatnonzero(trials["response_phonemes"].values != "")
    if not len(answered):
        raise MisheardError("Every response is blank, and the paper's analysis leaves those out.")
    return trials.isel(trial=answered)
