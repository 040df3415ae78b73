"""Groups of phonemes that are confused with one another (Bernstein et al. 1994, I.B)."""

from collections.abc import Mapping

import numpy as np
import xarray as xr

from ...lexicon import MisheardError
from ..alignment.costs import MAX_SYMBOLS
from .phoneme_space import MIN_TRIALS, proportions_by_kind


def find_visemes(
    counts: xr.DataArray, *, criterion: float = 0.75, phonemes: Mapping[str, str] | None = None
) -> xr.Dataset:
    """Cluster the stimuli until each group holds enough of the responses to its members.

    Each step joins the two groups that are most confused on average, of which at least one is
    short of the criterion. Consonants and vowels are clustered apart.

    Parameters
    ----------
    counts, phonemes
        As for `phoneme_space`.
    criterion
        The least share of responses that must fall within a viseme.

    Returns
    -------
    xarray.Dataset
        For each stimulus its ``viseme``, from 1, and that viseme's share ``within``.

    Examples
    --------
    >>> labels = ["p", "b", "f"]
    >>> rows = [[5, 4, 1], [5, 5, 0], [1, 1, 8]]
    >>> found = find_visemes(xr.DataArray(rows, {"stimulus": labels, "response": labels}))
    >>> found.viseme.values.tolist(), found.within.values.tolist()
    ([1, 1, 2], [0.95, 0.95, 0.8])
    """
    if not 0 < criterion <= 1:
        raise MisheardError(f"The criterion is {criterion:g}. Give a share, such as 0.75.")
    labels, visemes, within = [], [], []
    for table in proportions_by_kind(counts, phonemes)[0].values():
        if len(table) > MAX_SYMBOLS:
            raise MisheardError(f"There are {len(table)} stimuli, and the limit is {MAX_SYMBOLS}.")
        for members, share in _cluster(table.to_numpy(), criterion):
            labels += list(table.index[members])
            visemes += [max(visemes, default=0) + 1] * len(members)
            within += [share] * len(members)
    if not labels:
        raise MisheardError(
            f"There is nothing to cluster. It takes stimuli with {MIN_TRIALS} trials each, whose "
            "labels are also among the responses."
        )
    variables = {"viseme": ("stimulus", visemes), "within": ("stimulus", within)}
    return xr.Dataset(variables, {"stimulus": labels})


def _cluster(proportions: np.ndarray, criterion: float) -> list[tuple[list[int], float]]:
    """Each group's members, and its mean share of responses within."""
    groups = [[member] for member in range(len(proportions))]
    between = proportions.copy()
    while True:
        sizes = np.array([len(group) for group in groups])
        shares = (between.diagonal() / sizes).round(12)
        short = shares < criterion
        if len(groups) < 2 or not short.any():
            return list(zip(map(sorted, groups), shares.tolist(), strict=True))
        linkage = (between + between.T) / np.outer(sizes, sizes)
        linkage[~np.triu(short[:, None] | short, 1)] = -1
        kept, joined = np.unravel_index(linkage.argmax(), linkage.shape)
        groups[kept] += groups.pop(joined)
        between[kept] += between[joined]
        between[:, kept] += between[:, joined]
        between = np.delete(np.delete(between, joined, 0), joined, 1)
