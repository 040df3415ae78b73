"""Audiovisual predictions, and each subject's efficiency and shortfall (Iverson 2002)."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ...lexicon import MisheardError
from ..prose.integration_findings import predicted_conditions
from ..wording import decimal, listed
from .chart import (
    BLUE,
    GREY,
    INK,
    NARROW,
    RED,
    Axis,
    Chart,
    Dots,
    Line,
    NothingToDraw,
    left_out,
    plain,
    strokes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COMPARED = {
    "obtained": "Obtained (% correct)",
    "bias_corrected": "Bias-corrected (% correct)",
    "braida": "Braida's prediction (% correct)",
    "massaro": "Massaro's prediction (% correct)",
    "blamey": "Probability summation (% correct)",
}
MOST_SUBJECTS = 60


def plot_prediction(
    study: xr.DataTree,
    *,
    against: str = "obtained",
    condition: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Figures 1 and 2 of Iverson (2002): each subject's predicted score against another.

    Parameters
    ----------
    against
        ``"obtained"`` or ``"bias_corrected"``, the panels of Figure 1; ``"braida"``, Figure 2;
        ``"massaro"``; or ``"blamey"``, which is probability summation.
    condition
        The audiovisual condition; by default the first.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> plot_prediction(study, against="braida").get_ylabel()
    "Braida's prediction (% correct)"
    """
    return prediction_chart(study, against, condition).plot(ax)


def prediction_chart(study: xr.DataTree, against: str, condition: str | None) -> Chart:
    """The chart of `plot_prediction`."""
    if against not in COMPARED:
        raise MisheardError(f"against is {against!r}. Choose from {', '.join(COMPARED)}.")
    every = _subjects(study, condition)
    rows = every.dropna(subset=against)
    if rows.empty:
        raise NothingToDraw("No subject has both scores.")
    # The panels of Figure 1 share their limits, so that they can be compared.
    scores = every[["predicted", "obtained", "bias_corrected", against]].to_numpy()
    limits = (5 * np.floor((np.nanmin(scores) - 1) / 5), min(np.nanmax(scores) + 4, 101))
    across = Axis("Choice Theory's prediction (% correct)", limits)
    chart = Chart(NARROW, NARROW, across, Axis(COMPARED[against], limits), rigid=True)
    chart.add(Line(limits, limits, GREY, 0.7, dashed=True))
    x, y = rows["predicted"].to_numpy(), rows[against].to_numpy()
    _mark_subjects(chart, x, y, rows["poor_integrator"].to_numpy())
    if len(rows) > 2 and min(np.ptp(x), np.ptp(y)) > 1e-6:
        chart.title = f"r = {decimal(np.corrcoef(x, y)[0, 1], 2)}"
    return chart


def plot_shortfalls(
    study: xr.DataTree, *, condition: str | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Each subject's shortfall from Equation 2 of Iverson (2002), with its 95% interval.

    Parameters
    ----------
    condition
        The audiovisual condition; by default the first. Of more than 60 subjects, the poor
        integrators and then the largest shortfalls are drawn.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> len(plot_shortfalls(study).get_yticks())
    4
    """
    return shortfalls_chart(study, condition).plot(ax)


def shortfalls_chart(study: xr.DataTree, condition: str | None) -> Chart:
    """The chart of `plot_shortfalls`."""
    return _ranked(
        _subjects(study, condition),
        "shortfall",
        label="Predicted minus bias-corrected score (percentage points)",
        equation_2=0,
        tick=("expected_shortfall", "Expected of one who follows Equation 2"),
    )


def plot_efficiency(
    study: xr.DataTree, *, condition: str | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Each subject's efficiency of integration and its 95% interval, beside an ideal observer's.

    Parameters
    ----------
    condition
        The audiovisual condition; by default the first. Of more than 60 subjects, the poor
        integrators and then the least efficient are drawn.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> plot_efficiency(study).get_xlabel()
    'Efficiency (1 is Equation 2)'
    """
    return efficiency_chart(study, condition).plot(ax)


def efficiency_chart(study: xr.DataTree, condition: str | None) -> Chart:
    """The chart of `plot_efficiency`."""
    rows = _subjects(study, condition)
    if "efficiency" not in rows or rows["efficiency"].dropna().empty:
        raise NothingToDraw("No subject has an efficiency.")
    return _ranked(
        rows.dropna(subset="efficiency"),
        "efficiency",
        label="Efficiency (1 is Equation 2)",
        equation_2=1,
        tick=("ideal_efficiency", "Ideal observer with the same senses"),
    )


def _ranked(
    every: pd.DataFrame, measure: str, *, label: str, equation_2: float, tick: tuple[str, str]
) -> Chart:
    """A row for each subject, worst first. `tick` is a column to mark, and its name in the key."""
    ranked = every.sort_values(measure, ascending=measure == "efficiency", kind="stable")
    kept = ranked.sort_values("poor_integrator", ascending=False, kind="stable").head(MOST_SUBJECTS)
    rows = ranked.loc[ranked.index.isin(kept.index)]
    y, poor, names = np.arange(len(rows)), rows["poor_integrator"].to_numpy(), list(rows.index)
    if "group" in rows:
        names = [f"{plain(name, 50)} ({plain(group, 50)})" for name, group in rows["group"].items()]
    label += left_out(len(rows), len(every), "subjects who integrate least")
    chart = Chart(345, 15 + 10.5 * len(rows), Axis(label), Axis(names=names))
    chart.add(Line(equation_2, chart.limits("y"), GREY, 0.7))
    ends = rows[[f"{measure}_low", f"{measure}_high"]].to_numpy()
    for own, colour in [(~poor, BLUE), (poor, RED)]:
        chart.add(strokes(list(ends[own].T), (y[own], y[own]), colour, width=1))
    _mark_subjects(chart, rows[measure].to_numpy(), y, poor)
    column, meaning = tick
    if rows[column].count():
        chart.add(Dots(rows[column], y, INK, "|", 8), meaning)
    return chart


def _subjects(study: xr.DataTree, condition: str | None) -> pd.DataFrame:
    """The rows of ``integration.csv`` in one condition, by subject."""
    if not (conditions := predicted_conditions(study)):
        raise NothingToDraw("A prediction takes a subject with audio, visual and audiovisual data.")
    if condition is not None and condition not in conditions:
        raise MisheardError(f"{condition!r} has no prediction. Choose from {listed(conditions)}.")
    each = datasets.results(study, "integration").sel(condition=condition or conditions[0])
    rows = each.drop_dims("objective").to_dataframe()
    return rows.loc[rows["present"].astype(bool)].astype({"poor_integrator": bool})


def _mark_subjects(chart: Chart, x: Any, y: Any, poor: np.ndarray) -> None:
    chart.add(Dots(x[~poor], y[~poor], BLUE))
    if poor.any():
        chart.add(Dots(x[poor], y[poor], RED, "D"), "Poor integrator")
