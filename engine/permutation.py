"""True against random stimulus-response pairs (Bernstein et al. 1994, III)."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import xarray as xr

from ..datasets import Design, design_of
from ..lexicon import MisheardError
from . import uncertainty
from .kernels.permutation import BITS, EXCESS, POSITIONS, WEIGHT, Deal, score_shuffles, shuffle
from .kernels.uncertainty import Uncertainty
from .pairs import Alignments, Pairs
from .parallel import Seed, check_resamples, map_blocks, seed_of, spans, worker_count
from .presets import CostsLike
from .pvalues import holm, p_value
from .random_pairs import draw_random_pairs, shuffling_groups

STATISTICS = ["phonemes_correct", "uncertainty", "uncertainty_raw"]

# The paper's analyses leave out pairs with more equal-cost alignments than this.
PUBLISHED_MAX_ALIGNMENTS = 2

# A block holds its shuffles in memory, and aligns afresh the pairs that they need. So blocks are
# as large as these bytes allow, shared among the workers or, if they are fewer, among four.
SHUFFLE_BYTES = 1 << 30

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
        random = [pairs.with_stimuli_of(draw).align(count_ties=as_published) for draw in draws]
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
        sides = [uncertainty.by_position(a, self.kept(a)) for a in [self.true, *self.random]]
        return sides[0], sides[1:]

    @cached_property
    def groups(self) -> tuple[np.ndarray, int]:
        """Each trial's shuffling group, and how many trials needed a wider one than their cell."""
        return shuffling_groups(self.true.pairs.stimulus, self.design)

    def test(self, n_resamples: int, client: Any) -> xr.Dataset:
        """The result of `permutation_test`."""
        scores, n_resamples = self.true.scores, n_resamples if self.draws else 0
        everywhere = np.zeros(len(self.true.pairs.stimuli.codes), int)
        bits = {k: v[0] for k, v in uncertainty.compare(*self.positions, everywhere, 1).items()}
        correct, phonemes = (self.by_cell(scores[k]) for k in ("phonemes_correct", "phonemes"))
        lucky, offered = (
            self.by_cell(self.random_total(k)) for k in ("phonemes_correct", "phonemes")
        )
        totals, sums, as_good = self._shuffle(n_resamples, correct, client)

        with np.errstate(invalid="ignore", divide="ignore"):
            percent = 100 / phonemes.sum()
            observed = np.array([percent * correct.sum(), bits["true_matched"], bits["true_bits"]])
            chance = [
                100 * lucky.sum() / offered.sum(),
                bits["random_matched"],
                bits["random_bits"],
            ]
            # Each shuffle is compared with the true pairs on the positions that the two share.
            matched = bits["true_matched"] + sums[:, EXCESS] / sums[:, WEIGHT]
            null = np.stack([percent * totals, matched, sums[:, BITS] / sums[:, POSITIONS]])
            cell_observed, cell_chance = 100 * correct / phonemes, 100 * lucky / offered

        # A shuffle that has no value counts against significance.
        beaten = (observed[:, None] - null) * [[1], [-1], [-1]] > TOLERANCE
        p = np.where(np.isnan(observed), np.nan, p_value((~beaten).sum(1), n_resamples))
        cell_p = np.where(self.by_cell() > 0, p_value(as_good, n_resamples), np.nan)
        cell = ("subject", "condition")
        return xr.Dataset(
            {
                "observed": ("statistic", observed),
                "chance": ("statistic", chance),
                "p_value": ("statistic", p),
                "p_holm": ("statistic", holm(p)),
                "null_distribution": (("statistic", "resample"), null),
                "cell_observed": (cell, cell_observed),
                "cell_chance": (cell, cell_chance),
                "cell_p_value": (cell, cell_p),
                "cell_p_holm": (cell, holm(cell_p)),
            },
            {"statistic": STATISTICS, **self.design.coords},
            {"costs": self.true.pairs.costs.name, "seed": self.seed, "notes": self._note()},
        )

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

    def _shuffle(
        self, n_resamples: int, correct: np.ndarray, client: Any
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each shuffle's phonemes correct and sums, and how often a cell reached `correct`."""
        pairs, group = self.true.pairs, self.groups[0]
        cells, cell = np.unique(self.design.cell, return_inverse=True)
        cards, groups = uncertainty.sort_into(group, 0)
        seated, seats = uncertainty.sort_into(pairs.stimulus, 0)
        deal = Deal(
            deck=pairs.response[cards].astype(np.int32),
            groups=groups,
            seat=np.argsort(seated)[cards],
            seats=seats,
            base=groups[group[seated]],
            cell=cell[seated],
        )
        card_type = np.min_scalar_type(np.diff(groups).max() - 1)
        workers = worker_count(client)
        shuffle_bytes = len(cards) * card_type.itemsize + 4 * len(cells)
        block_bytes = SHUFFLE_BYTES // max(workers, 4)
        rounds = 1 + n_resamples * shuffle_bytes // (block_bytes * workers)
        streams = np.random.SeedSequence(self.seed).generate_state(n_resamples, np.uint64)
        blocks = [
            streams[span] for span in spans(n_resamples, 1 + n_resamples // (rounds * workers))
        ]

        observed = self.positions[0], correct.ravel()[cells]
        score = partial(_score_block, pairs, self.max_alignments, deal, card_type, *observed)
        totals, sums, as_good = [np.zeros(0)], [np.zeros((0, 4))], np.zeros(correct.shape, int)
        for block in map_blocks(score, blocks, label="Shuffling", client=client):
            totals.append(block[0])
            sums.append(block[1])
            as_good.flat[cells] += block[2]
        return np.concatenate(totals), np.concatenate(sums), as_good


def _score_block(
    pairs: Pairs,
    max_alignments: int,
    deal: Deal,
    card_type: np.dtype,
    true: Uncertainty,
    true_correct: np.ndarray,
    streams: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    dealt = np.empty((len(deal.deck), len(streams)), card_type)
    shuffle(deal, streams.copy(), dealt)
    correct = np.zeros((len(true_correct), len(streams)), np.uint32)
    sums = np.zeros((len(streams), 4))
    score_shuffles(
        pairs.stimuli,
        pairs.responses,
        pairs.costs.prices,
        max_alignments,
        deal,
        dealt,
        true,
        uncertainty.log_table(np.diff(deal.seats).max()),
        correct,
        sums,
    )
    return correct.sum(0), sums, (correct >= true_correct[:, None]).sum(1)
