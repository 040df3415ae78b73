"""Run the information kernel over sentences or matrices, and name what it finds."""

import itertools
from typing import NamedTuple

import numpy as np

from ..alignment.encoding import lengths
from ..alignment.sentence_pairs import Pairs
from ..channel.expected import PairCounts
from ..core.differences import t_quantile
from ..core.parallel import map_blocks, spans
from ..kernels import information as kernels
from ..kernels.information import Matrices, Room, Units
from .feature_classes import WHOLES, Classes

# A block holds whole matrices, and about this many sentences or cells of the tensor.
BLOCK_SENTENCES = 4096
BLOCK_CELLS = 1 << 20

# An entropy or a variance below this is rounding error.
TINY = 1e-12


class Cases(NamedTuple):
    """A list of trials as `units`, with the `copies` of each and its number of stimuli."""

    units: Units
    copies: np.ndarray
    sizes: np.ndarray
    are_single: bool  # one stimulus each, and not a sentence

    @classmethod
    def of(cls, counts: PairCounts, pairs: Pairs, kept: np.ndarray) -> "Cases":
        """Sentences, as the channel or the comparator counts them. Only those `kept` count."""
        counts = counts.merged()
        units = Units(counts.stimulus, counts.response, counts.weight, counts.starts, counts.stops)
        return cls(units, 1.0 * kept, 1.0 * kept * lengths(pairs.stimuli)[pairs.stimulus], False)

    @classmethod
    def counted(cls, counts: np.ndarray) -> tuple[np.ndarray, "Cases"]:
        """Each filled cell of matrix x stimulus x response: which matrix it is in, and its case."""
        matrix, *codes = filled = np.nonzero(counts > 0)
        stimulus, response = (values.astype(np.uint32) for values in codes)
        at, ones = np.arange(len(matrix)), np.ones(len(matrix))
        units = Units(stimulus, response, ones.astype(np.float32), at, at + 1)
        return matrix, cls(units, counts[filled] * 1.0, ones, True)


def of_matrices(counts: np.ndarray, classes: Classes, *, resample: bool) -> np.ndarray:
    """Matrix x feature x statistic, leaving out one trial at a time if `resample`."""

    def run(block: slice) -> np.ndarray:
        matrix, cases = Cases.counted(counts[block])
        return of_cases(cases, matrix, len(counts[block]), classes, resample=resample)

    per_block = 1 + BLOCK_CELLS // counts[0].size
    return np.concatenate([run(block) for block in spans(len(counts), per_block)])


def of_cases(
    cases: Cases,
    matrix: np.ndarray,
    n_matrices: int,
    classes: Classes,
    *,
    resample: bool = True,
    influence: np.ndarray | None = None,
) -> np.ndarray:
    """Matrix x feature x statistic, where `matrix` says which each case belongs to.

    Any `influence` (feature, case, 2) starts as zeros, and gets what each case adds to its
    matrix's relative information and accuracy.
    """
    order = np.argsort(matrix, kind="stable")
    bounds = np.searchsorted(matrix[order], np.arange(n_matrices + 1))
    copies, n_features = cases.copies[order], len(classes.names)
    out = np.zeros((n_features, n_matrices, len(kernels.STATISTICS)))
    effects = np.zeros((n_features, 0, 2), np.float32) if influence is None else influence

    def run(block: tuple[slice, int]) -> None:
        span, k = block
        said, heard = classes.said[k], classes.heard[k]
        size = max(said.max(), heard.max(), kernels.FIRST_VALUE) + 2
        table, logs, removed = np.zeros((3, size, size))
        room = Room(table, logs, removed, np.empty((size * size + 1, 2), np.int32))
        matrices = Matrices(order, copies, bounds[span.start : span.stop + 1])
        wanted = resample, cases.are_single and classes.names[k] in WHOLES
        kernels.transmit(
            cases.units, matrices, said, heard, *wanted, room, out[k, span], effects[k]
        )

    per_block = 1 + n_features * BLOCK_SENTENCES * n_matrices // (len(matrix) + 1)
    map_blocks(run, list(itertools.product(spans(n_matrices, per_block), range(n_features))))
    if influence is not None:
        for feature in influence:
            feature[order] = feature.copy()
    return out.swapaxes(0, 1)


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
        "accuracy_corrected": np.where(bits(kernels.ENTROPY) > 0, found[kernels.ACCURACY], np.nan),
        "error_rate": found[kernels.ERRORS] / count,
        "deletion_rate": found[kernels.DELETIONS] / count,
        "bits_without_deletions": bits(kernels.KEPT_BITS),
        "relative_without_deletions": share(kernels.KEPT_BITS, kernels.KEPT_ENTROPY),
    }


def corrected(found: np.ndarray) -> np.ndarray:
    """Relative information without its small-sample bias. NaN with fewer than two units.

    The jackknife misses part of a sparse matrix's bias. So its result is measured from where
    shuffled responses would put it.
    """
    bias = np.where(found[..., kernels.UNITS] > 1, found[..., kernels.BIAS], np.nan)
    floor = found[..., kernels.BY_CHANCE]
    room = np.where(floor < 1 - 1e-6, 1 - floor, np.nan)
    return (plain_values(found)["relative"] - bias - floor) / room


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
    # Wilson's interval never reaches zero, where information that is only noise must be able to.
    low = np.where(
        estimate > t_quantile(found[..., kernels.UNITS] - 1) * np.sqrt(abs(variance)), low, 0 * low
    )
    high = ((centre + pull / 2 + reach) / (1 + pull)).clip(centre, 1)
    return values | {
        "bits_corrected": estimate * values["entropy"],
        "relative_corrected": estimate,
        "relative_low": allow_for_bias(low, relative - estimate, classes),
        "relative_high": high + found[..., kernels.BY_CHANCE].clip(0, 1) * (1 - high),
    }


def allow_for_bias(low: np.ndarray, removed: np.ndarray, classes: Classes) -> np.ndarray:
    """Extend an interval for overall information downwards, by the bias that was `removed`.

    A whole matrix has many rare confusions that the sample missed, which the jackknife cannot
    see. A feature's few classes do not.
    """
    return (low - removed.clip(0) * np.isin(classes.names, WHOLES)).clip(0)
