"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

OutputFolder = Annotated[
    Path, Option("--output", "-o", metavar="DIR", help="The folder to write the results to.")
]
CostTable = Annotated[
    str,
    Option(
        "--costs",
        metavar="NAME|FILE",
        help="auto (as the confusions suggest), visual (lipreading), auditory, flat, viseme (the "
        "paper's Table I), or a cost file.",
    ),
]
RandomSeed = Annotated[int, Option("--seed", metavar="N", help="Fixes every random draw.")]
AsPublished = Annotated[
    bool, Option("--as-published", help="Make the paper's choices where our defaults differ.")
]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Resample on the Dask cluster at this address."),
]
NoReport = Annotated[bool, Option("--no-report", help="Write no report.html and no figures.")]
