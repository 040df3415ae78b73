"""The stated limits on input, each well above real use."""

import math
from collections.abc import Sequence

from ...lexicon import MisheardError
from ...lexicon.errors import named

MAX_FILE_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_CELLS = 100_000_000
MAX_CHARACTERS = 100_000
MAX_LABELS = 1_000
MAX_COUNT = 1_000_000_000
MAX_TENSOR_CELLS = 100_000_000


def check_tensor(shape: Sequence[int]) -> None:
    """Refuse a tensor of counts that is too large to hold, before memory is spent on it.

    Parameters
    ----------
    shape
        The numbers of subjects, conditions, stimulus labels and response labels.

    Examples
    --------
    >>> check_tensor((27, 10, 46, 46))
    """
    if math.prod(shape) > MAX_TENSOR_CELLS:
        names = ["subjects", "conditions", "stimulus labels", "response labels"]
        sizes = " × ".join(f"{size:,} {name}" for size, name in zip(shape, names, strict=False))
        raise MisheardError(
            f"The counts are too large to hold: {sizes} make {math.prod(shape):,} cells, and the "
            f"limit is {MAX_TENSOR_CELLS:,}. Check that {named('subject')} and "
            f"{named('condition')} name the right columns, bin a continuous condition, or analyse "
            "the study in parts."
        )


def check_table(name: str, rows: int, columns: int) -> None:
    """Refuse a table with too many rows or cells."""
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise MisheardError(
            f"{name} has at least {rows:,} rows of {columns:,} columns. The limits are "
            f"{MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Remove unused columns, or analyse the "
            "study in parts."
        )
