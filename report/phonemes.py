"""Which phonemes a study's labels stand for, and how they are ordered and shown."""

from collections.abc import Iterable

import pandas as pd
import xarray as xr

from .. import datasets, lexicon
from ..datasets.study.counts import Source, phonemes_of
from ..datasets.study.study import study_counts
from ..lexicon.inventory import INDEL
from ..lexicon.languages.phonetics import in_ipa, place_in_chart

# By manner, with the voiceless before the voiced, and then from front to back.
CLASSES = ("ptkbdg", "CJ", "fTsShvDzZ", "mMnNG", "wlLry", "iIeE@", "|xR^", "acoUuY", "AWO")
_PLACES = {symbol: (k, n) for k, kind in enumerate(CLASSES) for n, symbol in enumerate(kind)}


def from_alignments(study: xr.DataTree) -> bool:
    """Whether the counts come from aligned sentences."""
    return Source.of(study_counts(study)).from_sentences


def in_dectalk(study: xr.DataTree) -> bool:
    """Whether the labels are our transcriptions, and not symbols that the user chose."""
    phonemes = phonemes_of(study_counts(study))
    labels = study["stimulus"].data[:-1]
    symbols = datasets.provenance(study)["reading"].get("phonemic")
    if isinstance(symbols, list) and set(symbols) != set(lexicon.SYMBOLS):
        return False
    return from_alignments(study) and all(phonemes.get(label) == label for label in labels)


def shown(study: xr.DataTree, labels: Iterable[str], alphabet: str = "ipa") -> list[str]:
    """Our transcriptions in the `alphabet`. The user's own labels stay as they are."""
    if not in_dectalk(study):
        return list(labels)
    return [label if label == INDEL else lexicon.convert(label, alphabet) for label in labels]


def phonetic_classes(study: xr.DataTree, labels: Iterable[str]) -> pd.Series:
    """The number of each label's class, indexed by the labels in phonetic order.

    Labels that are not known to be phonemes keep their order, in a last class.
    """
    phonemes, last = phonemes_of(study_counts(study)), (len(CLASSES), 0)
    known = _PLACES | {x: place_in_chart(x) for x in phonemes.values() if in_ipa(x)}
    places = {label: known.get(phonemes.get(label, ""), last) for label in labels}
    return pd.Series({label: places[label][0] for label in sorted(places, key=places.__getitem__)})
