"""When a response word may stand for a stimulus word that is spelled otherwise."""

import re
from collections.abc import Mapping, Set
from functools import cache

from rapidfuzz.distance import OSA

from ..conventions import from_arpabet
from ..english.dictionary import WEAK_FORMS, citation_form, cmudict
from ..english.homographs import HOMOGRAPHS
from ..english.morphology import INFLECTIONS, PLURAL, SUFFIXES, TENSE, bare, single_letters, stems
from ..english.spelling import DICTIONARY_TYPOS, is_word

# A rule's name, and a form of the word under that rule. Two words match if they share one.
Key = tuple[str, str]

_ENDINGS = {"plural": PLURAL, "tense": TENSE}
_MIN_TYPO_LETTERS = 4


class WordForms:
    """Applies the rules that compare one word with one word, once for each distinct word.

    `sounds` gives each word's phonemes, as they were transcribed.
    """

    def __init__(self, rules: Set[str], sounds: Mapping[str, str], non_rhotic: bool) -> None:
        self._rules = rules
        self._sounds = sounds
        self._non_rhotic = non_rhotic
        self.accepted = cache(self._accepted)
        self.offered = cache(self._offered)
        self.may_be_typo = cache(self._may_be_typo)

    def matches(self, target: str, word: str) -> bool:
        """Whether the response's `word` is right for the stimulus's `target`."""
        if not self.accepted(target).isdisjoint(self.offered(word)):
            return True
        return self.may_be_typo(word) and _is_typo(bare(target), bare(word))

    def _accepted(self, target: str) -> frozenset[Key]:
        letters = bare(target)
        keys = self._shared(target) | {("stem", letters)}
        for rule in _ENDINGS.keys() & self._rules:
            keys.update(("letters", stem) for stem in _real_stems(letters, _ENDINGS[rule]))
        return frozenset(keys)

    def _offered(self, word: str) -> frozenset[Key]:
        letters, keys = bare(word), self._shared(word)
        for rule, endings in _ENDINGS.items():
            if rule in self._rules or f"{rule}-added" in self._rules:
                keys.update(("stem", stem) for stem in _real_stems(letters, endings))
        if "root-word" in self._rules:
            keys.update(("stem", letters[:end]) for end in range(2, len(letters)))
        return frozenset(keys)

    def _shared(self, word: str) -> set[Key]:
        """The keys of rules that work alike in both directions."""
        letters = bare(word)
        keys = {("letters", letters)}
        if "homophones" in self._rules:
            keys.update(("homophones", sound) for sound in self._pronunciations(word))
        if "double-letters" in self._rules:
            keys.add(("double-letters", single_letters(letters)))
        if "suffixes" in self._rules:
            keys.update(("suffixes", stem) for stem in {letters, *_real_stems(letters, SUFFIXES)})
        if "a-the" in self._rules and word in ("a", "an", "the"):
            keys.add(("a-the", ""))
        return keys

    def _pronunciations(self, word: str) -> list[str]:
        if word in HOMOGRAPHS:
            sounds = [from_arpabet(arpabet) for arpabet in HOMOGRAPHS[word][:2]]
        elif word in WEAK_FORMS:
            # "for" is a homophone of "four", and not of "fur".
            sounds = [from_arpabet(citation_form(word))]
        else:
            sounds = [self._sounds[word]] if word in self._sounds else []
        if self._non_rhotic:
            # Whether a last /r/ is sounded depends on the next word.
            sounds = [re.sub("r$", "", re.sub("(?<=...)R$", "x", sound)) for sound in sounds]
        return [sound.replace("|", "x") for sound in sounds]

    def _may_be_typo(self, word: str) -> bool:
        return "typos" in self._rules and (word in DICTIONARY_TYPOS or word not in cmudict())


def _real_stems(word: str, suffixes: tuple[str, ...]) -> set[str]:
    """Leave out "hop" as a stem of "hoped", since that would have doubled its last letter."""
    found = stems(word, suffixes)
    short = {stem for stem in found if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", stem)}
    return found - {stem for stem in short if re.match(f"{re.escape(stem)}[eiy]", word)}


def _is_typo(target: str, word: str) -> bool:
    """Whether a non-word is one letter added, lost, changed or swapped from a real word."""
    if OSA.distance(target, word, score_cutoff=1) > 1 or not is_word(target):
        return False
    # Most of a short word is in any one key, and endings have rules of their own.
    is_long_enough = len(target) >= _MIN_TYPO_LETTERS or sorted(target) == sorted(word)
    return is_long_enough and target not in stems(word, INFLECTIONS)
