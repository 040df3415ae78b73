"""Run the information kernel over sentences or matrices, and name what it finds."""

import numpy as np

from ..alignment.sentence_pairs import Alignments
from ..core.differences import t_quantile
from ..core.parallel import map_blocks, spans
from ..kernels import information as kernels
from ..kernels.information import Units
from .feature_classes import WHOLES, Classes

# A block holds whole matrices, and about this many sentences or cells of the tensor.
BLOCK_SENTENCES = 4096
BLOCK_CELLS = 1 << 20

# An entropy or a variance below this is rounding error.
TINY = 1e-12


def of_sentences(
    alignments: Alignments, cell: np.ndarray, n_cells: int, classes: Classes
) -> np.ndarray:
    """Cell x feature x statistic, leaving out one sentence at a time."""
    columns = alignments.columns
    units = Units(columns.stimulus, columns.response, columns.offsets, np.ones(len(cell)))
    return of_units(units, cell, n_cells, classes, resample=True)


def of_matrices(counts: np.ndarray, classes: Classes, *, resample: bool) -> np.ndarray:
    """Matrix x feature x statistic, leaving out one trial at a time if `resample`."""

    def run(block: slice) -> np.ndarray:
        matrix, units = as_units(counts[block])
        return of_units(units, matrix, len(counts[block]), classes, resample=resample)

    per_block = 1 + BLOCK_CELLS // counts[0].size
    return np.concatenate([run(block) for block in spans(len(counts), per_block)])


def as_units(counts: np.ndarray) -> tuple[np.ndarray, Units]:
    """Each filled cell of matrix x stimulus x response: which matrix it is in, and its trials."""
    matrix, *codes = filled = np.nonzero(counts > 0)
    stimulus, response = (values.astype(np.uint32) for values in codes)
    return matrix, Units(stimulus, response, np.arange(len(matrix) + 1), counts[filled] * 1.0)


def of_units(
    units: Units, matrix: np.ndarray, n_matrices: int, classes: Classes, *, resample: bool
) -> np.ndarray:
    """Matrix x feature x statistic, where `matrix` says which each unit belongs to."""
    members = np.argsort(matrix, kind="stable")
    bounds = np.searchsorted(matrix[members], np.arange(n_matrices + 1))
    n_cases = np.bincount(matrix, np.diff(units.offsets), n_matrices).astype(int)
    size = max(classes.said.max(), classes.heard.max(), kernels.FIRST_VALUE) + 2
    out = np.zeros((n_matrices, len(classes.names), len(kernels.STATISTICS)))

    def run(block: slice) -> None:
        room = np.empty((size, size)), np.empty((n_cases[block].max() + 1, 3), np.uint32)
        own = bounds[block.start : block.stop + 1]
        kernels.transmit(
            units, members, own, classes.said, classes.heard, resample, *room, out[block]
        )

    map_blocks(run, spans(n_matrices, 1 + BLOCK_SENTENCES * n_matrices // (len(matrix) + 1)))
    return out


def plain_values(found: np.ndarray) -> dict[str, np.ndarray]:
    """The plug-in measures, from the kernel's statistics on the last axis."""
    found = np.moveaxis(found, -1, 0)
    count = np.where(found[kernels.COUNT] > 0, found[kernels.COUNT], np.nan)

    def bits(statistic: int) -> np.ndarray:
        return np.where(found[statistic] < TINY, 0 * count, found[statistic])

    def share(part: int, entropy: int) -> np.ndarray:
        return (bits(part) / np.where(bits(entropy), bits(entropy), np.nan)).clip(max=1)

    return {
        "count": found[kernels.COUNT],
        "entropy": bits(kernels.ENTROPY),
        "bits": bits(kernels.BITS),
        "relative": share(kernels.BITS, kernels.ENTROPY),
        "error_rate": found[kernels.ERRORS] / count,
        "deletion_rate": found[kernels.DELETIONS] / count,
        "bits_without_deletions": bits(kernels.KEPT_BITS),
        "relative_without_deletions": share(kernels.KEPT_BITS, kernels.KEPT_ENTROPY),
    }


def corrected(found: np.ndarray) -> np.ndarray:
    """Relative information less its jackknife bias. NaN with fewer than two units."""
    bias = np.where(found[..., kernels.UNITS] > 1, found[..., kernels.BIAS], np.nan)
    return plain_values(found)["relative"] - bias


def all_values(found: np.ndarray, classes: Classes) -> dict[str, np.ndarray]:
    """The plain measures, and the corrected ones with their 95% interval.

    The interval is Wilson's, for the number of trials that would give a proportion the
    jackknife's variance. So it stays within 0 and 1, and is lopsided near them.
    """
    values, estimate = plain_values(found), corrected(found)
    count, relative = values["count"].clip(2), values["relative"]
    variance, spread = found[..., kernels.VARIANCE], relative * (1 - relative)
    # Without errors there is no variance to see. One error would cost about log2(n) / n bits.
    seen = (variance > TINY) & (spread > TINY)
    per_trial = np.divide(variance, spread, out=np.log2(count) / count, where=seen)
    pull = t_quantile(found[..., kernels.UNITS] - 1) ** 2 * per_trial
    centre = estimate.clip(0, 1)
    reach = np.sqrt(pull * centre * (1 - centre) + pull**2 / 4)
    low = ((centre + pull / 2 - reach) / (1 + pull)).clip(0, centre)
    return values | {
        "bits_corrected": estimate * values["entropy"],
        "relative_corrected": estimate,
        "relative_low": allow_for_bias(low, relative - estimate, classes),
        "relative_high": ((centre + pull / 2 + reach) / (1 + pull)).clip(centre, 1),
    }


def allow_for_bias(low: np.ndarray, removed: np.ndarray, classes: Classes) -> np.ndarray:
    """Extend an interval for overall information downwards, by the bias that was `removed`.

    A whole matrix has many rare confusions that the sample missed, which the jackknife cannot
    see. A feature's few classes do not.
    """
    return (low - removed.clip(0) * np.isin(classes.names, WHOLES)).clip(0)
