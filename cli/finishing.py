"""The end of an analysis command: write the results, summarise them, say where they are."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import typer
import xarray as xr

from .. import datasets, report

# The files to open first, of which a study names the first three that it has.
FIRST_FILES = {
    "report.html": "findings, figures and methods",
    "integration.csv": "each subject's efficiency",
    "contrasts.csv": "every comparison",
    "summary.csv": "each subject's scores",
    "fits.csv": "each subject's scores",
    "confusions.csv": "what was answered for each phoneme",
    "similarities.csv": "each cell of each matrix",
}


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
    if folder != output:
        typer.echo(f"\n{output} holds the results of another kind of analysis, which are kept.")
    names = {path.name for path in written}
    first = [name for name in FIRST_FILES if name in names][:3]
    typer.echo(f"\nWrote {len(written)} files to {folder}. Open first:")
    for name in first:
        path = (folder / name).absolute() if name == "report.html" else folder / name
        typer.echo(f"  {path}  ({FIRST_FILES[name]})")
