"""Errors at word boundaries."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ...datasets.schema.words import BOUNDARY_ERRORS
from ..scores import by_group
from .chart import PALE, Axis, Chart, Dots, NothingToDraw, left_out, looks, strokes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS = 40


def plot_boundaries(study: xr.DataTree, *, ax: "Axes | None" = None) -> "Axes":
    """Each kind of word boundary error as a percent of its opportunities, by group and condition.

    Examples
    --------
    >>> import pandas as pd
    >>> from misheard import datasets, engine
    >>> rows = {"stimulus": ["attend the party", "a loud noise"]}
    >>> rows["response"] = ["a ten the party", "allowed noise"]
    >>> study = engine.analyze_sentences(datasets.read_trials(pd.DataFrame(rows)), rng=0)
    >>> plot_boundaries(study).get_legend().get_texts()[0].get_text()
    'Inserted before strong'
    """
    return boundaries_chart(study).plot(ax)


def boundaries_chart(study: xr.DataTree) -> Chart:
    """The chart of `plot_boundaries`."""
    if "boundary_errors" not in study.children:
        raise NothingToDraw("Boundary errors take typed English, whose stress is known.")
    if not study["boundary_errors"].sizes.get("row"):
        raise NothingToDraw("No word boundary was inserted or deleted.")
    cells = by_group(
        study, datasets.results(study, "summary")[[f"percent_{x}" for x in BOUNDARY_ERRORS]]
    )
    means = {
        x: pd.DataFrame(cells[f"percent_{x}"].values).mean().to_numpy() for x in BOUNDARY_ERRORS
    }
    every = pd.DataFrame(means, cells["condition"].values).dropna(how="all")
    rows, y = every[:MOST_ROWS], np.arange(min(len(every), MOST_ROWS))
    limits = 0, 1.08 * np.nanmax([0.1, *rows.to_numpy().ravel()])
    label = "Errors (% of opportunities)" + left_out(len(rows), len(every), "conditions")
    chart = Chart(350, 10 + 22 * len(rows), Axis(label, limits), Axis(names=list(rows.index)))
    chart.add(strokes(limits, (y, y), PALE, width=0.5))
    for k, (kind, look) in enumerate(zip(BOUNDARY_ERRORS, looks(len(means)), strict=True)):
        name = kind.replace("_", " before ").capitalize()
        chart.add(Dots(rows[kind], y + 0.12 * (k - 1.5), *look, 5.5), name)
    return chart
