"""When a response word may stand for a stimulus word that is spelled otherwise."""

import re
from collections.abc import Set
from functools import cache

from rapidfuzz.distance import OSA

from ..conventions import from_arpabet
from ..english.dictionary import WEAK_FORMS, citation_form, unstressed
from ..english.morphology import (
    CONTRACTIONS,
    PLURAL,
    SUFFIXES,
    TENSE,
    bare,
    real_stems,
    single_letters,
)
from ..english.typed.spelling import is_slip, is_word

# A rule's name, and a form of the word under that rule. Two words match if they share one.
Key = tuple[str, str]
# A spelling and its phonemes.
Word = tuple[str, str]

_WEAK_SOUNDS = frozenset(map(from_arpabet, WEAK_FORMS.values()))
_ENDINGS = {"plural": PLURAL, "tense": TENSE}


class WordForms:
    """Applies the rules that compare one word with one word, once for each distinct word.

    A word comes with its phonemes as they were transcribed in its sentence, so that it is a
    homophone exactly where it shows no phoneme error.
    """

    def __init__(self, rules: Set[str], non_rhotic: bool) -> None:
        self._rules = rules
        self._non_rhotic = non_rhotic
        self.accepted = cache(self._accepted)
        self.offered = cache(self._offered)
        self.may_be_typo = cache(self._may_be_typo)
        self._is_typo = cache(self._is_slip)

    def matches(self, target: Word, word: Word) -> bool:
        """Whether the response's `word` is right for the stimulus's `target`."""
        if not self.accepted(*target).isdisjoint(self.offered(*word)):
            return True
        return self.may_be_typo(word[0]) and self._is_typo(target[0], word[0])

    def _accepted(self, target: str, sound: str) -> frozenset[Key]:
        letters = bare(target)
        keys = self._shared(target, sound) | {("stem", letters), ("typed", target)}
        for rule in _ENDINGS.keys() & self._rules:
            keys.update(("letters", stem) for stem in real_stems(letters, _ENDINGS[rule]))
        return frozenset(keys)

    def _offered(self, word: str, sound: str) -> frozenset[Key]:
        letters, keys = bare(word), self._shared(word, sound) | {("typed", word)}
        if is_other_word(word):
            keys.remove(("letters", letters))
        for rule, endings in _ENDINGS.items():
            if rule in self._rules or f"{rule}-added" in self._rules:
                keys.update(("stem", stem) for stem in real_stems(letters, endings))
        if "root-word" in self._rules:
            keys.update(("stem", letters[:end]) for end in range(2, len(letters)))
        return frozenset(keys)

    def _shared(self, word: str, sound: str) -> set[Key]:
        """The keys of rules that work alike in both directions."""
        letters = bare(word)
        keys = {("letters", letters)}
        if "homophones" in self._rules and sound:
            keys.add(("homophones", self._plain_sound(word, sound)))
        if "double-letters" in self._rules:
            keys.add(("double-letters", single_letters(letters)))
        if "suffixes" in self._rules:
            keys.update(("suffixes", stem) for stem in {letters, *real_stems(letters, SUFFIXES)})
        if "a-the" in self._rules and word in ("a", "an", "the"):
            keys.add(("a-the", ""))
        return keys

    def _plain_sound(self, word: str, sound: str) -> str:
        # "for" is a homophone of "four", and not of "fur".
        if word in WEAK_FORMS or sound in _WEAK_SOUNDS:
            sound = from_arpabet(citation_form(word)) or sound
        if self._non_rhotic:
            # Whether a last /r/ is sounded depends on the next word.
            sound = re.sub("r$", "", re.sub("(?<=...)R$", "x", sound))
        return sound.replace("|", "x")

    def _may_be_typo(self, word: str) -> bool:
        return "typos" in self._rules and not is_word(word)

    def _is_slip(self, target: str, word: str) -> bool:
        """As in spelling correction, but judged by the spellings alone."""
        return OSA.distance(target, word, score_cutoff=2) <= 2 and is_slip(word, "", target, "")


def is_other_word(word: str) -> bool:
    """Whether it is a contraction that sounds unlike the word without its apostrophe: I'll, ill.

    People leave apostrophes out, but do not put one in by accident.
    """
    plain = citation_form(bare(word)) if word in CONTRACTIONS else ""
    return bool(plain) and unstressed(plain) != unstressed(citation_form(word))
