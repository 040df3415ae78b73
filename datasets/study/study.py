"""A study: the counts and every result, as one tree."""

import json
import platform
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any, TypeVar

import xarray as xr

from ...lexicon import MisheardError
from ..schema import GROUPS
from ..schema.declaration import Group
from ..schema.root import DIMENSIONS, LABELS, ROOT
from .counts import FACTS

FORMAT_VERSION = 2

Read = TypeVar("Read", xr.Dataset, xr.DataArray)

# A group inherits the root's coordinates, which would hide a variable of the same name.
_STORED_AS = {name: f"{name}_label" for name in DIMENSIONS}


def build_study(
    counts: xr.DataArray,
    groups: Mapping[str, xr.Dataset],
    *,
    analysis: str,
    options: Mapping[str, Any],
    notes: Sequence[str],
) -> xr.DataTree:
    """Put counts and results together, checked against the schema and with their meanings.

    Parameters
    ----------
    counts
        Subject × condition × stimulus × response.
    groups
        Each result, under its name in the schema.
    analysis, options, notes
        What was run, with which options and seed, and what its reader should know.

    Examples
    --------
    >>> labels = {"subject": ["S1"], "condition": ["A"], "stimulus": ["b"], "response": ["b", "d"]}
    >>> counts = xr.DataArray([[[[9, 1]]]], labels)
    >>> study = build_study(counts, {}, analysis="confusions", options={"seed": 1}, notes=[])
    >>> provenance(study)["options"]
    {'seed': 1}
    """
    root = _described(counts.transpose(*DIMENSIONS).to_dataset(name="counts"), "root", ROOT)
    libraries = ["misheard", "numba", "numpy", "scipy", "xarray"]
    versions = {"python": platform.python_version()} | {name: version(name) for name in libraries}
    record = {"analysis": analysis, "options": dict(options), "notes": notes, "versions": versions}
    read = groups["trials"].attrs if "trials" in groups else counts.attrs
    record |= {
        "reading": json.loads(read.get("reading", "{}")),
        "simulated": bool(read.get("simulated")),
    }
    root.attrs["format_version"] = FORMAT_VERSION
    root.attrs["provenance"] = json.dumps(record, default=_plain)
    children = {name: _as_child(group, name) for name, group in groups.items()}
    return xr.DataTree.from_dict({"/": root} | children)


def provenance(study: xr.DataTree) -> dict[str, Any]:
    """How a study was made: its ``analysis``, ``options``, ``notes`` and ``versions``.

    ``reading`` has the options that its input was read with, and ``simulated`` says whether that
    input calls itself so. See `build_study` for an example.
    """
    return json.loads(study.attrs["provenance"])


def record_reading(data: Read, options: Mapping[str, Any]) -> Read:
    """Trials or counts that remember the options that they were read with."""
    return data.assign_attrs(reading=json.dumps(options, default=_plain))


def results(study: xr.DataTree, name: str) -> xr.Dataset:
    """One group of a study, with its own names and the root's labels for its dimensions.

    See `table` for an example.
    """
    if name not in study.children:
        held = ", ".join(study.children) or "only counts"
        raise MisheardError(f"The study has no group {name!r}. It holds {held}.")
    group = study.children[name].to_dataset(inherit=False)
    labels = {
        label: coordinate.variable
        for label, coordinate in study.coords.items()
        if set(coordinate.dims) <= set(group.dims) and label not in (*group.variables, *FACTS)
    }
    own_names = {stored: own for own, stored in _STORED_AS.items() if stored in group.variables}
    return group.rename_vars(own_names).assign_coords(labels)


def study_counts(study: xr.DataTree) -> xr.DataArray:
    """A study's counts, with the notes on the input and the costs that they came from."""
    counts = study.to_dataset()["counts"]
    if "trials" not in study.children or "costs" not in study.children:
        return counts
    trials = study.children["trials"].attrs
    aligned = f"The sentences were aligned with the costs {study.children['costs'].attrs['name']}."
    if provenance(study)["options"].get("counts") == "learned":
        aligned = "The counts are the learned channel's expected ones."
    kept = {name: trials[name] for name in ("reading", "simulated") if name in trials}
    return counts.assign_attrs(
        kept, notes="\n".join([*trials.get("notes", "").splitlines(), aligned])
    )


def _as_child(group: xr.Dataset, name: str) -> xr.Dataset:
    # The words that were predicted, corrected or dropped have a group of their own.
    group = group.drop_dims("note", errors="ignore").drop_vars(FACTS, errors="ignore")
    group = _described(group, name, GROUPS[name])
    hidden = [own for own in DIMENSIONS if own in group.variables and own not in group.dims]
    return group.rename_vars({own: _STORED_AS[own] for own in hidden})


def _described(group: xr.Dataset, name: str, declared: Group) -> xr.Dataset:
    """A copy with meanings attached. A mismatch with the schema is our bug, not a user's."""
    group = group.copy()
    group.attrs["title"] = declared.about
    for key, variable in group.variables.items():
        key = str(key)
        if key in declared.arrays:
            dimensions, meaning = declared.arrays[key]
            fits = set(variable.dims) == set(dimensions)
        elif key in declared.columns:
            meaning, fits = declared.columns[key], set(variable.dims) <= set(declared.rows)
        else:
            meaning = LABELS.get(re.sub(r"_\d+$", "", key))
            fits = meaning is not None or key in group.coords
        if not fits:
            raise TypeError(f"The schema of {name!r} declares no {key!r} on {variable.dims}.")
        if meaning:
            variable.attrs["long_name"] = meaning
    return group


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
