"""The cost tables that have names, and what may be given as ``costs=``."""

from functools import cache
from os import PathLike
from typing import TypeAlias

import numpy as np

from ..lexicon import SYMBOLS, VOWELS, MisheardError
from .costs import Costs

CostsLike: TypeAlias = Costs | str | PathLike[str]

VISEMES = ("pbmM", "fv", "TD", "SZCJ", "wr", "sz", "tdnNkgGyh", "lL")
VISEMES += ("uUYR", "oW", "iIeE@|", "O", "cAa^x")


def _by_viseme(within: int, across: int, vowel_consonant: int) -> np.ndarray:
    viseme = np.array([next(v for v in VISEMES if symbol in v) for symbol in SYMBOLS])
    vowel = np.isin(SYMBOLS, VOWELS)
    table = np.where(vowel[:, None] == vowel, across, vowel_consonant)
    table[viseme[:, None] == viseme] = within
    np.fill_diagonal(table, 0)
    return table


@cache
def _preset(name: str) -> Costs:
    if name == "viseme":
        return Costs(SYMBOLS, _by_viseme(1, 2, 3), 1, 0, name=name, about="The paper's Table I.")
    if name == "visual":
        return Costs(SYMBOLS, _by_viseme(5, 14, 29), 8, 6, name=name, about="Assumes lipreading.")
    raise MisheardError(f"There are no costs named {name!r}. Choose visual or viseme.")


def load_costs(costs: CostsLike = "visual") -> Costs:
    """The cost table of a preset's name.

    Examples
    --------
    >>> load_costs("viseme")
    <Costs 'viseme': 45 symbols, indel 1, gap_open 0>
    """
    return costs if isinstance(costs, Costs) else _preset(str(costs))
