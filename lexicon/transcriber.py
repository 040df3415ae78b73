"""Text to phonemes."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from .alphabets import convert
from .conventions import Pronunciation, drop_r, from_arpabet, starts_with_vowel
from .errors import MisheardError
from .homographs import HOMOGRAPHS, reading
from .inventory import WORD_BOUNDARY
from .tokens import UNHEARD, Tokenizer
from .vocabulary import OTHER_SCRIPT, Override, Vocabulary

MAX_LETTERS = 100
# Texts are tokenised this many at a time, which bounds the memory that tokens take.
_BLOCK = 25_000

_from_arpabet = lru_cache(maxsize=2**10)(from_arpabet)
_drop_r = lru_cache(maxsize=2**16)(drop_r)


class Transcriptions(NamedTuple):
    """For each text: DECtalk with ``#`` between words, a stress digit a phoneme, and the words."""

    phonemes: list[str]
    stress: list[str]
    words: list[str]


class WordNote(NamedTuple):
    """A row of words.csv."""

    word: str
    action: str
    replacement: str
    pronunciation: str
    occurrences: int
    comment: str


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
    >>> transcriber.transcribe_many(["DONT xxx go"])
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
        self._overrides = overrides or {}
        self._non_rhotic = non_rhotic
        marks = [unheard] if isinstance(unheard, str) else UNHEARD if unheard is None else unheard
        self._tokenizer = Tokenizer(marks)
        self._vocabulary = Vocabulary(self._overrides, self._tokenizer.is_mark, correct_spelling)
        self._counts: Counter[str] = Counter()
        # For each token that is one word wherever it stands: its phonemes, stress and spelling.
        self._simple: dict[str, tuple[str, str, str]] = {}
        self._settled: dict[str, str] = {}

    def transcribe_many(
        self,
        texts: Sequence[str],
        weights: Sequence[int] | None = None,
        *,
        locate: Callable[[int], str] = "Text {}".format,
    ) -> Transcriptions:
        """Transcribe texts, predicting their unknown words together.

        `weights` says how often each text counts in the notes, and `locate` names the place of
        a text, given its index, in an error.
        """
        result = Transcriptions([], [], [])
        for start in range(0, len(texts), _BLOCK):
            block = self._tokenize(texts, start, locate)
            self._counts.update(chain.from_iterable(block))
            for tokens, weight in zip(block, (weights or [])[start : start + _BLOCK], strict=False):
                if weight != 1:
                    for token in tokens:
                        self._counts[token] += weight - 1
            for tokens in block:
                phonemes, stress, words = self._say(tokens)
                result.phonemes.append(WORD_BOUNDARY.join(phonemes))
                result.stress.append("".join(stress))
                result.words.append(" ".join(words))
        return result

    def settle_homographs(
        self, texts: Sequence[str], *, locate: Callable[[int], str] = "Text {}".format
    ) -> None:
        """From now on, say each homograph of these texts as most of its contexts there suggest.

        A study settles them on all its stimuli. The same word then has the same phonemes in
        every stimulus and response, however they are paired.
        """
        votes: Counter[tuple[str, str]] = Counter()
        entries = self._vocabulary.entries
        for start in range(0, len(texts), _BLOCK):
            for tokens in self._tokenize(texts, start, locate):
                words = [word for token in tokens for word in entries[token].words]
                votes.update((w, reading(words, i)) for i, w in enumerate(words) if w in HOMOGRAPHS)
        for word, _ in votes:
            usual, other = HOMOGRAPHS[word][:2]
            self._settled[word] = other if votes[word, other] > votes[word, usual] else usual

    def notes(self) -> list[WordNote]:
        """The rows of words.csv: by action, and then the commonest first."""
        entries = self._vocabulary.entries
        counted = [token for token, count in self._counts.items() if count]
        notes = [self._note(token) for token in counted if entries[token].action]
        return sorted(notes, key=lambda note: (note.action, -note.occurrences, note.word))

    def summary(self) -> list[str]:
        """Sentences that name the accent, and say what was done besides looking words up."""
        accent = ", without /r/ where no vowel follows" if self._non_rhotic else ""
        sentences = [f"Transcriptions are General American citation forms{accent}."]
        notes = self.notes()
        actions = Counter(note.action for note in notes)
        if actions:
            done = ", ".join(f"{action} {count:,}" for action, count in actions.items())
            sentences.append(f"Distinct words to check: {done}.")
        if foreign := [note.word for note in notes if note.comment == OTHER_SCRIPT]:
            examples = ", ".join(word[:20] for word in foreign[:5])
            sentences.append(
                f"Text in another script adds no phonemes ({len(foreign):,} distinct): {examples}."
            )
        return sentences

    def _tokenize(
        self, texts: Sequence[str], start: int, locate: Callable[[int], str]
    ) -> list[list[str]]:
        """The tokens of one block of texts, all of which the vocabulary then knows."""
        block: list[list[str]] = []
        try:
            for text in texts[start : start + _BLOCK]:
                block.append(self._tokenizer.split(text))
        except MisheardError as error:
            raise MisheardError(f"{locate(start + len(block))}: {error}") from None
        entries = self._vocabulary.entries
        new = set(chain.from_iterable(block)).difference(entries)
        for token in sorted(token for token in new if len(token) > MAX_LETTERS):
            if token.isascii() and not self._tokenizer.is_mark(token):
                index = start + next(i for i, tokens in enumerate(block) if token in tokens)
                raise MisheardError(
                    f"{locate(index)}: The word {token[:20]!r}... has {len(token):,} characters, "
                    f"and the limit is {MAX_LETTERS}. Shorten or delete it."
                )
        self._vocabulary.add(new)
        for token in new:
            words, arpabet = entries[token][:2]
            if len(words) == 1 and not self._depends_on_context(words[0], token):
                self._simple[token] = (*from_arpabet(arpabet[0]), words[0])
        return block

    def _depends_on_context(self, word: str, token: str) -> bool:
        return word in HOMOGRAPHS and not any(map(self._vocabulary.is_pinned, (word, token)))

    def _say(self, tokens: list[str]) -> tuple[Sequence[str], ...]:
        """The phonemes, stress and spelling of each word."""
        try:
            said = [self._simple[token] for token in tokens]
        except KeyError:
            said = self._say_in_context(tokens)
        if self._non_rhotic:
            linked = [starts_with_vowel(phonemes) for phonemes, _, _ in said[1:]] + [False]
            said = [
                (*_drop_r(Pronunciation(phonemes, stress), link), word)
                for (phonemes, stress, word), link in zip(said, linked, strict=False)
            ]
        return tuple(zip(*said, strict=True)) or ((), (), ())

    def _say_in_context(self, tokens: list[str]) -> list[tuple[str, str, str]]:
        entries = self._vocabulary.entries
        words = [word for token in tokens for word in entries[token].words]
        said: list[tuple[str, str, str]] = []
        for token in tokens:
            if token in self._simple:
                said.append(self._simple[token])
                continue
            for word, arpabet in zip(*entries[token][:2], strict=True):
                if self._depends_on_context(word, token):
                    arpabet = self._settled.get(word) or reading(words, len(said))
                said.append((*_from_arpabet(arpabet), word))
        return said

    def _note(self, token: str) -> WordNote:
        words, arpabet, action, comment = self._vocabulary.entries[token]
        replacement = "" if words == (token,) else " ".join(words)
        # A pronunciation that is shown is pinned when the file is passed back.
        is_shown = action == "predicted" or (words and self._vocabulary.is_pinned(token))
        if action == "homograph":
            comment = " or ".join(HOMOGRAPHS[token][:2])
            used = self._settled.get(token)
            comment += f"; {used} throughout" if used else ", by context"
        pronunciation = " ".join(arpabet) if is_shown else ""
        return WordNote(token, action, replacement, pronunciation, self._counts[token], comment)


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
    transcriber = Transcriber(
        lexicon, non_rhotic=non_rhotic, unheard=unheard, correct_spelling=correct_spelling
    )
    (phonemes,), (digits,), _ = transcriber.transcribe_many([text], locate=lambda _: "text")
    if any(note.comment == OTHER_SCRIPT for note in transcriber.notes()):
        warnings.warn(transcriber.summary()[-1], stacklevel=2)
    return convert(phonemes, alphabet, stress=digits if stress else "")
