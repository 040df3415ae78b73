"""R writes NA for a missing value."""

import numpy as np

from ...files.input_table import Table
from ...files.numerals import is_number
from .program import Columns


def without_na(table: Table, columns: Columns) -> Table:
    """A response of NA is missing where the file has no empty cell, or has NA among numbers.

    A file that quotes its text, as `write.csv` does, leaves no doubt, and is settled as it is read.
    """
    missing = table.cells[:, columns.response] == "NA"
    if not table.separator or not missing.any():
        return table
    is_doubtful = table.quotes_text or (table.cells == "").any()
    if is_doubtful and not any(map(_has_na_among_numbers, table.cells.T)):
        return table
    # Among syllables, NA is one. A stimulus that is missing has no other response.
    stimuli = table.labels(columns.stimulus)
    syllable = (stimuli == "NA") & ~missing
    if syllable.any() or "na" in stimuli or all(len(x) == 2 and x.isupper() for x in set(stimuli)):
        return table
    for column in (columns.stimulus, columns.response):
        table = table.mapped(column, lambda cell: "" if cell == "NA" else cell)
    return table.noting("NA is a missing response, as in R")


def _has_na_among_numbers(column: np.ndarray) -> bool:
    others = column[(column != "NA") & (column != "")][:20]
    return "NA" in column and 2 * sum(map(is_number, others)) > len(others)
