"""Options for the measures of what got through."""

from typing import Annotated

from typer import Option

Features = Annotated[
    str | None,
    Option(
        "--features",
        metavar="NAMES|FILE",
        help="Features for information.csv, such as voicing,place; or a table with a row for each "
        "phoneme and a column for each feature.",
    ),
]
PhonemeRows = Annotated[
    bool, Option("--phonemes", help="Also write phonemes.csv: a row for each aligned phoneme.")
]
