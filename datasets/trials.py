"""Read the trials of a sentence study."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
import xarray as xr

from .columns import Parts, find_parts, likely_names
from .input_table import Table
from .labels import label_rows, without_other_rows
from .sources import Source, read_sources, with_column
from .text import FilePath
from .transcription import add_phonemes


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
    phonemic: str | Sequence[str] | None = None,
    lexicon: FilePath | Mapping | None = None,
    non_rhotic: bool = False,
    correct_spelling: bool = True,
    unheard: Sequence[str] | None = None,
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
    phonemic
        The alphabet of stimuli and responses that are already phonemes.
    lexicon
        A file of pronunciations that override the dictionary's.
    non_rhotic
        Drop /r/ where no vowel follows it.
    correct_spelling
        Mend typos in the responses before transcribing them.
    unheard
        What subjects type for a word that they did not catch.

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
    sources = read_sources(path, sheet=sheet, known=likely_names(asked), file_names=file_names)
    by_file = len(sources) > 1 and subject is None and file_names is None
    by_file = by_file and all(
        find_parts(table, asked).get("subject") is None for _, table in sources
    )
    tables = [with_column(table, "subject", name) if by_file else table for name, table in sources]
    files = [_trial_rows(find_parts(table, asked)) for table in tables]

    trials, notes = label_rows(files)
    if by_file:
        notes.insert(1, "Each file is a subject, named after it. --file-names says otherwise.")
    for name, part in [*_AS_TYPED.items()]:
        if files[0].get(part) is not None:
            cells = [parts.table.cells[:, parts.require(part)] for parts in files]
            trials[name] = "trial", np.concatenate(cells)
    trials["input"] = _every_column([parts.table for parts in files])
    trials.attrs["notes"] = "\n".join(notes)
    if keywords is not None:
        trials.attrs["keywords"] = "capitals" if keywords == "capitals" else "column"

    starts = np.cumsum([0, *(len(parts.table.rows) for parts in files)])

    def locate(trial: int) -> str:
        file = int(np.searchsorted(starts, trial, side="right")) - 1
        return files[file].table.locate(trial - starts[file])

    return add_phonemes(
        trials,
        phonemic=phonemic,
        lexicon=lexicon,
        non_rhotic=non_rhotic,
        correct_spelling=correct_spelling,
        unheard=unheard,
        locate=locate,
    )


_AS_TYPED: Mapping[str, str] = {
    "stimulus": "stimulus",
    "response": "response",
    "keyword_text": "keywords",
}


def _trial_rows(parts: Parts) -> Parts:
    return without_other_rows(parts, parts.require("stimulus"), parts.require("response"))


def _every_column(tables: list[Table]) -> xr.DataArray:
    """The files' columns, matched by name. One that a file lacks is missing in its rows."""
    headers = [_distinct_names(table.header) for table in tables]
    spellings: dict[str, str] = {}
    for name in chain(*headers):
        spellings.setdefault(name.casefold(), name)
    place = {key: i for i, key in enumerate(spellings)}
    cells = np.full((sum(len(table.rows) for table in tables), len(place)), None, dtype=object)
    start = 0
    for table, header in zip(tables, headers, strict=True):
        columns = [place[name.casefold()] for name in header]
        cells[start : start + len(table.rows), columns] = table.cells
        start += len(table.rows)
    names = np.array(list(spellings.values()), dtype=object)
    return xr.DataArray(cells, {"input_column": names}, ("trial", "input_column"))


def _distinct_names(header: list[str]) -> list[str]:
    """A column without a name of its own is told apart by its position."""
    names: dict[str, str] = {}
    for position, name in enumerate(header, 1):
        while not name or name.casefold() in names:
            name = f"{name or 'column'}_{position}"
        names[name.casefold()] = name
    return list(names.values())
