"""Tell percentages from counts, and turn them into counts."""

import numpy as np
import xarray as xr

from ....lexicon import MisheardError
from ....lexicon.errors import named
from ...study.counts import Source

# Published rows of rounded percentages miss 100 by up to this share.
_ROUNDING = 0.05
# Those that leave out rare responses still have this share.
_LEAST = 0.75
UNLISTED = "(unlisted)"


def as_counts(read: xr.DataArray, n_trials: int | None, values_are: str | None) -> xr.DataArray:
    """Whole counts or, for percentages without `n_trials`, rows that sum to 100.

    Parameters
    ----------
    read
        Subject × condition × stimulus × response, as the files have them.
    n_trials
        How often each stimulus was presented, if the values are percentages or proportions.
    values_are
        ``"counts"`` or ``"percentages"``, where the user or the files say so.
    """

    def result(values: np.ndarray, note: str, source: Source = Source.TRIALS) -> xr.DataArray:
        notes = f"{read.attrs['notes']}\n{note}".strip()
        return source.mark(read.copy(data=values).assign_attrs(notes=notes))

    totals = read.values.sum(axis=-1)
    shown = totals[totals > 0]
    whole = 1 if np.median(shown) < 10 else 100
    fits = (totals == 0) | ((totals >= _LEAST * whole) & (totals <= (1 + _ROUNDING) * whole))
    is_whole = not (read.values % 1).any()
    if is_whole and not n_trials and values_are != "percentages":
        could_be = values_are is None and whole == 100 and fits.all()
        # Most rows of counts have every trial. Rounding, or leaving out rare responses, scatters.
        if could_be and (shown == shown.max()).mean() <= 0.5:
            raise MisheardError(
                f"The rows sum to {shown.min():g}–{shown.max():g}, so the numbers could be counts "
                f"or percentages. Say which with {named('values', 'counts')} or "
                f"{named('values', 'percentages')}."
            )
        doubt = (
            "Rows sum to about 100, and were taken as counts. For percentages, give "
            f"{named('n_trials')}."
        )
        near_100 = could_be and shown.min() >= 100 * (1 - _ROUNDING)
        return result(read.values.astype(np.int64), doubt if near_100 else "")

    if not fits.all():
        row = read[tuple(np.argwhere(~fits)[0])]
        place = ", ".join(f"{name} {row[name].item()!r}" for name in read.dims[:-1])
        raise MisheardError(
            f"The values for {place} sum to {row.values.sum():g}. Counts must be whole numbers, "
            f"and need no {named('n_trials')}; percentages must sum to {100 * _LEAST:g}–"
            f"{100 * (1 + _ROUNDING):g}, and proportions to about 1, over the responses to each "
            "stimulus."
        )
    if shown.min() < (1 - _ROUNDING) * whole:
        # Scaling such a row up to 100 would raise its percent correct.
        rest = np.where(totals > 0, np.maximum(whole - totals, 0), 0)
        other = read.isel(response=[0]).copy(data=rest[..., None])
        other = other.assign_coords(response=np.array([UNLISTED], dtype=object))
        read = xr.concat([read, other], "response", coords="minimal", compat="override")
        read.attrs["notes"] += (
            f"\nRows sum to as little as {100 * shown.min() / whole:.3g}%. What each lacks is the "
            f"response {UNLISTED}, which is an error."
        )
        totals = totals + rest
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
