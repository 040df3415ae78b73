"""English endings and contractions, as far as spelling and word scoring need them."""

import re
from collections.abc import Iterable
from itertools import groupby

PLURAL = ("s", "es")
TENSE = ("ed",)
INFLECTIONS = (*PLURAL, *TENSE, "ing")
_DERIVATIONS = "er ers est ly ness ment ments ful less able ish y ion ions"
SUFFIXES = (*INFLECTIONS, *_DERIVATIONS.split())

_SHORT = re.compile("[^aeiou]*[aeiou][^aeiouwxy]")
_SIBILANTS = ("S", "Z", "SH", "ZH", "CH", "JH")
_VOICELESS = ("P", "T", "K", "F", "TH", "S", "SH", "CH")

_CLITICS = {
    "'m": ("am", "i"),
    "'re": ("are", "you we they who what there"),
    "'ve": ("have", "i you we they who could would should might must"),
    "'ll": ("will", "i you he she it we they who that there what"),
    "'d": ("would had", "i you he she it we they who that there"),
    "'s": ("is has", "he she it that there here who what where when how"),
    "n't": ("not", "do does did is are was were has have had could would should must need"),
}
# Each contraction, and what it may stand for.
CONTRACTIONS = {
    host + clitic: [f"{host} {word}" for word in words.split()]
    for clitic, (words, hosts) in _CLITICS.items()
    for host in hosts.split()
} | {
    "can't": ["cannot", "can not"],
    "ain't": ["am not", "is not", "are not"],
    "won't": ["will not"],
    "shan't": ["shall not"],
    "let's": ["let us"],
}
# Compounds that lose or change a letter when they are written as one word.
RESPELLED_COMPOUNDS = {
    "alright": "all right",
    "already": "all ready",
    "altogether": "all together",
    "pastime": "past time",
    "wherever": "where ever",
}


def stems(word: str, suffixes: Iterable[str]) -> set[str]:
    """The strings from which regular spelling would make `word` with one of the suffixes.

    >>> sorted(stems("carried", TENSE)), sorted(stems("stopped", TENSE))
    (['carri', 'carrie', 'carry'], ['stop', 'stopp', 'stoppe'])
    """
    found = set()
    for suffix in filter(word.endswith, suffixes):
        stem = word.removesuffix(suffix)
        if len(stem) < 2:
            continue
        if suffix == "s":
            # "his", "as" and "less" are no plurals.
            found.update([stem] if len(stem) > 2 and not stem.endswith("s") else [])
            continue
        if stem.endswith("i"):
            found.add(stem[:-1] + "y")
        if suffix == "es":
            found.update([stem] if re.search("(?:[sxzo]|[cs]h)$", stem) else [])
            continue
        found.add(stem)
        if suffix[0] in "aeiy":
            found.add(stem + "e")
            if stem[-1] == stem[-2]:
                found.add(stem[:-1])
    return found


def real_stems(word: str, suffixes: Iterable[str]) -> set[str]:
    """As `stems`, without "hop" for "hoped", since that would have doubled its last letter."""
    return {
        stem
        for stem in stems(word, suffixes)
        if not (word.startswith((f"{stem}e", f"{stem}i", f"{stem}y")) and _SHORT.fullmatch(stem))
    }


def inflected(arpabet: str, ending: str) -> str:
    """A stem's pronunciation with one of the `INFLECTIONS`.

    >>> inflected("D AO1 G", "s"), inflected("W EY1 T", "ed")
    ('D AO1 G Z', 'W EY1 T IH0 D')
    """
    last = arpabet.split()[-1]
    if ending == "ing":
        return f"{arpabet} IH0 NG"
    if ending == "ed":
        return f"{arpabet} {'IH0 D' if last in ('T', 'D') else 'T' if last in _VOICELESS else 'D'}"
    return f"{arpabet} {'IH0 Z' if last in _SIBILANTS else 'S' if last in _VOICELESS else 'Z'}"


def bare(word: str) -> str:
    """A word without its apostrophes, hyphens and periods."""
    return word.replace("'", "").replace("-", "").replace(".", "")


def single_letters(word: str) -> str:
    """A word with each doubled letter written once."""
    return "".join([letter for letter, _ in groupby(word)])
