"""What ``misheard confusions`` prints."""

import xarray as xr

from ... import datasets, report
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
    fits = datasets.results(study, "fits")
    columns = {
        "subjects": fits["present"].sum("subject"),
        "% correct": fits["percent_correct"].mean("subject").round(1),
        "bias-corrected": fits["bias_corrected"].mean("subject").round(1),
        "r²": fits["r_squared"].mean("subject").round(3),
    }
    return by_condition(columns, "fits.csv")


def _prediction_lines(study: xr.DataTree) -> list[str]:
    headings = {"obtained": "obtained", "predicted": "Equation 2"}
    headings |= {rival: rival.title() for rival in ("braida", "massaro", "blamey")}
    each = datasets.results(study, "integration")
    columns = {"subjects": each["present"].sum("subject")}
    columns |= {heading: each[name].mean("subject").round(1) for name, heading in headings.items()}
    return [
        "Audiovisual percent correct, and its predictions:",
        *by_condition(columns, "integration.csv"),
    ]
