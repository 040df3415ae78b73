"""A study's distinct texts to phonemes. This needs none of the libraries for tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...lexicon import MisheardError, Transcriber, transcriber_for
from ...lexicon.blocks import Locate
from ...lexicon.english.transcriber import Transcriptions
from ...lexicon.english.vocabulary import Overrides
from ...lexicon.errors import named
from ...lexicon.inventory import MAX_PHONEMES, WORD_BOUNDARY
from ...lexicon.languages.detection import refuse_other_language
from ...lexicon.languages.inventories import language_named
from ...lexicon.languages.transcriber import LanguageTranscriber
from ...lexicon.phonemic import PhonemeReader

if TYPE_CHECKING:
    from ..files.text import FilePath


class Texts(NamedTuple):
    """Distinct texts, how many trials have each, and what names a text's place in an error."""

    texts: list[str]
    weights: list[int]
    locate: Locate


class Transcribed(NamedTuple):
    """The stimuli and the responses, with attributes and sentences that say how they were read."""

    said: Transcriptions
    heard: Transcriptions
    transcriber: Transcriber | LanguageTranscriber | PhonemeReader
    attrs: dict[str, str]
    summary: list[str]


def transcribe_study(
    stimuli: Texts,
    responses: Texts,
    *,
    language: str | None,
    phonemic: str | Sequence[str] | None,
    lexicon: "FilePath | Overrides | None",
    non_rhotic: bool,
    unheard: Iterable[str] | None,
    correct_spelling: bool,
    merge: Iterable[str],
) -> Transcribed:
    """Transcribe the stimuli and then the responses. The options are those of `add_phonemes`."""
    spoken = language_named(language)
    attrs = {"language": spoken.code, "transcribed_as": spoken.transcribed_as} if spoken else {}
    if phonemic is None:
        if language is None:
            refuse_other_language(stimuli.texts)
        if lexicon is not None and not isinstance(lexicon, Mapping):
            from ..settings.lexicon_file import read_lexicon

            lexicon = read_lexicon(lexicon, language=language)
        transcriber = transcriber_for(
            language,
            lexicon,
            non_rhotic=non_rhotic,
            unheard=unheard,
            correct_spelling=correct_spelling,
            merge=merge,
        )
        attrs = attrs or {"accent": "non-rhotic" if non_rhotic else "rhotic"}
    elif lexicon or non_rhotic:
        raise only_for_spelling(named("lexicon" if lexicon else "non_rhotic"))
    else:
        if spoken and isinstance(phonemic, str):
            if phonemic != "ipa":
                raise MisheardError(
                    f"{spoken.name} is written in IPA only. Give {named('phonemic', 'ipa')}."
                )
            phonemic = spoken.symbols
        transcriber = PhonemeReader(phonemic, [stimuli.texts, responses.texts], unheard, merge)
        attrs["phonemic"] = phonemic if isinstance(phonemic, str) else "custom"

    said = transcriber.transcribe_stimuli(stimuli.texts, stimuli.weights, locate=stimuli.locate)
    heard = transcriber.transcribe_many(responses.texts, responses.weights, locate=responses.locate)
    if "" in said.phonemes:
        empty = said.phonemes.index("")
        raise MisheardError(
            f"{stimuli.locate(empty)}: The stimulus is empty: {stimuli.texts[empty][:60]!r} gives "
            "no phonemes. Fill it in or delete the row. For another language, give "
            f"{named('language')}, or phonemes with {named('phonemic')}."
        )
    symbols = spoken.symbols if spoken else phonemic
    spaced = not isinstance(symbols, str) and any(len(symbol) > 1 for symbol in symbols or ())
    _check_length(said, stimuli.locate, spaced)
    _check_length(heard, responses.locate, spaced)

    summary = transcriber.summary()
    if merged := ", ".join([merge] if isinstance(merge, str) else merge):
        summary.append(f"Phonemes merged: {merged}.")
    return Transcribed(said, heard, transcriber, attrs, summary)


def only_for_spelling(option: str) -> MisheardError:
    return MisheardError(
        f"Options such as {option} apply to spelled text. Leave them out with {named('phonemic')}."
    )


def _check_length(transcribed: Transcriptions, locate: Locate, spaced: bool) -> None:
    for index, text in enumerate(transcribed.phonemes):
        if len(text) > MAX_PHONEMES:
            words = text.split(WORD_BOUNDARY)
            count = sum(len(word.split() if spaced else word) for word in words)
            if count > MAX_PHONEMES:
                raise MisheardError(
                    f"{locate(index)}: The text has {count:,} phonemes, and the limit is "
                    f"{MAX_PHONEMES:,}. Split it into shorter trials."
                )
