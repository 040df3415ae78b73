"""Tell percentages from counts, and turn them into counts."""

from collections.abc import Callable

import numpy as np

from ..lexicon import MisheardError

# Published rows of rounded percentages miss 100 by this much.
_ROUNDING = 0.05


def as_counts(
    values: np.ndarray, *, n_trials: int | None, marked: bool, name_row: Callable[[tuple], str]
) -> tuple[np.ndarray, str, list[str]]:
    """Counts (or percentages, for want of `n_trials`), which of the two they are, and notes.

    Parameters
    ----------
    values
        Subject × condition × stimulus × response, as read.
    n_trials
        How often each stimulus was presented, if the values are percentages or proportions.
    marked
        Whether the input itself says that they are.
    name_row
        Describes a subject, condition and stimulus, given their indices.
    """
    totals = values.sum(axis=-1)
    shown = totals[totals > 0]
    whole = 1 if np.median(shown) < 10 else 100
    misses = (totals > 0) & (abs(totals - whole) > _ROUNDING * whole)
    # Lost trials leave rows short of 100, but only rounding scatters them to both sides.
    rounded = not misses.any() and shown.min() < 100 < shown.max()
    if not (marked or rounded or n_trials is not None or (values % 1).any()):
        note = "Rows sum to about 100, and were taken as counts. For percentages, give --trials."
        return values.astype(np.int64), "trials", [note] * (whole == 100 and not misses.any())

    if misses.any():
        row = tuple(np.argwhere(misses)[0])
        raise MisheardError(
            f"The values for {name_row(row)} sum to {totals[row]:g}. Counts must be whole numbers, "
            "and need no --trials; percentages must sum to 100, and proportions to 1, over the "
            "responses to each stimulus."
        )
    shares = values / np.where(totals > 0, totals, 1)[..., None]
    if n_trials is None:
        note = "The values are percentages. Tests need the trials of each stimulus: give --trials."
        return 100 * shares, "percentages", [note]
    note = f"Percentages were turned into counts of {n_trials:,} trials of each stimulus."
    return _apportioned(shares * n_trials), "trials", [note]


def _apportioned(expected: np.ndarray) -> np.ndarray:
    """Round so that each row keeps its sum: the largest remainders go up."""
    counts = np.floor(expected).astype(np.int64)
    remainders = expected - counts
    rank = np.argsort(np.argsort(-remainders, axis=-1, kind="stable"), axis=-1)
    return counts + (rank < np.rint(remainders.sum(axis=-1, keepdims=True)))
