"""Luce's choice rule, fitted to confusion matrices: Equation 1 of Iverson (2002)."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ...datasets.study.counts import Source
from ...lexicon import MisheardError
from ..core.arrays import Floats, row_sums
from ..core.counts import as_squares, usable_stimuli
from ..core.parallel import map_blocks, spans
from .choice_fitting import Objective, check_objective, fit_squares
from .determinacy import ONE_RESPONSE, ONE_WAY, undetermined
from .goodness_of_fit import g_squared
from .model import choice_rule

CELLS_PER_BLOCK = 30_000
MAX_PENALTY = 1000

MATRICES = ("similarity", "fitted", "bias_corrected_matrix")
STATISTICS = ("bias_corrected", "r_squared", "g_squared", "df")


def fit_choice(
    counts: xr.DataArray,
    *,
    objective: Objective = "likelihood",
    penalty: float = 1.0,
    client: Any = None,
) -> xr.Dataset:
    """Fit Equation 1 of Iverson (2002) to each confusion matrix.

    The probability of response j to stimulus i is proportional to ``similarity[i, j] * bias[j]``.
    Similarities are symmetric and 1 on the diagonal, and every coefficient is from 0 to 1.

    Parameters
    ----------
    counts
        Dimensions ``stimulus`` and ``response``, and any others. Each matrix is fitted on the
        stimuli that it shows. Any other response is an error, and is left out of the fit.
    objective
        ``"likelihood"``, or the paper's ``"correlation"`` of fitted and obtained proportions.
    penalty
        The weight of the likelihood's penalty. 1 adds 0.01 to each cell and puts a unit normal
        prior on each log bias; 0 is maximum likelihood. The correlation has no penalty.
    client
        A Dask client to fit on, in place of this machine's cores.

    Returns
    -------
    xarray.Dataset
        The matrices ``similarity``, ``fitted`` and ``bias_corrected_matrix`` (every bias 1), and
        ``bias``, whose largest is 1; these are NaN at a stimulus that was not fitted. For each
        matrix, the columns of ``fits.csv``: ``status`` is ``"ok"`` or the reason for a NaN.

    Examples
    --------
    >>> counts = xr.DataArray([[30, 10], [10, 30]], dims=["stimulus", "response"])
    >>> fit = fit_choice(counts, penalty=0)
    >>> fit.similarity.values.round(3).tolist()
    [[1.0, 0.333], [0.333, 1.0]]
    """
    check_objective(objective)
    if not 0 <= penalty <= MAX_PENALTY:
        raise MisheardError(f"penalty must be from 0 to {MAX_PENALTY}, not {penalty!r}.")
    squares = as_squares(counts)
    *shape, n = squares.trials.shape
    size = int(np.prod(shape))
    matrices, shown = squares.counts.reshape(size, n, n), squares.trials.reshape(size, n)
    usable = usable_stimuli(matrices[:, None])
    found = _fit_usable(matrices, usable, objective, penalty, client)

    trials = row_sums(shown)
    percent = 100 / np.where(trials > 0, trials, np.nan)
    found["bias_corrected"] *= percent
    status = _status(trials, usable, found)
    del found["undetermined"]
    found |= {
        "trials": trials,
        "stimuli": usable.sum(axis=1),
        "percent_correct": np.einsum("mii->m", matrices) * percent,
        "percent_outside": (trials - np.einsum("mij,mj->m", matrices, shown > 0)) * percent,
        "status": status,
    }
    if not Source.of(counts).sized:
        found["trials"], found["g_squared"] = np.full((2, size), np.nan)

    dims = [dim for dim in counts.dims if dim not in ("stimulus", "response")]
    inner = {1: [], 2: ["response"], 3: ["stimulus", "response"]}
    variables = {
        name: xr.Variable(
            dims + inner[values.ndim], values.reshape((*shape, *values.shape[1:])), fastpath=True
        )
        for name, values in found.items()
    }
    return xr.Dataset(variables, _square_labels(counts), {"objective": objective})


def _square_labels(counts: xr.DataArray) -> xr.Coordinates:
    """The counts' labels, with the stimuli as the responses.

    The indexes are reused, because building them anew takes longer than a small study's fits.
    """
    labels = {name: v for name, v in counts.coords.variables.items() if "response" not in v.dims}
    indexes = {name: index for name, index in counts.xindexes.items() if name in labels}
    if "stimulus" in indexes:
        renaming: dict[Any, Any] = {"stimulus": "response"}
        indexes["response"] = indexes["stimulus"].rename(renaming, renaming)
        labels |= indexes["response"].create_variables()
    return xr.Coordinates(labels, indexes)


def _fit_usable(
    matrices: Floats, usable: NDArray[np.bool_], objective: Objective, penalty: float, client: Any
) -> dict[str, NDArray[Any]]:
    """Fit each matrix on its usable stimuli, in blocks of matrices that have as many."""
    sizes = usable.sum(axis=1)
    places = []
    for n in np.unique(sizes[sizes > 1]):
        alike = np.flatnonzero(sizes == n)
        for span in spans(len(alike), max(1, CELLS_PER_BLOCK // n**2)):
            places.append(_places(alike[span], usable))
    fits = map_blocks(
        partial(_fit_block, objective, penalty),
        [matrices[place[3]] for place in places],
        label="Fitting",
        client=client,
    )

    found: dict[str, NDArray[Any]] = {name: np.full(matrices.shape, np.nan) for name in MATRICES}
    found["bias"] = np.full(usable.shape, np.nan)
    found |= {name: np.full(len(usable), np.nan) for name in STATISTICS}
    found["converged"] = np.zeros(len(usable), bool)
    found["undetermined"] = np.full(len(usable), "", object)
    for place, fit in zip(places, fits, strict=True):
        for name, values in fit.items():
            found[name][place[values.ndim]] = values
    return found


def _places(matrices: NDArray[np.intp], usable: NDArray[np.bool_]) -> dict[int, Any]:
    """Where a block's values lie in the whole, for values of 1, 2 and 3 dimensions."""
    if usable[matrices].all():
        return dict.fromkeys((1, 2, 3), matrices)
    stimuli = np.nonzero(usable[matrices])[1].reshape(len(matrices), -1)
    return {
        1: matrices,
        2: (matrices[:, None], stimuli),
        3: (matrices[:, None, None], stimuli[:, :, None], stimuli[:, None, :]),
    }


