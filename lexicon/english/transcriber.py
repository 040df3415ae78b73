"""Text to phonemes."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ..alphabets import check_alphabet, convert
from ..conventions import drop_r, from_arpabet, starts_with_vowel, stress_of
from ..errors import MisheardError
from ..inventory import WORD_BOUNDARY
from .homographs import HOMOGRAPHS, reading
from .notes import WordNote, script_warning, tally, word_notes
from .tokens import UNHEARD, Tokenizer, Tokens
from .vocabulary import Override, Vocabulary

# Texts are tokenised this many at a time, which bounds the memory that tokens take.
_BLOCK = 50_000
_BLOCK_CHARACTERS = 4_000_000


_from_arpabet = lru_cache(maxsize=2**16)(from_arpabet)
_stress_of = lru_cache(maxsize=2**16)(stress_of)
_drop_r = lru_cache(maxsize=2**16)(drop_r)


Locate = Callable[[int], str]


def _by_number(index: int) -> str:
    return f"Text {index + 1}"


class Transcriptions(NamedTuple):
    """For each text: DECtalk with ``#`` between words, its stress digits, and its words."""

    phonemes: list[str]
    stress: list[str]
    words: list[str]


class Transcriber:
    """Transcribes texts, and keeps a note of every word that it did not simply look up.

    Parameters
    ----------
    overrides
        Spellings and pronunciations that come before all others, from `datasets.read_lexicon`.
    non_rhotic
        Drop /r/ where no vowel follows.
    unheard
        The marks for unheard words, which add no phonemes; by default `UNHEARD`. A mark that
        repeats one character also stands for longer runs. One in square brackets also stands
        for other brackets and asterisks, and may have more words before the closing one.
    correct_spelling
        Correct unknown words where that is unambiguous.

    Examples
    --------
    >>> transcriber = Transcriber()
    >>> transcriber.transcribe_many(["DONT xxx go"], stress=True)
    Transcriptions(phonemes=['dont#go'], stress=['111111'], words=["don't go"])
    >>> [(note.word, note.action) for note in transcriber.notes()]
    [('dont', 'corrected'), ('xxx', 'dropped')]
    """

    def __init__(
        self,
        overrides: Mapping[str, Override] | None = None,
        *,
        non_rhotic: bool = False,
        unheard: Iterable[str] | None = None,
        correct_spelling: bool = True,
    ) -> None:
        marks = [unheard] if isinstance(unheard, str) else UNHEARD if unheard is None else unheard
        self._tokenizer = Tokenizer(marks)
        self._vocabulary = Vocabulary(overrides or {}, self._tokenizer.is_mark, correct_spelling)
        self._non_rhotic = non_rhotic
        self._counts: Counter[str] = Counter()
        # The phonemes of each token whose neighbours make no difference to it.
        self._phonemes: dict[str, str] = {}

    def transcribe_many(
        self,
        texts: Sequence[str],
        weights: Sequence[int] | None = None,
        *,
        stress: bool = False,
        locate: Locate = _by_number,
    ) -> Transcriptions:
        """Transcribe texts, predicting their unknown words together.

        `weights` says how often each text counts in the notes. With `stress`, each phoneme gets
        the stress of its syllable as a digit. `locate` names a text, by its index, in an error.
        """
        result, entries = Transcriptions([], [], []), self._vocabulary.entries
        for tokens in self._read(texts, [1] * len(texts) if weights is None else weights, locate):
            phonemes, digits = self._say(tokens, stress)
            result.phonemes.append(phonemes)
            result.stress.append(digits)
            result.words.append(" ".join([w for token in tokens for w in entries[token].words]))
        return result

    def transcribe_lines(
        self,
        lines: Iterable[str],
        *,
        alphabet: str = "dectalk",
        stress: bool = False,
        locate: Locate = _by_number,
    ) -> Iterator[str]:
        """Yield a transcription for each line, written as `transcribe` writes it.

        Lines are taken a block at a time, so a corpus need not fit in memory.
        """
        check_alphabet(alphabet)
        start = 0
        for block in _blocks(lines):
            counts = Counter(block)
            texts = list(counts)

            def place(text: int) -> str:
                return locate(start + block.index(texts[text]))  # noqa: B023

            said = (
                self._say(tokens, stress) for tokens in self._read(texts, [*counts.values()], place)
            )
            written = {
                text: convert(phonemes, alphabet, stress=digits)
                for text, (phonemes, digits) in zip(texts, said, strict=True)
            }
            yield from map(written.__getitem__, block)
            start += len(block)

    def settle_homographs(self, texts: Sequence[str], *, locate: Locate = _by_number) -> None:
        """From now on, say each homograph of these texts as most of its contexts there suggest.

        A study settles them on all its stimuli. The same word then has the same phonemes in
        every stimulus and response, however they are paired.
        """
        votes: Counter[tuple[str, str]] = Counter()
        for tokens in self._read(texts, [0] * len(texts), locate):
            words, _ = self._vocabulary.in_context(tokens)
            votes.update((w, reading(words, i)) for i, w in enumerate(words) if w in HOMOGRAPHS)
        for word, _ in votes:
            usual, other = HOMOGRAPHS[word][:2]
            self._vocabulary.settled[word] = (
                other if votes[word, other] > votes[word, usual] else usual
            )

    def notes(self) -> list[WordNote]:
        """The rows of words.csv, for all the texts so far."""
        return word_notes(self._vocabulary, self._counts)

    def summary(self) -> list[str]:
        """Sentences that name the accent, and say what was done besides looking words up."""
        without_r = ", without /r/ where no vowel follows" if self._non_rhotic else ""
        accent, notes = (
            f"Transcriptions are General American citation forms{without_r}.",
            self.notes(),
        )
        return list(filter(None, [accent, tally(notes), script_warning(notes)]))

    def _read(
        self, texts: Sequence[str], weights: Sequence[int], locate: Locate
    ) -> Iterator[Tokens]:
        """Each text's tokens, once they have been counted and the vocabulary knows them."""
        for start in range(0, len(texts), _BLOCK):
            block: list[Tokens] = []
            by_weight: defaultdict[int, list[Tokens]] = defaultdict(list)
            for index in range(start, min(start + _BLOCK, len(texts))):
                try:
                    block.append(self._tokenizer.split(texts[index]))
                except MisheardError as error:
                    raise MisheardError(f"{locate(index)}: {error}") from None
                by_weight[weights[index]].append(block[-1])
            counts: dict[str, int] = {}
            for weight, alike in by_weight.items():
                for token, count in Counter(chain.from_iterable(alike)).items():
                    counts[token] = counts.get(token, 0) + weight * count
            self._learn([token for token in counts if token not in self._counts])
            self._counts.update(counts)
            yield from block

    def _learn(self, tokens: list[str]) -> None:
        self._vocabulary.add(tokens)
        for token in () if self._non_rhotic else tokens:
            words, arpabet, _, _ = self._vocabulary.entries[token]
            if len(words) == 1 and words[0] not in HOMOGRAPHS:
                self._phonemes[token] = from_arpabet(arpabet[0])

    def _say(self, tokens: Tokens, with_stress: bool) -> tuple[str, str]:
        """A text's phonemes and, if asked for, its stress."""
        if not with_stress:
            try:
                return WORD_BOUNDARY.join(map(self._phonemes.__getitem__, tokens)), ""
            except KeyError:
                pass  # Some token depends on its neighbours.
        _, arpabet = self._vocabulary.in_context(tokens)
        phonemes = list(map(_from_arpabet, arpabet))
        stress = list(map(_stress_of, arpabet)) if with_stress or self._non_rhotic else []
        if self._non_rhotic and phonemes:
            linked = [*map(starts_with_vowel, phonemes[1:]), False]
            phonemes, stress = zip(*map(_drop_r, phonemes, stress, linked), strict=True)
        return WORD_BOUNDARY.join(phonemes), "".join(stress) * with_stress


