"""True against random stimulus-response pairs (Bernstein et al. 1994, III)."""

from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from ..alignment.comparison import Comparison, without_blanks
from ..alignment.presets import CostsLike
from ..alignment.random_pairs import shuffling_groups
from ..alignment.sentence_pairs import Alignments
from ..core.parallel import Seed, check_resamples, seed_of
from ..core.pvalues import ALPHA, holm, p_value, with_fitted_tail
from ..kernels.shuffles.permutation import BITS, POSITIONS
from . import uncertainty
from .same_errors import same_errors
from .shuffling import Baseline, Shuffles, run_shuffles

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
    chance, and less uncertainty. Only the wrong words are shuffled for ``uncertainty``, which says
    whether different listeners make the *same* errors.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    costs
        A preset's name, a cost file or a `Costs`.
    n_resamples, rng
        The number of shuffles, and a seed or generator.
    as_published
        Leave out blank responses, draw the random pairs once across the whole study, and measure
        raw uncertainty only on pairs with at most two equal-cost alignments.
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
    trials = without_blanks(trials) if as_published else trials
    comparison = Comparison.of(trials, costs, seed_of(rng), as_published)
    return assess_pairs(comparison, uncertainty.of_pairs(comparison), n_resamples, client)


def assess_pairs(
    comparison: Comparison, positions: uncertainty.Positions, n_resamples: int, client: Any
) -> xr.Dataset:
    """`permutation_test`, where the pairs are already aligned."""
    design, n_resamples = comparison.design, n_resamples if comparison.draws else 0
    group, widened = shuffling_groups(comparison.true.pairs.stimulus, design)
    cells, cell = np.unique(design.cell, return_inverse=True)
    correct = comparison.by_cell(comparison.true.scores["phonemes_correct"])
    baseline = Baseline(correct.flat[cells], np.empty(0), comparison.max_alignments)
    options = {"n_resamples": n_resamples, "seed": comparison.seed, "client": client}
    shuffles = run_shuffles(comparison.true.pairs, group, cell, baseline, **options)

    with np.errstate(invalid="ignore", divide="ignore"):
        tested = {
            "phonemes_correct": _phonemes_correct(comparison, shuffles),
            "uncertainty": _Statistic(*same_errors(comparison, n_resamples, client), -1),
            "uncertainty_raw": _raw_uncertainty(positions, shuffles),
        }
    p = np.array([statistic.p_value() for statistic in tested.values()])
    observed, chance, null, _ = map(np.array, zip(*tested.values(), strict=True))
    cell_p = np.full(design.shape, np.nan)
    least = _least_p_values(comparison.true.pairs.stimulus, cell)
    cell_p.flat[cells] = with_fitted_tail(
        shuffles.as_good, n_resamples, baseline.correct, shuffles.by_cell
    ).clip(np.minimum(least, p_value(shuffles.as_good, n_resamples)))
    by_cell = ("subject", "condition")
    return xr.Dataset(
        {
            "observed": ("statistic", observed),
            "chance": ("statistic", chance),
            "p_value": ("statistic", p),
            "p_holm": ("statistic", holm(p)),
            "finding": ("statistic", holm(p) < ALPHA),
            "null_distribution": (("statistic", "resample"), null),
            "cell_observed": (by_cell, _percent_correct(comparison, [comparison.true])),
            "cell_chance": (by_cell, _percent_correct(comparison, comparison.random)),
            "cell_p_value": (by_cell, cell_p),
            "cell_p_holm": (by_cell, holm(cell_p)),
        },
        {"statistic": list(tested), **design.coords},
        {
            "costs": comparison.true.pairs.costs.name,
            "seed": comparison.seed,
            "notes": _note(comparison, widened),
        },
    )


class _Statistic(NamedTuple):
    observed: float
    chance: float
    null: np.ndarray
    direction: int  # 1 where perception would raise it, and -1 where it would lower it

    def p_value(self) -> float:
        # A shuffle that has no value counts against significance.
        beaten = self.direction * (self.observed - self.null) > TOLERANCE
        return np.nan if np.isnan(self.observed) else float(p_value((~beaten).sum(), len(beaten)))


def _percent_correct(
    comparison: Comparison, sets: list[Alignments], *, pooled: bool = False
) -> Any:
    n_trials, total = len(comparison.design.subject), np.sum if pooled else comparison.by_cell
    correct, phonemes = (
        total(sum((aligned.scores[name] for aligned in sets), np.zeros(n_trials)))
        for name in ("phonemes_correct", "phonemes")
    )
    return 100 * correct / np.where(phonemes, phonemes, np.nan)


def _phonemes_correct(comparison: Comparison, shuffles: Shuffles) -> _Statistic:
    true, random = (
        _percent_correct(comparison, x, pooled=True) for x in ([comparison.true], comparison.random)
    )
    null = 100 * shuffles.correct / comparison.true.scores["phonemes"].sum()
    return _Statistic(true, random, null, 1)


def _raw_uncertainty(positions: uncertainty.Positions, shuffles: Shuffles) -> _Statistic:
    bits, null = positions.overall(), shuffles.sums[:, BITS] / shuffles.sums[:, POSITIONS]
    return _Statistic(bits["true_bits"], bits["random_bits"], null, -1)


def _least_p_values(stimulus: np.ndarray, cell: np.ndarray) -> np.ndarray:
    """The chance that a shuffle gives each cell its true pairs again."""
    from scipy.special import gammaln

    keys, counts = np.unique(cell * (stimulus.max() + 1) + stimulus, return_counts=True)
    sizes = np.bincount(cell)
    ways = gammaln(1 + sizes) - np.bincount(keys // (stimulus.max() + 1), gammaln(1 + counts))
    return np.exp(-ways)


def _note(comparison: Comparison, widened: int) -> str:
    if not comparison.draws:
        return "All trials have the same stimulus, so there are no random pairs and no tests."
    if widened:
        return (
            "Trials whose subject and condition have one stimulus only were shuffled in a "
            f"wider group: {widened:,} of {len(comparison.design.cell):,}."
        )
    return ""
