"""Do different listeners make the same errors?

Each wrong stimulus word is paired with the response word in its place, and only those response
words are shuffled. Shuffling whole responses would also move the right words, whose absence makes
the substitutions of random pairs agree more than chance errors do.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...datasets.layouts.labels import EVERYONE
from ..alignment.comparison import Comparison
from ..alignment.random_pairs import MAX_DRAWS, shuffle_within
from ..alignment.sentence_pairs import Pairs
from ..core.parallel import block_rng, map_blocks
from ..kernels.shuffles.permutation import DEVIATIONS, SQUARES
from ..kernels.shuffles.sheets import Uncertainty
from ..kernels.shuffles.uncertainty import deviation
from ..kernels.shuffles.wrong_words import hash_words, pair_wrong_words
from ..kernels.strings import Strings
from . import uncertainty
from .shuffling import Baseline, run_shuffles

# A larger study is tested on a sample of its stimuli, which has all the power that is needed.
MOST_TRIALS, MOST_WORDS = 20_000, 6_000
# The shuffles that give each position's expected uncertainty.
N_EXPECTED = 8
# A word is exchanged only with those at the same place in their responses, since the first word
# of a guess is no random word. Places after this count as one.
LAST_PLACE = 12
# A word such as "the" is right by luck in any guess, and its neighbours then follow the grammar
# that all guesses share. So words in more than this share of the stimuli are passed over.
COMMON_SHARE = 0.03


def same_errors(
    comparison: Comparison, n_resamples: int, client: Any
) -> tuple[float, float, np.ndarray]:
    """The count-matched uncertainty of the wrong words, its chance level, and each shuffle's.

    The statistic is the sum of the positions' deviations over the root of their sum of squares,
    whose spread does not depend on how many substitutions there are. It is given in bits, at the
    true pairs' counts.
    """
    pairs, group = _wrong_words(comparison)
    if not len(group):
        return np.nan, np.nan, np.full(n_resamples, np.nan)

    def measure(k: int) -> Uncertainty:
        others = shuffle_within(group, block_rng(comparison.seed, MAX_DRAWS + k))
        aligned = (pairs.with_stimuli_of(others) if k else pairs).align()
        return uncertainty.by_position(aligned, np.ones(len(group), bool))

    true, *random = map_blocks(measure, range(1 + N_EXPECTED))
    bits, expected = uncertainty.Positions(true, random).overall(), _expected(random)
    baseline, cell = Baseline(np.zeros(1), expected, 0), np.zeros(len(group), int)
    options = {"n_resamples": n_resamples, "seed": comparison.seed, "client": client}
    sums = run_shuffles(pairs, group, cell, baseline, **options, label="Shuffling wrong words").sums

    deviations = deviation(true.substitutions, true.matched, expected)
    weight = np.maximum(true.substitutions[expected >= 0] - 1, 0).sum()
    with np.errstate(invalid="ignore", divide="ignore"):
        standardised = np.nan_to_num(sums[:, DEVIATIONS] / np.sqrt(sums[:, SQUARES]))
        excess = (standardised * np.sqrt((deviations**2).sum()) - deviations.sum()) / weight
    return bits["true_matched"], bits["random_matched"], bits["true_matched"] + excess


def _expected(shuffles: list[Uncertainty]) -> np.ndarray:
    """Each position's mean count-matched uncertainty in some shuffles, or -1 if it has none."""
    substitutions, _, matched = np.swapaxes(shuffles, 0, 1)
    weights = uncertainty.matched_weight(substitutions, substitutions)
    total = weights.sum(0)
    return np.where(total > 0, (weights * matched).sum(0) / np.maximum(total, 1), -1.0)


