"""How well each subject integrates, measured against Equation 2 of Iverson (2002)."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from ...datasets.study.counts import Source
from ...lexicon import MisheardError
from ..choice.choice_fitting import Objective, check_objective
from ..core.arrays import Floats
from ..core.counts import counts_of, with_design
from ..core.parallel import Seed, check_resamples, map_blocks, seed_of
from ..core.pvalues import ALPHA, holm
from . import rivals
from .audiovisual import Case, find_cases, score
from .bootstrap import EFFICIENCIES, Inference, bootstrap
from .group import group_statistics, peer_p_values, subject_groups
from .modalities import Triple, find_triples
from .samplers import Sampler, TrialSampler, sentence_samplers

MIN_SENTENCES = 10
MAX_NULL_VALUES = 20_000_000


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
    """Measure each subject's efficiency of integration, and find the poor integrators.

    Efficiency is the power e in ``similarity_AV = (similarity_A * similarity_V) ** e``, so 1 is
    Equation 2 of Iverson (2002). It and its interval come from simulating listeners who hear, see
    and lapse as the subject does. Equation 2 asks more than an ideal observer achieves, so a
    ``poor_integrator`` is one who falls short of Braida's (1991) ideal observer. That test, or
    Crawford and Howell's against the subject's peers, must also survive Holm's adjustment.

    Parameters
    ----------
    counts
        Subject × condition × stimulus × response; subject is optional. For counts from
        sentences give the whole study, so that sentences can be resampled.
    n_resamples
        Simulations of Equation 2 for each subject. Each other efficiency has a tenth as many, and
        at least 100; large matrices have fewer. With 0 there are no intervals or tests.
    rng
        A seed or a NumPy generator.
    objective
        The fit behind the scores and the shortfall's interval. Efficiency and p-values always
        rest on the likelihood.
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
    labelled = with_design(counts)
    triples = find_triples(labelled, audio, visual, audiovisual)
    if not triples:
        raise MisheardError(
            "A prediction needs the conditions A, V and AV, but these are "
            f"{'; '.join(map(str, labelled.get_index('condition')[:20]))}. Name the three with "
            "audio=, visual= and audiovisual=."
        )
    result = assess_integration(counts, triples, objective, n_resamples, seed_of(rng), client)
    alone = {"condition": len(triples) == 1, "subject": "subject" not in counts_of(counts).dims}
    return result.squeeze([dim for dim in alone if alone[dim]])


def assess_integration(
    data: xr.DataArray | xr.DataTree,
    triples: list[Triple],
    objective: Objective,
    n_resamples: int,
    seed: int,
    client: Any,
) -> xr.Dataset:
    """`integration_test`, always with the dimensions subject and (AV) condition."""
    check_objective(objective)
    check_resamples(n_resamples)
    counts = with_design(data)
    cases, status = find_cases(counts, triples)
    if status.size * n_resamples > MAX_NULL_VALUES:
        raise MisheardError(
            f"{status.size:,} tests of {n_resamples:,} resamples each pass the limit of "
            f"{MAX_NULL_VALUES:,} in all. Use at most {MAX_NULL_VALUES // status.size:,} resamples."
        )
    columns: dict[str, Any] = {
        name: np.full(status.shape, np.nan) for name in _Estimates._fields + Inference._fields
    }
    columns |= {
        "status": status,
        "powerless": np.zeros(status.shape, bool),
        "null_distribution": np.full((*status.shape, n_resamples), np.nan),
    }

    estimates = map_blocks(partial(_estimate, objective), cases, label="Predicting", client=client)
    _fill(columns, cases, estimates)
    if not Source.of(counts).sized:
        columns["trials"][:] = np.nan

    tasks = []
    samplers = _samplers(data, cases, triples, n_resamples)
    for case, found, sampler in zip(cases, estimates, samplers, strict=True):
        if isinstance(sampler, str):
            status[case.subject, case.level] = f"not tested: {sampler}"
        else:
            tasks.append((sampler, found.shortfall, found.braida_cautious))
    work = partial(bootstrap, objective, n_resamples, seed)
    inferences = map_blocks(work, tasks, label="Resampling", client=client)
    _fill(columns, [task[0].case for task in tasks], inferences)

    columns["blamey"] = columns["probability_summation"]
    columns["p_holm"] = holm(columns["p_value"])
    columns |= _verdicts(columns["efficiency"], columns["braida_p_value"], subject_groups(counts))
    group = group_statistics(columns, seed)

    dims = ("subject", "condition", "resample")
    design = counts.isel(condition=[triple.audiovisual for triple in triples]).coords
    return xr.Dataset(
        {name: (dims[: values.ndim], values) for name, values in columns.items()}
        | {f"group_{name}": ("condition", values) for name, values in group.items()},
        {name: label.variable for name, label in design.items() if set(label.dims) <= set(dims)},
        {"objective": objective},
    )


