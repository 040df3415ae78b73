"""Scores against a numeric condition, and the thresholds of their curves."""

import re
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from ... import datasets
from ..scores import cell_scores, curve_labels, main_score, numeric_factor, subject_groups
from ..wording import score_label
from .chart import (
    BLUE,
    GREY,
    INK,
    PALE,
    Axis,
    Chart,
    Dots,
    Line,
    NothingToDraw,
    left_out,
    looks,
    plain,
    spanning,
    strokes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_CURVES, MOST_ROWS, MOST_FAINT_LINES = 12, 40, 80
_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:e[-+]?\d+)?")


def plot_curves(study: xr.DataTree, *, ax: "Axes | None" = None) -> "Axes":
    """The score against a numeric condition, for each group and each other condition.

    Markers are means over subjects, and faint lines are subjects. Along a level such as SNR the
    heavy lines are the fitted curves; along an occasion such as the session they join the means.

    Examples
    --------
    >>> import pandas as pd
    >>> from misheard import datasets, engine
    >>> rows = [(snr, x, y, 20 + snr if x == y else 10 - snr)
    ...         for snr in (-9, 0, 9) for x in "bdg" for y in "bdg"]
    >>> table = pd.DataFrame(rows, columns=["snr", "stimulus", "response", "count"])
    >>> study = engine.analyze_confusions(datasets.read_confusions(table, condition="snr"))
    >>> plot_curves(study).get_xlabel(), plot_thresholds(study).get_xlabel()
    ('snr (dB)', 'snr at 50% correct (dB)')
    """
    return curves_chart(study).plot(ax)


def curves_chart(study: xr.DataTree) -> Chart:
    """The chart of `plot_curves`."""
    if not (factor := numeric_factor(study)):
        raise NothingToDraw("A curve takes a condition with three numeric levels or more.")
    fitted, unit = {}, ""
    if "thresholds" in study.children:
        curves = datasets.results(study, "thresholds")
        curves, unit = curves.isel(row=curves["is_group"].values), curves.attrs["unit"]
        each = zip(curve_labels(curves), curves["fitted"].values, strict=True)
        fitted = {name: (curves["level"].values, own) for name, own in each}
    others = datasets.factors(study) or {factor: study["condition"].data}
    levels = np.array([_number(label, signed=bool(fitted)) for label in others.pop(factor)])
    combinations = np.array([", ".join(x[k] for x in others.values()) for k in range(len(levels))])
    scores = cell_scores(study)[main_score(study)].values
    series = {}
    for group, members in subject_groups(study).items():
        for combination in pd.unique(combinations):
            own = np.flatnonzero((combinations == combination) & np.isfinite(levels))
            own = own[np.argsort(levels[own])]
            if np.isfinite(values := scores[members][:, own]).any():
                series[", ".join(filter(None, [group, combination]))] = levels[own], values

    names, tested = list(series)[:MOST_CURVES], np.unique(levels[np.isfinite(levels)])
    label = (
        plain(factor) + (f" ({unit})" if unit else "") + left_out(len(names), len(series), "curves")
    )
    limits = spanning(tested, *(x for x, _ in fitted.values()))
    is_tidy = len(tested) < 10 and np.diff(tested).min(initial=np.inf) > np.ptp(tested) / 12
    across = Axis(label, limits, tested.tolist() if is_tidy else None)
    chart = Chart(380, 200, across, Axis(score_label(main_score(study)), (0, 100)))
    if fitted:
        chart.add(Line(limits, 50, GREY, 0.6, dashed=True))
    styles = dict(zip(names, looks(len(names)), strict=True))
    if len(scores) > 1 and sum(len(series[name][1]) for name in names) <= MOST_FAINT_LINES:
        for name in names:
            x, values = series[name]
            broken = np.pad(values, ((0, 0), (0, 1)), constant_values=np.nan)
            chart.add(Line(np.tile([*x, np.nan], len(values)), broken, styles[name][0], 0.5, 0.22))
    for name, (colour, marker) in styles.items():
        x, values = series[name]
        means = pd.DataFrame(values).mean().to_numpy()
        chart.add(Line(*fitted.get(name, (x, means)), colour, 2))
        chart.add(Dots(x, means, colour, marker, 6.5), name)
    return chart


def _number(label: str, *, signed: bool) -> float:
    """The number in a label, or the middle of a range. The hyphen of week-1 is no sign."""
    numbers = [float(x) for x in _NUMBER.findall(label.replace("−", "-"))]
    if len(numbers) != (2 if " to " in label else 1):
        return np.nan
    return float(np.mean(numbers)) if signed or not label[0].isalpha() else abs(numbers[0])


def plot_thresholds(
    study: xr.DataTree, *, by_feature: bool = False, ax: "Axes | None" = None
) -> "Axes":
    """The level at which each subject reaches 50%, and the mean with its 95% interval.

    See `plot_curves` for an example.

    Parameters
    ----------
    by_feature
        Draw each feature's threshold, in a study of syllables.
    """
    return thresholds_chart(study, by_feature=by_feature).plot(ax)


def thresholds_chart(study: xr.DataTree, *, by_feature: bool = False) -> Chart:
    """The chart of `plot_thresholds`."""
    name = "feature_thresholds" if by_feature else "thresholds"
    if name not in study.children or not study[name]["threshold"].count():
        raise NothingToDraw("No curve crosses 50% within the levels tested.")
    curves, about = datasets.results(study, name), study["thresholds"].attrs
    labels = curve_labels(curves)
    if by_feature:
        labels = [
            f"{x}, {y}" if y else x for x, y in zip(curves["feature"].values, labels, strict=True)
        ]
    row, names = pd.factorize(np.array([label or "All" for label in labels], object))
    is_mean = curves["is_group"].values & (row < MOST_ROWS)
    is_subject = ~curves["is_group"].values & (row < MOST_ROWS)
    x, low, high = (curves[f"threshold{end}"].values for end in ("", "_low", "_high"))

    label = f"{plain(about['factor'])} at 50% correct" + (
        f" ({about['unit']})" if about["unit"] else ""
    )
    label += left_out(min(len(names), MOST_ROWS), len(names), "curves")
    chart = Chart(
        300, 10 + 26 * len(names[:MOST_ROWS]), Axis(label), Axis(names=list(names[:MOST_ROWS]))
    )
    limits = chart.x.limits = spanning(x, low[is_mean], high[is_mean])
    chart.add(strokes(limits, (row[is_mean], row[is_mean]), PALE, width=0.5))
    if study.sizes["subject"] > 1:
        band = row[is_subject] + np.linspace(-0.3, 0.3, 7)[np.arange(is_subject.sum()) * 3 % 7]
        chart.add(Dots(x[is_subject], band, BLUE, size=4, opacity=0.55), "Subject")
    chart.add(strokes((low[is_mean], high[is_mean]), (row[is_mean], row[is_mean]), INK, width=1.5))
    chart.add(Dots(x[is_mean], row[is_mean], INK, "D", 6), "Mean and 95% interval")
    return chart
