"""From IPA and ARPAbet as phoneticians and forced aligners write them to broad symbols."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

# What was written, and what it was read as: "" for nothing.
Fold = tuple[str, str]


class Folded(NamedTuple):
    """A word in broad symbols: the usual reading first, then any that the notation leaves open."""

    readings: tuple[str, ...]
    folds: tuple[Fold, ...]


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


_VOWEL = "[iɪeɛæaɑɒʌɔoʊuəɨᵻɝɚɜɐ]"
# Other characters for the same symbol, which are not worth a note.
_LOOKALIKES = str.maketrans(
    _pairs("ε=ɛ α=ɑ ә=ə ǝ=ə ι=ɪ ɩ=ɪ ɷ=ʊ υ=ʊ ϴ=θ ᶦ=ɪ ᶷ=ʊ ’=ˈ ʹ=ˈ ˊ=ˈ \u030d=\u0329")
    | dict.fromkeys("\u0361\u035c\u200d\u200c\u2060\ufeff‿⁀_", "")
    | dict.fromkeys(',;!?"-|‖↗↘', ".")
)
_AMERICANIST = _pairs("š=ʃ ž=ʒ č=tʃ ǰ=dʒ ç=h")
_ALLOPHONES = _pairs(
    "ɫ=l ɱ=m ɦ=h ɻ=ɹ ʋ=ɹ ɬ=l ʟ=l ʎ=l ɲ=n ɳ=n ʈ=t ɖ=d c=k ɟ=ɡ x=k χ=k ʉ=u ɯ=u ɵ=ʊ ᵿ=ʊ ɘ=ə ᵊ=ə ɞ=ɜ"
)
# In order: a pattern, its usual reading, and another that it may have.
_IPA_RULES = [
    ("ɾ\u0303", "n", "nt"),
    ("t\u032c", "t", None),
    (r"\(([rɹ])\)|ʳ", "", "ɹ"),
    (r"\(ə\)", "ə", ""),
    ("(?<=[əɜ])[ːˑ:]?˞|˞", "ɹ", None),
    ("[rɹ]\u0329", "ɚ", None),
    ("ŋ\u0329", "əŋ", None),
    # Length, aspiration and every other diacritic, but not the mark of a syllabic consonant.
    ("(?![ˈˌ\u0329])[:()\u02b0-\u02ff\u0300-\u036f\u207fᵐᵑᵗᵈ]", "", None),
    ("[" + "".join(_ALLOPHONES) + "]", _ALLOPHONES, None),
    (f"^[ˈˌ'/\\[]*ʔ(?={_VOWEL})|ʔ(?=[ptkʧ])|(?<=t)ʔ", "", "t"),
    ("ʔ", "t", ""),
    ("ɾ", "t", "d"),
    (f"y(?={_VOWEL})|(?<={_VOWEL})y", "j", None),
    (f"aj|a[ie]|[ɑʌ]ɪ|ɑj(?!{_VOWEL})", "aɪ", None),
    (f"a[wuo]|[ɑæ]ʊ|[ɑæ]w(?!{_VOWEL})", "aʊ", None),
    ("[ɔo]j(?!u)|oɪ(?!ŋ)|[ɔo]i", "ɔɪ", None),
    ("ej|ei|ɛɪ", "eɪ", None),
    (f"ow|ou|əw(?!{_VOWEL})|[ɜɔ]ʊ", "oʊ", None),
    (f"[iɪ]j(?!{_VOWEL})", "i", None),
    (f"[uʊ]w(?!{_VOWEL})", "u", None),
    ("eə", "ɛə", "eɪə"),
    ("ɐ", "ʌ", "ə"),
]
_NEEDS_FOLDING = "|".join(rule for rule, _, _ in _IPA_RULES)
_MAX_READINGS = 16
_NO_LETTER = re.compile("[:.'\\u02b0-\\u036f\\u200d]")
_PHONE = re.compile(f"tʃ|dʒ|{_VOWEL}[ɪʊəjw]|.?")

_ARPABET = _pairs("AX=AH0 AXH=AH0 AX-H=AH0 IX=IH0 AXR=ER0 UX=UW HV=HH H=HH WH=W J=JH") | {
    "EL": "AH0 L",
    "EM": "AH0 M",
    "EN": "AH0 N",
    "ENG": "IH0 NG",
}
_OPEN_ARPABET = {"DX": ("T", "D"), "NX": ("N", "N T", "NG"), "Q": ("T", ""), "TQ": ("T",)}
_OPEN_ARPABET |= {"AH": ("AH", "AH0"), "IH": ("IH", "IH0")}
_PHONE_BREAK = re.compile(r"\s+|(?<!AX)-|-(?!H\b)")
# Speech synthesisers take each word in braces.
BRACED_WORD = re.compile(r"\{([^{}]*[\s012][^{}]*)\}")
_RELEASES = {"T": ("T", "CH"), "D": ("D", "JH")}
SILENCES = re.compile(
    r"(?<![^\s#|])(?:h#|<[^<>]*>|\{[^{}\s\d]*\}|\+\+?\w+\+\+?|\[(?:noise|laughter)\]|"
    r"!?(?:sil|sp|spn|nsn|pau|ssil|brth)(?:_[bies])?)(?![^\s#|])",
    re.IGNORECASE,
)


def british_vowels(texts: Iterable[str]) -> dict[str, str]:
    """What a bare e and a stand for, where these texts write the other vowels otherwise.

    >>> british_vowels(["bed", "beɪt"]), british_vowels(["bet", "bɛd"])
    ({'e': 'ɛ'}, {})
    """
    text = " ".join(texts).translate(_LOOKALIKES)
    has_dress = re.search("e[ɪj]|əʊ|ɒ", text) and "ɛ" not in text
    has_trap = re.search("[ɑɒ]", text) and "æ" not in text
    return ({"e": "ɛ"} if has_dress or "eɪ" in text else {}) | ({"a": "æ"} if has_trap else {})


def join_phones(text: str) -> str:
    """IPA with a space between words, where it had one between phones and # or | between words.

    >>> join_phones("ð ə | tʃ ˈeɪ n"), join_phones("ə tʃeɪn"), join_phones("aɪ oʊ")
    ('ð.ə tʃ.ˈeɪ.n', 'ə tʃeɪn', 'aɪ oʊ')
    """
    words = [word.split() for word in re.split("[#|]", text.strip("/[] "))]
    if max(map(len, words)) < 2:
        return text
    phones = [_NO_LETTER.sub("", unicodedata.normalize("NFD", x)) for word in words for x in word]
    has_consonant = any(phone and not re.match(_VOWEL, phone) for phone in phones)
    is_spaced = has_consonant and all(map(_PHONE.fullmatch, phones))
    return " ".join(map(".".join, words)) if is_spaced else text


def fold_ipa(word: str, vowels: Iterable[Fold] = ()) -> Folded:
    """One word in the broad IPA of English, with `vowels` from `british_vowels`.

    >>> fold_ipa("ˈpʰɪɾi")
    Folded(readings=('ˈpɪti', 'ˈpɪdi'), folds=(('ʰ', ''), ('ɾ', 't')))
    """
    word = "".join([_AMERICANIST.get(x, x) for x in unicodedata.normalize("NFC", word)])
    readings = [unicodedata.normalize("NFD", word).translate(_LOOKALIKES)]
    folds: list[Fold] = []
    for rule, usual, other in _IPA_RULES if re.search(_NEEDS_FOLDING, readings[0]) else ():
        pattern = re.compile(rule)
        if found := [match[0] for match in pattern.finditer(readings[0])]:
            meant = {x: usual[x] if isinstance(usual, dict) else usual for x in found}
            folds += [(x.lstrip("ˈˌ'/["), meant[x]) for x in found]
            others = [] if other is None else [pattern.sub(other, x) for x in readings]
            readings = [pattern.sub(lambda x, m=meant: m.get(x[0], x[0]), y) for y in readings]
            readings = [*readings, *others][:_MAX_READINGS]
    for bare, vowel in vowels:
        pattern = re.compile(f"{bare}(?![ɪʊ])")
        # A long a is the vowel of "palm", and a long e that of "face".
        if pattern.search(readings[0]) and not re.search(f"{bare}[ː:]", word):
            folds.append((bare, vowel))
            readings = [pattern.sub(vowel, x) for x in readings] + readings
    return Folded(tuple(readings), tuple(folds))


def fold_arpabet(word: str) -> Folded:
    """One word's phones as CMUdict would write them.

    >>> fold_arpabet("s ih1 dx iy0")
    Folded(readings=('S IH1 T IY0', 'S IH1 D IY0'), folds=(('DX', 'T'),))
    """
    phones = [re.sub("_[BIES]$", "", phone) for phone in _PHONE_BREAK.split(word.upper()) if phone]
    readings, folds = [""], []
    for position, (phone, after) in enumerate(zip(phones, [*phones[1:], ""], strict=False)):
        plain = phone.rstrip("012")
        options = _OPEN_ARPABET.get(phone) or (_ARPABET.get(plain, phone),)
        if plain == "UX":
            options = (phone.replace("UX", "UW"),)
        elif closure := re.fullmatch("([PTKBDG])CL", phone):
            is_released = after in _RELEASES.get(closure[1], (closure[1],))
            options = ("" if is_released else closure[1],)
        elif phone == "EPI":
            options = ("",)
        elif phone == "Q" and (not position or after in ("T", "TCL")):
            options = options[::-1]
        if options[0] != phone:
            folds.append((phone, options[0]))
        readings = [f"{start} {x}" for x in options for start in readings][: _MAX_READINGS * 4]
    return Folded(tuple(" ".join(x.split()) for x in readings), tuple(folds))
