"""Pronunciations of unknown words, from the GRU encoder-decoder that g2p-en trained.

Importing g2p-en would try the network, so only its weights are read, and the model is run here
on many words at once.
"""

import string
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import metadata
from typing import NamedTuple

import numpy as np

from ..conventions import NUCLEI, PHONES

# The model's vocabularies. It has one vowel without a stress digit.
_END = "\n"
_LETTERS = {letter: code for code, letter in enumerate(_END + string.ascii_lowercase, start=2)}
_UNKNOWN_LETTER = 1
_STRESSED = [phone for phone, symbol in PHONES.items() if phone[2:] or symbol not in NUCLEI]
_PHONES = ["<pad>", "<unk>", "<s>", "</s>", *sorted([*_STRESSED, "UW"])]
_START, _STOP = 2, 3
_MAX_PHONES = 20

# Enough words to keep matrix products efficient, and few enough to stay in the cache.
_BATCH = 1024


class _Gru:
    """One layer of gated recurrent units, with a row of state for each word.

    Its gates are 1 / (1 + exp(-x)) and its new state is tanh(x) = 2 / (1 + exp(-2x)) - 1, which
    NumPy computes faster than tanh. Those factors of x, and each symbol's embedding, are
    multiplied into the weights once, here.
    """

    def __init__(self, saved: Mapping[str, np.ndarray], part: str) -> None:
        embedding, w_ih, w_hh, b_ih, b_hh = (
            saved[f"{part}_{name}"] for name in ("emb", "w_ih", "w_hh", "b_ih", "b_hh")
        )
        self.size = embedding.shape[1]

        def by_part(matrix: np.ndarray) -> np.ndarray:
            """Along a new first axis: the reset gate, the update gate and the new state."""
            factors = np.array([-1, -1, -2], np.float32)[:, None, None]
            return np.ascontiguousarray(factors * np.stack(np.split(matrix, 3, axis=1)))

        self._inputs = by_part(embedding @ w_ih.T + b_ih)
        self._weights, bias = by_part(w_hh.T), by_part(b_hh[None])
        self._inputs[:2] += bias[:2]
        self._bias = bias[2]

    def recall(self, state: np.ndarray) -> np.ndarray:
        """The costly part of a step, which does not depend on the next symbol."""
        recalled = state @ self._weights
        recalled[2] += self._bias
        return recalled

    @np.errstate(over="ignore")  # Infinity gives the right limit.
    def step(self, symbols: np.ndarray, state: np.ndarray, recalled: np.ndarray) -> np.ndarray:
        given = self._inputs.take(symbols, axis=1)
        gates, (over_reset, over_update, new) = given[:2], given
        gates += recalled[:2]
        np.exp(gates, out=gates)
        gates += 1
        # From here on, in place: new = tanh(x + reset * recalled), then mixed with the state.
        new += np.divide(recalled[2], over_reset, out=over_reset)
        np.exp(new, out=new)
        new += 1
        np.divide(2, new, out=new)
        new -= 1
        new += np.divide(np.subtract(state, new, out=over_reset), over_update, out=over_update)
        return new


class _Model(NamedTuple):
    encoder: _Gru
    decoder: _Gru
    output_weights: np.ndarray
    output_bias: np.ndarray


def predict_pronunciations(words: Sequence[str]) -> list[str]:
    """What g2p-en's model predicts for each lower-case word, in ARPAbet.

    Examples
    --------
    >>> predict_pronunciations(["blick"])
    ['B L IH1 K']
    """
    predicted: dict[str, str] = {}
    ordered = sorted(set(words))
    for start in range(0, len(ordered), _BATCH):
        batch = ordered[start : start + _BATCH]
        predicted.update(zip(batch, _decode(_encode(batch)), strict=True))
    return [predicted[word] for word in words]


def _encode(words: list[str]) -> np.ndarray:
    """The encoder's last state for each word. Words that start alike share those steps."""
    encoder = _model().encoder
    final = np.empty((len(words), encoder.size), np.float32)
    state, row_of = np.zeros((1, encoder.size), np.float32), {"": 0}
    unfinished = {word + _END: index for index, word in enumerate(words)}
    for length in range(1, max(map(len, unfinished)) + 1):
        prefixes = {word[:length]: None for word in unfinished}
        ended = [prefix for prefix in prefixes if prefix in unfinished]
        going = [prefix for prefix in prefixes if prefix not in unfinished]
        letters = np.array([_LETTERS.get(prefix[-1], _UNKNOWN_LETTER) for prefix in going + ended])
        rows = np.array([row_of[prefix[:-1]] for prefix in going + ended])
        state = encoder.step(letters, state[rows], encoder.recall(state).take(rows, axis=1))
        final[[unfinished.pop(word) for word in ended]] = state[len(going) :]
        state, row_of = state[: len(going)], {prefix: row for row, prefix in enumerate(going)}
    return final


def _decode(state: np.ndarray) -> list[str]:
    """Take the likeliest phone at each step, until every word has stopped."""
    _, decoder, weights, bias = _model()
    chosen = np.full((len(state), _MAX_PHONES), _STOP)
    unfinished, phones = np.arange(len(state)), np.full(len(state), _START)
    for position in range(_MAX_PHONES):
        state = decoder.step(phones, state, decoder.recall(state))
        phones = (state @ weights + bias).argmax(axis=1)
        chosen[unfinished, position] = phones
        going = phones != _STOP
        if not going.any():
            break
        unfinished, phones, state = unfinished[going], phones[going], state[going]
    return [" ".join([_PHONES[code] for code in row if code > _STOP]) for row in chosen.tolist()]


@cache
def _model() -> _Model:
    path = metadata.distribution("g2p-en").locate_file("g2p_en/checkpoint20.npz")
    with np.load(str(path)) as saved:
        encoder, decoder = _Gru(saved, "enc"), _Gru(saved, "dec")
        return _Model(encoder, decoder, np.ascontiguousarray(saved["fc_w"].T), saved["fc_b"])
