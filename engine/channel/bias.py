"""Response bias: what people type, whatever the stimulus."""

from dataclasses import dataclass

import numpy as np

from ...lexicon.inventory import MAX_PHONEMES
from ..alignment.encoding import lengths
from ..alignment.sentence_pairs import Pairs
from ..core.parallel import spans
from ..kernels.strings import Strings

# How many observations the smoothing is worth.
PRIOR = 20


@dataclass(frozen=True)
class Bias:
    """The responses' own statistics.

    Attributes
    ----------
    bigram
        Previous response x response. The last row is for a response's first phoneme.
    log_length
        The log chance of each number of phonemes.
    """

    bigram: np.ndarray
    log_length: np.ndarray

    @classmethod
    def of(cls, pairs: Pairs) -> "Bias":
        """Smooth the bigram towards the phonemes' frequencies, and lengths towards a geometric."""
        heard, size = pairs.responses, len(pairs.costs.symbols)
        widths = lengths(heard)
        repeats = np.bincount(pairs.response, minlength=len(widths))
        bigrams, weights = _bigrams(heard, size), repeats.astype(np.int32).repeat(widths)
        counts = np.zeros((size + 1) * size)
        # In parts, because bincount copies its arguments to eight bytes an item.
        for part in spans(len(bigrams), 1 << 16):
            counts += np.bincount(bigrams[part], weights[part], len(counts))
        counts = counts.reshape(size + 1, size)
        counts = counts + PRIOR * (counts.sum(axis=0) + 1) / (counts.sum() + size)

        stop = 1 / (2 + np.average(widths, weights=repeats))
        geometric = np.log(PRIOR * stop) + np.arange(MAX_PHONEMES + 1) * np.log1p(-stop)
        with np.errstate(divide="ignore"):
            seen = np.log(np.bincount(widths, repeats, len(geometric)))
        log_length = np.logaddexp(seen, geometric) - np.log(repeats.sum() + PRIOR)
        return cls(counts / counts.sum(axis=1, keepdims=True), log_length)

    def log_chance(self, responses: Strings) -> np.ndarray:
        """The log chance of each response's phonemes under the bigram, given their number."""
        each = np.log(self.bigram).ravel()[_bigrams(responses, self.bigram.shape[1])]
        return np.diff(np.append(0, np.cumsum(each))[responses.offsets])


def _bigrams(responses: Strings, size: int) -> np.ndarray:
    """For each response phoneme, its flat index in a table of previous response x response."""
    previous = np.roll(responses.codes, 1).astype(np.uint16)
    previous[responses.offsets[responses.offsets < len(previous)]] = size
    return previous * size + responses.codes
