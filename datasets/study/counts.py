"""What a tensor of counts knows about itself: where it came from, and what its labels are.

Both are coordinates, because sums, selections and arithmetic keep those and may drop attributes.
"""

from collections.abc import Mapping
from enum import StrEnum

import numpy as np
import xarray as xr

from ...lexicon import MisheardError, label_phonemes
from ...lexicon.inventory import INDEL
from ...lexicon.languages.inventories import language_with
from ...lexicon.languages.phonetics import slashed

AXES = {"stimulus": "phoneme_of_stimulus", "response": "phoneme_of_response"}
FACTS = ["source", *AXES.values()]


class Source(StrEnum):
    """What was counted, which decides the statistics that are valid."""

    TRIALS = "trials"
    PERCENTAGES = "percentages"
    ALIGNMENTS = "alignments"

    @classmethod
    def of(cls, counts: xr.DataArray) -> "Source":
        """The source of some counts. Those that do not say are trials."""
        kept = counts["source"].item() if "source" in counts.coords else cls.TRIALS
        return cls(counts.attrs.get("source", kept))

    def mark(self, counts: xr.DataArray) -> xr.DataArray:
        """The counts, with this as their source."""
        counts = counts.assign_attrs(source=self.value)
        return (
            counts if self.independent else counts.assign_coords(source=np.array(self.value, "O"))
        )

    @property
    def independent(self) -> bool:
        """Whether each count is a trial of its own, as the multinomial's tests assume."""
        return self is Source.TRIALS

    @property
    def sized(self) -> bool:
        """Whether the totals say how much was observed."""
        return self is not Source.PERCENTAGES

    @property
    def from_sentences(self) -> bool:
        """Whether the stimuli are the phonemes of sentences, and the label - is an indel."""
        return self is Source.ALIGNMENTS


def resolve_labels(
    counts: xr.DataArray,
    alphabet: str | None = None,
    label_map: Mapping[str, str] | None = None,
    *,
    required: bool = False,
) -> xr.DataArray:
    """The counts with the phoneme that each label stands for, if they do not have it already.

    Labels that are not known to be phonemes have none, unless they are `required` to or the user
    has said how to read them: that is an error. See `lexicon.label_phonemes`.
    """
    given = bool(alphabet or label_map)
    if not given and AXES["stimulus"] in counts.coords and (phonemes_of(counts) or not required):
        return counts
    stimuli, responses = (np.array(counts.get_index(axis).map(str), object) for axis in AXES)
    if not given and (language := language_with(set(stimuli) - {INDEL})):
        return with_phonemes(counts, {symbol: slashed(symbol) for symbol in language.symbols})
    shown = (counts > 0).any("response").transpose(..., "stimulus").values
    matrices = np.unique(shown.reshape(-1, len(stimuli)), axis=0)
    # A cost table lists a whole alphabet, which is easier to recognise than the part presented.
    whole = matrices.any(axis=0) | Source.of(counts).from_sentences
    readings = [([whole], [*stimuli, *responses])]
    # Matrices that share no stimulus, as of consonants and of vowels, may differ in alphabet.
    if required and matrices.sum(axis=0).max() == 1:
        readings.append((list(matrices), []))

    errors = []
    for parts, others in readings:
        try:
            found = [
                label_phonemes(stimuli[part], others, alphabet=alphabet, label_map=label_map)
                for part in parts
            ]
        except MisheardError as error:
            errors.append(error)
        else:
            return with_phonemes(counts, {k: v for each in found for k, v in each.items()})
    if given or required:
        raise errors[0]
    return with_phonemes(counts, {})


def with_phonemes(counts: xr.DataArray, phonemes: Mapping[str, str]) -> xr.DataArray:
    """The counts, with these as their labels' phonemes: DECtalk, or IPA between slashes."""
    return counts.assign_coords(
        {
            name: (axis, np.array([phonemes.get(str(x), "") for x in counts.get_index(axis)], "O"))
            for axis, name in AXES.items()
        }
    )


def phonemes_of(counts: xr.DataArray) -> dict[str, str]:
    """Each label's phoneme, if it is one: DECtalk or, for a language, IPA between slashes."""
    if AXES["stimulus"] not in counts.coords:
        counts = resolve_labels(counts)
    return {
        str(label): symbol
        for axis, name in AXES.items()
        for label, symbol in zip(counts.get_index(axis), counts[name].values, strict=True)
        if symbol and label != INDEL
    }
