"""A study's distinct words, and which of them count for which."""

from bisect import bisect_left
from collections.abc import Iterator, Set
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import RULES
from ...lexicon.english.morphology import bare
from ...lexicon.english.typed.spelling import is_slip, is_word
from ...lexicon.scoring.function_words import WEAK_WORDS
from ...lexicon.scoring.rules import ACCEPTABLE, ANY_LANGUAGE, AUTOSCORE, IDENTICAL
from ...lexicon.scoring.word_forms import Keys, plain_sounds, rule_keys
from ..core.parallel import spans
from ..kernels.words.hashing import BASE
from ..kernels.words.matching import MOST_PARTS, Vocabulary, Words
from .numbering import Cut, Numbered, factorized, ranges

# Why a word counts, by its code. The kernel knows the first four.
REASONS = [*dict.fromkeys(["", IDENTICAL, "any-order", "compounds", *RULES, ACCEPTABLE, AUTOSCORE])]

_WORDS_AT_ONCE = 1 << 22

# Stimulus entries, and for each a response entry.
Links = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Language:
    """What kind of words some trials have, which limits the rules that apply."""

    is_spelled: bool
    is_english: bool
    in_dectalk: bool
    non_rhotic: bool

    @classmethod
    def of(cls, trials: xr.Dataset) -> "Language":
        is_spelled, code = "phonemic" not in trials.attrs, trials.attrs.get("language", "")
        is_english = is_spelled and (not code or code.startswith("en"))
        return cls(
            is_spelled,
            is_english,
            is_spelled and not code,
            trials.attrs.get("accent") == "non-rhotic",
        )

    def applicable(self, rules: Set[str]) -> Set[str]:
        if self.is_english:
            return rules
        return rules & (ANY_LANGUAGE if self.is_spelled else {"any-order", "compounds"})


def index_words(
    texts: Numbered, stimuli: np.ndarray, responses: np.ndarray, rules: Set[str], language: Language
) -> tuple[Words, Vocabulary, np.ndarray]:
    """What the kernel needs to match those pairs of texts, and what each number of letters spells.

    The stimuli come first among the texts.
    """
    words, sounds = texts.words, texts.sounds
    letters = bare("\0".join(words)).split("\0") if language.is_spelled else words
    letter_codes, spelled_out = factorized(letters)
    plain = Cut.of(letters, " ")
    letter_bits, sizes = plain.bits(), np.diff(plain.starts) - 1
    n_targets = texts.entry[: texts.offsets[stimuli.max() + 1]].max(initial=-1) + 1

    spellings = Keys.one_each(words)
    links = [(IDENTICAL, _sharing(spellings, spellings, n_targets))]
    if language.in_dectalk:
        sounds = plain_sounds(words, sounds, language.non_rhotic)
    for rule, accepted, offered in rule_keys(words, letters, sounds, rules, language.is_english):
        links.append((rule, _sharing(accepted, offered, n_targets)))
    if "typos" in rules:
        links.append(("typos", _typos(texts, stimuli, responses, letter_bits, sizes)))
    target, offer = np.concatenate([np.array(link, int) for _, link in links], axis=1)
    rule = np.repeat([REASONS.index(name) for name, _ in links], [len(x) for _, (x, _) in links])
    _, kept = np.unique(offer * n_targets + target, return_index=True)

    fixed = WEAK_WORDS if language.is_english and "stray-words" not in rules else ()
    has_compounds = "compounds" in rules
    vocabulary = Vocabulary(
        letters=letter_codes.astype(np.int32),
        parts=letter_bits << 31 | Cut.of(sounds, "#").bits(),
        splittable=np.fromiter(map(len, words), int, len(words)) > 2,
        movable=np.array([word not in fixed for word in words], bool),
        offsets=np.searchsorted(offer[kept], np.arange(len(words) + 1)),
        target=target[kept].astype(np.uint32),
        rule=rule[kept].astype(np.uint8),
    )
    joined = np.full((MOST_PARTS - 1 if has_compounds else 0, len(texts.entry)), -1, np.int32)
    if has_compounds:
        _join(texts, plain.hashes, sizes, joined)
    return Words(texts.entry, texts.offsets, joined), vocabulary, spelled_out


def _sharing(accepted: Keys, offered: Keys, n_targets: int) -> Links:
    """The stimulus entries and response entries that have a form in common."""
    count = bisect_left(accepted.words, n_targets)
    codes, _ = factorized(["", *accepted.forms[:count], *offered.forms])
    wanted, given = codes[1 : count + 1], codes[count + 1 :]
    sizes = np.bincount(wanted, minlength=len(codes))
    starts, sizes[0] = np.cumsum(sizes) - sizes, 0
    found = np.argsort(wanted, kind="stable")[ranges(starts[given], sizes[given])]
    targets, offers = (np.fromiter(x, int) for x in (accepted.words[:count], offered.words))
    return targets[found], offers.repeat(sizes[given])


def _typos(
    texts: Numbered, stimuli: np.ndarray, responses: np.ndarray, bits: np.ndarray, sizes: np.ndarray
) -> Links:
    """The non-words that are slips for a word of their stimulus, judged by the spellings alone."""
    words, candidates = texts.words, [np.empty(0, int)]
    for target, offer in _beside(texts, stimuli, responses, ~np.array([*map(is_word, words)])):
        # One wrong key changes the length by one at most, and the set of letters by two.
        is_near = abs(sizes[target] - sizes[offer]) <= 1
        is_near &= np.bitwise_count(bits[target] ^ bits[offer]) <= 2
        candidates.append(target[is_near].astype(int) * len(words) + offer[is_near])
    target, offer = np.divmod(pd.unique(np.concatenate(candidates)), len(words))
    pairs = zip(target.tolist(), offer.tolist(), strict=True)
    slips = np.array([is_slip(words[typed], "", words[meant], "") for meant, typed in pairs], bool)
    return target[slips], offer[slips]


def _beside(
    texts: Numbered, stimuli: np.ndarray, responses: np.ndarray, chosen: np.ndarray
) -> Iterator[Links]:
    """Each `chosen` entry in a response with each entry in its stimulus, a block at a time."""
    places = np.flatnonzero(chosen[texts.entry])
    bounds, sizes = np.searchsorted(places, texts.offsets), texts.sizes
    counts = np.diff(bounds)[responses]
    offers, stimuli = texts.entry[places[ranges(bounds[responses], counts)]], stimuli.repeat(counts)
    for block in spans(len(offers), 1 + _WORDS_AT_ONCE // int(sizes.max())):
        yield texts.entry[texts.places(stimuli[block])], offers[block].repeat(sizes[stimuli[block]])


def _join(texts: Numbered, hashes: np.ndarray, sizes: np.ndarray, out: np.ndarray) -> None:
    """Find the runs of words whose letters are those of one word, as `Words.joined`."""
    known = pd.Index(pd.unique(hashes))  # in the order of `Vocabulary.letters`
    shifts, run = BASE ** sizes.astype(np.uint64), hashes[texts.entry]
    for extra, row in enumerate(out, 1):
        following = texts.entry[extra:]
        run = run[:-1] * shifts[following] + hashes[following]
        row[: len(run)] = known.get_indexer(pd.Index(run, copy=False))
        # No run passes the end of its text.
        row[(texts.offsets[1:, None] - np.arange(1, extra + 1)).clip(0)] = -1
