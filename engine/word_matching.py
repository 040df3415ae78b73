"""Count the words of one stimulus that a response has."""

from collections.abc import Callable, Mapping, Sequence, Set

from ..lexicon.morphology import CONTRACTIONS
from ..lexicon.numerals import NUMERAL, readings
from .word_forms import WordForms

_MAX_PARTS = 3


class Stimulus:
    """A stimulus, prepared for scoring many responses.

    Parameters
    ----------
    text
        Its words, with a space between them.
    keywords
        A "1" for each word that is a keyword, and a "0" for each other.
    rules
        The names of the scoring rules.
    forms
        The rules that compare single words; None where words have to be identical.
    phrases
        For a stimulus word or phrase, the others that may stand for it.
    letters
        Strips from a text what does not tell words apart.
    """

    def __init__(
        self,
        text: str,
        keywords: str,
        rules: Set[str],
        forms: WordForms | None,
        phrases: Mapping[str, Sequence[str]],
        letters: Callable[[str], str],
    ) -> None:
        self.words = text.split()
        self._is_keyword = [flag == "1" for flag in keywords.ljust(len(self.words))]
        self._forms, self._letters = forms, letters
        self._count = self._count_in_any_order if "any-order" in rules else self._count_in_order
        # Where a word is also a keyword, the keyword has the first claim on a response word.
        targets = list(zip(self.words, self._is_keyword, strict=True))
        self._targets = sorted(targets, key=lambda target: not target[1])
        self._accepted = frozenset().union(*map(forms.accepted, self.words) if forms else ())

        runs = _runs(self.words) if "compounds" in rules or phrases else []
        self._rewrites = [
            (f" {other} ", f" {phrase} ")
            for phrase in dict.fromkeys([*self.words, *map(" ".join, runs)] if phrases else ())
            for other in phrases.get(phrase, ())
            if f" {other} " not in f" {text} "
        ]
        self._whole = {letters(word): word for word in self.words if "compounds" in rules}
        self._parts = {
            joined: run
            for run in runs
            if "compounds" in rules and (joined := letters("".join(run))) not in self._whole
        }
        self._splittable = [word for word in self._whole if len(word) > 2]

    def score(self, response: str) -> tuple[int, int]:
        """How many words, and how many keywords, are right."""
        for other, phrase in self._rewrites:
            response = f" {response} ".replace(other, phrase)
        words = response.split()
        if words == self.words:
            return len(words), sum(self._is_keyword)
        return self._count(self._recut(words, self._letters(response)) if self._whole else words)

    def _recut(self, words: list[str], letters: str) -> list[str]:
        """Split and join the response's compounds as the stimulus does."""
        plain, joined = letters.split(), letters.replace(" ", "")
        split = [word for word in self._splittable if word in joined and word not in plain]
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
        for target, is_keyword in zip(self.words, self._is_keyword, strict=True):
            above, best = best, [(0, 0)]
            for position, word in enumerate(words):
                score = max(above[position + 1], best[position])
                if matches(target, word):
                    score = max(score, (above[position][0] + 1, above[position][1] + is_keyword))
                best.append(score)
        return best[-1]


def reread_numerals(response: str, typed: str, stimulus: Sequence[str]) -> str:
    """Say each numeral that was typed in the way that shares most words with the stimulus."""
    for ways in map(readings, NUMERAL.finditer(typed.lower())):
        best = max(ways, key=lambda way: sum(word in stimulus for word in way.split()))
        response = _replace(response, ways[0], best)
    return response


def spoil_numerals(response: str, typed: str, typed_stimulus: str) -> str:
    """Put back as digits, which match no word, each numeral that the stimulus does not have."""
    allowed = {numeral[0] for numeral in NUMERAL.finditer(typed_stimulus.lower())}
    for numeral in NUMERAL.finditer(typed.lower()):
        if numeral[0] not in allowed:
            response = _replace(response, readings(numeral)[0], "0")
    return response


def _replace(text: str, old: str, new: str) -> str:
    return f" {text} ".replace(f" {old} ", f" {new} ", 1).strip()


def contraction_phrases() -> dict[str, list[str]]:
    """Each contraction for its full forms, and each full form for its contraction."""
    phrases = {short: list(full_forms) for short, full_forms in CONTRACTIONS.items()}
    for short, full_forms in CONTRACTIONS.items():
        for full in full_forms:
            phrases.setdefault(full, []).append(short)
    return phrases


def _runs(words: list[str]) -> list[list[str]]:
    """Every stretch of words that could be the parts of one compound."""
    sizes = range(2, _MAX_PARTS + 1)
    return [words[start : start + n] for n in sizes for start in range(len(words) - n + 1)]
