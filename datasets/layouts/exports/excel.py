"""What a spreadsheet saves in place of what was typed."""

import re

import pandas as pd

from ....lexicon import MisheardError
from ...files.cell_formats import UNCALCULATED
from ...files.input_table import Table

_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#N/A", "#SPILL!"}
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
# As a workbook's date is read, and as Excel writes one into a CSV file.
_DATE = re.compile(rf"\d{{4}}-\d\d-\d\d( [\d:.]+)?|\d\d?-{_MONTH}(-\d\d)?|{_MONTH}-\d\d")


def refuse_lost_text(table: Table, column: int, *, is_typed: bool) -> None:
    """Refuse a formula without a value and, in a column that `is_typed`, an error or a date."""
    for cell in pd.unique(table.cells[:, column]):
        if cell == UNCALCULATED:
            problem = (
                "the cell is a formula with no saved value. Open the workbook in a spreadsheet "
                "program, and save it again."
            )
        elif not is_typed or not cell:
            continue
        elif cell in _ERRORS:
            # Excel takes a fragment such as -ing for a formula.
            problem = (
                f"{cell} is a spreadsheet's error, not what was typed. Restore the text, with ' "
                "before it, or empty the cell."
            )
        elif _DATE.fullmatch(cell):
            problem = (
                f"{cell} is a date, which a spreadsheet makes of text such as 3/4 or 'may 5'. "
                "Restore what was typed, with ' before it."
            )
        else:
            continue
        row = int((table.cells[:, column] == cell).argmax())
        raise MisheardError(f"{table.locate(row, column)}: {problem}")
