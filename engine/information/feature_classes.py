"""Which class each stimulus and response label falls in, under each feature."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ... import datasets
from ...datasets.files.input_table import listed
from ...lexicon import MisheardError, recognize_labels
from ...lexicon.errors import named
from ...lexicon.inventory import INDEL
from ...lexicon.languages.phonetics import features_of, in_ipa, is_vowel
from ..kernels.information import ABSENT, DELETED, FIRST_VALUE, OTHER

Feature: TypeAlias = Mapping[str, Any]
FeaturesLike: TypeAlias = Mapping[str, Feature] | Sequence[str] | str | PathLike[str] | None

# The "features" that tell every stimulus of a kind from every other.
WHOLES = ("overall", "consonants", "vowels")


@dataclass(frozen=True)
class Classes:
    """The kernels' class numbers: `said` is feature x stimulus and `heard` feature x response."""

    names: list[str]
    said: np.ndarray
    heard: np.ndarray
    notes: list[str]

    @classmethod
    def of(
        cls,
        stimuli: Sequence[str],
        responses: Sequence[str],
        presented: Collection[str],
        phonemes: Mapping[str, str],
        features: FeaturesLike,
    ) -> "Classes":
        """Classify the labels. `phonemes` has the phoneme of those that stand for one.

        Consonants and vowels are analysed apart, and a feature in which the `presented` stimuli do
        not differ is left out.
        """
        table = _by_label(features, {*stimuli, *responses}, phonemes)
        vowels = {label for label in presented if is_vowel(phonemes.get(label, ""))}
        kinds = {"consonants": set(presented) - vowels, "vowels": vowels}
        if not all(kinds.values()):
            kinds = {"overall": set(presented)}

        itself = {label: label for label in [*stimuli, *responses]}
        chosen: dict[str, tuple[set[str], Feature]] = {
            kind: (labels, itself) for kind, labels in kinds.items()
        }
        for name, values in table.items():
            varied = [k for k in kinds if len({values[x] for x in kinds[k] & values.keys()}) > 1]
            for kind in varied:
                title = name if len(varied) == 1 else f"{name} ({kind})"
                chosen[title] = (kinds[kind] & values.keys(), values)
        if features is not None and len(chosen) == len(kinds):
            raise MisheardError(
                f"None of the features ({listed(table)}) tells any of the stimuli "
                f"({listed(presented)}) apart. A feature table has the stimuli's labels in its "
                "first column, and a column for each feature."
            )

        notes = []
        if not table:
            notes.append(
                "The labels are not known to be phonemes, so information is given overall only. "
                f"For features, give a table of them with {named('features')}."
            )
        elif lacking := [x for x in presented if not any(x in f for f in table.values())]:
            notes.append(
                f"These stimuli have no features, so count only overall: {listed(lacking)}."
            )
        said, heard = zip(*(_numbers(stimuli, responses, *c) for c in chosen.values()), strict=True)
        return cls(list(chosen), np.array(said, np.int64), np.array(heard, np.int64), notes)


def _numbers(
    stimuli: Sequence[str], responses: Sequence[str], analysed: Collection[str], values: Feature
) -> tuple[list[int], list[int]]:
    number = {value: k for k, value in enumerate(dict.fromkeys(values.values()), FIRST_VALUE)}
    classes = {label: number[value] for label, value in values.items()}
    said = [classes[label] if label in analysed else ABSENT for label in stimuli]
    classes |= {INDEL: DELETED, datasets.NO_RESPONSE: DELETED}
    return said, [classes.get(label, OTHER) for label in responses]


def _by_label(
    features: FeaturesLike, labels: set[str], phonemes: Mapping[str, str]
) -> dict[str, Feature]:
    """Each feature's value for the data's own labels, whichever alphabet its table uses."""
    if isinstance(features, str) and not Path(features).exists() and not Path(features).suffix:
        features = [name.strip() for name in features.split(",")]
    if isinstance(features, str | PathLike):
        features = datasets.read_features(features)
    if not isinstance(features, Mapping):
        return _through(phonemes, _built_in(features, phonemes)) if phonemes or features else {}

    if reserved := [name for name in features if name in WHOLES]:
        raise MisheardError(f"{reserved[0]!r} names the information in whole stimuli. Rename it.")
    table = {name: {str(x): value for x, value in f.items()} for name, f in features.items()}
    theirs = list(dict.fromkeys(label for values in table.values() for label in values))
    in_dectalk = phonemes and not any(map(in_ipa, phonemes.values()))
    if in_dectalk and not labels.issuperset(theirs) and (symbols := recognize_labels(theirs)):
        by_symbol = {name: {symbols[x]: f[x] for x in f} for name, f in table.items()}
        return _through(phonemes, by_symbol)
    return {name: {x: f[x] for x in f if x in labels} for name, f in table.items()}


def _built_in(names: Sequence[str] | None, phonemes: Mapping[str, str]) -> Mapping[str, Feature]:
    known = features_of(phonemes.values())
    if unknown := [name for name in names or () if name not in known]:
        raise MisheardError(
            f"There is no feature named {unknown[0]!r}, and no such file. Choose among "
            f"{', '.join(known)}, or give a feature table."
        )
    return known if names is None else {name: known[name] for name in names}


def _through(phonemes: Mapping[str, str], table: Mapping[str, Feature]) -> dict[str, Feature]:
    return {
        name: {label: values[symbol] for label, symbol in phonemes.items() if symbol in values}
        for name, values in table.items()
    }
