"""Classes of phonemes that a researcher does not wish to tell apart."""

import re
from collections.abc import Callable, Iterable

from .errors import MisheardError, named
from .labels import mapped_symbol

MERGERS = {
    "cot-caught": "ɑ=ɔ",
    "reduced-vowels": "ə=ɨ",
    "strut-schwa": "ə=ʌ",
    "kit-schwa": "ɪ=ɨ",
}


def merging(classes: Iterable[str]) -> dict[int, str]:
    """A table for `str.translate` that writes each phoneme of a class as the first, in DECtalk.

    >>> "kct#TIn".translate(merging(["cot-caught", "F=TH"]))
    'kat#fIn'
    """
    first = merged_classes(classes, mapped_symbol, "in IPA (θ=f) or in ARPAbet's capitals (TH=F)")
    return {ord(symbol): head for symbol, head in first.items()}


def merged_classes(
    classes: Iterable[str], symbol_of: Callable[[str], str], notation: str
) -> dict[str, str]:
    """For each phoneme of a class, the first. `symbol_of` reads a phoneme in the `notation`."""
    first: dict[str, str] = {}
    for given in [classes] if isinstance(classes, str) else classes:
        members = re.split(r"[=,+/\s]+", MERGERS.get(given.lower(), given).strip("/ "))
        try:
            symbols = [symbol_of(member) for member in members]
        except MisheardError:
            symbols = []
        if len(symbols) < 2 or any(len(symbol.split()) != 1 for symbol in symbols):
            raise MisheardError(
                f"{named('merge', given)} is no class of phonemes. Choose {', '.join(MERGERS)}, or "
                f"put = between phonemes {notation}."
            )
        # Classes that share a phoneme become one.
        heads = [first.get(symbol, symbol) for symbol in symbols]
        joined = [*symbols, *heads, *(symbol for symbol, head in first.items() if head in heads)]
        first |= dict.fromkeys(joined, heads[0])
    return first
