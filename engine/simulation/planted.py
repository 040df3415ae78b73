"""Simulated responses to sentences, whose confusions are known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...lexicon import SYMBOLS
from ...lexicon.inventory import WORD_BOUNDARY
from ..core.parallel import Seed, block_rng, seed_of


class Planted(NamedTuple):
    """Each trial's response, and stimulus x response counts of the phonemes that were answered."""

    responses: np.ndarray
    counts: np.ndarray


def plant_confusions(
    stimuli: Sequence[str],
    confusions: np.ndarray,
    *,
    symbols: Sequence[str] = SYMBOLS,
    lost: float = 0.2,
    guessed: float = 0.15,
    unrelated: float = 0.2,
    rng: Seed = None,
) -> Planted:
    """Answer each word by a table of confusions, or lose it, or guess another in its place.

    Parameters
    ----------
    stimuli
        Each trial's one-character phonemes, with ``#`` between words.
    confusions, symbols
        Stimulus x response probabilities, and the phonemes that they are of.
    lost, guessed
        The shares of words that get no answer, and that get a random word of the stimuli.
    unrelated
        The share of responses that are the stimulus of a random trial.
    rng
        A seed or a NumPy generator.

    Examples
    --------
    >>> swap = np.array([[0, 1], [1, 0]])
    >>> planted = plant_confusions(["ab#b"], swap, symbols="ab", lost=0, guessed=0, unrelated=0)
    >>> planted.responses.tolist(), planted.counts.tolist()
    (['ba#a'], [[0, 1], [2, 0]])
    """
    generator = block_rng(seed_of(rng))
    sentences = [stimulus.split(WORD_BOUNDARY) for stimulus in stimuli]
    words = np.array([word for sentence in sentences for word in sentence], dtype=object)
    trial = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
    sizes = np.array(list(map(len, words)))
    said = pd.Index(list(symbols)).get_indexer(pd.Index(list("".join(words))))
    draws = generator.random(len(said))[:, None]
    heard = (draws > np.cumsum(confusions, axis=1)[said, :-1]).sum(axis=1)
    spelled, ends = "".join(np.array(list(symbols))[heard].tolist()), np.cumsum(sizes)
    answers = np.array(
        [spelled[end - size : end] for end, size in zip(ends, sizes, strict=True)], object
    )

    fate = generator.random(len(words))
    answers = np.where(fate < lost + guessed, generator.choice(words, len(words)), answers)
    typed = np.split(np.where(fate < lost, "", answers), np.flatnonzero(np.diff(trial)) + 1)
    responses = np.array([WORD_BOUNDARY.join(filter(None, each)) for each in typed], dtype=object)
    astray = generator.random(len(sentences)) < unrelated
    responses[astray] = generator.choice(np.array(stimuli, dtype=object), astray.sum())

    answered = np.repeat((fate >= lost + guessed) & ~astray[trial], sizes)
    counts = np.bincount((said * len(symbols) + heard)[answered], minlength=len(symbols) ** 2)
    return Planted(responses, counts.reshape(len(symbols), -1))
