"""Which phonemes the labels of a confusion matrix stand for.

The same label means different things in different alphabets: ``S`` is /ʃ/ in DECtalk and /s/ in
ARPAbet. So labels are read as a set, and only if every alphabet that fits them reads them alike.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from .alphabets import FROM_IPA
from .conventions import PHONES
from .errors import MisheardError, named
from .inventory import INDEL, SYMBOLS, VOWELS


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


def _any_case(spellings: Mapping[str, str]) -> dict[str, str]:
    cases = (str.lower, str.upper, str.capitalize)
    return {case(label): symbol for label, symbol in spellings.items() for case in cases}


_LETTERS = {letter: letter for letter in "ptkfsbdgvzmnlrwh"}
_ARPABET = PHONES | _pairs("AX=x IX=| AXR=R EL=L EM=M EN=N")

LABEL_ALPHABETS = {
    "dectalk": {symbol: symbol for symbol in SYMBOLS},
    "ipa": FROM_IPA,
    "arpabet": _any_case(_ARPABET),
    "spelling": _any_case(
        _LETTERS
        | _pairs("th=T dh=D sh=S zh=Z zj=Z ch=C tsh=C j=J dj=J dg=J dzh=J dzj=J ng=G y=y wh=w")
    ),
    "hvd": _any_case(
        _pairs("heed=i hid=I hayed=e head=E had=@ hod=a hide=A how'd=W hud=^ hawed=c hoed=o")
        | _pairs("hoyd=O hood=U who'd=u whod=u heard=R")
    ),
    "sampa": _LETTERS
    | _pairs("T=T D=D S=S Z=Z tS=C dZ=J N=G j=y i=i I=I e=e eI=e E=E {=@ A=a aI=A aU=W V=^")
    | _pairs("O=c o=o oU=o @U=o OI=O U=U u=u 3=R 3`=R @=x"),
    "klattese": {symbol: symbol for symbol in SYMBOLS if symbol != "A"} | _pairs("Y=A X=R yu=Y"),
    "uiuc": _LETTERS | _pairs("xt=T xd=D xs=S xz=Z"),
}

# Slashes, brackets, stress, length and tie bars leave the phoneme as it is.
_MARKS = re.compile("[/\\[\\]ˈˌːˑ:\u0361\u035c]")
# The vowels around a consonant in a nonsense syllable, as in "ba" and "aba".
_SYLLABLE = re.compile("(aa|[aɑiu])?(.+?)(aa|[aɑiu])?", re.IGNORECASE)


def label_phonemes(
    stimuli: Iterable[str],
    responses: Iterable[str] = (),
    *,
    alphabet: str | None = None,
    label_map: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """The DECtalk symbol of each label that is a phoneme.

    Parameters
    ----------
    stimuli
        Labels that must all be phonemes, apart from the indel ``-``. Syllables with the same
        vowel, such as ``ba`` and ``sha``, stand for their consonants.
    responses
        More labels. One that is no phoneme, such as ``?``, is left out.
    alphabet
        One of `LABEL_ALPHABETS`. Needed only where the labels do not settle it.
    label_map
        The phonemes of some or all labels, in IPA or in ARPAbet's capitals. An empty one says
        that the label is no phoneme.

    Examples
    --------
    >>> label_phonemes(["sa", "sha", "tha"], ["?"])
    {'sa': 's', 'sha': 'S', 'tha': 'T'}
    >>> label_phonemes(["S", "Z"], alphabet="arpabet")
    {'S': 's', 'Z': 'z'}
    >>> label_phonemes(["1", "2", "catch"], label_map={"1": "ʃ", "2": "CH", "catch": ""})
    {'1': 'S', '2': 'C'}
    """
    if alphabet is not None and alphabet.lower() not in LABEL_ALPHABETS:
        raise MisheardError(f"Unknown alphabet {alphabet!r}. Choose {', '.join(LABEL_ALPHABETS)}.")
    label_map = label_map or {}
    stimuli = [str(label) for label in stimuli if label != INDEL]
    labels = list(dict.fromkeys([*stimuli, *map(str, responses)]))
    found = _settled_reading(
        [label for label in stimuli if label not in label_map],
        [label for label in labels if label not in label_map],
        [alphabet.lower()] if alphabet else list(LABEL_ALPHABETS),
    )
    found |= {label: mapped_symbol(phoneme) for label, phoneme in label_map.items() if phoneme}
    return {label: found[label] for label in labels if label in found}


def recognize_labels(stimuli: Iterable[str], responses: Iterable[str] = ()) -> dict[str, str]:
    """As `label_phonemes`, but empty where the labels are not known to be phonemes.

    Examples
    --------
    >>> recognize_labels(["p", "ʃ"]), recognize_labels(["A", "E", "F", "H"])
    ({'p': 'p', 'ʃ': 'S'}, {})
    """
    try:
        return label_phonemes(stimuli, responses)
    except MisheardError:
        return {}


def mapped_symbol(phoneme: str) -> str:
    """The DECtalk symbol of a label map's phoneme. IPA has no capitals, so nothing is ambiguous."""
    if symbol := (FROM_IPA | _ARPABET).get(_bare(phoneme)):
        return symbol
    raise MisheardError(
        f"{phoneme!r} is not one English phoneme. In a label map, write IPA (ʃ) or ARPAbet in "
        "capitals (SH), or nothing for a label that is no phoneme."
    )


