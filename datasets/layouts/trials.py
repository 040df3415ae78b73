"""Read the trials of a sentence study."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.limits import check_tensor
from ..study.design import design_of
from ..study.study import record_reading
from .columns import Parts
from .labels import label_rows, without_other_rows
from .pooling import pooled_over
from .sources import Source, every_column, read_files
from .transcription import add_phonemes

# Each variable that is kept as typed, and the part that its column plays.
_AS_TYPED = {"stimulus": "stimulus", "response": "response", "keyword_text": "keywords"}
_RECORDING = re.compile(
    r"\w\.(wav|mp[34]|m4[av]|flac|ogg|aiff?|avi|mov|mpe?g|webm)$", re.IGNORECASE
)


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
    files = read_files(
        path, asked, sheet=sheet, file_names=file_names, one_file_each=lambda _: ["subject"]
    )
    files = [without_other_rows(parts) for parts in files]
    for parts in files:
        _refuse_recordings(parts)

    trials, notes = label_rows(files)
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
    trials = record_reading(trials, options | transcription)
    return add_phonemes(trials, locate=locate, **transcription)


def _refuse_recordings(parts: Parts) -> None:
    """Experiment software often calls the sound file the stimulus. Its name was never said."""
    table, column = parts.table, parts.require("stimulus")
    stimuli = table.labels(column)
    if len(stimuli) and all(map(_RECORDING.search, stimuli)):
        raise MisheardError(
            f"{table.name}: the column {table.header[column]!r} holds names of files, such as "
            f"{stimuli[0]!r}. Name the column with the words that were said, with "
            f"{named('stimulus')}."
        )
