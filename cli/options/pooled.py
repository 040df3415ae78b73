"""What ``costs`` and ``visemes`` are given."""

from typing import Annotated

from typer import Argument, Option

FILES = Argument(
    metavar="FILE...",
    help="Confusion matrices, counts, trials, typed words or sentences, or a study.nc. All are "
    "pooled.",
)
Typed = Annotated[
    bool | None,
    Option(
        "--typed/--labels",
        help="The responses are typed English, or labels from a list. By default, as they look.",
        show_default=False,
    ),
]
