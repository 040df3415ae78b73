"""What becomes of each distinct token: looked up, corrected, predicted, dropped or overridden."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from .british import american_spelling
from .dictionary import look_up
from .homographs import HOMOGRAPHS, reading
from .morphology import bare
from .numerals import NUMERAL, readings
from .spelling import DICTIONARY_TYPOS, compound_parts, correct, is_word

OTHER_SCRIPT = "not in the Latin alphabet"

_MAX_SUGGESTIONS = 6
_SIBILANTS = ("S", "Z", "SH", "ZH", "CH", "JH")
_VOICELESS = ("P", "T", "K", "F", "TH")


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
        is_mark: Callable[[str], bool],
        correct_spelling: bool,
    ) -> None:
        self.entries: dict[str, Entry] = {}
        # The homographs that have one pronunciation whatever their context.
        self.settled: dict[str, str] = {}
        self._overrides = overrides
        # Dictionary words that need more than looking up.
        self._watched = {*overrides, *HOMOGRAPHS, *DICTIONARY_TYPOS}
        self._is_mark = is_mark
        self._correct_spelling = correct_spelling

    def add(self, tokens: Iterable[str]) -> None:
        """Make entries for new tokens, with one run of the model for them all."""
        spelled: dict[str, Entry] = {}
        for token in tokens:
            arpabet = look_up(token)
            if arpabet and token not in self._watched and not self._is_mark(token):
                self.entries[token] = Entry((token,), (arpabet,))
            else:
                spelled[token] = self._spell(token)
        spelled |= self._check([t for t, entry in spelled.items() if entry.action == "predicted"])

        needed = {word for entry in spelled.values() for word in entry.words}
        for token in spelled.keys() & self._overrides.keys():
            needed.update([token], (self._overrides[token].replacement or "").split())
        said = pronounce(needed)
        for token, (words, _, action, comment) in spelled.items():
            usual = Entry(words, tuple([said[word] for word in words]), action, comment)
            self.entries[token] = self._override(token, usual, said) if self._overrides else usual

    def in_context(self, tokens: Iterable[str]) -> tuple[list[str], list[str]]:
        """The words of a text, and each one's ARPAbet once its homographs are decided."""
        entries = [self.entries[token] for token in tokens]
        words = [word for entry in entries for word in entry.words]
        arpabet = [phones for entry in entries for phones in entry.arpabet]
        for position, word in enumerate(words):
            is_open = word in HOMOGRAPHS and arpabet[position] == HOMOGRAPHS[word].usual
            if is_open and not self.is_pinned(word):
                arpabet[position] = self.settled.get(word) or reading(words, position)
        return words, arpabet

    def is_pinned(self, word: str) -> bool:
        """Whether the researcher has given the word a pronunciation."""
        return word in self._overrides and bool(self._overrides[word].pronunciation)

    def _spell(self, token: str) -> Entry:
        """A token's words, as yet without pronunciations, corrections or overrides."""
        if self._is_mark(token):
            return Entry((), action="dropped", comment="a mark for unheard words")
        if token in DICTIONARY_TYPOS:
            return Entry((token,), (), "likely typo", f"perhaps {DICTIONARY_TYPOS[token]}")
        if token in HOMOGRAPHS:
            return Entry((token,), action="homograph")
        if _known(token):
            return Entry((token,))
        if numeral := NUMERAL.fullmatch(token):
            return Entry(tuple(readings(numeral)[0].split()))
        if token == "&":
            return Entry(("and",))
        if not token.isascii():
            return Entry((), action="dropped", comment=OTHER_SCRIPT)
        return Entry((token,), action="predicted")

    def _check(self, unknown: list[str]) -> dict[str, Entry]:
        """New entries for the unknown words that are corrected, or that look like typos."""
        checked = {
            token: Entry((token,), (), "predicted", f"said as the American spelling {american}")
            for token in unknown
            if (american := american_spelling(token))
        }
        for token, (correction, near) in correct([t for t in unknown if t not in checked]).items():
            if correction and self._correct_spelling:
                checked[token] = Entry(tuple(correction.split()), action="corrected")
            elif near and len(token) > 2 and not is_word(token):
                doubt = f"likely typo or fragment, perhaps of {', '.join(near[:_MAX_SUGGESTIONS])}"
                checked[token] = Entry((token,), (), "predicted", doubt)
        return checked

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
        if changed or (token in HOMOGRAPHS and pronunciation):
            return Entry(words, arpabet, "overridden" if words else "dropped", "by your lexicon")
        return usual


def pronounce(words: Iterable[str]) -> dict[str, str]:
    """Each word's ARPAbet, from the dictionary if possible and otherwise from the model."""
    said = {
        word: _known(word) or look_up(american_spelling(word)) or _from_parts(word)
        for word in words
    }
    if unknown := [word for word, arpabet in said.items() if not arpabet]:
        from .prediction import predict_pronunciations

        predicted = predict_pronunciations([bare(word) for word in unknown])
        # The model may stop before its first phone, and every word needs one.
        said.update(zip(unknown, [arpabet or "AH0" for arpabet in predicted], strict=True))
    return said


def _from_parts(word: str) -> str:
    """A compound is said as its parts are, so that a lost hyphen changes no phoneme."""
    parts = compound_parts(word)
    return f"{_known(parts[0])} {_known(parts[1]).replace('1', '2')}" if parts else ""


def _known(word: str) -> str:
    """The pronunciation of a dictionary word, its possessive, or a word like "x-rayed"."""
    if word in HOMOGRAPHS:
        return HOMOGRAPHS[word].usual
    if arpabet := look_up(word):
        return arpabet
    if word[1:2] == "-" and look_up(word[2:]):
        return f"{look_up(word[0])} {look_up(word[2:])}"
    if word.endswith("'s") and (owner := look_up(word[:-2])):
        last = owner.split()[-1]
        return f"{owner} {'IH0 Z' if last in _SIBILANTS else 'S' if last in _VOICELESS else 'Z'}"
    return ""
