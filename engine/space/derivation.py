"""From confusions to a cost table, by the method of Bernstein et al. (1994, II.B)."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets.study.counts import phonemes_of, resolve_labels
from ...lexicon import SYMBOLS, VOWELS, MisheardError
from ...lexicon.errors import named
from ...lexicon.features import ANALOGUES
from ...lexicon.inventory import INDEL
from ...lexicon.languages.inventories import language_with
from ..alignment.costs import MAX_SYMBOLS, Costs
from ..alignment.presets import (
    GAP_OPEN,
    INDEL_COST,
    CostsLike,
    euclidean,
    load_costs,
    never_aligned,
    whole_table,
)
from .phoneme_space import MIN_TRIALS, consonants_and_vowels, pool, scale_kinds
from .scaling import MIN_POINTS, Objective

MEAN_SUBSTITUTION = 40
# Scaling can reach a stress of 0 by collapsing each cluster of phonemes onto one point.
SUSPECT_STRESS = 0.005


class Derivation(NamedTuple):
    """A cost table, the scaling behind it, and sentences on how it was made."""

    costs: Costs
    space: xr.Dataset
    notes: list[str]


def derive_costs(
    counts: xr.DataArray,
    *,
    alphabet: str | None = None,
    label_map: Mapping[str, str] | None = None,
    vowels: Collection[str] | None = None,
    consonant_dimensions: int = 4,
    vowel_dimensions: int = 2,
    objective: Objective = "stress",
    fallback: CostsLike = "flat",
    indel: float = INDEL_COST,
    gap_open: float = GAP_OPEN,
    vowel_consonant: float | None = None,
) -> Derivation:
    """Scale the confusions among consonants and among vowels, and take the distances as costs.

    Parameters
    ----------
    counts
        (..., stimulus, response), pooled over any other dimensions.
    alphabet, label_map
        As for `lexicon.label_phonemes`. The table has all 45 DECtalk symbols, unless `alphabet`
        is ``"custom"``: the stimulus labels are then its symbols, in any language.
    vowels
        With ``alphabet="custom"``: which labels are vowels.
    consonant_dimensions, vowel_dimensions, objective
        As for `scale`. With n phonemes, no more than (n - 1) / 2 dimensions are used.
    fallback
        Where the costs come from for phonemes that have no data, and no analogue with data.
    indel, gap_open
        The defaults suit substitutions, which are scaled to a mean of 40 and rounded.
    vowel_consonant
        By default just too high for a vowel ever to be aligned with a consonant.

    Examples
    --------
    >>> labels = ["p", "t", "k", "f", "th"]
    >>> near = 100 // 2 ** abs(np.arange(5)[:, None] - np.arange(5))
    >>> derive_costs(xr.DataArray(near, {"stimulus": labels, "response": labels})).costs
    <Costs 'derived': 45 symbols, indel 20, gap_open 20>
    """
    pooled, notes = pool(counts), []
    language = None if alphabet or label_map or vowels else language_with(pooled.index)
    if language:
        symbols, vowels, analogues = list(language.symbols), language.vowels.split(), {}
    elif alphabet == "custom":
        symbols, analogues = list(pooled.index), {}
        vowels = _own_vowels(symbols, vowels, label_map)
    else:
        if vowels is not None:
            raise MisheardError(
                f"{named('vowels')} is for your own symbols. Add {named('alphabet', 'custom')}."
            )
        try:
            phonemes = phonemes_of(resolve_labels(counts, alphabet, label_map, required=True))
        except MisheardError as error:
            remedy = f"For another language, give {named('alphabet', 'custom')}."
            raise MisheardError(f"{error} {remedy}") from None
        notes += _reading_notes(pooled, phonemes)
        pooled = _by_phoneme(_by_phoneme(pooled, phonemes).T, phonemes).T
        symbols, vowels, analogues = list(SYMBOLS), VOWELS, ANALOGUES

    dimensions = {"consonants": consonant_dimensions, "vowels": vowel_dimensions}
    kinds = consonants_and_vowels(pooled, symbols, vowels)
    space = scale_kinds(kinds, dimensions, objective=objective)
    if space is None:
        raise MisheardError(
            f"There is nothing to scale. It takes {MIN_POINTS} consonants, or {MIN_POINTS} vowels, "
            f"with {MIN_TRIALS} trials each, of which some pairs are confused more than others."
        )

    fallback = load_costs(fallback, language=language.code if language else None)
    is_vowel = np.array([symbol in vowels for symbol in symbols])
    within = _fallback_table(fallback, symbols, is_vowel)
    stand_ins = _stand_ins(symbols, space["phoneme"].values.tolist(), analogues)
    for _, solution in space["coordinates"].groupby(space["phoneme_kind"]):
        points = solution.dropna("axis").to_pandas()
        placed = [symbol for symbol in stand_ins if stand_ins[symbol] in points.index]
        distances = euclidean(points.loc[[stand_ins[symbol] for symbol in placed]].to_numpy())
        mean = euclidean(points.to_numpy()).sum() / (len(points) * (len(points) - 1))
        within.loc[placed, placed] = MEAN_SUBSTITUTION * distances / mean

    across = never_aligned(indel, gap_open) if vowel_consonant is None else vowel_consonant
    # A substitution costs at least 1, so that a match is always preferred.
    table = whole_table(within.to_numpy().clip(1), across, is_vowel)
    scaled = " and ".join(f"{len(kinds[kind])} {kind}" for kind in space["kind"].values)
    about = f"Scaled from confusions among {scaled}."
    if len(stand_ins) < len(symbols):
        about += f" Phonemes without data or an analogue have the costs {fallback.name!r}."
    notes += _filling_notes(symbols, stand_ins, fallback.name) + _fit_notes(space)
    costs = Costs(symbols, table, indel, gap_open, name="derived", about=about)
    return Derivation(costs, space, notes)


def _by_phoneme(counts: pd.DataFrame, phonemes: dict[str, str]) -> pd.DataFrame:
    """The rows of each phoneme added up, without those that are no phoneme."""
    return pd.DataFrame(counts.groupby(phonemes, sort=False).sum())


def _own_vowels(
    symbols: list[str], vowels: Collection[str] | None, label_map: Mapping[str, str] | None
) -> Collection[str]:
    if label_map:
        raise MisheardError(
            f"{named('alphabet', 'custom')} keeps the labels as they are. Drop "
            f"{named('label_map')}."
        )
    if len(symbols) > MAX_SYMBOLS:
        raise MisheardError(f"There are {len(symbols)} stimuli, and the limit is {MAX_SYMBOLS}.")
    if vowels is None:
        raise MisheardError(
            f"With {named('alphabet', 'custom')}, say which labels are vowels: "
            f"{named('vowels', ['a', 'e', 'i'])}, or {named('vowels', [])}."
        )
    if unknown := [vowel for vowel in vowels if vowel not in symbols]:
        raise MisheardError(
            f"The vowel {unknown[0]!r} is not a stimulus. The stimuli are {' '.join(symbols)}."
        )
    return set(vowels)


def _stand_ins(
    symbols: list[str], scaled: list[str], analogues: Mapping[str, str]
) -> dict[str, str]:
    """Whose place each symbol takes: its own, or that of its first analogue with data."""
    choices = {s: [c for c in [s, *analogues.get(s, "")] if c in scaled] for s in symbols}
    return {symbol: found[0] for symbol, found in choices.items() if found}


def _fallback_table(fallback: Costs, symbols: list[str], is_vowel: np.ndarray) -> pd.DataFrame:
    """The fallback's costs, at the scale of the derived ones."""
    if fallback.name == "flat":  # which alone suits any language
        return pd.DataFrame(float(MEAN_SUBSTITUTION), symbols, symbols)
    if lacking := [symbol for symbol in symbols if symbol not in fallback.symbols]:
        raise MisheardError(
            f"The fallback {fallback.name!r} lacks {lacking[0]!r}. Give one that has every symbol, "
            "or flat."
        )
    table = pd.DataFrame(fallback.substitution, list(fallback.symbols), list(fallback.symbols))
    table = table.loc[symbols, symbols]
    substitutions = (is_vowel[:, None] == is_vowel) & ~np.eye(len(symbols), dtype=bool)
    return table * (MEAN_SUBSTITUTION / (table.to_numpy()[substitutions].mean() or 1))


