"""Is a subject's shortfall from Equation 2 of Iverson (2002) real, or measurement noise?"""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ..lexicon import MisheardError
from . import rivals
from .audiovisual import Case, Scores, find_cases, score
from .choice_fitting import Floats, Objective, check_objective, proportions
from .integration_bootstrap import (
    NullListener,
    TrialSampler,
    null_listener,
    resample,
    sentence_samplers,
)
from .integration_group import GROUP_COLUMNS, group_statistics
from .matrices import with_design
from .modalities import Triple, find_triples
from .parallel import Seed, check_resamples, map_blocks, seed_of
from .pvalues import holm, p_value

ALPHA = 0.05
CEILING = 90.0
MIN_SENTENCES = 10
# A one-sided test at 5% has 80% power this many standard errors from the null: 1.645 + 0.842.
DETECTABLE = 2.49

ESTIMATES = (
    "trials",
    "obtained",
    "predicted",
    "bias_corrected",
    "shortfall",
    "braida",
    "massaro",
    "blamey",
    "lapse_rate",
)
INFERENCES = (
    "shortfall_low",
    "shortfall_high",
    "expected_shortfall",
    "detectable_shortfall",
    "p_value",
    "braida_p_value",
)


def integration_test(
    counts: xr.DataArray | xr.DataTree,
    *,
    n_resamples: int = 999,
    rng: Seed = None,
    objective: Objective = "likelihood",
    audio: str | None = None,
    visual: str | None = None,
    audiovisual: str | None = None,
    client: Any = None,
) -> xr.Dataset:
    """Predict each subject's audiovisual score by Equation 2, and test their shortfall from it.

    The shortfall is the predicted less the bias-corrected percent correct. Its p-value comes
    from simulating the listener who follows Equation 2 and is most like the subject, with
    lapses, and with biases that differ between conditions. Equation 2 asks more than an ideal
    observer achieves, so a ``poor_integrator`` must also fall short of Braida's (1991) model,
    both after Holm's adjustment.

    Parameters
    ----------
    counts
        Subject × condition × stimulus × response; subject is optional. For counts from
        sentences give the whole study, so that sentences can be resampled.
    n_resamples
        Simulations for each subject, and as many again for the interval. 0 only predicts.
    rng
        A seed or a NumPy generator.
    objective
        The fit behind the scores and their interval. P-values always rest on the likelihood.
    audio, visual, audiovisual
        The names of the conditions, where they are not the usual ones.
    client
        A Dask client to resample on, in place of this machine's cores.

    Returns
    -------
    xarray.Dataset
        For each subject, the columns of ``integration.csv`` and the ``null_distribution`` of the
        shortfall; for the group, those of ``integration_group.csv`` with the prefix ``group_``.
        With several AV conditions, each variable also has the dimension ``condition``.

    Examples
    --------
    >>> from misheard.engine import simulate_listeners
    >>> counts = simulate_listeners(2, efficiency=[1, 0.5], rng=1).counts
    >>> integration_test(counts, n_resamples=199, rng=1).poor_integrator.values.tolist()
    [False, True]
    """
    study = counts if isinstance(counts, xr.DataTree) else None
    given = counts if study is None else study.to_dataset()["counts"]
    labelled = with_design(given)
    triples = find_triples(labelled, audio, visual, audiovisual)
    if not triples:
        raise MisheardError(
            "A prediction needs the conditions A, V and AV, but these are "
            f"{'; '.join(map(str, labelled.get_index('condition')[:20]))}. Name the three with "
            "audio=, visual= and audiovisual=."
        )
    result = assess_integration(
        labelled, triples, study, objective, n_resamples, seed_of(rng), client
    )
    alone = ["condition"] * (len(triples) == 1) + ["subject"] * ("subject" not in given.dims)
    return result.squeeze(alone)


