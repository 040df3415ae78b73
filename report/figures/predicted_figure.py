"""The audiovisual confusion matrix that Choice Theory predicts, and the one obtained."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from ... import datasets
from ...lexicon import MisheardError
from ..prose.integration_findings import predictions
from ..wording import listed
from . import canvas
from .canvas import NothingToDraw, styled
from .confusion_figures import plot_confusions

TITLES = {"predicted": "Predicted", "obtained": "Obtained", "bias_corrected": "Bias-corrected"}


@styled
def plot_predicted_confusions(
    study: xr.DataTree,
    *,
    matrix: str = "predicted",
    prediction: str | None = None,
    subject: str | None = None,
    alphabet: str = "ipa",
    ax: Axes | None = None,
) -> Axes:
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

    # The heatmap is that of a study in which every matrix is this one.
    like, counts = study.copy(), study.to_dataset()["counts"]
    like["counts"] = counts.copy(data=np.broadcast_to(shares.sum("subject"), counts.shape))
    ax = plot_confusions(like, alphabet=alphabet, ax=ax)
    source = f"from {prediction}" if matrix == "predicted" else f"in {cells['condition'].item()}"
    who = f"{canvas.plain(subject)}: " if subject else ""
    ax.set_title(f"{who}{TITLES[matrix]} {canvas.plain(source, 40)}")
    return ax
