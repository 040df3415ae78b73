"""A response's numerals, corrections and acceptable phrases, worded as its stimulus words them."""

import re
from collections.abc import Mapping, Sequence, Set
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..english.morphology import CONTRACTIONS, RESPELLED_COMPOUNDS, bare
from ..english.typed.numerals import NUMERAL, readings
from .rules import ACCEPTABLE

# For a stimulus word or phrase, the others that may stand for it, each with its rule.
Phrases = dict[str, dict[str, str]]

_MOST_WORDS = 3
_WORD = re.compile("[a-z']+")
_DIGIT = re.compile("[0-9]")


class Heard(NamedTuple):
    """A response word, and if it was not typed so, what was `typed` and the `rule` between them."""

    word: str
    typed: str = ""
    rule: str = ""


_as_typed = lru_cache(maxsize=2**16)(Heard)


def english_phrases(rules: Set[str]) -> Phrases:
    """The contractions and respelled compounds that the rules accept, in both directions."""
    listed = {
        "contractions": [(short, x) for short, forms in CONTRACTIONS.items() for x in forms],
        "compounds": RESPELLED_COMPOUNDS.items(),
    }
    phrases: Phrases = {}
    for rule in sorted(listed.keys() & rules):
        for one, other in listed[rule]:
            phrases.setdefault(one, {})[other] = phrases.setdefault(other, {})[one] = rule
    return phrases


class Rewording:
    """Rewords the few responses that need it.

    `corrections` has what transcription made of each misspelled word. One is undone if only a rule
    that is off would credit it. With `traced`, the others are marked with what was typed.
    """

    def __init__(
        self,
        rules: Set[str],
        phrases: Phrases,
        acceptable: Sequence[tuple[str, str]],
        corrections: Mapping[str, str],
        *,
        numerals: bool,
        traced: bool,
    ) -> None:
        self._rules, self._phrases, self._numerals = rules, phrases, numerals
        for target, other in acceptable:
            phrases.setdefault(target, {}).setdefault(other, ACCEPTABLE)
        self._corrections = {
            word: meant
            for word, meant in corrections.items()
            if (traced or _correcting_rule(meant) not in rules) and bare(word) != bare(meant)
        }
        self._starts = {phrase.partition(" ")[0] for phrase in phrases}
        self.alternatives = cache(self._alternatives)

    def concerned(self, responses: Sequence[str]) -> np.ndarray:
        """Which typed responses may need rewording, whatever their stimuli."""
        chosen = np.zeros(len(responses), bool)
        if self._numerals:
            text = np.frombuffer("".join(responses).encode("ascii", "replace"), np.uint8)
            digits = np.flatnonzero((text >= ord("0")) & (text <= ord("9")))
            chosen[np.cumsum([*map(len, responses)]).searchsorted(digits, side="right")] = True
        if corrected := self._corrections.keys():
            chosen |= [not corrected.isdisjoint(_WORD.findall(x.lower())) for x in responses]
        return chosen

    def _alternatives(self, stimulus: str) -> list[tuple[str, str, str]]:
        """What may stand for a phrase of the stimulus, that phrase, and the rule."""
        words = stimulus.split()
        if self._starts.isdisjoint(words):
            return []
        starts = [at for at, word in enumerate(words) if word in self._starts]
        runs = (" ".join(words[at : at + n]) for n in range(1, _MOST_WORDS + 1) for at in starts)
        return [
            (other, phrase, rule)
            for phrase in dict.fromkeys(runs)
            for other, rule in self._phrases.get(phrase, {}).items()
            if f" {other} " not in f" {stimulus} "
        ]

    def reword(self, typed_stimulus: str, stimulus: str, typed: str, text: str) -> list[Heard]:
        """A response's words. Each text comes as typed, and as its words with spaces between."""
        heard, typed, wanted = (
            [*map(_as_typed, text.split())],
            typed.lower(),
            stimulus.split(),
        )
        for numeral in NUMERAL.finditer(typed) if self._numerals and _DIGIT.search(typed) else ():
            ways = readings(numeral[0])
            said = max((x for x in ways if x in text and _find(heard, x) >= 0), key=len, default="")
            if not said or (numeral[0] in typed_stimulus.lower() and "digits" not in self._rules):
                continue
            way = "0"  # which is no word, and so matches none
            if "digits" in self._rules:
                ways = [said] if text == stimulus else [said, *ways]
                way = max(ways, key=lambda way: sum(word in wanted for word in way.split()))
            rule = "" if numeral[0] in typed_stimulus.lower().split() else "digits"
            _replace(heard, said, way, numeral[0], rule)
        for word in _WORD.findall(typed) if self._corrections else ():
            if meant := self._corrections.get(word):
                rule = _correcting_rule(meant)
                _replace(heard, meant, meant if rule in self._rules else word, word, rule)
        for other, phrase, rule in self.alternatives(stimulus):
            at = _find(heard, other, reworded=True)
            while at >= 0:
                old = slice(at, at + len(other.split()))
                shown = " ".join(dict.fromkeys(x.typed or x.word for x in heard[old]))
                heard[old] = [Heard(word, shown, rule) for word in phrase.split()]
                at = _find(heard, other, at + len(phrase.split()), reworded=True)
        return heard


def _correcting_rule(meant: str) -> str:
    return "compounds" if " " in meant else "typos"


def _find(heard: list[Heard], phrase: str, start: int = 0, *, reworded: bool = False) -> int:
    """Where a phrase first stands, or -1. By default, words already reworded are passed over."""
    words = phrase.split()
    for at, first in enumerate(heard[start:], start):
        is_candidate = first.word == words[0] and (reworded or not first.typed)
        if is_candidate and [x.word for x in heard[at : at + len(words)]] == words:
            return at
    return -1


def _replace(heard: list[Heard], old: str, new: str, typed: str, rule: str) -> None:
    if (at := _find(heard, old)) >= 0:
        heard[at : at + len(old.split())] = [Heard(word, typed, rule) for word in new.split()]