def _fit_block(objective: Objective, penalty: float, counts: Floats) -> dict[str, NDArray[Any]]:
    n = counts.shape[-1]
    fit = fit_squares(counts, objective, penalty)
    trials = row_sums(counts)
    observed = counts / trials[..., None]
    reasons = undetermined(counts)
    # One who gives a single response tells no stimuli apart.
    alike = reasons == ONE_RESPONSE
    fit.similarity[alike], fit.bias[alike] = 1, observed[alike, 0]
    fitted, corrected = choice_rule(fit.similarity, fit.bias), choice_rule(fit.similarity)
    corrected[reasons == ONE_WAY] = np.nan
    return fit._asdict() | {
        "fitted": fitted,
        "bias_corrected_matrix": corrected,
        "bias_corrected": np.einsum("mi,mii->m", trials, corrected),
        "r_squared": _r_squared(observed - 1 / n, fitted - 1 / n),
        "g_squared": g_squared(counts, fitted),
        "undetermined": reasons,
        "df": np.full(len(counts), (n - 1) * (n - 2) / 2),
    }


def _r_squared(observed: Floats, fitted: Floats) -> Floats:
    """Of two centred matrices. A flat fit explains nothing, and flat data leave nothing to."""
    variance = _dot(observed, observed)
    explained = _dot(observed, fitted) ** 2 / np.maximum(_dot(fitted, fitted), 1e-24)
    return np.minimum(explained / np.where(variance > 1e-24, variance, np.nan), 1)


def _dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("mij,mij->m", first, second)


def _status(trials: Floats, usable: NDArray[np.bool_], found: dict[str, Any]) -> NDArray[Any]:
    reasons = {
        "no trials": trials == 0,
        "fewer than two stimuli were both shown and answered": usable.sum(axis=1) < 2,
        f"bias_corrected is chance: {ONE_RESPONSE}": found["undetermined"] == ONE_RESPONSE,
        f"no bias_corrected: {ONE_WAY}": found["undetermined"] == ONE_WAY,
        "no r_squared: every response is equally frequent": np.isnan(found["r_squared"]),
        "did not converge": ~found["converged"],
    }
    return np.select(list(reasons.values()), list(reasons), "ok").astype(object)
