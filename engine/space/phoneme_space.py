"""From confusions to a perceptual space (Bernstein et al. 1994, II.B)."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets.study.counts import phonemes_of
from ...lexicon.inventory import INDEL
from ...lexicon.languages.phonetics import is_vowel
from ..core.counts import checked_counts
from .scaling import Objective, scale

DIMENSIONS = {"consonants": 4, "vowels": 2, "labels": 2}
# A stimulus that was presented less often has no data to speak of.
MIN_TRIALS = 5
# A study's figure needs two axes, and cannot be read with more labels than this.
MAX_DRAWN = 64


def phoneme_space(
    counts: xr.DataArray, *, phonemes: Mapping[str, str] | None = None
) -> xr.Dataset | None:
    """Scale a study's confusions, pooled over subjects and conditions: its ``space`` group.

    Parameters
    ----------
    counts
        (..., stimulus, response), from syllables or from alignments.
    phonemes
        From `lexicon.label_phonemes`; by default the labels are recognised if they can be.
        Phonemes are scaled as consonants and as vowels, and other labels all together.

    Returns
    -------
    xarray.Dataset or None
        Each label's ``coordinates``, and each kind's ``s_stress`` and ``r_squared``. None unless
        some kind has 5 to 64 stimuli that are not all confused equally.

    Examples
    --------
    >>> labels = ["p", "t", "k", "f", "th"]
    >>> near = 100 // 2 ** abs(np.arange(5)[:, None] - np.arange(5))
    >>> space = phoneme_space(xr.DataArray(near, {"stimulus": labels, "response": labels}))
    >>> space.kind.values.tolist(), space.coordinates.shape
    (['consonants'], (5, 2))
    """
    kinds, phonemes = proportions_by_kind(counts, phonemes)
    drawable = {kind: table for kind, table in kinds.items() if 5 <= len(table) <= MAX_DRAWN}
    space = scale_kinds(drawable, DIMENSIONS, n_starts=4)
    if space is None:
        return None
    return space.assign(symbol=("phoneme", [phonemes.get(x, "") for x in space["phoneme"].values]))


def proportions_by_kind(
    counts: xr.DataArray, phonemes: Mapping[str, str] | None
) -> tuple[dict[str, pd.DataFrame], Mapping[str, str]]:
    """A square matrix for each kind of stimulus, under the user's labels; and their phonemes."""
    pooled = pool(counts)
    if phonemes is None:
        phonemes = phonemes_of(counts)
    if not phonemes:
        return {"labels": proportions(pooled, list(pooled.index))}, phonemes
    vowels = [label for label, symbol in phonemes.items() if is_vowel(symbol)]
    return consonants_and_vowels(pooled, phonemes, vowels), phonemes


def pool(counts: xr.DataArray) -> pd.DataFrame:
    """Stimulus x response counts, summed over any other dimensions, without the insertions."""
    values = checked_counts(counts)
    total = values.sum(axis=tuple(range(values.ndim - 2)))
    stimuli, responses = (counts.get_index(name).map(str) for name in ("stimulus", "response"))
    return pd.DataFrame(total, stimuli, responses).drop(index=INDEL, errors="ignore")


def consonants_and_vowels(
    pooled: pd.DataFrame, phonemes: Collection[str], vowels: Collection[str]
) -> dict[str, pd.DataFrame]:
    """The `proportions` among the consonants, and among the vowels."""
    labels = [label for label in pooled.index if label in phonemes]
    return {
        "consonants": proportions(pooled, [label for label in labels if label not in vowels]),
        "vowels": proportions(pooled, [label for label in labels if label in vowels]),
    }


def proportions(pooled: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    """Each stimulus's share of responses among `labels`, for the stimuli that have data."""
    square = pooled.reindex(index=labels, columns=labels, fill_value=0)
    has_data = (pooled.loc[labels].sum(axis=1) >= MIN_TRIALS) & (square.sum(axis=1) > 0)
    return square.div(square.sum(axis=1), axis=0).loc[has_data, has_data]


def dissimilarities(proportions: np.ndarray) -> np.ndarray:
    """How often each pair is told apart: (p_ii + p_jj) / (p_ii + p_jj + p_ij + p_ji).

    Examples
    --------
    >>> dissimilarities(np.array([[0.9, 0.1], [0.4, 0.6]])).tolist()
    [[0.0, 0.75], [0.75, 0.0]]
    """
    right = proportions.diagonal()[:, None] + proportions.diagonal()
    confused = proportions + proportions.T
    apart = np.divide(right, right + confused, out=np.ones(right.shape), where=confused > 0)
    np.fill_diagonal(apart, 0)
    return apart


def scale_kinds(
    kinds: Mapping[str, pd.DataFrame],
    dimensions: Mapping[str, int],
    *,
    objective: Objective = "stress",
    n_starts: int = 20,
) -> xr.Dataset | None:
    """Scale each kind that can be scaled, and join the solutions as the ``space`` group."""
    fits = {}
    for kind, table in kinds.items():
        apart = dissimilarities(table.to_numpy())
        if len(np.unique(apart[np.triu_indices(len(table), 1)])) > 1:
            # With more axes than this, almost any order of the pairs fits perfectly.
            n_axes = min(dimensions[kind], (len(table) - 1) // 2)
            fits[kind] = scale(apart, dimensions=n_axes, objective=objective, n_starts=n_starts)
    if not fits:
        return None
    frames = [pd.DataFrame(fit["coordinates"].values, kinds[k].index) for k, fit in fits.items()]
    points = pd.concat(frames)
    variables = {
        "coordinates": (("phoneme", "axis"), points.to_numpy()),
        "phoneme_kind": ("phoneme", [kind for kind in fits for _ in kinds[kind].index]),
        "dimensions": ("kind", [fit.sizes["axis"] for fit in fits.values()]),
    }
    for name in ("s_stress", "stress", "r_squared"):
        variables[name] = ("kind", [fit[name].item() for fit in fits.values()])
    axes = np.arange(points.shape[1]) + 1
    return xr.Dataset(variables, {"phoneme": list(points.index), "axis": axes, "kind": list(fits)})
