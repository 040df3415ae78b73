"""Findings on audiovisual integration (Iverson 2002)."""

import math

import xarray as xr

from ... import datasets
from ..wording import Finding, counted, decimal, listed, points

MOST_CONDITIONS = 3


def predicted_conditions(study: xr.DataTree) -> list[str]:
    """The audiovisual conditions that have a prediction."""
    if "integration_group" not in study.children:
        return []
    group = datasets.results(study, "integration_group")
    return group["condition"].values[group["subjects"].values > 0].tolist()


def integration_findings(study: xr.DataTree) -> list[Finding]:
    """For each audiovisual condition, how good the prediction was and who fell short of it."""
    conditions, found = predicted_conditions(study), []
    for condition in conditions[:MOST_CONDITIONS]:
        each = datasets.results(study, "integration").sel(condition=condition)
        found += [_prediction(study, each, condition), _poor_integrators(each, condition)]
    if others := conditions[MOST_CONDITIONS:]:
        found.append(Finding(f"The predictions for {listed(others)} are in integration.csv."))
    return found


def _prediction(study: xr.DataTree, each: xr.Dataset, condition: str) -> Finding:
    group = datasets.results(study, "integration_group").sel(condition=condition)
    predicted, obtained, corrected = (
        float(each[name].where(each["present"]).mean())
        for name in ("predicted", "obtained", "bias_corrected")
    )

    def shortfall(name: str, p: float = math.nan) -> str:
        mean, low, high = (float(group[name + end]) for end in ("", "_low", "_high"))
        return points(mean, low, high, p)

    evidence = f"That is a shortfall of {shortfall('shortfall', float(group['p_holm']))}."
    if group["braida_shortfall"].notnull():
        evidence += (
            " Equation 2 is stricter than an ideal observer; from Braida's ideal observer "
            f"the shortfall is {shortfall('braida_shortfall')}."
        )
    objective = datasets.provenance(study)["options"]["objective"]
    agreement = datasets.results(study, "agreement").sel(condition=condition, objective=objective)
    if not math.isnan(r := float(agreement["r"].sel(comparison="predicted - obtained"))):
        evidence += f" Predicted and obtained scores correlate at r = {decimal(r, 2)}."
    return Finding(
        f"Choice Theory predicts {predicted:.1f}% correct in {condition}; subjects got "
        f"{obtained:.1f}%, or {corrected:.1f}% without their response biases.",
        evidence,
    )


def _poor_integrators(each: xr.Dataset, condition: str) -> Finding:
    if not (tested := int(each["tested"].sum())):
        too_few = "There are too few resamples for any to survive Holm's adjustment."
        reason = too_few if each["p_value"].count() else ""
        return Finding(f"No subject could be tested for poor integration in {condition}.", reason)
    poor = each["subject"].values[each["poor_integrator"].values.astype(bool)]
    rule = "short of both Equation 2 and Braida's prediction, after Holm's adjustment."
    among = f"{counted(tested, 'subject')} integrated poorly in {condition}"
    if len(poor):
        return Finding(f"{len(poor):,} of {among}: {listed(poor)}.", f"Each fell {rule}")
    evidence = f"Nobody fell {rule}"
    if powerless := int(each["powerless"].sum()):
        evidence += f" For {counted(powerless, 'subject')} the test has no power."
    who = "the subject" if tested == 1 else f"any of {tested:,} subjects"
    return Finding(f"There is no evidence that {who} integrated poorly in {condition}.", evidence)
