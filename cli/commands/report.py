"""``misheard report``."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

EXAMPLE = "Example: misheard report out/study.nc -o report.html"


def report(
    study: Annotated[
        Path, Argument(metavar="STUDY.nc", help="Written by 'sentences' or 'confusions'.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="By default, report.html beside the study."),
    ] = None,
) -> None:
    """Write a study's report: one HTML file that works offline."""
    from ... import datasets
    from ...report import render

    page = render(datasets.open_study(study))["report.html"]
    path = datasets.write_file(output or study.with_name("report.html"), page, inputs=[study])
    typer.echo(f"Report: {path.absolute()}")
