"""Tell percentages from counts, and turn them into counts."""

import numpy as np
import xarray as xr

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..study.counts import Source

# Published rows of rounded percentages miss 100 by up to this share.
_ROUNDING = 0.05


def as_counts(read: xr.DataArray, n_trials: int | None, *, marked: bool) -> xr.DataArray:
    """Whole counts or, for percentages without `n_trials`, rows that sum to 100.

    Parameters
    ----------
    read
        Subject × condition × stimulus × response, as the files have them.
    n_trials
        How often each stimulus was presented, if the values are percentages or proportions.
    marked
        Whether the files themselves say that they are.
    """

    def result(values: np.ndarray, note: str, source: Source = Source.TRIALS) -> xr.DataArray:
        notes = f"{read.attrs['notes']}\n{note}".strip()
        return source.mark(read.copy(data=values).assign_attrs(notes=notes))

    totals = read.values.sum(axis=-1)
    shown = totals[totals > 0]
    whole = 1 if np.median(shown) < 10 else 100
    misses = (totals > 0) & (abs(totals - whole) > _ROUNDING * whole)
    near_100 = whole == 100 and not misses.any()
    # Lost trials leave rows short of 100, but only rounding scatters them to both sides.
    rounded = near_100 and shown.min() < 100 < shown.max()
    if not (marked or rounded or n_trials or (read.values % 1).any()):
        doubt = (
            "Rows sum to about 100, and were taken as counts. For percentages, give "
            f"{named('n_trials')}."
        )
        return result(read.values.astype(np.int64), doubt if near_100 else "")

    if misses.any():
        row = read[tuple(np.argwhere(misses)[0])]
        place = ", ".join(f"{name} {row[name].item()!r}" for name in read.dims[:-1])
        raise MisheardError(
            f"The values for {place} sum to {row.values.sum():g}. Counts must be whole numbers, "
            f"and need no {named('n_trials')}; percentages must sum to 100, and proportions to 1, "
            "over the responses to each stimulus."
        )
    shares = read.values / np.where(totals > 0, totals, 1)[..., None]
    if n_trials is None:
        note = (
            "The values are percentages. Tests need the trials of each stimulus: give "
            f"{named('n_trials')}."
        )
        return result(100 * shares, note, Source.PERCENTAGES)
    note = f"Percentages were turned into counts of {n_trials:,} trials of each stimulus."
    return result(_apportioned(shares * n_trials), note)


def _apportioned(expected: np.ndarray) -> np.ndarray:
    """Round so that each row keeps its sum: the largest remainders go up."""
    counts = np.floor(expected).astype(np.int64)
    remainders = expected - counts
    rank = np.argsort(np.argsort(-remainders, axis=-1, kind="stable"), axis=-1)
    return counts + (rank < np.rint(remainders.sum(axis=-1, keepdims=True)))
