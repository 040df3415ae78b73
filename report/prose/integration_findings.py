"""Findings on audiovisual integration (Iverson 2002)."""

import math

import xarray as xr

from ... import datasets
from ..wording import Finding, bracketed, counted, decimal, holm, listed, points

MOST_CONDITIONS = 3


def predicted_conditions(study: xr.DataTree) -> list[str]:
    """The audiovisual conditions that have a prediction."""
    if "integration_group" not in study.children:
        return []
    group = datasets.results(study, "integration_group")
    return group["condition"].values[group["subjects"].values > 0].tolist()


def predictions(study: xr.DataTree) -> list[str]:
    """The names of the audiovisual matrices that are predicted for some subject."""
    if "predicted_confusions" not in study.children:
        return []
    present = datasets.results(study, "predicted_confusions")["present"]
    return present["prediction"].values[present.any(["subject", "stimulus", "response"])].tolist()


def integration_findings(study: xr.DataTree) -> list[Finding]:
    """For each audiovisual condition: how well subjects integrated, and who did so poorly."""
    conditions, found, details = predicted_conditions(study), [], []
    if not conditions:
        return [_unchecked(study, name) for name in predictions(study)[:MOST_CONDITIONS]]
    for condition in conditions[:MOST_CONDITIONS]:
        each = datasets.results(study, "integration").sel(condition=condition)
        found += _efficiency(study, each, condition)
        found.append(_poor_integrators(each, condition))
        details.append(_prediction(study, each, condition))
    found += details
    if others := conditions[MOST_CONDITIONS:]:
        found.append(Finding(f"The predictions for {listed(others)} are in integration.csv."))
    return found


def _unchecked(study: xr.DataTree, name: str) -> Finding:
    cells = datasets.results(study, "predicted_confusions")["predicted"].sel(prediction=name)
    correct = cells.where(cells["stimulus"] == cells["response"]).mean(["stimulus", "response"])
    return Finding(
        f"From {name}, Choice Theory predicts {float(correct.mean()):.1%} correct with both "
        "senses.",
        "The predicted matrices are in predicted_confusions.csv.",
    )


def _efficiency(study: xr.DataTree, each: xr.Dataset, condition: str) -> list[Finding]:
    # A study from release 0.1.0 has no efficiency.
    if "efficiency" not in each or not (n := int(each["efficiency"].count())):
        return []
    group = datasets.results(study, "integration_group").sel(condition=condition)
    evidence = (
        "An efficiency of 1 is what Equation 2 of Iverson (2002) predicts from each sense alone"
    )
    if p := holm(float(group["p_holm"])):
        evidence += f" (test for a lower mean: {p})"
    if not math.isnan(ideal := float(group["ideal_efficiency"])):
        evidence += f". An ideal observer with the same senses would have {decimal(ideal, 2)}"
    if "efficiency_by_group" in study.children:
        groups = datasets.results(study, "efficiency_by_group").sel(condition=condition)
        means = [
            f"{_with_interval(groups.sel(subject_group=name))} in {name}"
            for name in groups["subject_group"].values[groups["subjects"].values > 0]
        ]
        evidence += f". By group, the mean was {listed(means, 4)}"
    if n == 1:
        alone = each.isel(subject=int(each["efficiency"].notnull().values.argmax()))
        claim = f"was {_with_interval(alone)}"
    else:
        claim = f"averaged {_with_interval(group)}"
    return [Finding(f"The efficiency of integration in {condition} {claim}.", f"{evidence}.")]


def _with_interval(row: xr.Dataset) -> str:
    mean, low, high = (float(row[f"efficiency{end}"]) for end in ("", "_low", "_high"))
    interval = "" if math.isnan(low) else f"95% interval {decimal(low, 2)} to {decimal(high, 2)}"
    return decimal(mean, 2) + bracketed(interval)


def _prediction(study: xr.DataTree, each: xr.Dataset, condition: str) -> Finding:
    group = datasets.results(study, "integration_group").sel(condition=condition)
    predicted, obtained, corrected = (
        float(each[name].where(each["present"]).mean())
        for name in ("predicted", "obtained", "bias_corrected")
    )

    def shortfall(name: str, p: float = math.nan) -> str:
        mean, low, high = (float(group[name + end]) for end in ("", "_low", "_high"))
        return points(mean, low, high, p)

    # The p-value is the efficiency's, in a study that has one.
    p = math.nan if "efficiency" in group else float(group["p_holm"])
    evidence = f"That is a shortfall of {shortfall('shortfall', p)}."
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
        too_few = "There are too few resamples to test so many subjects."
        reason = too_few if each["p_value"].count() else ""
        return Finding(f"No subject could be tested for poor integration in {condition}.", reason)
    poor = each["subject"].values[each["poor_integrator"].values.astype(bool)]
    rule = "short of Braida's ideal observer, allowing for the number of subjects tested."
    among = f"{counted(tested, 'subject')} integrated poorly in {condition}"
    if len(poor):
        return Finding(f"{len(poor):,} of {among}: {listed(poor)}.", f"Each fell {rule}")
    evidence = f"Nobody fell {rule}"
    if powerless := int(each["powerless"].sum()):
        evidence += f" For {counted(powerless, 'subject')} the test has no power."
    who = "the subject" if tested == 1 else f"any of {tested:,} subjects"
    return Finding(f"There is no evidence that {who} integrated poorly in {condition}.", evidence)
