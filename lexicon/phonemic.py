"""Stimuli and responses that are phonemes already."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from .alphabets import parse_phonemes, read_words
from .english.notes import WordNote
from .english.transcriber import Transcriptions
from .english.typed.tokens import UNHEARD
from .errors import MisheardError, named
from .inventory import WORD_BOUNDARY
from .mergers import merging
from .narrow import Fold, Folded, british_vowels

_REDUCED = re.compile(r"(?<=\b[AI]H)0", re.IGNORECASE)


class PhonemeReader:
    """As `Transcriber`, for phonemes. `columns` are all the stimuli and all the responses.

    Where a symbol may stand for two phonemes, as a flap may for /t/ or /d/, a response word is
    read as a word of the study's stimuli, if it can be.
    """

    def __init__(
        self,
        alphabet: str | Sequence[str],
        columns: Sequence[Sequence[str]],
        unheard: Iterable[str] | None = None,
        merge: Iterable[str] = (),
    ) -> None:
        self._alphabet, self._merge = alphabet, merging(merge)
        if self._merge and not isinstance(alphabet, str):
            raise MisheardError(
                f"{named('merge')} is for English phonemes. With your own symbols, write one "
                "symbol for the whole class."
            )
        self._marks = _marks_pattern(UNHEARD if unheard is None else unheard, alphabet)
        texts = (text for column in columns for text in column)
        self._vowels = tuple(british_vowels(texts).items()) if alphabet == "ipa" else ()
        # If one column has no digits, its reduced vowels would all be scored as errors.
        self._drops_digits = alphabet == "arpabet" and any(map(_lacks_digits, columns))
        self._expected: dict[str, str] = {}
        self._folds: Counter[Fold] = Counter()
        self._examples: dict[Fold, str] = {}

    def transcribe_stimuli(
        self, texts: Sequence[str], weights: Sequence[int], *, locate: Callable[[int], str]
    ) -> Transcriptions:
        read = self._read(texts, weights, locate)
        words = sorted({word.readings for text in read for word in text})
        self._expected = {readings[0]: readings[0] for readings in words if len(readings) == 1}
        for readings in words:
            settled = self._as_expected(Folded(readings, ()))
            for reading in readings:
                self._expected.setdefault(reading, settled)
        return self._written([list(map(self._as_expected, text)) for text in read])

    def transcribe_many(
        self, texts: Sequence[str], weights: Sequence[int], *, locate: Callable[[int], str]
    ) -> Transcriptions:
        read = self._read(texts, weights, locate)
        return self._written([list(map(self._as_expected, text)) for text in read])

    def notes(self) -> list[WordNote]:
        """A row of words.csv for each symbol that was folded."""
        return [
            WordNote(symbol, "folded", meant, "", count, f"as in {self._examples[symbol, meant]}")
            for (symbol, meant), count in sorted(self._folds.items(), key=lambda x: (-x[1], x[0]))
            if count
        ]

    def summary(self) -> list[str]:
        count = len(self.notes())
        return [f"Symbols folded into phonemes or dropped: {count:,}."] if count else []

    def _as_expected(self, word: Folded) -> str:
        for reading in word.readings:
            if reading in self._expected:
                return self._expected[reading]
        return word.readings[0]

    def _read(
        self, texts: Sequence[str], weights: Sequence[int], locate: Callable[[int], str]
    ) -> list[list[Folded]]:
        read: list[list[Folded]] = []
        try:
            for text, weight in zip(texts, weights, strict=True):
                words, folds = self._read_one(text)
                read.append(words)
                for fold in folds:
                    self._folds[fold] += weight
                    self._examples.setdefault(fold, text[:60])
        except MisheardError as error:
            raise MisheardError(f"{locate(len(read))}: {error}") from None
        return read

    def _read_one(self, text: str) -> tuple[list[Folded], list[Fold]]:
        folds: list[Fold] = [(mark, "") for mark in self._marks.findall(text)]
        if folds:
            text = self._marks.sub(
                f" {WORD_BOUNDARY} " if self._alphabet == "arpabet" else "", text
            )
        if not isinstance(self._alphabet, str):
            words = parse_phonemes(text, self._alphabet).split(WORD_BOUNDARY)
            return [Folded((word,), ()) for word in words if word], folds
        if self._drops_digits:
            folds += [("AH0 and IH0", "AH and IH")] * len(_REDUCED.findall(text))
            text = _REDUCED.sub("", text)
        found = read_words(text, self._alphabet, self._vowels)
        folds += [fold for word in found for fold in word.folds]
        return [word for word in found if word.readings[0]], folds

    def _written(self, texts: list[list[str]]) -> Transcriptions:
        phonemes = [WORD_BOUNDARY.join(words).translate(self._merge) for words in texts]
        words = [text.replace(" ", "").replace(WORD_BOUNDARY, " ") for text in phonemes]
        return Transcriptions(phonemes, [""] * len(texts), words)


def _lacks_digits(texts: Sequence[str]) -> bool:
    text = " ".join(texts).upper()
    return bool(re.search(r"\b[AI]H\b", text)) and not re.search(r"[012]|\b[AI]X\b", text)


def _marks_pattern(unheard: Iterable[str], alphabet: str | Sequence[str]) -> re.Pattern[str]:
    """The marks for unheard words, each standing alone. One that may be a phoneme is no mark."""
    symbols = (
        "x" if alphabet == "dectalk" else "" if isinstance(alphabet, str) else "".join(alphabet)
    )
    patterns = []
    for mark in [unheard] if isinstance(unheard, str) else unheard:
        if len(set(mark)) != 1:
            patterns.append(re.escape(mark))
        elif mark[0] not in symbols:
            patterns.append(f"{re.escape(mark[0])}+")
        elif alphabet == "dectalk":
            patterns.append("xx+")
    either = "|".join(filter(None, patterns)) or "(?!)"
    return re.compile(rf"(?<![^\s#])(?:{either})(?![^\s#])", re.IGNORECASE)
