"""Count the words of one stimulus that a response has."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from ..english.numerals import NUMERAL, readings
from .word_forms import WordForms

# In the order of the schema's WORD_SCORES.
Scores = tuple[int, int, int, int, float, float]

_MAX_PARTS = 3
_DIGIT = re.compile("[0-9]")


class Scoring(NamedTuple):
    """How a study's words are scored.

    Attributes
    ----------
    rules
        The names of the rules.
    forms
        The rules that compare single words; None for phonemes, which have to be identical.
    phrases
        For a stimulus word or phrase, the others that may stand for it.
    letters
        Strips from a text what does not tell words apart.
    """

    rules: Set[str]
    forms: WordForms | None
    phrases: Mapping[str, Sequence[str]]
    letters: Callable[[str], str]


class Stimulus:
    """A stimulus, prepared for scoring many responses.

    `text` is its words with a space between them, and `keywords` a "1" or "0" for each, if any.
    """

    def __init__(self, typed: str, text: str, keywords: str, scoring: Scoring) -> None:
        self._rules, self._forms, phrases, self._letters = scoring
        self._typed, self._words, self._plain = typed, text.split(), self._letters(text).split()
        self._sorted = " ".join(sorted(self._plain))
        self._keywords = keywords.count("1")
        flags = [flag == "1" for flag in keywords.ljust(len(self._words))]
        self._targets = list(zip(self._words, flags, strict=True))
        self._count = self._count_in_order
        if "any-order" in self._rules:
            self._count = self._count_in_any_order
            # Of two equal words, the keyword has the first claim on a response word.
            self._targets.sort(key=lambda target: not target[1])
        accepted = map(self._forms.accepted, self._words) if self._forms else ()
        self._accepted = frozenset().union(*accepted)

        self._rewrites = [
            (other, phrase)
            for phrase in dict.fromkeys(map(" ".join, _runs(self._words, 1)) if phrases else ())
            for other in phrases.get(phrase, ())
            if f" {other} " not in f" {text} "
        ]
        # The words that a response might split, and the runs of words that it might join.
        self._whole: dict[str, str] = {}
        self._parts: dict[str, tuple[str, ...]] = {}
        if "compounds" in self._rules:
            self._whole = {
                plain: word
                for plain, word in zip(self._plain, self._words, strict=True)
                if len(word) > 2
            }
            joined = map("".join, _runs(self._plain, 2))
            self._parts = dict(zip(joined, _runs(self._words, 2), strict=True))
            for plain in self._parts.keys() & self._plain:
                del self._parts[plain]

    def score(self, typed: str, text: str) -> Scores:
        """Score a response, given as it was typed and as its words."""
        plain = self._letters(text).split()
        error_rate = Levenshtein.distance(self._plain, plain) / len(self._plain)
        if not error_rate and "digits" in self._rules:
            return len(plain), len(plain), self._keywords, self._keywords, 0.0, 100.0
        sort_ratio = fuzz.ratio(self._sorted, " ".join(sorted(plain)))
        if self._forms and (self._rewrites or _DIGIT.search(typed)):
            text = self._rewrite(typed, text)
            plain = self._letters(text).split()
        words, keywords = self._count(self._recut(text.split(), plain))
        return len(self._words), words, self._keywords, keywords, error_rate, sort_ratio

    def _rewrite(self, typed: str, text: str) -> str:
        """Word the response's numerals and acceptable phrases as the stimulus does."""
        for numeral in NUMERAL.finditer(typed.lower()):
            ways = readings(numeral)
            if "digits" in self._rules:
                text = _replace(text, ways[0], max(ways, key=self._words_shared), 1)
            elif numeral[0] not in self._typed.lower():
                text = _replace(text, ways[0], "0", 1)  # which is no word, and so matches none
        for other, phrase in self._rewrites:
            text = _replace(text, other, phrase)
        return text

    def _words_shared(self, phrase: str) -> int:
        return sum(word in self._words for word in phrase.split())

    def _recut(self, words: list[str], plain: list[str]) -> list[str]:
        """Split and join the response's compounds as the stimulus does."""
        joined = "".join(plain)
        split = [word for word in self._whole if word in joined and word not in plain]
        if not split and self._parts.keys().isdisjoint(plain):
            return words
        recut, position = [], 0
        while position < len(words):
            for end in range(position + 2, min(position + _MAX_PARTS, len(words)) + 1):
                if (compound := "".join(plain[position:end])) in split:
                    recut.append(self._whole[compound])
                    position = end
                    break
            else:
                recut += self._parts.get(plain[position], [words[position]])
                position += 1
        return recut

    def _count_in_any_order(self, spare: list[str]) -> tuple[int, int]:
        """Each response word counts once, and for an identical word before any other."""
        missed, right = [], []
        for target in self._targets:
            if target[0] in spare:
                spare.remove(target[0])
                right.append(target[1])
            else:
                missed.append(target)
        if missed and (forms := self._forms):
            unlike = self._accepted.isdisjoint
            spare = [
                word for word in spare if not unlike(forms.offered(word)) or forms.may_be_typo(word)
            ]
            for target, is_keyword in missed if spare else ():
                for word in spare:
                    if forms.matches(target, word):
                        spare.remove(word)
                        right.append(is_keyword)
                        break
        return len(right), sum(right)

    def _count_in_order(self, words: list[str]) -> tuple[int, int]:
        """The longest common subsequence, and among those the one with the most keywords."""
        matches = self._forms.matches if self._forms else str.__eq__
        best = [(0, 0)] * (len(words) + 1)
        for target, is_keyword in self._targets:
            above, best = best, [(0, 0)]
            for position, word in enumerate(words):
                score = max(above[position + 1], best[position])
                if matches(target, word):
                    score = max(score, (above[position][0] + 1, above[position][1] + is_keyword))
                best.append(score)
        return best[-1]


def _replace(text: str, old: str, new: str, count: int = 0) -> str:
    """Replace whole words, everywhere or the first `count` times."""
    if old not in text:
        return text
    return re.sub(rf"(?<!\S){re.escape(old)}(?!\S)", new, text, count=count)


def _runs(words: list[str], shortest: int) -> list[tuple[str, ...]]:
    """Every stretch of neighbouring words, up to the most that a compound has."""
    shifted = [words[start:] for start in range(_MAX_PARTS)]
    return [run for n in range(shortest, _MAX_PARTS + 1) for run in zip(*shifted[:n], strict=False)]
