"""Do two conditions, or two groups of subjects, differ?"""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from ...datasets.files.input_table import listed
from ...lexicon import MisheardError
from ..core.differences import p_values
from ..core.parallel import Seed, check_resamples, seed_of
from ..core.pvalues import holm
from ..information.feature_classes import WHOLES, FeaturesLike
from ..information.information import sentence_information
from .selection import Layout, Question

# A feature result from alignments is a finding only if it holds under all of these.
CHECKED_COSTS = ("visual", "auditory", "flat")


def contrast(
    values: xr.DataArray,
    first: Any,
    second: Any,
    *,
    by: str | None = None,
    within: Mapping[str, Any] | None = None,
    n_resamples: int = 9999,
    rng: Seed = None,
    client: Any = None,
) -> xr.Dataset:
    """The mean difference in any measure between two conditions or groups: `first` less `second`.

    The subject is the unit. Where subjects are on both sides the interval is Student's and the
    test flips the signs of their differences; otherwise the interval is Welch's and the test deals
    the subjects to the sides afresh. Other factors are averaged over.

    Parameters
    ----------
    values
        (subject, condition, ...), with NaN where a subject has no value. To ask whether one
        feature gains more than another, pass the difference between the two features; whether one
        group gains more than another, the difference between the two conditions. Overall
        information keeps some bias after correction, so where its ``sample_size`` coordinate
        shows unequal numbers of trials, the contrast is NaN, with a warning.
    first, second
        Two levels of one condition column, or two groups.
    by
        That column's name, if more than one has those levels.
    within
        Levels of other columns to keep to, such as ``{"snr": -9}``.
    n_resamples, rng, client
        The number of permutations, a seed or generator, and a ``dask.distributed.Client``. The
        test is exact where there are no more arrangements than `n_resamples`.

    Returns
    -------
    xarray.Dataset
        On the other dimensions: ``difference``, its 95% interval ``difference_low`` to
        ``difference_high``, the two-sided ``p_value``, ``p_holm`` over all of those, each side's
        mean and number of subjects, and whether the contrast is ``paired``.

    Examples
    --------
    >>> labels = {"subject": list("abcdef"), "condition": ["A", "AV"]}
    >>> scores = xr.DataArray([[40, 55], [52, 61], [31, 50], [45, 52], [60, 72], [38, 48]], labels)
    >>> found = contrast(scores, "AV", "A")
    >>> found.difference.item(), found.difference_low.round(1).item(), found.p_value.item()
    (12.0, 7.4, 0.03125)
    """
    check_resamples(n_resamples)
    values = _by_subject_and_condition(values)
    layout = Layout.of(values)
    question = layout.question(first, second, by, within or {})
    if not len(layout.samples(question, _by_measure(values)).first):
        raise MisheardError(
            f"{first!r} and {second!r} have no values at the same levels of the other factors, so "
            "they cannot be compared. Read the data with fewer condition columns."
        )
    values = _without_unequal_biases(values, layout, question)
    samples = layout.samples(question, _by_measure(values))
    found = samples.estimates()
    (found["p_value"],) = p_values([samples], n_resamples, seed_of(rng), client)
    found["p_holm"] = holm(found["p_value"])
    frame = values.isel(subject=0, condition=0, drop=True)
    variables = {name: (frame.dims, x.reshape(frame.shape)) for name, x in found.items()}
    about = {"factor": question.factor, "first": question.first, "second": question.second}
    return xr.Dataset(variables, frame.coords, about)