def _reading_notes(pooled: pd.DataFrame, phonemes: dict[str, str]) -> list[str]:
    renamed = [f"{label} = {symbol}" for label, symbol in phonemes.items() if label != symbol]
    unread = list(map(repr, pooled.index.union(pooled.columns).difference([*phonemes, INDEL])))
    lists = {"Labels, in DECtalk": renamed, "Left out, as no phonemes": unread}
    return [f"{title}: {', '.join(items)}." for title, items in lists.items() if items]


def _filling_notes(symbols: list[str], stand_ins: dict[str, str], fallback: str) -> list[str]:
    lists = {
        "In an analogue's place": [f"{s} as {by}" for s, by in stand_ins.items() if s != by],
        f"With the costs {fallback!r}": [symbol for symbol in symbols if symbol not in stand_ins],
    }
    return [f"{title}, for lack of data: {', '.join(x)}." for title, x in lists.items() if x]


def _fit_notes(space: xr.Dataset) -> list[str]:
    caution = " So close a fit is often degenerate: check the table, or use fewer dimensions."
    fits = space[["dimensions", "s_stress", "stress", "r_squared"]].to_dataframe()
    return [
        f"{str(kind).capitalize()}: dimensions {fit['dimensions']:.0f}, S-stress "
        f"{fit['s_stress']:.3f}, R-squared {fit['r_squared']:.2f}, stress {fit['stress']:.3f}."
        + (caution if fit["stress"] < SUSPECT_STRESS else "")
        for kind, fit in fits.to_dict("index").items()
    ]
