"""Entropy and transmitted information, overall and by feature (Miller & Nicely 1955)."""

from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr

from ... import datasets
from ...datasets.study.counts import Source, phonemes_of, resolve_labels
from ...lexicon import MisheardError
from ...lexicon.inventory import INDEL
from ..alignment.presets import CostsLike
from ..core.counts import checked_counts, checked_values
from ..core.means import mean
from ..core.parallel import Seed, seed_of
from ..kernels.information import entropies
from . import transmission
from .counting import Counted
from .feature_classes import Classes, FeaturesLike
from .transmission import Cases


def entropy(counts: xr.DataArray, *, dim: str | Sequence[str] = "response") -> xr.DataArray:
    """The entropy of the counts along `dim`, in bits: -sum p log2 p. NaN where there are none.

    Examples
    --------
    >>> counts = xr.DataArray([[5, 5], [10, 0]], dims=["stimulus", "response"])
    >>> entropy(counts).values.round(3).tolist()
    [1.0, 0.0]
    >>> entropy(counts, dim=["stimulus", "response"]).round(3).item()
    1.5
    """
    dims = [dim] if isinstance(dim, str) else list(dim)
    if not isinstance(counts, xr.DataArray) or not set(dims) <= set(counts.dims):
        raise MisheardError(f"counts must be an xarray.DataArray with the dimensions {dims}.")
    values = checked_values(counts, *dims)
    frame = counts.isel(dict.fromkeys(dims, 0), drop=True)
    bits = np.empty(frame.size)
    entropies(values.reshape(frame.size, -1), bits)
    return xr.DataArray(bits.clip(0).reshape(frame.shape), frame.coords, frame.dims, "entropy")


def transmitted_information(
    counts: xr.DataArray,
    *,
    features: FeaturesLike = None,
    alphabet: str | None = None,
    label_map: Mapping[str, str] | None = None,
) -> xr.Dataset:
    """The information that each matrix transmits, overall and by feature.

    This is Miller & Nicely's T(x; y) = sum p(x, y) log2 [p(x, y) / p(x) p(y)], where x and y are
    the classes of stimulus and response. See docs/methods/information.md.

    Parameters
    ----------
    counts
        (..., stimulus, response). Percentages get no correction or interval. Nor do counts from
        alignments, which are not independent trials: use `sentence_information`.
    features
        By default those of `lexicon.FEATURES` in which the stimuli differ. Otherwise some of their
        names, a file for `datasets.read_features`, or ``{feature: {label: value}}``.
    alphabet, label_map
        Which phonemes the labels stand for, where they do not settle it themselves. See
        `lexicon.label_phonemes`. Other labels get overall information only.

    Returns
    -------
    xarray.Dataset
        The columns of ``information.csv``, on (..., feature): ``bits``; ``relative``, their share
        of the stimuli's ``entropy``; ``relative_corrected`` for the size of the sample, with its
        95% interval ``relative_low`` to ``relative_high``; ``error_rate``; and others.

    Examples
    --------
    >>> labels = {"stimulus": list("pbtd"), "response": list("pbtd")}
    >>> rows = [[10, 0, 10, 0], [0, 10, 0, 10], [10, 0, 10, 0], [0, 10, 0, 10]]
    >>> transmitted_information(xr.DataArray(rows, labels)).relative.to_series().round(3).to_dict()
    {'overall': 0.5, 'voicing': 1.0, 'place': 0.0}
    """
    values = checked_counts(counts)
    classes = classes_of_counts(resolve_labels(counts, alphabet, label_map), features)
    source = Source.of(counts)
    independent = source.independent and not (values % 1).any()
    matrices = values.reshape(-1, *values.shape[-2:])
    found = transmission.of_matrices(matrices, classes, resample=independent)
    measures = transmission.all_values(found.reshape(values.shape[:-2] + found.shape[1:]), classes)
    if not source.sized:
        measures["count"] = np.full_like(measures["count"], np.nan)
    frame = counts.isel(stimulus=0, response=0, drop=True)
    return _labelled(measures, list(map(str, frame.dims)), frame.coords, classes)


def sentence_information(
    trials: xr.Dataset,
    *,
    counts: str = "learned",
    costs: CostsLike = "auto",
    features: FeaturesLike = None,
    rng: Seed = None,
) -> xr.Dataset:
    """`transmitted_information` of each subject's sentences in each condition.

    A deletion is a response, and insertions are left out. The correction and the interval resample
    whole sentences. Read each value against its random-pair level.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    counts, costs
        As for `analyze_sentences`.
    features
        As for `transmitted_information`.
    rng
        A seed or generator for the random pairs.

    Returns
    -------
    xarray.Dataset
        As from `transmitted_information`, with the random-pair levels ``chance`` (beside
        ``relative``) and ``chance_corrected`` (beside ``relative_corrected``).

    Examples
    --------
    >>> import pandas as pd
    >>> rows = {"stimulus": ["pat my dog", "feed the cat"], "response": ["bat my dog", "feed"]}
    >>> trials = datasets.read_trials(pd.DataFrame(rows))
    >>> place = sentence_information(trials, counts="aligned").sel(feature="place").squeeze()
    >>> place.deletion_rate.item(), place.relative_without_deletions.round(3).item()
    (0.3, 1.0)
    """
    counted = Counted.of(trials, costs, counts, seed_of(rng))
    classes = classes_of_counts(counted.counts, features)
    return of_sentences(counted.cases, counted.comparison.design, classes)


def of_sentences(cases: list[Cases], design: datasets.Design, classes: Classes) -> xr.Dataset:
    """`sentence_information`, from the true pairs' cases and then those of each random draw."""
    shape = (*design.shape, len(classes.names), -1)
    true, *draws = (
        transmission.of_cases(each, design.cell, shape[0] * shape[1], classes).reshape(shape)
        for each in cases
    )
    measures = transmission.all_values(true, classes)
    levels = [(transmission.plain_values(x)["relative"], transmission.corrected(x)) for x in draws]
    measures["chance"], measures["chance_corrected"] = mean(np.reshape(levels, (-1, 2, *shape[:3])))
    return _labelled(measures, ["subject", "condition"], design.coords, classes)


def classes_of_counts(counts: xr.DataArray, features: FeaturesLike) -> Classes:
    """The classes of the labels of some checked counts."""
    stimuli, responses = ([str(x) for x in counts.get_index(d)] for d in ("stimulus", "response"))
    shown = (counts > 0).any([dim for dim in counts.dims if dim != "stimulus"]).values
    presented = [x for x, some in zip(stimuli, shown, strict=True) if some and x != INDEL]
    if not presented:
        raise MisheardError("counts has no trials. Check the selection of subjects and conditions.")
    return Classes.of(stimuli, responses, presented, phonemes_of(counts), features)


def _labelled(
    measures: Mapping[str, np.ndarray], dims: list[str], coords: Mapping, classes: Classes
) -> xr.Dataset:
    variables = {name: ([*dims, "feature"], values) for name, values in measures.items()}
    labels = {**coords, "feature": np.array(classes.names, object)}
    # As a coordinate, this goes along with any one measure that is given to `contrast`.
    labels["sample_size"] = dims, measures["count"][..., 0]
    return xr.Dataset(variables, labels, {"notes": "\n".join(classes.notes)})
