"""From text as people type it to lower-case tokens: words, numerals and marks."""

import re
import string
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property

from ...errors import MisheardError
from ..dictionary import citation_form, cmudict, letter_names, look_up, unstressed
from ..morphology import CONTRACTIONS, INFLECTIONS, stems
from ..syllables import is_plain_syllable, syllable_sound
from .abbreviations import SIGNS, read_in_context
from .numerals import NUMERAL, readings

UNHEARD = ("x", "??", "...", "**", "__", "[inaudible]", "[unintelligible]", "[unclear]")
MAX_CHARACTERS = 100_000
MAX_LETTERS = 100

Tokens = tuple[str, ...]

_APOSTROPHES = "’‘‛ʼʻ´`′"
# Letters that Unicode does not decompose into English letters and an accent.
_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ı": "i", "ł": "l", "đ": "d", "ð": "th"}
_KEPT = {sign: sign for sign in "£€¥¢°×÷"} | {"þ": "th", "−": "-", "–": "-", "º": "°", "⁄": "/"}
_KEPT |= {"℃": "°c", "℉": "°f"}
_FOLDED = _LETTERS | _KEPT | dict.fromkeys(_APOSTROPHES, "'")

_WORD = r"[a-z]+(?:'+[a-z]+)*"
_OTHER_SCRIPT = r"[^\x00-\x7f£€¥¢°×÷]+"
# A sign is a word between numbers or spaces. Elsewhere it is a stray key.
_SIGN = r"[&°×÷]|(?<=[\d\s])[+=@](?=[\d\s])|(?:(?<=\d)|(?<=\b[a-f]))\+|#(?=\d)"
_RANGE = re.compile(r"(?<![\d/-])([1-9]\d{0,3})-([1-9]\d{0,3})(?![\d/-])")
_TIMES = re.compile(r"(?<=\d) ?x ?(?=\d)")
_SHORTHAND = re.compile(r"\bww(?=[12]\b)|'n'|\bw/o\b|\bw/(?!\w)|(?<=\b\d)' ?(?=\d\d?\b)")
_INCHES = re.compile(r'''(?<![\d'])(?<!' )(\d+)"''')
_SAID_IN_FULL = {"'n'": "and", "w/o": "without", "w/": "with", "'": "foot", "ww": "world war"}
_DOTTED = r"(?<![a-z'.])[a-z](?:\.[a-z](?![a-z']))+"
_PLAIN_TEXT = re.compile(r"[a-z ,.]*+(?:\b'[a-z][a-z ,.]*+)*+[?!]?")
_STRAY_KEY = re.compile(r"""(?<!\S)([a-z]+)([;"\[\]\\=])([a-z]+)(?=[.,?!]*(?!\S))""")
_ENDINGS = frozenset(["s", "t", "d", "m", "ll", "re", "ve"])
# A token that may belong with its neighbour. "a" and "i" do so only beside another of these.
_LOOSE = _ENDINGS | frozenset(string.ascii_lowercase) - {"a", "i"}
_MAX_INITIALS = 5
_MAX_SYLLABLES = 3


class Tokenizer:
    """Splits text, keeping each mark for unheard words as one token."""

    def __init__(self, unheard: Iterable[str]) -> None:
        marks = sorted({fold(mark).strip() for mark in unheard} - {""}, key=len, reverse=True)
        self._mark = re.compile("|".join(map(_mark_pattern, marks)) or "(?!)")
        # A mark that is one word is split off like any other, which lets "x ray" join first.
        self._other_marks = [mark for mark in marks if not re.fullmatch(_WORD, mark)]
        # Plain text is split the quick way, unless it may hold such a mark.
        starts = [mark.split()[0] for mark in self._other_marks]
        clues = map(re.escape, filter(_PLAIN_TEXT.fullmatch, starts))
        self._clue = re.compile("|".join([*clues, r"\.[a-z]\b"]))

    @cached_property
    def _token(self) -> re.Pattern[str]:
        numeral = f"(?=[-+.\\d$£€¥])(?ax:{NUMERAL.pattern})"
        marks = map(_mark_pattern, self._other_marks)
        return re.compile("|".join([*marks, _DOTTED, _WORD, numeral, _SIGN, _OTHER_SCRIPT]))

    def is_mark(self, token: str) -> bool:
        return self._mark.fullmatch(token) is not None

    def split(self, text: str) -> Tokens:
        """The tokens of a text.

        >>> Tokenizer(UNHEARD).split("She;s X rayed [inaudible] the T.V. at 8:30")
        ("she's", 'x-rayed', '[inaudible]', 'the', 'tv', 'at', '8:30')
        """
        if len(text) > MAX_CHARACTERS:
            raise MisheardError(
                f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
                "Split it into sentences."
            )
        text = fold(text)
        if _PLAIN_TEXT.fullmatch(text) and not self._clue.search(text):
            tokens = text.rstrip("?!").replace(",", " ").replace(".", " ").split()
        else:
            if text.count('"') == 1:  # or it closes a quotation
                text = _INCHES.sub(r"\1in", text)
            text = _STRAY_KEY.sub(_mend_stray_key, _SHORTHAND.sub(_read_shorthand, text))
            text = _TIMES.sub(" × ", _RANGE.sub(_read_range, text))
            tokens = [SIGNS.get(match[0], match[0]) for match in self._token.finditer(text)]
            if "." in text:
                tokens = [
                    _as_initials(x) if x[1:2] == "." and x[0].isalpha() else x for x in tokens
                ]
        if len(text) > MAX_LETTERS and max(map(len, tokens), default=0) > MAX_LETTERS:
            self._refuse_long_words(tokens)
        if len(tokens) <= _MAX_SYLLABLES and "a" in tokens and _are_syllables(tokens):
            return tuple(["ah" if token == "a" else token for token in tokens])
        return tuple(read_in_context(tokens if _LOOSE.isdisjoint(tokens) else _join_loose(tokens)))

    def _refuse_long_words(self, tokens: list[str]) -> None:
        for token in tokens:
            # Other scripts and marks are dropped, whatever their length.
            if len(token) > MAX_LETTERS and token.isascii() and not self.is_mark(token):
                raise MisheardError(
                    f"The word {token[:20]!r}... has {len(token):,} characters, and the limit is "
                    f"{MAX_LETTERS}. Shorten or delete it."
                )


