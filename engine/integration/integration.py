"""Is a subject's shortfall from Equation 2 of Iverson (2002) real, or measurement noise?"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from ...datasets.study.counts import Source
from ...lexicon import MisheardError
from ..choice.choice_fitting import Objective, check_objective
from ..core.arrays import proportions
from ..core.counts import counts_of, with_design
from ..core.parallel import Seed, check_resamples, map_blocks, seed_of
from ..core.pvalues import ALPHA, holm
from . import rivals
from .audiovisual import Case, find_cases, score
from .bootstrap import Inference, bootstrap
from .group import group_statistics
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
    for case, found in zip(cases, estimates, strict=True):
        for name, value in found._asdict().items():
            columns[name][case.subject, case.level] = value
    if not Source.of(counts).sized:
        columns["trials"][:] = np.nan

    samplers = []
    for case, sampler in zip(cases, _samplers(data, cases, triples, n_resamples), strict=True):
        if isinstance(sampler, str):
            status[case.subject, case.level] = f"not tested: {sampler}"
        else:
            samplers.append(sampler)
    if samplers:
        tested = tuple(np.transpose([(one.case.subject, one.case.level) for one in samplers]))
        known = {name: columns[name][tested] for name in _Estimates._fields}
        inference = bootstrap(samplers, known, objective, n_resamples, seed, client)
        for name, values in inference._asdict().items():
            columns[name][tested] = values

    columns["p_holm"] = holm(columns["p_value"])
    columns["braida_p_holm"] = holm(columns["braida_p_value"])
    columns["poor_integrator"] = (columns["p_holm"] < ALPHA) & (columns["braida_p_holm"] < ALPHA)
    has_p = ~np.isnan(columns["p_value"])
    columns["tested"] = has_p & (has_p.sum() / (1 + n_resamples) < ALPHA)
    group = group_statistics(columns, seed)
    del columns["excess"]

    dims = ("subject", "condition", "resample")
    design = counts.isel(condition=[triple.audiovisual for triple in triples]).coords
    return xr.Dataset(
        {name: (dims[: values.ndim], values) for name, values in columns.items()}
        | {f"group_{name}": ("condition", values) for name, values in group.items()},
        {name: label.variable for name, label in design.items() if set(label.dims) <= set(dims)},
        {"objective": objective},
    )


class _Estimates(NamedTuple):
    trials: float
    obtained: float
    predicted: float
    bias_corrected: float
    shortfall: float
    braida: float
    braida_cautious: float
    massaro: float
    blamey: float


def _estimate(objective: Objective, case: Case) -> _Estimates:
    scores = score(case, case.counts, objective)
    # A space squeezed into too few dimensions predicts too much, so no verdict rests on 3 alone.
    braida = [rivals.braida(case, dimensions) for dimensions in (3, 6)]
    return _Estimates(
        trials=case.trials,
        obtained=100 * np.trace(case.counts[2]) / case.trials,
        predicted=float(scores.predicted),
        bias_corrected=float(scores.bias_corrected),
        shortfall=float(scores.shortfall),
        braida=braida[0],
        braida_cautious=min(braida),
        massaro=rivals.massaro(case),
        blamey=rivals.blamey(case),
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
        return [TrialSampler(case, proportions(case.counts)) for case in cases]
    if not isinstance(data, xr.DataTree) or "trials" not in data.children:
        return ["counts from sentences need the whole study of them"] * len(cases)
    too_few = f"fewer than {MIN_SENTENCES} sentences in a condition"
    return [
        sampler if min(sampler.n_sentences) >= MIN_SENTENCES else too_few
        for sampler in sentence_samplers(data, cases, triples)
    ]
