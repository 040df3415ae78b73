"""A cost table as a file that a person can read and edit.

The matrix has a row for each stimulus symbol and a column for each response symbol. Below it are
the rows ``indel``, ``gap_open`` and ``about``. Symbols are written between slashes, so that a
spreadsheet takes none of them for a formula, a number or a time; the slashes may be left out.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import MisheardError
from ..files.input_table import TOTALS, Table, listed
from ..files.numerals import is_number
from ..files.reader import read_table
from ..files.text import FilePath
from ..study.output import write_file

_SETTINGS = ("indel", "gap_open", "about")


def write_cost_file(costs: xr.Dataset, path: FilePath, *, inputs: Iterable[FilePath] = ()) -> Path:
    """Write the table that `engine.Costs.to_dataset` gives. See `read_cost_file` for an example."""
    symbols = [f"/{symbol}/" for symbol in costs["stimulus_symbol"].values]
    settings = [costs["indel"].item(), costs["gap_open"].item(), costs.attrs["about"]]
    matrix = costs["substitution"].values.tolist()
    rows = [[symbol, *map(str, row)] for symbol, row in zip(symbols, matrix, strict=True)]
    rows += [
        [name, str(value), *[""] * (len(symbols) - 1)]
        for name, value in zip(_SETTINGS, settings, strict=True)
    ]
    return write_file(path, pd.DataFrame(rows, columns=["stimulus", *symbols]), inputs=inputs)


def read_cost_file(path: FilePath) -> xr.Dataset:
    r"""Read a cost file as `engine.Costs.from_dataset` takes it.

    For symmetric costs one triangle is enough. An empty diagonal is 0.

    Examples
    --------
    >>> _ = Path("mine.csv").write_text(",p,b\np,0,\nb,1.5,0\nindel,2\ngap_open,1\n")
    >>> print(write_cost_file(read_cost_file("mine.csv"), "copy.csv").read_text())
    stimulus,/p/,/b/
    /p/,0.0,1.5
    /b/,1.5,0.0
    indel,2.0,
    gap_open,1.0,
    about,,
    """
    table = _labels_then_costs(read_table(path))
    keys = np.array([re.sub("[ -]", "_", label.lower()) for label in table.labels(0)], dtype=object)
    indel, gap_open, about = (_rows(table, keys == name) for name in _SETTINGS)
    settings = {"indel": _setting(indel, "indel"), "gap_open": _setting(gap_open, "gap_open")}
    is_total = np.isin(keys, list(TOTALS)) & ~np.isin(table.labels(0), table.header[1:])
    symbols, substitution = _matrix(_rows(table, ~np.isin(keys, _SETTINGS) & ~is_total))
    return xr.Dataset(
        {"substitution": (("stimulus_symbol", "response_symbol"), substitution), **settings},
        {"stimulus_symbol": symbols, "response_symbol": symbols},
        {"name": Path(path).name, "about": " ".join(filter(None, about.cells[:, 1:].flat)).strip()},
    )


def _labels_then_costs(table: Table) -> Table:
    """The column that names the rows, wherever it stood, then the others except any remarks."""
    header, columns = set(_symbols(table.header)) - {""}, range(len(table.header))
    first = max(columns, key=lambda i: len(header.intersection(_symbols(table.labels(i)))))
    symbols = set(_symbols(table.labels(first)))
    kept = [
        i
        for i, name in enumerate(_symbols(table.header))
        if i != first and (name in symbols or any(map(is_number, table.labels(i))))
    ]
    order = [first, *kept]
    return replace(table, header=[table.header[i] for i in order], cells=table.cells[:, order])


def _rows(table: Table, wanted: np.ndarray) -> Table:
    return replace(table, cells=table.cells[wanted], rows=table.rows[wanted])


def _setting(rows: Table, name: str) -> float:
    if len(rows.rows) > 1:
        raise MisheardError(f"{rows.locate(1)}: {name} is given twice. Keep one row.")
    filled = [i for i in range(1, len(rows.header)) if any(rows.labels(i))]
    if not filled:
        raise MisheardError(
            f"{rows.name} gives no {name} cost. Below the matrix, add a row with {name} in its "
            f"first cell and the cost in its second."
        )
    if len(filled) > 1:
        raise MisheardError(
            f"{rows.locate(0)}: {name} has several values, but one cost serves all symbols. "
            "Keep only the row's second cell."
        )
    return _costs(rows, filled).item()


def _matrix(table: Table) -> tuple[list[str], np.ndarray]:
    symbols, columns = _symbols(table.labels(0)), _symbols(table.header[1:])
    for row, symbol in enumerate(symbols):
        if symbol in symbols[:row]:
            raise MisheardError(f"{table.locate(row)}: {symbol!r} has a row already. Keep one.")
        if columns.count(symbol) != 1:
            raise MisheardError(
                f"{table.locate(row)}: {symbol!r} has {columns.count(symbol)} columns. Each symbol "
                f"needs one row and one column. The columns are {listed(columns, 50)}."
            )
    if extra := [symbol for symbol in columns if symbol not in symbols]:
        raise MisheardError(
            f"{table.name} has a column for {extra[0]!r} but no row. Add the row, or remove the "
            "column."
        )
    order = [1 + columns.index(symbol) for symbol in symbols]
    costs = _costs(table, order)
    np.fill_diagonal(costs, np.nan_to_num(costs.diagonal()))
    above = np.triu_indices(len(costs), 1)
    if np.isnan(costs[above]).all() or np.isnan(costs.T[above]).all():
        costs = np.fmax(costs, costs.T)
    if np.isnan(costs).any():
        row, column = np.argwhere(np.isnan(costs))[0]
        raise MisheardError(
            f"{table.locate(row, order[column])} is empty. Give the cost of {symbols[column]!r} "
            f"for {symbols[row]!r}."
        )
    return symbols, costs


def _symbols(labels: Iterable[str]) -> list[str]:
    return [re.sub("^/(.+)/$", r"\1", label) for label in labels]


def _costs(table: Table, columns: list[int]) -> np.ndarray:
    costs = table.numbers(columns)
    if (costs < 0).any():
        row, column = np.argwhere(costs < 0)[0]
        raise MisheardError(
            f"{table.locate(row, columns[column])}: the cost is {costs[row, column]:g}. "
            "Write 0 or more."
        )
    return costs
