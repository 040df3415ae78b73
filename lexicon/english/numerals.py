"""Numbers, ordinals, years, money and times, read aloud."""

import re

NUMERAL = re.compile(
    r"""(?P<hour>[01]?\d|2[0-4]) (?: :(?P<minute>[0-5]\d) | (?=[ ]?[ap]\.?m\b) ) (?!\d)
            (?:[ ]?(?P<half>[ap])\.?m\b)?
      | (?P<fraction>1/[234]|2/3|3/4) (?![\d/])
      | (?P<currency>[$£€])? (?P<whole>\d{1,3}(?:,\d{3})+(?!\d)|\d+) (?:\.(?P<decimals>\d+))?
            (?P<ending>(?:st|nd|rd|th|'?s)\b | [ ]?[%$£€](?!\d)
                     | (?(currency)[ ][mb]illion\b|(?!)))?
    """,
    re.VERBOSE | re.ASCII,
)

# fmt: off
UNITS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)
# fmt: on
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_MAX_DIGITS = 15
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_FRACTIONS = {
    "1/2": "one half",
    "1/3": "one third",
    "2/3": "two thirds",
    "1/4": "one quarter",
    "3/4": "three quarters",
}
_CURRENCIES = {
    "$": ("dollar", "cent", "cents"),
    "£": ("pound", "penny", "pence"),
    "€": ("euro", "cent", "cents"),
}


def readings(numeral: re.Match[str]) -> list[str]:
    """The ways to say a match of `NUMERAL`, the usual one first.

    >>> readings(NUMERAL.match("$2.50"))
    ['two dollars fifty cents', 'two dollars and fifty cents', 'two fifty']
    >>> readings(NUMERAL.match("105"))[:3]
    ['one hundred five', 'one hundred and five', 'a hundred and five']
    """
    if numeral["hour"]:
        return _time(int(numeral["hour"]), int(numeral["minute"] or 0), numeral["half"])
    if numeral["fraction"]:
        said = _FRACTIONS[numeral["fraction"]]
        return [said, said.replace("one", "a")]
    whole, decimals, ending = numeral["whole"], numeral["decimals"], numeral["ending"] or ""
    ending = ending.strip(" '")
    if currency := _CURRENCIES.get(numeral["currency"] or ending):
        return _money(whole, decimals, ending if ending.endswith("illion") else "", *currency)
    is_ordinal = ending in ("st", "nd", "rd", "th")
    ways = _amount(whole, decimals, may_be_year=ending in ("", "s"))
    if is_ordinal:
        return [_ordinal(way) for way in ways]
    if ending == "s":
        return [re.sub("x$", "xe", re.sub("y$", "ie", way)) + "s" for way in ways]
    return [f"{way} percent" for way in ways] if ending == "%" else ways


def _amount(whole: str, decimals: str | None, *, may_be_year: bool = False) -> list[str]:
    digits = whole.replace(",", "")
    if decimals:
        return [f"{way} point {_digits(decimals)}" for way in _amount(whole, None)]
    one_by_one = [_digits(digits), _digits(digits).replace("zero", "oh")]
    if len(digits) > _MAX_DIGITS or (digits.startswith("0") and digits != "0"):
        return one_by_one
    number = int(digits)
    british = _cardinal(number, "and ")
    ways = [_cardinal(number), british, re.sub("^one ", "a ", british), *one_by_one]
    if 100 < number < 10_000 and number % 1000:
        is_year = (
            may_be_year and whole == digits and (1100 <= number < 2000 or 2009 < number < 2100)
        )
        in_pairs = f"{_cardinal(number // 100)} {_pair(number % 100) or 'hundred'}"
        ways.insert(0 if is_year else len(ways), in_pairs)
    return list(dict.fromkeys(ways))


def _cardinal(number: int, link: str = "") -> str:
    for scale, name in _SCALES.items():
        if number >= scale:
            many, rest = divmod(number, scale)
            said = f"{_cardinal(many, link)} {name}"
            return f"{said} {link if rest < 100 else ''}{_cardinal(rest, link)}" if rest else said
    if number < 20:
        return UNITS[number]
    tens, units = divmod(number, 10)
    return f"{TENS[tens - 2]} {UNITS[units]}" if units else TENS[tens - 2]


def _digits(digits: str) -> str:
    return " ".join([UNITS[int(digit)] for digit in digits])


def _pair(number: int) -> str:
    """The last two digits of a year or a time: "oh five", "forty", or nothing for 00."""
    return ("oh " if number < 10 else "") + _cardinal(number) if number else ""


def _ordinal(cardinal: str) -> str:
    last = cardinal.split()[-1]
    return cardinal.removesuffix(last) + _ORDINALS.get(last, re.sub("y$", "ie", last) + "th")


def _time(hour: int, minute: int, half: str | None) -> list[str]:
    said = f"{_cardinal(hour)} {_pair(minute)}".strip()
    if half:
        return [f"{said} {'a.m.' if half == 'a' else 'pm'}"]
    return [said] if minute else [f"{said} o'clock", said]


def _money(
    whole: str, decimals: str | None, scale: str, unit: str, cent: str, cents: str
) -> list[str]:
    if scale or (decimals and len(decimals) > 2):
        return [f"{way} {scale} {unit}s".replace("  ", " ") for way in _amount(whole, decimals)]
    ways = [f"{way} {unit if way == 'one' else unit + 's'}" for way in _amount(whole, None)]
    change = int((decimals or "").ljust(2, "0"))
    if not change:
        return ways
    coins = f"{_cardinal(change)} {cent if change == 1 else cents}"
    if not whole.strip("0"):
        return [coins]
    briefly = f"{_amount(whole, None)[0]} {_pair(change)}"
    return [f"{ways[0]} {coins}", f"{ways[0]} and {coins}", briefly]
