"""When a response word may stand for a stimulus word that is spelled otherwise."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple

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
from .rules import IDENTICAL

_WEAK_SOUNDS = frozenset(map(from_arpabet, WEAK_FORMS.values()))
_ENDINGS = {"plural": PLURAL, "tense": TENSE}


class Keys(NamedTuple):
    """Forms of words under one rule, and the index of each one's word. "" is no form."""

    forms: Sequence[str]
    words: Sequence[int]

    @classmethod
    def one_each(cls, forms: Sequence[str]) -> "Keys":
        return cls(forms, range(len(forms)))

    @classmethod
    def several_each(cls, words: Sequence[str], forms: Callable[[str], Iterable[str]]) -> "Keys":
        pairs = [(form, index) for index, word in enumerate(words) for form in forms(word)]
        return cls([form for form, _ in pairs], [index for _, index in pairs])


def rule_keys(
    words: Sequence[str],
    letters: Sequence[str],
    sounds: Sequence[str],
    rules: Set[str],
    english: bool,
) -> Iterator[tuple[str, Keys, Keys]]:
    """Each rule, with the forms that it accepts for a stimulus word and offers for a response word.

    A response word counts if it offers an accepted form, by the first such rule. `letters` are the
    words without punctuation, and `sounds` are equal for homophones.
    """
    own = offered = Keys.one_each(letters)
    if english:
        others = set(filter(is_other_word, CONTRACTIONS.keys() & words))
        offered = Keys.one_each(
            ["" if x in others else y for x, y in zip(words, letters, strict=True)]
        )
    # Whether "well" was typed for "we'll" shows in the sound that its sentence gave it.
    yield IDENTICAL, offered if "homophones" in rules else own, offered
    if "homophones" in rules:
        yield _both_ways("homophones", Keys.one_each(sounds))
    if "a-the" in rules:
        yield _both_ways(
            "a-the", Keys.one_each(["a" if x in ("a", "an", "the") else "" for x in words])
        )
    for rule, endings in _ENDINGS.items():
        if rules & {rule, f"{rule}-added"}:
            stems = Keys.several_each(letters, lambda x, endings=endings: real_stems(x, endings))
            yield rule if rule in rules else f"{rule}-added", own, stems
            if rule in rules:
                yield rule, stems, offered
    if "double-letters" in rules:
        yield _both_ways("double-letters", Keys.one_each([*map(single_letters, letters)]))
    if "suffixes" in rules:
        yield _both_ways(
            "suffixes", Keys.several_each(letters, lambda x: {x, *real_stems(x, SUFFIXES)})
        )
    if "root-word" in rules:
        yield (
            "root-word",
            own,
            Keys.several_each(letters, lambda x: (x[:n] for n in range(2, len(x)))),
        )


def _both_ways(rule: str, keys: Keys) -> tuple[str, Keys, Keys]:
    return rule, keys, keys


def plain_sounds(words: Sequence[str], sounds: Sequence[str], non_rhotic: bool) -> list[str]:
    """DECtalk pronunciations, without the differences that leave two words homophones.

    A word's phonemes are as transcribed in its sentence, so that it is a homophone exactly where it
    shows no phoneme error.
    """
    # "for" is a homophone of "four", and not of "fur".
    text = "\n".join(
        (from_arpabet(citation_form(word)) or sound)
        if sound in _WEAK_SOUNDS or (sound and word in WEAK_FORMS)
        else sound
        for word, sound in zip(words, sounds, strict=True)
    )
    if non_rhotic:
        # Whether a last /r/ is sounded depends on the next word.
        text = re.sub("(?m)r$", "", re.sub("(?m)(?<=...)R$", "x", text))
    return text.replace("|", "x").split("\n")


def is_other_word(word: str) -> bool:
    """Whether it is a contraction that sounds unlike the word without its apostrophe: I'll, ill.

    People leave apostrophes out, but do not put one in by accident.
    """
    plain = citation_form(bare(word)) if word in CONTRACTIONS else ""
    return bool(plain) and unstressed(plain) != unstressed(citation_form(word))
