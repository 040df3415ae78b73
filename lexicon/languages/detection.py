"""Refuse stimuli that are plainly in another language, before they are read as English.

Nonwords, names and nonsense syllables are not English words either, so it takes positive evidence:
the common words of one other language, or many letters that English lacks.
"""

import re
from collections.abc import Sequence
from functools import cache

from ..english.typed.tokens import fold
from ..english.word_list import zipf
from ..errors import MisheardError, named
from .inventories import LANGUAGES
from .phonetics import DATA
from .typed import lower

_WORD = re.compile(r"[^\W\d_]+")
_MOST_TEXTS = 500
# A word is English if it occurs once in a million words. "Purée" and the like may be rarer.
_COMMON = 3
# Shorter words could be nonsense syllables.
_LETTERS = 4
_FEWEST, _SHARE = 2, 0.2


def refuse_other_language(stimuli: Sequence[str]) -> None:
    """Raise an error that names ``language=`` if the stimuli, as a whole, are not English.

    >>> refuse_other_language(["Twas brillig, and the slithy toves", "aba", "José Muñoz"])
    """
    text = " ".join(stimuli[:: 1 + len(stimuli) // _MOST_TEXTS])[:100_000]
    words = set(_WORD.findall(lower(text)))
    others = {word for word in words if zipf(fold(word)) < (_COMMON if word.isascii() else 1)}
    enough = max(_FEWEST, _SHARE * len(words))
    if len(others) < enough:
        return
    code, common = max(_common_words().items(), key=lambda item: len(item[1] & words))
    telling = {word for word in others & common if len(word) >= _LETTERS or not word.isascii()}
    # Short words tell too, but only between longer ones, as in a sentence.
    if len(telling) >= _FEWEST and any(" " in stimulus for stimulus in stimuli):
        telling = others & common
    if len(telling) < enough or len(common & words) <= len(words - others):
        # A name may have accents in an English study, and has a capital.
        uncapitalised = {lower(word) for word in _WORD.findall(text) if not word.istitle()}
        code, telling = "", {word for word in others & uncapitalised if not word.isascii()}
    if len(telling) >= enough:
        remedy = named("language", code) if code in LANGUAGES else named("language")
        raise MisheardError(
            f"The stimuli are not English: they have {', '.join(map(repr, sorted(telling)[:4]))}. "
            f"Give {remedy}; the languages are {', '.join(LANGUAGES)}. For any other, give "
            f"phonemes with {named('phonemic')}. If they are meant as English, give "
            f"{named('language', 'en-US')}."
        )


@cache
def _common_words() -> dict[str, frozenset[str]]:
    lines = map(str.split, (DATA / "common_words.txt").read_text("utf-8").splitlines())
    return {code: frozenset(words) for code, *words in lines}
