"""R writes NA for a missing value."""

from ...files.input_table import Table
from .program import Columns


def without_na(table: Table, columns: Columns) -> Table:
    """A response of NA is missing where R could have written the file, which has no empty cell.

    A file that quotes its text, as `write.csv` does, leaves no doubt, and is settled as it is read.
    """
    missing = table.cells[:, columns.response] == "NA"
    if not table.separator or table.quotes_text or not missing.any() or (table.cells == "").any():
        return table
    # Among syllables, NA is one. A stimulus that is missing has no other response.
    stimuli = table.labels(columns.stimulus)
    syllable = (stimuli == "NA") & ~missing
    if syllable.any() or "na" in stimuli or all(len(x) == 2 and x.isupper() for x in set(stimuli)):
        return table
    for column in (columns.stimulus, columns.response):
        table = table.mapped(column, lambda cell: "" if cell == "NA" else cell)
    return table.noting("NA is a missing response, as in R")
