"""Options that say how to read a table. Each has the name of the reader's own keyword."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

_PANEL = "Reading the input"


def _option(flag: str, metavar: str | None, help: str) -> object:
    return Option(flag, metavar=metavar, help=help, rich_help_panel=_PANEL, show_default=False)


SheetName = Annotated[
    str | None, _option("--sheet", "NAME", "The sheet of a workbook to read, or all.")
]
Pool = Annotated[
    bool, _option("--pool", None, "Add up counts that differ only in columns that are not named.")
]


@dataclass(frozen=True)
class Rows:
    """Where the stimuli and responses are."""

    stimulus: Annotated[str | None, _option("--stimulus", "COL", "The column of stimuli.")] = None
    response: Annotated[str | None, _option("--response", "COL", "The column of responses.")] = None
    sheet: SheetName = None
    key: Annotated[
        Path | None, _option("--key", "FILE", "A table of each id or sound file and its text.")
    ] = None
    where: Annotated[
        list[str] | None,
        _option("--where", "COL=VALUE", "Keep these rows, or with != leave them out. Repeatable."),
    ] = None
    wide: Annotated[
        bool, _option("--wide", None, "Each subject has a row, and each stimulus a column.")
    ] = False

    @property
    def inputs(self) -> list[Path]:
        """The files that these options name, which a command must never overwrite."""
        return [self.key] if self.key else []


@dataclass(frozen=True)
class Trials(Rows):
    """Also whose each row is, and in which condition."""

    subject: Annotated[
        str | None, _option("--subject", "COL", "The column of subjects, or none.")
    ] = None
    condition: Annotated[
        list[str] | None,
        _option(
            "--condition", "COL", "A column of conditions, or none. Repeat it to cross several."
        ),
    ] = None
    group: Annotated[
        str | None, _option("--group", "COL", "The column that puts subjects into groups.")
    ] = None
    file_names: Annotated[
        str | None,
        _option(
            "--file-names",
            "PATTERN",
            "What the files' names give: subject, condition, or a pattern like '{subject}_{snr}'.",
        ),
    ] = None


@dataclass(frozen=True)
class Counts(Trials):
    """Also how often each response was given."""

    count: Annotated[
        str | None,
        _option("--count", "COL", "The column of counts, or none if each row is a trial."),
    ] = None
    rows: Annotated[
        Literal["stimuli", "responses"] | None,
        _option("--rows", None, "What a matrix's rows are; by default the stimuli."),
    ] = None
    values: Annotated[
        Literal["counts", "percentages"] | None,
        _option("--values", None, "What the numbers are, where they could be either."),
    ] = None
    n_trials: Annotated[
        int | None,
        _option("--trials", "N", "For percentages: how often each stimulus was presented."),
    ] = None