def assess_integration(
    counts: xr.DataArray,
    triples: list[Triple],
    study: xr.DataTree | None,
    objective: Objective,
    n_resamples: int,
    seed: int,
    client: Any,
) -> xr.Dataset:
    """`integration_test`, always with the dimensions subject and (AV) condition."""
    check_objective(objective)
    check_resamples(n_resamples)
    cases, status = find_cases(counts, triples)
    columns = {name: np.full(status.shape, np.nan) for name in ESTIMATES + INFERENCES}
    fits = map_blocks(partial(_estimate, objective), cases, label="Predicting", client=client)
    for case, (estimates, _, _) in zip(cases, fits, strict=True):
        for name in ESTIMATES:
            columns[name][case.subject, case.level] = estimates[name]

    samplers, reasons = _observed_samplers(counts, cases, triples, study, n_resamples)
    for case, reason in zip(cases, reasons, strict=True):
        status[case.subject, case.level] = reason or "ok"
    tested = [k for k, reason in enumerate(reasons) if not reason]
    cases, fits, samplers = ([items[k] for k in tested] for items in (cases, fits, samplers))
    null = np.full((*status.shape, n_resamples), np.nan)
    excess = np.full(status.shape, np.nan)
    if cases:
        at = tuple(np.transpose([(case.subject, case.level) for case in cases]))
        observed = Scores(*np.transpose([scores for _, scores, _ in fits]))
        draw = partial(resample, cases, n_resamples=n_resamples, client=client)
        null[at] = draw([fit[2].sampler for fit in fits], "likelihood", stream=(seed, 0)).shortfall
        again = draw(samplers, "likelihood", stream=(seed, 1))
        if counts.attrs.get("source") == "alignments":
            # Simulated phonemes are independent, so they give the null's centre but not its spread.
            null[at] = null[at].mean(axis=1, keepdims=True) + _centred(again.shortfall)
        shown = again if objective == "likelihood" else draw(samplers, objective, stream=(seed, 1))
        low, high = np.percentile(_centred(shown.shortfall), [2.5, 97.5], axis=1)
        best = np.array([case.percent(np.ones(1)) for case in cases])
        inferences = {
            "shortfall_low": columns["shortfall"][at] + low,
            "shortfall_high": columns["shortfall"][at] + high,
            "expected_shortfall": null[at].mean(axis=1),
            "detectable_shortfall": DETECTABLE * null[at].std(axis=1),
            "p_value": _as_large(null[at], observed.shortfall),
            "braida_p_value": _against_braida(columns["braida"][at], best, observed, again),
        }
        for name in INFERENCES:
            columns[name][at] = inferences[name]
        excess[at] = observed.shortfall - inferences["expected_shortfall"]
        status[at] = _power(observed, best, inferences["detectable_shortfall"])

    if counts.attrs.get("source") == "percentages":
        columns["trials"][:] = np.nan
    columns |= {name.replace("value", "holm"): holm(columns[name]) for name in INFERENCES[-2:]}
    poor = (columns["p_holm"] < ALPHA) & (columns["braida_p_holm"] < ALPHA)
    columns |= {"poor_integrator": poor, "status": status}
    group = group_statistics(columns, excess, null, seed)

    dims = ("subject", "condition")
    design = counts.isel(condition=[triple.audiovisual for triple in triples]).coords
    return xr.Dataset(
        {name: (dims, values) for name, values in columns.items()}
        | {"null_distribution": ((*dims, "resample"), null)}
        | {f"group_{name}": ("condition", group[name]) for name in GROUP_COLUMNS},
        {name: label.variable for name, label in design.items() if set(label.dims) <= set(dims)},
        {"objective": objective},
    )


def _estimate(objective: Objective, case: Case) -> tuple[dict[str, Any], Scores, NullListener]:
    """A case's `ESTIMATES`, its scores by the likelihood, and its null listener."""
    tested, shown = score(case, case.counts), score(case, case.counts, objective)
    listener = null_listener(case)
    estimates = {
        "trials": case.trials,
        "obtained": 100 * np.trace(case.counts[2]) / case.trials,
        "predicted": shown.predicted,
        "bias_corrected": shown.bias_corrected,
        "shortfall": shown.shortfall,
        "braida": rivals.braida(case, listener.lapse_rate),
        "massaro": rivals.massaro(case),
        "blamey": rivals.blamey(case),
        "lapse_rate": round(listener.lapse_rate, 4),
    }
    return estimates, tested, listener


def _observed_samplers(
    counts: xr.DataArray,
    cases: list[Case],
    triples: list[Triple],
    study: xr.DataTree | None,
    n_resamples: int,
) -> tuple[list[Any], list[str]]:
    """How to resample each case's own data, and why not where it cannot be tested."""
    source = counts.attrs.get("source")
    if source == "percentages":
        reason = "not tested: percentages need a trial count (--trials)"
    elif not n_resamples:
        reason = "not tested: no resamples"
    elif source != "alignments":
        return [TrialSampler(case, proportions(case.counts)) for case in cases], [""] * len(cases)
    elif study is None or "trials" not in study.children:
        reason = "not tested: counts from sentences need their whole study"
    else:
        samplers = sentence_samplers(study, cases, triples)
        too_few = f"not tested: fewer than {MIN_SENTENCES} sentences in a condition"
        return samplers, [too_few * (min(one.n_sentences) < MIN_SENTENCES) for one in samplers]
    return [None] * len(cases), [reason] * len(cases)


def _centred(resamples: Floats) -> Floats:
    return resamples - resamples.mean(axis=1, keepdims=True)


def _as_large(null: Floats, observed: Floats) -> Floats:
    # At a ceiling many resamples tie with the data, up to rounding.
    return p_value((null >= observed[:, None] - 1e-9).sum(axis=1), null.shape[1])


def _against_braida(braida: Floats, best: Floats, observed: Scores, again: Scores) -> Floats:
    """The p-value of the shortfall from Braida's prediction.

    Refitting that model to every resample would take minutes. It uses the same A and V counts as
    Equation 2, so its predicted errors are taken to vary in proportion to Equation 2's.
    """
    errors = best[:, None] - again.predicted
    predicted = -(best - braida)[:, None] * errors / errors.mean(axis=1, keepdims=True)
    return _as_large(_centred(predicted - again.bias_corrected), braida - observed.bias_corrected)


def _power(observed: Scores, best: Floats, detectable: Floats) -> NDArray[np.str_]:
    """Say where the test would miss even a subject who used only their better sense."""
    alone = np.maximum(observed.audio, observed.visual)
    weak = observed.predicted - alone <= np.maximum(detectable, 1)
    at_ceiling = 100 * alone >= CEILING * best
    return np.select(
        [weak & at_ceiling, weak], ["no power: ceiling", "no power: too few trials"], "ok"
    )
