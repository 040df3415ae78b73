"""What the stimuli of a study, taken together, say about how to read a response.

Some typed text can be read in several ways: "read", "259", "ill" for "I'll", "to day". It is read
as the stimuli have it among the most similar neighbours. A response is read once, before it is
paired with any stimulus, so true pairs gain nothing that random pairs lack.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

# How many words on the left and on the right have to agree, from the best evidence to none.
_WIDTHS = [(3, 3), (1, 1), (2, 0), (0, 2), (1, 0), (0, 1), (0, 0)]
NO_CONTEXT, ABSENT = len(_WIDTHS) - 1, len(_WIDTHS)

Words = tuple[str, ...]
_Context = tuple[int, Words, Words]


class Match(NamedTuple):
    """How well a phrase fits a place (0 is best), and its words' ARPAbet in the stimuli."""

    rank: int
    arpabet: Words = ()


class Stimuli:
    """The words of the stimuli, indexed by their contexts as these are asked for."""

    def __init__(self, texts: Iterable[tuple[Sequence[str], Sequence[str]]] = ()) -> None:
        self._texts = [(tuple(words), tuple(arpabet)) for words, arpabet in texts]
        self.sounds: dict[str, str] = {}
        self.pairs: set[tuple[str, str]] = set()
        self._texts_with: defaultdict[str, list[int]] = defaultdict(list)
        for index, (words, arpabet) in enumerate(self._texts):
            self.sounds.update(zip(words, arpabet, strict=True))
            self.pairs.update(pairwise(words))
            for word in set(words):
                self._texts_with[word].append(index)
        self._contexts: dict[Words, dict[_Context, Words]] = {}

    def match(self, phrase: Words, before: Sequence[str], after: Sequence[str]) -> Match:
        """The stimuli's use of the phrase whose neighbours are most like these.

        >>> stimuli = Stimuli([(["i", "read"], ["AY1", "R EH1 D"])])
        >>> stimuli.match(("read",), ["i"], []).arpabet, stimuli.match(("red",), [], []).arpabet
        (('R EH1 D',), ())
        """
        if phrase not in self._contexts:
            self._contexts[phrase] = self._index(phrase)
        if known := self._contexts[phrase]:
            for context in _contexts(before, after):
                if context in known:
                    return Match(context[0], known[context])
        return Match(ABSENT)

    def _index(self, phrase: Words) -> dict[_Context, Words]:
        found: list[tuple[_Context, Words]] = []
        if self.pairs.issuperset(pairwise(phrase)):
            for index in min((self._texts_with.get(word, []) for word in phrase), key=len):
                words, arpabet = self._texts[index]
                for start in [at for at, word in enumerate(words) if word == phrase[0]]:
                    if words[start : (end := start + len(phrase))] == phrase:
                        around = _contexts(words[max(start - 3, 0) : start], words[end : end + 3])
                        found += zip(around, repeat(arpabet[start:end]))
        if len({sound for _, sound in found}) < 2:
            return dict(found)
        # The commonest comes last, and a tie does not depend on the order of the trials.
        votes = Counter(found)
        return dict(sorted(votes, key=lambda vote: (votes[vote], vote[1])))


def _contexts(before: Sequence[str], after: Sequence[str]) -> list[_Context]:
    """The edge of the text counts as a word."""
    left, right = ("", *before[-3:])[::-1], (*after[:3], "")
    return [(rank, left[:m], right[:n]) for rank, (m, n) in enumerate(_WIDTHS)]
