"""Lexical boundary errors (Cutler and Butterfield 1992)."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets.schema.words import BOUNDARY_ERRORS
from ...datasets.study.design import along_trial
from ...datasets.study.tables import trial_rows
from ...lexicon import MisheardError
from ...lexicon.english.morphology import INFLECTIONS, bare, real_stems
from ...lexicon.english.typed.spelling import is_word
from ...lexicon.features import CONSONANT_FEATURES, VOWEL_FEATURES
from ...lexicon.inventory import SYLLABICS, VOWELS
from ...lexicon.scoring.function_words import WEAK_WORDS
from ...lexicon.scoring.rewording import english_phrases
from ..alignment.encoding import encode
from ..alignment.presets import CostsLike
from ..alignment.sentence_pairs import Alignments, Pairs
from ..kernels.words import boundaries as kernels
from .numbering import first_of_each
from .vocabulary import Language

# For each response, the trial whose stimulus it is paired with.
Draw = np.ndarray | slice
TRUE_PAIRS = slice(None)

# What an aligned pair of phonemes adds to the evidence that two syllables were heard, not guessed.
SAME, NEAR, UNLIKE, UNPAIRED = 2, 1, -1, -1
# Two syllables need less evidence where the whole response, per column, is this like its stimulus.
RELATED, ENOUGH, ENOUGH_ALONE = 0.5, 2, 8

# These vowels make a syllable strong even where the dictionary marks no stress, as in "bloodhound".
_FULL = set("eE@aAWcO")
_REDUCED = {*"x|^IR", *SYLLABICS}
_RESPELLINGS = english_phrases({"contractions", "compounds"})


def boundary_errors(trials: xr.Dataset, *, costs: CostsLike = "visual") -> pd.DataFrame:
    """A row for each word boundary that was inserted or deleted, as in ``boundary_errors.csv``.

    Parameters
    ----------
    trials
        From `datasets.read_trials`, of typed English.
    costs
        As for `align`.

    Examples
    --------
    >>> from misheard.datasets import read_trials
    >>> rows = pd.DataFrame({"stimulus": ["attend", "beat it"], "response": ["a tent", "beaded"]})
    >>> boundary_errors(read_trials(rows)).iloc[:, -4:]
          error  before stimulus_words response_words
    0  inserted  strong         attend         a tent
    1   deleted    weak        beat it         beaded
    """
    trials = along_trial(trials)
    pairs = Pairs.of(trials, costs)
    if not (boundaries := Boundaries.of(trials, pairs)):
        raise MisheardError(
            "Boundary errors need to know which syllables are strong, and misheard knows that only "
            "for text that its own English dictionary transcribed."
        )
    return trial_rows(trials, boundaries.errors(pairs.align()).group(), "boundary_errors")


@dataclass(frozen=True)
class Errors:
    """The boundary errors of `n_pairs` pairs. `kind` is an index into `BOUNDARY_ERRORS`."""

    n_pairs: int
    pair: np.ndarray
    kind: np.ndarray
    position: np.ndarray
    said: np.ndarray
    heard: np.ndarray

    def counts(self) -> dict[str, np.ndarray]:
        """Each pair's number of errors of each kind."""
        return {
            f"boundaries_{name}": np.bincount(self.pair[self.kind == kind], minlength=self.n_pairs)
            for kind, name in enumerate(BOUNDARY_ERRORS)
        }

    def added_to(self, trials: xr.Dataset) -> xr.Dataset:
        """The trials with their counts."""
        return trials.assign({name: ("trial", values) for name, values in self.counts().items()})

    def group(self) -> xr.Dataset:
        """The study's group ``boundary_errors``."""
        error, before = np.array([name.split("_") for name in BOUNDARY_ERRORS], object)[self.kind].T
        columns = {"trial_number": self.pair + 1, "position": self.position}
        columns |= {"error": error, "before": before}
        columns |= {"stimulus_words": self.said, "response_words": self.heard}
        return xr.Dataset({name: ("row", values) for name, values in columns.items()})


