"""One word to a language's phonemes, by its dictionary or by eSpeak NG."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from itertools import pairwise
from types import ModuleType
from typing import Any, NamedTuple

from ..errors import MisheardError
from .inventories import Language
from .phonetics import DATA, is_vowel, nearest, slashed

# eSpeak NG keeps its state in global variables.
_LOCK = threading.Lock()
_SWITCH = re.compile(r"\(([a-z-]+)\)")
_STRESS = {"ˈ": "1", "ˌ": "2"}
_SECOND_IN_ONSET = frozenset(["l", "r", "ɾ", "ɹ", "ʁ", "j", "w", "ɥ", "ʋ"])


class Sound(NamedTuple):
    """A word's phonemes, the stress of each one's syllable, and any language it was said in."""

    phonemes: tuple[str, ...]
    stress: str
    borrowed_from: str = ""


def optional(module: str) -> ModuleType:
    """Import a module of the extra ``languages``."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MisheardError(
            "Text in this language needs eSpeak NG. Install misheard with its languages extra: "
            "pip install '.[languages]'"
        ) from error


class Speaker:
    """Says words one at a time, since in running text eSpeak NG joins some words and drops others.

    >>> from misheard.lexicon import LANGUAGES
    >>> Speaker(LANGUAGES["es"]).say("abogado")
    Sound(phonemes=('a', 'b', 'o', 'ɡ', 'a', 'd', 'o'), stress='2001100', borrowed_from='')
    """

    def __init__(self, language: Language) -> None:
        self._language = language
        self._voice = _voice(language.voice)
        self._letters = _table(language.letters)
        self._listed = _dictionary(language.dictionary) if language.dictionary else {}
        self._variants = _table(language.variants)
        self._phonemes_of = cache(self._split)

    def readings(self, word: str) -> list[Sound]:
        """The ways to say a word, with the usual one first."""
        if word in self._letters:
            return [Sound(self._letters[word], "0" * len(self._letters[word]))]
        if word in self._listed:
            return [read_sound(ipa, self._language) for ipa in self._listed[word].split(",")]
        return [self.say(word)]

    def say(self, word: str) -> Sound:
        """The word as eSpeak NG says it."""
        with _LOCK:
            said = self._voice.text_to_phonemes(word)
        switches = _SWITCH.findall(said)
        said = _SWITCH.sub("", said)
        marked = re.findall(r"([ˈˌ]?)([^_\sˈˌ-]+)", said)
        phones = ["#", *(phone for _, phone in marked), "#"]
        marks = ["", *(mark for mark, _ in marked), ""]
        phonemes, stress, at = [], [], 0
        while at < len(phones):
            pair = "_".join(phones[at : at + 2])
            # A stressed vowel is never a glide.
            used = 2 if pair in self._variants and marks[at] != "ˈ" else 1
            found = self._variants[pair] if used == 2 else self._phonemes_of(phones[at])
            digit = _STRESS.get(max(marks[at : at + used], key=len), "0")
            for phoneme in found:
                phonemes.append(phoneme)
                stress.append(digit if is_vowel(slashed(phoneme)) else "")
                digit = "0" if stress[-1] else digit
            at += used
        return Sound(tuple(phonemes), _by_syllable(phonemes, stress), "".join(switches[:1]))

    def _split(self, phone: str) -> tuple[str, ...]:
        """The phonemes of a phone, which may be a sequence, or a sound that the language lacks."""
        symbols = self._language.symbols
        if phone in self._variants:
            return self._variants[phone]
        if phone in symbols:
            return (phone,)
        options = "|".join(sorted([*symbols, *self._variants], key=len, reverse=True))
        parts = re.findall(f"(?:{options}|.)[\u0300-\u036fː]*", phone)
        if len(parts) > 1:
            return tuple(phoneme for part in parts for phoneme in self._phonemes_of(part))
        return tuple(filter(None, [nearest(phone, symbols)]))


def read_sound(ipa: str, language: Language) -> Sound:
    """A word's pronunciation as the user wrote it in IPA. A space keeps two phonemes apart.

    >>> from misheard.lexicon import LANGUAGES
    >>> read_sound("/ˈtʃi.ko/", LANGUAGES["es"])[:2]
    (('tʃ', 'i', 'k', 'o'), '1100')
    """
    text = unicodedata.normalize("NFD", ipa).translate(str.maketrans("g:'", "ɡːˈ", "\u0361\u032f"))
    options = "|".join(sorted(language.symbols, key=len, reverse=True))
    phonemes, stress, digit = [], [], "0"
    for found in re.findall(rf"{options}|[^\s./\[\]]", text):
        if found in _STRESS:
            digit = _STRESS[found]
        elif found in language.symbols:
            phonemes.append(found)
            stress.append(digit if is_vowel(slashed(found)) else "")
            digit = "0" if stress[-1] else digit
        else:
            raise MisheardError(
                f"{found!r} in {ipa!r} is not a phoneme of {language.name}. Write IPA, with "
                f"these: {' '.join(language.symbols)}."
            )
    return Sound(tuple(phonemes), _by_syllable(phonemes, stress))


def write_sound(phonemes: Sequence[str], stress: str = "", separator: str = "") -> str:
    """A word in IPA, with a mark before each stressed syllable if `stress` is given."""
    marks = {digit: mark for mark, digit in _STRESS.items()}
    starts = {0, *_syllable_starts(phonemes)} if stress else ()
    return separator.join(
        (marks.get(stress[at], "") if at in starts else "") + phoneme
        for at, phoneme in enumerate(phonemes)
    )


def _by_syllable(phonemes: Sequence[str], stress: Sequence[str]) -> str:
    """Spread each vowel's stress over its syllable."""
    edges = [0, *_syllable_starts(phonemes), len(phonemes)]
    digits = [digit for digit in stress if digit] or ["0"]
    return "".join(digit * (edges[at + 1] - edges[at]) for at, digit in enumerate(digits))


def _syllable_starts(phonemes: Sequence[str]) -> list[int]:
    """A later syllable starts with one consonant, or with two if the second is liquid or glide."""
    vowels = [at for at, phoneme in enumerate(phonemes) if is_vowel(slashed(phoneme))]
    starts = []
    for before, vowel in pairwise(vowels):
        rises = (
            phonemes[vowel - 1] in _SECOND_IN_ONSET and phonemes[vowel - 2] not in _SECOND_IN_ONSET
        )
        starts.append(max(before + 1, vowel - 1 - rises))
    return starts


def _table(pairs: str) -> dict[str, tuple[str, ...]]:
    split = (pair.split("=") for pair in pairs.split())
    return {given: tuple(filter(None, meant.split("_"))) for given, meant in split}


@cache
def _dictionary(name: str) -> dict[str, str]:
    lines = (DATA / name).read_text("utf-8").splitlines()
    return dict(line.split(",", 1) for line in lines)


@cache
def _voice(name: str) -> Any:
    loader = optional("espeakng_loader")
    wrapper = optional("phonemizer.backend.espeak.wrapper").EspeakWrapper
    wrapper.set_library(loader.get_library_path())
    wrapper.set_data_path(loader.get_data_path())
    voice = wrapper()
    voice.set_voice(name)
    return voice
