"""Several files as one study, and what their names say."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import Table
from ..files.limits import check_table
from ..files.reader import FRAME, read_tables, table_of_frame
from ..files.text import FilePath
from .columns import NO_COLUMN, Asked, Parts, as_list, likely_names
from .doubles import refuse_copied_files
from .exports.markup import with_nested_answers
from .exports.programs import program_of
from .key import Key
from .labels import rows_left_out
from .preparation import prepared_parts
from .selection import Rule, Selection, Where, clauses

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
    key: FilePath | pd.DataFrame | None,
    where: Where,
    wide: bool,
    typed: bool,
    spelled: bool,
    one_file_each: Callable[[Parts], Sequence[str]],
) -> list[Parts]:
    """Each table of a source with its columns' parts, including columns made from its name.

    Without `file_names`, the names of several files play the first of the parts that
    `one_file_each` suggests and no column plays. Responses are `typed` or from a closed set, and
    are `spelled` unless they are phonemes.
    """
    selection, lookup = Selection(where), None if key is None else Key(key)
    if isinstance(source, pd.DataFrame):
        file_names = None
    fields = _FIELD.findall(file_names or "") or as_list(file_names)
    part_of = {field: _part_played(field, asked) for field in fields}
    in_columns = {part: _without(as_list(asked[part]), part, part_of) for part in asked}

    nested = not any("." in name for name in as_list(asked["response"]))
    files, places, waiting, n_tables = [], [], [], 0
    for table, name, path in _tables(source, sheet, likely_names(in_columns)):
        n_tables += 1
        program = program_of(table)
        table = program.prepared(with_nested_answers(table) if nested else table)
        selected, rules = selection.early(table)
        if len(selected.rows) or not len(table.rows):
            files.append(
                prepared_parts(
                    selected, in_columns, program, selection, key=lookup, wide=wide, spelled=spelled
                )
            )
            places.append((name, path))
            waiting.append(rules)
    refuse_copied_files(files, typed=typed)

    for i, (name, path) in enumerate(places):
        for field, value in _values(file_names, name, path, files[i].table.name).items():
            files[i] = _with_column(files[i], field, value, part_of[field])
    for part in one_file_each(files[0]) if files and n_tables > 1 and not file_names else []:
        if not asked[part] and all(parts.get(part) is None for parts in files):
            each = zip(files, places, strict=True)
            files = [_with_column(parts, part, name, part) for parts, (name, _) in each]
            break
    return _selected(files, waiting, selection)


def _selected(files: list[Parts], waiting: list[list[Rule]], selection: Selection) -> list[Parts]:
    """The files that still have rows. The first carries the count of all that were left out."""
    kept = []
    for parts, rules in zip(files, waiting, strict=True):
        table = selection.apply(parts.table, rules)
        if len(table.rows) or not len(parts.table.rows):
            kept.append(Parts(table, parts.columns))
    selection.check(any_left=bool(kept))
    left_out = (*(+selection.left_out).items(), *kept[0].table.left_out)
    return [Parts(replace(kept[0].table, left_out=left_out), kept[0].columns), *kept[1:]]


def recorded(files: Sequence[Parts], key: object, where: Where, wide: bool) -> dict[str, Any]:
    """The files, the options that chose the rows, and the rows left out, for the provenance."""
    tables = [parts.table for parts in files if parts.table.name != FRAME]
    names = [Path(table.name.removesuffix(f", sheet {table.title!r}")).name for table in tables]
    key = "a DataFrame" if isinstance(key, pd.DataFrame) else key
    options = {"files": list(dict.fromkeys(names))}
    options |= {"key": key, "where": clauses(where) or None, "wide": wide}
    counts = rows_left_out(files)
    return options | {"left_out": [{"reason": why, "rows": n} for why, n in counts.items()]}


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
    source: Source, sheet: str | None, known: list[str]
) -> Iterator[tuple[Table, str, str]]:
    """Each table, a short name that tells it from the others, and its path without extension."""
    if isinstance(source, pd.DataFrame):
        yield table_of_frame(source), "", ""
        return
    paths, rows = paths_of(source), 0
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
            "name in braces, and * for what is to be ignored, as in '{subject}_{condition}_*'."
        )
    return dict(zip(pieces[1::2], match.groups(), strict=True))


def _with_column(parts: Parts, name: str, value: str, part: str) -> Parts:
    """Add a last column, which has one value throughout and plays a part."""
    table, position = parts.table, len(parts.table.header)
    if name.casefold() in map(str.casefold, table.header):
        name = f"file_{name}"
    table = table.adding(name, value)
    table = table.noting(f"{name!r} is taken from the name; {named('file_names')} changes that")
    return Parts(table, parts.columns | {part: [*parts.columns[part], position]})
