"""Signs, abbreviations, dates, Roman numerals and letters, many of which only context tells."""

import re
from itertools import pairwise

from ..grammar import BE, DETERMINERS, word_set
from ..word_list import listing, tag
from .numerals import MONTHS


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


SIGNS = _pairs("+=plus @=at #=number ×=times °=degrees &=and") | {"=": "equals"}
# These are no words, so they are always read out.
ABBREVIATIONS = _pairs(
    """rd=road ave=avenue blvd=boulevard ln=lane hwy=highway sq=square mt=mount prof=professor
    capt=captain sgt=sergeant lt=lieutenant jr=junior sr=senior dept=department govt=government
    approx=approximately vs=versus ltd=limited inc=incorporated bros=brothers tbsp=tablespoon
    tsp=teaspoon kg=kilograms km=kilometers cm=centimeters lbs=pounds oz=ounces hrs=hours
    mins=minutes yrs=years tues=tuesday weds=wednesday thurs=thursday fri=friday feb=february
    apr=april aug=august sept=september oct=october nov=november xmas=christmas appt=appointment"""
) | {"÷": "divided by", "mph": "miles per hour"}
ABBREVIATIONS |= {"wwi": "world war one", "wwii": "world war two"}
_BEFORE_NUMBER = _pairs(
    "apt=apartment pg=page pp=pages ch=chapter vol=volume rm=room ext=extension"
)

_MONTHS = {name: month for month in MONTHS.split() for name in (month, month[:3])}
_MONTHS["sept"] = "september"
_DAY = re.compile(r"([1-9]|[12]\d|3[01])(st|nd|rd|th)?")
_DAYS = _pairs(
    """mon=monday tue=tuesday tues=tuesday wed=wednesday thu=thursday thur=thursday thurs=thursday
    fri=friday sat=saturday sun=sunday"""
)
_BEFORE_DAY = word_set("on next last every until till by from since")
_AFTER_DAY = word_set("at morning afternoon evening night")
_ROMAN = {
    tens + units: 10 * count + value
    for count, tens in enumerate(["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx"])
    for value, units in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
    if units
}
_RULERS = word_set(
    "henry edward george richard charles james william elizabeth louis john paul mary philip "
    "peter pius leo benedict napoleon alexander frederick catherine nicholas ramses"
)
# What a number or a letter labels: Act IV, plan A.
_NUMBERED = word_set(
    "war bowl chapter part act scene volume book phase stage type class level section"
)
_LETTERED = word_set(
    "vitamin plan grade letter type class group option exhibit section row point gate block "
    "category hepatitis an the"
)
_TITLES = _pairs("gen=general rev=reverend col=colonel sen=senator gov=governor rep=representative")
_IT = word_set("department manager support team system systems company skills staff")
_WAR = word_set("ended began started and in")
_BESIDE_A = frozenset([("an", "a"), ("the", "a"), ("a", "and"), ("a", "or"), ("q", "and")])
_STREETS = word_set("is was and at in on near to")
_CUES = (
    frozenset({*_MONTHS, *_ROMAN} - {"i"}) | _LETTERED - {"an", "the"} | word_set("war us un dr no")
)
_CUES |= _DAYS.keys() | _BEFORE_NUMBER.keys() | {"co", "p"}
_CUES |= _RULERS | word_set("b z") | _TITLES.keys() | _IT


def read_in_context(tokens: list[str]) -> list[str]:
    """Rewrite the tokens whose reading depends on their neighbours.

    >>> read_in_context("on may 5 henry viii took vitamin a".split())
    ['on', 'may 5th', 'henry', 'the', '8th', 'took', 'vitamin', 'a.']
    """
    if _CUES.isdisjoint(tokens) and ("a" not in tokens or _BESIDE_A.isdisjoint(pairwise(tokens))):
        return tokens
    padded = ["", *tokens, "", ""]
    read: list[str] = []
    for position, (before, token) in enumerate(pairwise(padded[:-2]), start=1):
        if token == "a":
            around = padded[position - 2], before, *padded[position + 1 : position + 3]
            read.append("a." if _is_letter_a(*around) else "a")
        elif token in _CUES or before in _CUES:
            _read(read, before, token, padded[position + 1])
        else:
            read.append(token)
    return read


