"""Spelling correction: only where it is unambiguous, and never by looking at the stimulus."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from .dictionary import citation_form, cmudict
from .morphology import CONTRACTIONS, INFLECTIONS, SUFFIXES, bare, single_letters, stems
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
_WITHOUT_APOSTROPHE = {bare(word): word for word in CONTRACTIONS}
# A short string is near many words, but these are so common that a swap can mean no other.
_SWAPPED = {
    word[:i] + word[i + 1] + word[i] + word[i + 2 :]: word
    for word in ("the", "and", "you", "that", "this", "they", "with", "have", "from", "just")
    for i in range(len(word) - 1)
}
# Words that get run into the next one, but seldom start a longer word.
_LEADING_WORDS = ("the", "of", "and", "you", "was", "with", *UNITS[1:], *TENS)


class Spelling(NamedTuple):
    """What a word is corrected to, if anything, and the dictionary words one key away from it."""

    correction: str = ""
    neighbours: Sequence[str] = ()


def correct(words: Collection[str]) -> dict[str, Spelling]:
    """Judge words that the dictionary lacks, correcting only those that are beyond doubt.

    Only the letters count, so a word is treated alike with and without its apostrophe.

    >>> [found.correction for found in correct(["dont", "mornign", "morni"]).values()]
    ["don't", 'morning', '']
    """
    if not words:
        return {}
    from .neighbours import neighbours

    letters = {word: bare(word) for word in words}
    near = neighbours(letters.values())
    return {
        word: Spelling(
            _restore_punctuation(word, plain) or _respell(plain, near[plain]), near[plain]
        )
        for word, plain in letters.items()
    }


def is_word(word: str) -> bool:
    """Whether the dictionary has the word, or one that regular spelling derives it from."""
    known = cmudict()
    return word in known or any(len(stem) > 2 and stem in known for stem in stems(word, SUFFIXES))


def compound_parts(word: str) -> list[str]:
    """The two common words that this one is made of, if it can be parted in only one such way.

    >>> compound_parts("appleshaped")
    ['apple', 'shaped']
    """
    known = cmudict()
    cuts = [cut for cut in range(4, len(word) - 3) if word[:cut] in known and word[cut:] in known]
    ways = [
        [word[:cut], word[cut:]]
        for cut in cuts
        if _is_common(word[:cut]) and _is_common(word[cut:])
    ]
    return ways[0] if len(ways) == 1 else []


def _is_common(word: str) -> bool:
    """Whether a dictionary word takes or has an ending, as the many surnames there do not."""
    forms = [f"{word}s", f"{word}ed", f"{word}ly", *stems(word, INFLECTIONS)]
    return not cmudict().keys().isdisjoint(forms)


def _restore_punctuation(word: str, letters: str) -> str:
    """The dictionary word that differs only in an apostrophe or a hyphen."""
    known = cmudict()
    if _WITHOUT_APOSTROPHE.get(letters) in known:
        return _WITHOUT_APOSTROPHE[letters]
    if word != letters and letters in known:
        return letters
    if len(letters) < _MIN_LETTERS:
        return ""
    for cut in (-1, -2, 1):  # john's, this'll, o'clock
        if (marked := f"{letters[:cut]}'{letters[cut:]}") in known:
            return marked
    return f"{letters[0]}-{letters[1:]}" if is_letter_compound(letters[0], letters[1:]) else ""


def _respell(word: str, near: list[str]) -> str:
    if len(word) < _MIN_LETTERS:
        return _SWAPPED.get(word, "")
    if not near:
        return _split_run_together(word)
    sound = citation_form(near[0])
    is_unambiguous = all(citation_form(other) == sound for other in near[1:])
    return near[0] if is_unambiguous and _is_slip(word, near[0]) else ""


def _is_slip(word: str, intended: str) -> bool:
    """Whether `word` is neither a fragment nor, it seems, a real word that CMUdict lacks."""
    from .neighbours import english_runs

    if word.endswith("s") and word[:-1] in cmudict():
        return False
    if not english_runs().issuperset([word[end - 4 : end] for end in range(4, len(word) + 1)]):
        return len(word) > _MIN_LETTERS and not is_word(word) and not _may_be_compound(word)
    is_swapped = sorted(word) == sorted(intended)
    is_doubled = single_letters(word) == single_letters(intended)
    return (is_swapped or is_doubled) and not _is_fragment(word)


def _split_run_together(word: str) -> str:
    if word.startswith(_LEADING_WORDS) and not is_word(word):
        for first in filter(word.startswith, _LEADING_WORDS):
            rest = word.removeprefix(first)
            if (len(rest) > 3 or rest in UNITS) and rest in cmudict() and not _is_fragment(word):
                return f"{first} {rest}"
    return ""


def _may_be_compound(word: str) -> bool:
    known = cmudict()
    return any(word[:cut] in known and word[cut:] in known for cut in range(4, len(word) - 2))


def _is_fragment(word: str) -> bool:
    return word in _all_words()


@cache
def _all_words() -> str:
    return " ".join(cmudict())
