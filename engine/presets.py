"""The cost tables that have names, and what may be given as ``costs=``.

docs/methods/costs.md explains each derivation.
"""

from collections.abc import Iterable
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from .. import datasets
from ..lexicon import SYMBOLS, VOWELS, MisheardError
from ..lexicon.features import FEATURES
from ..lexicon.visible import CONSONANT_SHAPES, NESTED_CLASSES, VISEMES, VOWEL_SHAPES
from .costs import Costs

CostsLike: TypeAlias = Costs | str | PathLike[str]

IS_VOWEL = np.array([symbol in VOWELS for symbol in SYMBOLS])


class VisualWeights(NamedTuple):
    """The free parameters of ``visual``, as the calibration on Table II leaves them."""

    base: int = 10
    per_class: int = 3
    per_shape: int = 20
    indel: int = 10
    gap_open: int = 24


def visual(weights: VisualWeights = VisualWeights()) -> Costs:  # noqa: B008
    base, per_class, per_shape, indel, gap_open = weights
    shapes = CONSONANT_SHAPES | VOWEL_SHAPES
    points = np.array(list(shapes.values()))[_class_numbers(shapes)]
    table = base + per_shape * np.linalg.norm(points[:, None] - points, axis=-1)
    table += per_class * sum(_differ(_class_numbers(classes)) for classes in NESTED_CLASSES)
    about = "Assumes lipreading: a reconstruction of the paper's costs, calibrated on its Table II."
    return Costs(
        SYMBOLS,
        whole_table(table, 2 * gap_open + 2 * indel + 1),
        indel,
        gap_open,
        name="visual",
        about=about,
    )


def auditory() -> Costs:
    weights = dict.fromkeys(FEATURES, 1) | {"voicing": 2, "nasality": 2}
    table = 24 * np.sqrt(
        sum(
            w * _differ(np.array([FEATURES[f].get(s, "") for s in SYMBOLS]))
            for f, w in weights.items()
        )
    )
    about = "Assumes listening: costs grow with the phonetic features that differ."
    return Costs(SYMBOLS, whole_table(table.clip(12), 90), 20, 20, name="auditory", about=about)


def flat() -> Costs:
    table = whole_table(np.full((len(SYMBOLS),) * 2, 2), 5)
    return Costs(SYMBOLS, table, 1, 1, name="flat", about="Knows only vowel from consonant.")


def viseme() -> Costs:
    table = whole_table(1 + _differ(_class_numbers(VISEMES)), 3)
    about = "Assumes lipreading: the paper's Table I, with the basic recurrence."
    return Costs(SYMBOLS, table, 1, 0, name="viseme", about=about)


PRESETS = {preset.__name__: cache(preset) for preset in (visual, auditory, flat, viseme)}


def load_costs(costs: CostsLike = "visual") -> Costs:
    """The cost table that a preset's name or a cost file stands for.

    Examples
    --------
    >>> load_costs("viseme")
    <Costs 'viseme': 45 symbols, indel 1, gap_open 0>
    """
    if isinstance(costs, Costs):
        return costs
    if isinstance(costs, str) and costs in PRESETS:
        return PRESETS[costs]()
    if not isinstance(costs, str | PathLike) or not Path(costs).exists():
        raise MisheardError(
            f"There are no costs named {str(costs)!r}, and no such file. Choose "
            f"{', '.join(PRESETS)}, or give a cost file."
        )
    stored = datasets.read_cost_file(costs)
    try:
        return Costs.from_dataset(stored)
    except MisheardError as error:
        raise MisheardError(f"{costs}: {error}") from None


def whole_table(within: np.ndarray, across: int, is_vowel: np.ndarray = IS_VOWEL) -> np.ndarray:
    """Whole-number costs: 0 for a match, `across` for a vowel with a consonant, else `within`."""
    table = np.where(_differ(is_vowel), across, np.rint(within))
    np.fill_diagonal(table, 0)
    return table


def _class_numbers(classes: Iterable[str]) -> np.ndarray:
    numbers = {symbol: number for number, members in enumerate(classes) for symbol in members}
    return np.array([numbers[symbol] for symbol in SYMBOLS])


def _differ(values: np.ndarray) -> np.ndarray:
    return values[:, None] != values
