"""Response distributions and their substitution uncertainty (Bernstein et al. 1994, III)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import xarray as xr

from ..alignment.comparison import Comparison
from ..alignment.encoding import lengths
from ..alignment.sentence_pairs import Alignments
from ..core.parallel import map_blocks
from ..kernels.lanes import LANES
from ..kernels.recurrence import NOTHING
from ..kernels.shuffles.sheets import Uncertainty
from ..kernels.shuffles.uncertainty import LOG_UNIT, measure_positions


def log_table(largest: int) -> np.ndarray:
    """log2(c) and c * log2(c) for each count c up to `largest`, as the kernels take them."""
    count = np.arange(largest + 1)
    logs = np.rint(np.log2(np.maximum(count, 1)) / LOG_UNIT).astype(np.int64)
    return np.stack([logs, count * logs])


def sort_into(labels: np.ndarray, n_labels: int) -> tuple[np.ndarray, np.ndarray]:
    """The order that sorts `labels`, and where each label's run starts and the last one ends."""
    sizes = np.bincount(labels, minlength=n_labels)
    return np.argsort(labels, kind="stable"), np.append(0, np.cumsum(sizes))


def by_position(alignments: Alignments, kept: np.ndarray) -> Uncertainty:
    """The uncertainty at each position of each distinct stimulus, over the `kept` pairs."""
    pairs, n_symbols = alignments.pairs, len(alignments.pairs.costs.symbols)
    heights = lengths(pairs.stimuli)[pairs.stimulus]
    order, bounds = sort_into(pairs.stimulus[kept], len(pairs.stimuli.offsets) - 1)
    starts = (np.cumsum(heights) - heights)[kept][order]
    said, heard = alignments.by_position()
    substituted = np.where((heard == said) | (heard == n_symbols), NOTHING, heard.view(np.int8))
    padded, logs = np.pad(substituted, (0, LANES)), log_table(np.diff(bounds).max())
    out = Uncertainty(*np.zeros((3, len(pairs.stimuli.codes))))
    measure_positions(pairs.stimuli.offsets, padded, starts, bounds, n_symbols, logs, out)
    return out


def matched_weight(count: np.ndarray, other_count: np.ndarray) -> np.ndarray:
    """A position's weight in comparing two sides: nothing unless both have two substitutions."""
    return np.maximum(np.minimum(count, other_count) - 1, 0)


class Positions(NamedTuple):
    """The uncertainty at each stimulus position, in the true pairs and in each random draw."""

    true: Uncertainty
    random: list[Uncertainty]

    def overall(self) -> dict[str, float]:
        """`compare`, over all positions."""
        everywhere = np.zeros(len(self.true.bits), int)
        return {name: values[0] for name, values in self.compare(everywhere, 1).items()}

    def compare(self, labels: np.ndarray, n_labels: int) -> dict[str, np.ndarray]:
        """Average true and random uncertainty over the positions that share each label.

        The raw bits are plain means over positions with a substitution, as in Figure 2. The matched
        ones take the same positions, with the same weights, on both sides.
        """
        true, random = self

        def total(values: Sequence[np.ndarray]) -> np.ndarray:
            return np.bincount(labels, sum(values, np.zeros(len(labels))), n_labels)

        def mean(values: Sequence[np.ndarray], weights: Sequence[np.ndarray]) -> np.ndarray:
            with np.errstate(invalid="ignore"):
                return total([v * w for v, w in zip(values, weights, strict=True)]) / total(weights)

        weights = [matched_weight(true.substitutions, draw.substitutions) for draw in random]
        return {
            "true_bits": mean([true.bits], [true.substitutions > 0]),
            "random_bits": mean([d.bits for d in random], [d.substitutions > 0 for d in random]),
            "true_matched": mean([true.matched] * len(random), weights),
            "random_matched": mean([d.matched for d in random], weights),
            "true_substitutions": total([true.substitutions]).astype(np.int64),
            "random_substitutions": total([d.substitutions for d in random])
            / (len(random) or np.nan),
            "positions": np.bincount(labels, minlength=n_labels),
        }


def of_pairs(comparison: Comparison) -> Positions:
    """Measure the true pairs and each draw."""
    sets = [comparison.true, *comparison.random]
    true, *random = map_blocks(lambda aligned: by_position(aligned, comparison.kept(aligned)), sets)
    return Positions(true, random)


def by_phoneme(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count-matched and raw uncertainty of each confusion matrix, pooled by stimulus phoneme.

    Each row is measured as one position is, and weighted as in `compare`.
    """
    matrices = counts.reshape(-1, *counts.shape[-2:])
    matrix, said, heard = np.nonzero(matrices[:, :-1, :-1])
    size = counts.shape[-2]
    count = np.where(said == heard, 0, matrices[matrix, said, heard]).astype(np.int64)

    def row_sums(values: np.ndarray) -> np.ndarray:
        sums = np.bincount(matrix * size + said, values, len(matrices) * size)
        return sums.reshape(counts.shape[:-1])

    total = row_sums(count).astype(np.int64)
    terms = log_table(total.max(initial=0))[1] * LOG_UNIT
    bits = (terms[total] - row_sums(terms[count])) / np.maximum(total, 1)
    matched = (total**2 - row_sums(count**2)) / np.maximum(total * (total - 1), 1)
    weight = matched_weight(total, total)
    with np.errstate(invalid="ignore"):
        return (matched * weight).sum(-1) / weight.sum(-1), bits.sum(-1) / (total > 0).sum(-1)


def response_distributions(alignments: Alignments, kept: np.ndarray) -> xr.Dataset:
    """How often each response phoneme, or a deletion, fell at each position of each stimulus."""
    pairs, labels = alignments.pairs, np.array(alignments.labels, object)
    heights = lengths(pairs.stimuli)[pairs.stimulus]
    shift = pairs.stimuli.offsets[pairs.stimulus] - (np.cumsum(heights) - heights)
    keys = np.repeat(shift, heights)
    keys += np.arange(len(keys))
    keys *= len(labels)
    keys += alignments.by_position()[1]
    keys, count = np.unique(keys[np.repeat(kept, heights)], return_counts=True)
    position, heard = np.divmod(keys, len(labels))
    sentence = np.searchsorted(pairs.stimuli.offsets, position, side="right") - 1
    first_trial = np.unique(pairs.stimulus, return_index=True)[1]
    columns = {
        "first_trial": first_trial[sentence],
        "position": position - pairs.stimuli.offsets[sentence] + 1,
        "stimulus_phoneme": labels[pairs.stimuli.codes[position]],
        "response_phoneme": labels[heard],
        "count": count,
    }
    return xr.Dataset({k: xr.Variable("row", v, fastpath=True) for k, v in columns.items()})
