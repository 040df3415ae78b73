"""Numbers, ordinals, years, dates, times, money, measures and fractions, read aloud."""

import re
from functools import lru_cache

# Each unit's singular, and its plural where that does not add an s.
_MEASURES = {
    pair.partition("=")[0]: pair.partition("=")[2]
    for pair in """kg=kilogram,g=gram,mg=milligram,lb=pound,oz=ounce,km=kilometer,m=meter,
    cm=centimeter,mm=millimeter,mi=mile,yd=yard,ft=foot/feet,in=inch/inches,l=liter,ml=milliliter,
    gal=gallon,pt=pint,tsp=teaspoon,tbsp=tablespoon,h=hour,hr=hour,min=minute,sec=second,
    ms=millisecond,yr=year,wk=week,mph=mile per hour/miles per hour,hz=hertz/hertz,db=decibel,
    kph=kilometer per hour/kilometers per hour,km/h=kilometer per hour/kilometers per hour,
    khz=kilohertz/kilohertz,kw=kilowatt,w=watt,v=volt,kb=kilobyte,mb=megabyte,gb=gigabyte,
    tb=terabyte,p=penny/pence,c=cent,¢=cent,%=percent/percent,°=degree,k=thousand/thousand,
    m2=square meter,km2=square kilometer,cm2=square centimeter,m3=cubic meter,
    bn=billion/billion,°c=degree celsius/degrees celsius,°f=degree fahrenheit/degrees fahrenheit
    """.replace("\n    ", "").split(",")
}
_OTHER_NAMES = {"kilogram": "kilo", "meters": "million", "pence": "p", "thousand": "k"}
_OTHER_NAMES |= {"percent": "per cent", "per hour": "an hour", "celsius": "centigrade"}
_OTHER_NAMES |= {"meter": "metre", "liter": "litre"}
_MULTIPLES = {"k": "thousand", "m": "million", "mn": "million", "b": "billion", "bn": "billion"}
_UNIT = "|".join(map(re.escape, sorted(_MEASURES, key=len, reverse=True)))

NUMERAL = re.compile(
    rf"""(?P<hour>[01]?\d|2[0-4])
            (?: :(?P<minute>[0-5]\d) | (?:\.(?P<dotted>[0-5]\d))?(?=[ ]?[ap]\.?m\b) ) (?!\d)
            (?:[ ]?(?P<half>[ap])\.?m\b)?
      | (?P<date>\d\d?/\d\d?/(?:\d\d){{1,2}} | \d{{4}}-[01]\d-[0-3]\d) (?![\d/])
      | (?P<sign>(?<![^\s(])[-+])? (?P<currency>[$£€¥])?
        (?: (?:(?P<mixed>\d+)[ ]+)? (?!24/7|50/50|9/11)
            (?P<fraction>[1-9]\d?/[1-9]\d{{0,2}}) (?![\d/])
          | (?P<whole>\d{{1,3}}(?:,\d{{3}})+(?!\d) | \d+ | (?<![\w.])(?=\.\d))
            (?:\.(?P<decimals>\d+))?
        )
        (?P<ending>(?:st|nd|rd|th|'?s)\b | [ ]?[$£€](?!\d)
                 | (?(currency)(?:[ ]?(?:[mb]|tr)illion|[ ]thousand|[kmb]|[ ]?[mb]n)\b
                             | (?:[ ](?!in\b|[a-z](?![a-z/])(?<![glmp])))?(?:{_UNIT})
                               (?:(?<=[a-z]{{2}})s)?(?:(?<![a-z])|(?![a-z']))))?
    """,
    re.VERBOSE | re.ASCII,
)
MONTHS = "january february march april may june july august september october november december"
_DAY = re.compile(r"(?:(?P<month>[a-z]+) )?(?P<day>\d\d?)th(?: of (?P<of>[a-z]+))?")

# fmt: off
UNITS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)
# fmt: on
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_MAX_DIGITS = 15
_LATIN = {"e.g.": ["e g", "for example"], "i.e.": ["i e", "that is"]}
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_PARTS = {2: ("half", "halves"), 4: ("quarter", "quarters")}
_CURRENCIES = {
    "$": ("dollar", "cent", "cents"),
    "£": ("pound", "penny", "pence"),
    "€": ("euro", "cent", "cents"),
    "¥": ("yen", "sen", "sen"),
}


@lru_cache(maxsize=2**12)
def readings(token: str) -> list[str]:
    """The ways to say a numeral, a date or "e.g.", the usual one first. Other tokens have none.

    >>> readings("$2.50")
    ['two dollars fifty cents', 'two dollars and fifty cents', 'two fifty', 'two dollars fifty']
    >>> readings("105")[:3]
    ['one hundred five', 'one hundred and five', 'a hundred and five']
    >>> readings("-1 1/2kg")[0], readings("may 5th")[0]
    ('minus one and a half kilograms', 'may fifth')
    """
    if token in _LATIN:
        return _LATIN[token]
    if (day := _DAY.fullmatch(token)) and (day["month"] or day["of"]):
        return _day(int(day["day"]), day["month"] or day["of"], day_first=bool(day["of"]))
    numeral = NUMERAL.fullmatch(token)
    if not numeral:
        return []
    if numeral["hour"]:
        minute = int(numeral["minute"] or numeral["dotted"] or 0)
        return _time(int(numeral["hour"]), minute, numeral["half"])
    if numeral["date"]:
        return _date(numeral["date"])
    signs = {"-": ["minus ", "negative ", ""], "+": ["plus "], None: [""]}[numeral["sign"]]
    return list(dict.fromkeys(sign + way for sign in signs for way in _quantity(numeral)))


