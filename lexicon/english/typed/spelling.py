"""Spelling correction of responses. It knows the study's words, but not the trial's stimulus."""

import re
from collections.abc import Mapping, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from ..british import american_spelling
from ..dictionary import cmudict
from ..homographs import homographs
from ..morphology import bare, real_stems, single_letters
from ..pronunciation import known, restore_punctuation
from ..word_list import listing, zipf
from .neighbours import close_words, is_fragment, neighbours
from .numerals import TENS, UNITS
from .slips import (
    can_be_said,
    is_finger_slip,
    is_spelled_by_ear,
    lacks_silent_letter,
    may_be_misheard,
    sounds_alike,
)

# Words that get run into the next one, but seldom start a longer word.
_LEADING_WORDS = ("the", "of", "and", "you", "was", "with", *UNITS[1:], *TENS)
# Without a stimulus to vouch for it, a short string is corrected only to a very common word.
_MIN_LETTERS, _VERY_COMMON, _COMMONEST = 6, 5.3, 6.5
# The likeliest word has to be ten times as common as the next.
_MARGIN = 1.0


class Spelling(NamedTuple):
    """What a word is corrected to, if anything, and the common words one key away from it."""

    correction: str = ""
    neighbours: Sequence[str] = ()


@lru_cache(maxsize=2**16)
def is_word(word: str) -> bool:
    """Whether the string is an English word or name, or a regular inflection of a common word.

    >>> [is_word(word) for word in ["unvoiced", "uxbridge", "hosue"]]
    [True, True, False]
    """
    word = word.removesuffix("'s")
    if word in cmudict() or listing(word) or american_spelling(word):
        return True
    return any(len(stem) > 3 and zipf(stem) for stem in real_stems(word, ("s",)))


def is_slip(typed: str, sound: str, meant: str, its_sound: str) -> bool:
    """Whether a non-word, said as `sound`, is a way of typing `meant` and no mishearing of it."""
    typed, meant = bare(typed), bare(meant)
    if OSA.distance(typed, meant, score_cutoff=2) > 1 + (len(meant) > 5):
        return False
    if not is_word(meant) and not restore_punctuation(meant):
        # Any change to a nonword may be what was heard.
        return is_finger_slip(typed, meant) and not can_be_said(typed)
    if is_finger_slip(typed, meant):
        return True
    if not sound or len(meant) < 5:
        return False
    if sounds_alike(sound, its_sound) or lacks_silent_letter(typed, meant, its_sound):
        return True
    # The model may misplace the stress of a misspelling, but the first vowel is then compared.
    return is_spelled_by_ear(typed, meant) and (
        bool(re.match(r"\D*1", its_sound))
        or re.findall(r"\w+1", sound)[:1] == re.findall(r"\w+1", its_sound)[:1]
    )


def correct(
    sounds: Mapping[str, str], expected: Mapping[str, str], pairs: Set[tuple[str, str]]
) -> dict[str, Spelling]:
    """Judge strings that are no words.

    Parameters
    ----------
    sounds
        Each string, and its predicted pronunciation.
    expected
        Each word of the study's stimuli, and its pronunciation.
    pairs
        The words that stand side by side in the stimuli.

    Examples
    --------
    >>> sounds = {"dont": "D OW1 N T", "mornign": "M AO1 R N AY2 N", "poat": "P OW1 T"}
    >>> [found.correction for found in correct(sounds, {"boat": "B OW1 T"}, set()).values()]
    ["don't", 'morning', '']
    """
    if not sounds:
        return {}
    near = neighbours(map(bare, sounds))
    words = list(expected)
    by_letters = {bare(word): word for word in sorted(words)}
    close_to = close_words(map(bare, sounds), words)
    # Where the stimuli are nonwords, so are the responses.
    wants_words = 2 * sum(word in cmudict() for word in words) >= len(words)
    found = {}
    for typed, sound in sounds.items():
        letters = bare(typed)
        close = close_to[letters]
        ours = [
            (edits, letters.endswith("s") != word.endswith("s"), -zipf(word), word)
            for word, edits in close.items()
            if is_slip(typed, sound, word, expected[word])
        ]
        # A non-word that may be a mishearing of a stimulus word is not made into another word.
        may_be_heard = 1 in close.values() and can_be_said(letters)
        correction = by_letters.get(letters) or restore_punctuation(typed)
        correction = correction or _split(letters, pairs)
        # Swapped letters are surer than that.
        if any(may_be_misheard(letters, word) for word in close):
            ours, may_be_heard = [x for x in ours if sorted(x[-1]) == sorted(letters)], True
        if not correction and ours:
            correction = min(ours)[-1]
        elif not correction and wants_words and not may_be_heard:
            correction = _common_word(letters, sound, near[letters])
        # A homograph that is spelled by ear tells which way it was said.
        if (senses := homographs().get(correction)) and not is_finger_slip(letters, correction):
            is_either = sounds_alike(sound, senses.usual) == sounds_alike(sound, senses.other)
            correction = correction if is_either else ""
        found[typed] = Spelling(correction, near[letters])
    return found


def _common_word(typed: str, sound: str, near: list[str]) -> str:
    """The word that a slip was meant as, where no stimulus suggests one."""
    if not near:
        return _split_run_together(typed)
    if len(typed) < _MIN_LETTERS:
        near = [word for word in near if sorted(bare(word)) == sorted(typed)]
    ranked = sorted(((zipf(x) or _VERY_COMMON, x) for x in near), reverse=True)
    slips = [(rate, x) for rate, x in ranked if is_slip(typed, sound, x, known(x))]
    if not slips:
        return ""
    (rate, word), *rivals = slips
    is_swap = sorted(typed) == sorted(bare(word))
    is_plain = is_swap or single_letters(typed) == single_letters(word) or not can_be_said(typed)
    if len(typed) < _MIN_LETTERS:
        is_sure = is_swap and rate >= _VERY_COMMON and (len(typed) > 3 or rate >= _COMMONEST)
    else:
        is_sure = is_plain or (len(typed) > _MIN_LETTERS and sounds_alike(sound, known(word)))
        is_sure = is_sure or is_spelled_by_ear(typed, word)
    is_rivalled = any(rate - x < _MARGIN and known(other) != known(word) for x, other in rivals)
    is_sure = is_sure and not is_rivalled and (rate >= _COMMONEST or not is_fragment(typed))
    return word if is_sure else ""


def _split(typed: str, pairs: Set[tuple[str, str]]) -> str:
    """The two neighbouring words of a stimulus that were typed without their space."""
    cuts = ((typed[:cut], typed[cut:]) for cut in range(1, len(typed) if pairs else 0))
    return " ".join(next(filter(pairs.__contains__, cuts), ()))


def _split_run_together(word: str) -> str:
    for first in filter(word.startswith, _LEADING_WORDS):
        rest = word.removeprefix(first)
        if (rest in UNITS or (len(rest) > 3 and zipf(rest) > 4)) and not is_fragment(word):
            return f"{first} {rest}"
    return ""
