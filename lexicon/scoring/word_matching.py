"""Count the words of one stimulus that a response has."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from itertools import starmap
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from ..english.typed.numerals import NUMERAL, readings
from ..inventory import WORD_BOUNDARY
from .word_forms import WordForms

# In the order of the schema's WORD_SCORES.
Scores = tuple[int, int, int, int, float, float]

_MAX_PARTS = 3
_WORD = re.compile("[a-z']+")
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
    uncorrected
        The typed words whose corrections do not count, each with its correction.
    """

    rules: Set[str]
    forms: WordForms | None
    phrases: Mapping[str, Sequence[str]]
    letters: Callable[[str], str]
    uncorrected: Mapping[str, str]


class Stimulus:
    """A stimulus, prepared for scoring many responses.

    `text` is its words with a space between them, and `keywords` a "1" or "0" for each, if any.
    """

    def __init__(
        self, typed: str, text: str, phonemes: str, keywords: str, scoring: Scoring
    ) -> None:
        self._rules, self._forms, phrases, self._letters, self._uncorrected = scoring
        self._text = text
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
        self._sounds = _sounds(text, phonemes) if self._forms else {}
        accepted = starmap(self._forms.accepted, self._sounds.items()) if self._forms else ()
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

    def score(self, typed: str, text: str, phonemes: str) -> Scores:
        """Score a response, given as it was typed, as its words and as its phonemes."""
        heard = text, phonemes
        plain = self._letters(text).split()
        error_rate = Levenshtein.distance(self._plain, plain) / len(self._plain)
        if text == self._text and "digits" in self._rules and not self._uncorrected:
            return len(plain), len(plain), self._keywords, self._keywords, 0.0, 100.0
        sort_ratio = fuzz.ratio(self._sorted, " ".join(sorted(plain)))
        if self._forms and (self._rewrites or self._uncorrected or _DIGIT.search(typed)):
            text = self._rewrite(typed, text)
            plain = self._letters(text).split()
        words, keywords = self._count(self._recut(text.split(), plain), heard)
        return len(self._words), words, self._keywords, keywords, error_rate, sort_ratio

    def _rewrite(self, typed: str, text: str) -> str:
        """Word the response's numerals and acceptable phrases as the stimulus does."""
        for numeral in NUMERAL.finditer(typed.lower()):
            ways = readings(numeral[0])
            said = max((way for way in ways if f" {way} " in f" {text} "), key=len, default="")
            if not said:
                continue
            if "digits" in self._rules:
                text = _replace(text, said, max([said, *ways], key=self._words_shared), 1)
            elif numeral[0] not in self._typed.lower():
                text = _replace(text, said, "0", 1)  # which is no word, and so matches none
        for word in _WORD.findall(typed.lower()) if self._uncorrected else ():
            if word in self._uncorrected:
                text = _replace(text, self._uncorrected[word], word, 1)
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

    def _count_in_any_order(self, spare: list[str], heard: tuple[str, str]) -> tuple[int, int]:
        """Each response word counts once, and for an identical word before any other."""
        missed, right = [], []
        for target in self._targets:
            if target[0] in spare:
                spare.remove(target[0])
                right.append(target[1])
            else:
                missed.append(target)
        if missed and spare and (forms := self._forms):
            unlike, sounds = self._accepted.isdisjoint, _sounds(*heard)
            offers = [
                (word, sounds.get(word, ""))
                for word in spare
                if not unlike(forms.offered(word, sounds.get(word, ""))) or forms.may_be_typo(word)
            ]
            for target, is_keyword in missed if offers else ():
                for offer in offers:
                    if forms.matches((target, self._sounds[target]), offer):
                        offers.remove(offer)
                        right.append(is_keyword)
                        break
        return len(right), sum(right)

    def _count_in_order(self, words: list[str], heard: tuple[str, str]) -> tuple[int, int]:
        """The longest common subsequence, and among those the one with the most keywords."""
        forms, sounds = self._forms, _sounds(*heard) if self._forms else {}
        offers = [(word, sounds.get(word, "")) for word in words]
        best = [(0, 0)] * (len(words) + 1)
        for target, is_keyword in self._targets:
            above, best, wanted = best, [(0, 0)], (target, self._sounds.get(target, ""))
            for position, offer in enumerate(offers):
                score = max(above[position + 1], best[position])
                if forms.matches(wanted, offer) if forms else target == offer[0]:
                    score = max(score, (above[position][0] + 1, above[position][1] + is_keyword))
                best.append(score)
        return best[-1]


def _sounds(text: str, phonemes: str) -> dict[str, str]:
    return dict(zip(text.split(), phonemes.split(WORD_BOUNDARY), strict=False))


def _replace(text: str, old: str, new: str, count: int = 0) -> str:
    """Replace whole words, everywhere or the first `count` times."""
    if old not in text:
        return text
    return re.sub(rf"(?<!\S){re.escape(old)}(?!\S)", new, text, count=count)


def _runs(words: list[str], shortest: int) -> list[tuple[str, ...]]:
    """Every stretch of neighbouring words, up to the most that a compound has."""
    shifted = [words[start:] for start in range(_MAX_PARTS)]
    return [run for n in range(shortest, _MAX_PARTS + 1) for run in zip(*shifted[:n], strict=False)]