def _quantity(numeral: re.Match[str]) -> list[str]:
    whole, decimals = numeral["whole"], numeral["decimals"]
    ending = (numeral["ending"] or "").strip(" '")
    currency = _CURRENCIES.get(numeral["currency"] or ending)
    if numeral["fraction"]:
        ways = _fraction(numeral["mixed"], *map(int, numeral["fraction"].split("/")))
        if currency:
            return [f"{way} {currency[0]}s" for way in ways]
    elif currency:
        scale = _MULTIPLES.get(ending, ending if ending.isalpha() and len(ending) > 2 else "")
        ways = _money(whole or "0", decimals, scale, *currency)
        return [way.replace("yens", "yen") for way in ways]
    else:
        ways = _amount(whole, decimals, may_be_year=ending in ("", "s"))
        if not ending and re.fullmatch(r"(?:1?\d|2[0-3])\.[0-5]\d", numeral[0]):
            return [*ways, *_time(int(whole), int(decimals), None)]
        if ending in ("st", "nd", "rd", "th"):
            return [_ordinal(way) for way in ways]
        if ending == "s":
            return [re.sub("x$", "xe", re.sub("y$", "ie", way)) + "s" for way in ways]
    unit = _MEASURES.get(ending) or _MEASURES.get(ending.removesuffix("s"))
    if not unit:
        return ways
    one, _, many = unit.partition("/")
    # The singular also stands before a noun: a ten kilogram sack.
    is_one = ways[0] == "one" or bool(numeral["fraction"] and not numeral["mixed"])
    names = [one, many or f"{one}s"][:: 1 if is_one else -1]
    for old, new in _OTHER_NAMES.items():
        names += [name.replace(old, new) for name in names if old in name]
    return [f"{way} {name}" for name in names for way in ways]


def _fraction(whole: str | None, top: int, bottom: int) -> list[str]:
    if top >= bottom:
        rest = f"{_cardinal(top)} {_cardinal(bottom)}"
        return [f"{_amount(whole, None)[0]} {rest}" if whole else rest]
    part = _ordinal(_cardinal(bottom)).removeprefix("one ")
    one, many = _PARTS.get(bottom, (part, f"{part}s"))
    article = "an" if one.startswith("e") else "a"
    ways = [f"one {one}", f"{article} {one}", one] if top == 1 else [f"{_cardinal(top)} {many}"]
    if whole:
        return [f"{_amount(whole, None)[0]} and {way}" for way in ways[1::-1]]
    return [*ways, f"{_cardinal(top)} out of {_cardinal(bottom)}"]


def _day(day: int, month: str, *, day_first: bool) -> list[str]:
    nth = _ordinal(_cardinal(day))
    after = [f"{month} {nth}", f"{month} the {nth}", f"{month} {_cardinal(day)}"]
    before = [f"the {nth} of {month}", f"{nth} of {month}", f"{nth} {month}"]
    return [*before, f"{_cardinal(day)} {month}"] if day_first else after


def _date(date: str) -> list[str]:
    """The month comes first, as in America, unless it cannot."""
    parts = re.split("[-/]", date)
    first, second, year = [*parts[1:], parts[0]] if "-" in date else parts
    ways = [
        f"{way} {_amount(year, None, may_be_year=True)[0]}"
        for month, day in [(int(first), int(second)), (int(second), int(first))]
        if 1 <= month <= 12
        for day_first in (False, True)
        for way in _day(day, MONTHS.split()[month - 1], day_first=day_first)
    ]
    return ways or [" ".join(_amount(part, None)[0] for part in parts)]


def _amount(whole: str, decimals: str | None, *, may_be_year: bool = False) -> list[str]:
    digits = whole.replace(",", "")
    if decimals:
        point = f"point {_digits(decimals)}"
        if not digits.strip("0"):
            ways = [f"zero {point}", point, f"nought {point}", f"oh {point}"]
            return ways if digits else [point, *ways]
        return [f"{way} {point}" for way in _amount(whole, None)]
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
    if minute and minute % 5 == 0:
        near = min(minute, 60 - minute)
        part = {15: "quarter", 30: "half"}.get(near) or _cardinal(near)
        link, named = ("past", hour) if minute <= 30 else ("to", hour + 1)
        return [said, f"{part} {link} {_cardinal(named % 12 or 12)}"]
    return [said] if minute else [f"{said} o'clock", said]


def _money(
    whole: str, decimals: str | None, scale: str, unit: str, cent: str, cents: str
) -> list[str]:
    if scale or (decimals and len(decimals) > 2):
        return [f"{way} {scale} {unit}s".replace("  ", " ") for way in _amount(whole, decimals)]
    ways = [f"{way} {unit if way == 'one' else unit + 's'}" for way in _amount(whole, None)]
    change = int((decimals or "").ljust(2, "0"))
    if not change:
        # The singular stands before a noun: a five pound note.
        return [*ways, *(way.removesuffix("s") for way in ways)]
    coins = f"{_cardinal(change)} {cent if change == 1 else cents}"
    if not whole.strip("0"):
        return [coins]
    briefly = f"{_amount(whole, None)[0]} {_pair(change)}"
    in_full, british = (
        [f"{ways[0]} {coins}", f"{ways[0]} and {coins}"],
        f"{ways[0]} {_pair(change)}",
    )
    return [british, *in_full, briefly] if unit == "pound" else [*in_full, briefly, british]
