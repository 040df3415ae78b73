"""Differences between conditions or groups, with their intervals."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from ..scores import contrast_rows, largest_contrast, main_score
from ..wording import MEASURE_NAMES, listed
from .chart import (
    BLUE,
    GREY,
    ORANGE,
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

MOST_ROWS = 45


def plot_contrasts(
    study: xr.DataTree, *, measure: str | None = None, ax: "Axes | None" = None
) -> "Axes":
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
    return contrasts_chart(study, measure).plot(ax)


def contrasts_chart(study: xr.DataTree, measure: str | None = None) -> Chart:
    """The chart of `plot_contrasts`."""
    every, measure = _contrasts(study), measure or main_score(study)
    rows = every.loc[(every["measure"] == measure) & (every["kind"] != "trend")]
    if rows.empty:
        measures = listed(every["measure"].unique(), most=20)
        raise NothingToDraw(f"No contrast has the measure {measure!r}. There are {measures}.")
    several = rows["factor"].nunique() > 1
    labels = [
        (f"{row['factor']}: " if several else "")
        + _comparison(row)
        + (f", {row['within']}" if row["within"] else "")
        for _, row in rows[:MOST_ROWS].iterrows()
    ]
    unit = "" if measure in ("threshold", "efficiency") else " (points)"
    return _forest(
        rows, labels, f"Difference in {MEASURE_NAMES.get(measure, plain(measure))}{unit}"
    )


def plot_feature_contrasts(study: xr.DataTree, *, ax: "Axes | None" = None) -> "Axes":
    """Each feature's contrast, between the two conditions or groups whose scores differ most.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> plot_feature_contrasts(study).get_xlabel()
    'Difference in each feature (points):\\ncondition: AV minus V'
    """
    return feature_contrasts_chart(study).plot(ax)


def feature_contrasts_chart(study: xr.DataTree) -> Chart:
    """The chart of `plot_feature_contrasts`."""
    rows = largest_contrast(study, _contrasts(study))
    rows = rows.loc[rows["kind"].isin(["information", "feature gain"])]
    if rows.empty:
        raise NothingToDraw("No feature could be compared.")
    gains = rows["feature_first"] + " minus " + rows["feature_second"]
    labels = rows["measure"].mask(rows["kind"] == "feature gain", gains)
    comparison = plain(f"{rows['factor'].iloc[0]}: {_comparison(rows.iloc[0])}")
    return _forest(rows, labels, f"Difference in each feature (points):\n{comparison}")


def _contrasts(study: xr.DataTree) -> pd.DataFrame:
    if "contrasts" not in study.children or not study["contrasts"].sizes["row"]:
        raise NothingToDraw("The study has no two conditions or groups to compare.")
    return contrast_rows(study)


def _comparison(row: pd.Series) -> str:
    return f"{row['first']} minus {row['second']}"


def _forest(every: pd.DataFrame, labels: Iterable[str], title: str) -> Chart:
    rows = every.head(MOST_ROWS)
    y, x, found = np.arange(len(rows)), rows["difference"].to_numpy(), rows["finding"].to_numpy()
    across = Axis(title + left_out(len(rows), len(every), "contrasts"))
    chart = Chart(280, 20 + 13 * len(rows), across, Axis(names=list(labels)[:MOST_ROWS]))
    chart.add(Line(0, chart.limits("y"), GREY, 0.7))
    chart.add(strokes((rows["difference_low"], rows["difference_high"]), (y, y), BLUE))
    for name, own in {"A finding": found, "Not a finding": ~found}.items():
        if own.any():
            chart.add(Dots(x[own], y[own], BLUE, hollow=own is not found), name)
    if (chance := rows.get("chance_difference")) is not None and chance.count():
        chart.add(Dots(chance, y, ORANGE, "|", 10), "Random pairs")
    return chart
