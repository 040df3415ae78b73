"""Add phonemes, words and keywords to trials."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import MisheardError, transcriber_for
from ...lexicon.english.transcriber import Locate, Transcriptions
from ...lexicon.english.vocabulary import Overrides
from ...lexicon.errors import named
from ...lexicon.inventory import MAX_PHONEMES, WORD_BOUNDARY
from ...lexicon.languages.detection import refuse_other_language
from ...lexicon.languages.inventories import language_named
from ...lexicon.phonemic import PhonemeReader
from ..files.text import FilePath
from ..schema import GROUPS
from ..settings.lexicon_file import read_lexicon

_NOTE_COLUMNS = list(GROUPS["words"].columns)
_HOW_READ = ("language", "transcribed_as", "phonemic", "accent")
# A hyphen parts words, except after one letter: "TWELVE-inch", but "X-RAYED".
_TYPED_WORD = re.compile(r"(?:\w-)?\w[\w'’.]*")


class _Column:
    """The distinct texts of a column, which is all that has to be transcribed."""

    def __init__(self, trials: xr.Dataset, name: str, role: str, locate: Locate) -> None:
        self.codes, distinct = pd.factorize(trials[name].values)
        self.texts: list[str] = distinct.tolist()
        self.weights = np.bincount(self.codes[self.codes >= 0]).tolist()
        self.locate: Locate = lambda text: f"{locate(int(np.argmax(self.codes == text)))}, {role}"

    def by_trial(self, values: Sequence[str]) -> tuple[str, np.ndarray]:
        # A missing text has the code -1, and so is transcribed as a blank one.
        return "trial", np.array([*values, ""], dtype=object)[self.codes]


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
    spoken = language_named(language)
    if spoken and phonemic is not None:
        if isinstance(phonemic, str) and phonemic != "ipa":
            raise MisheardError(
                f"{spoken.name} is written in IPA only. Give {named('phonemic', 'ipa')}."
            )
        phonemic = spoken.symbols if isinstance(phonemic, str) else phonemic
    if phonemic is None:
        if language is None:
            refuse_other_language(stimuli.texts)
        overrides = (
            lexicon
            if lexicon is None or isinstance(lexicon, Mapping)
            else read_lexicon(lexicon, language=language)
        )
        transcriber = transcriber_for(
            language,
            overrides,
            non_rhotic=non_rhotic,
            unheard=unheard,
            correct_spelling=correct_spelling,
            merge=merge,
        )
    elif lexicon or non_rhotic or trials.attrs.get("keywords") == "capitals":
        raise MisheardError(
            f"{named('lexicon')}, {named('non_rhotic')} and {named('keywords', 'capitals')} apply "
            f"to spelled text. Leave them out with {named('phonemic')}."
        )
    else:
        transcriber = PhonemeReader(phonemic, [stimuli.texts, responses.texts], unheard, merge)

    said = transcriber.transcribe_stimuli(stimuli.texts, stimuli.weights, locate=stimuli.locate)
    heard = transcriber.transcribe_many(responses.texts, responses.weights, locate=responses.locate)
    _check_not_empty(stimuli, said)
    symbols = spoken.symbols if spoken else phonemic
    _check_length(stimuli, said, symbols)
    _check_length(responses, heard, symbols)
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

    attrs = {"language": spoken.code, "transcribed_as": spoken.transcribed_as} if spoken else {}
    if phonemic is not None:
        attrs["phonemic"] = phonemic if isinstance(phonemic, str) else "custom"
    elif not spoken:
        attrs["accent"] = "non-rhotic" if non_rhotic else "rhotic"
    notes, sentences = transcriber.notes(), transcriber.summary()
    if merged := ", ".join([merge] if isinstance(merge, str) else merge):
        sentences.append(f"Phonemes merged: {merged}.")
    attrs["notes"] = "\n".join([*trials.attrs.get("notes", "").splitlines(), *sentences])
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


def _check_not_empty(stimuli: _Column, said: Transcriptions) -> None:
    empty = np.flatnonzero(~stimuli.by_trial(said.phonemes)[1].astype(bool))
    if empty.size:
        code = int(stimuli.codes[empty[0]])
        text = [*stimuli.texts, ""][code]
        raise MisheardError(
            f"{stimuli.locate(code)}: The stimulus is empty: {text[:60]!r} gives no phonemes. "
            "Fill it in or delete the row. For another language, give "
            f"{named('language')}, or phonemes with {named('phonemic')}."
        )


def _check_length(
    column: _Column, transcribed: Transcriptions, phonemic: str | Sequence[str] | None
) -> None:
    spaced = not isinstance(phonemic, str) and any(len(symbol) > 1 for symbol in phonemic or ())
    for index, text in enumerate(transcribed.phonemes):
        if len(text) > MAX_PHONEMES:
            words = text.split(WORD_BOUNDARY)
            count = sum(len(word.split() if spaced else word) for word in words)
            if count > MAX_PHONEMES:
                raise MisheardError(
                    f"{column.locate(index)}: The text has {count:,} phonemes, and the limit is "
                    f"{MAX_PHONEMES:,}. Split it into shorter trials."
                )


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
