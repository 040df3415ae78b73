"""The end of an analysis command: write the results, summarise them, say where they are."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import typer
import xarray as xr

from .. import datasets, report


def finish(
    study: xr.DataTree,
    print_summary: Callable[[xr.DataTree], None],
    output: Path,
    *,
    inputs: Iterable[Path],
    no_report: bool,
    extra: Mapping[str, Any] | None = None,
) -> None:
    """Write the study, its tables, any `extra` files and the report into `output`."""
    files = {**(extra or {}), **({} if no_report else report.render(study))}
    written = datasets.write_results(study, output, inputs=inputs, extra=files)
    folder = written[0].parent
    # Printing fails when its reader has gone, as with `| head`; by then the results are safe.
    print_summary(study)
    names = dict.fromkeys(
        path.name if path.parent == folder else f"{path.parent.name}/" for path in written
    )
    if folder != output:
        typer.echo(f"\n{output} holds the results of another kind of analysis, which are kept.")
    typer.echo(f"\nWrote to {folder}: {', '.join(names)}")
    if not no_report:
        typer.echo(f"Report: {(folder / 'report.html').absolute()}")
