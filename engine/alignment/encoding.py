"""Phoneme strings to the kernels' codes."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ...lexicon import ALPHABETS, MisheardError
from ...lexicon.inventory import MAX_PHONEMES, WORD_BOUNDARY
from ..kernels.strings import BOUNDARY, END, UNKNOWN, Strings, read_codes
from .costs import Costs

if TYPE_CHECKING:
    import xarray as xr

# Symbols longer than one character are first replaced by characters of this private-use area.
_STAND_INS = 0xE000


def as_list(strings: str | Iterable[str]) -> list[str]:
    """A list of the strings, where one string alone is not taken for its characters."""
    if isinstance(strings, str):
        return [strings]
    return np.asarray(strings).tolist() if hasattr(strings, "__array__") else list(strings)


def is_in_dectalk(trials: "xr.Dataset") -> bool:
    """Whether the trials' phonemes are DECtalk's, and not a language's or the user's own."""
    return "language" not in trials.attrs and trials.attrs.get("phonemic", "dectalk") in ALPHABETS


def encode(strings: list[Any], costs: Costs, role: str) -> Strings:
    """Encode phoneme strings with a cost table's symbols. `role` names them in an error.

    Where every symbol is one character, a space or ``#`` ends a word. Otherwise only ``#`` does,
    and the longest symbol that fits is read first.
    """
    try:
        text = "\0".join([*strings, ""])
    except TypeError:
        culprit = next(string for string in strings if not isinstance(string, str))
        raise MisheardError(f"A {role} must be a string of phonemes, not {culprit!r}.") from None
    meanings, pattern, stand_ins = _alphabet(costs.symbols)
    if pattern:
        text = pattern.sub(lambda found: stand_ins.get(found[0], ""), text)
    characters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    size = len(characters)
    if size - np.count_nonzero(characters) > len(strings):
        raise MisheardError(f"A {role} contains a null character. Remove it.")
    out = Strings(np.empty(size, np.uint8), np.empty(size, bool), np.empty(len(strings) + 1, int))
    whole = read_codes(characters, meanings, out)
    if whole < len(strings):
        stray = np.flatnonzero(meanings.take(characters, mode="clip") == UNKNOWN)[0]
        raise MisheardError(
            f"The {role} {strings[whole][:80]!r} has the symbol {text[stray]!r}, which the costs "
            f"{costs.name!r} lack. They have: {' '.join(costs.symbols)}. Correct the {role}, or "
            "give costs that have the symbol."
        )
    if longest(out) > MAX_PHONEMES:
        raise MisheardError(
            f"The {role} {strings[lengths(out).argmax()][:40]!r}... has {longest(out):,} phonemes, "
            f"and the limit is {MAX_PHONEMES:,}. Split it into sentences."
        )
    used = out.offsets[-1]
    return Strings(out.codes[:used], out.ends_word[:used], out.offsets)


def lengths(strings: Strings) -> np.ndarray:
    """The number of phonemes in each string."""
    return strings.offsets[1:] - strings.offsets[:-1]


def longest(strings: Strings) -> int:
    """The number of phonemes in the longest string."""
    return int(lengths(strings).max(initial=0))


def by_length(strings: Strings) -> np.ndarray:
    """The strings' numbers, shortest first, so that neighbours waste few cells on padding."""
    return np.argsort(lengths(strings).astype(np.uint16), kind="stable")


@lru_cache(maxsize=16)
def _alphabet(symbols: tuple[str, ...]) -> tuple[np.ndarray, re.Pattern[str] | None, dict]:
    """What each code point means and, for longer symbols, how to make them one character."""
    pattern, stand_ins = None, {}
    if max(map(len, symbols)) > 1:
        stand_ins = {symbol: chr(_STAND_INS + code) for code, symbol in enumerate(symbols)}
        longest_first = sorted(symbols, key=len, reverse=True)
        pattern = re.compile("|".join([*map(re.escape, longest_first), r"\s+"]))
    points = [ord(stand_ins.get(symbol, symbol)) for symbol in symbols]
    meanings = np.full(max(*points, 127) + 2, UNKNOWN, np.int16)
    meanings[[ord(mark) for mark in WORD_BOUNDARY + " \t\r\n"]] = BOUNDARY
    meanings[0] = END
    meanings[points] = range(len(symbols))
    return meanings, pattern, stand_ins
