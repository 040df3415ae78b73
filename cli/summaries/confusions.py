"""What ``misheard confusions`` prints."""

import xarray as xr

from .printing import print_study


def print_summary(study: xr.DataTree) -> None:
    """Print the study's summary."""
    print_study(study, "fits.csv")
