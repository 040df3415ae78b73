"""Word and keyword scores."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import groupby, repeat

import numpy as np
import pandas as pd
import xarray as xr
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from ..lexicon import DEFAULT_RULES, Transcriber
from ..lexicon.inventory import WORD_BOUNDARY
from ..lexicon.morphology import bare
from ..lexicon.rules import check_rules
from .word_forms import WordForms
from .word_matching import Stimulus, contraction_phrases, reread_numerals, spoil_numerals

_SCORES = ["words_correct", "keywords_correct", "word_error_rate", "token_sort_ratio"]
_DIGIT = re.compile("[0-9]")


def score_words(
    trials: xr.Dataset,
    *,
    rules: Iterable[str] = DEFAULT_RULES,
    acceptable: Mapping[str, Sequence[str]] | None = None,
) -> xr.Dataset:
    """Add each trial's word scores, which are NaN where the response is missing.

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
    >>> from misheard.datasets.transcription import add_phonemes
    >>> texts = {"stimulus": ["Their two dogs ran."], "response": ["there 2 dog"]}
    >>> trials = add_phonemes(xr.Dataset({name: ("trial", text) for name, text in texts.items()}))
    >>> score_words(trials).words_correct.item()
    2
    >>> score_words(trials, rules=[*DEFAULT_RULES, "plural"]).words_correct.item()
    3
    """
    rules = check_rules(rules)
    has_keywords = "stimulus_keywords" in trials
    stimulus, _ = pd.factorize(trials["stimulus"].values)
    mask, masks = (
        pd.factorize(trials["stimulus_keywords"].values)
        if has_keywords
        else (np.zeros_like(stimulus), np.array([""], dtype=object))
    )
    response, responses = pd.factorize(trials["response"].values)

    # Each distinct pair is scored once, in an order that keeps a stimulus's pairs together.
    pair = (stimulus * len(masks) + mask) * (len(responses) + 1) + response + 1
    _, first, pair_of_trial = np.unique(pair, return_index=True, return_inverse=True)
    answered = response[first] >= 0
    scores = np.full((len(first), len(_SCORES)), np.nan)
    if answered.any():
        scores[answered] = _score_pairs(trials.isel(trial=first[answered]), rules, acceptable or {})

    added = dict(zip(_SCORES, scores[pair_of_trial].T, strict=True))
    texts = trials["stimulus_words"].values[first]
    added["words"] = np.array([text.count(" ") + 1 for text in texts], dtype=int)[pair_of_trial]
    added["keywords"] = np.array([text.count("1") for text in masks], dtype=int)[mask]
    if answered.all():
        added |= {name: added[name].astype(int) for name in _SCORES[:2]}
    wanted = [name for name in added if has_keywords or not name.startswith("keywords")]
    return trials.assign({name: ("trial", added[name]) for name in wanted})


def _score_pairs(
    pairs: xr.Dataset, rules: Set[str], acceptable: Mapping[str, Sequence[str]]
) -> np.ndarray:
    is_spelled = "phonemic" not in pairs.attrs
    letters = bare if is_spelled else str
    forms = (
        WordForms(rules, _sounds(pairs), pairs.attrs.get("accent") == "non-rhotic")
        if is_spelled
        else None
    )
    phrases = _phrases(rules, acceptable) if is_spelled else {}
    masks = pairs["stimulus_keywords"].values if "stimulus_keywords" in pairs else repeat("")
    names = ["stimulus", "stimulus_words", "response", "response_words"]
    scores = np.empty((pairs.sizes["trial"], len(_SCORES)))
    rows = enumerate(zip(masks, *(pairs[name].values for name in names), strict=False))
    for (mask, typed_stimulus, text), group in groupby(rows, key=lambda row: row[1][:3]):
        stimulus = Stimulus(text, mask, rules, forms, phrases, letters)
        said = letters(text).split()
        said_sorted = " ".join(sorted(said))
        for index, (_, _, _, typed, response) in group:
            heard = letters(response).split()
            error_rate = Levenshtein.distance(said, heard) / len(said)
            ratio = fuzz.ratio(said_sorted, " ".join(sorted(heard)))
            if is_spelled and _DIGIT.search(typed):
                response = (
                    reread_numerals(response, typed, said)
                    if "digits" in rules
                    else spoil_numerals(response, typed, typed_stimulus)
                )
            scores[index] = (*stimulus.score(response), error_rate, ratio)
    return scores


def _sounds(pairs: xr.Dataset) -> dict[str, str]:
    """Each word's phonemes."""
    sounds: dict[str, str] = {}
    for side in ("stimulus", "response"):
        texts = dict(
            zip(pairs[f"{side}_words"].values, pairs[f"{side}_phonemes"].values, strict=True)
        )
        for words, phonemes in texts.items():
            sounds.update(zip(words.split(), phonemes.split(WORD_BOUNDARY), strict=False))
    return sounds


def _phrases(rules: Set[str], acceptable: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    phrases = contraction_phrases() if "contractions" in rules else {}
    listed = [(target, other) for target, others in acceptable.items() for other in others]
    texts = [text for pair in listed for text in pair]
    # The trials hold a word either as it was typed or as it was corrected.
    for corrected in (False, True) if texts else ():
        words = Transcriber(correct_spelling=corrected).transcribe_many(texts).words
        for target, other in zip(words[::2], words[1::2], strict=True):
            phrases.setdefault(target, []).extend([other] if other else [])
    return phrases
