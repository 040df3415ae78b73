"""Read a response's doubtful words as the study's stimuli suggest."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from ..conventions import from_arpabet
from .dictionary import WEAK_FORMS, citation_form, cmudict, unstressed
from .morphology import bare
from .stimuli import ABSENT, NO_CONTEXT, Stimuli, Words
from .typed.numerals import UNITS, readings
from .typed.tokens import Tokens
from .vocabulary import Vocabulary

_MAX_PARTS = 4
_DIGITS = frozenset(UNITS[:10])


class ResponseReader:
    """Gives a response's words and their ARPAbet.

    A word stays as it was typed, apart from a numeral. Only its sound follows the stimuli, so that
    the scoring rules still decide whether it counts.
    """

    def __init__(self, vocabulary: Vocabulary, stimuli: Stimuli, numerals: Iterable[str]) -> None:
        self._vocabulary, self._stimuli = vocabulary, stimuli
        # For a token, the phrases of the stimuli that it may stand for.
        self._meanings: dict[str, list[Words]] = {}
        self._by_letters: defaultdict[str, list[Words]] = defaultdict(list)
        self._by_sound: defaultdict[str, list[Words]] = defaultdict(list)
        for word, arpabet in sorted(stimuli.sounds.items()):
            self._by_letters[bare(word)].append((word,))
            is_weak = word in WEAK_FORMS
            self._by_sound[unstressed(citation_form(word) if is_weak else arpabet)].append((word,))
        self._joined: dict[str, list[Words]] = {}
        self._weak = {unstressed(citation_form(word)) for word in WEAK_FORMS}
        # Another way to say a numeral of the stimuli, under its first two words.
        self._numerals: defaultdict[Words, list[tuple[Words, str]]] = defaultdict(list)
        for numeral in sorted(numerals):
            for way in [tuple(way.split()) for way in readings(numeral)[1:]]:
                if len(way) > 1 and stimuli.match(way, (), ()).rank == ABSENT:
                    self._numerals[way[:2]].append((way, numeral))
        self._splits: set[Words] = set(self._numerals)
        self._has_digit_strings = any(map(_DIGITS.issuperset, stimuli.pairs))
        self._given = {word for words in vocabulary.by_sentence.values() for word in words}
        marked = [word for word in stimuli.sounds if not word.isalpha()]
        self._doubtful = {*marked, *map(bare, marked), *self._given}
        self._seen: set[str] = set()
        self.noted: dict[str, str] = {}

    def learn(self, tokens: Iterable[str]) -> None:
        """Find which of these tokens, and which pairs of tokens, may have to be reread."""
        new = [token for token in tokens if token not in self._seen]
        self._seen.update(new)
        entries = self._vocabulary.entries
        words = {word for token in new for word in entries[token].words}
        for first, second in sorted(x for x in self._stimuli.pairs if x[0] + x[1] in words):
            if first + second in cmudict():
                self._joined[first + second] = [(first, second)]
        self._doubtful.update(self._joined)
        for token in new:
            if meanings := self._find_meanings(token):
                self._meanings[token] = meanings
        for word, arpabet in self._stimuli.sounds.items() if new else ():
            for cut in range(1, len(word)):
                if word[:cut] in entries and (rest := word[cut:].lstrip("'-.")) in entries:
                    parts = entries[word[:cut]].arpabet + entries[rest].arpabet
                    is_open = not self._vocabulary.homographs.keys().isdisjoint((word[:cut], rest))
                    if is_open or " ".join(parts).replace("2", "1") != arpabet.replace("2", "1"):
                        self._splits.add((word[:cut], rest))

    def is_plain(self, tokens: Tokens) -> bool:
        """Whether the stimuli make no difference to how these tokens are read."""
        return self._meanings.keys().isdisjoint(tokens) and self._splits.isdisjoint(
            pairwise(tokens)
        )

    def read(self, tokens: Tokens) -> tuple[list[str], list[str]]:
        tokens = self._as_numerals(tokens) if self._numerals else tokens
        entries = self._vocabulary.entries
        words, arpabet = self._vocabulary.in_context(tokens)
        start = 0
        for token in tokens:
            end = start + len(entries[token].words)
            if token in self._meanings:
                end = self._reread(token, words, arpabet, start, end)
            start = end
        if not self._splits.isdisjoint(pairwise(words)):
            for start, pair in enumerate(pairwise(words)):
                if pair in self._splits:
                    self._join(words, arpabet, start)
        return words, arpabet

    def _find_meanings(self, token: str) -> list[Words]:
        words, arpabet, action, _ = self._vocabulary.entries[token]
        if action == "overridden" or not self._stimuli.sounds:
            return []
        if not token.isalpha() and (ways := readings(token)):
            alike = self._by_sound.get(unstressed(" ".join(arpabet)), [])  # 2 for "to"
            return [
                *(tuple(way.split()) for way in ways),
                *(x for x in alike if x[0] in WEAK_FORMS),
            ]
        if len(words) != 1:
            return []
        word, sound = words[0], unstressed(arpabet[0])
        if not action and word.isalpha() and word not in self._doubtful and sound not in self._weak:
            return []
        senses = self._vocabulary.homographs.get(word)
        # A typed apostrophe is meant: "I'll" is not "ill".
        found = [x for x in self._by_letters.get(bare(word), []) if "'" not in word or "'" in x[0]]
        found += self._run_together(word, "", _MAX_PARTS) if action else self._joined.get(word, [])
        if sound in self._weak:
            found += self._by_sound.get(sound, [])
        for sense in senses[:2] if senses else ():
            found += self._by_sound.get(unstressed(sense), [])
        if not found:
            return []
        sounds = self._stimuli.sounds
        others = [x for x in found if unstressed(" ".join(map(sounds.__getitem__, x))) != sound]
        is_open = others or senses or word in self._given
        return list(dict.fromkeys([words, *found])) if is_open else []

    def _run_together(self, word: str, first: str, parts: int) -> list[Words]:
        """The runs of stimulus words that spell this word, after the word `first`."""
        pairs, found = self._stimuli.pairs, []
        for cut in range(1, len(word)) if parts > 1 else ():
            head, rest = word[:cut], word[cut:]
            if head in self._stimuli.sounds and (not first or (first, head) in pairs):
                found += [(head, rest)] if (head, rest) in pairs else []
                found += [(head, *tail) for tail in self._run_together(rest, head, parts - 1)]
        return found

    def _reread(
        self, token: str, words: list[str], arpabet: list[str], start: int, end: int
    ) -> int:
        """Read one token as fits best, and return where its words now end."""
        meanings = self._meanings[token]
        before, after = words[max(start - 3, 0) : start], words[end : end + 3]
        matches = [self._stimuli.match(phrase, before, after) for phrase in meanings]
        if readings(token):
            # A misheard number is in no stimulus, but is said in the stimuli's manner.
            fit = [
                (rank, not self._is_in_style(way), -len(way) if rank < ABSENT else 0)
                for (rank, _), way in zip(matches, meanings, strict=True)
            ]
            phrase = meanings[fit.index(min(fit))]
            words[start:end] = phrase
            arpabet[start:end] = self._vocabulary.sounds_of(phrase)
            return start + len(phrase)
        best = min(range(len(matches)), key=lambda at: matches[at].rank)
        rank, sounds = matches[best]
        is_word = self._vocabulary.entries[token].action != "predicted"
        # A word is taken for another only where a neighbour agrees.
        is_alone = not before and not after and not self._vocabulary.entries[token].action
        if rank < (NO_CONTEXT if best and is_word else ABSENT) and not (
            is_alone and "'" in meanings[best][0]
        ):
            if best and unstressed(arpabet[start]) != unstressed(" ".join(sounds)):
                self.noted[token] = " ".join(meanings[best])
            arpabet[start] = " ".join(sounds)
        return end

    def _is_in_style(self, phrase: Words) -> bool:
        """Whether it is a string of digits, in a study whose stimuli have such strings."""
        return self._has_digit_strings and len(phrase) > 2 and _DIGITS.issuperset(phrase)

    def _join(self, words: Sequence[str], arpabet: list[str], start: int) -> None:
        """Share a stimulus word's sounds between the two words that it was typed as."""
        before, after = words[max(start - 3, 0) : start], words[start + 2 : start + 5]
        pair = tuple(words[start : start + 2])
        wholes = self._by_letters.get(bare("".join(pair)), [])
        if not wholes or not all(arpabet[start : start + 2]):
            return
        rank, (whole,) = min(self._stimuli.match(x, before, after) for x in wholes)
        if rank >= min(NO_CONTEXT, self._stimuli.match(pair, before, after).rank):
            return
        phones, (first, second) = (
            whole.split(),
            (unstressed(x).split() for x in arpabet[start : start + 2]),
        )
        plain = unstressed(whole).split()
        costs = {
            cut: Levenshtein.distance(plain[:cut], first)
            + Levenshtein.distance(plain[cut:], second)
            for cut in range(1, len(phones))
            if _may_part(phones, cut)
        }
        if costs:
            cut = min(costs, key=costs.__getitem__)
            arpabet[start : start + 2] = " ".join(phones[:cut]), " ".join(phones[cut:])

    def _as_numerals(self, tokens: Tokens) -> Tokens:
        """Nobody knows how a stimulus's numeral was said, so each way of saying it is right."""
        for start, pair in enumerate(pairwise(tokens)):
            for way, numeral in self._numerals.get(pair, ()):
                if tokens[start : start + len(way)] == way:
                    return (
                        *tokens[:start],
                        numeral,
                        *self._as_numerals(tokens[start + len(way) :]),
                    )
        return tokens


def _may_part(phones: list[str], cut: int) -> bool:
    """Whether the parts have the same phonemes as the whole, which a parted syllabic would not."""
    whole, first, second = (" ".join(x) for x in (phones, phones[:cut], phones[cut:]))
    return from_arpabet(first) + from_arpabet(second) == from_arpabet(whole)
