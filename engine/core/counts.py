"""Labelled counts as square matrices, whose responses line up with their stimuli."""

from typing import NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ...datasets.schema.root import DIMENSIONS
from ...datasets.study.counts import Source
from ...datasets.study.study import study_counts
from ...lexicon import MisheardError
from ...lexicon.inventory import INDEL
from ..core.arrays import Floats, row_sums

MAX_STIMULI = 200


class Squares(NamedTuple):
    """`counts` (..., N, N) of responses that name a stimulus; all `trials` (..., N) of each."""

    counts: Floats
    trials: Floats


def as_squares(counts: xr.DataArray) -> Squares:
    """Check the counts and line them up. Other dimensions keep their order; NaN is no trials."""
    values = checked_counts(counts)
    stimuli, responses = counts.get_index("stimulus"), counts.get_index("response")
    columns = responses.get_indexer(stimuli)
    if len(stimuli) and (columns < 0).all():
        raise MisheardError(
            f"No response is named like a stimulus: the stimuli start {list(stimuli[:3])} and the "
            f"responses {list(responses[:3])}. Give both the same labels; case matters."
        )
    if Source.of(counts).from_sentences:
        values[..., stimuli == INDEL, :] = 0  # an insertion answers no stimulus
    trials = row_sums(values)
    if (most := np.count_nonzero(trials, axis=-1).max(initial=0)) > MAX_STIMULI:
        raise MisheardError(
            f"A matrix has {most:,} stimuli, and the choice model's limit is {MAX_STIMULI}. "
            "Check the stimulus column, or pool the stimuli into classes."
        )
    if not stimuli.equals(responses):
        values = np.where(columns >= 0, values[..., columns], 0.0)
    return Squares(values, trials)


def usable_stimuli(counts: Floats) -> NDArray[np.bool_]:
    """The largest set of stimuli in which each drew some response from the set, in every matrix.

    `counts` is (..., matrix, N, N), and the result (..., N).
    """
    usable = row_sums(counts).min(axis=-2) > 0
    while not usable.all():
        fewer = usable & (np.einsum("...mij,...j->...mi", counts, usable).min(axis=-2) > 0)
        if (fewer == usable).all():
            break
        usable = fewer
    return usable


def counts_of(data: xr.DataArray | xr.DataTree) -> xr.DataArray:
    """The counts, whether they come alone or in a study."""
    return study_counts(data) if isinstance(data, xr.DataTree) else data


def with_design(data: xr.DataArray | xr.DataTree) -> xr.DataArray:
    """The counts as subject × condition × stimulus × response, with labels on all four."""
    counts = counts_of(data)
    check_dimensions(counts)
    if others := [str(dim) for dim in counts.dims if dim not in DIMENSIONS]:
        raise MisheardError(
            f"counts has the dimension {others[0]!r}, but only {', '.join(DIMENSIONS)} are "
            "understood here. Select one of its values, or cross it into the conditions."
        )
    for dim in DIMENSIONS:
        if dim not in counts.dims:
            counts = counts.expand_dims(dim if dim in counts.coords else {dim: ["all"]})
        if dim not in counts.coords:
            counts = counts.assign_coords({dim: [str(k + 1) for k in range(counts.sizes[dim])]})
    return counts.transpose(*DIMENSIONS).fillna(0)


def check_dimensions(counts: xr.DataArray) -> None:
    """Refuse anything but a DataArray with stimuli and responses."""
    if not isinstance(counts, xr.DataArray) or not {"stimulus", "response"} <= set(counts.dims):
        given = counts.dims if isinstance(counts, xr.DataArray) else type(counts).__name__
        raise MisheardError(
            "counts must be an xarray.DataArray with dimensions 'stimulus' and 'response', not "
            f"{given}. Use datasets.read_confusions, a study['counts'], or "
            "xr.DataArray(matrix, dims=['stimulus', 'response'])."
        )


def checked_counts(counts: xr.DataArray) -> Floats:
    """A copy of the counts as floats (..., stimulus, response), with 0 for NaN."""
    check_dimensions(counts)
    for axis in "stimulus", "response":
        labels = counts.get_index(axis)
        if labels.has_duplicates:
            twice = labels[labels.duplicated()][0]
            raise MisheardError(f"The {axis} {twice!r} is listed twice. Add its counts together.")
    return checked_values(counts, "stimulus", "response")


def checked_values(counts: xr.DataArray, *last: str) -> Floats:
    """A copy of counts of any kind as floats, with 0 for NaN and with those dimensions `last`."""
    if counts.dtype.kind not in "iuf":
        raise MisheardError(f"counts must hold numbers, not values of type {counts.dtype}.")
    ordered = counts.variable.transpose(..., *last)
    values = np.array(ordered.values, dtype=float, order="C")
    values[np.isnan(values)] = 0
    if values.size and (values.min() < 0 or values.max() == np.inf):
        cell = np.argwhere((values < 0) | (values == np.inf))[0]
        where = ", ".join(
            f"{dim} {counts.get_index(dim)[at]}" for dim, at in zip(ordered.dims, cell, strict=True)
        )
        raise MisheardError(
            f"The count at {where} is {values[tuple(cell)]:g}. Counts must be finite and 0 or more."
        )
    return values