def _verdicts(efficiency: Floats, ideal_p: Floats, groups: np.ndarray) -> dict[str, Any]:
    """A poor integrator is short of the ideal observer, and stands out after Holm's adjustment."""
    ideal_holm = holm(ideal_p)
    peer_p = peer_p_values(efficiency, groups, impaired=ideal_holm < ALPHA)
    peer_holm = holm(peer_p)
    return {
        "braida_p_holm": ideal_holm,
        "peer_p_value": peer_p,
        "peer_p_holm": peer_holm,
        "poor_integrator": (ideal_p < ALPHA) & (np.fmin(ideal_holm, peer_holm) < ALPHA),
        "tested": ~np.isnan(ideal_p),
    }


def _fill(columns: dict[str, Any], cases: list[Case], results: list[Any]) -> None:
    for case, found in zip(cases, results, strict=True):
        for name, value in found._asdict().items():
            columns[name][case.subject, case.level] = value


class _Estimates(NamedTuple):
    """What needs no resampling. The bootstrap, where there is one, corrects `efficiency`."""

    trials: float
    efficiency: float
    obtained: float
    predicted: float
    bias_corrected: float
    shortfall: float
    braida: float
    braida_cautious: float
    massaro: float
    probability_summation: float


def _estimate(objective: Objective, case: Case) -> _Estimates:
    scores = score(case, case.counts, objective)
    power = float((scores if objective == "likelihood" else score(case, case.counts)).power)
    # A space squeezed into too few dimensions predicts too much, so no verdict rests on 3 alone.
    braida = [rivals.braida(case, dimensions) for dimensions in (3, 6)]
    return _Estimates(
        trials=case.trials,
        efficiency=np.nan if case.flawless or power > EFFICIENCIES[-1] else power,
        obtained=100 * np.trace(case.counts[2]) / case.trials,
        predicted=float(scores.predicted),
        bias_corrected=float(scores.bias_corrected),
        shortfall=float(scores.shortfall),
        braida=braida[0],
        braida_cautious=min(braida),
        massaro=rivals.massaro(case),
        probability_summation=rivals.probability_summation(case),
    )


def _samplers(
    data: xr.DataArray | xr.DataTree, cases: list[Case], triples: list[Triple], n_resamples: int
) -> list[Sampler | str]:
    """For each case, how to resample its own data, or why it cannot be tested."""
    source = Source.of(counts_of(data))
    if not source.sized:
        return ["percentages need a trial count"] * len(cases)
    if not n_resamples:
        return ["no resamples"] * len(cases)
    if source.independent:
        return [TrialSampler(case) for case in cases]
    if not isinstance(data, xr.DataTree) or "trials" not in data.children:
        return ["counts from sentences need the whole study of them"] * len(cases)
    too_few = f"fewer than {MIN_SENTENCES} sentences in a condition"
    return [
        sampler if min(sampler.n_sentences) >= MIN_SENTENCES else too_few
        for sampler in sentence_samplers(data, cases, triples)
    ]
