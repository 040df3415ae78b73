"""What ``misheard confusions`` prints."""

import textwrap

import pandas as pd
import typer
import xarray as xr

from .. import datasets, report
from .information_summary import information_lines

MOST_ROWS = 12
WIDTH = 100


def print_summary(study: xr.DataTree) -> None:
    """Print how the input was read, the means in each condition, and the findings."""
    record = datasets.provenance(study)
    objective = record["options"]["objective"]
    sections = [
        _wrapped(record["notes"]),
        [f"Choice model, fitted by {objective} (means over subjects):", *_fit_lines(study)],
        information_lines(study),
        _prediction_lines(study) if "integration" in study.children else [],
        _wrapped(report.findings(study)),
    ]
    typer.echo("\n\n".join("\n".join(lines) for lines in sections if lines))


def _fit_lines(study: xr.DataTree) -> list[str]:
    fits = datasets.results(study, "fits")
    columns = {
        "subjects": fits["present"].sum("subject"),
        "% correct": fits["percent_correct"].mean("subject").round(1),
        "bias-corrected": fits["bias_corrected"].mean("subject").round(1),
        "r²": fits["r_squared"].mean("subject").round(3),
    }
    return _table(columns, "fits.csv")


def _prediction_lines(study: xr.DataTree) -> list[str]:
    headings = {"obtained": "obtained", "predicted": "Equation 2"}
    headings |= {rival: rival.title() for rival in ("braida", "massaro", "blamey")}
    each = datasets.results(study, "integration")
    columns = {"subjects": each["present"].sum("subject")}
    columns |= {heading: each[name].mean("subject").round(1) for name, heading in headings.items()}
    return [
        "Audiovisual percent correct, and its predictions:",
        *_table(columns, "integration.csv"),
    ]


def _table(columns: dict[str, xr.DataArray], file: str) -> list[str]:
    """A row for each condition that has subjects."""
    rows = pd.DataFrame({heading: values.to_series() for heading, values in columns.items()})
    rows = rows.loc[rows["subjects"] > 0].rename_axis(index=None)
    lines = rows.head(MOST_ROWS).to_string(na_rep="-").splitlines()
    if len(rows) > MOST_ROWS:
        lines.append(f"and {len(rows) - MOST_ROWS} more in {file}")
    return [f"  {line}" for line in lines]


def _wrapped(paragraphs: list[str]) -> list[str]:
    return [textwrap.fill(paragraph, WIDTH, subsequent_indent="  ") for paragraph in paragraphs]
