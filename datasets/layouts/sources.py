"""Several files as one study, and what their names say."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import Table
from ..files.limits import check_table
from ..files.reader import read_tables, table_of_frame
from ..files.text import FilePath
from .columns import NO_COLUMN, Asked, Parts, as_list, find_parts, likely_names

Source = FilePath | Iterable[FilePath] | pd.DataFrame

_FIELD = re.compile(r"\{([^{}]+)\}")


def paths_of(source: Source) -> list[Path]:
    """The files that a source names."""
    if isinstance(source, pd.DataFrame):
        return []
    paths = [Path(source)] if isinstance(source, str | os.PathLike) else list(map(Path, source))
    if not paths:
        raise MisheardError("No files were given. Check the pattern that should match them.")
    seen = set()
    for path in paths:
        if (real := path.resolve()) in seen:
            raise MisheardError(f"{path} is given twice, which would count it twice. Give it once.")
        seen.add(real)
    # While a workbook is open, Excel keeps a file beside it that *.xlsx also matches.
    return [path for path in paths if not path.name.startswith("~$")] or paths


def read_files(
    source: Source,
    asked: Asked,
    *,
    sheet: str | None,
    file_names: str | None,
    one_file_each: Callable[[Parts], Sequence[str]],
) -> list[Parts]:
    """Each table of a source with its columns' parts, including columns made from its name.

    Without `file_names`, the names of several files play the first of the parts that
    `one_file_each` suggests and no column plays.
    """
    if isinstance(source, pd.DataFrame):
        return [find_parts(table_of_frame(source), asked)]
    fields = _FIELD.findall(file_names or "") or as_list(file_names)
    part_of = {field: _part_played(field, asked) for field in fields}
    in_columns = {part: _without(as_list(asked[part]), part, part_of) for part in asked}

    files, names = [], []
    for table, name, path in _tables(paths_of(source), sheet, likely_names(in_columns)):
        parts = find_parts(table, in_columns)
        for field, value in _values(file_names, name, path, table.name).items():
            parts = _with_column(parts, field, value, part_of[field])
        files.append(parts)
        names.append(name)
    if len(files) > 1 and not file_names:
        for part in one_file_each(files[0]):
            if not asked[part] and all(parts.get(part) is None for parts in files):
                each = zip(files, names, strict=True)
                return [_with_column(parts, part, name, part) for parts, name in each]
    return files


def _part_played(field: str, asked: Asked) -> str:
    return next(
        (part for part in ("subject", "group") if field in (part, asked[part])), "condition"
    )


def _without(names: list[str], part: str, part_of: dict[str, str]) -> list[str]:
    """The columns to look for in the files themselves."""
    if part != "condition" and part in part_of.values():
        return [NO_COLUMN]
    return [name for name in names if name not in part_of]


def _tables(
    paths: list[Path], sheet: str | None, known: list[str]
) -> Iterator[tuple[Table, str, str]]:
    """Each table, a short name that tells it from the others, and its path without extension."""
    rows = 0
    for path, name in zip(paths, _short_names(paths), strict=True):
        whole = path.absolute().with_suffix("").as_posix()
        for table in read_tables(path, sheet=sheet, known=known):
            rows += len(table.rows)
            check_table("The input", rows, len(table.header))
            if sheet == "all" and table.title:
                own = f"{name}/{table.title}" if len(paths) > 1 else table.title
                yield table, own, f"{whole}/{table.title}"
            else:
                yield table, name, whole


def _short_names(paths: list[Path]) -> list[str]:
    """Each file's name without its extension or, where names repeat, the folders that differ."""
    if len({path.stem for path in paths}) == len(paths):
        return [path.stem for path in paths]
    folders = [path.absolute().parent for path in paths]
    shared = os.path.commonpath(folders)
    if len(set(folders)) == len(paths):
        return [folder.relative_to(shared).as_posix() for folder in folders]
    return [path.absolute().relative_to(shared).as_posix() for path in paths]


def _values(pattern: str | None, name: str, path: str, file: str) -> dict[str, str]:
    """What a pattern such as ``{subject}_{snr}`` finds at the end of a path."""
    if not pattern:
        return {}
    pieces = _FIELD.split(re.sub(r"\.(csv|tsv|txt|json|xlsx?)$", "", pattern))
    if len(pieces) == 1:
        return {pattern: name}
    literals = [re.escape(piece).replace(r"\*", "[^/]*?") for piece in pieces[::2]]
    match = re.search("/" + "([^/]+?)".join(literals) + "$", path)
    if not match:
        raise MisheardError(
            f"The name of {file} does not fit {named('file_names', pattern)}. Put each column's "
            "name in "
            "braces, and * for what is to be ignored, as in '{subject}_{condition}_*'."
        )
    return dict(zip(pieces[1::2], match.groups(), strict=True))


def _with_column(parts: Parts, name: str, value: str, part: str) -> Parts:
    """Add a last column, which has one value throughout and plays a part."""
    table, position = parts.table, len(parts.table.header)
    if name.casefold() in map(str.casefold, table.header):
        name = f"file_{name}"
    cells = np.insert(table.cells, position, value, axis=1)
    table = replace(table, header=[*table.header, name], cells=cells)
    table = table.noting(f"{name!r} is taken from the name; {named('file_names')} changes that")
    return Parts(table, parts.columns | {part: [*parts.columns[part], position]})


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
