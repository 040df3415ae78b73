"""Options that say which phonemes a confusion matrix's labels stand for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ... import datasets

_PANEL = "Labels"

OwnVowels = Annotated[
    str | None,
    Option(
        "--vowels",
        metavar="'A E I'",
        help="With --alphabet custom, which keeps your own symbols: the vowels, or none.",
        rich_help_panel=_PANEL,
    ),
]


@dataclass(frozen=True)
class Labels:
    """How to read the labels."""

    alphabet: Annotated[
        str | None,
        Option(
            "--alphabet",
            metavar="NAME",
            help="Where the labels do not settle it: dectalk, ipa, arpabet, spelling (sh, th), "
            "hvd (heed, hid), sampa, klattese or uiuc.",
            rich_help_panel=_PANEL,
        ),
    ] = None
    label_map: Annotated[
        Path | None,
        Option(
            "--label-map",
            metavar="FILE",
            help="A table with the columns label and phoneme (IPA, or ARPAbet in capitals).",
            rich_help_panel=_PANEL,
        ),
    ] = None

    def keywords(self) -> dict[str, Any]:
        """These as the analyses take them."""
        label_map = datasets.read_label_map(self.label_map) if self.label_map else None
        return {"alphabet": self.alphabet, "label_map": label_map}


def vowel_list(vowels: str | None) -> list[str] | None:
    """The labels that ``--vowels`` names, with spaces or commas between them."""
    if vowels is None:
        return None
    return [] if vowels == "none" else vowels.replace(",", " ").split()
