"""Text to phonemes."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from .alphabets import check_alphabet, convert
from .conventions import drop_r, from_arpabet, starts_with_vowel, stress_of
from .errors import MisheardError
from .homographs import HOMOGRAPHS, reading
from .inventory import WORD_BOUNDARY
from .tokens import UNHEARD, Tokenizer
from .vocabulary import OTHER_SCRIPT, Entry, Override, Vocabulary

MAX_LETTERS = 100
# Texts are tokenised this many at a time, which bounds the memory that tokens take.
_BLOCK = 50_000
_BLOCK_CHARACTERS = 4_000_000


_from_arpabet = lru_cache(maxsize=2**16)(from_arpabet)
_stress_of = lru_cache(maxsize=2**16)(stress_of)
_drop_r = lru_cache(maxsize=2**16)(drop_r)


class Transcriptions(NamedTuple):
    """For each text: DECtalk with ``#`` between words, its stress digits, and its words."""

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
        self._overrides = overrides or {}
        self._non_rhotic = non_rhotic
        marks = [unheard] if isinstance(unheard, str) else UNHEARD if unheard is None else unheard
        self._tokenizer = Tokenizer(marks)
        self._vocabulary = Vocabulary(self._overrides, self._tokenizer.is_mark, correct_spelling)
        self._counts: Counter[str] = Counter()
        # The phonemes and words of each token whose neighbours make no difference to it.
        self._phonemes: dict[str, str] = {}
        self._words: dict[str, str] = {}
        self._settled: dict[str, str] = {}

    def transcribe_many(
        self,
        texts: Sequence[str],
        weights: Sequence[int] | None = None,
        *,
        stress: bool = False,
        locate: Callable[[int], str] = "Text {}".format,
    ) -> Transcriptions:
        """Transcribe texts, predicting their unknown words together.

        `weights` says how often each text counts in the notes. With `stress`, each phoneme gets
        the stress of its syllable as a digit. `locate` names a text, by its index, in an error.
        """
        result = Transcriptions([], [], [])
        for start in range(0, len(texts), _BLOCK):
            block = self._tokenize(texts, start, locate)
            by_weight: defaultdict[int, list[list[str]]] = defaultdict(list)
            for index, tokens in enumerate(block, start):
                by_weight[1 if weights is None else weights[index]].append(tokens)
            for weight, alike in by_weight.items():
                counts = Counter(chain.from_iterable(alike))
                self._counts.update({token: weight * count for token, count in counts.items()})
            for tokens in block:
                phonemes, digits, words = self._say(tokens, stress)
                result.phonemes.append(phonemes)
                result.stress.append(digits)
                result.words.append(words)
        return result

    def transcribe_lines(
        self,
        lines: Iterable[str],
        *,
        alphabet: str = "dectalk",
        stress: bool = False,
        locate: Callable[[int], str] = "Text {}".format,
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

            said = self.transcribe_many(texts, [*counts.values()], stress=stress, locate=place)
            written = {
                text: convert(phonemes, alphabet, stress=digits)
                for text, phonemes, digits in zip(texts, said.phonemes, said.stress, strict=True)
            }
            yield from map(written.__getitem__, block)
            start += len(block)

    def settle_homographs(
        self, texts: Sequence[str], *, locate: Callable[[int], str] = "Text {}".format
    ) -> None:
        """From now on, say each homograph of these texts as most of its contexts there suggest.

        A study settles them on all its stimuli. The same word then has the same phonemes in
        every stimulus and response, however they are paired.
        """
        votes: Counter[tuple[str, str]] = Counter()
        for start in range(0, len(texts), _BLOCK):
            for tokens in self._tokenize(texts, start, locate):
                words, _ = self._in_context(tokens)
                votes.update((w, reading(words, i)) for i, w in enumerate(words) if w in HOMOGRAPHS)
        for word, _ in votes:
            usual, other = HOMOGRAPHS[word][:2]
            self._settled[word] = other if votes[word, other] > votes[word, usual] else usual

    def notes(self) -> list[WordNote]:
        """The rows of words.csv: by action, and then the commonest first."""
        notes = map(self._note, self._noted())
        return sorted(notes, key=lambda note: (note.action, -note.occurrences, note.word))

    def summary(self) -> list[str]:
        """Sentences that name the accent, and say what was done besides looking words up."""
        accent = ", without /r/ where no vowel follows" if self._non_rhotic else ""
        actions = Counter(entry.action for entry in self._noted().values())
        done = ", ".join(f"{action} {count:,}" for action, count in sorted(actions.items()))
        sentences = [
            f"Transcriptions are General American citation forms{accent}.",
            done and f"Distinct words to check: {done}.",
            self.script_warning(),
        ]
        return list(filter(None, sentences))

    def script_warning(self) -> str:
        """A sentence that reports the text in other scripts, or "" if there was none."""
        foreign = [token for token, entry in self._noted().items() if entry.comment == OTHER_SCRIPT]
        examples = ", ".join(word[:20] for word in foreign[:5])
        return examples and (
            f"Text in another script adds no phonemes ({len(foreign):,} distinct): {examples}."
        )

    def _noted(self) -> dict[str, Entry]:
        entries = self._vocabulary.entries
        counted = (token for token, count in self._counts.items() if count)
        return {token: entries[token] for token in counted if entries[token].action}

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
            if words and not self._non_rhotic and HOMOGRAPHS.keys().isdisjoint(words):
                self._phonemes[token] = WORD_BOUNDARY.join(map(from_arpabet, arpabet))
                self._words[token] = " ".join(words)
        return block

    def _say(self, tokens: list[str], with_stress: bool) -> tuple[str, str, str]:
        """A text's phonemes, stress and words."""
        if not with_stress:
            try:
                joined = WORD_BOUNDARY.join([self._phonemes[token] for token in tokens])
                return joined, "", " ".join([self._words[token] for token in tokens])
            except KeyError:
                pass  # Some token depends on its neighbours.
        words, arpabet = self._in_context(tokens)
        phonemes = list(map(_from_arpabet, arpabet))
        stress = list(map(_stress_of, arpabet)) if with_stress or self._non_rhotic else []
        if self._non_rhotic and words:
            linked = [*map(starts_with_vowel, phonemes[1:]), False]
            phonemes, stress = zip(*map(_drop_r, phonemes, stress, linked), strict=True)
        return WORD_BOUNDARY.join(phonemes), "".join(stress) * with_stress, " ".join(words)

    def _in_context(self, tokens: list[str]) -> tuple[list[str], list[str]]:
        """The words of a text, and each one's ARPAbet once its homographs are decided."""
        entries = list(map(self._vocabulary.entries.__getitem__, tokens))
        words = [word for entry in entries for word in entry.words]
        arpabet = [phones for entry in entries for phones in entry.arpabet]
        for position, word in enumerate(words):
            is_open = word in HOMOGRAPHS and arpabet[position] == HOMOGRAPHS[word].usual
            if is_open and not self._vocabulary.is_pinned(word):
                arpabet[position] = self._settled.get(word) or reading(words, position)
        return words, arpabet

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
    transcriber = Transcriber(
        lexicon, non_rhotic=non_rhotic, unheard=unheard, correct_spelling=correct_spelling
    )
    [written] = transcriber.transcribe_lines([text], alphabet=alphabet, stress=stress)
    if warning := transcriber.script_warning():
        warnings.warn(warning, stacklevel=2)
    return written
