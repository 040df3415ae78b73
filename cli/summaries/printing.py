"""The layout of the commands' printed summaries."""

import textwrap
from collections.abc import Iterable, Mapping

import pandas as pd
import typer
import xarray as xr

MOST_ROWS = 12
WIDTH = 100


def print_sections(*sections: list[str]) -> None:
    """Print lists of lines, with a blank line between them."""
    typer.echo("\n\n".join("\n".join(lines) for lines in sections if lines))


def wrapped(paragraphs: Iterable[str]) -> list[str]:
    """Paragraphs with a hanging indent."""
    return [textwrap.fill(paragraph, WIDTH, subsequent_indent="  ") for paragraph in paragraphs]


def by_condition(columns: Mapping[str, xr.DataArray], file: str) -> list[str]:
    """A table with a row for each condition that has ``subjects``. `file` has the rest."""
    rows = pd.DataFrame({heading: values.to_series() for heading, values in columns.items()})
    rows = rows.loc[rows["subjects"] > 0].rename_axis(index=None)
    lines = rows.head(MOST_ROWS).to_string(na_rep="-").splitlines()
    if len(rows) > MOST_ROWS:
        lines.append(f"and {len(rows) - MOST_ROWS:,} more in {file}")
    return [f"  {line}" for line in lines]
