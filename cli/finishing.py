"""The end of an analysis command: write the results, and say where they are."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import typer
import xarray as xr

from .. import datasets


def finish(
    study: xr.DataTree,
    output: Path,
    *,
    inputs: Iterable[Path],
    no_report: bool,
    extra: Mapping[str, Any] | None = None,
) -> None:
    """Write the study, its tables, any `extra` files and the report into `output`."""
    written = datasets.write_results(study, output, inputs=inputs, extra=extra)
    names = [path.name for path in written if path.parent == output]
    typer.echo(f"\nWrote to {output}: {', '.join(names)}")
