"""Write a study's results, or one file, safely."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

import pandas as pd
import xarray as xr

from ..files.csv_output import write_csv
from ..files.staging import Writer, check_folder, check_replaceable, publish, read_record
from ..files.text import FilePath
from ..schema import GROUPS
from .store import write_netcdf
from .tables import table

Content = str | bytes | pd.DataFrame

_RESULTS = ["study.nc", "report.html", "phonemes.csv"]
_RESULTS += [group.table for group in GROUPS.values() if group.table]


def check_output(folder: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    """Refuse, before a long analysis, a folder that `write_results` could refuse after it.

    Examples
    --------
    >>> check_output("out", inputs=["trials.csv"])
    """
    folder = Path(folder)
    check_folder(folder)
    check_replaceable(folder, [*_RESULTS, *filter(_is_result, read_record(folder))], inputs)


def write_results(
    study: xr.DataTree,
    folder: FilePath,
    *,
    inputs: Iterable[FilePath] = (),
    extra: Mapping[str, Content] | None = None,
) -> list[Path]:
    """Write ``study.nc`` and every table of a study, and remove an earlier run's results.

    Nothing in the folder changes until every new file is complete.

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
    return publish(Path(folder), writers, inputs=inputs, supersedes=_is_result)


def write_file(path: FilePath, content: Content, *, inputs: Iterable[FilePath] = ()) -> Path:
    """Write one file, whole or not at all, and never over an input or somebody else's file.

    Examples
    --------
    >>> write_file("scores.csv", pd.DataFrame({"snr": ["-6"], "response": ["=1+1"]})).read_text()
    "snr,response\\n-6,'=1+1\\n"
    """
    path = Path(path)
    return publish(path.parent, {path.name: partial(_write, content)}, inputs=inputs)[0]


def _is_result(name: str) -> bool:
    return name in _RESULTS or name.startswith("figures/")


def _write_table(study: xr.DataTree, name: str, path: Path) -> None:
    write_csv(table(study, name), path)


def _write(content: Content, path: Path) -> None:
    if isinstance(content, pd.DataFrame):
        write_csv(content, path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
