"""Read confusions: trial rows, tidy counts, matrices, or the counts of a study."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
import xarray as xr

from ....lexicon import MisheardError
from ....lexicon.errors import named
from ...files.input_table import listed
from ...files.limits import MAX_COUNT, MAX_LABELS, check_tensor
from ...files.text import FilePath
from ...schema.root import DIMENSIONS
from ...study.design import design_of
from ...study.levels import in_natural_order
from ...study.store import is_netcdf, open_study
from ...study.study import record_reading, study_counts
from ..columns import Parts
from ..doubles import refuse_doubled_rows
from ..exports.program import is_recording, path_parts
from ..labels import label_rows
from ..pooling import pooled_over, refuse_repeated_counts
from ..selection import Where
from ..sources import Source, paths_of, read_files, recorded
from .percentages import as_counts
from .tally import Tally, tally

NO_RESPONSE = "(no response)"
_SENTENCE_WORDS = 3
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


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
    key: FilePath | pd.DataFrame | None = None,
    where: Where = None,
    wide: bool = False,
    rows: Literal["stimuli", "responses"] | None = None,
    values: Literal["counts", "percentages"] | None = None,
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
    key
        A file or DataFrame with a row for each stimulus: its id or recording, its text, and any
        further columns, which the other arguments can name.
    where
        The rows to keep: ``"COL=VALUE"``, ``"COL!=VALUE"``, a list of those, or a mapping from
        columns to the values to keep.
    wide
        Whether each subject has a row and each stimulus a column.
    rows
        Whether a matrix's rows are the ``"stimuli"`` or the ``"responses"``. By default they are
        the stimuli, and a matrix that looks transposed is refused.
    values
        Whether the numbers are ``"counts"`` or ``"percentages"``, where they could be either.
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
    asked |= {"condition": condition, "group": group}
    if n_trials is not None and not 0 < n_trials <= MAX_COUNT:
        raise MisheardError(
            f"The number of trials is {n_trials}. Give a number from 1 to {MAX_COUNT:,}."
        )
    for name, given, allowed in (
        ("rows", rows, ("stimuli", "responses")),
        ("values", values, ("counts", "percentages")),
    ):
        if given not in (None, *allowed):
            raise MisheardError(f"{named(name, given)} is unknown. Give {' or '.join(allowed)}.")
    paths = paths_of(path)
    if studies := list(filter(is_netcdf, paths)):
        reading = [count, file_names, n_trials, key is not None, where, wide, rows, values]
        if len(paths) > 1 or any([*asked.values(), *reading]):
            raise MisheardError(
                f"{studies[0]} is a study, whose subjects and conditions are settled. Give it "
                "alone, without other files or options for reading them."
            )
        counts = study_counts(open_study(studies[0]))
        notes = counts.attrs.get("notes", "").splitlines()
        return counts.assign_attrs(
            notes="\n".join([f"The counts are those of {studies[0]}.", *notes])
        )

    def one_file_each(parts: Parts) -> list[str]:
        return ["subject"] if tally(parts, count, rows).is_trials else ["condition", "subject"]

    files = read_files(
        paths or path,
        asked,
        sheet=sheet,
        file_names=file_names,
        key=key,
        where=where,
        wide=wide,
        typed=False,
        spelled=True,
        one_file_each=one_file_each,
    )
    tallies = [tally(parts, count, rows) for parts in files]
    options = asked | {"count": count, "sheet": sheet, "file_names": file_names}
    options |= {"n_trials": n_trials, "pool": pool, "rows": rows, "values": values}
    options |= recorded([file.parts for file in tallies], key, where, wide)
    counts = record_reading(_added_up(tallies, pool), options)
    if n_trials is None and all(file.is_trials for file in tallies):
        return counts.astype(np.int64)
    said = {file.values_are for file in tallies}
    marked = "percentages" if "percentages" in said else "counts" if said == {"counts"} else None
    return as_counts(counts, n_trials, values or marked)


def _added_up(tallies: list[Tally], pool: bool) -> xr.DataArray:
    files = [file.parts for file in tallies]
    rows, notes = label_rows(files)
    if all(file.is_trials for file in tallies):
        refuse_doubled_rows(files, rows["subject"].values, typed=False)
    design = design_of(rows)
    stimuli, responses = (
        np.concatenate([parts.table.labels(parts.require(part)) for parts in files])
        for part in ("stimulus", "response")
    )
    if all(map(is_recording, pd.unique(stimuli))):
        stimuli, responses = map(_without_paths, (stimuli, responses))
        notes.append("Each stimulus is the name of its recording, without folder or extension.")
    responses[responses == ""] = NO_RESPONSE
    # Trials come in a random order, but whoever tabulated counts chose theirs.
    shown = in_natural_order(stimuli)[1] if tallies[0].is_trials else pd.unique(stimuli)
    _refuse_sentences(shown, responses, files[0].table.name)
    responses = _as_the_stimuli(shown, responses)
    if set(shown).isdisjoint(responses):
        responses = _in_the_case_of(shown, responses, files[0].table.name)
        notes.append(
            "Responses were matched to the stimuli regardless of case, as none had theirs."
        )
    labels = _response_axis(shown, responses)
    if others := [repr(label) for label in labels[len(shown) :]]:
        notes.append(f"Responses that are no stimulus, and so errors: {listed(others, 10)}.")
    shape = (*design.shape, len(shown), len(labels))
    check_tensor(shape)

    codes = [labels.get_indexer(pd.Index(values, dtype=object)) for values in (stimuli, responses)]
    cells = np.ravel_multi_index((design.subject, design.condition, *codes), shape)
    if not pool and not any(file.is_trials for file in tallies):
        refuse_repeated_counts(files, cells)
    notes += pooled_over(files, design.cell)
    weights = np.concatenate([file.values for file in tallies])
    if not weights.any():
        raise MisheardError(f"Every count in {files[0].table.name} is 0. Check the file.")
    return xr.DataArray(
        np.bincount(cells, weights, minlength=np.prod(shape)).reshape(shape),
        design.coords | {"stimulus": shown, "response": labels.to_numpy()},
        DIMENSIONS,
        name="counts",
        attrs={**rows.attrs, "source": "trials", "notes": "\n".join(notes)},
    )


def _without_paths(labels: np.ndarray) -> np.ndarray:
    codes, distinct = pd.factorize(labels)
    names = [path_parts(label)[-1] if is_recording(label) else label for label in distinct]
    return np.array(names, dtype=object)[codes]


def _as_the_stimuli(shown: np.ndarray, responses: np.ndarray) -> np.ndarray:
    """Responses that are a stimulus with a full stop, in capitals, or as pandas writes it: 1.0."""
    codes, distinct = pd.factorize(responses)
    spellings = {f"{label}.0": label for label in shown if label.isdecimal()}
    spellings |= {f"{label}.": label for label in shown}
    # One capital may be another phoneme, as S is beside s.
    spellings |= {x.upper(): x for x in shown if len(x) > 1 and x.isalpha() and x.islower()}
    spellings |= {label: label for label in shown}
    matched = [spellings.get(x) or spellings.get(x.translate(_FULL_WIDTH), x) for x in distinct]
    return np.array(matched, dtype=object)[codes]


def _refuse_sentences(shown: np.ndarray, responses: np.ndarray, name: str) -> None:
    """Typed sentences seldom match letter for letter, so as labels they would all be errors."""
    are_sentences = np.median([len(label.split()) for label in shown]) >= _SENTENCE_WORDS
    if are_sentences and len(set(responses) - set(shown)) > len(shown):
        raise MisheardError(
            f"{name} holds typed responses to sentences, such as {shown[0]!r}. Give it to "
            f"{named('engine.analyze_sentences')} first, and then use the study from that."
        )


def _in_the_case_of(shown: np.ndarray, responses: np.ndarray, name: str) -> np.ndarray:
    """Where no response is a stimulus, as with keys b and d for B and D, case cannot matter."""
    spelling = {label.casefold(): label for label in shown}
    codes, distinct = pd.factorize(responses)
    matched = [spelling.get(label.casefold(), label) for label in distinct]
    one_to_one = len(spelling) == len(shown) and len(set(matched)) == len(matched)
    if not one_to_one or set(shown).isdisjoint(matched):
        raise MisheardError(
            f"{name}: no response is one of the stimuli, so none could be right. The stimuli are "
            f"{listed(shown)} and the responses {listed(distinct)}. Give {named('key')} a table of "
            "each stimulus's right response, or "
            f"name other columns with {named('stimulus')} and {named('response')}."
        )
    return np.array(matched, dtype=object)[codes]


def _response_axis(shown: np.ndarray, responses: np.ndarray) -> pd.Index:
    labels = list(dict.fromkeys([*shown, *in_natural_order(responses)[1]]))
    if len(labels) > MAX_LABELS:
        raise MisheardError(
            f"There are {len(labels):,} stimulus and response labels ({listed(labels)}), and the "
            f"limit is {MAX_LABELS:,}. For open responses to words or sentences, use "
            f"{named('engine.analyze_sentences')}."
        )
    return pd.Index(labels, dtype=object)
