"""The bootstrap behind a subject's efficiency, intervals and p-values.

The power that matches a subject's score is biased by sparse counts and by lapses. So listeners
like the subject are simulated at known efficiencies. The subject's efficiency is the one that
gives their power on average, and its interval holds those that could well have given it.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..choice.choice_fitting import Objective
from ..choice.model import integrated
from ..core.arrays import Floats, row_sums
from ..core.differences import t_quantile
from ..core.parallel import block_rng, spans
from ..core.pvalues import ALPHA, p_value
from ..core.single_case import below_sample
from .audiovisual import Case, Scores, fit_stack, score, scores_of
from .efficiency import matching_power
from .lookalikes import Lookalikes
from .samplers import Sampler, SentenceSampler, draw_trials

EFFICIENCIES = np.array([0, 0.25, 0.45, 0.6, 0.8, 1, 1.25, 1.6, 2])
EQUATION_2 = EFFICIENCIES.tolist().index(1)
FEWEST_AT_EACH = DIFFERENT_LISTENERS = 100
# This many simulations of Equation 2 share their A and V trials, which halves the fits.
SHARING = 4
CELLS_PER_BLOCK = 40_000
# The most that a simulation's fits may add up to in N³, to which their time is proportional. Only
# large matrices come near it, and even they have the fewest resamples.
WORK, FEWEST = 300_000_000, 20
# A spread needs fewer resamples than a far tail does.
OWN_RESAMPLES = 199
SUBJECT_STREAM, GROUP_STREAM = range(2)

CEILING = 0.9
# A one-sided test at 5% has 80% power this many standard errors from the null: 1.645 + 0.842.
DETECTABLE = 2.49


class Inference(NamedTuple):
    """What the bootstrap finds for a case."""

    efficiency: float
    efficiency_low: float
    efficiency_high: float
    ideal_efficiency: float
    shortfall_low: float
    shortfall_high: float
    expected_shortfall: float
    detectable_shortfall: float
    lapse_rate: float
    p_value: float
    braida_p_value: float
    status: str
    powerless: bool
    null_distribution: Floats


class _Curve(NamedTuple):
    """The mean and standard deviation of the matching power at each of `EFFICIENCIES`."""

    mean: Floats
    spread: Floats

    def efficiency(self, power: float, deviations: float = 0) -> float:
        """The efficiency at which `power` lies that many standard deviations above the mean."""
        rising = np.maximum.accumulate(self.mean + deviations * self.spread)
        return float(np.interp(power, rising, EFFICIENCIES))

    def spread_at(self, power: float) -> float:
        """The standard deviation where the mean is `power`."""
        return _at(self.efficiency(power), self.spread)

    @property
    def flat(self) -> bool:
        """Whether halving the efficiency would hardly show."""
        return _at(1, self.mean) - _at(0.5, self.mean) <= _at(0.75, self.spread)


def bootstrap(
    objective: Objective, n_resamples: int, seed: int, task: tuple[Sampler, float, float]
) -> Inference:
    """Test one case, given how to resample it, its shortfall and Braida's prediction for it."""
    sampler, shortfall, braida = task
    case = sampler.case
    rng = block_rng(seed, SUBJECT_STREAM, case.subject, case.level)
    fit = fit_stack(case.counts)
    observed, listeners = score(case, case.counts), Lookalikes(case, fit, rng)
    power = float(observed.power)

    size = _affordable(max(FEWEST_AT_EACH, n_resamples // 10), case, len(EFFICIENCIES))
    senses = listeners.similarities(rng, min(size, DIFFERENT_LISTENERS))
    simulate = partial(_simulate, listeners, senses, rng)
    simulated = simulate(EFFICIENCIES, size)
    curve = _Curve(simulated.power.mean(axis=1), simulated.power.std(axis=1, ddof=1))
    spread = _at(curve.efficiency(power), simulated.shortfall.std(axis=1, ddof=1))
    known = np.array([simulated.power[EQUATION_2], simulated.shortfall[EQUATION_2]])
    null_powers, null = _null(case, simulate, known, n_resamples, rng)
    expected = null.mean()
    if isinstance(sampler, SentenceSampler):
        # Simulated phonemes are independent, so they understate the spread that sentences have.
        again = _resample(sampler, "likelihood", rng)
        widening = max(1, again.power.std() / max(curve.spread_at(power), 1e-9))
        curve = _Curve(curve.mean, widening * curve.spread)
        null_powers = null_powers.mean() + widening * (null_powers - null_powers.mean())
        null = expected + (null - expected) * max(1, again.shortfall.std() / max(spread, 1e-9))
        spread = max(spread, again.shortfall.std())
    if objective == "correlation":
        spread = _resample(sampler, objective, rng).shortfall.std()

    def power_for(correct: Floats) -> float:
        """The power for an unbiased subject with that share correct, up to Equation 2's."""
        product, even = integrated(*fit.similarity[:2]), np.ones(len(case.stimuli))
        found = matching_power(product, even, case.weights, correct)
        return min(float(found), _at(1, curve.mean))

    ideal = power_for(listeners.with_lapses(np.asarray(braida / case.ceiling)))
    noise = curve.spread_at(ideal)
    # Without an error in AV there is no shortfall, but the penalty alone would show a small one.
    flawless, guessing = case.flawless, case.guessing
    ideal_p = 1.0 if flawless or guessing else float(below_sample(power, ideal, noise, size))
    alone = np.maximum(observed.audio, observed.visual) / case.ceiling
    powerless = ideal_p >= ALPHA and bool(
        guessing or ideal - power_for(alone) <= DETECTABLE * noise
    )
    reasons = {
        "no power: neither sense alone is clearly above chance": guessing,
        "no power: one sense alone is at ceiling": powerless and alone >= CEILING,
        "no power: too few trials for the gain that is predicted": powerless,
        "no efficiency: AV has no errors": flawless,
        "no efficiency: the score hardly depends on it": curve.flat,
        "ok": True,
    }
    reach = float(t_quantile(np.array(size - 1)))
    # At a ceiling many resamples tie with the data, up to rounding.
    as_low = np.count_nonzero(null_powers <= power + 1e-6)
    unknown = flawless or guessing or curve.flat
    return Inference(
        efficiency=np.nan if unknown else curve.efficiency(power),
        efficiency_low=np.nan if unknown else curve.efficiency(power, reach),
        efficiency_high=np.nan if unknown else curve.efficiency(power, -reach),
        ideal_efficiency=np.nan if unknown else curve.efficiency(ideal),
        shortfall_low=shortfall - reach * spread,
        shortfall_high=shortfall + reach * spread,
        expected_shortfall=expected,
        detectable_shortfall=DETECTABLE * null.std(),
        lapse_rate=round(listeners.lapse_rate, 4),
        p_value=1.0 if flawless else float(p_value(as_low, n_resamples)),
        braida_p_value=ideal_p,
        status=next(reason for reason, holds in reasons.items() if holds),
        powerless=powerless,
        null_distribution=null,
    )


def _simulate(
    listeners: Lookalikes, senses: Floats, rng: np.random.Generator, efficiencies: Floats, size: int
) -> Scores:
    """The scores (efficiency, simulation) of listeners who take turns with those similarities.

    Each simulation's A and V trials serve every efficiency.
    """
    case, blocks = listeners.case, []
    trials = row_sums(case.counts)
    for span in _blocks(case, size):
        audio, visual = senses.take(np.arange(size)[span], axis=1, mode="wrap")
        together = integrated(audio, visual, efficiencies[:, None, None, None])
        fits = [
            fit_stack(draw_trials(rng, trials[k], listeners.probabilities(similarity, k)))
            for k, similarity in enumerate([audio, visual, together])
        ]
        blocks.append(np.broadcast_arrays(*scores_of(case, *fits)))
    return Scores(*np.concatenate(blocks, axis=-1))


def _null(
    case: Case,
    simulate: Callable[[Floats, int], Scores],
    known: Floats,
    size: int,
    rng: np.random.Generator,
) -> Floats:
    """Powers and shortfalls of listeners who follow Equation 2, starting with those `known`."""
    n = known.shape[1]
    if size <= n:
        return known[:, :size]
    if _affordable(size, case, 3) < size:
        # A large matrix's scores are sums of very many terms, and so are normal.
        deviations = rng.standard_t(n - 1, size) * np.sqrt(1 + 1 / n)
        return known.mean(axis=1)[:, None] + np.outer(known.std(axis=1, ddof=1), deviations)
    more = simulate(np.ones(SHARING), -((n - size) // SHARING))
    return np.hstack([known, [more.power.ravel(), more.shortfall.ravel()]])[:, :size]


def _resample(sampler: Sampler, objective: Objective, rng: np.random.Generator) -> Scores:
    """The scores of resamples of the subject's own trials or sentences."""
    case = sampler.case
    blocks = [
        score(case, sampler.draw(rng, span.stop - span.start), objective)
        for span in _blocks(case, _affordable(OWN_RESAMPLES, case, 3))
    ]
    return Scores(*np.concatenate(blocks, axis=-1))


def _affordable(wanted: int, case: Case, fits_each: int) -> int:
    return min(wanted, max(FEWEST, WORK // (fits_each * len(case.stimuli) ** 3)))


def _blocks(case: Case, size: int) -> list[slice]:
    return spans(size, max(1, CELLS_PER_BLOCK // len(case.stimuli) ** 2))


def _at(efficiency: float, values: Floats) -> float:
    return float(np.interp(efficiency, EFFICIENCIES, values))
