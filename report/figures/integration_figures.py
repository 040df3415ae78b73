"""Audiovisual predictions, and each subject's efficiency and shortfall (Iverson 2002)."""

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from ... import datasets
from ...lexicon import MisheardError
from ..prose.integration_findings import predicted_conditions
from ..wording import decimal, listed
from . import canvas
from .canvas import BLUE, GREY, INK, NARROW, RED, NothingToDraw, styled

COMPARED = {
    "obtained": "Obtained (% correct)",
    "bias_corrected": "Bias-corrected (% correct)",
    "braida": "Braida's prediction (% correct)",
    "massaro": "Massaro's prediction (% correct)",
    "blamey": "Probability summation (% correct)",
}
MOST_SUBJECTS = 60


@styled
def plot_prediction(
    study: xr.DataTree,
    *,
    against: str = "obtained",
    condition: str | None = None,
    ax: Axes | None = None,
) -> Axes:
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
    if against not in COMPARED:
        raise MisheardError(f"against is {against!r}. Choose from {', '.join(COMPARED)}.")
    every = _subjects(study, condition)
    rows = every.dropna(subset=against)
    if rows.empty:
        raise NothingToDraw("No subject has both scores.")
    # The panels of Figure 1 share their limits, so that they can be compared.
    scores = every[["predicted", "obtained", "bias_corrected", against]].to_numpy()
    limits = (5 * np.floor((np.nanmin(scores) - 1) / 5), min(np.nanmax(scores) + 4, 101))

    ax = canvas.axes(ax, NARROW, NARROW)
    ax.plot(limits, limits, color=GREY, linewidth=0.7, linestyle="--")
    poor = _mark_subjects(ax, rows["predicted"], rows[against], rows["poor_integrator"])
    ax.set(xlim=limits, ylim=limits, aspect="equal", ylabel=COMPARED[against])
    ax.set_xlabel("Choice Theory's prediction (% correct)")
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
    x, y = rows["predicted"].to_numpy(), rows[against].to_numpy()
    if len(rows) > 2 and min(np.ptp(x), np.ptp(y)) > 1e-6:
        ax.set_title(f"r = {decimal(np.corrcoef(x, y)[0, 1], 2)}", loc="right")
    if poor:
        canvas.legend(ax, poor)
    return ax


@styled
def plot_shortfalls(
    study: xr.DataTree, *, condition: str | None = None, ax: Axes | None = None
) -> Axes:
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
    return _ranked(
        _subjects(study, condition),
        "shortfall",
        label="Predicted minus bias-corrected score (percentage points)",
        equation_2=0,
        tick=("expected_shortfall", "Expected of one who follows Equation 2"),
        ax=ax,
    )


@styled
def plot_efficiency(
    study: xr.DataTree, *, condition: str | None = None, ax: Axes | None = None
) -> Axes:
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
    rows = _subjects(study, condition)
    if "efficiency" not in rows or rows["efficiency"].dropna().empty:
        raise NothingToDraw("No subject has an efficiency.")
    return _ranked(
        rows.dropna(subset="efficiency"),
        "efficiency",
        label="Efficiency (1 is Equation 2)",
        equation_2=1,
        tick=("ideal_efficiency", "Ideal observer with the same senses"),
        ax=ax,
    )


def _ranked(
    every: pd.DataFrame,
    measure: str,
    *,
    label: str,
    equation_2: float,
    tick: tuple[str, str],
    ax: Axes | None,
) -> Axes:
    """A row for each subject, worst first. `tick` is a column to mark, and its name in the key."""
    ranked = every.sort_values(measure, ascending=measure == "efficiency", kind="stable")
    kept = ranked.sort_values("poor_integrator", ascending=False, kind="stable").head(MOST_SUBJECTS)
    rows = ranked.loc[ranked.index.isin(kept.index)]
    y = np.arange(len(rows))

    ax = canvas.axes(ax, 4.8, 0.3 + 0.145 * len(rows))
    ax.axvline(equation_2, color=GREY, linewidth=0.7)
    for poor, colour in [(False, BLUE), (True, RED)]:
        ends = rows.loc[rows["poor_integrator"] == poor, [f"{measure}_low", f"{measure}_high"]]
        own = y[rows["poor_integrator"] == poor]
        canvas.strokes(ax, list(ends.to_numpy().T), (own, own), colour, linewidth=1)
    key = _mark_subjects(ax, rows[measure], y, rows["poor_integrator"])
    column, meaning = tick
    if rows[column].count():
        key[meaning] = canvas.dots(ax, rows[column], y, INK, "|", markersize=7)
    canvas.label_rows(ax, rows.index, canvas.SMALL)
    ax.set_ylim(len(rows), -1)
    ax.set_xlabel(label + canvas.left_out(len(rows), len(every), "subjects who integrate least"))
    ax.spines["left"].set_visible(False)
    if key:
        canvas.legend(ax, key)
    return ax


def _subjects(study: xr.DataTree, condition: str | None) -> pd.DataFrame:
    """The rows of ``integration.csv`` in one condition, by subject."""
    if not (conditions := predicted_conditions(study)):
        raise NothingToDraw("A prediction takes a subject with audio, visual and audiovisual data.")
    if condition is not None and condition not in conditions:
        raise MisheardError(f"{condition!r} has no prediction. Choose from {listed(conditions)}.")
    each = datasets.results(study, "integration").sel(condition=condition or conditions[0])
    rows = each.drop_dims("objective").to_dataframe()
    return rows.loc[rows["present"].astype(bool)].astype({"poor_integrator": bool})


def _mark_subjects(ax: Axes, x: object, y: object, poor: object) -> dict[str, object]:
    """A dot for each subject, and the key to the poor integrators' if there are any."""
    x, y, poor = np.asarray(x), np.asarray(y), np.asarray(poor)
    rim = {"markeredgecolor": "white", "markeredgewidth": 0.4, "zorder": 3, "clip_on": False}
    canvas.dots(ax, x[~poor], y[~poor], BLUE, markersize=5.5, **rim)
    if not poor.any():
        return {}
    return {"Poor integrator": canvas.dots(ax, x[poor], y[poor], RED, "D", markersize=5.5, **rim)}
