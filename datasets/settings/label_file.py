"""A user's file that says which phoneme each label of a confusion matrix stands for."""

from ...lexicon import MisheardError
from ...lexicon.labels import mapped_symbol
from ..files.reader import read_table
from ..files.text import FilePath

_COLUMNS = ("label", "phoneme")


def read_label_map(path: FilePath) -> dict[str, str]:
    r"""Read a table with the columns ``label`` and ``phoneme``.

    Phonemes are in IPA or in ARPAbet's capitals. An empty one says that the label is no phoneme.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("labels.csv").write_text("label,phoneme\n1,SH\ncatch,\n")
    >>> read_label_map("labels.csv")
    {'1': 'SH', 'catch': ''}
    """
    table = read_table(path, known=_COLUMNS)
    labels, phonemes = (table.labels(table.column(name)) for name in _COLUMNS)
    label_map: dict[str, str] = {}
    for row, (label, phoneme) in enumerate(zip(labels, phonemes, strict=True)):
        if label_map.setdefault(label, phoneme) != phoneme:
            raise MisheardError(
                f"{table.locate(row)}: {label!r} is already {label_map[label]!r}. List it once."
            )
        try:
            if phoneme:
                mapped_symbol(phoneme)
        except MisheardError as error:
            raise MisheardError(f"{table.locate(row)}: {error}") from None
    return label_map
