"""Text to the phonemes of a language, in IPA."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from rapidfuzz.distance import Levenshtein

from ..alphabets import convert
from ..blocks import Locate, blocks, by_number
from ..english.notes import WordNote, script_warning, tally
from ..english.transcriber import Transcriber, Transcriptions
from ..english.typed.tokens import UNHEARD
from ..english.vocabulary import OTHER_SCRIPT, Override, Overrides
from ..errors import MisheardError, named
from ..inventory import WORD_BOUNDARY
from ..mergers import merged_classes
from .inventories import Language, language_named
from .speech import Sound, Speaker, read_sound, write_sound
from .typed import Numerals, Splitter, Words, in_latin_script


class LanguageTranscriber:
    """As `Transcriber`, for a language other than English, whose spelling is never corrected.

    Phonemes have a space between them, and words a ``#``. The pronunciations among the
    `overrides` are in IPA.
    """

    def __init__(
        self,
        language: Language,
        overrides: Overrides | None = None,
        *,
        unheard: Iterable[str] | None = None,
        merge: Iterable[str] = (),
    ) -> None:
        self.language = language
        self._speaker = Speaker(language)
        self._overrides = {k: v for k, v in (overrides or {}).items() if isinstance(k, str)}
        self._merged = merged_classes(merge, self._phoneme, "in the language's IPA")
        marks = [unheard] if isinstance(unheard, str) else UNHEARD if unheard is None else unheard
        self._splitter = Splitter(marks)
        self._numerals = Numerals(language)
        self._elided: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._sound = cache(self._sound_of)
        self._is_silent = cache(self._why_silent)

    def transcribe_many(
        self,
        texts: Sequence[str],
        weights: Sequence[int] | None = None,
        *,
        stress: bool = False,
        locate: Locate = by_number,
    ) -> Transcriptions:
        """As `Transcriber.transcribe_many`."""
        result = Transcriptions([], [], [])
        for index, text in enumerate(texts):
            try:
                tokens = self._splitter.split(text)
            except MisheardError as error:
                raise MisheardError(f"{locate(index)}: {error}") from None
            for token in tokens:
                self._counts[token] += 1 if weights is None else weights[index]
            words = self._words(tokens)
            self._append(result, words, list(map(self._sound, words)), stress)
        return result

    def transcribe_stimuli(
        self,
        texts: Sequence[str],
        weights: Sequence[int] | None = None,
        *,
        locate: Locate = by_number,
    ) -> Transcriptions:
        """As `Transcriber.transcribe_stimuli`. They settle the numerals and lost apostrophes."""
        result = self.transcribe_many(texts, weights, stress=True, locate=locate)
        stimuli = [text.split() for text in result.words]
        self._numerals.learn(stimuli)
        self._elided = {word for words in stimuli for word in words if "'" in word}
        return result

    def transcribe_lines(
        self,
        lines: Iterable[str],
        *,
        alphabet: str = "ipa",
        stress: bool = False,
        locate: Locate = by_number,
    ) -> Iterator[str]:
        """As `Transcriber.transcribe_lines`, in IPA."""
        if alphabet != "ipa":
            raise MisheardError(
                f"{self.language.name} is written in IPA only. Leave out {named('alphabet')}."
            )
        start = 0
        for block in blocks(lines):
            said = self.transcribe_many(block, stress=stress, locate=lambda x: locate(start + x))  # noqa: B023
            for phonemes, digits in zip(said.phonemes, map(iter, said.stress), strict=True):
                words = map(str.split, phonemes.split(WORD_BOUNDARY))
                yield " ".join(write_sound(x, "".join(islice(digits, len(x)))) for x in words)
            start += len(block)

    def notes(self) -> list[WordNote]:
        """The rows of words.csv, for all the texts so far."""
        notes = [self._note(token, count) for token, count in self._counts.items() if count]
        return sorted(filter(None, notes), key=lambda x: (x.action, -x.occurrences, x.word))

    def summary(self) -> list[str]:
        """Sentences that name the language, and say which words need checking."""
        notes = self.notes()
        source = f"Transcriptions are {self.language.transcribed_as}."
        loans = [note.word for note in notes if note.action == "borrowed"]
        borrowed = (
            f"eSpeak NG said some words as in another language ({len(loans):,} distinct), and they "
            f"were given the nearest phonemes of this one: {', '.join(loans[:5])}."
        )
        others = [tally(notes), borrowed if loans else "", script_warning(notes)]
        return [source, *filter(None, others)]

    def _words(self, tokens: Words) -> list[str]:
        words: list[str] = []
        for token, following in zip(tokens, (*tokens[1:], ""), strict=False):
            override = self._overrides.get(token, Override())
            if override.replacement != "":
                words += (override.replacement or "").split()
            elif override.pronunciation:
                words.append(token)
            elif token[0] in "0123456789":
                words += self._numerals.read(token, following)
            elif words and f"{words[-1]}'{token}" in self._elided:
                words[-1] += f"'{token}"
            elif not self._is_silent(token):
                words.append(token)
        return words

    def _why_silent(self, token: str) -> str:
        if self._splitter.is_mark(token):
            return "a mark for unheard words"
        if not in_latin_script(token):
            return OTHER_SCRIPT
        return "" if self._sound(token).phonemes else "it has no sound"

    def _sound_of(self, word: str, american: str = "") -> Sound:
        """Of a homograph's readings, the one most like the `american` that its context chose."""
        given = self._overrides.get(word, Override()).pronunciation
        sound, *others = (
            [read_sound(given, self.language)] if given else self._speaker.readings(word)
        )
        if others and american:
            wanted = convert(american, "ipa")
            sound = min(
                [sound, *others],
                key=lambda x: Levenshtein.distance(wanted, "".join(x.phonemes).replace("ː", "")),
            )
        return sound._replace(phonemes=tuple(self._merged.get(x, x) for x in sound.phonemes))

    def _phoneme(self, ipa: str) -> str:
        return " ".join(read_sound(ipa, self.language).phonemes)

    def _note(self, token: str, count: int) -> WordNote | None:
        if override := self._overrides.get(token):
            action = "dropped" if override.replacement is None else "overridden"
            return WordNote(token, action, override[0] or "", override.pronunciation, count, "")
        if token[0] in "0123456789":
            return None
        if reason := self._is_silent(token):
            return WordNote(token, "dropped", "", "", count, reason)
        if source := self._sound(token).borrowed_from:
            comment = f"said as in the language {source}"
            return WordNote(token, "borrowed", "", self._written(token), count, comment)
        return None

    def _written(self, word: str) -> str:
        return write_sound(*self._sound(word)[:2], separator=" ")

    @staticmethod
    def _append(result: Transcriptions, words: list[str], said: list[Sound], stress: bool) -> None:
        kept = [(word, sound) for word, sound in zip(words, said, strict=True) if sound.phonemes]
        result.phonemes.append(WORD_BOUNDARY.join([" ".join(x.phonemes) for _, x in kept]))
        result.stress.append("".join([x.stress for _, x in kept]) if stress else "")
        result.words.append(" ".join([word for word, _ in kept]))


