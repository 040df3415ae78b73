"""True against random stimulus-response pairs (Bernstein et al. 1994, III)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr

from ...datasets import Design, design_of
from ...lexicon import MisheardError
from ..alignment.presets import CostsLike
from ..alignment.random_pairs import MAX_DRAWS, draw_random_pairs, shuffle_within, shuffling_groups
from ..alignment.sentence_pairs import Alignments, Pairs
from ..core.parallel import Seed, block_rng, check_resamples, map_blocks, seed_of
from ..core.pvalues import holm, p_value
from ..kernels.permutation import BITS, DEVIATIONS, POSITIONS, SQUARES
from ..kernels.uncertainty import Uncertainty, deviation
from . import uncertainty
from .shuffling import Baseline, run_shuffles

STATISTICS = ["phonemes_correct", "uncertainty", "uncertainty_raw"]

# The paper's analyses leave out pairs with more equal-cost alignments than this.
PUBLISHED_MAX_ALIGNMENTS = 2

# Statistics that differ by less than rounding error are tied.
TOLERANCE = 1e-9


def permutation_test(
    trials: xr.Dataset,
    *,
    costs: CostsLike = "visual",
    n_resamples: int = 1000,
    rng: Seed = None,
    as_published: bool = False,
    client: Any = None,
) -> xr.Dataset:
    """Test whether responses are closer to their own stimuli than to others (section III).

    Chance levels come from pairs that are never true, as in the paper. P-values come from
    shuffling within each subject x condition, and are one-sided: more phonemes correct than
    chance, and less uncertainty, which means that listeners make the *same* errors.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    costs
        A preset's name, a cost file or a `Costs`.
    n_resamples, rng
        The number of shuffles, and a seed or generator.
    as_published
        Draw the random pairs once, across the whole study, and measure uncertainty only on pairs
        with at most two equal-cost alignments.
    client
        A ``dask.distributed.Client`` to shuffle on. The result is the same.

    Returns
    -------
    xarray.Dataset
        ``observed``, ``chance``, ``p_value``, ``p_holm`` and the ``null_distribution`` of each
        ``statistic``: ``phonemes_correct`` (percent), ``uncertainty`` (bits, at matched counts) and
        ``uncertainty_raw`` (the paper's bits, which mostly reflect how many errors there are).
        ``cell_observed``, ``cell_chance``, ``cell_p_value`` and ``cell_p_holm`` are the test of
        phonemes correct for each subject x condition.

    Examples
    --------
    >>> import pandas as pd
    >>> from misheard import datasets
    >>> said = ["pass the salt", "feed my cat", "it is raining", "go home now", "we like tea"]
    >>> typed = ["pass this all", "feed the cat", "it is ready", "go home", "we light"]
    >>> trials = datasets.read_trials(pd.DataFrame({"stimulus": said, "response": typed}))
    >>> test = permutation_test(trials, n_resamples=999, rng=1).sel(statistic="phonemes_correct")
    >>> bool(test.observed > test.chance), bool(test.p_value < 0.05)
    (True, True)
    """
    check_resamples(n_resamples)
    comparison = Comparison.of(trials, costs, seed_of(rng), as_published)
    return comparison.test(n_resamples, client)


@dataclass(frozen=True)
class Comparison:
    """A study's true pairs and its draws of random pairs, aligned."""

    design: Design
    true: Alignments
    draws: list[np.ndarray]
    random: list[Alignments]
    seed: int
    max_alignments: int  # 0 for no limit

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
        return cls(design, pairs.align(count_ties=True), draws, random, seed, limit)

    def by_cell(self, values: np.ndarray | None = None) -> np.ndarray:
        """Subject x condition sums of a value of each trial, or else numbers of trials."""
        n_subjects, n_conditions = self.design.shape
        return np.bincount(self.design.cell, values, n_subjects * n_conditions).reshape(
            self.design.shape
        )

    def kept(self, alignments: Alignments) -> np.ndarray:
        """Which pairs count towards confusions and uncertainty."""
        if self.max_alignments:
            return alignments.n_alignments <= self.max_alignments
        return np.ones(len(self.design.cell), bool)

    def random_total(self, score: str) -> np.ndarray:
        """Each response's score, summed over the draws."""
        return sum((draw.scores[score] for draw in self.random), np.zeros(len(self.design.cell)))

    @cached_property
    def positions(self) -> tuple[Uncertainty, list[Uncertainty]]:
        """The uncertainty at each stimulus position, for the true pairs and for each draw."""
        sides = map_blocks(self._by_position, [self.true, *self.random])
        return sides[0], sides[1:]

    @cached_property
    def groups(self) -> tuple[np.ndarray, int]:
        """Each trial's shuffling group, and how many trials needed a wider one than their cell."""
        return shuffling_groups(self.true.pairs.stimulus, self.design)

    @cached_property
    def expected(self) -> np.ndarray:
        """Each position's count-matched uncertainty by chance.

        It comes from shuffles of its own. The never-true pairs depend on which pairs are true,
        which would bias the test.
        """
        group, pairs = self.groups[0], self.true.pairs

        def measure(k: int) -> Uncertainty:
            shuffled = pairs.with_stimuli_of(
                shuffle_within(group, block_rng(self.seed, MAX_DRAWS + k))
            )
            return self._by_position(shuffled.align(count_ties=self.max_alignments > 0))

        return uncertainty.expected_matched(map_blocks(measure, range(max(len(self.draws), 1))))

    def test(self, n_resamples: int, client: Any) -> xr.Dataset:
        """The result of `permutation_test`."""
        n_resamples = n_resamples if self.draws else 0
        everywhere = np.zeros(len(self.true.pairs.stimuli.codes), int)
        bits = {k: v[0] for k, v in uncertainty.compare(*self.positions, everywhere, 1).items()}
        names = "phonemes_correct", "phonemes"
        correct, phonemes = (self.by_cell(self.true.scores[name]) for name in names)
        lucky, offered = (self.by_cell(self.random_total(name)) for name in names)

        cells, cell = np.unique(self.design.cell, return_inverse=True)
        baseline = Baseline(correct.flat[cells], self.expected, self.max_alignments)
        options = {"n_resamples": n_resamples, "seed": self.seed, "client": client}
        shuffles = run_shuffles(self.true.pairs, self.groups[0], cell, baseline, **options)
        cell_p = np.full(self.design.shape, np.nan)
        cell_p.flat[cells] = p_value(shuffles.as_good, n_resamples)

        with np.errstate(invalid="ignore", divide="ignore"):
            percent = 100 / phonemes.sum()
            observed = np.array([percent * correct.sum(), bits["true_matched"], bits["true_bits"]])
            chance_percent = 100 * lucky.sum() / offered.sum()
            chance = [chance_percent, bits["random_matched"], bits["random_bits"]]
            matched = bits["true_matched"] + self._matched_excess(shuffles.sums)
            raw = shuffles.sums[:, BITS] / shuffles.sums[:, POSITIONS]
            null = np.stack([percent * shuffles.correct, matched, raw])
            cell_observed, cell_chance = 100 * correct / phonemes, 100 * lucky / offered

        # A shuffle that has no value counts against significance.
        beaten = (observed[:, None] - null) * [[1], [-1], [-1]] > TOLERANCE
        p = np.where(np.isnan(observed), np.nan, p_value((~beaten).sum(1), n_resamples))
        by_cell = ("subject", "condition")
        return xr.Dataset(
            {
                "observed": ("statistic", observed),
                "chance": ("statistic", chance),
                "p_value": ("statistic", p),
                "p_holm": ("statistic", holm(p)),
                "null_distribution": (("statistic", "resample"), null),
                "cell_observed": (by_cell, cell_observed),
                "cell_chance": (by_cell, cell_chance),
                "cell_p_value": (by_cell, cell_p),
                "cell_p_holm": (by_cell, holm(cell_p)),
            },
            {"statistic": STATISTICS, **self.design.coords},
            {"costs": self.true.pairs.costs.name, "seed": self.seed, "notes": self._note()},
        )

    def _by_position(self, alignments: Alignments) -> Uncertainty:
        return uncertainty.by_position(alignments, self.kept(alignments))

    def _matched_excess(self, sums: np.ndarray) -> np.ndarray:
        """How much more uncertain each shuffle is than the true pairs, in bits at their counts.

        The statistic is the sum of the deviations over the root of their sum of squares, whose
        spread does not depend on how many substitutions there are.
        """
        true = self.positions[0]
        deviations = deviation(true.substitutions, true.matched, self.expected)
        weight = np.maximum(true.substitutions[self.expected >= 0] - 1, 0).sum()
        standardised = np.nan_to_num(sums[:, DEVIATIONS] / np.sqrt(sums[:, SQUARES]))
        return (standardised * np.sqrt((deviations**2).sum()) - deviations.sum()) / weight

    def _note(self) -> str:
        widened = self.groups[1]
        if not self.draws:
            return "All trials have the same stimulus, so there are no random pairs and no tests."
        if widened:
            return (
                "Trials whose subject and condition have one stimulus only were shuffled in a "
                f"wider group: {widened:,} of {len(self.design.cell):,}."
            )
        return ""
