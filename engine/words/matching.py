"""The one matching of response words to stimulus words, behind every word score."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets import word_notes
from ...lexicon import MisheardError, transcriber_for
from ...lexicon.inventory import WORD_BOUNDARY
from ...lexicon.scoring.rewording import Heard, Rewording, english_phrases
from ..core.parallel import map_blocks, spans
from ..kernels.words import matching as kernels
from .numbering import Numbered, first_of_each
from .vocabulary import REASONS, Language, index_words

BLOCK = 4096

Acceptable = Mapping[str, Sequence[str]]


class Side(NamedTuple):
    """The distinct stimuli or responses, and the index of each trial's."""

    of_trial: np.ndarray
    typed: list[str]
    words: list[str]
    phonemes: list[str]
    keywords: list[str]

    @classmethod
    def of(cls, trials: xr.Dataset, role: str) -> "Side":
        if f"{role}_words" not in trials:
            raise MisheardError(
                "trials has no transcribed words. Read it with datasets.read_trials."
            )
        codes, _ = pd.factorize(trials.variables[role].values, use_na_sentinel=False)
        if f"{role}_keywords" in trials:
            mask, masks = pd.factorize(trials[f"{role}_keywords"].values, use_na_sentinel=False)
            codes, _ = pd.factorize(codes * len(masks) + mask)
        first = first_of_each(codes)

        def texts(name: str) -> list[str]:
            if name not in trials.variables:
                return [""] * len(first)
            values = trials.variables[name].values[first]
            return np.where(pd.isna(values), "", values).tolist()

        return cls(codes, *(texts(role + end) for end in ("", "_words", "_phonemes", "_keywords")))


class Credited(NamedTuple):
    """A row for each stimulus word of each pair. Pair k has ``sizes[k]`` rows.

    `rule` is an index into `REASONS`, and 0 for a wrong word. `word` and `response_word`
    index `labels`, and are empty unless the words were traced.
    """

    sizes: np.ndarray
    keyword: np.ndarray
    rule: np.ndarray
    word: np.ndarray = np.empty(0, np.int32)
    response_word: np.ndarray = np.empty(0, np.int32)
    labels: Sequence[str] = ()

    def counts(self) -> dict[str, np.ndarray]:
        """Each pair's words and keywords, and how many of them are right."""
        ends, right = np.cumsum(self.sizes), self.rule > 0

        def total(flags: np.ndarray) -> np.ndarray:
            running = np.zeros(len(flags) + 1, np.int32)
            np.cumsum(flags, out=running[1:])
            return (running[ends] - running[ends - self.sizes]).astype(int)

        flags = {"words_correct": right, "keywords": self.keyword}
        flags["keywords_correct"] = right & self.keyword
        return {"words": self.sizes} | {name: total(values) for name, values in flags.items()}


