"""The audiovisual confusion matrix that Choice Theory predicts, and the one obtained."""

from typing import TYPE_CHECKING

import pandas as pd
import xarray as xr

from ... import datasets
from ...lexicon import MisheardError
from ..prose.integration_findings import predictions
from ..wording import listed
from .chart import Chart, NothingToDraw, plain
from .confusion_figures import heatmap

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TITLES = {"predicted": "Predicted", "obtained": "Obtained", "bias_corrected": "Bias-corrected"}


def plot_predicted_confusions(
    study: xr.DataTree,
    *,
    matrix: str = "predicted",
    prediction: str | None = None,
    subject: str | None = None,
    alphabet: str = "ipa",
    ax: "Axes | None" = None,
) -> "Axes":
    """The audiovisual matrix that Equation 2 of Iverson (2002) predicts, or the one obtained.

    Parameters
    ----------
    matrix
        ``"predicted"``, ``"obtained"`` or ``"bias_corrected"``.
    prediction
        As named in ``predicted_confusions.csv``, such as ``"A + V"``; by default the first.
    subject
        Draw only this one. By default, the mean over the subjects; if any have AV trials, over
        those, so that the three matrices can be compared.
    alphabet
        ``"ipa"``, ``"dectalk"`` or ``"arpabet"``, for the phonemes of sentences.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> plot_predicted_confusions(study).get_title(loc="left")
    'Predicted from A + V'
    """
    return predicted_chart(study, matrix, prediction, subject, alphabet).plot(ax)


def predicted_chart(
    study: xr.DataTree,
    matrix: str,
    prediction: str | None,
    subject: str | None = None,
    alphabet: str = "ipa",
) -> Chart:
    """The chart of `plot_predicted_confusions`."""
    if matrix not in TITLES:
        raise MisheardError(f"matrix is {matrix!r}. Choose from {', '.join(TITLES)}.")
    if not (names := predictions(study)):
        raise NothingToDraw("A predicted matrix takes a subject with audio and visual data.")
    if (prediction := prediction or names[0]) not in names:
        raise MisheardError(f"prediction is {prediction!r}. Choose from {listed(names)}.")
    cells = datasets.results(study, "predicted_confusions").sel(prediction=prediction)
    if subject is not None:
        if subject not in (subjects := cells.indexes["subject"]):
            raise MisheardError(f"The study has no subject {subject!r}, only {listed(subjects)}.")
        cells = cells.sel(subject=[subject])
    shares, obtained = cells[matrix], cells["obtained"].notnull()
    if not shares.count():
        raise NothingToDraw(f"There is no {TITLES[matrix].lower()} audiovisual matrix.")
    if obtained.any():
        shares = shares.where(obtained)
    source = f"from {prediction}" if matrix == "predicted" else f"in {cells['condition'].item()}"
    who = f"{subject}: " if subject else ""
    summed = pd.DataFrame(shares.sum("subject").to_pandas())
    return heatmap(study, summed, plain(f"{who}{TITLES[matrix]} {source}"), alphabet)