def _blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    block, size = [], 0
    for line in lines:
        block.append(line)
        size += len(line) + 1
        if size > _BLOCK_CHARACTERS or len(block) == _BLOCK:
            yield block
            block, size = [], 0
    yield block


def transcribe(
    text: str,
    *,
    alphabet: str = "dectalk",
    stress: bool = False,
    lexicon: Mapping[str, Override] | None = None,
    non_rhotic: bool = False,
    unheard: Iterable[str] | None = None,
    correct_spelling: bool = True,
) -> str:
    """Transcribe English text, in General American citation forms.

    Text in another script adds no phonemes, and raises a warning. For many texts, a
    `Transcriber` is much faster.

    Parameters
    ----------
    text
        As it was typed.
    alphabet
        ``"dectalk"``, as in Bernstein et al. (1994), ``"arpabet"`` or ``"ipa"``.
    stress
        Mark stress.
    lexicon
        Overrides, from `datasets.read_lexicon`.
    non_rhotic, unheard, correct_spelling
        As for `Transcriber`.

    Examples
    --------
    >>> transcribe("She'll only be gone a few minutes.")
    'SiL onli bi gcn x fY mInxts'
    >>> transcribe("2 buttons", alphabet="ipa", stress=True)
    'ˈtu ˈbʌtn̩z'
    """
    if not isinstance(text, str):
        raise MisheardError(
            f"text must be one string, not {type(text).__name__}. Give '' for a missing response, "
            "and many texts to Transcriber().transcribe_lines."
        )
    transcriber = Transcriber(
        lexicon, non_rhotic=non_rhotic, unheard=unheard, correct_spelling=correct_spelling
    )
    [written] = transcriber.transcribe_lines([text], alphabet=alphabet, stress=stress)
    if warning := script_warning(transcriber.notes()):
        warnings.warn(warning, stacklevel=2)
    return written
