"""A user's table of features."""

from ...lexicon import MisheardError
from ..files.reader import read_table
from ..files.text import FilePath

MAX_FEATURES = 100


def read_features(path: FilePath) -> dict[str, dict[str, str]]:
    r"""Read a table with a row for each stimulus label and a column for each feature.

    The first column holds the labels. Values are only told apart, so any words or numbers serve.
    An empty cell says that the feature does not apply to the label.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("features.csv").write_text("phoneme,voiced,round\np,no,\nb,yes,\nu,,yes\n")
    >>> read_features("features.csv")
    {'voiced': {'p': 'no', 'b': 'yes'}, 'round': {'u': 'yes'}}
    """
    table = read_table(path, known=("", "phoneme", "label", "stimulus", "consonant", "vowel"))
    names = table.header[1:]
    if not 0 < len(names) <= MAX_FEATURES:
        raise MisheardError(
            f"{path} has {len(names):,} features. Put the labels in the first column, and each of "
            f"1 to {MAX_FEATURES} features in a column of its own."
        )
    for column, name in enumerate(names, 2):
        if not name or names.count(name) > 1:
            raise MisheardError(
                f"{path}, column {column}: the name {name!r} is empty or used twice. Give each "
                "feature a name of its own."
            )
    labels, seen = table.labels(0), {""}
    for row, label in enumerate(labels):
        if label in seen:
            raise MisheardError(
                f"{table.locate(row, 0)}: the label {label!r} is empty or listed twice. Give each "
                "label one row."
            )
        seen.add(label)
    return {
        name: {x: value for x, value in zip(labels, table.labels(column), strict=True) if value}
        for column, name in enumerate(names, 1)
    }
