"""What ``misheard confusions`` prints."""

import math

import pandas as pd
import typer
import xarray as xr

from .. import datasets
from .contrast_summary import contrast_lines, information_lines

MOST_ROWS = 12


def print_summary(study: xr.DataTree) -> None:
    """Print how the input was read, the mean fit in each condition, and the integration tests."""
    record = datasets.provenance(study)
    for note in record["notes"]:
        typer.echo(note)
    objective = record["options"]["objective"]
    typer.echo(f"\nChoice model, fitted by {objective}; means over subjects:")
    _print_fits(datasets.results(study, "fits"))
    typer.echo("\n".join(["", *information_lines(study), *contrast_lines(study)]))
    if "integration" in study.children:
        group = datasets.results(study, "integration_group")
        for condition in group["condition"].values[group["subjects"].values > 0][:MOST_ROWS]:
            _print_integration(study, condition, objective)


def _print_fits(fits: xr.Dataset) -> None:
    rows = fits.to_dataframe().query("present").groupby("condition", sort=False)
    means = (
        pd.DataFrame(
            {
                "subjects": rows.size(),
                "% correct": rows["percent_correct"].mean().round(1),
                "bias-corrected": rows["bias_corrected"].mean().round(1),
                "r²": rows["r_squared"].mean().round(3),
            }
        )
        .reindex(fits["condition"].values)
        .dropna(how="all")
        .astype({"subjects": int})
    )
    typer.echo(means[:MOST_ROWS].reset_index().to_string(index=False, na_rep="-"))
    if len(means) > MOST_ROWS:
        typer.echo(f"The other {len(means) - MOST_ROWS} conditions are in fits.csv.")


def _print_integration(study: xr.DataTree, condition: str, objective: str) -> None:
    each, group, agreement = (
        datasets.results(study, name).sel(condition=condition)
        for name in ("integration", "integration_group", "agreement")
    )
    scores = ("obtained", "bias_corrected", "predicted", "braida", "massaro", "blamey")
    typer.echo(
        "\nIn {}: {:.1f}% correct, and {:.1f}% bias-corrected.\n"
        "  Equation 2 predicts {:.1f}%; Braida {:.1f}%, Massaro {:.1f}%, Blamey {:.1f}%.".format(
            condition, *(float(each[name].mean()) for name in scores)
        )
    )
    r = agreement["r"].sel(objective=objective, comparison="predicted - obtained")
    if not math.isnan(r):
        typer.echo(f"  Across subjects, predicted and obtained scores correlate at r = {r:.2f}.")
    p = "" if math.isnan(group["p_holm"]) else f", p = {group['p_holm']:.2g}"
    typer.echo(f"  Mean shortfall from Equation 2: {_points(group, 'shortfall')}{p}.")
    typer.echo(f"  From Braida's ideal observer: {_points(group, 'braida_shortfall')}.")
    if tested := int(each["p_value"].count()):
        poor = each["subject"].values[each["poor_integrator"].values.astype(bool)]
        typer.echo(
            "  Poor integrators (short of both, after Holm's adjustment): "
            f"{', '.join(map(str, poor)) or 'none'} of {tested} tested."
        )


def _points(group: xr.Dataset, name: str) -> str:
    mean, low, high = (float(group[name + end]) for end in ("", "_low", "_high"))
    interval = "" if math.isnan(low) else f" (95% interval {low:.1f} to {high:.1f})"
    return f"{mean:.1f} points{interval}"
