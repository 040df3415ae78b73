"""Options that say how to read a table. Each has the name of the reader's own argument."""

from typing import Annotated

from typer import Option

_PANEL = "Reading the input"


def _option(flag: str, metavar: str | None, help: str) -> object:
    return Option(flag, metavar=metavar, help=help, rich_help_panel=_PANEL, show_default=False)


StimulusColumn = Annotated[str | None, _option("--stimulus", "COL", "The column of stimuli.")]
ResponseColumn = Annotated[str | None, _option("--response", "COL", "The column of responses.")]
SubjectColumn = Annotated[
    str | None, _option("--subject", "COL", "The column of subjects, or none.")
]
ConditionColumns = Annotated[
    list[str] | None,
    _option("--condition", "COL", "A column of conditions, or none. Repeat it to cross several."),
]
GroupColumn = Annotated[
    str | None, _option("--group", "COL", "The column that puts subjects into groups.")
]
CountColumn = Annotated[
    str | None, _option("--count", "COL", "The column of counts, or none if each row is a trial.")
]
SheetName = Annotated[
    str | None, _option("--sheet", "NAME", "The sheet of a workbook to read, or all.")
]
FileNames = Annotated[
    str | None,
    _option(
        "--file-names",
        "PATTERN",
        "What the files' names give: subject, condition, or a pattern like '{subject}_{snr}'.",
    ),
]
TrialCount = Annotated[
    int | None,
    _option("--trials", "N", "For percentages: how often each stimulus was presented."),
]
Pool = Annotated[
    bool, _option("--pool", None, "Add up counts that differ only in columns that are not named.")
]
