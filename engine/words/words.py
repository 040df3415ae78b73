"""Word and keyword scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets import word_notes
from ...datasets.schema.words import WORD_SCORES
from ...datasets.study.design import along_trial
from ...lexicon import DEFAULT_RULES, MisheardError, Transcriber
from ...lexicon.english.morphology import CONTRACTIONS, RESPELLED_COMPOUNDS, bare
from ...lexicon.scoring.autoscore import Autoscore
from ...lexicon.scoring.rules import AUTOSCORE, check_rules
from ...lexicon.scoring.word_forms import WordForms
from ...lexicon.scoring.word_matching import Scores, Scoring, Stimulus

_TEXTS = ["stimulus", "stimulus_words", "stimulus_phonemes", "stimulus_keywords"]
_TEXTS += ["response", "response_words", "response_phonemes"]
_SCORES = np.dtype(list(zip(WORD_SCORES, [int] * 4 + [float] * 2, strict=True)))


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
    trials = along_trial(trials)
    if "stimulus_words" not in trials:
        raise MisheardError("trials has no transcribed words. Read it with datasets.read_trials.")
    stimulus, _ = pd.factorize(trials["stimulus"].values)
    response, responses = pd.factorize(trials["response"].values, use_na_sentinel=False)
    has_keywords = "stimulus_keywords" in trials
    if has_keywords:
        mask, masks = pd.factorize(trials["stimulus_keywords"].values)
        stimulus = stimulus * len(masks) + mask

    # Each distinct pair is scored once, in an order that keeps a stimulus's pairs together.
    pair = stimulus * len(responses) + response
    _, first, pair_of_trial = np.unique(pair, return_index=True, return_inverse=True)
    texts = {name: _texts(trials, name, first) for name in _TEXTS}
    rules = check_rules(rules)
    scoring = _scoring(trials, rules, acceptable or {})
    scored = _score_pairs(texts, scoring)
    if AUTOSCORE in rules:
        scored = _as_autoscore(texts, scored, Autoscore(rules, acceptable or {}))
    scores = np.fromiter(scored, _SCORES, len(first))
    names = [name for name in WORD_SCORES if has_keywords or not name.startswith("keywords")]
    return trials.assign({name: ("trial", scores[name][pair_of_trial]) for name in names})


def _texts(trials: xr.Dataset, name: str, chosen: np.ndarray) -> list[str]:
    """A variable at the chosen trials, with "" for what is missing."""
    if name not in trials:
        return [""] * len(chosen)
    values = trials[name].values[chosen]
    return np.where(pd.isna(values), "", values).tolist()


def _score_pairs(texts: Mapping[str, list[str]], scoring: Scoring) -> Iterator[Scores]:
    stimuli = zip(*(texts[name] for name in _TEXTS[:4]), strict=True)
    responses = zip(*(texts[name] for name in _TEXTS[4:]), strict=True)
    for described, pairs in groupby(zip(stimuli, responses, strict=True), key=itemgetter(0)):
        typed, text, phonemes, keywords = described
        stimulus = Stimulus(typed, text, phonemes, keywords, scoring)
        for _, response in pairs:
            yield stimulus.score(*response)


def _as_autoscore(
    texts: Mapping[str, list[str]], scored: Iterable[Scores], autoscore: Autoscore
) -> Iterator[Scores]:
    """The scores with Autoscore's counts. It has no keywords, so it is given them as a stimulus."""
    for pair, (*_, error_rate, ratio) in enumerate(scored):
        flags = zip(
            texts["stimulus_words"][pair].split(), texts["stimulus_keywords"][pair], strict=False
        )
        keywords = " ".join(word for word, flag in flags if flag == "1")
        every = autoscore.credited(texts["stimulus"][pair], texts["response"][pair])
        key = autoscore.credited(keywords, texts["response"][pair])
        yield len(every), sum(every), len(key), sum(key), error_rate, ratio


def _scoring(
    trials: xr.Dataset,
    rules: Set[str],
    acceptable: Mapping[str, Sequence[str]],
) -> Scoring:
    if "phonemic" in trials.attrs:
        return Scoring(rules, forms=None, phrases={}, letters=str, uncorrected={})
    forms = WordForms(rules, non_rhotic=trials.attrs.get("accent") == "non-rhotic")
    uncorrected = {} if {"typos", "compounds"} <= rules else _uncorrected(word_notes(trials), rules)
    return Scoring(rules, forms, _phrases(rules, acceptable), bare, uncorrected)


def _uncorrected(notes: xr.Dataset, rules: Set[str]) -> dict[str, str]:
    """The corrected words that only a rule which is off would credit, each with its correction."""
    found = {}
    corrected = notes.isel(row=notes["action"].values == "corrected")
    for word, meant in zip(corrected["word"].values, corrected["replacement"].values, strict=True):
        if bare(word) != bare(meant) and ("compounds" if " " in meant else "typos") not in rules:
            found[word] = meant
    return found


def _phrases(rules: Set[str], acceptable: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """For a stimulus word or phrase, the others that may stand for it."""
    phrases: dict[str, list[str]] = {}
    for short, full_forms in CONTRACTIONS.items() if "contractions" in rules else ():
        for full in full_forms:
            phrases.setdefault(short, []).append(full)
            phrases.setdefault(full, []).append(short)
    for whole, parts in RESPELLED_COMPOUNDS.items() if "compounds" in rules else ():
        phrases.setdefault(whole, []).append(parts)
        phrases.setdefault(parts, []).append(whole)
    listed = [(target, other) for target, others in acceptable.items() for other in others]
    texts = [text for pair in listed for text in pair]
    # The trials hold a word either as it was typed or as it was corrected.
    for corrected in (False, True) if texts else ():
        words = Transcriber(correct_spelling=corrected).transcribe_many(texts).words
        for target, other in zip(words[::2], words[1::2], strict=True):
            phrases.setdefault(target, []).extend([other] if other else [])
    return phrases
