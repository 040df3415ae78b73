"""The whole analysis of confusion matrices, as one study."""

import math
from typing import Any

import numpy as np
import xarray as xr

from .. import datasets
from .audiovisual import find_cases, score
from .choice import MATRICES, fit_choice
from .choice_fitting import OBJECTIVES, Objective
from .integration import ALPHA, assess_integration
from .integration_group import agreement
from .matrices import with_design
from .modalities import Triple, find_triples
from .parallel import Seed, check_resamples, map_blocks, seed_of
from .pvalues import holm

RESAMPLES = 999


def analyze_confusions(
    counts: xr.DataArray | xr.DataTree,
    *,
    objective: Objective | None = None,
    penalty: float = 1.0,
    n_resamples: int | None = None,
    rng: Seed = None,
    as_published: bool = False,
    audio: str | None = None,
    visual: str | None = None,
    audiovisual: str | None = None,
    client: Any = None,
) -> xr.DataTree:
    """Fit every matrix and, where there are A, V and AV, predict and test integration.

    Parameters
    ----------
    counts
        From `datasets.read_confusions`, or a whole study from `analyze_sentences`.
    objective
        ``"likelihood"`` by default, or ``"correlation"``. See `fit_choice`.
    penalty
        See `fit_choice`. Predictions and their tests always have the default penalty.
    n_resamples
        By default 999, or more where so many subjects are tested that Holm's adjustment needs it.
    as_published
        Make the correlation the default objective, as in Iverson (2002).
    rng, audio, visual, audiovisual, client
        See `integration_test`.

    Returns
    -------
    xarray.DataTree
        The groups ``fits`` and ``similarities``; with A, V and AV, also ``integration``,
        ``integration_group`` and ``agreement``.

    Examples
    --------
    >>> from misheard import datasets, engine
    >>> study = analyze_confusions(engine.simulate_listeners(3, rng=0).counts, n_resamples=99)
    >>> datasets.table(study, "integration")["subject"].tolist()
    ['S1', 'S2', 'S3']
    """
    data, counts = counts, with_design(counts)
    objective = objective or ("correlation" if as_published else "likelihood")
    triples, seed = find_triples(counts, audio, visual, audiovisual), seed_of(rng)
    if n_resamples is None:
        n_resamples = max(
            RESAMPLES, min(_needed(counts.sizes["subject"] * len(triples)) * 3 // 2, 9999)
        )
    check_resamples(n_resamples)

    fits = fit_choice(counts, objective=objective, penalty=penalty, client=client)
    groups = _fit_groups(counts, fits, objective)
    notes = counts.attrs.get("notes", "").splitlines() + _fit_notes(counts, fits)
    if triples:
        tests = assess_integration(data, triples, objective, n_resamples, seed, client)
        notes += _integration_notes(counts, triples, tests, n_resamples)
        if tests["predicted"].notnull().any():
            groups |= _integration_groups(counts, triples, tests, client)
    elif counts.sizes["condition"] > 2:
        notes.append(
            "No audiovisual prediction was made, as no conditions were recognised as matching A, V "
            "and AV. If there are some, name them with --audio, --visual and --audiovisual."
        )

    options = {
        "objective": objective,
        "penalty": penalty,
        "n_resamples": n_resamples,
        "seed": seed,
        "as_published": as_published,
    }
    return datasets.build_study(counts, groups, analysis="confusions", options=options, notes=notes)


def _needed(n_tests: int) -> int:
    """The fewest resamples with which the smallest p-value survives Holm's adjustment."""
    return math.ceil(n_tests / ALPHA)


def _fit_groups(
    counts: xr.DataArray, fits: xr.Dataset, objective: Objective
) -> dict[str, xr.Dataset]:
    from scipy.special import chdtrc

    cells = fits[[*MATRICES, "bias"]].reindex(response=counts["response"].values)
    cells = cells.assign(count=counts, in_fit=cells["similarity"].notnull())
    each = fits.drop_dims(["stimulus", "response"])
    each["present"] = each["status"] != "no trials"
    if objective == "likelihood" and counts.attrs.get("source") not in (
        "alignments",
        "percentages",
    ):
        # The chi-squared distribution is no guide to G² where many cells are nearly empty.
        expected = cells["fitted"] * counts.where(cells["in_fit"]).sum("response")
        full = (expected >= 1).sum(["stimulus", "response"]) >= 0.8 * each["stimuli"] ** 2
        each["p_value"] = chdtrc(each["df"].where(full & (each["df"] > 0)), each["g_squared"])
    else:
        each["p_value"] = xr.full_like(each["g_squared"], np.nan)
    each["p_holm"] = each["p_value"].copy(data=holm(each["p_value"]))
    return {"fits": each, "similarities": cells}


def _integration_groups(
    counts: xr.DataArray, triples: list[Triple], tests: xr.Dataset, client: Any
) -> dict[str, xr.Dataset]:
    cases, _ = find_cases(counts, triples)
    by_objective = np.full((2, len(OBJECTIVES), *tests["predicted"].shape), np.nan)
    for case, scores in zip(cases, map_blocks(_both_objectives, cases, client=client), strict=True):
        by_objective[..., case.subject, case.level] = scores
    dims, objectives = ("objective", "subject", "condition"), {"objective": list(OBJECTIVES)}
    predicted, corrected = (xr.Variable(dims, values) for values in by_objective)

    group = {
        name: str(name).removeprefix("group_") for name in tests if str(name).startswith("group_")
    }
    each = tests.drop_vars([*group, "null_distribution"]).assign_coords(objectives)
    compared = each.drop_vars(["status", "poor_integrator"]).assign(
        predicted=predicted, bias_corrected=corrected
    )
    groups = {
        "integration": each.assign(
            present=each["predicted"].notnull(),
            predicted_by_objective=predicted,
            bias_corrected_by_objective=corrected,
        ),
        "integration_group": tests[list(group)].rename_vars(group),
        "agreement": agreement(compared.broadcast_like(compared["predicted"])),
    }
    # A group shares the study's conditions, so those that are not AV stay empty.
    empty = {
        "status": "",
        "present": False,
        "poor_integrator": False,
        "subjects": 0,
        "poor_integrators": 0,
    }
    return {
        name: results.reset_coords(drop=True).reindex(
            condition=counts["condition"].values, fill_value=empty
        )
        for name, results in groups.items()
    }


def _both_objectives(case: Any) -> list[list[Any]]:
    scores = [score(case, case.counts, objective) for objective in OBJECTIVES]
    return [[one.predicted for one in scores], [one.bias_corrected for one in scores]]


def _fit_notes(counts: xr.DataArray, fits: xr.Dataset) -> list[str]:
    notes = []
    status = fits["status"].to_series()
    for reason, matrices in status[~status.isin(["ok", "no trials"])].groupby(status):
        subject, condition = matrices.index[0]
        notes.append(f"{len(matrices)} of the fits, such as {subject} in {condition}: {reason}.")
    if counts.attrs.get("source") == "alignments":
        return [
            *notes,
            "These counts come from alignments. Deletions count as errors and insertions are left "
            "out. Phonemes in a sentence are not independent, so G² has no p-value. The "
            "similarities partly reflect the alignment's cost table.",
        ]
    total = counts.sum(["subject", "condition"])
    shown, given = total.sum("response").to_series(), total.sum("stimulus").to_series()
    if never := [str(label) for label in shown.index[shown > 0] if not given.get(label, 0)]:
        notes.append(
            f"Never given as a response, so never correct: {', '.join(never[:10])}. If such a "
            "stimulus has no right answer, as a McGurk stimulus has none, the matrices that hold "
            "it are not square and their scores and fits mean little."
        )
    return notes


def _integration_notes(
    counts: xr.DataArray, triples: list[Triple], tests: xr.Dataset, n_resamples: int
) -> list[str]:
    conditions = counts.get_index("condition")
    notes = [
        "{2} is predicted from {0} and {1}.".format(*(f"'{conditions[at]}'" for at in triple))
        for triple in triples
    ]
    status = tests["status"].to_series()
    for reason, cases in status[status != "ok"].groupby(status):
        subjects = cases.index.unique("subject").astype(str)
        listed = ", ".join(subjects[:5]) + f" and {len(subjects) - 5} more" * (len(subjects) > 5)
        notes.append(f"Integration of {listed}: {reason}.")
    if n_resamples < (needed := _needed(int(tests["p_value"].count()))):
        notes.append(
            f"With {n_resamples} resamples no p-value can survive Holm's adjustment, so nobody "
            f"can be called a poor integrator. Use --resamples {needed} or more."
        )
    return notes
