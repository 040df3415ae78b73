"""Differences between conditions or groups, with their intervals."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from ...lexicon import MisheardError
from ..scores import contrast_rows, largest_contrast, main_score
from ..wording import MEASURE_NAMES, listed
from . import canvas
from .canvas import BLUE, GREY, ORANGE, NothingToDraw, styled

MOST_ROWS = 45


@styled
def plot_contrasts(
    study: xr.DataTree, *, measure: str | None = None, ax: Axes | None = None
) -> Axes:
    """Every contrast of one measure, with its 95% interval. Findings are filled in.

    Parameters
    ----------
    measure
        As in ``contrasts.csv``, such as ``"percent_words_correct"`` or ``"place"``. By default,
        percent correct.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> len(plot_contrasts(study, measure="place").get_yticks())
    3
    """
    every, measure = _contrasts(study), measure or main_score(study)
    rows = every.loc[(every["measure"] == measure) & (every["kind"] != "trend")]
    if rows.empty:
        measures = listed(every["measure"].unique(), most=20)
        raise MisheardError(f"No contrast has the measure {measure!r}. There are {measures}.")
    several = rows["factor"].nunique() > 1
    labels = [
        (f"{row['factor']}: " if several else "")
        + _comparison(row)
        + (f", {row['within']}" if row["within"] else "")
        for _, row in rows[:MOST_ROWS].iterrows()
    ]
    name = MEASURE_NAMES.get(measure, canvas.plain(measure))
    return _forest(rows, labels, f"Difference in {name} (points)", ax)


@styled
def plot_feature_contrasts(study: xr.DataTree, *, ax: Axes | None = None) -> Axes:
    """Each feature's contrast, between the two conditions or groups whose scores differ most.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> plot_feature_contrasts(study).get_xlabel()
    'Difference in each feature (points):\\ncondition: AV minus V'
    """
    rows = largest_contrast(_contrasts(study))
    rows = rows.loc[rows["kind"].isin(["information", "feature gain"])]
    if rows.empty:
        raise NothingToDraw("No feature could be compared.")
    gains = rows["feature_first"] + " minus " + rows["feature_second"]
    labels = rows["measure"].mask(rows["kind"] == "feature gain", gains)
    comparison = canvas.plain(f"{rows['factor'].iloc[0]}: {_comparison(rows.iloc[0])}", 60)
    return _forest(rows, labels, f"Difference in each feature (points):\n{comparison}", ax)


def _contrasts(study: xr.DataTree) -> pd.DataFrame:
    if "contrasts" not in study.children or not study["contrasts"].sizes["row"]:
        raise NothingToDraw("The study has no two conditions or groups to compare.")
    return contrast_rows(study)


def _comparison(row: pd.Series) -> str:
    return f"{row['first']} minus {row['second']}"


def _forest(every: pd.DataFrame, labels: Iterable[str], title: str, ax: Axes | None) -> Axes:
    rows = every.head(MOST_ROWS)
    y, x, found = np.arange(len(rows)), rows["difference"].to_numpy(), rows["finding"].to_numpy()
    ax = canvas.axes(ax, 3.8, 0.3 + 0.165 * len(rows))
    ax.axvline(0, color=GREY, linewidth=0.7)
    canvas.strokes(ax, (rows["difference_low"], rows["difference_high"]), (y, y), BLUE)

    other = "Other" if found.any() else "No finding"
    key = {
        name: canvas.dots(ax, x[own], y[own], BLUE, markerfacecolor=face, markersize=5, zorder=3)
        for name, own, face in [("Finding", found, BLUE), (other, ~found, "white")]
        if own.any()
    }
    if (chance := rows.get("chance_difference")) is not None and chance.count():
        key["Random pairs"] = canvas.dots(ax, chance, y, ORANGE, "|", markersize=8, mew=1.6)
    canvas.label_rows(ax, list(labels)[:MOST_ROWS], longest=56)
    ax.set_ylim(len(rows), -1)
    ax.set_xlabel(title + canvas.left_out(len(rows), len(every), "contrasts"))
    ax.locator_params("x", nbins=6)
    ax.spines["left"].set_visible(False)
    canvas.legend(ax, key)
    return ax
