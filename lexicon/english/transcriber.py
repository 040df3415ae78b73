"""Text to phonemes."""

import gc
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from ..alphabets import check_alphabet, convert
from ..blocks import BLOCK, Locate, blocks, by_number
from ..conventions import drop_r, from_arpabet, starts_with_vowel, stress_of
from ..errors import MisheardError
from ..inventory import WORD_BOUNDARY
from ..mergers import merging
from .dictionary import WEAK_FORMS
from .notes import WordNote, script_warning, sentence_notes, tally, word_notes
from .stimuli import Stimuli
from .typed.numerals import readings
from .typed.tokens import UNHEARD, Tokenizer, Tokens
from .vocabulary import Override, Overrides, Vocabulary

if TYPE_CHECKING:
    from .responses import ResponseReader


_from_arpabet = lru_cache(maxsize=2**16)(from_arpabet)
_stress_of = lru_cache(maxsize=2**16)(stress_of)
_drop_r = lru_cache(maxsize=2**16)(drop_r)


@contextmanager
def _without_collection() -> Generator[None]:
    """Tokens form no cycles, and searching them for some would take a quarter of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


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
        Correct the non-words that are far likelier slips than reports of what was heard.
    merge
        Classes of phonemes to write as one: names from `MERGERS`, or phonemes in IPA or ARPAbet
        with ``=`` between them, such as ``"θ=f"``.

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
        overrides: Overrides | None = None,
        *,
        non_rhotic: bool = False,
        unheard: Iterable[str] | None = None,
        correct_spelling: bool = True,
        merge: Iterable[str] = (),
    ) -> None:
        marks = [unheard] if isinstance(unheard, str) else UNHEARD if unheard is None else unheard
        self._tokenizer = Tokenizer(marks)
        by_word: dict[str, Override] = {}
        by_sentence: defaultdict[Tokens, dict[str, str]] = defaultdict(dict)
        for key, override in (overrides or {}).items():
            if isinstance(key, str):
                by_word[key] = override
            else:
                by_sentence[self._tokenizer.split(key[1])][key[0]] = override.pronunciation
        self._vocabulary = Vocabulary(by_word, dict(by_sentence), self._tokenizer.is_mark)
        self._correct_spelling = correct_spelling
        self._merge = merging(merge)
        self._stimuli = Stimuli()
        self._reader: ResponseReader | None = None
        self._sentence_notes: list[WordNote] = []
        self._non_rhotic = non_rhotic
        self._counts: Counter[str] = Counter()
        # The phonemes of each token whose neighbours make no difference to it.
        self._phonemes: dict[str, str] = {}
        self._respelled: dict[str, str] = {}

    @_without_collection()
    def transcribe_many(
        self,
        texts: Sequence[str],
        weights: Sequence[int] | None = None,
        *,
        stress: bool = False,
        locate: Locate = by_number,
    ) -> Transcriptions:
        """Transcribe texts, predicting their unknown words together.

        `weights` says how often each text counts in the notes. With `stress`, each phoneme gets
        the stress of its syllable as a digit. `locate` names a text, by its index, in an error.
        """
        result = Transcriptions([], [], [])
        for tokens in self._read(texts, [1] * len(texts) if weights is None else weights, locate):
            phonemes, digits, words = self._say(tokens, stress)
            result.phonemes.append(phonemes)
            result.stress.append(digits)
            result.words.append(" ".join(words))
        return result

    @_without_collection()
    def transcribe_stimuli(
        self,
        texts: Sequence[str],
        weights: Sequence[int] | None = None,
        *,
        locate: Locate = by_number,
    ) -> Transcriptions:
        """Transcribe all the stimuli of a study, with stress, before any of its responses.

        No stimulus is respelled. Later texts are read as responses to these stimuli as a whole,
        which settles their slips, numerals and homographs.

        Examples
        --------
        >>> transcriber = Transcriber()
        >>> transcriber.transcribe_stimuli(["two five nine", "shut the window"]).words[0]
        'two five nine'
        >>> transcriber.transcribe_many(["259", "the wndow"]).words
        ['two five nine', 'the window']
        """
        from .responses import ResponseReader

        weights = [1] * len(texts) if weights is None else weights
        vocabulary = self._vocabulary
        tokens = list(self._read(texts, weights, locate, are_stimuli=True))
        vocabulary.say_in_full()
        self._keep_phonemes(WEAK_FORMS.keys() & vocabulary.entries.keys())
        read = [vocabulary.in_context(text) for text in tokens]
        self._stimuli = Stimuli(read)
        numerals = [token for token in self._counts if not token.isalpha() and readings(token)]
        self._reader = ResponseReader(vocabulary, self._stimuli, numerals)

        result = Transcriptions([], [], [])
        for text, split, weight, (words, arpabet) in zip(texts, tokens, weights, read, strict=True):
            phonemes, digits = self._write(arpabet, True)
            result.phonemes.append(phonemes)
            result.stress.append(digits)
            result.words.append(" ".join(words))
            self._sentence_notes += sentence_notes(vocabulary, text, split, words, arpabet, weight)
        return result

    def transcribe_lines(
        self,
        lines: Iterable[str],
        *,
        alphabet: str = "dectalk",
        stress: bool = False,
        locate: Locate = by_number,
    ) -> Iterator[str]:
        """Yield a transcription for each line, written as `transcribe` writes it.

        Lines are taken a block at a time, so a corpus need not fit in memory.
        """
        check_alphabet(alphabet)
        start = 0
        for block in blocks(lines):
            counts = Counter(block)
            texts = list(counts)

            def place(text: int) -> str:
                return locate(start + block.index(texts[text]))  # noqa: B023

            said = self.transcribe_many(texts, [*counts.values()], stress=stress, locate=place)
            written = {
                text: convert(phonemes, alphabet, stress=digits)
                for text, phonemes, digits in zip(texts, said.phonemes, said.stress, strict=True)
            }
            yield from map(written.__getitem__, block)
            start += len(block)

    @_without_collection()
    def notes(self) -> list[WordNote]:
        """The rows of words.csv, for all the texts so far."""
        reread = [
            WordNote(token, "reread", "", "", self._counts[token], f"said as {meant} where it fits")
            for token, meant in (self._reader.noted if self._reader else {}).items()
            if not self._vocabulary.entries[token].action
        ]
        return word_notes(self._vocabulary, self._counts, [*self._sentence_notes, *reread])

    def summary(self) -> list[str]:
        """Sentences that name the accent, and say what was done besides looking words up."""
        without_r = ", without /r/ where no vowel follows" if self._non_rhotic else ""
        accent, notes = (
            f"Transcriptions are General American citation forms{without_r}.",
            self.notes(),
        )
        return list(filter(None, [accent, tally(notes), script_warning(notes)]))

    def _read(
        self,
        texts: Sequence[str],
        weights: Sequence[int],
        locate: Locate,
        are_stimuli: bool = False,
    ) -> Iterator[Tokens]:
        """Each text's tokens, once they have been counted and the vocabulary knows them."""
        for start in range(0, len(texts), BLOCK):
            block: list[Tokens] = []
            by_weight: defaultdict[int, list[Tokens]] = defaultdict(list)
            for index in range(start, min(start + BLOCK, len(texts))):
                try:
                    block.append(self._tokenizer.split(texts[index]))
                except MisheardError as error:
                    raise MisheardError(f"{locate(index)}: {error}") from None
                by_weight[weights[index]].append(block[-1])
            counts: dict[str, int] = {}
            for weight, alike in by_weight.items():
                for token, count in Counter(chain.from_iterable(alike)).items():
                    counts[token] = counts.get(token, 0) + weight * count
            if new := [token for token in counts if token not in self._counts]:
                self._vocabulary.add(new, self._stimuli, self._correct_spelling and not are_stimuli)
                self._keep_phonemes(new)
            if self._reader:
                self._reader.learn(counts)
            self._counts.update(counts)
            yield from block

    def _keep_phonemes(self, tokens: Iterable[str]) -> None:
        vocabulary = self._vocabulary
        for token in () if self._non_rhotic or vocabulary.by_sentence else tokens:
            words, arpabet, _, _ = vocabulary.entries[token]
            if words and vocabulary.homographs.keys().isdisjoint(words):
                phonemes = WORD_BOUNDARY.join(map(_from_arpabet, arpabet))
                self._phonemes[token] = phonemes.translate(self._merge) if self._merge else phonemes
                if words != (token,):
                    self._respelled[token] = " ".join(words)

    def _say(self, tokens: Tokens, with_stress: bool) -> tuple[str, str, Iterable[str]]:
        """A text's phonemes, its stress if asked for, and its words."""
        if self._reader and not self._reader.is_plain(tokens):
            words, arpabet = self._reader.read(tokens)
            return *self._write(arpabet, with_stress), words
        if not with_stress:
            try:
                phonemes = WORD_BOUNDARY.join(map(self._phonemes.__getitem__, tokens))
                return phonemes, "", map(self._respelled.get, tokens, tokens)
            except KeyError:
                pass  # Some token has no sound, or depends on its neighbours.
        words, arpabet = self._vocabulary.in_context(tokens)
        return *self._write(arpabet, with_stress), words

    def _write(self, arpabet: list[str], with_stress: bool) -> tuple[str, str]:
        phonemes = list(map(_from_arpabet, arpabet))
        stress = list(map(_stress_of, arpabet)) if with_stress or self._non_rhotic else []
        if self._non_rhotic and phonemes:
            linked = [*map(starts_with_vowel, phonemes[1:]), False]
            phonemes, stress = zip(*map(_drop_r, phonemes, stress, linked), strict=True)
        written = WORD_BOUNDARY.join(phonemes)
        written = written.translate(self._merge) if self._merge else written
        return written, "".join(stress) if with_stress else ""
