"""A study in plain netCDF-4.

xarray can open these files, but is not used to: it pads every string to the longest one.
"""

from functools import partial
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import pandas as pd
import xarray as xr

from ...lexicon import MisheardError
from ..files.staging import publish
from ..files.text import FilePath, open_input
from .migrations import upgraded
from .study import FORMAT_VERSION

_SIGNATURE = b"\x89HDF"
# Smaller variables take more room compressed than plain.
_COMPRESS_FROM = 2_000
_LONG_ATTRIBUTE = 10_000


def save_study(study: xr.DataTree, path: FilePath) -> None:
    """Write a study, whole or not at all. Only a file that misheard wrote is ever replaced.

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
    if not isinstance(study, xr.DataTree) or "provenance" not in study.attrs:
        raise MisheardError(
            f"This {type(study).__name__} is not a whole study, so it could not be opened again. "
            "Save what engine.analyze_sentences or engine.analyze_confusions returns."
        )
    path = Path(path)
    publish(path.parent, {path.name: partial(write_netcdf, study)})


def open_study(path: FilePath) -> xr.DataTree:
    """Read a study into memory, and close its file. See `save_study` for an example."""
    remedy = "Give the study.nc from a folder of results."
    if not is_netcdf(path):
        raise MisheardError(f"{path} is not a misheard study: it is not netCDF-4. {remedy}")
    # HDF5 shares one handle among all who open a file, and can crash the interpreter when the same
    # file is also open in xarray. A copy in memory shares nothing.
    content = Path(path).read_bytes()
    try:
        with netCDF4.Dataset("study", memory=content) as stored:
            stored.set_auto_maskandscale(False)
            attrs = _attributes(stored)
            found = attrs.get("format_version")
            if isinstance(found, int) and found > FORMAT_VERSION:
                raise MisheardError(
                    f"{path} has format_version {found}, and this release of misheard reads up to "
                    f"{FORMAT_VERSION}. Upgrade misheard to open it."
                )
            is_ours = isinstance(found, int) and "provenance" in attrs
            if not is_ours or "counts" not in stored.variables:
                raise MisheardError(f"{path} is netCDF, but not a misheard study. {remedy}")
            groups = {"/": stored, **stored.groups}
            read = {name: _read_group(groups[name]) for name in groups}
            return xr.DataTree.from_dict(upgraded(read))
    except MisheardError:
        raise
    except (OSError, RuntimeError, ValueError, LookupError, AttributeError) as error:
        raise MisheardError(
            f"{path} is truncated or damaged. Copy it again, or rerun the analysis."
        ) from error


def is_netcdf(path: FilePath) -> bool:
    """Whether a file starts as netCDF-4 does. A pipe is left unread."""
    with open_input(path) as stream:
        return stream.seekable() and stream.read(len(_SIGNATURE)) == _SIGNATURE


def write_netcdf(study: xr.DataTree, path: Path) -> None:
    """Write a study straight to a path."""
    # On Windows, netCDF cannot open a path that is not ASCII, so such a file is made in memory.
    # Others are not, because netCDF can read a file made that way but cannot add to it.
    in_memory = not str(path.absolute()).isascii()
    try:
        stored = (
            netCDF4.Dataset("study", "w", memory=0) if in_memory else netCDF4.Dataset(path, "w")
        )
        try:
            _write_group(study.to_dataset(), stored)
            for name, child in study.children.items():
                # Each group repeats the labels that it uses, so that it can be read on its own.
                unused = set(child.dims) - set(child.to_dataset(inherit=False).dims)
                _write_group(child.to_dataset().drop_dims(unused), stored.createGroup(name))
        finally:
            content = stored.close()
    except RuntimeError as error:
        raise OSError(f"{error}; the disk may be full") from error
    if in_memory:
        path.write_bytes(content)


def _write_group(group: xr.Dataset, stored: netCDF4.Dataset) -> None:
    for name, value in group.attrs.items():
        # In a file made in memory, the root's attributes hold 64 kB at most, unless as strings.
        is_long = isinstance(value, str) and len(value) > _LONG_ATTRIBUTE
        (stored.setncattr_string if is_long else stored.setncattr)(name, value)
    if others := [str(name) for name in group.coords if name not in group.dims]:
        stored.setncattr("coordinates", " ".join(others))
    for dimension, size in group.sizes.items():
        stored.createDimension(str(dimension), size)
    for key, variable in group.variables.items():
        name, values, attrs = str(key), variable.values, dict(variable.attrs)
        if values.dtype.kind in "OU" and name not in group.dims:
            codes, distinct = pd.factorize(values.ravel().astype(object, copy=False))
            values = codes.astype(np.int32).reshape(values.shape)
            attrs["strings"] = f"{name}_strings"
            stored.createDimension(f"{name}_code", len(distinct))
            _write_variable(stored, attrs["strings"], (f"{name}_code",), np.asarray(distinct))
        elif values.dtype.kind == "b":
            values, attrs["dtype"] = values.astype(np.int8), "bool"
        _write_variable(stored, name, variable.dims, values).setncatts(attrs)


def _write_variable(stored: netCDF4.Dataset, name: str, dims: tuple, values: np.ndarray) -> Any:
    if values.dtype.kind in "OU":
        variable, values = stored.createVariable(name, str, dims), values.astype(object, copy=False)
    else:
        compression = "zlib" if values.size >= _COMPRESS_FROM else None
        variable = stored.createVariable(name, values.dtype, dims, compression, complevel=1)
    if values.size:
        variable[...] = values
    return variable


def _read_group(stored: netCDF4.Dataset) -> xr.Dataset:
    pools = {_attributes(variable).get("strings") for variable in stored.variables.values()}
    variables = {}
    for name, variable in stored.variables.items():
        if name in pools:
            continue
        values, attrs = np.asarray(variable[...]), _attributes(variable)
        if strings := attrs.pop("strings", None):
            # The code -1 takes the last item.
            values = np.array([*stored[strings][...], None], dtype=object)[values, ...]
        elif attrs.pop("dtype", None) == "bool":
            values = values.astype(bool)
        variables[name] = (variable.dimensions, values, attrs)
    attrs = _attributes(stored)
    coordinates = attrs.pop("coordinates", "").split()
    return xr.Dataset(variables, attrs=attrs).set_coords(coordinates)


def _attributes(stored: Any) -> dict[str, Any]:
    attrs = {name: stored.getncattr(name) for name in stored.ncattrs()}
    return {name: np.asarray(value).tolist() for name, value in attrs.items()}
