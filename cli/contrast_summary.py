"""What the commands print about information and contrasts."""

import pandas as pd
import xarray as xr

from .. import datasets

MAX_LINES = 6
SHOWN_FEATURES = ("overall", "consonants", "vowels", "voicing", "manner", "place")
# The first of these that a study has stands for its scores.
HEADLINE_SCORES = ("percent_phonemes_correct", "percent_correct")


def information_lines(study: xr.DataTree) -> list[str]:
    """A small table of the percentage of information transmitted in each condition."""
    group = datasets.results(study, "information_group")
    if group.sizes["condition"] > 2 * MAX_LINES:
        return []
    features = group["feature"].values.tolist()
    shown = [name for name in features if name in SHOWN_FEATURES]
    group = group.sel(feature=features if len(features) <= len(SHOWN_FEATURES) else shown)
    corrected = bool(group["relative_corrected"].notnull().any())

    def percents(name: str) -> pd.DataFrame:
        values = pd.DataFrame(group[name + "_corrected" * corrected].to_pandas())
        return values.map(lambda share: "-" if pd.isna(share) else str(round(100 * share)))

    title, table = "Percent of information transmitted", percents("relative")
    if "chance" in group:
        title, table = f"{title} (and in random pairs)", table + " (" + percents("chance") + ")"
    rows = table.rename_axis(index=None, columns=None).to_string().splitlines()
    return [f"{title}:", *(f"  {row}" for row in rows)]


def contrast_lines(study: xr.DataTree) -> list[str]:
    """The main score's contrasts, then the features that differ in their gains."""
    if "contrasts" not in study.children:
        return []
    rows = datasets.table(study, "contrasts")
    scores = rows.loc[rows["measure"].isin(HEADLINE_SCORES)]
    gains = rows.loc[(rows["kind"] == "feature gain") & (rows["p_holm"] < 0.05)]
    lines = []
    for title, part, scale in [
        ("Differences in percent correct", scores, 1),
        ("Features that gain unequally, in percent of information", gains, 100),
    ]:
        if len(part):
            lines.append(f"{title} [95% interval]:")
            lines += [_line(row, scale) for _, row in part.head(MAX_LINES).iterrows()]
        if len(part) > MAX_LINES:
            lines.append(f"  and {len(part) - MAX_LINES:,} more in contrasts.csv")
    return lines


def _line(row: pd.Series, scale: int) -> str:
    values = row.to_dict()
    difference, low, high = (scale * values[f"difference{end}"] for end in ("", "_low", "_high"))
    line = f"  {values['first']} less {values['second']}"
    line += f" ({values['within']})" * bool(values["within"])
    line += f", {values['measure']}" * (values["kind"] != "score")
    line += f": {difference:+.1f}"
    line += f" [{low:+.1f}, {high:+.1f}]" * bool(pd.notna(low))
    line += f", Holm p = {values['p_holm']:.2g}" * bool(pd.notna(values["p_holm"]))
    line += "; the sentences differ too" * (not values.get("counterbalanced", True))
    verdicts = {"yes": "; holds under all costs", "no": "; not under all costs, so no finding"}
    return line + verdicts.get(values.get("holds_under_all_costs", ""), "")
