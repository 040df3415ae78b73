"""What ``misheard sentences`` prints."""

import xarray as xr

from ... import datasets, report
from ...report.scores import cells_by_group
from .information import information_lines
from .printing import by_condition, print_sections, wrapped


def print_summary(study: xr.DataTree) -> None:
    """Print how the input was read, the costs, the scores in each condition, and the findings."""
    costs = study["costs"].attrs
    supported = "channel" not in study.children or study["channel"].attrs["supported"]
    chosen = ", as the study's confusions suggest" if supported else ", for want of evidence"
    chosen = chosen if datasets.provenance(study)["options"]["costs_chosen"] else ""
    print_sections(
        wrapped(
            [
                *datasets.provenance(study)["notes"],
                f"Costs: {costs['name']}{chosen}. {costs['about']}",
            ]
        ),
        ["Percent correct (means over subjects):", *_score_lines(study)],
        information_lines(study),
        wrapped(report.findings(study)),
    )


def _score_lines(study: xr.DataTree) -> list[str]:
    cells = cells_by_group(study)
    columns = {"subjects": (cells["trials"] > 0).sum("subject")}
    columns["trials"] = cells["trials"].sum("subject").astype(int)
    scores = {"phonemes": "percent_phonemes_correct", "by chance": "chance_phonemes_correct"}
    scores |= {unit: f"percent_{unit}_correct" for unit in ("words", "keywords") if unit in cells}
    columns |= {heading: cells[name].mean("subject").round(1) for heading, name in scores.items()}
    return by_condition(columns, "summary.csv")
