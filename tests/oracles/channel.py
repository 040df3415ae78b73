"""The learned channel by brute force: every path, or a plain recursion on logarithms."""

import numpy as np

from misheard.engine.choice.model import choice_rule

CLEAR, BLURRED, LOST, GUESSED = range(4)


class Pair:
    """One stimulus and one response under a channel."""

    def __init__(self, channel, stimulus, response):
        self.said, self.heard = (
            [channel.symbols.index(symbol) for symbol in text.replace("#", "")]
            for text in (stimulus, response)
        )
        self.indel, parameters = len(channel.symbols), channel.parameters
        self.bias = parameters.bias.bigram
        self.choice = choice_rule(parameters.similarity, self.bias)
        wheres = [
            "inside a word" if position else "between words" if number else "start"
            for number, word in enumerate(stimulus.split("#"))
            for position in range(len(word))
        ]
        kinds = ["vowel" if parameters.is_vowel[code] else "consonant" for code in self.said]
        places = [f"{where}, before a {kind}" for where, kind in zip(wheres, kinds, strict=True)]
        self.moves = channel.transitions.sel(place=[*places, "end"]).values
        self.related = 1 - parameters.unrelated
        self.log_guess = (
            np.log(parameters.unrelated)
            + parameters.bias.log_length[len(self.heard)]
            + np.log(self.bias[[self.indel, *self.heard][:-1], self.heard]).sum()
        )

    def onward(self, i, j, state):
        """Each step from a cell: its state, stimulus code, response code and probability."""
        said, heard = self.said, self.heard
        move, previous = self.moves[i, state], heard[j - 1] if j else self.indel
        if i < len(said):
            yield LOST, said[i], self.indel, move[LOST]
        if j < len(heard):
            yield GUESSED, self.indel, heard[j], move[GUESSED] * self.bias[previous, heard[j]]
        if i < len(said) and j < len(heard):
            s, r = said[i], heard[j]
            yield CLEAR, s, r, move[CLEAR] * (s == r)
            yield BLURRED, s, r, move[BLURRED] * self.choice[previous, s, r]

    def paths(self, i=0, j=0, state=LOST):
        if (i, j) == (len(self.said), len(self.heard)):
            yield self.related * self.moves[-1, state, LOST], []
        for to, said, heard, chance in self.onward(i, j, state):
            if chance:
                for rest, path in self.paths(i + (to != GUESSED), j + (to != LOST), to):
                    yield chance * rest, [(to, said, heard), *path]

    def every_path(self):
        """The likelihood, the expected counts and the expected number in each state."""
        guess = [(LOST, s, self.indel) for s in self.said]
        guess += [(GUESSED, self.indel, r) for r in self.heard]
        total, counts, states = 0, np.zeros((self.indel + 1,) * 2), np.zeros(4)
        for chance, path in [(np.exp(self.log_guess), guess), *self.paths()]:
            total += chance
            for state, said, heard in path:
                counts[said, heard] += chance
                states[state] += chance
        return total, counts / total, states / total

    def log_likelihood(self):
        table = np.full((len(self.said) + 1, len(self.heard) + 1, 4), -np.inf)
        table[0, 0, LOST] = np.log(self.related)
        for i, j, state in np.ndindex(table.shape):
            for to, _, _, chance in self.onward(i, j, state):
                if chance:
                    cell = i + (to != GUESSED), j + (to != LOST), to
                    table[cell] = np.logaddexp(table[cell], table[i, j, state] + np.log(chance))
        ends = table[-1, -1] + np.log(self.moves[-1, :, LOST])
        return np.logaddexp.reduce([*ends, self.log_guess])
