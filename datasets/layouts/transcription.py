"""Add phonemes, words and keywords to trials."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import MisheardError
from ...lexicon.blocks import Locate
from ...lexicon.english.transcriber import Transcriptions
from ...lexicon.english.vocabulary import Overrides
from ...lexicon.errors import named
from ..files.text import FilePath
from ..schema import GROUPS
from .texts import Texts, only_for_spelling, transcribe_study

_NOTE_COLUMNS = list(GROUPS["words"].columns)
_HOW_READ = ("language", "transcribed_as", "phonemic", "accent")
# A hyphen parts words, except after one letter: "TWELVE-inch", but "X-RAYED".
_TYPED_WORD = re.compile(r"(?:\w-)?\w[\w'’.]*")


class _Column:
    """The distinct texts of a column, which is all that has to be transcribed."""

    def __init__(self, trials: xr.Dataset, name: str, role: str, locate: Locate) -> None:
        self.codes, distinct = pd.factorize(trials[name].values, use_na_sentinel=False)
        # A missing text is transcribed as a blank one.
        self.texts: list[str] = np.where(pd.isna(distinct), "", distinct).tolist()
        self.weights = np.bincount(self.codes).tolist()
        self.locate: Locate = lambda text: f"{locate(int(np.argmax(self.codes == text)))}, {role}"

    def by_trial(self, values: Sequence[str]) -> tuple[str, np.ndarray]:
        return "trial", np.array(values, dtype=object)[self.codes]


def add_phonemes(
    trials: xr.Dataset,
    *,
    language: str | None = None,
    phonemic: str | Sequence[str] | None = None,
    lexicon: FilePath | Overrides | None = None,
    non_rhotic: bool = False,
    unheard: Iterable[str] | None = None,
    correct_spelling: bool = True,
    merge: Iterable[str] = (),
    locate: Locate = lambda trial: f"Trial {trial + 1}",
) -> xr.Dataset:
    """Transcribe the stimuli and responses, as `read_trials` does last.

    A response is read in the light of all the stimuli, never of its own, so true pairs have no
    advantage over random ones.

    Parameters
    ----------
    trials
        With the texts ``stimulus`` and ``response``.
    language
        A code from `lexicon.LANGUAGES`, such as ``"en-GB"`` or ``"es"``, whose phonemes are in IPA.
        By default American English, and stimuli that are plainly not English are refused;
        ``"en-US"`` reads any text as English.
    phonemic
        The alphabet of texts that are phonemes already, as for `lexicon.parse_phonemes`.
    lexicon
        A file for `read_lexicon`, or what that returned.
    non_rhotic
        Drop /r/ where no vowel follows it.
    correct_spelling
        Mend typos in the responses before transcribing them. A stimulus is never respelled.
    merge
        Classes of phonemes to treat as one, as for `lexicon.Transcriber`.
    unheard
        What subjects type for a word that they did not catch.
    locate
        Names the place of a trial, given its index, in an error.

    Examples
    --------
    >>> texts = {"stimulus": ("trial", ["A few."]), "response": ("trial", ["xx view"])}
    >>> trials = add_phonemes(xr.Dataset(texts))
    >>> trials.stimulus_phonemes.item(), trials.response_phonemes.item()
    ('x#fY', 'vY')
    """
    stimuli = _Column(trials, "stimulus", "stimulus", locate)
    responses = _Column(trials, "response", "response", locate)
    trials = trials.drop_dims("note", errors="ignore")
    trials.attrs = {k: v for k, v in trials.attrs.items() if k not in _HOW_READ}
    if phonemic is not None and trials.attrs.get("keywords") == "capitals":
        raise only_for_spelling(named("keywords", "capitals"))
    done = transcribe_study(
        Texts(stimuli.texts, stimuli.weights, stimuli.locate),
        Texts(responses.texts, responses.weights, responses.locate),
        language=language,
        phonemic=phonemic,
        lexicon=lexicon,
        non_rhotic=non_rhotic,
        unheard=unheard,
        correct_spelling=correct_spelling,
        merge=merge,
    )
    said, heard, transcriber = done.said, done.heard, done.transcriber
    trials = trials.assign(
        stimulus_phonemes=stimuli.by_trial(said.phonemes),
        stimulus_stress=stimuli.by_trial(said.stress),
        stimulus_words=stimuli.by_trial(said.words),
        response_phonemes=responses.by_trial(heard.phonemes),
        response_words=responses.by_trial(heard.words),
    )
    if "keywords" in trials.attrs:
        masks = _keyword_masks(trials, transcriber.transcribe_many, locate)
        trials["stimulus_keywords"] = "trial", masks

    notes, earlier = transcriber.notes(), trials.attrs.get("notes", "").splitlines()
    attrs = done.attrs | {"notes": "\n".join([*earlier, *done.summary])}
    # As coordinates, the notes are left alone by `trials.where`.
    for position, name in enumerate(_NOTE_COLUMNS):
        kind = np.int64 if name == "count" else object
        column = np.array([note[position] for note in notes], dtype=kind)
        trials.coords[f"note_{name}"] = "note", column
    return trials.assign_attrs(attrs)


def word_notes(trials: xr.Dataset) -> xr.Dataset:
    """The rows of words.csv: every word that was not simply looked up.

    Examples
    --------
    >>> texts = {"stimulus": ("trial", ["Don't."]), "response": ("trial", ["dont"])}
    >>> notes = word_notes(add_phonemes(xr.Dataset(texts)))
    >>> notes.word.item(), notes.action.item(), notes.replacement.item()
    ('dont', 'corrected', "don't")
    """
    rows = trials.sizes.get("note", 0)
    columns = {
        name: np.zeros(rows, int) if name == "count" else np.full(rows, "", object)
        for name in _NOTE_COLUMNS
    }
    columns |= {
        name: trials[f"note_{name}"].values for name in columns if f"note_{name}" in trials.coords
    }
    return xr.Dataset({name: ("row", values) for name, values in columns.items()})


def _keyword_masks(
    trials: xr.Dataset, convert: Callable[..., Transcriptions], locate: Locate
) -> np.ndarray:
    """For each trial, a "1" for every stimulus word that is a keyword and a "0" for the others."""
    in_capitals = trials.attrs["keywords"] == "capitals"
    column = _Column(trials, "stimulus" if in_capitals else "keyword_text", "keywords", locate)
    lists = [_capitals(text) for text in column.texts] if in_capitals else column.texts
    keywords = convert(lists, [0] * len(lists), locate=column.locate).words
    if not any(keywords):
        raise MisheardError(
            "No stimulus has a keyword. Write keywords in capitals and give "
            f"{named('keywords', 'capitals')}, or list them in a column and give its name."
        )
    pairs = list(zip(trials["stimulus_words"].values, column.by_trial(keywords)[1], strict=True))
    masks: dict[tuple[str, str], str] = {}
    for trial, pair in enumerate(pairs):
        if pair not in masks:
            masks[pair] = _mask(*pair, place=partial(locate, trial))
    return np.array([masks[pair] for pair in pairs], dtype=object)


def _capitals(stimulus: str) -> str:
    """The words in capitals, "JOHN's" among them. "I" and an opening "A" are capitals anyway."""
    if stimulus.isupper():
        return stimulus
    words = _TYPED_WORD.findall(stimulus.lstrip().removeprefix("A "))
    return " ".join(word for word in words if _is_in_capitals(word))


def _is_in_capitals(word: str) -> bool:
    stem = re.sub(r"(?<=\w\w)['’]?s\.*$", "", word)
    return stem.isupper() and stem.rstrip(".") != "I"


def _mask(stimulus: str, keywords: str, place: Callable[[], str]) -> str:
    words: list[str | None] = [word.rstrip(".") for word in stimulus.split()]
    for keyword in [word.rstrip(".") for word in keywords.split()]:
        if keyword not in words:
            raise MisheardError(
                f"{place()}: The keyword {keyword!r} is not in the stimulus {stimulus[:80]!r}, or "
                "not as often as it is listed. Spell it as the stimulus does."
            )
        words[words.index(keyword)] = None
    return "".join(["1" if word is None else "0" for word in words])
