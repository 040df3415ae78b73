"""The cost tables that have names, and what may be given as ``costs=``.

docs/methods/costs.md explains each derivation.
"""

from collections.abc import Iterable
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from ... import datasets
from ...lexicon import SYMBOLS, VOWELS, MisheardError
from ...lexicon.features import FEATURES
from ...lexicon.languages.inventories import LANGUAGES, language_named
from ...lexicon.languages.phonetics import difference, is_vowel, slashed
from ...lexicon.visible import CONSONANT_SHAPES, NESTED_CLASSES, VISEMES, VOWEL_SHAPES
from .costs import Costs
from .lipread_words import measured_steps

CostsLike: TypeAlias = Costs | str | PathLike[str]

# The unit of the graded tables: fine enough to make ties rare, yet one byte to a lane.
INDEL_COST = 20
GAP_OPEN = 20

IS_VOWEL = np.array([symbol in VOWELS for symbol in SYMBOLS])


class VisualWeights(NamedTuple):
    """The free parameters of ``visual``."""

    base: int
    per_class: int
    per_shape: int
    per_step: int
    gap_open: int


# What `python -m tests.verification.calibration` finds.
CALIBRATED = VisualWeights(base=12, per_class=2, per_shape=2, per_step=3, gap_open=14)


def visual(weights: VisualWeights = CALIBRATED, steps: np.ndarray | None = None) -> Costs:
    """Costs grow with the viseme classings that part two phonemes, and with visible shape.

    They also grow with the `steps` between the two in real lipreaders' confusions.
    """
    shapes = CONSONANT_SHAPES | VOWEL_SHAPES
    points = np.array(list(shapes.values()))[_class_numbers(shapes)]
    parted = sum(_differ(_class_numbers(classes)) for classes in NESTED_CLASSES)
    within = weights.base + weights.per_class * parted + weights.per_shape * euclidean(points)
    within += weights.per_step * (measured_steps() if steps is None else steps)
    table = whole_table(within, never_aligned(INDEL_COST, weights.gap_open))
    about = (
        "Assumes lipreading: from visemes and real lipread words, calibrated on the paper's "
        "Table II."
    )
    return Costs(SYMBOLS, table, INDEL_COST, weights.gap_open, name="visual", about=about)


def auditory() -> Costs:
    """Costs are Euclidean distances over the phonetic features."""
    # Voicing and nasality best withstand noise (Miller & Nicely 1955).
    weights = dict.fromkeys(FEATURES, 1) | {"voicing": 2, "nasality": 2}
    differing = sum(
        weight * _differ(np.array([FEATURES[feature].get(symbol, "") for symbol in SYMBOLS]))
        for feature, weight in weights.items()
    )
    # Phonemes with the same features, such as /l/ and /r/, are half a feature's distance apart.
    table = whole_table(INDEL_COST * np.sqrt(differing).clip(0.5), never_aligned())
    about = "Assumes listening: costs grow with the phonetic features that differ."
    return Costs(SYMBOLS, table, INDEL_COST, GAP_OPEN, name="auditory", about=about)


def flat() -> Costs:
    """One cost within the vowels and within the consonants, so that no feature is favoured."""
    table = whole_table(np.array(2), never_aligned(1, 1))
    return Costs(SYMBOLS, table, 1, 1, name="flat", about="Knows only vowel from consonant.")


def viseme() -> Costs:
    """The paper's Table I."""
    table = whole_table(1 + _differ(_class_numbers(VISEMES)), 3)
    about = "Assumes lipreading: the paper's Table I, with the basic recurrence."
    return Costs(SYMBOLS, table, 1, 0, name="viseme", about=about)


@cache
def of_language(code: str, *, even: bool = False) -> Costs:
    """As ``auditory`` but from PanPhon's features or, if `even`, as ``flat``."""
    symbols, name = LANGUAGES[code].symbols, LANGUAGES[code].name
    vowels = np.array([is_vowel(slashed(symbol)) for symbol in symbols])
    if even:
        table = whole_table(np.array(2), never_aligned(1, 1), vowels)
        return Costs(symbols, table, 1, 1, name="flat", about=flat().about)
    differing = np.array([[difference(a, b) for b in symbols] for a in symbols])
    table = whole_table(INDEL_COST * np.sqrt(differing).clip(0.5), never_aligned(), vowels)
    about = (
        f"The one table for {name}, heard or seen: costs grow with PanPhon's features that differ."
    )
    return Costs(symbols, table, INDEL_COST, GAP_OPEN, name=code, about=about)


AUTO = "auto"
PRESETS = {preset.__name__: cache(preset) for preset in (visual, auditory, flat, viseme)}


def load_costs(costs: CostsLike = "visual", *, language: str | None = None) -> Costs:
    """The cost table that a preset's name or a cost file stands for.

    ``"auto"`` asks a study to choose from its learned channel. Without one it is ``visual``.

    A code from `lexicon.LANGUAGES` names that language's table. With a `language`, so does every
    preset but ``flat``, because the presets have only American phonemes.

    Examples
    --------
    >>> load_costs("viseme")
    <Costs 'viseme': 45 symbols, indel 1, gap_open 0>
    """
    if spoken := language_named(language):
        table = load_costs(costs)
        if table.name in PRESETS and table is PRESETS[table.name]():
            return of_language(spoken.code, even=table.name == "flat")
        return table
    if isinstance(costs, Costs):
        return costs
    if isinstance(costs, str) and costs in LANGUAGES:
        return of_language(costs)
    if isinstance(costs, str) and costs in (AUTO, *PRESETS):
        return PRESETS["visual" if costs == AUTO else costs]()
    if not isinstance(costs, str | PathLike) or not Path(costs).exists():
        raise MisheardError(
            f"There are no costs named {str(costs)!r}, and no such file. Choose "
            f"{', '.join([AUTO, *PRESETS])}, or give a cost file."
        )
    stored = datasets.read_cost_file(costs)
    try:
        return Costs.from_dataset(stored)
    except MisheardError as error:
        raise MisheardError(f"{costs}: {error}") from None


def whole_table(within: np.ndarray, across: float, is_vowel: np.ndarray = IS_VOWEL) -> np.ndarray:
    """Whole-number costs: 0 for a match, `across` for a vowel with a consonant, else `within`."""
    table = np.where(_differ(is_vowel), across, np.rint(within))
    np.fill_diagonal(table, 0)
    return table


def never_aligned(indel: float = INDEL_COST, gap_open: float = GAP_OPEN) -> float:
    """The cost of a vowel with a consonant: as in Table I, more than two separate indels."""
    return 2 * (gap_open + indel) + 1


def euclidean(points: np.ndarray) -> np.ndarray:
    """The distance between each two rows."""
    return np.linalg.norm(points[:, None] - points, axis=-1)


def _class_numbers(classes: Iterable[str]) -> np.ndarray:
    numbers = {symbol: number for number, members in enumerate(classes) for symbol in members}
    return np.array([numbers[symbol] for symbol in SYMBOLS])


def _differ(values: np.ndarray) -> np.ndarray:
    return values[:, None] != values
