"""Write a study's results, or one file, safely."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import xarray as xr

from ...lexicon import MisheardError
from ..files.csv_output import write_csv
from ..files.staging import (
    RUN,
    Writer,
    check_folder,
    check_not_open,
    check_replaceable,
    publish,
    read_record,
)
from ..files.text import FilePath
from ..schema import GROUPS
from .store import open_study, write_netcdf
from .study import provenance
from .tables import table

Content = str | bytes | pd.DataFrame

_RESULTS = ["study.nc", "report.html", "phonemes.csv"]
_RESULTS += [group.table for group in GROUPS.values() if group.table]


class _Run(NamedTuple):
    analysis: str | None
    files: list[str]


class _TakenError(Exception):
    """Another kind of analysis reached the folder first."""


def check_output(
    folder: FilePath, inputs: Iterable[FilePath] = (), *, analysis: str | None = None
) -> None:
    """Refuse, before a long analysis, a folder that `write_results` could refuse after it.

    Parameters
    ----------
    folder, inputs
        As for `write_results`.
    analysis
        ``"sentences"`` or ``"confusions"``. Without it, the folder's results are taken to be of
        the kind that is about to be written.

    Examples
    --------
    >>> check_output("out", inputs=["trials.csv"], analysis="sentences")
    """
    check_folder(folder := Path(folder))
    folder = _place(folder, analysis) if analysis else folder
    earlier = _earlier_run(folder).files
    check_replaceable(folder, [*_RESULTS, *earlier], inputs)
    check_not_open(folder, earlier)


def write_results(
    study: xr.DataTree,
    folder: FilePath,
    *,
    inputs: Iterable[FilePath] = (),
    extra: Mapping[str, Content] | None = None,
) -> list[Path]:
    """Write ``study.nc`` and every table of a study, in place of an earlier run's.

    Nothing in the folder changes until every new file is complete. If it holds the results of
    another kind of analysis, these go into a folder inside it, such as ``confusions``.

    Parameters
    ----------
    study
        From an analysis.
    folder
        Made if need be. A file in it that misheard did not write is never replaced or removed.
    inputs
        The files that the study was made from, which are never replaced either.
    extra
        More files, such as the report, by their paths within the folder.

    Returns
    -------
    list of Path
        The files written.
    """
    writers: dict[str, Writer] = {"study.nc": partial(write_netcdf, study)}
    for name in study.children:
        if name in GROUPS and GROUPS[name].table:
            writers[GROUPS[name].table] = partial(_write_table, study, name)
    writers |= {name: partial(_write, content) for name, content in (extra or {}).items()}
    analysis, inputs = provenance(study)["analysis"], list(inputs)
    run = _Run(analysis, list(writers))
    writers[RUN] = partial(_write, json.dumps(run._asdict(), indent=1))
    while True:
        place = _place(Path(folder), analysis)
        superseded = partial(_files_of, place, analysis)
        with suppress(_TakenError):
            return publish(place, writers, inputs=inputs, superseded=superseded)[:-1]


def write_file(path: FilePath, content: Content, *, inputs: Iterable[FilePath] = ()) -> Path:
    """Write one file, whole or not at all, and never over an input or somebody else's file.

    Examples
    --------
    >>> write_file("scores.csv", pd.DataFrame({"snr": ["-6"], "response": ["=1+1"]})).read_text()
    "snr,response\\n-6,'=1+1\\n"
    """
    path = Path(path)
    return publish(path.parent, {path.name: partial(_write, content)}, inputs=inputs)[0]


def _place(folder: Path, analysis: str) -> Path:
    while _earlier_run(folder).analysis not in (None, analysis):
        folder /= analysis
    return folder


def _files_of(folder: Path, analysis: str) -> list[str]:
    run = _earlier_run(folder)
    if run.analysis not in (None, analysis):
        raise _TakenError
    return run.files


def _earlier_run(folder: Path) -> _Run:
    """The run whose results are in a folder, with those of its files that are still there."""
    ours = [name for name in read_record(folder) if (folder / name).exists()]
    try:
        run = _Run(**json.loads((folder / RUN).read_bytes()))
    except (OSError, ValueError, TypeError):
        # Without that record, as after `save_study`, the study itself says what it is.
        run = _Run(None, [x for x in ours if x in _RESULTS or x.startswith("figures/")])
        with suppress(MisheardError):
            if "study.nc" in ours:
                run = run._replace(analysis=provenance(open_study(folder / "study.nc"))["analysis"])
    # The report may have been drawn later.
    files = [name for name in ours if name in (*run.files, "report.html")]
    return _Run(run.analysis if files else None, files)


def _write_table(study: xr.DataTree, name: str, path: Path) -> None:
    write_csv(table(study, name), path)


def _write(content: Content, path: Path) -> None:
    if isinstance(content, pd.DataFrame):
        write_csv(content, path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
