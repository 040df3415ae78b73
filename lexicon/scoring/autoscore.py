"""Words counted as the R package Autoscore 0.3.7 counts them, from the text as it was typed."""

import re
import unicodedata
from collections.abc import Mapping, Sequence, Set

from ..english.morphology import single_letters

_ENDINGS = {"plural": ("s", "es"), "tense": ("d", "ed")}


def typed_words(text: str) -> list[str]:
    """Lower case without punctuation, so that a hyphen joins two words."""
    return "".join(x for x in text.lower() if unicodedata.category(x)[0] != "P").split()


class Autoscore:
    """Finds the stimulus words that a response has, under Autoscore's optional rules."""

    def __init__(self, rules: Set[str], acceptable: Mapping[str, Sequence[str]]) -> None:
        self._rules = rules
        self._added = [x for r in _ENDINGS if {r, f"{r}-added"} & rules for x in _ENDINGS[r]]
        self._lost = [x for rule in _ENDINGS.keys() & rules for x in _ENDINGS[rule]]
        self._respelled = {
            other.lower() + ending: target.lower() + ending
            for target, others in acceptable.items()
            for other in others
            for ending in ["", *self._added]
        }

    def credited(self, stimulus: str, response: str) -> list[bool]:
        """For each stimulus word, whether it counts. One response word may serve for several.

        >>> Autoscore(set(), {}).credited("The cat and the dog.", "the dogs")
        [True, False, False, True, False]
        """
        targets, heard = self._forms(stimulus), set(self._forms(response))
        if not self._added:
            return [target in heard for target in targets]
        # With a rule for endings, Autoscore counts the response words that are matched.
        credited, used = [], set()
        for target in targets:
            forms = {target, *(target + ending for ending in self._added)}
            forms |= {target.removesuffix(ending) for ending in self._lost}
            found = heard & forms
            if "root-word" in self._rules and not found:
                longer = {word for word in heard if word.startswith(target)}
                found = longer if len(longer) == 1 else set()
            credited.append(bool(found - used))
            used |= found
        return credited

    def _forms(self, text: str) -> list[str]:
        words = [self._respelled.get(word, word) for word in typed_words(text)]
        if "double-letters" in self._rules:
            words = list(map(single_letters, words))
        return [re.sub("^a$", "the", x) for x in words] if "a-the" in self._rules else words