def _settled_reading(stimuli: list[str], labels: list[str], names: list[str]) -> dict[str, str]:
    readings = {name: _read(stimuli, labels, LABEL_ALPHABETS[name]) for name in names}
    fitting = {
        name: reading
        for name, reading in readings.items()
        if len({reading[label] for label in stimuli if label in reading}) == len(set(stimuli))
    }
    if not fitting:
        raise _misfit(stimuli, readings)
    most = max(map(len, fitting.values()))
    best, *rivals = [name for name in fitting if len(fitting[name]) == most]
    for rival in rivals:
        if doubtful := [x for x in labels if fitting[best].get(x) != fitting[rival].get(x)]:
            raise MisheardError(
                f"The labels could be {best} or {rival}, which differ on {doubtful[0]!r}. Name the "
                f"alphabet with {named('alphabet')}, or give each label's phoneme with "
                f"{named('label_map')}."
            )
    return fitting[best]


def _read(stimuli: list[str], labels: list[str], alphabet: dict[str, str]) -> dict[str, str]:
    """The symbols of those labels that one alphabet has, alone or in the stimuli's syllable."""
    bare = {label: _bare(label) for label in labels}
    reading = {label: alphabet[bare[label]] for label in labels if bare[label] in alphabet}
    parts = {x: found.groups() for x in labels if (found := _SYLLABLE.fullmatch(bare[x]))}
    frames = {parts[label][::2] for label in stimuli if label in parts}
    if len(frames) > 1 or frames <= {(None, None)} or set(stimuli) <= set(reading):
        return reading
    inner = {label: alphabet.get(part[1]) for label, part in parts.items() if part[::2] in frames}
    return {label: symbol for label, symbol in inner.items() if symbol and symbol not in VOWELS}


def _bare(label: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFC", label.strip()))


def _misfit(stimuli: list[str], readings: dict[str, dict[str, str]]) -> MisheardError:
    name = max(readings, key=lambda name: len(readings[name].keys() & set(stimuli)))
    reading = readings[name]
    if unknown := [label for label in stimuli if label not in reading]:
        problem = f"has no {', '.join(map(repr, unknown[:8]))}"
    else:
        alike = max(([x for x in stimuli if reading[x] == s] for s in reading.values()), key=len)
        problem = f"reads {' and '.join(map(repr, alike))} as one phoneme"
    return MisheardError(
        f"The labels are not the English phonemes of one alphabet: {name}, which fits best, "
        f"{problem}. Give each label's phoneme with {named('label_map')}."
    )
