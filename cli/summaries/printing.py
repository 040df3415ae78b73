"""A study's summary: the report's first screen, in the report's order, for a terminal."""

import textwrap
from collections.abc import Iterable

import typer
import xarray as xr
from rich.cells import cell_len

from ... import datasets
from ...report.prose import overview
from ...report.prose.conclusions import conclude
from ...report.scores import group_means, main_score
from ...report.wording import decimal, score_label

MOST_SCORES, MOST_RESULTS = 18, 3
WIDTH = 100


def print_study(study: xr.DataTree, table: str, notes: Iterable[str] = ()) -> None:
    """Print the design, the results, the confusions, the checks and how the input was read.

    The `table` is the file that has every score.
    """
    found = conclude(study)
    main, *others = found.results
    design = "; ".join([", ".join(overview.sizes(study)), *overview.factor_levels(study)])
    claims = [finding.claim for finding in (*others[:MOST_RESULTS], *found.confusions)]
    checks = " ".join(finding.claim for finding in found.checks)
    sections = [
        _wrapped(f"{overview.name_of(study)}: {design}"),
        [typer.style(line, bold=True) for line in _wrapped(main.claim)] + _wrapped(main.evidence),
        _score_lines(study, table),
        _wrapped(*claims, checks),
        _wrapped(*datasets.provenance(study)["notes"], *notes),
    ]
    typer.echo("\n\n".join("\n".join(lines) for lines in sections if lines))


def _wrapped(*paragraphs: str) -> list[str]:
    """Paragraphs with a hanging indent."""
    return [textwrap.fill(text, WIDTH, subsequent_indent="  ") for text in paragraphs if text]


def _score_lines(study: xr.DataTree, table: str) -> list[str]:
    """The primary score in each condition, with a line for each level of the outer factors."""
    score = main_score(study)
    means = group_means(study)[score]
    if len(means) < 2:
        return []
    labels = [" ".join(str(label).split()) for label in means.index[:MOST_SCORES]]
    widest = max(map(cell_len, labels))
    cells = [
        f"{label}{' ' * (widest - cell_len(label))} {decimal(mean):>5}"
        for label, mean in zip(labels, means, strict=False)
    ]
    across, factors = max(1, WIDTH // (widest + 10)), list(datasets.factors(study).values())
    if len(factors) + ("group" in study.coords) > 1:
        across = min(across, len(set(factors[-1])))
    lines = ["    ".join(cells[k : k + across]) for k in range(0, len(cells), across)]
    if len(means) > MOST_SCORES:
        lines.append(f"and {len(means) - MOST_SCORES:,} more in {table}")
    return [f"{score_label(score)}:", *(f"  {line}" for line in lines)]
