"""What becomes of each distinct token: looked up, corrected, predicted, dropped or overridden."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from .british import american_spelling
from .dictionary import WEAK_FORMS, citation_form, look_up
from .homographs import Homograph, homographs
from .pronunciation import homograph, known, pronounce
from .stimuli import Stimuli
from .syllables import syllable_sound
from .typed.abbreviations import ABBREVIATIONS
from .typed.numerals import readings

OTHER_SCRIPT = "not in the Latin alphabet"

_MAX_SUGGESTIONS = 6


class Override(NamedTuple):
    """The researcher's word on one token.

    Attributes
    ----------
    replacement
        The word or words meant. Empty keeps the token as typed, and None drops it.
    pronunciation
        In ARPAbet. Empty leaves it to the dictionary or the model.
    """

    replacement: str | None = ""
    pronunciation: str = ""


# By word or, for one sentence alone, by word and sentence.
Overrides = Mapping[str, Override] | Mapping[str | tuple[str, str], Override]


class Entry(NamedTuple):
    """The words that a token is said as, each one's ARPAbet, and what words.csv says of it."""

    words: tuple[str, ...]
    arpabet: tuple[str, ...] = ()
    action: str = ""
    comment: str = ""


class Vocabulary:
    """Decides each token once, by itself, so that it is treated alike wherever it stands."""

    def __init__(
        self,
        overrides: Mapping[str, Override],
        by_sentence: Mapping[tuple[str, ...], Mapping[str, str]],
        is_mark: Callable[[str], bool],
    ) -> None:
        self.entries: dict[str, Entry] = {}
        # The words whose pronunciation is chosen in each sentence.
        self.homographs: dict[str, Homograph] = {}
        self.by_sentence = by_sentence
        self._overrides = overrides
        self._is_mark = is_mark
        self._in_full: dict[str, str] = {}

    def add(self, tokens: Iterable[str], stimuli: Stimuli, correct_spelling: bool) -> None:
        """Make entries for new tokens, with one run of the model for them all."""
        spelled: dict[str, Entry] = {}
        watched = {*ABBREVIATIONS, *homographs(), *self._overrides, *self._in_full}
        for token in tokens:
            arpabet = "" if token in watched or token[-1] == "." else look_up(token)
            if arpabet and not syllable_sound(token) and not self._is_mark(token):
                self.entries[token] = Entry((token,), (arpabet,))
            else:
                spelled[token] = self._spell(token)
        needed = {word for entry in spelled.values() for word in entry.words}
        for token in spelled.keys() & self._overrides.keys():
            needed.update([token], (self._overrides[token].replacement or "").split())
        said = pronounce(needed)

        unknown = {x: said[x] for x, entry in spelled.items() if entry.action == "predicted"}
        checked = _check(unknown, stimuli, correct_spelling)
        said |= pronounce({word for entry in checked.values() for word in entry.words} - needed)
        said |= self._in_full
        for token, (words, _, action, comment) in (spelled | checked).items():
            usual = Entry(words, tuple([said[word] for word in words]), action, comment)
            entry = self._override(token, usual, said) if self._overrides else usual
            self.entries[token] = entry
            for word in entry.words:
                if (senses := homograph(word)) and not self.is_pinned(word):
                    self.homographs[word] = senses

    def say_in_full(self) -> None:
        """Give up a weak form if a token so far has its full sound, as "two" has that of "to"."""
        entries = self.entries.values()
        said = [zip(words, sounds, strict=True) for words, sounds, _, _ in entries]
        sounds = {sound for word, sound in chain.from_iterable(said) if word not in WEAK_FORMS}
        for word in WEAK_FORMS:
            if citation_form(word) in sounds and not self.is_pinned(word):
                self._in_full[word] = citation_form(word)
                if word in self.entries and self.entries[word].arpabet == (look_up(word),):
                    self.entries[word] = self.entries[word]._replace(arpabet=(citation_form(word),))

    def in_context(self, tokens: Sequence[str]) -> tuple[list[str], list[str]]:
        """The words of a text, and each one's ARPAbet once its homographs are decided."""
        words: list[str] = []
        arpabet: list[str] = []
        for entry in map(self.entries.__getitem__, tokens):
            words += entry.words
            arpabet += entry.arpabet
        if not self.homographs.keys().isdisjoint(words):
            for position, word in enumerate(words):
                senses = self.homographs.get(word)
                if (
                    senses
                    and arpabet[position] == senses.usual
                    and senses.is_other(words, position)
                ):
                    arpabet[position] = senses.other
        if self.by_sentence and (given := self.by_sentence.get(tuple(tokens))):
            arpabet = [given.get(word, phones) for word, phones in zip(words, arpabet, strict=True)]
        return words, arpabet

    def sounds_of(self, words: Iterable[str]) -> list[str]:
        """The ARPAbet of the words of a numeral."""
        entries = self.entries
        return [
            entries[x].arpabet[0]
            if x in entries and entries[x].words == (x,)
            else pronounce([x])[x]
            for x in words
        ]

    def is_pinned(self, word: str) -> bool:
        """Whether the researcher has given the word a pronunciation."""
        return word in self._overrides and bool(self._overrides[word].pronunciation)

    def _spell(self, token: str) -> Entry:
        """A token's words, as yet without pronunciations, corrections or overrides."""
        if self._is_mark(token):
            return Entry((), action="dropped", comment="a mark for unheard words")
        if token in ABBREVIATIONS:
            return Entry(tuple(ABBREVIATIONS[token].split()))
        if homograph(token):
            return Entry((token,), action="homograph")
        if ways := readings(token):
            return Entry(tuple(ways[0].split()))
        if not token.isascii():
            return Entry((), action="dropped", comment=OTHER_SCRIPT)
        return Entry((token,), action="" if known(token) else "predicted")

    def _override(self, token: str, usual: Entry, said: Mapping[str, str]) -> Entry:
        """The entry after the researcher's edits: `usual` itself, if they change nothing."""
        untouched = Override(" ".join(usual.words) or None)
        replacement, pronunciation = self._overrides.get(token, untouched)
        words = () if replacement is None else tuple((replacement or token).split())
        # Whoever types a replacement beside a prediction does not mean to keep the prediction.
        if words != (token,) and pronunciation == said.get(token):
            pronunciation = ""
        if words and pronunciation:
            words, arpabet = ("-".join(words),), (pronunciation,)
        else:
            own = self._overrides
            arpabet = tuple([own[w].pronunciation if self.is_pinned(w) else said[w] for w in words])
        changed = (words, arpabet) != (usual.words, usual.arpabet)
        if changed or (pronunciation and homograph(token)):
            return Entry(words, arpabet, "overridden" if words else "dropped", "by your lexicon")
        return usual


def _check(unknown: Mapping[str, str], stimuli: Stimuli, may_correct: bool) -> dict[str, Entry]:
    """New entries for the unknown words that are corrected, or that need a comment."""
    if not unknown:
        return {}
    from .typed.spelling import correct, is_word

    checked = {
        token: Entry((token,), (), "predicted", f"said as the American spelling {american}")
        for token in unknown
        if (american := american_spelling(token))
    }
    doubtful = {token: sound for token, sound in unknown.items() if not is_word(token)}
    for token, (correction, near) in correct(doubtful, stimuli.sounds, stimuli.pairs).items():
        if correction and may_correct:
            checked[token] = Entry(tuple(correction.split()), action="corrected")
        elif near and len(token) > 2:
            doubt = f"left as typed; one key from {', '.join(near[:_MAX_SUGGESTIONS])}"
            checked[token] = Entry((token,), (), "predicted", doubt)
    return checked
