"""Several files as one study, and what their names say."""

import os
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..lexicon import MisheardError
from .input_table import Table, header_key
from .limits import check_table
from .reader import read_tables, table_of_frame
from .text import FilePath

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
    return paths


def read_sources(
    source: Source, *, sheet: str | None, known: Collection[str], file_names: str | None
) -> list[tuple[str, Table]]:
    """Each table with a short name of its own, and with the columns that `file_names` makes."""
    if isinstance(source, pd.DataFrame):
        return [("", table_of_frame(source))]
    paths = paths_of(source)
    # While a workbook is open, Excel keeps a file beside it that *.xlsx also matches.
    paths = [path for path in paths if not path.name.startswith("~$")] or paths
    found, rows = [], 0
    for path, short in zip(paths, _short_names(paths), strict=True):
        for table in read_tables(path, sheet=sheet, known=known):
            own, whole = short, path.absolute().with_suffix("").as_posix()
            if sheet == "all" and table.title:
                own = f"{short}/{table.title}" if len(paths) > 1 else table.title
                whole += f"/{table.title}"
            if file_names:
                for column, value in _fields(file_names, own, whole, table.name).items():
                    table = with_column(table, column, value)
            found.append((own, table))
            rows += len(table.rows)
            check_table("The input", rows, len(table.header))
    return found


def with_column(table: Table, name: str, value: str) -> Table:
    """The table with a first column that has one value throughout."""
    if header_key(name) in map(header_key, table.header):
        raise MisheardError(
            f"{table.name} already has a column {name!r}, so its file name cannot give one. "
            "Use another name in --file-names, as in '{session}'."
        )
    cells = np.insert(table.cells, 0, value, axis=1)
    return replace(table, header=[name, *table.header], cells=cells)


def _short_names(paths: list[Path]) -> list[str]:
    """Each file's name without its extension or, where names repeat, the folders that differ."""
    if len({path.stem for path in paths}) == len(paths):
        return [path.stem for path in paths]
    folders = [path.absolute().parent for path in paths]
    shared = os.path.commonpath(folders)
    if len(set(folders)) == len(paths):
        return [folder.relative_to(shared).as_posix() for folder in folders]
    return [path.absolute().relative_to(shared).as_posix() for path in paths]


def _fields(pattern: str, own: str, whole: str, name: str) -> dict[str, str]:
    """What a pattern such as ``{subject}_{snr}`` finds at the end of a path."""
    pieces = _FIELD.split(re.sub(r"\.(csv|tsv|txt|json|xlsx?)$", "", pattern))
    if len(pieces) == 1:
        return {pattern: own}
    literals = [re.escape(piece).replace(r"\*", "[^/]*?") for piece in pieces[::2]]
    match = re.search("/" + "([^/]+?)".join(literals) + "$", whole)
    if not match:
        raise MisheardError(
            f"The name of {name} does not fit --file-names {pattern!r}. Put each column's name in "
            "braces, and * for what is to be ignored, as in '{subject}_{condition}_*'."
        )
    return dict(zip(pieces[1::2], match.groups(), strict=True))
