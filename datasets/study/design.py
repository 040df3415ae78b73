"""Who heard each trial, and in which condition."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import MisheardError
from .levels import in_level_order, in_natural_order


@dataclass(frozen=True)
class Design:
    """The subject and condition of each trial.

    Attributes
    ----------
    subject, condition
        For each trial, an index into the labels.
    coords
        For xarray: the labels ``subject`` and ``condition``, each factor and any ``group``.
    shape
        The numbers of subjects and of conditions.
    """

    subject: np.ndarray
    condition: np.ndarray
    coords: dict[str, Any]
    shape: tuple[int, int]

    @property
    def cell(self) -> np.ndarray:
        """For each trial, its subject and condition as one index."""
        return self.subject * self.shape[1] + self.condition


def design_of(trials: xr.Dataset) -> Design:
    """Number the subjects and conditions of some trials, in order.

    Examples
    --------
    >>> labels = {"subject": ("trial", ["S10", "S9"]), "condition": ("trial", ["0", "-6"])}
    >>> design = design_of(xr.Dataset(labels))
    >>> design.subject.tolist(), design.coords["condition"].tolist()
    ([1, 0], ['-6', '0'])
    """
    trials = along_trial(trials)
    subject, subjects = in_natural_order(trials["subject"].values, signed=False)
    condition, conditions = in_level_order(trials["condition"].values)
    coords: dict[str, Any] = {"subject": subjects, "condition": conditions}
    for name in factor_names(trials):
        coords[name] = _one_for_each("condition", condition, conditions, trials[name])
    if "group" in trials:
        coords["group"] = _one_for_each("subject", subject, subjects, trials["group"])
    return Design(subject, condition, coords, (len(subjects), len(conditions)))


def along_trial(trials: xr.Dataset) -> xr.Dataset:
    """Trials with their dimension, which the selection of a single one drops."""
    if not isinstance(trials, xr.Dataset):
        raise MisheardError(
            f"trials is a {type(trials).__name__}. Read them with datasets.read_trials, which "
            "takes files or a DataFrame."
        )
    if (
        "stimulus_phonemes" in trials
        and "subject" in trials
        and pd.isna(trials["subject"].values).any()
    ):
        raise MisheardError(
            "Some trials are empty. Choose trials with trials.where(..., drop=True)."
        )
    return trials if "trial" in trials.dims else trials.expand_dims("trial")


def factors(data: xr.Dataset | xr.DataArray | xr.DataTree) -> dict[str, np.ndarray]:
    """The values of each condition column, under the user's name for it.

    Examples
    --------
    >>> factors(xr.Dataset({"factor_1": ("trial", [-6, 0], {"column": "SNR"})}))
    {'SNR': array([-6,  0])}
    """
    return {data[name].attrs["column"]: np.asarray(data[name]) for name in factor_names(data)}


def factor_names(data: xr.Dataset | xr.DataArray | xr.DataTree) -> list[str]:
    """``factor_1``, ``factor_2`` and so on, as far as the data have them."""
    variables = data.coords if isinstance(data, xr.DataArray) else data.variables
    names = [str(name) for name in variables if re.fullmatch(r"factor_\d+", str(name))]
    return sorted(names, key=lambda name: (len(name), name))


def _one_for_each(
    dimension: str, codes: np.ndarray, labels: np.ndarray, per_trial: xr.DataArray
) -> xr.Variable:
    values = np.empty(len(labels), dtype=object)
    values[codes] = per_trial.values
    if (differs := values[codes] != per_trial.values).any():
        trial = differs.argmax()
        raise MisheardError(
            f"The {dimension} {labels[codes[trial]]!r} has both {per_trial.values[trial]!r} and "
            f"{values[codes[trial]]!r} in the column {per_trial.attrs.get('column', 'group')!r}. "
            f"Give each {dimension} one value there. What varies within a subject is a condition."
        )
    return xr.Variable(dimension, values, per_trial.attrs)
