"""Sequential information analysis, SINFA (Wang & Bilger 1973)."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import xarray as xr

from ...datasets.study.counts import resolve_labels
from ...lexicon import MisheardError
from ..core.counts import checked_counts, with_design
from ..kernels.information import BITS, COUNT, ENTROPY
from . import transmission
from .feature_classes import WHOLES, Classes, FeaturesLike
from .information import classes_of_counts

Conditioning = Literal["both", "stimulus"]


def sinfa(
    counts: xr.DataArray,
    *,
    features: FeaturesLike = None,
    conditioning: Conditioning = "stimulus",
    threshold: float = 0.01,
    alphabet: str | None = None,
    label_map: Mapping[str, str] | None = None,
) -> xr.Dataset:
    """Pick the best transmitted feature, hold it constant, and repeat: Wang & Bilger's SINFA.

    Features overlap, so their information adds up to more than was transmitted. At each step this
    finds T(x; y | z) for each feature, where z is the features already picked, and picks the one
    with the largest share of what it has left to transmit, H(x | z). Subjects are pooled, and each
    condition is analysed alone.

    Parameters
    ----------
    counts, features, alphabet, label_map
        As for `transmitted_information`.
    conditioning
        ``"stimulus"`` holds the picked features constant in the stimulus, and ``"both"`` in the
        response too. The order of the later picks can depend on this.
    threshold
        A feature is picked only if its bits are at least this share of the overall bits. The values
        are not corrected for sample size, so raise it for a few hundred trials.

    Returns
    -------
    xarray.Dataset
        On (condition, step, feature): ``bits``, ``entropy``, their ratio ``relative``, and whether
        the feature is ``picked``. Consonants and vowels have a pick each at every step.

    Examples
    --------
    >>> labels = {"stimulus": list("pbfv"), "response": list("pbfv")}
    >>> rows = [[15, 0, 5, 0], [0, 15, 0, 5], [5, 0, 15, 0], [0, 5, 0, 15]]
    >>> steps = sinfa(xr.DataArray(rows, labels)).squeeze("condition")
    >>> steps.picked.idxmax("feature").values.tolist()
    ['voicing', 'affrication']
    """
    if conditioning not in ("both", "stimulus"):
        raise MisheardError(f"conditioning must be 'both' or 'stimulus', not {conditioning!r}.")
    counts = with_design(counts)
    pooled = checked_counts(counts).sum(axis=0)
    classes = classes_of_counts(resolve_labels(counts, alphabet, label_map), features)
    parts = [k for k, name in enumerate(classes.names) if name not in WHOLES]
    if not parts:
        raise MisheardError(
            "SINFA needs features, and these labels have none that differ. Give features=, or say "
            "which phonemes the labels stand for with alphabet= or label_map=."
        )

    found = np.full((3, len(pooled), len(parts), len(classes.names)), np.nan)
    for whole in set(range(len(classes.names))) - set(parts):
        own = classes.said[whole] >= 0
        rivals = [k for k in parts if (classes.said[k, own] >= 0).any()]
        for condition, matrix in enumerate(pooled * own[:, None]):
            steps = _steps(matrix, classes, whole, rivals, conditioning, threshold)
            for step, values in enumerate(steps):
                found[:, condition, step, rivals] = values

    n_steps = np.count_nonzero(np.isfinite(found[0]).any(axis=(0, 2)))
    bits, entropy, picked = found[:, :, :n_steps, parts]
    dims = ("condition", "step", "feature")
    variables = {
        "bits": bits,
        "entropy": entropy,
        "relative": bits / entropy,
        "picked": picked == 1,
    }
    coords = {"step": np.arange(1, n_steps + 1), "feature": np.array(classes.names, object)[parts]}
    return xr.Dataset(
        {name: (dims, values) for name, values in variables.items()},
        {**counts["condition"].coords, **coords},
        {"conditioning": conditioning},
    )


def _steps(
    matrix: np.ndarray,
    classes: Classes,
    whole: int,
    rivals: list[int],
    conditioning: Conditioning,
    threshold: float,
) -> list[np.ndarray]:
    """For each step, the `rivals`' bits and entropy, and which is picked. NaN for one used up."""
    stratum, cases = transmission.Cases.counted(matrix[None])
    steps, least = [], 0.0
    while len(stratum):
        # Information given z is the mean of that within each of z's values.
        found = transmission.of_cases(cases, stratum, stratum.max() + 1, classes, resample=False)
        share = found[..., COUNT] / found[..., COUNT].sum(axis=0).clip(transmission.TINY)
        bits, entropy = (np.nansum(share * found[..., k], 0).clip(0) for k in (BITS, ENTROPY))
        if not steps:
            least = max(threshold * bits[whole], transmission.TINY)
        left = np.where(entropy > transmission.TINY, [bits, entropy], np.nan)[:, rivals]
        # Rounding lets the first of two equal features win on any machine.
        merit = np.where(left[0] >= least, (left[0] / left[1]).round(9), 0)
        if not merit.any():
            break
        steps.append(np.array([*left, np.arange(len(rivals)) == merit.argmax()]))
        best = rivals[merit.argmax()]
        held = [stratum, classes.said[best, cases.units.stimulus]]
        if conditioning == "both":
            held.append(classes.heard[best, cases.units.response])
        stratum = np.unique(held, axis=1, return_inverse=True)[1].ravel()
    return steps
