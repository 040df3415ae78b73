"""The bootstrap behind each subject's interval and p-values."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..choice.choice_fitting import Objective
from ..core.arrays import Floats
from ..core.parallel import block_rng, map_blocks, spans
from ..core.pvalues import ALPHA, p_value
from .audiovisual import Case, Scores, score
from .null_listener import MAX_LAPSE_RATE, fit_null
from .samplers import Sampler, SentenceSampler, TrialSampler

CELLS_PER_BLOCK = 250_000
REFITS, DRAWS_PER_REFIT = 64, 3
# The correlation fit is twenty times as slow, and gives only an interval, which needs no far tail.
CORRELATION_RESAMPLES = 199
NULL_STREAM, OBSERVED_STREAM, REFIT_STREAM, GROUP_STREAM = range(4)

CEILING = 0.9
# A one-sided test at 5% has 80% power this many standard errors from the null: 1.645 + 0.842.
DETECTABLE = 2.49


class Inference(NamedTuple):
    """What the bootstrap finds, for each case. `excess` is the shortfall beyond the expected."""

    shortfall_low: Floats
    shortfall_high: Floats
    expected_shortfall: Floats
    detectable_shortfall: Floats
    lapse_rate: Floats
    p_value: Floats
    braida_p_value: Floats
    status: Any
    powerless: Any
    excess: Floats
    null_distribution: Floats


def bootstrap(
    samplers: list[Sampler],
    estimates: dict[str, Floats],
    objective: Objective,
    n_resamples: int,
    seed: int,
    client: Any,
) -> Inference:
    """Test the cases whose data `samplers` resample, given their `estimates`."""
    cases = [sampler.case for sampler in samplers]
    observed = Scores(*np.transpose([score(case, case.counts) for case in cases]))
    ceiling = np.array([case.ceiling for case in cases])
    resample = partial(_resample, n_resamples=n_resamples, seed=seed, client=client)

    listeners = map_blocks(
        partial(_null_listener, seed), cases, label="Fitting Equation 2", client=client
    )
    null = resample([one.sampler for one in listeners], "likelihood", NULL_STREAM).shortfall
    # A fit to sparse counts is off in a consistent direction, and a fit to its own simulations is
    # off by about as much again. So step back by that much (the fast double bootstrap).
    expected = 2 * null.mean(axis=1) - [one.refitted_shortfall for one in listeners]

    again = resample(samplers, "likelihood", OBSERVED_STREAM)
    # Simulated phonemes are independent, so for sentences they give only the null's centre.
    by_sentence = isinstance(samplers[0], SentenceSampler)
    null = expected[:, None] + _centred(again.shortfall if by_sentence else null)

    shown = again
    if objective == "correlation":
        fewer = min(n_resamples, CORRELATION_RESAMPLES)
        shown = resample(samplers, objective, OBSERVED_STREAM, n_resamples=fewer)
    low, high = estimates["shortfall"] + np.percentile(
        _centred(shown.shortfall), [2.5, 97.5], axis=1
    )
    detectable = DETECTABLE * null.std(axis=1)
    braida = estimates["braida_cautious"]
    # Without an error in AV there is no shortfall, but the penalty alone would show a small one.
    flawless = np.isclose(estimates["obtained"], ceiling)
    p = np.where(flawless, 1.0, _p_value(null, observed.shortfall))
    one_trial = 100 / estimates["trials"]
    status = np.where(p < ALPHA, "ok", _power(observed, ceiling, np.maximum(detectable, one_trial)))
    return Inference(
        shortfall_low=low,
        shortfall_high=high,
        expected_shortfall=expected,
        detectable_shortfall=detectable,
        lapse_rate=np.array([one.lapse_rate for one in listeners]),
        p_value=p,
        braida_p_value=_p_value(
            np.maximum(expected, 0)[:, None] + _braida_noise(braida, ceiling, again),
            braida - np.maximum(observed.bias_corrected, estimates["obtained"]),
        ),
        status=status,
        powerless=status != "ok",
        excess=np.where(flawless, 0.0, observed.shortfall - expected),
        null_distribution=null,
    )


class _NullListener(NamedTuple):
    """The listener who follows Equation 2 and is most like the subject.

    `refitted_shortfall` is the mean shortfall of listeners fitted in turn to this one's data.
    """

    sampler: TrialSampler
    lapse_rate: float
    refitted_shortfall: float


def _null_listener(seed: int, case: Case) -> _NullListener:
    rng = block_rng(seed, REFIT_STREAM, case.subject, case.level)
    [probability], [lapse_rate] = fit_null(case.counts[None])
    sampler = TrialSampler(case, probability)
    refits, rates = fit_null(sampler.draw(rng, REFITS))
    draws = np.array([TrialSampler(case, refit).draw(rng, DRAWS_PER_REFIT) for refit in refits])
    corrected = np.clip(2 * lapse_rate - np.mean(rates), 0, MAX_LAPSE_RATE)
    return _NullListener(sampler, round(float(corrected), 4), score(case, draws).shortfall.mean())


def _resample(
    samplers: list[Any], objective: Objective, stream: int, n_resamples: int, seed: int, client: Any
) -> Scores:
    """The scores (case, resample) of draws from each sampler."""
    blocks = [
        (sampler, span)
        for sampler in samplers
        for span in spans(n_resamples, max(1, CELLS_PER_BLOCK // sampler.case.counts.size))
    ]
    work = partial(_score_block, objective, seed, stream)
    scores = np.hstack(map_blocks(work, blocks, label="Resampling", client=client))
    return Scores(*scores.reshape(len(Scores._fields), len(samplers), n_resamples))


def _score_block(
    objective: Objective, seed: int, stream: int, block: tuple[Sampler, slice]
) -> Floats:
    sampler, span = block
    rng = block_rng(seed, stream, sampler.case.subject, sampler.case.level, span.start)
    return np.array(score(sampler.case, sampler.draw(rng, span.stop - span.start), objective))


def _braida_noise(braida: Floats, ceiling: Floats, again: Scores) -> Floats:
    """The sampling error of the shortfall from Braida's prediction.

    Refitting that model to every resample would take minutes. It rests on the same A and V counts
    as Equation 2, so the errors that it predicts are taken to vary in proportion to Equation 2's.
    """
    errors = ceiling[:, None] - again.predicted
    relative = errors / np.maximum(errors.mean(axis=1, keepdims=True), 1e-9)
    predicted = ceiling[:, None] - (ceiling - braida)[:, None] * relative
    return _centred(predicted - again.bias_corrected)


def _power(observed: Scores, ceiling: Floats, detectable: Floats) -> Any:
    """Say where the test would often miss even a subject who used only their better sense."""
    alone = np.maximum(observed.audio, observed.visual)
    weak = observed.predicted - alone <= np.maximum(detectable, 1)
    reasons = {
        "no power: one sense alone is at ceiling": weak & (alone >= CEILING * ceiling),
        "no power: too few trials for the gain that is predicted": weak,
    }
    return np.select(list(reasons.values()), list(reasons), "ok")


def _centred(resamples: Floats) -> Floats:
    return resamples - resamples.mean(axis=1, keepdims=True)


def _p_value(null: Floats, observed: Floats) -> Floats:
    # At a ceiling many resamples tie with the data, up to rounding.
    return p_value((null >= observed[:, None] - 1e-6).sum(axis=1), null.shape[1])
