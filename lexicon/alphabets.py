"""Reading and writing phonemes in DECtalk, ARPAbet, IPA, or a user's own symbols."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from .conventions import (
    FROM_ARPABET,
    NUCLEI,
    PHONES,
    by_convention,
    from_arpabet,
    syllables,
    write_dental_n,
)
from .errors import MisheardError
from .inventory import SYMBOLS, WORD_BOUNDARY
from .narrow import (
    BRACED_WORD,
    SILENCES,
    Fold,
    Folded,
    british_vowels,
    fold_arpabet,
    fold_ipa,
    join_phones,
)

ALPHABETS = ("dectalk", "arpabet", "ipa")

# fmt: off
IPA = {symbol: symbol for symbol in SYMBOLS} | {
    "I": "ɪ", "e": "eɪ", "E": "ɛ", "@": "æ", "a": "ɑ", "A": "aɪ", "W": "aʊ", "^": "ʌ", "c": "ɔ",
    "o": "oʊ", "O": "ɔɪ", "U": "ʊ", "R": "ɝ", "Y": "ju", "x": "ə", "|": "ɨ",
    "L": "l̩", "M": "m̩", "N": "n̩",
    "T": "θ", "S": "ʃ", "C": "tʃ", "g": "ɡ", "D": "ð", "Z": "ʒ", "J": "dʒ", "G": "ŋ", "r": "ɹ",
    "y": "j",
}
# Other ways in which dictionaries of English write the same phonemes.
_OTHER_IPA = {
    "g": "g", "r": "r", "ɫ": "l", "ʍ": "w", "ʧ": "C", "ʤ": "J", "e": "e", "o": "o", "əʊ": "o",
    "a": "a", "ɒ": "a", "ɐ": "^", "ᵻ": "|", "ɚ": "R", "ɜ": "R", "ɜr": "R", "ɜɹ": "R",
}
# fmt: on

ARPABET = {symbol: phone for phone, symbol in FROM_ARPABET.items()} | {
    "Y": "Y UW",
    "L": "AH0 L",
    "M": "AH0 M",
    "N": "AH0 N",
}

# Stress, syllable breaks and enclosing brackets are not phonemes.
_IPA_MARKS = re.compile(r"[ˈˌ'./\[\]]")
_NO_IPA = ("sp", "spn", "nsn", "SIL", "SP", "SPN")
_DECTALK_TEXT = re.compile(f"[{re.escape(''.join(SYMBOLS))} {WORD_BOUNDARY}]*")
_DECTALK_MARKS = re.compile("['`]")


def parse_phonemes(text: str, alphabet: str | Sequence[str]) -> str:
    """Read phonemes into the form that the analyses use, with ``#`` between words.

    Parameters
    ----------
    text
        In DECtalk and IPA, a space or ``#`` separates words. In ARPAbet, a space separates
        phones and ``#`` or ``|`` words. With your own symbols, either way is read.
    alphabet
        ``"dectalk"``, ``"arpabet"`` or ``"ipa"``, all of which give DECtalk; or your own
        symbols, which are kept, with a space between them if any is longer than one character.
        Narrow detail in ARPAbet and IPA is folded into phonemes, and silences are dropped.

    Examples
    --------
    >>> parse_phonemes("AH0 # F Y UW1", "arpabet"), parse_phonemes("ə ˈfjuː", "ipa")
    ('x#fY', 'x#fY')
    >>> parse_phonemes("tʃao belo", ["tʃ", "a", "o", "b", "e", "l"])
    'tʃ a o#b e l o'
    """
    if not isinstance(alphabet, str):
        return _parse_own(text, tuple(alphabet))
    vowels = tuple(british_vowels([text]).items()) if alphabet == "ipa" else ()
    words = [word.readings[0] for word in read_words(text, alphabet, vowels)]
    return WORD_BOUNDARY.join(filter(None, words))


def read_words(text: str, alphabet: str, vowels: tuple[Fold, ...] = ()) -> list[Folded]:
    """Each word's possible readings in DECtalk, and what was folded. A silence reads as ""."""
    check_alphabet(alphabet)
    if alphabet == "dectalk":
        return list(map(_parse_dectalk, text.replace(WORD_BOUNDARY, " ").split()))
    if alphabet == "ipa":
        text = join_phones(text)
    else:
        text = BRACED_WORD.sub(rf" {WORD_BOUNDARY} \1 {WORD_BOUNDARY} ", text)
    # "sil" and "pau" could be words in IPA.
    silences = [
        x for x in SILENCES.findall(text) if alphabet == "arpabet" or x in _NO_IPA or x[0] in "<{"
    ]
    if silences:
        text = SILENCES.sub(lambda x: f" {WORD_BOUNDARY} " if x[0] in silences else x[0], text)
    if alphabet == "arpabet":
        # Kaldi marks the last phone of a word.
        words = list(map(_parse_arpabet, re.split(r"[#|]|(?<=_[ESes])\s", text)))
    else:
        words = [_parse_ipa(word, vowels) for word in text.replace(WORD_BOUNDARY, " ").split()]
    return [*words, *(Folded(("",), ((silence, ""),)) for silence in silences)]