def feature_contrast(
    trials: xr.Dataset,
    measure: str | Sequence[str],
    first: Any,
    second: Any,
    *,
    features: FeaturesLike = None,
    by: str | None = None,
    within: Mapping[str, Any] | None = None,
    n_resamples: int = 9999,
    rng: Seed = None,
    client: Any = None,
) -> xr.Dataset:
    """A `contrast` in feature information from sentences, under each of three cost presets.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    measure
        A feature, whose ``relative_corrected`` information is compared. Or two, such as
        ``("place", "voicing")``, for the first one's gain less the second one's.
    features
        As for `transmitted_information`.
    first, second, by, within, n_resamples, rng, client
        As for `contrast`.

    Returns
    -------
    xarray.Dataset
        What `contrast` gives, for the ``costs`` ``visual``, ``auditory`` and ``flat``;
        ``chance_difference``, the same difference in random pairs; and ``holds``, whether all
        three intervals lie on one side of zero.

    Examples
    --------
    >>> import pandas as pd
    >>> from misheard import datasets
    >>> said = ["pack the bags", "get a big dog", "keep it dark"]
    >>> typed = {"clear": said, "noisy": ["tap the dads", "bet a dig bog", "peek it guard"]}
    >>> rows = [(s, c, *pair) for s in "ab" for c in typed for pair in zip(said, typed[c])]
    >>> table = pd.DataFrame(rows, columns=["subject", "condition", "stimulus", "response"])
    >>> found = feature_contrast(datasets.read_trials(table), "place", "clear", "noisy", rng=0)
    >>> found.costs.values.tolist(), found.holds.item()
    (['visual', 'auditory', 'flat'], True)
    """
    names, seed = [measure] if isinstance(measure, str) else list(measure), seed_of(rng)
    each = [
        sentence_information(trials, costs=c, features=features, rng=seed) for c in CHECKED_COSTS
    ]
    known = each[0]["feature"].values.tolist()
    if len(names) not in (1, 2) or not set(names) <= set(known):
        raise MisheardError(f"measure must be one or two of {listed(known, 20)}, not {measure!r}.")

    def compare(variable: str, n_resamples: int) -> xr.Dataset:
        values = xr.concat([one[variable] for one in each], "costs", coords="minimal")
        gain, *less = (values.sel(feature=name, drop=True) for name in names)
        options = {"by": by, "within": within, "rng": seed, "client": client}
        return contrast(gain - sum(less), first, second, n_resamples=n_resamples, **options)

    found = compare("relative_corrected", n_resamples).drop_vars("p_holm")
    found["chance_difference"] = compare("chance_corrected", 0)["difference"]
    found["holds"] = holds(found["difference_low"].values, found["difference_high"].values)
    return found.assign_coords(costs=list(CHECKED_COSTS))


def holds(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Whether the intervals along the first axis all lie on one side of zero."""
    return np.asarray((low > 0).all(axis=0) | (high < 0).all(axis=0))


def _without_unequal_biases(
    values: xr.DataArray, layout: Layout, question: Question
) -> xr.DataArray:
    """Leave out overall information where the sides' numbers of trials differ."""
    is_information = str(values.name).startswith(("bits", "relative"))
    if is_information and {"sample_size", "feature"} <= set(values.coords):
        whole = values["feature"].isin(list(WHOLES))
        sizes = values["sample_size"].variable.set_dims(dict(values.sizes)).values
        if whole.any() and not layout.is_even(question, sizes):
            warnings.warn(
                f"Overall information is not compared, as {question.first!r} and "
                f"{question.second!r} have unequal numbers of trials, and so unequal biases. To "
                "compare it anyway, pass values.drop_vars('sample_size').",
                stacklevel=3,
            )
            values = values.where(~whole)
    return values.drop_vars("sample_size", errors="ignore")


def _by_measure(values: xr.DataArray) -> np.ndarray:
    return values.values.reshape(*values.shape[:2], -1)


def _by_subject_and_condition(values: xr.DataArray) -> xr.DataArray:
    if not isinstance(values, xr.DataArray) or "subject" not in values.dims:
        raise MisheardError(
            "values must be an xarray.DataArray with the dimension 'subject', such as "
            "datasets.results(study, 'summary')['percent_words_correct']."
        )
    if values.dtype.kind not in "biuf" or not values.size:
        raise MisheardError(f"values must hold numbers, not {values.size} of type {values.dtype}.")
    if "condition" not in values.dims:
        values = values.expand_dims("condition")
    values = values.transpose("subject", "condition", ...)
    return values.copy(data=np.where(np.isfinite(values.values), values.values, np.nan))
