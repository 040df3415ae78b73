"""The choice model's part of a study: its groups, and the notes that its reader needs."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ...datasets.study.counts import Source
from ..choice.choice import MATRICES
from ..choice.choice_fitting import OBJECTIVES, Objective
from ..choice.goodness_of_fit import fit_p_values
from ..core.counts import as_squares
from ..core.parallel import map_blocks
from ..core.pvalues import ALPHA, holm
from ..integration.audiovisual import Case, Scores, find_cases, score
from ..integration.group import agreement, efficiency_by_group
from ..integration.modalities import Triple

Groups = dict[str, xr.Dataset]


def fit_groups(
    counts: xr.DataArray, fits: xr.Dataset, penalty: float, resample: bool, seed: int, client: Any
) -> Groups:
    """``fits`` and ``similarities``, from the result of `fit_choice`."""
    cells = fits[[*MATRICES, "bias"]].reindex(response=counts["response"].values)
    cells = cells.assign(count=counts, in_fit=cells["similarity"].notnull())

    p = xr.full_like(fits["g_squared"], np.nan)
    if Source.of(counts).independent:
        p = p.copy(data=fit_p_values(counts, penalty, resample, seed, client))
    each = fits.drop_dims(["stimulus", "response"]).assign(
        present=fits["status"] != "no trials", p_value=p, p_holm=p.copy(data=holm(p))
    )
    return {"fits": each.assign(misfit=each["p_holm"] < ALPHA), "similarities": cells}


def integration_groups(
    counts: xr.DataArray, triples: list[Triple], tests: xr.Dataset, seed: int, client: Any
) -> Groups:
    """``integration``, ``integration_group`` and ``agreement``, from `assess_integration`."""
    of_group = {name: name[6:] for name in map(str, tests) if name.startswith("group_")}
    each = tests.drop_vars([*of_group, "null_distribution"])
    both = _under_both_objectives(counts, triples, client)
    compared = each[["obtained", "braida", "massaro", "blamey"]].expand_dims(both.coords)
    groups = {
        "integration": each.assign(
            {f"{name}_by_objective": scores for name, scores in both.items()}
            | {"present": each["predicted"].notnull()}
        ),
        "integration_group": tests[list(of_group)].rename_vars(of_group),
        "agreement": agreement(compared.assign(both.data_vars)),
    }
    if "group" in tests.coords:
        groups["efficiency_by_group"] = efficiency_by_group(tests, seed)
    # A group shares the study's conditions, so those that are not AV stay empty.
    empty = {"status": "", "present": False, "poor_integrator": False}
    empty |= {"tested": False, "powerless": False}
    empty |= {"subjects": 0, "poor_integrators": 0}
    conditions = {"condition": counts["condition"].values}
    return {
        name: group.reset_coords(drop=True).reindex(conditions, fill_value=empty)
        for name, group in groups.items()
    }


def _under_both_objectives(counts: xr.DataArray, triples: list[Triple], client: Any) -> xr.Dataset:
    cases, status = find_cases(counts, triples)
    predicted, corrected = np.full((2, len(OBJECTIVES), *status.shape), np.nan)
    for k, objective in enumerate(OBJECTIVES):
        found = map_blocks(partial(_own_scores, objective), cases, client=client)
        for case, scores in zip(cases, found, strict=True):
            predicted[k, case.subject, case.level] = scores.predicted
            corrected[k, case.subject, case.level] = scores.bias_corrected
    dims = ("objective", "subject", "condition")
    return xr.Dataset(
        {"predicted": (dims, predicted), "bias_corrected": (dims, corrected)},
        {"objective": list(OBJECTIVES)},
    )


def _own_scores(objective: Objective, case: Case) -> Scores:
    return score(case, case.counts, objective)


def fit_notes(counts: xr.DataArray, fits: xr.Dataset) -> list[str]:
    """Which fits failed, and what the counts' origin means for the rest."""
    notes = [f"Fit: {line}" for line in _reasons(fits["status"], apart_from={"ok", "no trials"})]
    if Source.of(counts).from_sentences:
        return [
            *notes,
            "These counts come from sentences. The fits count deletions as errors and leave "
            "insertions out. Phonemes in a sentence are not independent, so G² has no p-value. "
            "If the counts were aligned, the similarities partly reflect the cost table.",
        ]
    total = counts.sum(["subject", "condition"])
    shown = total["stimulus"].values[total.any("response").values]
    given = set(total["response"].values[total.any("stimulus").values])
    if never := [str(label) for label in shown if label not in given]:
        notes.append(
            f"Never given as a response, so never correct: {_some(never)}. If such a stimulus has "
            "no right answer, as a McGurk stimulus has none, the matrices that hold it are not "
            "square, and their scores and fits mean little."
        )
    return notes


def integration_notes(counts: xr.DataArray, triples: list[Triple], tests: xr.Dataset) -> list[str]:
    """Which conditions were matched, who lacks a stimulus, and whose result is missing."""
    names = [f"'{condition}'" for condition in counts.get_index("condition")]
    matches = [f"{names[both]} from {names[a]} and {names[v]}" for a, v, both in triples]
    notes = [f"Predicting {_some(matches, '; ')}."]
    # Sentences hold whichever phonemes they happen to, so a gap there is no news.
    if not Source.of(counts).from_sentences and (gaps := _missing_stimuli(counts, triples)):
        notes.append(
            f"Stimuli without trials: {_some(gaps, '; ')}. Such a subject's prediction uses the "
            "stimuli that A, V and AV have in common. If none should be missing, check the "
            "spelling and case of the labels."
        )
    return notes + [f"Integration: {line}" for line in _reasons(tests["status"], apart_from={"ok"})]


def _missing_stimuli(counts: xr.DataArray, triples: list[Triple]) -> list[str]:
    shown = (as_squares(counts).trials > 0)[:, np.array(triples)]
    complete = (shown.sum(axis=-1, keepdims=True) > 0).min(axis=-2, keepdims=True)
    subjects, conditions, stimuli = (counts[dim].values for dim in counts.dims[:3])
    gaps = np.argwhere(complete & shown.any(axis=-2, keepdims=True) & ~shown)
    return list(
        dict.fromkeys(
            f"'{stimuli[stimulus]}' for {subjects[subject]} in {conditions[triples[level][sense]]}"
            for subject, level, sense, stimulus in gaps
        )
    )


def _reasons(status: xr.DataArray, apart_from: set[str]) -> list[str]:
    """A line for each status of a subject × condition, with some of those that have it."""
    subjects, conditions = status["subject"].values, status["condition"].values
    lines = []
    for reason in sorted(set(status.values.flat) - apart_from):
        who = [f"{subjects[s]} in {conditions[c]}" for s, c in np.argwhere(status.values == reason)]
        lines.append(f"{reason} ({_some(who, '; ')}).")
    return lines


def _some(items: list[str], separator: str = ", ") -> str:
    return separator.join(items[:4]) + (f" and {len(items) - 4} more" if len(items) > 4 else "")
