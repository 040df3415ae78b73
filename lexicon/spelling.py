"""Spelling correction: only where it is unambiguous, and never by looking at the stimulus."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from .dictionary import citation_form, cmudict
from .morphology import SUFFIXES, bare, stems
from .numerals import TENS, UNITS
from .tokens import is_letter_compound

# CMUdict holds these, so they are never changed, but the researcher should hear of them.
DICTIONARY_TYPOS = {
    "thier": "their",
    "wich": "which",
    "im": "i'm",
    "cant": "can't",
    "wont": "won't",
}

_MIN_LETTERS = 5
# Words that get run into the next one, but seldom start a longer word.
_LEADING_WORDS = ("the", "of", "and", "you", "was", "with", *UNITS[1:], *TENS)


class Spelling(NamedTuple):
    """What an unknown word is corrected to, if anything, and what else it may be a slip for."""

    correction: str = ""
    suggestions: tuple[str, ...] = ()


def restore_punctuation(word: str) -> str:
    """The dictionary word that differs only in apostrophes or hyphens, or "" if none does."""
    letters = bare(word)
    marked = [f"{letters[:cut]}'{letters[cut:]}" for cut in range(len(letters) - 1, 0, -1)]
    found = [form for form in [*marked, letters] if form in cmudict()]
    if found:
        return found[0]
    return f"{letters[0]}-{letters[1:]}" if is_letter_compound(letters[0], letters[1:]) else ""


def check_spelling(word: str) -> Spelling:
    """Judge a string of letters that the dictionary lacks.

    >>> check_spelling("mornign").correction, check_spelling("morni").correction
    ('morning', '')
    """
    if len(word) < _MIN_LETTERS - 1:
        return Spelling()
    near = _neighbours(word)
    if not near:
        return Spelling(_split_run_together(word))
    if len({citation_form(other) for other in near}) == 1 and _is_slip(word, near[0]):
        return Spelling(near[0])
    return Spelling(suggestions=() if is_word(word) else tuple(near))


def is_word(word: str) -> bool:
    """Whether the dictionary has the word, or one that regular spelling derives it from."""
    known = cmudict()
    return word in known or any(len(stem) > 2 and stem in known for stem in stems(word, SUFFIXES))


def _is_slip(word: str, intended: str) -> bool:
    """Whether `word` is a slip, and not a fragment or a real word that the dictionary lacks."""
    if len(word) < _MIN_LETTERS or _is_fragment(word):
        return False
    if sorted(word) == sorted(intended) or _single_letters(word) == _single_letters(intended):
        return True
    return not is_word(word) and not _looks_english(word)


def _single_letters(word: str) -> list[str]:
    return [letter for letter, before in zip(word, " " + word, strict=False) if letter != before]


def _is_fragment(word: str) -> bool:
    forwards, backwards = _index()
    return bool(_starting(forwards, word) or _starting(backwards, word[::-1]))


def _looks_english(word: str) -> bool:
    """Whether every four letters in a row, counting the word's edges, are in some entry."""
    edged = f" {word} "
    return all(edged[start : start + 4] in _all_words() for start in range(len(edged) - 3))


def _split_run_together(word: str) -> str:
    for first in filter(word.startswith, _LEADING_WORDS):
        rest = word.removeprefix(first)
        if (len(rest) > 3 or rest in UNITS) and rest in cmudict() and not is_word(word):
            return f"{first} {rest}"
    return ""


def _neighbours(word: str) -> list[str]:
    """The dictionary words that one added, lost, changed or swapped letter would give.

    One edit leaves whole either what precedes the middle letter or what follows it.
    """
    forwards, backwards = _index()
    middle, reverse = len(word) // 2, word[::-1]
    ahead = _within_one_edit(word, _starting(forwards, word[:middle]))
    behind = _within_one_edit(reverse, _starting(backwards, reverse[: len(word) - middle - 1]))
    return sorted({*ahead, *(other[::-1] for other in behind)})


def _within_one_edit(word: str, others: list[str]) -> list[str]:
    found = process.extract(word, others, scorer=OSA.distance, score_cutoff=1, limit=None)
    return [other for other, _, _ in found]


def _starting(ordered: list[str], prefix: str) -> list[str]:
    return ordered[bisect_left(ordered, prefix) : bisect_left(ordered, prefix + "~")]


@cache
def _index() -> tuple[list[str], list[str]]:
    """The dictionary's words in order, and the same spelled backwards."""
    return sorted(_all_words().split()), sorted(_all_words()[::-1].split())


@cache
def _all_words() -> str:
    return f" {' '.join(filter(str.isalpha, cmudict()))} "
