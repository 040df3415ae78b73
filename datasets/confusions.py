"""Read confusions: trial rows, tidy counts, matrices, or the counts of a study."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from ..lexicon import MisheardError
from .columns import Asked, Parts, find_parts, likely_names
from .design import design_of, in_natural_order
from .input_table import header_key, listed
from .labels import label_rows, without_other_rows
from .limits import MAX_COUNT, MAX_LABELS, check_tensor
from .matrices import unfold_matrix
from .percentages import as_counts
from .pooling import check_pooling
from .schema.root import DIMENSIONS
from .sources import Source, paths_of, read_sources, with_column
from .store import is_netcdf, open_study

NO_RESPONSE = "(no response)"


def read_confusions(
    path: Source,
    *,
    stimulus: str | None = None,
    response: str | None = None,
    subject: str | None = None,
    condition: str | Sequence[str] | None = None,
    group: str | None = None,
    count: str | None = None,
    sheet: str | None = None,
    file_names: str | None = None,
    n_trials: int | None = None,
    pool: bool = False,
) -> xr.DataArray:
    r"""Read how often each stimulus drew each response.

    Parameters
    ----------
    path
        A file, several files or a DataFrame, with a row for each trial, a row for each count, or
        a matrix whose rows are the stimuli. Or a ``study.nc``.
    stimulus, response, subject, condition, group, count
        The names of these columns, where they are not the usual ones. Several conditions are
        crossed. ``"none"`` says that no column plays the part.
    sheet
        The worksheet to read, or ``"all"``.
    file_names
        What the files' names say: ``"subject"``, ``"condition"``, or a pattern such as
        ``"{subject}_{condition}"``. By default each of several files of counts is a condition,
        and each of several files of trials a subject, unless a column already says so.
    n_trials
        For percentages or proportions: how often each stimulus was presented.
    pool
        Add up counts that differ only in a column that is not named as a condition.

    Returns
    -------
    xarray.DataArray
        Subject × condition × stimulus × response. The responses start with the stimulus labels.
        ``attrs["source"]`` is ``"trials"``, ``"percentages"`` or ``"alignments"``, and
        ``attrs["notes"]`` says how the input was understood.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("matrix.csv").write_text(",s,S,total\ns,8,2,10\nS,3,7,10\n")
    >>> read_confusions("matrix.csv").squeeze().to_pandas()
    response  s  S
    stimulus
    s         8  2
    S         3  7
    """
    asked = {"stimulus": stimulus, "response": response, "subject": subject}
    asked |= {"condition": condition, "group": group, "count": count}
    if n_trials is not None and not 0 < n_trials <= MAX_COUNT:
        raise MisheardError(f"--trials is {n_trials}. Give a number from 1 to {MAX_COUNT:,}.")
    paths = paths_of(path)
    if studies := list(filter(is_netcdf, paths)):
        if len(paths) > 1 or n_trials or file_names or any(asked.values()):
            raise MisheardError(
                f"{studies[0]} is a study, whose subjects and conditions are settled. Give it "
                "alone, without other files or options for reading them."
            )
        counts = open_study(studies[0]).to_dataset()["counts"]
        return counts.assign_attrs(notes=f"The counts are those of {studies[0]}.")

    source = paths or path
    sources = read_sources(source, sheet=sheet, known=likely_names(asked), file_names=file_names)
    found = [find_parts(table, asked) for _, table in sources]
    by_file = None if file_names else _part_named_by_files(found, asked)
    if by_file:
        found = [find_parts(with_column(table, by_file, name), asked) for name, table in sources]
    files = [_tally(parts) for parts in found]

    rows, notes = label_rows([file.parts for file in files])
    if by_file:
        notes.insert(1, f"Each file is a {by_file}, named after it. --file-names says otherwise.")
    return _tensor(files, rows, notes, n_trials=n_trials, pool=pool, count=count)


@dataclass(frozen=True)
class _Tally:
    """A file as rows of stimulus and response, and what each row counts for."""

    parts: Parts
    values: np.ndarray
    is_trials: bool = False
    is_percent: bool = False


def _part_named_by_files(files: list[Parts], asked: Asked) -> str | None:
    are_trials = files[0].get("response") is not None and files[0].get("count") is None
    for part in ["subject"] if are_trials else ["condition", "subject"]:
        if len(files) > 1 and not asked[part] and all(parts.get(part) is None for parts in files):
            return part
    return None


def _tally(parts: Parts) -> _Tally:
    response, count = parts.get("response"), parts.get("count")
    is_percent = any("%" in (cell or "") for cell in parts.table.cells[0:1, -1])
    if response is None or (parts.get("stimulus") is None and response == 0):
        parts, values = unfold_matrix(parts)
        parts = without_other_rows(parts, parts.require("response"))
    else:
        parts = without_other_rows(parts, parts.require("stimulus"), response)
        if count is None:
            return _Tally(parts, np.ones(len(parts.table.rows)), is_trials=True)
        values = np.nan_to_num(parts.table.numbers([count])[:, 0])
        name = parts.table.header[count] + (parts.table.cells[0, count] or "")
        is_percent = "%" in name or header_key(name).startswith(("percent", "prop"))
    if (wrong := (values < 0) | (values > MAX_COUNT)).any():
        row = int(wrong.argmax())
        raise MisheardError(
            f"{parts.table.locate(row)}: the count of the response "
            f"{parts.table.cells[row, parts.require('response')]!r} is {values[row]:g}. "
            f"A count cannot be negative or above {MAX_COUNT:,}; write 0 for none."
        )
    return _Tally(parts, values, is_percent=is_percent)


def _tensor(
    files: list[_Tally],
    rows: xr.Dataset,
    notes: list[str],
    *,
    n_trials: int | None,
    pool: bool,
    count: str | None,
) -> xr.DataArray:
    design = design_of(rows)
    are_trials = all(file.is_trials for file in files)
    stimuli, responses = (
        np.concatenate([file.parts.table.labels(file.parts.require(part)) for file in files])
        for part in ("stimulus", "response")
    )
    responses[responses == ""] = NO_RESPONSE
    # Trials come in a random order, but whoever tabulated counts chose theirs.
    shown = in_natural_order(stimuli)[1] if are_trials else pd.unique(stimuli)
    others = pd.Index(in_natural_order(responses)[1]).difference(shown, sort=False).tolist()
    labels = pd.Index([*shown, *others], dtype=object)
    if len(labels) > MAX_LABELS:
        raise MisheardError(
            f"There are {len(labels):,} stimulus and response labels ({listed(labels)}), and the "
            f"limit is {MAX_LABELS:,}. For open responses to words or sentences, use "
            "'misheard sentences'."
        )
    shape = (*design.shape, len(shown), len(labels))
    check_tensor(shape)
    if others:
        notes.append(f"Responses that are no stimulus: {listed([*map(repr, others)], 10)}.")

    codes = [labels.get_indexer(pd.Index(values, dtype=object)) for values in (stimuli, responses)]
    cells = np.ravel_multi_index((design.subject, design.condition, *codes), shape)
    notes += check_pooling(
        [file.parts for file in files], cells, shape, are_trials=are_trials, pool=pool, count=count
    )
    weights = np.concatenate([file.values for file in files])
    if not weights.any():
        raise MisheardError(f"Every count in {files[0].parts.table.name} is 0. Check the file.")
    values = np.bincount(cells, weights, minlength=np.prod(shape)).reshape(shape)

    coords = design.coords | {"stimulus": shown, "response": labels.to_numpy()}

    def name_row(row: tuple) -> str:
        return ", ".join(f"{d} {coords[d][i]!r}" for d, i in zip(DIMENSIONS, row, strict=False))

    if are_trials and n_trials is None:
        values, source = values.astype(np.int64), "trials"
    else:
        marked = any(file.is_percent for file in files)
        values, source, more = as_counts(
            values, n_trials=n_trials, marked=marked, name_row=name_row
        )
        notes += more
    attrs = {"source": source, "notes": "\n".join(notes)}
    return xr.DataArray(values, coords, DIMENSIONS, name="counts", attrs=attrs)
