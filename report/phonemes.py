"""Which phonemes a study's labels stand for, and how they are ordered and shown."""

from collections.abc import Iterable

import pandas as pd
import xarray as xr

from .. import datasets, lexicon
from ..lexicon.inventory import INDEL

# By manner, with the voiceless before the voiced, and then from front to back.
CLASSES = ("ptkbdg", "CJ", "fTsShvDzZ", "mMnNG", "wlLry", "iIeE@", "|xR^", "acoUuY", "AWO")
_PLACES = {symbol: (k, n) for k, kind in enumerate(CLASSES) for n, symbol in enumerate(kind)}


def from_alignments(study: xr.DataTree) -> bool:
    """Whether the counts come from aligned sentences."""
    return study["counts"].attrs.get("source") == "alignments"


def in_dectalk(study: xr.DataTree) -> bool:
    """Whether the labels are our transcriptions, and not symbols that the user chose."""
    labels = set(study["stimulus"].data) - {INDEL}
    if "trials" in study.children:
        return study["trials"].attrs.get("phonemic", "dectalk") in lexicon.ALPHABETS
    return from_alignments(study) and labels == set(lexicon.SYMBOLS)


def shown(study: xr.DataTree, labels: Iterable[str], alphabet: str = "ipa") -> list[str]:
    """Our transcriptions in the `alphabet`. The user's own labels stay as they are."""
    if not in_dectalk(study):
        return list(labels)
    return [label if label == INDEL else lexicon.convert(label, alphabet) for label in labels]


def phonetic_classes(study: xr.DataTree, labels: Iterable[str]) -> pd.Series:
    """The number of each label's class, indexed by the labels in phonetic order.

    Labels that are not known to be phonemes keep their order, in a last class.
    """
    phonemes, last = _phonemes_of(study), (len(CLASSES), 0)
    places = {label: _PLACES.get(phonemes.get(label, ""), last) for label in labels}
    return pd.Series({label: places[label][0] for label in sorted(places, key=places.__getitem__)})


def _phonemes_of(study: xr.DataTree) -> dict[str, str]:
    if in_dectalk(study):
        return {symbol: symbol for symbol in lexicon.SYMBOLS}
    if from_alignments(study):
        return {}
    phonemes = lexicon.recognize_labels(study["stimulus"].data, study["response"].data)
    if "space" in study.children:  # which follows the user's --alphabet or --label-map
        space = datasets.results(study, "space")
        phonemes |= zip(space["phoneme"].values, space["symbol"].values, strict=True)
    return phonemes
