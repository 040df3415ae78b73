"""The researcher's own spellings and pronunciations."""

import re
from collections.abc import Iterable

from ..lexicon import MisheardError, Override
from ..lexicon.alphabets import clean_arpabet
from ..lexicon.tokens import fold
from .text import FilePath, read_lines


def read_lexicon(path: FilePath) -> dict[str, Override]:
    """Read a dictionary in CMUdict's format."""
    return _from_dictionary(read_lines(path), path)


def _from_dictionary(lines: Iterable[str], path: FilePath) -> dict[str, Override]:
    overrides: dict[str, Override] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip() or line.lstrip().startswith((";;;", "#")):
            continue
        word, *phones = line.partition(" #")[0].split()
        try:
            arpabet = clean_arpabet(" ".join(phones))
        except MisheardError as error:
            raise MisheardError(f"{path}, line {number}: {error}") from None
        overrides.setdefault(fold(re.sub(r"\(\d+\)$", "", word)), Override("", arpabet))
    return overrides
