"""Maximum a posteriori estimates of the channel, by accelerated expectation-maximisation."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..alignment.encoding import lengths
from ..alignment.sentence_pairs import Pairs
from ..core.parallel import block_rng, map_blocks
from ..kernels.channel import LOST, Bundles
from .inventory import Inventory
from .passes import Parameters, bigrams, log_ratios, run
from .pieces import END, PLACES, START, Pieces

# The priors, in pseudo-counts: of each row of the bias, each similarity and each row of moves.
BIAS_PRIOR, SIMILARITY_PRIOR, MOVE_PRIOR = 20, 0.5, 1.0
# The prior precision of each guide's slope.
RIDGE = 0.05
LEAST = 1e-6

# A large study is fitted on a sample of this many cells, and then on a larger one for a few steps.
FIRST_SAMPLE, LAST_SAMPLE, LAST_STEPS = 1 << 22, 1 << 25, 3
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


def estimate(pairs: Pairs, inventory: Inventory, client: Any) -> tuple[Parameters, Expected]:
    """Fit the pairs, and return the last E step too."""
    size = len(inventory.confusable)
    distinct, index = pairs.distinct()
    pieces = Pieces.cut(distinct, inventory.costs)
    pieces = replace(pieces, weight=np.bincount(index).astype(np.float32)[pieces.pair])
    similarity = np.eye(size) + 0.1 * inventory.confusable
    moves = _normalised(np.tile(0.1 + 0.6 * np.eye(4), (len(PLACES), 1, 1)))
    moves[START, LOST] = 0.25
    now = Parameters(similarity, _response_bias(pairs, size), moves)

    def stepper(cells: int) -> Callable[[Parameters], tuple[Parameters, Expected]]:
        sample = _sample(pieces, cells)
        blocks = [sample.take(block).bundled(now.bias) for block in sample.blocks(FIT_BLOCK_CELLS)]
        return partial(_step, blocks, inventory, client)

    now, expected = _converge(stepper(FIRST_SAMPLE), now)
    if pieces.cells.sum() > FIRST_SAMPLE:
        step = stepper(LAST_SAMPLE)
        for _ in range(LAST_STEPS):
            now, expected = step(now)
    return now, expected


def opportunities(parameters: Parameters, expected: Expected) -> np.ndarray:
    """For each two phonemes, how many confusions a unit of similarity would bring."""
    size = len(parameters.similarity)
    chances = (expected.after * parameters.model.scale[:size]) @ parameters.bias
    return chances + chances.T


def _response_bias(pairs: Pairs, size: int) -> np.ndarray:
    """The responses' bigram, smoothed towards their phonemes' frequencies."""
    heard = pairs.responses
    repeats = np.bincount(pairs.response, minlength=len(heard.offsets) - 1)
    counts = np.bincount(bigrams(heard, size), repeats.repeat(lengths(heard)), (size + 1) * size)
    counts = counts.reshape(size + 1, size)
    counts = counts + BIAS_PRIOR * (counts.sum(axis=0) + 1) / (counts.sum() + size)
    return counts / counts.sum(axis=1, keepdims=True)


def _sample(pieces: Pieces, cells: int) -> Pieces:
    """As many of the pieces as have that many cells, in order of size."""
    if pieces.cells.sum() > cells:
        shuffled = block_rng(0).permutation(len(pieces.pair))
        enough = np.searchsorted(np.cumsum(pieces.cells[shuffled]), cells)
        pieces = pieces.take(shuffled[: enough + 1])
    return pieces.take(pieces.by_size())


def _converge(
    step: Callable[[Parameters], tuple[Parameters, Expected]], now: Parameters
) -> tuple[Parameters, Expected]:
    """Take two steps, leap along their path, and steady the leap with a third (SQUAREM)."""
    now, expected = step(now)
    longest = 2.0
    for _ in range(MAX_CYCLES):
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
    return np.sqrt(np.append(parameters.moves, parameters.similarity))


def _shaped(flat: np.ndarray, like: Parameters) -> Parameters:
    moves, similarity = np.split(np.maximum(flat, _flat(like) / 10) ** 2, [like.moves.size])
    similarity = np.minimum(similarity.reshape(like.similarity.shape), 1)
    return Parameters(similarity, like.bias, _normalised(moves.reshape(like.moves.shape)))


def _step(
    blocks: list[Bundles], inventory: Inventory, client: Any, now: Parameters
) -> tuple[Parameters, Expected]:
    found = map_blocks(partial(_expect, now), blocks, client=client)
    expected = Expected(*map(np.add.reduce, map(np.array, zip(*found, strict=True))))
    pooled = expected.moves[:END].sum(axis=0) + 0.25
    moves = expected.moves + MOVE_PRIOR * pooled / pooled.sum(axis=1, keepdims=True)
    now = replace(now, moves=_normalised(moves))
    if inventory.confusable.any():
        for _ in range(2):
            now = replace(now, similarity=_similarities(now, expected, inventory))
    return now, expected


def _expect(now: Parameters, bundles: Bundles) -> Expected:
    tallies, _ = run(now, bundles)
    weights = np.maximum.reduceat(bundles.weight, bundles.rows[:-1]).ravel()
    moves = tallies.moves.sum(axis=-1, dtype=float)
    log_ratio = (log_ratios(tallies) * weights).sum()
    return Expected(moves, tallies.blurred[:-1, :-1], tallies.after[:-1], log_ratio)


def _normalised(moves: np.ndarray) -> np.ndarray:
    """Probabilities from counts. Past the stimulus, one can only guess or stop."""
    moves = np.maximum(moves, LEAST * moves.sum(axis=-1, keepdims=True))
    moves[END, :, :LOST] = 0
    return moves / moves.sum(axis=-1, keepdims=True)


def _similarities(now: Parameters, expected: Expected, inventory: Inventory) -> np.ndarray:
    """One step of minorise-maximise, with a gamma prior on each similarity."""
    upper = np.triu(inventory.confusable)
    seen = (expected.blurred + expected.blurred.T)[upper]
    chances = opportunities(now, expected)[upper]
    guides = np.array([guide[upper] for guide in inventory.guides.values()]).reshape(-1, len(seen))
    mean = prior_means(seen, chances, guides)[0]
    similarity = np.zeros(upper.shape)
    similarity[upper] = (seen + SIMILARITY_PRIOR) / (chances + SIMILARITY_PRIOR / mean)
    return np.clip(similarity + similarity.T, LEAST, 1) * inventory.confusable + np.eye(len(upper))


def prior_means(
    seen: np.ndarray, chances: np.ndarray, guides: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Regress confusions on the guides, as negative binomial counts with a log link.

    Returns the similarities that the guides predict, their slopes and the log-likelihood.
    """
    level = np.log((seen.sum() + 0.1) / (chances.sum() + 1))
    design = np.vstack([np.ones(len(seen)), guides - guides.mean(axis=1, keepdims=True)])
    slopes, ridge = np.zeros(len(design)), RIDGE * np.eye(len(design))
    shape = SIMILARITY_PRIOR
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
