"""Which column plays which part."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import Table
from ..files.limits import check_table

USUAL_NAMES = {
    "stimulus": (
        "stimulus",
        "stimuli",
        "stim",
        "target",
        "sentence",
        "prompt",
        "sent",
        "presented",
    ),
    "response": ("response", "responses", "resp", "answer", "typed", "heard", "typed response"),
    "subject": (
        *("subject", "participant", "listener", "id", "subj"),
        *("subject id", "participant id", "listener id"),
    ),
    "condition": ("condition", "cond", "modality"),
    "count": (
        *("count", "counts", "n", "freq", "frequency"),
        *("percent", "percentage", "proportion"),
    ),
}

# As the name of a column that the table does not have, this says that none plays the part.
NO_COLUMN = "none"

Asked = Mapping[str, str | Sequence[str] | None]


@dataclass(frozen=True)
class Parts:
    """The indices of the columns that play each part. Only a condition may have several."""

    table: Table
    columns: dict[str, list[int]]

    def get(self, part: str) -> int | None:
        """The column that plays a part, if any does."""
        return next(iter(self.columns.get(part, [])), None)

    def require(self, part: str) -> int:
        """The column that plays a part."""
        if (column := self.get(part)) is None:
            raise self.lacking(part)
        return column

    def lacking(self, part: str, besides: str = "") -> MisheardError:
        """The error for a part that no column plays."""
        usual = ", ".join(USUAL_NAMES[part])
        if self.get("stimulus") is None and self.get("response") is None:
            besides += (
                f" If each stimulus has a column of its own, give {named('wide')} and "
                f"{named('key')}."
            )
        return MisheardError(
            f"{self.table.name} has no {part} column: none is called {usual}.{besides} "
            f"{self.table.columns_listed()} Name one with {named(part)}."
        )

    def seeking(self, part: str, name: str | None) -> "Parts":
        """With one more part, given to the column named or to an unused one with a usual name."""
        found = _named(self.table, part, name) if name else _usual(self.table, part, self.unused())
        return Parts(self.table, self.columns | {part: found})

    def unused(self) -> list[int]:
        """The columns that play no part."""
        used = {column for columns in self.columns.values() for column in columns}
        return [column for column in range(len(self.table.header)) if column not in used]

    def described(self) -> str:
        """The parts in words, for the summary."""
        return "; ".join(
            f"{part} = {', '.join(repr(self.table.header[column]) for column in columns)}"
            for part, columns in self.columns.items()
            if columns
        )


def find_parts(table: Table, asked: Asked, settled: Mapping[str, list[int]] | None = None) -> Parts:
    """Give each part that is not `settled` to the columns asked for, or one with a usual name."""
    settled, columns = settled or {}, {}
    for part, names in asked.items():
        if part != "condition" and len(as_list(names)) > 1:
            raise MisheardError(
                f"{named(part)} names several columns, but takes one. For a column for each "
                f"stimulus, give {named('wide')}."
            )
        columns[part] = (
            settled[part]
            if part in settled
            else [i for name in as_list(names) for i in _named(table, part, name)]
        )
    free = Parts(table, columns).unused()
    for part, names in asked.items():
        if not as_list(names) and part not in settled:
            columns[part] = _usual(table, part, free)
    if columns["stimulus"] and columns["stimulus"] == columns["response"]:
        name = table.header[columns["stimulus"][0]]
        raise MisheardError(
            f"{named('stimulus')} and {named('response')} both name {name!r}. Name two columns."
        )
    return Parts(table, {part: list(dict.fromkeys(found)) for part, found in columns.items()})


def likely_names(asked: Asked) -> list[str]:
    """The names that a header may be known by."""
    return [name for part in asked for name in as_list(asked[part]) or USUAL_NAMES.get(part, ())]


def as_list(names: str | Sequence[str] | None) -> list[str]:
    """No name, one name or several, as a list."""
    return [names] if isinstance(names, str) else list(names or [])


def _named(table: Table, part: str, name: str) -> list[int]:
    found = table.find(name)
    if len(found) > 1:
        raise _several(table, part, found)
    if not found and name.casefold() != NO_COLUMN:
        raise MisheardError(
            f"{table.name} has no column {name!r}, which {named(part)} names. "
            f"{table.columns_listed()}"
        )
    return found


def _usual(table: Table, part: str, free: Collection[int]) -> list[int]:
    found = sorted({i for name in USUAL_NAMES.get(part, ()) for i in table.find(name) if i in free})
    if len(found) > 1:
        raise _several(table, part, found)
    return found


def _several(table: Table, part: str, found: list[int]) -> MisheardError:
    names = [table.header[i] for i in found]
    remedy = f"Choose one with {named(part)}." if len(set(names)) > 1 else "Rename all but one."
    return MisheardError(
        f"{table.name} has {len(found)} columns that could be the {part}: "
        f"{' and '.join(map(repr, names))}. {remedy}"
    )


def every_column(tables: Sequence[Table]) -> tuple[list[str], np.ndarray]:
    """The tables' columns, matched by name. One that a table lacks is missing in its rows."""
    headers = [_distinct_names(table.header) for table in tables]
    if len(tables) == 1:
        return headers[0], tables[0].cells
    spellings: dict[str, str] = {}
    for header in headers:
        for name in header:
            spellings.setdefault(name.casefold(), name)
    place = {key: i for i, key in enumerate(spellings)}
    rows = sum(len(table.rows) for table in tables)
    check_table("The input", rows, len(place))
    cells, start = np.full((rows, len(place)), None, dtype=object), 0
    for table, header in zip(tables, headers, strict=True):
        columns = [place[name.casefold()] for name in header]
        cells[start : start + len(table.rows), columns] = table.cells
        start += len(table.rows)
    return list(spellings.values()), cells


def _distinct_names(header: list[str]) -> list[str]:
    """A column without a name of its own is told apart by its position."""
    names: dict[str, str] = {}
    for position, name in enumerate(header, 1):
        while not name or name.casefold() in names:
            name = f"{name or 'column'}_{position}"
        names[name.casefold()] = name
    return list(names.values())
