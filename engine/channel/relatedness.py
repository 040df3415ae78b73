"""Whether a study's responses owe anything to its stimuli.

Where they do not, a fit would still find chance likenesses and count them as confusions.
"""

from dataclasses import replace

import numpy as np

from ..alignment.sentence_pairs import Pairs
from ..core.parallel import block_rng
from .passes import Parameters, log_ratios
from .pieces import Pieces

# With fewer pairs than this, finding nothing shows nothing.
FEWEST_PAIRS = 20
MOST_CELLS = 1 << 24
STANDARD_ERRORS = 3.0


def is_unrelated(unfitted: Parameters, pairs: Pairs) -> bool:
    """Whether true pairs are no likelier than random ones, to a channel that has seen neither."""
    order = block_rng(0).permutation(len(pairs.stimulus))
    others = np.roll(order, 1)
    differ = pairs.stimulus[order] != pairs.stimulus[others]
    enough = max(int(MOST_CELLS / Pieces.whole(pairs).cells.mean()), FEWEST_PAIRS)
    order, others = order[differ][:enough], others[differ][:enough]
    if len(order) < FEWEST_PAIRS:
        return False

    def evidence(trials: np.ndarray) -> np.ndarray:
        joined = replace(pairs, stimulus=pairs.stimulus[trials], response=pairs.response[order])
        pieces = Pieces.whole(joined)
        return log_ratios(unfitted, pieces) - unfitted.bias.log_length[pieces.widths]

    true, random = evidence(order), evidence(others)
    # Most random pairs have no evidence at all, so a few of them understate its variance.
    error = np.sqrt(2 * (random.var() + 1) / len(order))
    return bool(true.mean() - random.mean() < STANDARD_ERRORS * error)
