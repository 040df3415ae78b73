"""The order in which a person would list labels, and the numbers that levels stand for."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

_NUMBER = re.compile(r"((?:(?<!\d)[-+])?\d+(?:\.\d+)?)", re.ASCII)
# A hyphen after a letter is a minus sign in "snr-6" but not in "S-6": only levels go below zero.
_UNSIGNED = re.compile(r"(\d+)", re.ASCII)
# After these words, a hyphen is no minus sign.
_NUMBERED = re.compile(
    r"(?:session|block|day|week|month|year|visit|time|run|round|test|phase|post|list|talker|speaker"
    r"|group|aid|condition)-\d",
    re.IGNORECASE,
)
# Words that say where a level stands among the others, whatever the alphabet says.
_RANKS = {
    -4: "baseline",
    -3: "pre(?:test|op|operative)?|before|control|ctrl|placebo|sham|old(?!er)"
    "|un(?:aided|trained|treated|processed)|without|none|no|off|absent|low|short|young(?:er)?"
    "|first|one",
    -2: "activation|early",
    -1: "mid(?:dle|test)?|medium|moderate|during|second|two",
    1: "post(?:test|op|operative)?|retest|after|high|long|third|three"
    "|av|audio.?visual|auditory.?visual",
    2: "follow.?up|retention|delayed|late|fourth|four|final|last",
}
_RANKED = re.compile(
    "(?<![a-z])(?:" + "|".join(f"({words})" for words in _RANKS.values()) + ")(?![a-z])"
)
# Each unit's size: in seconds, or in hertz.
_UNITS = {"ms": 0.001, "s": 1, "hour": 3600, "day": 86_400, "week": 604_800}
_UNITS |= {"month": 2_629_800, "year": 31_557_600, "hz": 1, "khz": 1000}
_UNIT = re.compile(rf"(?<![a-z])({'|'.join(_UNITS)})s?(?![a-z])")


def in_natural_order(values: np.ndarray, *, signed: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """Each value's code, and the distinct values sorted so that numbers in them count upwards."""
    return _ordered(values, lambda _: partial(_natural, signed=signed))


def in_level_order(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `in_natural_order`, but as a person would list a factor's levels.

    Examples
    --------
    >>> in_level_order(np.array(["Post, 0", "follow-up, 0", "Pre, 0", "Pre, -6"]))[1].tolist()
    ['Pre, -6', 'Pre, 0', 'Post, 0', 'follow-up, 0']
    """

    def key_among(labels: list[str]) -> Callable[[str], Any]:
        # Crossed conditions follow their first factor.
        levels = {level.casefold() for label in labels for level in label.split(", ")}
        return lambda label: [_level_key(level, levels) for level in label.split(", ")]

    return _ordered(values, key_among)


def unit_of(label: str) -> tuple[str, float]:
    """The unit of time or frequency that a label names, and its size; or nothing, and 1."""
    found = _UNIT.search(label.casefold())
    return (found[1], _UNITS[found[1]]) if found else ("", 1)


def _level_key(level: str, levels: set[str]) -> tuple:
    text, rank = level.casefold(), 0
    if word := _RANKED.search(text):
        rank = [*_RANKS][(word.lastindex or 0) - 1]
    # Any word may follow pre and post, as long as the other of the pair has it too.
    for own, other, place in ("pre", "post", -3), ("post", "pre", 1):
        if text.startswith(own) and other + text.removeprefix(own) in levels:
            rank = place
    if text == "old" and levels & {"young", "younger", "middle"}:
        rank = 1
    parts, _ = _natural(level, signed=not _NUMBERED.search(level))
    unit, size = unit_of(level)
    if unit and len(parts) == 3:
        parts = [_UNIT.sub("", str(parts[0])).strip(" -_"), float(parts[1]) * size, ""]
    return rank, parts, level


def _natural(label: str, *, signed: bool) -> tuple[list[float | str], str]:
    parts = (_NUMBER if signed else _UNSIGNED).split(label)
    return [float(part) if i % 2 else part.casefold() for i, part in enumerate(parts)], label


def _ordered(
    values: np.ndarray, key_among: Callable[[list[str]], Callable[[str], Any]]
) -> tuple[np.ndarray, np.ndarray]:
    codes, distinct = pd.factorize(values)
    labels = list(map(str, distinct))
    key = key_among(labels)
    order = sorted(range(len(labels)), key=lambda i: key(labels[i]))
    return np.argsort(order)[codes], np.asarray(distinct, dtype=object)[order]
