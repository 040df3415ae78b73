"""Word and keyword scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets.schema.words import WORD_SCORES
from ...datasets.study.design import along_trial
from ...lexicon import DEFAULT_RULES, MisheardError, Transcriber
from ...lexicon.english.morphology import CONTRACTIONS, bare
from ...lexicon.inventory import WORD_BOUNDARY
from ...lexicon.scoring.rules import check_rules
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
        Names from `lexicon.RULES`. Case, punctuation and apostrophes never matter, and each
        response word counts once. Only ``any-order`` and ``compounds`` apply to phonemic input.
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
    scoring = _scoring(texts, trials.attrs, check_rules(rules), acceptable or {})
    scores = np.fromiter(_score_pairs(texts, scoring), _SCORES, len(first))
    names = [name for name in WORD_SCORES if has_keywords or not name.startswith("keywords")]
    return trials.assign({name: ("trial", scores[name][pair_of_trial]) for name in names})


def _texts(trials: xr.Dataset, name: str, chosen: np.ndarray) -> list[str]:
    """A variable at the chosen trials, with "" for what is missing."""
    if name not in trials:
        return [""] * len(chosen)
    values = trials[name].values[chosen]
    return np.where(pd.isna(values), "", values).tolist()


def _score_pairs(texts: Mapping[str, list[str]], scoring: Scoring) -> Iterator[Scores]:
    stimuli = zip(
        texts["stimulus"], texts["stimulus_words"], texts["stimulus_keywords"], strict=True
    )
    responses = zip(texts["response"], texts["response_words"], strict=True)
    for (typed, text, keywords), pairs in groupby(
        zip(stimuli, responses, strict=True), key=itemgetter(0)
    ):
        stimulus = Stimulus(typed, text, keywords, scoring)
        for _, response in pairs:
            yield stimulus.score(*response)


def _scoring(
    texts: Mapping[str, list[str]],
    attrs: Mapping[str, str],
    rules: Set[str],
    acceptable: Mapping[str, Sequence[str]],
) -> Scoring:
    if "phonemic" in attrs:
        return Scoring(rules, forms=None, phrases={}, letters=str)
    sounds: dict[str, str] = {}
    for side in ("stimulus", "response"):
        distinct = dict(zip(texts[f"{side}_words"], texts[f"{side}_phonemes"], strict=True))
        for words, phonemes in distinct.items():
            sounds.update(zip(words.split(), phonemes.split(WORD_BOUNDARY), strict=False))
    forms = WordForms(rules, sounds, non_rhotic=attrs.get("accent") == "non-rhotic")
    return Scoring(rules, forms, _phrases(rules, acceptable), letters=bare)


def _phrases(rules: Set[str], acceptable: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """For a stimulus word or phrase, the others that may stand for it."""
    phrases: dict[str, list[str]] = {}
    for short, full_forms in CONTRACTIONS.items() if "contractions" in rules else ():
        for full in full_forms:
            phrases.setdefault(short, []).append(full)
            phrases.setdefault(full, []).append(short)
    listed = [(target, other) for target, others in acceptable.items() for other in others]
    texts = [text for pair in listed for text in pair]
    # The trials hold a word either as it was typed or as it was corrected.
    for corrected in (False, True) if texts else ():
        words = Transcriber(correct_spelling=corrected).transcribe_many(texts).words
        for target, other in zip(words[::2], words[1::2], strict=True):
            phrases.setdefault(target, []).extend([other] if other else [])
    return phrases
