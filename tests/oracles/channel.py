"""The learned channel by brute force: every path, or a plain recursion on logarithms."""

import numpy as np

from misheard.engine.choice.model import choice_rule

CLEAR, BLURRED, LOST, GUESSED = range(4)


def coded(text, symbols):
    """A string's codes, and its place before each phoneme and after the last."""
    words = [word for word in text.replace("#", " ").split()]
    places = [place for word in words for place in [2] + [1] * (len(word) - 1)]
    return [symbols.index(symbol) for symbol in "".join(words)], [0, *places[1:]][: len(places)] + [
        3
    ]


def steps(channel, stimulus, response):
    """A function that lists the (state, stimulus code, response code, probability) out of a cell."""
    similarity, bias, moves = (
        getattr(channel.parameters, n) for n in ("similarity", "bias", "moves")
    )
    (said, places), (heard, _) = (coded(text, channel.symbols) for text in (stimulus, response))
    indel = len(channel.symbols)
    choice = choice_rule(similarity, bias)

    def onward(i, j, state):
        move, previous = moves[places[i], state], heard[j - 1] if j else indel
        if i < len(said):
            yield LOST, said[i], indel, move[LOST]
        if j < len(heard):
            yield GUESSED, indel, heard[j], move[GUESSED] * bias[previous, heard[j]]
        if i < len(said) and j < len(heard):
            yield CLEAR, said[i], heard[j], move[CLEAR] * (said[i] == heard[j])
            yield BLURRED, said[i], heard[j], move[BLURRED] * choice[previous, said[i], heard[j]]

    return onward, len(said), len(heard), moves[3, :, LOST]


def every_path(channel, stimulus, response):
    """The likelihood, the expected counts and the expected number in each state."""
    onward, height, width, stop = steps(channel, stimulus, response)

    def paths(i, j, state):
        if (i, j) == (height, width):
            yield stop[state], []
        for to, said, heard, chance in onward(i, j, state):
            if chance:
                for rest, path in paths(i + (to != GUESSED), j + (to != LOST), to):
                    yield chance * rest, [(to, said, heard), *path]

    size = len(channel.symbols) + 1
    total, counts, states = 0, np.zeros((size, size)), np.zeros(4)
    for chance, path in paths(0, 0, LOST):
        total += chance
        for state, said, heard in path:
            counts[said, heard] += chance
            states[state] += chance
    return total, counts / total, states / total


def log_likelihood(channel, stimulus, response):
    onward, height, width, stop = steps(channel, stimulus, response)
    table = np.full((height + 1, width + 1, 4), -np.inf)
    table[0, 0, LOST] = 0
    for i, j, state in np.ndindex(table.shape):
        for to, _, _, chance in onward(i, j, state):
            if chance:
                cell = i + (to != GUESSED), j + (to != LOST), to
                table[cell] = np.logaddexp(table[cell], table[i, j, state] + np.log(chance))
    return np.logaddexp.reduce(table[-1, -1] + np.log(stop))
