"""Pronunciations of unknown words, from the GRU encoder-decoder that g2p-en trained.

Importing g2p-en would try the network, so only its weights are read, and the model is run here
on many words at once.
"""

import string
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from typing import NamedTuple

import numpy as np

from .conventions import PHONES

# The model's vocabularies. It has one vowel without a stress digit.
_LETTERS = {letter: code for code, letter in enumerate(string.ascii_lowercase, start=3)}
_UNKNOWN_LETTER, _END_OF_WORD = 1, 2
_PHONES = ["", "", "", ""] + sorted(  # noqa: RUF005
    phone for phone, (_, stress) in PHONES.items() if phone.endswith(stress) or phone == "UW"
)
_START, _STOP = 2, 3
_MAX_PHONES = 20

# Enough words to keep matrix products efficient, and few enough to stay in the cache.
_BATCH = 256


class _Gru(NamedTuple):
    inputs: np.ndarray  # (symbol, 3 × state): each symbol's embedding, already projected
    weights: np.ndarray  # (state, 3 × state)
    bias: np.ndarray

    def step(self, symbols: np.ndarray, state: np.ndarray) -> np.ndarray:
        size = state.shape[1]
        given, recalled = self.inputs[symbols], state @ self.weights
        recalled += self.bias
        # The logistic function, by way of NumPy's faster tanh.
        gates = given[:, : 2 * size] + recalled[:, : 2 * size]
        gates *= 0.5
        np.tanh(gates, out=gates)
        gates *= 0.5
        gates += 0.5
        reset, update = gates[:, :size], gates[:, size:]
        new = np.tanh(given[:, 2 * size :] + reset * recalled[:, 2 * size :])
        return new + update * (state - new)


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
    state = np.zeros((1, len(encoder.weights)), np.float32)
    final = np.empty((len(words), state.shape[1]), np.float32)
    row_of = {"": 0}
    for length in range(1, max(map(len, words)) + 1):
        prefixes = list(dict.fromkeys([word[:length] for word in words if len(word) >= length]))
        letters = np.array([_LETTERS.get(prefix[-1], _UNKNOWN_LETTER) for prefix in prefixes])
        state = encoder.step(letters, state[[row_of[prefix[:-1]] for prefix in prefixes]])
        row_of = {prefix: row for row, prefix in enumerate(prefixes)}
        ended = [index for index, word in enumerate(words) if len(word) == length]
        final[ended] = state[[row_of[words[index]] for index in ended]]
    return encoder.step(np.full(len(words), _END_OF_WORD), final)


def _decode(state: np.ndarray) -> list[str]:
    """Take the likeliest phone at each step, until every word has stopped."""
    _, decoder, weights, bias = _model()
    chosen = np.full((len(state), _MAX_PHONES), _STOP)
    unfinished, phones = np.arange(len(state)), np.full(len(state), _START)
    for position in range(_MAX_PHONES):
        state = decoder.step(phones, state)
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
        encoder, decoder = (
            _Gru(
                saved[f"{part}_emb"] @ saved[f"{part}_w_ih"].T + saved[f"{part}_b_ih"],
                np.ascontiguousarray(saved[f"{part}_w_hh"].T),
                saved[f"{part}_b_hh"],
            )
            for part in ("enc", "dec")
        )
        return _Model(encoder, decoder, np.ascontiguousarray(saved["fc_w"].T), saved["fc_b"])
