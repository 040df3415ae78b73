"""Typed text to words, in a language other than English."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from itertools import pairwise

from ..english.typed.tokens import MAX_CHARACTERS, MAX_LETTERS
from ..errors import MisheardError
from .inventories import Language
from .speech import optional

Words = tuple[str, ...]

_PLAIN = str.maketrans(dict.fromkeys("’‘‛ʼʻ´`′", "'") | {"œ": "oe", "ĳ": "ij", "…": "..."})
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\u0307]")
_LETTERS = r"[^\W\d_]+"
# An apostrophe begins Dutch 's, 't, 'n and 'k. Elsewhere at a word's edge it is a quotation mark.
_WORD = rf"(?<![\w'])'[stnk](?![\w'])|{_LETTERS}(?:'{_LETTERS})*"
_NUMERAL = r"[1-9][0-9]{0,2}(?:[.\u00a0\u202f][0-9]{3})+(?![0-9])(?:,[0-9]+)?|[0-9]+(?:[.,][0-9]+)?"
_SIGN = "[%€$£&]"
_THOUSANDS = re.compile(r"(?<=[0-9])(?<!^0)[.\u00a0\u202f](?=[0-9]{3}(?![0-9]))")
_MAX_DIGITS = 12


def lower(text: str) -> str:
    """Lower case, with plain apostrophes. Accents are kept, however they were encoded."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", text).lower()).translate(_PLAIN)


def in_latin_script(word: str) -> bool:
    return all(x <= "\u024f" or "\u1e00" <= x <= "\u1eff" or x == "€" for x in word)


class Splitter:
    """Splits text into words, numerals and marks for unheard words.

    >>> Splitter(["x"]).split("¿L’été, xxx 1.000-Mal?")
    ("l'été", 'xxx', '1.000', 'mal')
    """

    def __init__(self, unheard: Iterable[str]) -> None:
        marks = sorted({lower(mark).strip() for mark in unheard} - {""}, key=len, reverse=True)
        patterns = [
            re.escape(mark)
            + ("+" if len(set(mark)) == 1 else "")
            + (r"(?![\w'])" if mark[-1].isalnum() else "")
            for mark in marks
        ]
        # What is in square brackets is a comment, in whatever language.
        patterns += [r"\[[^\[\]]{1,40}\]"] if any(mark[0] == "[" for mark in marks) else []
        self._mark = re.compile("|".join(patterns) or "(?!)")
        self._token = re.compile("|".join([self._mark.pattern, _WORD, _NUMERAL, _SIGN]))

    def is_mark(self, token: str) -> bool:
        return self._mark.fullmatch(token) is not None

    def split(self, text: str) -> Words:
        if len(text) > MAX_CHARACTERS:
            raise MisheardError(
                f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
                "Split it into sentences."
            )
        tokens = tuple(self._token.findall(lower(text)))
        for token in tokens if len(text) > MAX_LETTERS else ():
            if len(token) > MAX_LETTERS and in_latin_script(token) and not self.is_mark(token):
                raise MisheardError(
                    f"The word {token[:20]!r}... has {len(token):,} characters, and the limit is "
                    f"{MAX_LETTERS}. Shorten or delete it."
                )
        return tokens


class Numerals:
    """Reads numerals by Unicode CLDR's rules, in the form that the study's stimuli use.

    >>> from misheard.lexicon import LANGUAGES
    >>> numerals = Numerals(LANGUAGES["es"])
    >>> numerals.read("31", "")
    ('treinta', 'y', 'uno')
    >>> numerals.learn([("veintiuna", "casas")])
    >>> numerals.read("21", "casas")
    ('veintiuna',)
    """

    def __init__(self, language: Language) -> None:
        self._rules = optional("unicode_rbnf").RbnfEngine.for_language(language.code[:2])
        self._ways = cache(self._readings)
        self._digits = [self._spelled(digit)[0] for digit in range(10)]
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()

    def learn(self, stimuli: Iterable[Sequence[str]]) -> None:
        for words in stimuli:
            self._words.update(words)
            self._pairs.update(pairwise(words))

    def read(self, numeral: str, following: str) -> Words:
        """The words of a numeral, given the token after it. The usual reading wins a tie."""

        def fit(way: Words) -> tuple[bool, bool]:
            whole = self._words.issuperset(way) and self._pairs.issuperset(pairwise(way))
            return whole, (way[-1], following) in self._pairs

        ways = self._ways(numeral)
        # Where the stimuli are strings of digits, so is a misheard number.
        if self._pairs and self._words.issubset(word for (word,) in self._digits):
            return ways[-1]
        return max(ways, key=fit)

    def _readings(self, numeral: str) -> list[Words]:
        plain = _THOUSANDS.sub("", numeral).replace(",", ".")
        by_digit = tuple(self._digits[int(x)][0] for x in plain if x != ".")
        if len(plain) > _MAX_DIGITS or re.match("0[0-9]", plain):
            return [by_digit]
        if "." in plain:
            return self._spelled(Decimal(plain))
        return [*self._spelled(int(plain)), by_digit]

    def _spelled(self, number: int | Decimal) -> list[Words]:
        found = self._rules.format_number(number)
        texts = dict.fromkeys([found.text, *found.text_by_ruleset.values()])
        return [tuple(re.findall(_LETTERS, lower(text))) for text in texts]
