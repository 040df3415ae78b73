"""Which conditions are audio (A), visual (V) and audiovisual (AV), and which belong together."""

import re
from collections import defaultdict
from typing import NamedTuple, TypeAlias

import xarray as xr

from ...datasets import factors
from ...lexicon import MisheardError
from ...lexicon.errors import named

Levels: TypeAlias = dict[str, dict[tuple[str, ...], list[int]]]

_GAP = r"[\W_]*"
_ONLY = rf"(?:{_GAP}(?:only|alone|o))?"
_AUDIO = r"(?:auditory|auditorily|acoustic|audio|aud|a)"
_VISUAL = r"(?:visually|visual|vision|video|vis|v)"
USUAL_NAMES = {
    "audiovisual": rf"{_AUDIO}{_GAP}(?:and{_GAP})?{_VISUAL}|va|v\+a|bimodal",
    "audio": rf"{_AUDIO}{_ONLY}|listening{_ONLY}",
    "visual": rf"{_VISUAL}{_ONLY}|(?:lip|speech){_GAP}reading{_ONLY}",
}
_ANY_NAME = re.compile(
    r"(?<![^\W\d_])(?:"
    + "|".join(f"(?P<{modality}>{names})" for modality, names in USUAL_NAMES.items())
    + r")(?![^\W\d_])",
    re.IGNORECASE,
)


class Triple(NamedTuple):
    """The positions, among the conditions, of the three that make one prediction."""

    audio: int
    visual: int
    audiovisual: int


def find_triples(
    counts: xr.DataArray,
    audio: str | None = None,
    visual: str | None = None,
    audiovisual: str | None = None,
) -> list[Triple]:
    """Match each AV condition with the A and the V at the same level of everything else.

    A modality is a factor's value or a word in it, as in ``AO-high``. Where there is only one V
    condition, it serves every level: noise in the sound leaves lipreading as it was. So does a
    lone A condition that has no level.
    """
    labels = [str(label) for label in counts.get_index("condition")]
    levels = _levels(counts, audio, visual, audiovisual)

    def only(modality: str, level: tuple[str, ...]) -> int | None:
        positions = _serving(levels, modality, level)
        if len(positions) > 1:
            raise MisheardError(
                f"Both {labels[positions[0]]!r} and {labels[positions[1]]!r} look like the "
                f"{modality} condition. Name the one to use with {named(modality)}, or spell them "
                "alike."
            )
        return positions[0] if positions else None

    triples = []
    for level in levels.get("audiovisual", {}):
        positions = [only(modality, level) for modality in Triple._fields]
        if len(complete := [at for at in positions if at is not None]) == 3:
            triples.append(Triple(*complete))
    return triples


def find_pairs(
    counts: xr.DataArray,
    audio: str | None = None,
    visual: str | None = None,
    audiovisual: str | None = None,
) -> list[tuple[int, int]]:
    """The positions of each A condition and its V, where the two have no AV condition."""
    levels, pairs = _levels(counts, audio, visual, audiovisual), []
    for level in dict.fromkeys([*levels.get("audio", {}), *levels.get("visual", {})]):
        heard, seen = (_serving(levels, modality, level) for modality in ("audio", "visual"))
        if len(heard) == len(seen) == 1:
            pairs.append((heard[0], seen[0]))
    tested = [triple[:2] for triple in find_triples(counts, audio, visual, audiovisual)]
    return [pair for pair in dict.fromkeys(pairs) if pair not in tested]


def unmatched(counts: xr.DataArray, triples: list[Triple], name: str | None = None) -> list[str]:
    """The conditions that look audiovisual, or have that `name`, but are in no triple."""
    chosen = {} if name is None else {name: "audiovisual"}
    used = {position for triple in triples for position in triple}
    return [
        label
        for position, label in enumerate(map(str, counts.get_index("condition")))
        if position not in used and (_modality(label, chosen) or [""])[0] == "audiovisual"
    ]


def _levels(counts: xr.DataArray, *names: str | None) -> Levels:
    """The conditions of each modality and level. `names` are any that the user gave the three."""
    given = dict(zip(Triple._fields, names, strict=True))
    chosen = {name: modality for modality, name in given.items() if name is not None}
    labels = [str(label) for label in counts.get_index("condition")]
    columns = [list(map(str, values)) for values in factors(counts).values()] or [labels]
    if chosen and chosen.keys() <= set(labels):
        columns = [labels]

    readings = [_read(columns, column, chosen) for column in range(len(columns))]
    levels = max(readings, key=len)
    for name, modality in chosen.items():
        if modality not in levels:
            raise MisheardError(
                f"No condition is called {name!r}, the name given for {named(modality)}. The "
                f"conditions are {'; '.join(labels[:20])}."
            )
    return levels


def _serving(levels: Levels, modality: str, level: tuple[str, ...]) -> list[int]:
    """The conditions of that modality which belong to that level."""
    found = levels.get(modality, {})
    shared = len(found) == 1 and (modality == "visual" or not any(next(iter(found))))
    return next(iter(found.values())) if shared else found.get(level, [])


def _read(columns: list[list[str]], column: int, chosen: dict[str, str]) -> Levels:
    """The conditions of each modality and level, if `column` is the one that gives modality."""
    levels: Levels = defaultdict(lambda: defaultdict(list))
    for position, values in enumerate(zip(*columns, strict=True)):
        if found := _modality(values[column], chosen):
            modality, rest = found
            level = (rest.strip(" _,"), *values[:column], *values[column + 1 :])
            levels[modality][level].append(position)
    return levels


def _modality(value: str, chosen: dict[str, str]) -> tuple[str, str] | None:
    """The modality that `value` names, and the rest of `value`."""
    for name in sorted(chosen, key=len, reverse=True):
        if match := re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W\d_])", value):
            return chosen[name], value[: match.start()] + value[match.end() :]
    match = _ANY_NAME.search(value)
    if match and match.lastgroup not in chosen.values():
        return str(match.lastgroup), value[: match.start()] + value[match.end() :]
    return None
