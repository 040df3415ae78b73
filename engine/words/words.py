"""Word and keyword scores, for each trial and for each stimulus word."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from rapidfuzz import fuzz, process

from ...datasets.study.design import along_trial
from ...datasets.study.tables import trial_rows
from ...lexicon import DEFAULT_RULES, MisheardError
from ...lexicon.scoring.autoscore import Autoscore, keyword_flags, typed_words
from ...lexicon.scoring.rules import AUTOSCORE, IDENTICAL, check_rules
from ..kernels.words.edits import count_edits
from .matching import Acceptable, Credited, Matcher, Side
from .numbering import factorized, ranges
from .vocabulary import REASONS


def score_words(
    trials: xr.Dataset,
    *,
    rules: Iterable[str] = DEFAULT_RULES,
    acceptable: Mapping[str, Sequence[str]] | None = None,
) -> xr.Dataset:
    """Add each trial's word scores. A missing response scores as a blank one.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    rules
        Names from `lexicon.RULES`, or ``"autoscore"`` for that package's scoring. Case and
        punctuation never matter, and each response word counts once. Only ``any-order`` and
        ``compounds`` apply to phonemic input.
    acceptable
        For a stimulus word, other spellings that count as right, as from
        `datasets.read_acceptable`.

    Returns
    -------
    xarray.Dataset
        The trials with ``words``, ``words_correct``, ``word_error_rate``, ``token_sort_ratio``
        and, if they have keywords, ``keywords`` and ``keywords_correct``. The rules do not
        affect the error rate or the ratio.

    Examples
    --------
    >>> from misheard.datasets import add_phonemes
    >>> texts = {"stimulus": ["Their two dogs ran."], "response": ["there 2 dog"]}
    >>> trials = add_phonemes(xr.Dataset({name: ("trial", text) for name, text in texts.items()}))
    >>> score_words(trials).words_correct.item()
    2
    >>> score_words(trials, rules=[*DEFAULT_RULES, "plural"]).words_correct.item()
    3
    """
    return WordScores.of(trials, rules, acceptable).trials


def word_table(
    trials: xr.Dataset,
    *,
    rules: Iterable[str] = DEFAULT_RULES,
    acceptable: Mapping[str, Sequence[str]] | None = None,
) -> pd.DataFrame:
    """A row for each stimulus word of each trial, as in ``word_scores.csv``.

    The parameters are those of `score_words`, whose scores are this table's sums. Its text columns
    are categorical.

    Examples
    --------
    >>> from misheard.datasets import read_trials
    >>> rows = pd.DataFrame({"stimulus": ["Their two dogs ran."], "response": ["there 2 ducks"]})
    >>> word_table(read_trials(rows))[["word", "correct", "response_word", "rule"]][:2]
        word  correct response_word        rule
    0  their        1         there  homophones
    1    two        1             2      digits
    """
    scores = WordScores.of(trials, rules, acceptable, traced=True)
    return trial_rows(scores.trials, scores.group(), "word_scores")


class WordScores(NamedTuple):
    """The scored `trials`, their `rows`, and the counts of words in each draw of `random` pairs."""

    trials: xr.Dataset
    rows: Credited
    random: list[dict[str, np.ndarray]]

    @classmethod
    def of(
        cls,
        trials: xr.Dataset,
        rules: Iterable[str],
        acceptable: Acceptable | None,
        draws: Sequence[np.ndarray] = (),
        *,
        traced: bool = False,
    ) -> "WordScores":
        """A draw gives each response another trial's stimulus. Only `traced` rows name words."""
        trials, rules, acceptable = along_trial(trials), check_rules(rules), acceptable or {}
        said, heard = Side.of(trials, "stimulus"), Side.of(trials, "response")
        if not len(said.of_trial):
            raise MisheardError("There are no trials to score.")
        stimulus = np.array([said.of_trial, *(said.of_trial[others] for others in draws)])
        matcher = Matcher.of(trials, said, heard, stimulus, rules, acceptable, traced)

        def match(pairing: int) -> Credited:
            if AUTOSCORE in rules:
                return _as_autoscore(said, heard, stimulus[pairing], Autoscore(rules, acceptable))
            return matcher.match(pairing, traced=traced and not pairing)

        rows = match(0)
        scores = rows.counts() | _distances(matcher, len(said.words) + heard.of_trial)
        if "stimulus_keywords" not in trials:
            del scores["keywords"], scores["keywords_correct"]
        scored = trials.assign({name: ("trial", values) for name, values in scores.items()})
        return cls(scored, rows, [match(1 + draw).counts() for draw in range(len(draws))])

    def group(self) -> xr.Dataset:
        """The study's group ``word_scores``."""
        rows = self.rows
        codes, labels = factorized(rows.labels)
        codes = codes.astype(np.min_scalar_type(-len(labels)))
        columns = {
            "trial_number": np.arange(1, len(rows.sizes) + 1, dtype=np.int32).repeat(rows.sizes),
            "position": ranges(np.ones_like(rows.sizes), rows.sizes).astype(np.int16),
            "word": codes[rows.word],
            "keyword": rows.keyword.view(np.int8),
            "correct": (rows.rule > 0).view(np.int8),
            "response_word": codes[rows.response_word],
            "rule": rows.rule.view(np.int8),
        }
        group = xr.Dataset({name: ("row", values) for name, values in columns.items()})
        return group.assign(
            spellings=("spelling", labels), rules=("rule_code", np.array(REASONS, object))
        )


