"""Words counted as the R package Autoscore 0.3.7 counts them, from the text as it was typed."""

import re
import unicodedata
from collections.abc import Mapping, Sequence, Set
from difflib import SequenceMatcher

from ..english.morphology import bare, single_letters

_ENDINGS = {"plural": ("s", "es"), "tense": ("d", "ed")}


def typed_words(text: str) -> list[str]:
    """Lower case without punctuation, so that a hyphen joins two words."""
    return "".join(x for x in text.lower() if unicodedata.category(x)[0] != "P").split()


def keyword_flags(typed: Sequence[str], words: str, keywords: str) -> list[bool]:
    """Which typed words are or contain a keyword, given a "1" for each transcribed word that is.

    >>> keyword_flags(["a", "twelveinch", "screen"], "a twelve inch screen", "0110")
    [False, True, False]
    """
    flags = [False] * len(typed)
    matcher = SequenceMatcher(None, typed, bare(words).split(), autojunk=False)
    for kind, start, stop, first, last in matcher.get_opcodes() if "1" in keywords else ():
        own = [flag == "1" for flag in keywords[first:last]]
        flags[start:stop] = own if kind == "equal" else [any(own)] * (stop - start)
    return flags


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

    def credited(self, stimulus: str, response: str) -> list[str]:
        """For each stimulus word, the response word that counts, if any. One may serve several.

        >>> Autoscore(set(), {}).credited("The cat and the dog.", "the dogs")
        ['the', '', '', 'the', '']
        """
        targets, heard = (
            self._forms(stimulus),
            dict(zip(self._forms(response), typed_words(response), strict=True)),
        )
        if not self._added:
            return [heard.get(target, "") for target in targets]
        # With a rule for endings, Autoscore counts the response words that are matched.
        credited, used = [], set()
        for target in targets:
            forms = {target, *(target + ending for ending in self._added)}
            forms |= {target.removesuffix(ending) for ending in self._lost}
            found = heard.keys() & forms
            if "root-word" in self._rules and not found:
                longer = {word for word in heard if word.startswith(target)}
                found = longer if len(longer) == 1 else set()
            credited.append(heard[min(found - used)] if found - used else "")
            used |= found
        return credited

    def _forms(self, text: str) -> list[str]:
        words = [self._respelled.get(word, word) for word in typed_words(text)]
        if "double-letters" in self._rules:
            words = list(map(single_letters, words))
        return [re.sub("^a$", "the", x) for x in words] if "a-the" in self._rules else words
