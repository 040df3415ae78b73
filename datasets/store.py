"""A study in plain netCDF-4."""

from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from ..lexicon import MisheardError
from .staging import Writer, publish
from .study import FORMAT_VERSION
from .text import FilePath, open_input

_SIGNATURE = b"\x89HDF"
# Smaller variables take more room compressed than plain.
_COMPRESS_FROM = 2_000


def save_study(study: xr.DataTree, path: FilePath) -> None:
    """Write a study, whole or not at all. Only a study is ever replaced.

    Examples
    --------
    >>> from misheard.datasets import build_study
    >>> labels = {"subject": ["S1"], "condition": ["A"], "stimulus": ["ʃ"], "response": ["ʃ", "s"]}
    >>> counts = xr.DataArray([[[[9, 1]]]], labels)
    >>> study = build_study(counts, {}, analysis="confusions", options={}, notes=[])
    >>> save_study(study, "study.nc")
    >>> open_study("study.nc").identical(study)
    True
    """
    path = Path(path)
    publish(path.parent, {path.name: study_writer(study)})


def open_study(path: FilePath) -> xr.DataTree:
    """Read a study into memory, and close its file. See `save_study` for an example."""
    remedy = "Give the study.nc that 'misheard sentences' or 'misheard confusions' wrote."
    if not is_netcdf(path):
        raise MisheardError(f"{path} is not a misheard study: it is not netCDF-4. {remedy}")
    try:
        with xr.open_datatree(Path(path), engine="netcdf4", decode_times=False) as stored:
            found = stored.attrs.get("format_version")
            if isinstance(found, int | np.integer) and found > FORMAT_VERSION:
                raise MisheardError(
                    f"{path} has format_version {found}, and this release of misheard reads up to "
                    f"{FORMAT_VERSION}. Upgrade misheard to open it."
                )
            if found is None or "provenance" not in stored.attrs or "counts" not in stored:
                raise MisheardError(f"{path} is netCDF, but not a misheard study. {remedy}")
            groups = {node.path: _decoded(_own(node).load()) for node in stored.subtree}
    except MisheardError:
        raise
    except (OSError, RuntimeError, ValueError, LookupError, AttributeError) as error:
        raise MisheardError(
            f"{path} is truncated or damaged. Copy it again, or rerun the analysis."
        ) from error
    return xr.DataTree.from_dict(groups)


def is_netcdf(path: FilePath) -> bool:
    """Whether a file starts as netCDF-4 does."""
    with open_input(path) as stream:
        return Path(path).is_file() and stream.read(len(_SIGNATURE)) == _SIGNATURE


def study_writer(study: xr.DataTree) -> Writer:
    """A function that writes the study to a path."""

    def write(path: Path) -> None:
        tree = xr.DataTree.from_dict({node.path: _encoded(_own(node)) for node in study.subtree})
        try:
            tree.to_netcdf(path, engine="netcdf4")
        except RuntimeError as error:
            raise OSError(f"{error}; the disk may be full") from error

    return write


def _own(node: xr.DataTree) -> xr.Dataset:
    return node.to_dataset(inherit=False)


def _encoded(group: xr.Dataset) -> xr.Dataset:
    """Text as codes into its distinct strings, with -1 for missing; large arrays compressed."""
    variables = {}
    for name, variable in group.variables.items():
        values, attrs = variable.values, variable.attrs
        if values.dtype.kind in "OU" and name not in group.dims:
            codes, distinct = pd.factorize(values.ravel().astype(object, copy=False))
            values = codes.astype(np.int32).reshape(values.shape)
            attrs = attrs | {"strings": f"{name}_strings"}
            variables[f"{name}_strings"] = xr.Variable(
                f"{name}_code", _strings(np.asarray(distinct))
            )
        elif values.dtype.kind == "O":
            values = _strings(values)
        compress = values.dtype.kind in "biuf" and values.size >= _COMPRESS_FROM
        encoding = {"zlib": True, "complevel": 1} if compress else {}
        variables[name] = xr.Variable(variable.dims, values, attrs, encoding)
    return xr.Dataset(variables, attrs=group.attrs).set_coords(list(group.coords))


def _strings(values: np.ndarray) -> np.ndarray:
    # xarray would store an empty array of objects as floats.
    return values if values.size else values.astype(str)


def _decoded(group: xr.Dataset) -> xr.Dataset:
    for name, variable in list(group.variables.items()):
        if strings := variable.attrs.pop("strings", None):
            distinct = np.array([*group[strings].values.tolist(), None], dtype=object)
            text = xr.Variable(variable.dims, distinct[variable.values, ...], variable.attrs)
            group = group.drop_vars(strings).assign({name: text})
    return group
