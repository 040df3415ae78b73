"""Maximum a posteriori estimates of the channel, by accelerated expectation-maximisation."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..alignment.sentence_pairs import Pairs
from ..core.arrays import proportions
from ..core.parallel import block_rng, map_blocks
from ..kernels.channel import CLEAR, GUESSED, LOST, Bundles
from .bias import Bias
from .inventory import Inventory
from .passes import Parameters, run
from .pieces import END, PLACES, START, Pieces
from .relatedness import is_unrelated

# The priors, in pseudo-counts. Each row of moves leans on that of all places, and a vowel's or a
# consonant's on that of both.
MOVE_PRIOR, KIND_PRIOR = 1.0, 200.0
# The gamma prior's shape grows below about this many response phonemes.
SHAPE, FEW_PHONEMES = 0.5, 2400
# The prior precision of each guide's slope.
RIDGE = 0.05
LEAST = 1e-6
# With fewer phonemes right than this, the responses may owe nothing to the stimuli.
FEW_RIGHT = 0.3

# A large study is fitted on a sample of this many cells, and then for a few cycles on a sixth of
# its cells, within these limits.
FIRST_SAMPLE, LAST_SAMPLE, LAST_CYCLES = 1 << 22, (1 << 24, 1 << 26), 2
FIT_BLOCK_CELLS = 1 << 19
MAX_CYCLES = 30
# The fit ends when a cycle gains less log-likelihood than this for each blurred phoneme.
TOLERANCE = 2e-4


class Expected(NamedTuple):
    """The sufficient statistics of an E step."""

    moves: np.ndarray  # place x state x next state
    blurred: np.ndarray  # stimulus x response
    after: np.ndarray  # stimulus x previous response
    log_ratio: float
    whole: np.ndarray  # how many responses were, and were not, whole guesses


def estimate(pairs: Pairs, inventory: Inventory, client: Any) -> tuple[Parameters, Expected, bool]:
    """The parameters, the last E step, and whether there was anything to learn."""
    size = len(inventory.confusable)
    distinct, index = pairs.distinct()
    pieces = Pieces.cut(distinct, inventory.costs)
    pieces = replace(pieces, weight=np.bincount(index).astype(np.float32)[pieces.pair])
    similarity = np.eye(size) + 0.1 * inventory.confusable
    moves = _normalised(np.tile(0.1 + 0.6 * np.eye(4), (len(PLACES), 1, 1)))
    moves[START : START + 2, LOST] = 0.25
    unfitted = Parameters(similarity, moves, 0.1, Bias.of(pairs), inventory.is_vowel)
    shape = SHAPE + FEW_PHONEMES / ((pieces.widths * pieces.weight).sum(dtype=float) + 200)

    def stepper(cells: int) -> Callable[[Parameters], tuple[Parameters, Expected]]:
        sample = _sample(pieces, cells)
        blocks = [unfitted.bundled(sample.take(block)) for block in sample.blocks(FIT_BLOCK_CELLS)]
        return partial(_step, blocks, inventory, shape, client)

    step = stepper(FIRST_SAMPLE)
    now, expected = _converge(step, unfitted, MAX_CYCLES)
    if _share_right(expected) < FEW_RIGHT and is_unrelated(unfitted, pairs):
        now = replace(unfitted, unrelated=1 - 0.1 / len(index))
        return now, step(now)[1], False
    if (cells := pieces.cells.sum()) > FIRST_SAMPLE:
        now, expected = _converge(stepper(np.clip(cells // 6, *LAST_SAMPLE)), now, LAST_CYCLES)
    return now, expected, True


def opportunities(parameters: Parameters, expected: Expected) -> np.ndarray:
    """For each two phonemes, how many confusions a unit of similarity would bring."""
    size = len(parameters.similarity)
    chances = (expected.after * parameters.model.scale[:size]) @ parameters.bias.bigram
    return chances + chances.T


def _share_right(expected: Expected) -> float:
    """The share of stimulus phonemes that were answered rightly. Whole guesses have none."""
    moves, (guesses, answers) = expected.moves[:END], expected.whole
    right = moves[..., CLEAR].sum() + np.trace(expected.blurred)
    return (
        right
        / (moves[..., :GUESSED].sum() + LEAST)
        * (answers + LEAST)
        / (guesses + answers + LEAST)
    )


def _sample(pieces: Pieces, cells: int) -> Pieces:
    """As many of the pieces as have that many cells, in order of size."""
    if pieces.cells.sum() > cells:
        shuffled = block_rng(0).permutation(len(pieces.pair))
        enough = np.searchsorted(np.cumsum(pieces.cells[shuffled]), cells)
        pieces = pieces.take(shuffled[: enough + 1])
    return pieces.take(pieces.by_size())


def _converge(
    step: Callable[[Parameters], tuple[Parameters, Expected]], now: Parameters, cycles: int
) -> tuple[Parameters, Expected]:
    """Take two steps, leap along their path, and steady the leap with a third (SQUAREM)."""
    now, expected = step(now)
    longest = 2.0
    for _ in range(cycles):
        before = expected.log_ratio
        first, _ = step(now)
        second, expected = step(first)
        a, b, c = map(_flat, (now, first, second))
        change, bend = b - a, c - 2 * b + a
        stride = np.clip(np.linalg.norm(change) / (np.linalg.norm(bend) + LEAST), 1, longest)
        now, leapt = step(_shaped(a + 2 * stride * change + stride**2 * bend, now))
        if leapt.log_ratio < expected.log_ratio - 1:
            now, longest = second, 2.0
        else:
            expected, longest = leapt, 2 * longest if stride == longest else longest
        if expected.log_ratio - before < TOLERANCE * (expected.blurred.sum() + 100):
            break
    return now, expected


def _flat(parameters: Parameters) -> np.ndarray:
    # Square roots keep the many small similarities from ruling the length of a leap.
    return np.sqrt(np.r_[parameters.unrelated, parameters.moves.flat, parameters.similarity.flat])


def _shaped(flat: np.ndarray, like: Parameters) -> Parameters:
    values = np.minimum(np.maximum(flat, _flat(like) / 10) ** 2, 1)
    (unrelated,), moves, similarity = np.split(values, [1, 1 + like.moves.size])
    return replace(
        like,
        similarity=similarity.reshape(like.similarity.shape),
        moves=_normalised(moves.reshape(like.moves.shape)),
        unrelated=min(unrelated, (1 + like.unrelated) / 2),
    )


def _step(
    blocks: list[Bundles], inventory: Inventory, shape: float, client: Any, now: Parameters
) -> tuple[Parameters, Expected]:
    found = map_blocks(partial(_expect, now), blocks, client=client)
    expected = Expected(*map(np.add.reduce, map(np.array, zip(*found, strict=True))))
    unrelated = (expected.whole[0] + 0.5) / (expected.whole.sum() + 1)
    now = replace(now, moves=_moves(expected.moves), unrelated=unrelated)
    if inventory.confusable.any():
        for _ in range(2):
            now = replace(now, similarity=_similarities(now, expected, inventory, shape))
    return now, expected


def _expect(now: Parameters, bundles: Bundles) -> Expected:
    tallies, _ = run(now, bundles)
    weights = np.maximum.reduceat(bundles.weight, bundles.rows[:-1])
    whole = np.isfinite(bundles.by_length) * weights
    return Expected(
        tallies.moves.sum(axis=-1, dtype=float),
        tallies.blurred[:-1, :-1],
        tallies.after[:-1],
        (tallies.log_ratio * weights).sum(),
        (whole * [1 - tallies.related, tallies.related]).sum(axis=(1, 2), dtype=float),
    )


def _moves(counts: np.ndarray) -> np.ndarray:
    anywhere = MOVE_PRIOR * proportions(counts[:END].sum(axis=0) + 0.25)
    either = proportions(counts[:END:2] + counts[1:END:2] + anywhere).repeat(2, axis=0)
    return _normalised(counts + np.vstack([KIND_PRIOR * either, [anywhere]]))


def _normalised(moves: np.ndarray) -> np.ndarray:
    """Probabilities from counts. Past the stimulus, one can only guess or stop."""
    moves = np.maximum(moves, LEAST * moves.sum(axis=-1, keepdims=True))
    moves[END, :, :LOST] = 0
    return proportions(moves)


def _similarities(
    now: Parameters, expected: Expected, inventory: Inventory, shape: float
) -> np.ndarray:
    """One step of minorise-maximise, with a gamma prior on each similarity."""
    upper = np.triu(inventory.confusable)
    seen = (expected.blurred + expected.blurred.T)[upper]
    chances = opportunities(now, expected)[upper]
    guides = np.array([guide[upper] for guide in inventory.guides.values()]).reshape(-1, len(seen))
    mean = prior_means(seen, chances, guides, shape)[0]
    similarity = np.zeros(upper.shape)
    similarity[upper] = (seen + shape) / (chances + shape / mean)
    return np.clip(similarity + similarity.T, LEAST, 1) * inventory.confusable + np.eye(len(upper))


def prior_means(
    seen: np.ndarray, chances: np.ndarray, guides: np.ndarray, shape: float = SHAPE
) -> tuple[np.ndarray, np.ndarray, float]:
    """Regress confusions on the guides, as negative binomial counts with a log link.

    Returns the similarities that the guides predict, their slopes and the log-likelihood.
    """
    level = np.log((seen.sum() + 0.1) / (chances.sum() + 1))
    design = np.vstack([np.ones(len(seen)), guides - guides.mean(axis=1, keepdims=True)])
    slopes, ridge = np.zeros(len(design)), RIDGE * np.eye(len(design))
    for _ in range(6):
        due = chances * np.exp(level + slopes @ design)
        score = shape * (seen - due) / (shape + due)
        curvature = shape * due * (shape + seen) / (shape + due) ** 2
        step = np.linalg.solve(
            design * curvature @ design.T + ridge, design @ score - ridge @ slopes
        )
        slopes += step / max(1, np.abs(step @ design).max() / 3)
    log_mean = level + slopes @ design
    fit = seen @ log_mean - (seen + shape) @ np.log(shape + chances * np.exp(log_mean))
    return np.exp(log_mean).clip(LEAST, 1), slopes[1:], fit
