"""Numbers and lists as a sentence gives them."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

ALPHA = 0.05

MEASURE_NAMES = {
    "percent_phonemes_correct": "phonemes correct",
    "percent_words_correct": "words correct",
    "percent_keywords_correct": "keywords correct",
    "percent_correct": "percent correct",
    "bias_corrected": "bias-corrected percent correct",
}

# The folders of an absolute path, up to a file's name. No folder starts or ends with a space.
_FOLDERS = re.compile(
    r"""(?<![^\s'"(=])(?:[A-Za-z]:|~)?[/\\]+(?:[^\s/\\](?:[^/\\:]*[^\s/\\:])?[/\\]+)+"""
    r"(?=[\w.][^/\\]*?\.\w|\w{4})"
)


class Finding(NamedTuple):
    """A conclusion in one sentence, and the numbers that it rests on."""

    claim: str
    evidence: str = ""


def counted(number: float, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "trial"), counted(1200, "stimulus", "stimuli")
    ('1 trial', '1,200 stimuli')
    """
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[Any], most: int = 8) -> str:
    """The first `most` items in words.

    >>> listed("abc"), listed("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    words = list(map(str, items))
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def decimal(value: float, digits: int = 1) -> str:
    """A number with a true minus sign, or a dash for a missing one.

    >>> decimal(-1.26), decimal(-0.01), decimal(math.nan)
    ('−1.3', '0.0', '–')
    """
    return "–" if math.isnan(value) else f"{value:z,.{digits}f}".replace("-", "−")


def holm(p: float) -> str:
    """A Holm-adjusted p-value, or nothing for a missing one.

    >>> holm(0.00299), holm(0.0496), holm(1e-5)
    ('Holm p = .003', 'Holm p = .0496', 'Holm p < .001')
    """
    if math.isnan(p):
        return ""
    digits = 4 if p < ALPHA == round(p, 3) else 3
    return "Holm p < .001" if p < 0.001 else f"Holm p = {f'{p:.{digits}f}'.lstrip('0')}"


def bracketed(*parts: str) -> str:
    """The parts that are not empty, in parentheses and after a space."""
    return f" ({'; '.join(filter(None, parts))})" if any(parts) else ""


def points(mean: float, low: float = math.nan, high: float = math.nan, p: float = math.nan) -> str:
    """A difference in percentage points, with whichever of its interval and p-value exist.

    >>> points(4.0, -0.5, 8.5)
    '4.0 points (95% interval −0.5 to 8.5)'
    """
    interval = "" if math.isnan(low) else f"95% interval {decimal(low)} to {decimal(high)}"
    return f"{decimal(mean)} points{bracketed(interval, holm(p))}"


def score_label(score: str) -> str:
    """A score's name for an axis or a table.

    >>> score_label("percent_words_correct"), score_label("percent_correct")
    ('Words correct (%)', 'Correct (%)')
    """
    return f"{MEASURE_NAMES[score].replace('percent ', '').capitalize()} (%)"


def without_folders(text: object) -> str:
    r"""A text whose absolute paths are cut down to file names, since a report is passed on.

    >>> without_folders(r"/home/me/My data/a.csv and C:\Users\me\b.xlsx have /p/, /b/ and A/V.")
    'a.csv and b.xlsx have /p/, /b/ and A/V.'
    """
    return _FOLDERS.sub("", str(text))


def level(factor: str, label: str) -> str:
    """A factor's level in quotation marks. One such as -9 says little without the factor's name.

    >>> level("snr", "-9"), level("face", "on")
    ('snr “-9”', '“on”')
    """
    return f"“{label}”" if any(map(str.isalpha, label)) else f"{factor} “{label}”"
