"""What a study is called, and its design in a line."""

from pathlib import PurePath

import numpy as np
import xarray as xr

from ... import datasets
from ...datasets.layouts.labels import EVERYONE
from ...datasets.study.counts import Source
from ...datasets.study.levels import in_level_order
from ...datasets.study.study import study_counts
from ...lexicon.inventory import INDEL
from ..scores import cell_scores, subject_groups
from ..wording import counted, without_folders

MOST_LEVELS = 4


def name_of(study: xr.DataTree) -> str:
    """The name of the input file, or the kind of study where there was none."""
    files = datasets.provenance(study)["reading"].get("files")
    if not files:
        return "Sentence study" if "trials" in study.children else "Confusion study"
    others = f" and {counted(len(files) - 1, 'other file')}" if files[1:] else ""
    return PurePath(files[0]).stem + others


def sizes(study: xr.DataTree) -> list[str]:
    """The numbers of subjects, stimuli and trials, as far as they are known."""
    source, is_typed = Source.of(study_counts(study)), "trials" in study.children
    if is_typed:
        n_stimuli = len(set(study["trials"]["stimulus_phonemes"].data))
    else:
        is_presented = study["counts"].data.any((0, 1, 3))
        n_stimuli = int(np.count_nonzero(is_presented & (study["stimulus"].data != INDEL)))
    parts = [counted(study.sizes["subject"], "subject")] if has_subjects(study) else []
    parts.append(counted(n_stimuli, "stimulus", "stimuli"))
    if source.sized:
        unit = "phoneme" if source.from_sentences and not is_typed else "trial"
        parts.append(counted(np.nansum(cell_scores(study)["trials"].values), unit))
    return parts


def has_subjects(study: xr.DataTree) -> bool:
    """Whether the input named its subjects."""
    return study["subject"].data.tolist() != [EVERYONE]


def factor_levels(study: xr.DataTree) -> list[str]:
    """Each factor with its levels, and the groups with their sizes."""
    factors = datasets.factors(study) or {"condition": study["condition"].data}
    levels = {name: list(in_level_order(values)[1]) for name, values in factors.items()}
    if "group" in study.coords:
        groups = [f"{name}, n = {own.sum()}" for name, own in subject_groups(study).items()]
        levels = {study["group"].attrs.get("column", "group"): groups} | levels
    return [
        f"{name} ({'; '.join(own)})"
        if len(own) <= MOST_LEVELS
        else f"{name} ({len(own):,} levels, {own[0]} to {own[-1]})"
        for name, own in levels.items()
        if len(own) > 1
    ]


def costs_note(study: xr.DataTree) -> list[str]:
    """Which cost table aligned the trials, and why that one."""
    if "costs" not in study.children:
        return []
    costs, why = study["costs"].attrs, ""
    if datasets.provenance(study)["options"]["costs_chosen"]:
        supported = datasets.provenance(study)["options"]["costs_supported"]
        why = ", as the study's confusions suggest" if supported else ", for want of evidence"
    return [without_folders(f"Costs: {costs['name']}{why}. {costs['about']}").strip()]
