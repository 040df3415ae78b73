"""Simulated lipreaders, who type real words in answer to sentences."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...lexicon import MisheardError, Transcriber
from ..alignment.alignment import distances
from ..alignment.costs import Costs
from ..alignment.presets import load_costs
from ..core.parallel import Seed, block_rng, seed_of, spans

LOOKALIKES = 20
PAIRS_AT_ONCE = 1 << 22


def simulate_lipreading(
    stimuli: Iterable[str],
    *,
    accuracy: ArrayLike = 25.0,
    omission: float = 40.0,
    vocabulary: Iterable[str] = (),
    rng: Seed = None,
) -> np.ndarray:
    """Simulate what lipreaders type: each word is seen rightly, left out, or mistaken.

    A mistaken word becomes one of the 20 that look most like it under the visemes of Bernstein
    et al. (1994). The model is a source of test data, and was fitted to nobody's responses.

    Parameters
    ----------
    stimuli
        The sentence of each trial, as text.
    accuracy
        Percent of words seen rightly, on average: one value, or one for each trial.
    omission
        Percent of the other words that are left out. With the defaults, a response is about two
        thirds as long as its stimulus, as in the paper.
    vocabulary
        Words that the lipreaders know, beyond those of the stimuli.
    rng
        A seed or a NumPy generator.

    Returns
    -------
    numpy.ndarray
        The response to each stimulus; ``""`` where every word was left out.

    Examples
    --------
    >>> simulate_lipreading(["Pat my dog."] * 2, accuracy=[100, 1], omission=100, rng=0).tolist()
    ['pat my dog', '']
    """
    sentence_of_trial, sentences = pd.factorize(np.fromiter(stimuli, object), use_na_sentinel=False)
    n_trials = len(sentence_of_trial)
    if isinstance(stimuli, str) or not n_trials:
        raise MisheardError("stimuli must be a list of one or more sentences, one for each trial.")
    accuracy = np.asarray(accuracy, dtype=float)
    if accuracy.shape not in ((), (n_trials,)) or not np.all((accuracy >= 1) & (accuracy <= 100)):
        raise MisheardError(
            f"accuracy must be one percentage from 1 to 100, or one for each of the {n_trials:,} "
            f"trials, not {accuracy}."
        )
    if not 0 <= omission <= 100:
        raise MisheardError(f"omission must be a percentage from 0 to 100, not {omission}.")

    words, phonemes, texts = _words_of([*sentences, *vocabulary])
    shown = [texts[sentence] for sentence in sentence_of_trial]
    trial = np.repeat(np.arange(n_trials), [len(sentence) for sentence in shown])
    said = np.concatenate(shown)
    lookalikes = _lookalikes(phonemes, said.max(initial=0) + 1)

    generator = block_rng(seed_of(rng))
    # Words in a sentence stand or fall together: a trial's ease is Beta(a, 1) about the accuracy.
    ease = generator.random(n_trials) ** (100 / accuracy - 1)
    right = generator.random(len(said)) < ease[trial]
    typed = right | (100 * generator.random(len(said)) >= omission)
    # A lookalike's chance falls about as 1 / rank.
    rank = (lookalikes.shape[1] ** generator.random(len(said))).astype(int)
    answered = lookalikes[said, np.where(right, 0, rank)]
    return _joined(words[answered[typed]].tolist(), np.bincount(trial[typed], minlength=n_trials))


def _words_of(texts: list[str]) -> tuple[np.ndarray, list[str], list[np.ndarray]]:
    """The distinct words as they first appear, their phonemes, and each text as their numbers."""
    for text in texts:
        if not isinstance(text, str):
            raise MisheardError(f"Each stimulus and vocabulary word must be text, not {text!r}.")
    transcriber = Transcriber()
    spoken = [text.split() for text in transcriber.transcribe_many(texts).words]
    words = list(dict.fromkeys(word for text in spoken for word in text))
    if len(words) < 2:
        raise MisheardError(
            "Lipreaders need two words to confuse. Give more stimuli or vocabulary."
        )
    numbers = {word: number for number, word in enumerate(words)}
    numbered = [np.array([numbers[word] for word in text], dtype=int) for text in spoken]
    return np.array(words, dtype=object), transcriber.transcribe_many(words).phonemes, numbered


def _lookalikes(phonemes: list[str], n_said: int) -> np.ndarray:
    """For each of the first `n_said` words: itself, then the words that look most like it."""
    table_one = load_costs("viseme")
    # In Table I a missing phoneme is as cheap as an invisible change, so short words would win.
    costs = Costs(table_one.symbols, table_one.substitution**2, indel=3)
    n_words, width = len(phonemes), min(1 + LOOKALIKES, len(phonemes))
    nearest = []
    for block in spans(n_said, 1 + PAIRS_AT_ONCE // n_words):
        cost = distances(phonemes[block], phonemes, costs=costs).values.astype(np.int64)
        np.fill_diagonal(cost[:, block], -1)
        # Ties go to the earlier word, so that every machine's sort gives the same order.
        keys = cost * n_words + np.arange(n_words)
        nearest.append(np.sort(np.partition(keys, width - 1)[:, :width]) % n_words)
    return np.concatenate(nearest)


def _joined(words: list[str], lengths: np.ndarray) -> np.ndarray:
    ends = np.cumsum(lengths).tolist()
    lines = (" ".join(words[start:end]) for start, end in zip([0, *ends], ends, strict=False))
    return np.fromiter(lines, object)