@dataclass(frozen=True)
class Boundaries:
    """What is needed to judge the boundaries in any pairing of a study's stimuli and responses.

    `stimulus` is each trial's among the distinct stimuli, which have the words `said`, phonemes
    that start at `offsets` in `is_strong`, and `places` for each kind of error.
    """

    stimulus: np.ndarray
    said: np.ndarray
    heard: np.ndarray
    offsets: np.ndarray
    is_strong: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, trials: xr.Dataset, pairs: Pairs) -> "Boundaries | None":
        """None where stress is unknown."""
        if not Language.of(trials).in_dectalk or "stimulus_stress" not in trials:
            return None
        # Stimuli that sound alike may differ in their words and their stress.
        words = trials.variables["stimulus_words"].values
        of_trial, _ = pd.factorize(pd.factorize(words)[0] * len(words) + pairs.stimulus)
        first = first_of_each(of_trial)
        said, phonemes = words[first], trials.variables["stimulus_phonemes"].values[first]
        codes, ends_word, offsets = encode(phonemes.tolist(), pairs.costs, "stimulus")
        stress = "".join(trials.variables["stimulus_stress"].values[first])
        if len(stress) != len(codes):
            return None
        starts = np.roll(ends_word, 1)
        starts[offsets[:-1]] = True
        word, kind = np.cumsum(starts) - 1, _tables(pairs.costs.symbols)[0][codes]
        follows_vowel = np.roll(kind == kernels.VOWEL, 1) & ~starts
        is_nucleus = (kind == kernels.VOWEL) | ((kind == kernels.SYLLABIC_N) & ~follows_vowel)
        is_weak_word = np.array([x in WEAK_WORDS for x in " ".join(said).split()], bool)
        is_stressed = np.frombuffer(stress.encode(), np.uint8) != ord("0")
        is_full = np.array([symbol in _FULL for symbol in pairs.costs.symbols])[codes]
        is_strong = (is_stressed | is_full) & ~is_weak_word[word]

        # Each syllable but a stimulus's first is an opportunity for one kind of error.
        nuclei = np.flatnonzero(is_nucleus)
        stimulus = np.searchsorted(offsets, nuclei, side="right") - 1
        kinds = _kind(np.diff(word[nuclei]) == 0, is_strong[nuclei[1:]])
        cells = (stimulus[1:] * len(BOUNDARY_ERRORS) + kinds)[np.diff(stimulus) == 0]
        places = np.bincount(cells, minlength=len(said) * len(BOUNDARY_ERRORS))
        heard = trials.variables["response_words"].values
        return cls(of_trial, said, heard, offsets, is_strong, places.reshape(len(said), -1))

    def opportunities(self, draw: Draw = TRUE_PAIRS) -> dict[str, np.ndarray]:
        """Each pair's opportunities for each kind of error."""
        places = zip(BOUNDARY_ERRORS, self.places.T, strict=True)
        return {f"opportunities_{name}": counts[self.stimulus[draw]] for name, counts in places}

    def errors(self, alignments: Alignments, draw: Draw = TRUE_PAIRS) -> Errors:
        """The errors in the alignments of the true pairs, or of a draw of random ones."""
        pair, phoneme, said_word, heard_word, inserted, _ = _junctures(alignments).T
        stimulus, position = self.stimulus[draw][pair], said_word - 1 + inserted
        said = _phrases(self.said[stimulus], position, said_word)
        heard = _phrases(self.heard[pair], heard_word - inserted, heard_word)
        kind = _kind(inserted > 0, self.is_strong[self.offsets[stimulus] + phoneme])
        kept = ~np.array([*map(_is_spelling, said, heard)], bool)
        columns = pair, kind, position + 1, said, heard
        return Errors(len(self.stimulus), *(values[kept] for values in columns))


def _junctures(alignments: Alignments) -> np.ndarray:
    """The kernel's rows for the misplaced boundaries whose syllables were heard, not guessed."""
    columns, tables = alignments.columns, _tables(alignments.pairs.costs.symbols)
    # Memory that is never written costs nothing.
    found, totals = (
        np.empty((len(columns.stimulus), 6), np.int32),
        np.zeros_like(columns.offsets[1:]),
    )
    found = found[: kernels.find_junctures(columns, *tables, found, totals)]
    is_related = (totals >= RELATED * np.diff(columns.offsets))[found[:, kernels.PAIR]]
    return found[found[:, kernels.LIKENESS] >= np.where(is_related, ENOUGH, ENOUGH_ALONE)]


def _kind(is_insertion: np.ndarray, is_strong: np.ndarray) -> np.ndarray:
    return 2 * ~is_insertion + ~is_strong


def _phrases(texts: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    spans = zip(texts, first.tolist(), last.tolist(), strict=True)
    return np.array([" ".join(x.split(" ", j + 1)[i : j + 1]) for x, i, j in spans], object)


def _is_spelling(said: str, heard: str) -> bool:
    """Whether they are two ways to write the same words, as "a cute" and "cab in" are not."""
    parts, whole = (said, heard) if " " in said else (heard, said)
    first, _, second = parts.partition(" ")
    if parts in _RESPELLINGS.get(whole, ()):
        return True
    first, second, whole = bare(first), bare(second), bare(whole)
    is_no_compound = second in WEAK_WORDS and first not in {*WEAK_WORDS, "up"} and is_word(whole)
    if first == "a" or is_no_compound or not whole.startswith(first):
        return False
    # "Sail boat" for "sailboats" has the wrong ending, and no boundary that the compound lacks.
    rest = whole.removeprefix(first)
    return rest == second or (len(first) > 2 and not _stems(rest).isdisjoint(_stems(second)))


def _stems(word: str) -> set[str]:
    regular = re.sub("ves$", "fes", re.sub("men$", "man", word))
    return {regular, *real_stems(regular, INFLECTIONS)}


@cache
def _tables(symbols: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """What each code is, and the likeness of each pair. The indel's code is the last."""
    kinds = [
        kernels.SYLLABIC_N
        if x == "N"
        else kernels.VOWEL
        if x in VOWELS + SYLLABICS
        else kernels.CONSONANT
        for x in symbols
    ]
    likeness = np.full((len(symbols) + 1,) * 2, UNPAIRED)
    likeness[:-1, :-1] = [[_likeness(a, b) for b in symbols] for a in symbols]
    return np.array([*kinds, kernels.GAP]), likeness


def _likeness(said: str, heard: str) -> int:
    """Phonemes are near if they differ in one feature, or are both vowels of weak syllables."""
    if said == heard or {said, heard} in ({x, x.lower()} for x in SYLLABICS):
        return SAME
    consonants = [CONSONANT_FEATURES[name] for name in ("voicing", "place", "manner")]
    for features in (consonants, [*VOWEL_FEATURES.values()]):
        if {said, heard} <= features[0].keys() and sum(x[said] != x[heard] for x in features) <= 1:
            return NEAR
    return NEAR if {said, heard} <= _REDUCED else UNLIKE