def _distances(matcher: Matcher, response: np.ndarray) -> dict[str, np.ndarray]:
    """The scores that no rule affects, and so are of each `response` before it was reworded."""
    texts, stimulus = matcher.texts, matcher.stimulus[0]
    words, sizes = matcher.vocabulary.letters[texts.entry], texts.sizes
    edits = np.empty(len(stimulus), int)
    count_edits(words, texts.offsets, stimulus, response, np.empty(sizes.max(), int), edits)

    # Each text's words are put in alphabetical order, and a line's end after them.
    order = sorted(range(len(matcher.letters)), key=matcher.letters.tolist().__getitem__)
    spelled, end = np.array([*(matcher.letters[order] + " "), "\n"], object), len(order)
    text = np.arange(len(sizes)) * (end + 1)
    keys = np.concatenate([text.repeat(sizes) + np.argsort(order)[words], text + end])
    keys.sort()
    lines = "".join(spelled[keys % (end + 1)].tolist()).replace(" \n", "\n").split("\n")
    pairs = (np.array(lines, object)[side].tolist() for side in (stimulus, response))
    return {
        "word_error_rate": edits / sizes[stimulus],
        "token_sort_ratio": process.cpdist(*pairs, scorer=fuzz.ratio, dtype=np.float64),
    }


def _as_autoscore(said: Side, heard: Side, stimulus: np.ndarray, autoscore: Autoscore) -> Credited:
    """Autoscore's rows. It takes words as typed, and pairs no wrong word with another."""
    words = [*map(typed_words, said.typed)]
    keywords = [*map(keyword_flags, words, said.words, said.keywords)]
    pairs = zip(stimulus.tolist(), heard.of_trial.tolist(), strict=True)
    found = [x for s, r in pairs for x in autoscore.credited(said.typed[s], heard.typed[r])]
    wanted = [word for s in stimulus for word in words[s]]
    rule = [
        REASONS.index(IDENTICAL if typed == word else AUTOSCORE) if typed else 0
        for word, typed in zip(wanted, found, strict=True)
    ]
    return Credited(
        np.array([*map(len, words)])[stimulus],
        np.array([flag for s in stimulus for flag in keywords[s]], bool),
        np.array(rule, np.uint8),
        np.arange(len(wanted)),
        np.arange(len(wanted)) + len(wanted),
        wanted + found,
    )
