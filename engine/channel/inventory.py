"""The symbols that a channel is fitted over, and what is known of them beforehand."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import SYMBOLS, VOWELS, MisheardError
from ...lexicon.errors import named
from ...lexicon.inventory import SYLLABICS, WORD_BOUNDARY
from ...lexicon.languages.inventories import language_with
from ..alignment.costs import Costs
from ..alignment.encoding import is_in_dectalk
from ..alignment.presets import load_costs

# The presets that the similarities of English phonemes may be shrunk towards.
GUIDES = ("visual", "auditory")


@dataclass(frozen=True)
class Inventory:
    """Symbols, and stimulus x response tables about them.

    Attributes
    ----------
    costs
        Even costs over the symbols, which encode strings and cut long ones into pieces.
    is_vowel
        Which symbols are known to be vowels.
    confusable
        Which pairs of different symbols may be taken for each other.
    guides
        By name, distances that may predict the similarities. The study decides how far they do.
    """

    costs: Costs
    is_vowel: np.ndarray
    confusable: np.ndarray
    guides: dict[str, np.ndarray]

    @classmethod
    def of(cls, symbols: Sequence[str] | Costs, vowels: Iterable[str] | None) -> "Inventory":
        """The inventory of some symbols. A language's vowels are known, and a table is a guide."""
        table = symbols if isinstance(symbols, Costs) else None
        listed = tuple(symbols.symbols if isinstance(symbols, Costs) else symbols)
        different = ~np.eye(len(listed), dtype=bool)
        costs = Costs(listed, 2 * different, 1, 2, name="of the channel")
        english = set(listed) == set(SYMBOLS)
        guides = {}
        if english:
            order = np.ix_(*[[SYMBOLS.index(symbol) for symbol in listed]] * 2)
            guides = {name: _distances(load_costs(name))[order] for name in GUIDES}
        elif table is not None:
            guides = {"costs": _distances(table)}

        language = language_with(listed)
        if language and vowels is None:
            vowels = language.vowels.split()
        either = ("R", *SYLLABICS) if english and vowels is None else ()
        vowels = list((VOWELS if english else ()) if vowels is None else vowels)
        if strays := [vowel for vowel in vowels if vowel not in listed]:
            raise MisheardError(
                f"{named('vowels')} has {strays[0]!r}, which is not among the symbols: "
                f"{' '.join(listed)}."
            )
        is_vowel, is_either = np.isin(listed, vowels), np.isin(listed, either)
        alike = (is_vowel[:, None] == is_vowel) | is_either[:, None] | is_either
        if english or language:
            guides["vowel"] = 1.0 * (is_vowel[:, None] & is_vowel)
        return cls(costs, is_vowel, alike & different, guides)


def symbols_of(trials: xr.Dataset) -> Sequence[str] | Costs:
    """The symbols that some trials were read with or, where they do not say, those they use."""
    if is_in_dectalk(trials):
        return SYMBOLS
    if "language" in trials.attrs:
        return load_costs(trials.attrs["language"])
    own = json.loads(trials.attrs.get("reading", "{}")).get("phonemic")
    if isinstance(own, list):
        return own
    sides = [trials[f"{role}_phonemes"].values for role in ("stimulus", "response")]
    text = WORD_BOUNDARY.join(pd.unique(np.concatenate(sides)))
    spaced = text.replace(WORD_BOUNDARY, " ")
    return sorted(set(spaced.split() if " " in text else spaced) - {" "})


def _distances(costs: Costs) -> np.ndarray:
    """Symmetric costs, as shares of the cost beyond which a substitution is never made."""
    dearest = 2 * (costs.gap_open + costs.indel) or 1
    return np.minimum((costs.substitution + costs.substitution.T) / (2 * dearest), 1)