def convert(dectalk: str, alphabet: str, *, stress: str = "") -> str:
    """Write DECtalk, with a space or ``#`` between words, for people to read.

    Parameters
    ----------
    dectalk
        The phonemes.
    alphabet
        ``"dectalk"``, ``"arpabet"`` or ``"ipa"``.
    stress
        One digit for each phoneme, to show stress as the alphabet does.

    Examples
    --------
    >>> convert("x#b^tN", "ipa"), convert("x#b^tN", "arpabet", stress="01100")
    ('ə bʌtn̩', 'AH0 # B AH1 T AH0 N')
    """
    check_alphabet(alphabet)
    if alphabet == "dectalk" and not stress and _DECTALK_TEXT.fullmatch(dectalk):
        return dectalk.replace(WORD_BOUNDARY, " ")
    words, start = [], 0
    for word in dectalk.replace(WORD_BOUNDARY, " ").split():
        words.append(_write(word, stress[start : start + len(word)], alphabet))
        start += len(word)
    return (" # " if alphabet == "arpabet" else " ").join(words)


def check_alphabet(alphabet: str) -> None:
    if alphabet not in ALPHABETS:
        raise MisheardError(f"Unknown alphabet {alphabet!r}. Choose {', '.join(ALPHABETS)}.")


def clean_arpabet(word: str) -> str:
    """One word's phones as CMUdict would write them."""
    phones = fold_arpabet(word).readings[0]
    _check_arpabet(phones, word)
    return phones


def _check_arpabet(phones: str, word: str) -> None:
    for phone in phones.split():
        if phone not in PHONES:
            raise MisheardError(
                f"{phone!r} in {word.strip()!r} is not an ARPAbet phone. Put a space between "
                f"phones, as in 'K AE1 T'. The phones are {' '.join(sorted(FROM_ARPABET))}."
            )


@lru_cache(maxsize=2**16)
def _write(word: str, stress: str, alphabet: str) -> str:
    _check_dectalk(word)
    plain = write_dental_n(word, "n")
    if alphabet == "arpabet":
        phones = [ARPABET[symbol] for symbol in plain]
        for position, digit in enumerate(stress):
            if plain[position] in NUCLEI and "0" not in phones[position]:
                phones[position] += digit
        return " ".join(phones)
    written, start = "", 0
    for syllable in syllables(plain):
        end, digit = start + len(syllable), stress[start : start + 1]
        if alphabet == "ipa":
            written += {"1": "ˈ", "2": "ˌ"}.get(digit, "") + "".join(map(IPA.__getitem__, syllable))
        else:
            # DECtalk marks the vowel, where IPA marks the syllable.
            mark = {"1": "'", "2": "`"}.get(digit, "")
            for symbol, as_printed in zip(syllable, word[start:end], strict=True):
                written += mark * (symbol in NUCLEI) + as_printed
        start = end
    return written


def _check_dectalk(word: str) -> None:
    if unknown := word.strip("".join(SYMBOLS)):
        raise MisheardError(
            f"{unknown[0]!r} in {word!r} is not a DECtalk symbol. "
            f"The symbols are {' '.join(SYMBOLS)}."
        )


@lru_cache(maxsize=2**16)
def _parse_dectalk(word: str) -> Folded:
    word = _DECTALK_MARKS.sub("", word)
    _check_dectalk(word)
    return Folded((word,), ())


@lru_cache(maxsize=2**16)
def _parse_arpabet(word: str) -> Folded:
    readings, folds = fold_arpabet(word)
    _check_arpabet(readings[0], word)
    return Folded(tuple(map(from_arpabet, readings)), folds)


FROM_IPA = {ipa: symbol for symbol, ipa in IPA.items()} | _OTHER_IPA
_IPA_SYMBOLS = tuple(FROM_IPA)
_SYLLABIC_AS_TWO = str.maketrans({"L": "xl", "M": "xm", "N": "xn"})


@lru_cache(maxsize=2**16)
def _parse_ipa(word: str, vowels: tuple[Fold, ...]) -> Folded:
    readings, folds = fold_ipa(word, vowels)
    return Folded(tuple(map(_from_broad_ipa, readings)), folds)


def _from_broad_ipa(word: str) -> str:
    remedy = "For sounds that English lacks, give a cost file that lists your own symbols."
    # A mark also keeps symbols apart, as the /t/ and /ʃ/ of "nʌt.ʃɛl".
    parts = _IPA_MARKS.split(word)
    found = "".join([FROM_IPA[x] for part in parts for x in _split(part, _IPA_SYMBOLS, remedy)])
    # Whether a consonant is syllabic follows from its place, however it was written.
    spelled_out = found[:1] + found[1:].translate(_SYLLABIC_AS_TWO)
    return by_convention(spelled_out.replace("xr", "R").replace("Rr", "R"))


def _parse_own(text: str, symbols: tuple[str, ...]) -> str:
    pieces = text.replace(WORD_BOUNDARY, " ").split()
    spaced = WORD_BOUNDARY in text or all(piece in symbols for piece in pieces)
    remedy = f"The cost table has {' '.join(symbols)}."
    separator = " " if max(map(len, symbols)) > 1 else ""
    words = [
        separator.join(
            symbol for piece in word.split() for symbol in _split(piece, symbols, remedy)
        )
        for word in (text.split(WORD_BOUNDARY) if spaced else pieces)
    ]
    return WORD_BOUNDARY.join(filter(None, words))


def _split(word: str, symbols: tuple[str, ...], remedy: str) -> list[str]:
    """Split a word into the longest symbols, however its accents were encoded."""
    pattern, spelled = _longest_first(symbols)
    found = pattern.findall(unicodedata.normalize("NFD", word))
    for symbol in found:
        if symbol not in spelled:
            raise MisheardError(f"Unknown symbol {symbol!r} in {word!r}. {remedy}")
    return [spelled[symbol] for symbol in found]


@lru_cache(maxsize=8)
def _longest_first(symbols: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    spelled = {unicodedata.normalize("NFD", symbol): symbol for symbol in symbols}
    options = map(re.escape, sorted(spelled, key=len, reverse=True))
    return re.compile("|".join([*options, "."])), spelled