def _read(read: list[str], before: str, token: str, after: str) -> None:
    """Add a token to those read, or join it to the last of them."""
    if before in _MONTHS and read[-1] == before and (day := _DAY.fullmatch(token)):
        read[-1] = f"{_MONTHS[before]} {day[1]}th"
    elif token in _MONTHS and _is_day_first(read, token, after):
        day = read.pop().rstrip("stndrh")
        if read[-1:] == ["the"]:
            read.pop()
        read.append(f"{day}th of {_MONTHS[token]}")
    elif _DAYS.get(before) == before + token and before in ABBREVIATIONS:
        read[-1] = before + token  # "tues day"
    elif token in _DAYS and _is_weekday(before, token, after):
        read.append(_DAYS[token])
    elif token in _ROMAN and _is_roman(before, token, after):
        is_ruler = before in _RULERS
        read += ["the", f"{_ROMAN[token]}th"] if is_ruler else [str(_ROMAN[token])]
    elif (
        token in ("us", "un")
        and before == "the"
        and (token == "us" or tag(after)[:2] not in ("JJ", "VB") or after in BE)
    ):
        read.append(f"u.{token[1]}.")
    elif token in _IT and read[-2:-1] and read[-1] == "it" and read[-2] in DETERMINERS:
        read[-1:] = ["i.t.", token]
    elif (
        token in _TITLES
        and before not in DETERMINERS
        and listing(after)
        and tag(after) in ("", "NNP")
    ):
        read.append(_TITLES[token])
    elif token == "no" and _is_number_sign(before, after):
        read.append("number")
    elif token in _BEFORE_NUMBER and after[:1].isdigit():
        read.append(_BEFORE_NUMBER[token])
    elif token == "p" and before in ("to", "on", "see") and after[:1].isdigit():
        read.append("page")
    elif token == "co" and before == "and" and not tag(after).startswith(("NN", "VB")):
        read.append("company")
    elif token == "dr" and _is_drive(before, after):
        read.append("drive")
    else:
        read.append(token)


def _is_day_first(read: list[str], month: str, after: str) -> bool:
    # "5 may be enough" is no date.
    is_verb = month in ("may", "march") and (tag(after) in ("VB", "VBP") or after == "not")
    return bool(read and _DAY.fullmatch(read[-1])) and not is_verb


def _is_weekday(before: str, token: str, after: str) -> bool:
    """Alone, "mon" may be a nonsense syllable, and "sat" and "sun" are words."""
    has_time = after in _AFTER_DAY or after[:1].isdigit()
    if token in ("wed", "sat", "sun"):
        return before in ("on", "next") and (has_time or not after)
    return before in _BEFORE_DAY or has_time


def _is_roman(before: str, token: str, after: str) -> bool:
    if token == "i":  # "the war I fought in"
        is_labelled = before in _NUMBERED or before in _RULERS
        return is_labelled and (after in ("", "of", "is") or (before == "war" and after in _WAR))
    if token == "iv" and before and tag(before)[:2] in ("", "NN", "JJ"):
        return tag(after)[:2] not in ("VB", "NN") or after in BE  # not "I've", nor "IV drip"
    is_word = token in ("v", "vi", "iv", "xi", "li", "liv", "lix", "lv", "lvi")
    return not is_word or before in _NUMBERED or before in _RULERS


def _is_number_sign(before: str, after: str) -> bool:
    if after == "1" and before in ("", "is", "to"):
        return False  # "no one"
    return after[:1].isdigit() and before in ("", "at", "is", "room", "the", "to")


def _is_drive(before: str, after: str) -> bool:
    is_name = bool(listing(before)) and tag(before)[:2] in ("", "NN", "JJ")
    return is_name and (not after or after in _STREETS)


def _is_letter_a(earlier: str, before: str, after: str, then: str) -> bool:
    """Whether "a" stands where no article could, after a word that letters label."""
    if before == "vitamin" or (
        after in ("and", "or", "to") and len(then) == 1 and then not in "ai"
    ):
        return True
    if before == "and" and not after:
        return earlier == "q"
    if before in ("the", "grade") and tag(after).startswith("NN"):
        return True
    if before not in _LETTERED or (before == "the" and after in DETERMINERS | {""}):
        return False
    return not after or tag(after) in ("IN", "TO", "CC", "MD", "VBZ", "VBD", "VBP", "DT")
