"""Read the trials of a sentence study."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ..files.limits import check_tensor
from ..files.text import FilePath
from ..study.design import design_of
from ..study.study import record_reading
from .columns import every_column
from .doubles import refuse_doubled_rows
from .key import refuse_ids
from .labels import label_rows, without_other_rows
from .pooling import pooled_over
from .selection import Where
from .sources import Source, read_files, recorded
from .transcription import add_phonemes

# Each variable that is kept as typed, and the part that its column plays.
_AS_TYPED = {"stimulus": "stimulus", "response": "response", "keyword_text": "keywords"}


def read_trials(
    path: Source,
    *,
    stimulus: str | None = None,
    response: str | None = None,
    subject: str | None = None,
    condition: str | Sequence[str] | None = None,
    group: str | None = None,
    keywords: str | None = None,
    sheet: str | None = None,
    file_names: str | None = None,
    key: FilePath | pd.DataFrame | None = None,
    where: Where = None,
    wide: bool = False,
    **transcription: Any,
) -> xr.Dataset:
    r"""Read stimuli and typed responses, and transcribe them.

    Parameters
    ----------
    path
        A CSV, TSV, JSON or workbook file, several such files, or a DataFrame.
    stimulus, response, subject, condition, group
        The names of these columns, where they are not the usual ones. Several conditions are
        crossed. ``"none"`` says that no column plays the part.
    keywords
        The column of keywords, or ``"capitals"`` where the stimulus has them in capitals.
    sheet
        The worksheet to read, or ``"all"``.
    file_names
        What the files' names say: ``"subject"``, ``"condition"``, or a pattern such as
        ``"{subject}_{snr}"``. Of several files without a subject column, each is a subject.
    key
        A file or DataFrame with a row for each stimulus: its id or recording, its text, and any
        further columns, which the other arguments can name.
    where
        The rows to keep: ``"COL=VALUE"``, ``"COL!=VALUE"``, a list of those, or a mapping from
        columns to the values to keep.
    wide
        Whether each subject has a row and each stimulus a column.
    **transcription
        The options of `add_phonemes`, such as ``phonemic``, ``lexicon`` and ``non_rhotic``.

    Returns
    -------
    xarray.Dataset
        On the dimension ``trial``, in the input's order. A blank response is ``""``; one missing
        from JSON or a DataFrame is null. ``attrs["notes"]`` says how the input was understood.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("study.csv").write_text("Listener,Target,Typed\n007,a cat,none\n007,a dog,\n")
    >>> trials = read_trials("study.csv")
    >>> trials["subject"].values.tolist(), trials["response"].values.tolist()
    (['007', '007'], ['none', ''])
    """
    asked = {"stimulus": stimulus, "response": response, "subject": subject}
    asked |= {"condition": condition, "group": group}
    asked["keywords"] = None if keywords == "capitals" else keywords
    spelled = transcription.get("phonemic") is None
    files = read_files(
        path,
        asked,
        sheet=sheet,
        file_names=file_names,
        key=key,
        where=where,
        wide=wide,
        typed=True,
        spelled=spelled,
        one_file_each=lambda _: ["subject"],
    )
    files = [without_other_rows(parts) for parts in files]
    for parts in files:
        refuse_ids(parts, spelled=spelled)

    trials, notes = label_rows(files)
    refuse_doubled_rows(files, trials["subject"].values, typed=True)
    design = design_of(trials)
    check_tensor(design.shape)
    for name, part in _AS_TYPED.items():
        if files[0].get(part) is not None:
            cells = [parts.table.cells[:, parts.require(part)] for parts in files]
            trials[name] = "trial", np.concatenate(cells)
    names, cells = every_column([parts.table for parts in files])
    trials["input"] = ("trial", "input_column"), cells
    trials.coords["input_column"] = np.array(names, dtype=object)
    trials.attrs["notes"] = "\n".join([*notes, *pooled_over(files, design.cell)])
    if keywords is not None:
        trials.attrs["keywords"] = "capitals" if keywords == "capitals" else "column"

    starts = np.cumsum([0, *(len(parts.table.rows) for parts in files)])

    def locate(trial: int) -> str:
        file = int(np.searchsorted(starts, trial, side="right")) - 1
        return files[file].table.locate(trial - starts[file])

    options = asked | {"keywords": keywords, "sheet": sheet, "file_names": file_names}
    trials = record_reading(trials, options | recorded(files, key, where, wide) | transcription)
    return add_phonemes(trials, locate=locate, **transcription)