@dataclass(frozen=True)
class Matcher:
    """Pairings of a study's responses with its stimuli, ready to match. The first is the true one.

    `stimulus` and `response` are pairing x trial indices of `texts`, which are the stimuli, the
    responses, and then the responses that were `reworded` for some stimulus.
    """

    texts: Numbered
    words: kernels.Words
    vocabulary: kernels.Vocabulary
    letters: np.ndarray
    is_keyword: np.ndarray
    stimulus: np.ndarray
    response: np.ndarray
    reworded: list[Heard]
    any_order: bool

    @classmethod
    def of(
        cls,
        trials: xr.Dataset,
        said: Side,
        heard: Side,
        stimulus: np.ndarray,
        rules: Set[str],
        acceptable: Acceptable,
        traced: bool,
    ) -> "Matcher":
        """`stimulus` says, for each pairing and trial, which stimulus goes with its response."""
        language = Language.of(trials)
        rules = language.applicable(rules)
        words, phonemes = said.words + heard.words, said.phonemes + heard.phonemes
        response = np.tile(heard.of_trial + len(said.words), (len(stimulus), 1))
        reworded: list[Heard] = []
        if language.is_spelled:
            rewording = _rewording(trials, language, rules, acceptable, traced)
            chosen = _to_reword(rewording, said, heard, stimulus)
            keys = stimulus[chosen] * len(heard.words) + response[chosen] - len(said.words)
            pair, keys = pd.factorize(keys)
            response[chosen] = len(words) + pair
            for s, r in np.transpose(np.divmod(keys, len(heard.words))).tolist():
                new = rewording.reword(said.typed[s], said.words[s], heard.typed[r], heard.words[r])
                own = heard.words[r].split(), heard.phonemes[r].split(WORD_BOUNDARY)
                sounds = dict(zip(*own, strict=False))
                words.append(" ".join([x.word for x in new]))
                phonemes.append(WORD_BOUNDARY.join([sounds.get(x.word, "") for x in new]))
                reworded += new
        texts = Numbered.of(words, phonemes)
        sizes = texts.sizes[: len(said.words)].tolist()
        flags = "".join([mask.ljust(n)[:n] for mask, n in zip(said.keywords, sizes, strict=True)])
        is_keyword = np.frombuffer(flags.encode(), np.uint8) == ord("1")
        indexed = index_words(texts, stimulus.ravel(), response.ravel(), rules, language)
        return cls(texts, *indexed, is_keyword, stimulus, response, reworded, "any-order" in rules)

    def match(self, pairing: int = 0, *, traced: bool = False) -> Credited:
        """Match the pairs of one pairing, on all cores."""
        stimulus, response = self.stimulus[pairing], self.response[pairing]
        sizes, widths = self.texts.sizes[stimulus], self.texts.sizes[response]
        ends = np.cumsum(sizes)
        rule, keyword = np.empty(ends[-1], np.uint8), np.empty(ends[-1], bool)
        word, first, count = (np.empty(ends[-1] if traced else 0, x) for x in ("i4", "i4", "i1"))

        def run(block: slice) -> None:
            rows = slice(ends[block.start] - sizes[block.start], ends[block.stop - 1])
            room = self._room(sizes[block], kernels.MOST_PARTS * widths[block])
            out = kernels.Outcome(rule[rows], first[rows], count[rows])
            pairs = stimulus[block], response[block], self.is_keyword
            kernels.match_pairs(
                self.words, self.vocabulary, *pairs, self.any_order, traced, room, out
            )
            places = self.texts.places(stimulus[block])
            keyword[rows] = self.is_keyword[places]
            if traced:
                word[rows] = self.texts.entry[places]

        map_blocks(run, spans(len(sizes), BLOCK))
        if not traced:
            return Credited(sizes, keyword, rule)
        return Credited(sizes, keyword, rule, word, *self._as_typed(rule, first, count))

    def _room(self, heights: np.ndarray, widths: np.ndarray) -> kernels.Scratch:
        cells = ((heights + 1) * (widths + 1)).max()
        return kernels.Scratch(
            np.zeros(len(self.texts.words), np.uint8),
            np.zeros((3, len(self.letters)), int),
            np.empty((5, widths.max()), int),
            np.empty(cells, np.uint8),
            np.empty(cells, int),
            *np.empty((2, heights.max()), int),
        )

    def _as_typed(
        self, rule: np.ndarray, first: np.ndarray, count: np.ndarray
    ) -> tuple[np.ndarray, list[str]]:
        """Each row's response words, and their labels. A reworded word's `rule` is amended."""
        labels = [*self.texts.words, *(x.typed for x in self.reworded if x.typed), ""]
        label, cause = self.texts.entry.copy(), np.zeros(len(self.texts.entry), np.uint8)
        changed = len(label) - len(self.reworded) + np.flatnonzero([x.typed for x in self.reworded])
        label[changed] = len(self.texts.words) + np.arange(len(changed))
        cause[changed] = [REASONS.index(x.rule) for x in self.reworded if x.typed]
        cause = cause[first]
        amended = (cause > 0) & ((rule == kernels.EXACT) | (rule == kernels.MOVED))
        rule[amended] = cause[amended]
        response_word = np.where(count > 0, label[first], np.int32(len(labels) - 1))
        for row in np.flatnonzero(count > 1).tolist():
            response_word[row] = len(labels)
            labels.append(" ".join([labels[x] for x in label[first[row] :][: count[row]]]))
        return response_word, labels


def _to_reword(rewording: Rewording, said: Side, heard: Side, stimulus: np.ndarray) -> np.ndarray:
    """Which of the pairing x trial pairs may need rewording."""
    chosen = rewording.concerned(heard.typed)[heard.of_trial]
    chosen = np.tile(chosen, (len(stimulus), 1))
    alternatives = [*map(rewording.alternatives, said.words)]
    has_any = np.array([*map(bool, alternatives)])[stimulus] & ~chosen
    pairs = zip(
        stimulus[has_any].tolist(), heard.of_trial[has_any.nonzero()[1]].tolist(), strict=True
    )
    chosen[has_any] = [any(x[0] in heard.words[r] for x in alternatives[s]) for s, r in pairs]
    return chosen


def _rewording(
    trials: xr.Dataset, language: Language, rules: Set[str], acceptable: Acceptable, traced: bool
) -> Rewording:
    notes = word_notes(trials)
    corrected = notes["action"].values == "corrected"
    corrections = zip(*(notes[x].values[corrected] for x in ("word", "replacement")), strict=True)
    return Rewording(
        rules,
        english_phrases(rules) if language.is_english else {},
        list(_as_words(acceptable, trials.attrs.get("language"))),
        dict(corrections),
        numerals=language.is_english,
        traced=traced,
    )


def _as_words(acceptable: Acceptable, language: str | None) -> Iterable[tuple[str, str]]:
    """Each target with each of its other spellings, as transcription words them."""
    texts = [
        x for target, others in acceptable.items() for other in others for x in (target, other)
    ]
    # The trials hold a word either as it was typed or as it was corrected.
    for corrected in (False, True) if texts else ():
        words = transcriber_for(language, correct_spelling=corrected).transcribe_many(texts).words
        yield from filter(all, zip(words[::2], words[1::2], strict=True))
