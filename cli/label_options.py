"""Options that say which phonemes a confusion matrix's labels stand for."""

from pathlib import Path
from typing import Annotated

from typer import Option

_PANEL = "Labels"

LabelAlphabet = Annotated[
    str | None,
    Option(
        "--alphabet",
        metavar="NAME",
        help="Where the labels do not settle it: dectalk, ipa, arpabet, spelling (sh, th), "
        "hvd (heed, hid), sampa, klattese or uiuc.",
        rich_help_panel=_PANEL,
    ),
]
LabelMap = Annotated[
    Path | None,
    Option(
        "--label-map",
        metavar="FILE",
        help="A table with the columns label and phoneme (IPA, or ARPAbet in capitals).",
        rich_help_panel=_PANEL,
    ),
]
