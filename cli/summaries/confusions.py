"""What ``misheard confusions`` prints."""

import xarray as xr

from ... import datasets, report
from ...report.scores import cells_by_group
from .information import information_lines
from .printing import by_condition, print_sections, wrapped


def print_summary(study: xr.DataTree) -> None:
    """Print how the input was read, the means in each condition, and the findings."""
    record = datasets.provenance(study)
    objective = record["options"]["objective"]
    print_sections(
        wrapped(record["notes"]),
        [f"Choice model, fitted by {objective} (means over subjects):", *_fit_lines(study)],
        information_lines(study),
        _prediction_lines(study) if "integration" in study.children else [],
        wrapped(report.findings(study)),
    )


def _fit_lines(study: xr.DataTree) -> list[str]:
    fits = cells_by_group(study)
    columns = {
        "subjects": fits["percent_correct"].count("subject"),
        "% correct": fits["percent_correct"].mean("subject").round(1),
        "bias-corrected": fits["bias_corrected"].mean("subject").round(1),
        "r²": fits["r_squared"].mean("subject").round(3),
    }
    return by_condition(columns, "fits.csv")


def _prediction_lines(study: xr.DataTree) -> list[str]:
    headings = {"obtained": "obtained", "predicted": "Equation 2"}
    headings |= {"braida": "Braida", "massaro": "Massaro", "blamey": "prob. summation"}
    each = datasets.results(study, "integration")
    columns = {"subjects": each["present"].sum("subject")}
    columns |= {heading: each[name].mean("subject").round(1) for name, heading in headings.items()}
    lines = [
        "Audiovisual percent correct, and its predictions:",
        *by_condition(columns, "integration.csv"),
    ]
    if "efficiency" not in each or not each["efficiency"].count():
        return lines
    group = datasets.results(study, "integration_group")
    headings = {"efficiency": "efficiency", "efficiency_low": "95% from", "efficiency_high": "to"}
    headings["ideal_efficiency"] = "ideal observer"
    columns = {"subjects": each["efficiency"].count("subject")}
    columns |= {heading: group[name].round(2) for name, heading in headings.items()}
    table = by_condition(columns, "integration_group.csv")
    return ["Efficiency of integration (1 is Equation 2):", *table, "", *lines]