def fold(text: str) -> str:
    """Lower case, with plain apostrophes and no accents. Other scripts stay as they are."""
    if text.isascii():
        return text.lower()
    return "".join(map(_fold_character, unicodedata.normalize("NFC", text).lower()))


@cache
def _fold_character(character: str) -> str:
    if character in _FOLDED:
        return _FOLDED[character]
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":  # invisible
        return ""
    if unicodedata.name(character, "").startswith("VULGAR FRACTION"):
        return " " + unicodedata.normalize("NFKD", character).replace("⁄", "/")
    if character.isascii() or category[0] != "S":
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", character)).lower()
        if plain.isascii():
            return plain
    return character if category[0] in "LMN" else " "


def _mark_pattern(mark: str) -> str:
    if bracketed := re.fullmatch(r"\[(.+)\]", mark):
        return rf"[\[(<{{*] ?{re.escape(bracketed[1])}[a-z ]{{0,30}}[\])>}}*]"
    pattern = r"\s+".join(map(re.escape, mark.split())) + ("+" if len(set(mark)) == 1 else "")
    return rf"{pattern}(?![a-z\d])" if mark[-1].isalnum() else pattern


def _read_shorthand(match: re.Match[str]) -> str:
    return f" {_SAID_IN_FULL[match[0].strip()]} "


def _read_range(match: re.Match[str]) -> str:
    """Rising numbers are a range, unless they look like a telephone number."""
    low, high = match.groups()
    is_range = int(low) < int(high) and (len(low), len(high)) != (3, 4)
    return f"{low} to {high}" if is_range else f"{low} {high}"


def _are_syllables(tokens: list[str]) -> bool:
    """Whether "a" is a vowel among nonsense syllables, as in "a-ba"."""
    others = [token for token in tokens if token != "a"]
    return bool(others) and all(x.endswith("a") and is_plain_syllable(x) for x in others)


def _as_initials(dotted: str) -> str:
    """The dictionary's spelling of letters with periods between them, or else "i.d."."""
    letters = dotted.split(".")
    is_known = unstressed(look_up("".join(letters))) == unstressed(letter_names(dotted))
    is_open = syllable_sound("".join(letters)) or readings(f"{dotted}.")
    return "".join(letters) if is_known and not is_open else f"{dotted}."


def _mend_stray_key(match: re.Match[str]) -> str:
    left, key, right = match.groups()
    if right in _ENDINGS and left not in _LOOSE and f"{left}'{right}" in cmudict():
        return f"{left}'{right}"
    known = cmudict()
    # "to]me" may be two words, but "mor]ning" is hardly that.
    may_be_two = left in known and right in known and (key in ';"' or len(left + right) < 6)
    return left + right if left + right in known and not may_be_two else match[0]


def _join_loose(tokens: list[str]) -> list[str]:
    """Join "don t", "x ray" and "t v", whatever punctuation stood between the parts."""
    # A mark like "..." is punctuation too. It has no sound, so it can wait at the end.
    tokens = sorted(tokens, key=lambda token: not token.strip("?.*_"))
    joined, position = [], 0
    while position < len(tokens):
        word, used = _joined(tokens[position : position + _MAX_INITIALS])
        joined.append(word)
        position += used
    return joined


def _joined(tokens: list[str]) -> tuple[str, int]:
    """The word that these tokens start with, and how many of them it takes."""
    if len(tokens) > 1 and (contraction := f"{tokens[0]}'{tokens[1]}") in CONTRACTIONS:
        return contraction, 2
    # In "a t v", the article is no initial.
    if len(tokens[0]) > 1 or (tokens[0] in "ai" and _initials(tokens[1:])):
        return tokens[0], 1
    if len(tokens) > 1 and is_letter_compound(tokens[0], tokens[1]):
        return f"{tokens[0]}-{tokens[1]}", 2
    initials = _initials(tokens)
    return (initials, len(initials.replace(".", ""))) if initials else (tokens[0], 1)


def is_letter_compound(letter: str, word: str) -> bool:
    """Whether the two make a dictionary word like "x-ray", or an inflection of one."""
    if letter in "ai" or len(word) < 3:
        return False
    forms = {word, *stems(word, INFLECTIONS)} if word.endswith(INFLECTIONS) else [word]
    return any(f"{letter}-{form}" in cmudict() for form in forms)


def _initials(tokens: list[str]) -> str:
    """The longest abbreviation in the dictionary that is said as these leading letters."""
    for count in range(len(tokens), 1, -1):
        letters = tokens[:count]
        if all(len(letter) == 1 for letter in letters) and not _LOOSE.isdisjoint(letters):
            names = unstressed(letter_names("".join(letters)))
            for word in ("".join(letters), ".".join(letters) + "."):
                if word in cmudict() and unstressed(citation_form(word)) == names:
                    return word
    return ""
