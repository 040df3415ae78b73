"""A corpus to transcribe: the lines of a text, or a column of a table.

Plain text is streamed, and needs none of the libraries for tables, which are slow to import.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...lexicon import MisheardError, Transcriber
from ...lexicon.errors import named
from ..files.text import FilePath, read_lines
from ..schema.words import GROUPS

if TYPE_CHECKING:
    import pandas as pd

    from ...lexicon.languages.transcriber import LanguageTranscriber

_TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".xlsx", ".xls")


@dataclass(frozen=True)
class Corpus:
    """Texts, in the order of the file.

    Attributes
    ----------
    texts
        One for each line or row.
    locate
        Names a text's place in the file, given its index.
    with_phonemes
        Given a transcription for each text, the lines to write or the table with a new column.
    notes
        What the user should be told about how the file was read.
    """

    texts: Iterable[str]
    locate: Callable[[int], str]
    with_phonemes: Callable[[Iterable[str]], "str | pd.DataFrame"]
    notes: Sequence[str] = ()


def read_corpus(path: FilePath, *, column: str | None = None, sheet: str | None = None) -> Corpus:
    r"""Read plain text, where ``-`` is standard input, or one column of a table.

    Examples
    --------
    >>> _ = Path("items.csv").write_text("item,sentence\n1,Good day\n2,\n")
    >>> read_corpus("items.csv", column="sentence").texts
    ['Good day', '']
    """
    if column is not None:
        return _read_column(path, column, sheet)
    is_table = sheet is not None or Path(path).suffix.lower() in _TABLE_SUFFIXES
    name = "Standard input" if str(path) == "-" else path
    caution = f"{name} was read as plain text. For one column of it, give {named('column')}."
    return Corpus(
        read_lines(path),
        lambda index: f"{name}, line {index + 1}",
        lambda lines: "".join(f"{line}\n" for line in lines),
        [caution] if is_table else [],
    )


def words_table(transcriber: "Transcriber | LanguageTranscriber") -> "pd.DataFrame":
    """What a transcriber has noted so far, as the table ``words.csv``.

    Examples
    --------
    >>> transcriber = Transcriber()
    >>> _ = transcriber.transcribe_many(["dont"])
    >>> words_table(transcriber).replacement.tolist()
    ["don't"]
    """
    import pandas as pd

    return pd.DataFrame(transcriber.notes(), columns=list(GROUPS["words"].columns))


def _read_column(path: FilePath, column: str, sheet: str | None) -> Corpus:
    import numpy as np
    import pandas as pd

    from ..files.reader import read_table

    if str(path) == "-":
        raise MisheardError(
            f"{named('column')} needs a file, not standard input. Give the table's name."
        )
    table = read_table(path, sheet=sheet, known=[column])
    index = table.column(column)

    # The reader passes over empty rows. They are put back, so that the output stays in step.
    rows = np.arange(table.header_row, table.rows.max(initial=0)) + 1
    cells = np.full((len(rows), len(table.header)), "", dtype=object)
    cells[np.searchsorted(rows, table.rows)] = table.cells
    table = replace(table, cells=cells, rows=rows)

    def with_phonemes(lines: Iterable[str]) -> pd.DataFrame:
        frame = pd.DataFrame(table.cells, columns=table.header)
        name = f"{table.header[index]}_phonemes"
        frame.insert(index + 1, name, pd.Series(list(lines)), allow_duplicates=True)
        return frame

    texts = [text or "" for text in table.cells[:, index].tolist()]
    return Corpus(texts, lambda row: table.locate(row, index), with_phonemes, table.notes)