class AccentTranscriber(LanguageTranscriber):
    """Another accent of English. Typed text is read as by `Transcriber`, and only said anew."""

    def __init__(
        self,
        language: Language,
        overrides: Overrides | None = None,
        *,
        unheard: Iterable[str] | None = None,
        correct_spelling: bool = True,
        merge: Iterable[str] = (),
    ) -> None:
        super().__init__(language, overrides, merge=merge)
        spellings: Overrides = {k: Override(v.replacement) for k, v in self._overrides.items()}
        self._american = Transcriber(spellings, unheard=unheard, correct_spelling=correct_spelling)

    def transcribe_many(
        self,
        texts: Sequence[str],
        weights: Sequence[int] | None = None,
        *,
        stress: bool = False,
        locate: Locate = by_number,
    ) -> Transcriptions:
        return self._anew(self._american.transcribe_many(texts, weights, locate=locate), stress)

    def transcribe_stimuli(
        self,
        texts: Sequence[str],
        weights: Sequence[int] | None = None,
        *,
        locate: Locate = by_number,
    ) -> Transcriptions:
        return self._anew(self._american.transcribe_stimuli(texts, weights, locate=locate), True)

    def notes(self) -> list[WordNote]:
        notes = []
        for note in self._american.notes():
            given = self._overrides.get(note.word, Override()).pronunciation
            is_shown = note.action == "predicted" and not note.replacement
            if not note.sentence and note.action != "reread":
                shown = self._written(note.word) if is_shown else given
                notes.append(note._replace(pronunciation=shown))
        return notes

    def _anew(self, american: Transcriptions, stress: bool) -> Transcriptions:
        result = Transcriptions([], [], [])
        for text, phonemes in zip(american.words, american.phonemes, strict=True):
            words = text.split()
            said = list(map(self._sound, words, phonemes.split(WORD_BOUNDARY)))
            self._append(result, words, said, stress)
        return result


def transcriber_for(
    language: str | None,
    overrides: Overrides | None = None,
    *,
    non_rhotic: bool = False,
    correct_spelling: bool = True,
    **options: Any,
) -> Transcriber | LanguageTranscriber:
    """A transcriber for one of `LANGUAGES`, or `Transcriber` for None or ``"en-US"``.

    The other arguments are those of `Transcriber`.

    Examples
    --------
    >>> transcriber_for("es").transcribe_many(["2 chicos"])
    Transcriptions(phonemes=['d o s#tʃ i k o s'], stress=[''], words=['dos chicos'])
    """
    found = language_named(language)
    if found is None:
        return Transcriber(
            overrides, non_rhotic=non_rhotic, correct_spelling=correct_spelling, **options
        )
    if found.is_english:
        return AccentTranscriber(found, overrides, correct_spelling=correct_spelling, **options)
    if non_rhotic:
        raise MisheardError(f"{named('non_rhotic')} is for English. Leave it out for {found.name}.")
    return LanguageTranscriber(found, overrides, **options)
