"""The features of phonemes in IPA, from PanPhon's table of base segments.

Where counts say which phoneme a label stands for, IPA is written between slashes, as ``/tʃ/``, to
tell it from DECtalk. `is_vowel` and `features_of` take either.
"""

import csv
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from ..features import FEATURES
from ..inventory import VOWELS

DATA = Path(__file__).parent / "data"

Segment = Mapping[str, int]

_SEGMENT = re.compile(r"[^\u0300-\u036fː][\u0300-\u036fː]*")
_MARKS = {"ː": "long", "\u0303": "nas"}
# Voicing and nasality best withstand noise, and count double as they do in the preset auditory.
_WEIGHTS = {"voi": 2, "nas": 2}
_MANNERS = ("stop", "affricate", "fricative", "nasal", "approximant")


def slashed(phoneme: str) -> str:
    return f"/{phoneme}/"


def in_ipa(symbol: str) -> bool:
    return symbol.startswith("/")


def is_vowel(symbol: str) -> bool:
    """Whether a DECtalk symbol, or IPA between slashes, is a vowel.

    >>> is_vowel("y"), is_vowel("/y/")
    (False, True)
    """
    return segments(symbol[1:-1])[0]["syl"] > 0 if in_ipa(symbol) else symbol in VOWELS


def features_of(symbols: Iterable[str]) -> Mapping[str, Mapping[str, str]]:
    """Each feature's value for the symbols that it applies to.

    >>> features_of(["/x/", "/ɑ̃/"])["place"]
    {'/x/': 'back'}
    """
    table: dict[str, dict[str, str]] = {}
    for symbol in filter(in_ipa, symbols):
        for feature, value in _classes(symbol[1:-1]).items():
            table.setdefault(feature, {})[symbol] = value
    order = [*FEATURES, "length", "vowel nasality", "diphthong"]
    return {feature: table[feature] for feature in order if feature in table} or FEATURES


def place_in_chart(symbol: str) -> tuple[int, int]:
    """The class of some IPA between slashes, and its rank there, for ordering a figure's axes."""
    classes = _classes(symbol[1:-1])
    if "manner" in classes:
        place = ("front", "middle", "back").index(classes["place"])
        return _MANNERS.index(classes["manner"]), place + 3 * (classes["voicing"] == "voiced")
    group = 2 if classes["diphthong"] == "diphthong" else classes["backness"] == "back"
    return len(_MANNERS) + group, ("high", "mid", "low").index(classes["height"])


def difference(first: str, second: str) -> float:
    """How many features differ, averaged over the two phonemes' starts and ends."""
    ends = [(segments(first)[at], segments(second)[at]) for at in (0, -1)]
    return sum(_WEIGHTS.get(x, 1) * abs(a[x] - b[x]) / 4 for a, b in ends for x in a)


def nearest(phone: str, phonemes: Sequence[str]) -> str:
    """The phoneme most like a phone, or "" for a mark that is no sound.

    >>> nearest("ð", ["p", "z", "a"]), nearest("ʲ", ["j"])
    ('z', '')
    """
    if not segments(phone):
        return ""
    kind = is_vowel(slashed(phone))
    return min(phonemes, key=lambda x: (is_vowel(slashed(x)) != kind, difference(phone, x)))


@cache
def segments(phoneme: str) -> list[Segment]:
    """The features of each part: two for a diphthong, and otherwise one."""
    bases, found = _bases(), []
    for part in _SEGMENT.findall(unicodedata.normalize("NFD", phoneme)):
        if part[0] in bases:
            found.append(bases[part[0]] | {name: 1 for x, name in _MARKS.items() if x in part})
    if len(found) > 1 and found[0]["syl"] < 0:
        # An affricate is its fricative, begun with a closure.
        return [found[-1] | {"cont": -1, "delrel": 1}]
    return found


@cache
def _bases() -> dict[str, dict[str, int]]:
    values = {"+": 1, "0": 0, "-": -1}
    with (DATA / "panphon_bases.csv").open(encoding="utf-8", newline="") as file:
        rows = {row.pop("ipa"): row for row in csv.DictReader(file)}
    return {ipa: {name: values[x] for name, x in row.items()} for ipa, row in rows.items()}


def _classes(phoneme: str) -> dict[str, str]:
    """PanPhon's binary features, gathered under the names that English's have."""
    parts = segments(phoneme)
    has = {name for name, value in parts[0].items() if value > 0}

    def first(otherwise: str, **needs: str) -> str:
        return next((value for value, x in needs.items() if has >= set(x.split())), otherwise)

    if "syl" in has:
        return {
            "height": first("mid", high="hi", low="lo"),
            "backness": first("front", back="back"),
            "rounding": first("unrounded", rounded="round"),
            "tenseness": first("lax", tense="tense"),
            "length": "long" if "long" in has or len(parts) > 1 else "short",
            "vowel nasality": first("oral", nasal="nas"),
            "diphthong": "diphthong" if len(parts) > 1 else "monophthong",
        }
    manner = first("stop", nasal="nas", approximant="son", affricate="delrel", fricative="cont")
    # PanPhon counts /h/ as a sonorant.
    manner = "fricative" if manner == "approximant" and "voi" not in has else manner
    return {
        "voicing": first("voiceless", voiced="voi"),
        "nasality": first("oral", nasal="nas"),
        "affrication": "affricated" if manner in ("affricate", "fricative") else "unaffricated",
        "duration": first("short", long="strid cor cont"),
        "place": first("back", front="lab", middle="cor ant"),
        "manner": manner,
    }
