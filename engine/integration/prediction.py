"""The audiovisual confusion matrix that Iverson (2002) predicts from A and V."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ..choice.choice_fitting import Objective, fit_squares
from ..choice.determinacy import undetermined
from ..choice.model import choice_rule, integrated
from ..core.arrays import Floats, proportions
from ..core.counts import as_squares, usable_stimuli
from ..core.parallel import map_blocks

COLUMNS = ("predicted", "obtained", "bias_corrected", "count")


def predicted_confusions(
    counts: xr.DataArray, sources: list[tuple[int, ...]], objective: Objective, client: Any
) -> xr.Dataset:
    """The columns of ``predicted_confusions.csv``, from counts (subject, condition, ...).

    Each of `sources` has the positions of an A and a V condition, and of their AV if there is one.
    """
    squares, labels = as_squares(counts).counts, counts["condition"].values
    n_subjects, _, n, _ = squares.shape
    places = list(np.ndindex(n_subjects, len(sources)))
    tasks = [squares[subject, list(sources[level])] for subject, level in places]
    cells = np.full((len(COLUMNS), n_subjects, len(sources), n, n), np.nan)
    for place, (stimuli, found) in zip(
        places, map_blocks(partial(_predict, objective), tasks, client=client), strict=True
    ):
        for column, values in zip(cells, found, strict=False):
            column[place][np.ix_(stimuli, stimuli)] = values

    dims = ("subject", "prediction", "stimulus", "response")
    names = counts["stimulus"].values
    matrices = xr.Dataset(
        {name: (dims, values) for name, values in zip(COLUMNS, cells, strict=True)},
        {
            "prediction": _names(labels, sources),
            "stimulus": names,
            "response": names,
        },
    ).reindex(response=counts["response"].values)
    tested_in = [str(labels[source[2]]) if source[2:] else "" for source in sources]
    return matrices.assign(
        condition=("prediction", np.array(tested_in, object)),
        present=matrices["predicted"].notnull(),
    )


def _names(labels: np.ndarray, sources: list[tuple[int, ...]]) -> list[str]:
    """A name for each prediction. Two AV conditions may share their A and V."""
    names = [f"{labels[audio]} + {labels[visual]}" for audio, visual, *_ in sources]
    return [
        f"{name} for {labels[source[-1]]}" if names.count(name) > 1 else name
        for name, source in zip(names, sources, strict=True)
    ]


def _predict(objective: Objective, counts: Floats) -> tuple[NDArray[np.intp], list[Floats]]:
    """The stimuli that A, V and any AV have in common, and as many `COLUMNS` as can be given."""
    if not counts[2:].any():
        counts = counts[:2]
    stimuli = np.flatnonzero(usable_stimuli(counts))
    if len(stimuli) < 2:
        return stimuli, []
    counts = counts[:, stimuli[:, None], stimuli]
    known = undetermined(counts) == ""
    if not known[:2].all():
        return stimuli, []
    similarity = fit_squares(counts, objective).similarity
    found = [choice_rule(integrated(similarity[0], similarity[1]))]
    if len(counts) > 2:
        corrected = np.where(known[2], choice_rule(similarity[2]), np.nan)
        found += [proportions(counts[2]), corrected, counts[2]]
    return stimuli, found
