"""How one word is said: from the dictionaries, from its parts, or by the model."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .british import american_spelling
from .dictionary import cmudict, letter_names, look_up, regular, unstressed
from .homographs import Homograph, homographs, is_among_syllables
from .morphology import CONTRACTIONS, INFLECTIONS, bare, inflected, real_stems
from .syllables import is_plain_syllable, syllable_run_sound, syllable_sound
from .typed.tokens import is_letter_compound
from .word_list import listing, zipf

_WITHOUT_APOSTROPHE = {bare(word): word for word in CONTRACTIONS}
_MIN_LETTERS = 5
# o'clock, this'll, john's
_APOSTROPHE_PLACE = re.compile("^[odl]|.(?=(?:ll|[rv]e|[sdtm])$)")
_PREFIXES = {"re": "R IY0", "un": "AH0 N", "non": "N AA2 N", "pre": "P R IY0", "mis": "M IH2 S"}


def pronounce(words: Iterable[str]) -> dict[str, str]:
    """Each word's ARPAbet, from the dictionaries if possible and otherwise from the model."""
    said = {word: known(word) or _derived(word) for word in words}
    if unknown := [word for word, arpabet in said.items() if not arpabet]:
        from .prediction import predict_pronunciations

        predicted = predict_pronunciations([bare(word) for word in unknown])
        # The model may stop before its first phone, and every word needs one.
        said.update(zip(unknown, [regular(x or "AH0") for x in predicted], strict=True))
    return said


@lru_cache(maxsize=2**16)
def known(word: str) -> str:
    """The pronunciation of a listed word, its possessive, a syllable, or a word like "x-rayed"."""
    if found := homograph(word):
        return found.usual
    if word.endswith("."):
        return letter_names(word)
    arpabet = look_up(word)
    if (syllable := syllable_sound(word)) and _is_only_a_syllable(word, arpabet):
        return syllable
    if arpabet:
        return arpabet
    if (listed := listing(word)) and listed.arpabet:
        return look_up(american_spelling(word)) or listed.arpabet
    if word[1:2] == "-" and look_up(word[2:]):
        return f"{look_up(word[0])} {look_up(word[2:])}"
    if word.endswith("'s") and (owner := known(word[:-2])):
        return inflected(owner, "s")
    return ""


@lru_cache(maxsize=2**16)
def homograph(word: str) -> Homograph | None:
    """The word's two pronunciations, if it has two. "Ada" is a name, but alone it is a syllable."""
    if word in homographs():
        return homographs()[word]
    if (syllable := syllable_sound(word)) and is_plain_syllable(word):
        arpabet = look_up(word)
        if unstressed(arpabet) != unstressed(syllable) and not _is_only_a_syllable(word, arpabet):
            is_spelled_out = re.search("ee|oo", word)  # "thee" is the word
            return None if is_spelled_out else Homograph(arpabet, syllable, is_among_syllables)
    return None


def _is_only_a_syllable(word: str, arpabet: str) -> bool:
    if arpabet and not word.endswith("ah"):
        return unstressed(arpabet) == unstressed(letter_names(word)) and is_plain_syllable(word)
    return is_plain_syllable(word) or not (arpabet or listing(word))


@lru_cache(maxsize=2**16)
def restore_punctuation(word: str) -> str:
    """The dictionary word that differs only in an apostrophe or a hyphen."""
    letters, words = bare(word), cmudict()
    if _WITHOUT_APOSTROPHE.get(letters) in words:
        return _WITHOUT_APOSTROPHE[letters]
    if word != letters and letters in words:
        return letters
    if len(letters) < _MIN_LETTERS:
        return ""
    for place in _APOSTROPHE_PLACE.finditer(letters):
        if (marked := f"{letters[: place.end()]}'{letters[place.end() :]}") in words:
            return marked
    return f"{letters[0]}-{letters[1:]}" if is_letter_compound(letters[0], letters[1:]) else ""


def _derived(word: str) -> str:
    """The pronunciation that follows from another spelling, a stem or two parts, if any does."""
    from .typed.slips import is_initialism

    if other := american_spelling(word) or restore_punctuation(word):
        return known(other)
    for ending in filter(word.endswith, INFLECTIONS):
        for stem in sorted(real_stems(word, [ending]), key=zipf, reverse=True):
            if len(stem) > 2 and zipf(stem) and (arpabet := known(stem)):
                return regular(inflected(arpabet, ending))
    if is_initialism(word):
        return letter_names(word)
    for prefix in filter(word.startswith, _PREFIXES):
        rest = word.removeprefix(prefix)
        if len(rest) > 3 and listing(word) and zipf(rest) > 3 and known(rest):
            return f"{_PREFIXES[prefix]} {known(rest)}"
    return _from_parts(word) or syllable_run_sound(word)


def _from_parts(word: str) -> str:
    """A compound of two common words is said as they are, so a lost hyphen changes no phoneme."""
    words = cmudict()
    cuts = [(word[:cut], word[cut:]) for cut in range(4, len(word) - 3) if word[:cut] in words]
    ways = [(first, last) for first, last in cuts if last in words and zipf(first) and zipf(last)]
    if len(ways) != 1:
        return ""
    return f"{known(ways[0][0])} {known(ways[0][1]).replace('1', '2')}"
