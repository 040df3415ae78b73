"""Do two conditions, or two groups of subjects, differ?"""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from ...datasets import design_of, provenance, results
from ...datasets.files.input_table import listed
from ...lexicon import MisheardError
from ..core.crossed import Measured, Trials
from ..core.differences import Samples
from ..core.parallel import Seed, check_resamples, seed_of
from ..core.pvalues import holm
from ..information.counting import Counted
from ..information.feature_classes import WHOLES, FeaturesLike
from ..information.information import classes_of_counts
from ..information.pooled import pool
from .main_contrasts import CHECKED_COSTS, Contrasts, holds
from .measures import of_features, percent_correct
from .rearrangements import permutation_p_values
from .selection import Layout, Question


def contrast(
    values: xr.DataArray | xr.DataTree,
    first: Any,
    second: Any,
    *,
    measure: str | None = None,
    by: str | None = None,
    within: Mapping[str, Any] | None = None,
    n_resamples: int = 0,
    rng: Seed = None,
    client: Any = None,
) -> xr.Dataset:
    """The mean difference in any measure between two conditions or groups: `first` minus `second`.

    Given a sentence study, the test allows for both subjects and sentences, as ``contrasts.csv``
    does. Given only each subject's values, it is Student's or Welch's. Other factors are averaged
    over.

    Parameters
    ----------
    values
        A study from `analyze_sentences`. Or an array (subject, condition, ...), with NaN where a
        subject has no value. Overall information keeps some bias after correction, so where its
        ``sample_size`` coordinate shows unequal numbers of trials, the contrast is NaN, with a
        warning.
    first, second
        Two levels of one condition column, or two groups.
    measure
        For a study: ``"phonemes"``, ``"words"`` or ``"keywords"``. By default its primary score.
    by
        That column's name, if more than one has those levels.
    within
        Levels of other columns to keep to, such as ``{"snr": -9}``.
    n_resamples, rng, client
        The number of permutations for ``p_permutation``, a distribution-free test over subjects;
        a seed or generator; and a ``dask.distributed.Client``. That test is exact where there are
        no more arrangements than `n_resamples`.

    Returns
    -------
    xarray.Dataset
        On the other dimensions: ``difference``, its 95% interval ``difference_low`` to
        ``difference_high``, the two-sided ``p_value`` and its ``df``, ``p_holm`` over all of
        those, each level's mean and number of subjects, and whether the contrast is ``paired``.

    Examples
    --------
    >>> labels = {"subject": list("abcdef"), "condition": ["A", "AV"]}
    >>> scores = xr.DataArray([[40, 55], [52, 61], [31, 50], [45, 52], [60, 72], [38, 48]], labels)
    >>> found = contrast(scores, "AV", "A")
    >>> found.difference.item(), found.difference_low.round(1).item(), found.p_value.round(4).item()
    (12.0, 7.4, 0.0011)
    """
    check_resamples(n_resamples)
    if isinstance(values, xr.DataTree):
        contrasts, measured = _of_study(values, measure)
        question, frame = contrasts.layout.question(first, second, by, within or {}), xr.DataArray()
    else:
        values = _by_subject_and_condition(values)
        contrasts = Contrasts(Layout.of(values), None)
        question = contrasts.layout.question(first, second, by, within or {})
        _check_comparable(contrasts.layout.samples(question, _by_measure(values)), question)
        values = _without_unequal_biases(values, contrasts.layout, question)
        measured = Measured(_by_measure(values), np.empty(0))
        frame = values.isel(subject=0, condition=0, drop=True)
    found = _columns(contrasts, question, measured, n_resamples, rng, client)
    found["p_holm"] = holm(found["p_value"])
    variables = {name: (frame.dims, x.reshape(frame.shape)) for name, x in found.items()}
    return xr.Dataset(variables, frame.coords, _about(question))


def feature_contrast(
    trials: xr.Dataset,
    measure: str | Sequence[str],
    first: Any,
    second: Any,
    *,
    features: FeaturesLike = None,
    by: str | None = None,
    within: Mapping[str, Any] | None = None,
    n_resamples: int = 0,
    rng: Seed = None,
    client: Any = None,
) -> xr.Dataset:
    """A `contrast` in features from the comparator's alignments, under each of three cost presets.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    measure
        A feature, whose information is compared. Or two, such as ``("place", "voicing")``, for the
        first one's gain minus the second one's, in accuracy corrected for chance.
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
    >>> found.costs.values.tolist(), bool((found.difference > 0).all())
    (['visual', 'auditory', 'flat'], True)
    """
    check_resamples(n_resamples)
    names, seed = [measure] if isinstance(measure, str) else list(measure), seed_of(rng)
    layout = Layout.of(xr.Dataset(coords=design_of(trials).coords))
    question = layout.question(first, second, by, within or {})
    true, random, contrasts = [], [], Contrasts(layout, Trials.of(trials))
    for costs in CHECKED_COSTS:
        counted = Counted.of(trials, costs, "aligned", seed)
        classes = classes_of_counts(counted.counts, features)
        if len(names) not in (1, 2) or not set(names) <= set(classes.names):
            known = listed(classes.names, 20)
            raise MisheardError(f"measure must be one or two of {known}, not {measure!r}.")
        for found, cases in zip((true, random), counted.cases, strict=False):
            pooled = pool(cases, counted.comparison.trials, classes, layout.group_codes)
            found.append(of_features(pooled, *map(classes.names.index, names)))

    columns = _columns(contrasts, question, Measured.joined(true), n_resamples, seed, client)
    chance = (
        contrasts.test(question, Measured.joined(random))[1].value if random else np.full(3, np.nan)
    )
    found = xr.Dataset(
        {name: ("costs", x) for name, x in (columns | {"chance_difference": chance}).items()},
        {"costs": list(CHECKED_COSTS)},
        _about(question),
    )
    return found.assign(holds=holds(columns["difference_low"], columns["difference_high"]))


def _of_study(study: xr.DataTree, measure: str | None) -> tuple[Contrasts, Measured]:
    scored = results(study, "trials")
    units = [unit for unit in ("phonemes", "words", "keywords") if unit in scored]
    if (measure := measure or provenance(study)["options"]["primary"]) not in units:
        raise MisheardError(f"measure must be one of {', '.join(units)}, not {measure!r}.")
    trials = Trials.of(scored)
    return Contrasts(Layout.of(results(study, "summary")), trials), percent_correct(
        trials, measure, scored, []
    ).raw


def _columns(
    contrasts: Contrasts,
    question: Question,
    measured: Measured,
    n_resamples: int,
    rng: Seed,
    client: Any,
) -> dict[str, np.ndarray]:
    samples, estimate = contrasts.test(question, measured)
    low, high = estimate.interval()
    found = samples.described() | {"difference": estimate.value, "difference_low": low}
    found |= {"difference_high": high, "p_value": estimate.p_value(), "df": estimate.df}
    if n_resamples:
        found["p_permutation"] = permutation_p_values(samples, n_resamples, seed_of(rng), client)
    return found


def _about(question: Question) -> dict[str, str]:
    return {"factor": question.factor, "first": question.first, "second": question.second}


def _check_comparable(samples: Samples, question: Question) -> None:
    if not samples.weights.any():
        raise MisheardError(
            f"{question.first!r} and {question.second!r} have no values at the same levels of the "
            "other factors, so they cannot be compared. Read the data with fewer condition columns."
        )


def _without_unequal_biases(
    values: xr.DataArray, layout: Layout, question: Question
) -> xr.DataArray:
    """Leave out overall information where the levels' numbers of trials differ."""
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