class _Words(NamedTuple):
    """The words of some strings: where each starts, its hash, and each string's first."""

    strings: Strings
    starts: np.ndarray
    hashes: np.ndarray
    first: np.ndarray

    @classmethod
    def of(cls, strings: Strings) -> "_Words":
        opens = np.r_[True, strings.ends_word]
        opens[strings.offsets] = True
        starts = np.flatnonzero(opens)
        hashes = np.empty(len(starts) - 1, np.uint64)
        hash_words(strings, starts, hashes)
        return cls(strings, starts, hashes, np.searchsorted(starts, strings.offsets))

    def spans(self, chosen: np.ndarray) -> list[np.ndarray]:
        return [self.first[chosen], self.first[chosen + 1]]

    def commonest(self) -> np.ndarray:
        """The hashes of the words that many of the strings have."""
        string = np.repeat(np.arange(len(self.first) - 1), np.diff(self.first))
        pairs = pd.DataFrame({"word": self.hashes, "string": string}).drop_duplicates()
        words, counts = np.unique(pairs["word"], return_counts=True)
        return words[counts > max(COMMON_SHARE * (len(self.first) - 1), 2 * np.median(counts))]

    def alone(self, words: np.ndarray, keys: np.ndarray) -> tuple[Strings, np.ndarray]:
        """A string for each distinct key among some words, and which each of the words is."""
        _, first, ids = np.unique(keys, return_index=True, return_inverse=True)
        starts, sizes = self.starts[words[first]], np.diff(self.starts)[words[first]]
        offsets = np.r_[0, np.cumsum(sizes)]
        codes = self.strings.codes[np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], sizes)]
        return Strings(codes, np.zeros(len(codes), bool), offsets), ids


def _wrong_words(comparison: Comparison) -> tuple[Pairs, np.ndarray]:
    """Pairs of a stimulus word and the wrong word in its place, and each one's shuffling group."""
    pairs, design = comparison.true.pairs, comparison.design
    rng = block_rng(comparison.seed, MAX_DRAWS + N_EXPECTED + 1)
    trials = np.arange(len(design.cell))
    # A subject who repeats their own error agrees with nobody, so only their first try counts.
    if list(design.coords["subject"]) != [EVERYONE]:
        trials = trials[~pd.Index(pairs.stimulus * design.shape[0] + design.subject).duplicated()]
    trials = trials[_shared(pairs.stimulus[trials], MOST_TRIALS, rng)]

    said, heard = _Words.of(pairs.stimuli), _Words.of(pairs.responses)
    spans = np.stack([*said.spans(pairs.stimulus[trials]), *heard.spans(pairs.response[trials])], 1)
    lengths = np.diff(spans)[:, ::2]
    found = np.empty((lengths.min(axis=1).sum(), 3), np.int64)
    edits = np.empty(lengths.max(axis=0, initial=0) + 1, np.int32)
    common = np.isin(heard.hashes, said.commonest())
    found = found[: pair_wrong_words(said.hashes, heard.hashes * ~common, spans, edits, found)]
    found = found[~common[found[:, 2]]]
    trial, word, wrong = found[_shared(found[:, 1], MOST_WORDS, rng)].T

    stimuli, stimulus = said.alone(word, word)
    responses, response = heard.alone(wrong, heard.hashes[wrong])
    place = np.minimum(wrong - spans[trial, 2], LAST_PLACE)
    strata = np.unique(
        design.condition[trials[trial]] * (LAST_PLACE + 1) + place, return_inverse=True
    )[1]
    return Pairs(pairs.costs, stimuli, responses, stimulus, response), strata


def _shared(items: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """The places of the items that occur more than once or, past `most`, of a sample of them."""
    _, item, counts = np.unique(items, return_inverse=True, return_counts=True)
    places = np.flatnonzero(counts[item] > 1)
    # Items are taken whole, but none takes more than a twentieth of the sample.
    rank = pd.Series(item[places]).groupby(item[places]).cumcount().to_numpy()
    places = places[(rank < most // 20) | (len(places) <= most)]
    order = np.argsort(rng.random(len(counts))[item[places]], kind="stable")
    return np.sort(places[order[:most]])
