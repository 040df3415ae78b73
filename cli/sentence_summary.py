"""What ``misheard sentences`` prints."""

import typer
import xarray as xr

from .. import datasets


def print_summary(study: xr.DataTree) -> None:
    """Print how the input was read, the costs, and the main results."""
    for note in datasets.provenance(study)["notes"]:
        typer.echo(note)
    costs = study["costs"].attrs
    typer.echo(f"Costs: {costs['name']}. {costs['about']}")
    typer.echo(datasets.table(study, "tests").to_string(index=False))
