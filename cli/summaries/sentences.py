"""What ``misheard sentences`` prints."""

import xarray as xr

from ...report.prose.overview import costs_note
from .printing import print_study


def print_summary(study: xr.DataTree) -> None:
    """Print the study's summary, with the costs that aligned it."""
    print_study(study, "summary.csv", costs_note(study))
