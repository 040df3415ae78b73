"""What the commands print about the information in each condition."""

import pandas as pd
import xarray as xr

from ... import datasets

MAX_CONDITIONS = 12
SHOWN_FEATURES = ("overall", "consonants", "vowels", "voicing", "manner", "place")


def information_lines(study: xr.DataTree) -> list[str]:
    """A small table of the percentage of information transmitted in each condition."""
    group = datasets.results(study, "information_group")
    if group.sizes["condition"] > MAX_CONDITIONS:
        return []
    features = group["feature"].values.tolist()
    shown = [name for name in features if name in SHOWN_FEATURES]
    group = group.sel(feature=features if len(features) <= len(SHOWN_FEATURES) else shown)
    corrected = bool(group["relative_corrected"].notnull().any())

    def percents(name: str) -> pd.DataFrame:
        values = pd.DataFrame(group[f"{name}_corrected" if corrected else name].clip(0).to_pandas())
        return values.map(lambda share: "-" if pd.isna(share) else str(round(100 * share)))

    title, table = "Percent of information transmitted", percents("relative")
    if "chance" in group:
        title, table = f"{title} (and in random pairs)", table + " (" + percents("chance") + ")"
    rows = table.rename_axis(index=None, columns=None).to_string().splitlines()
    return [f"{title}:", *(f"  {row}" for row in rows)]
