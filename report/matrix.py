"""A study's confusion matrices, as the heatmaps and the page's explorer show them."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .. import datasets
from ..datasets.study.levels import in_level_order
from ..lexicon import MisheardError
from ..lexicon.inventory import INDEL
from .phonemes import from_alignments, in_dectalk, phonetic_classes, shown
from .scores import subject_groups
from .wording import listed

MOST_LABELS = 50
MOST_CELLS = 600_000  # in the page; past this, the explorer has only the pooled matrix
KINDS = {"consonants": range(5), "vowels": range(5, 9)}  # as `phonetic_classes` numbers them


def in_phonemes(study: xr.DataTree) -> bool:
    """Whether the labels are our transcriptions in any language, which stand between slashes."""
    return in_dectalk(study) or ("trials" in study.children and "language" in study["trials"].attrs)


def pooled(study: xr.DataTree, **chosen: str | None) -> pd.DataFrame:
    """The counts of a ``subject`` or a ``condition``, or of all, as stimulus × response."""
    counts = study.to_dataset()["counts"]
    for dimension, label in chosen.items():
        if label is None:
            continue
        if label not in (labels := counts.indexes[dimension]):
            raise MisheardError(f"The study has no {dimension} {label!r}, only {listed(labels)}.")
        counts = counts.sel({dimension: [label]})
    return pd.DataFrame(
        counts.values.sum((0, 1)), counts.indexes["stimulus"], counts.indexes["response"]
    )


def labels_in_use(counts: pd.DataFrame) -> tuple[pd.Index, pd.Index]:
    """The stimuli that were presented, and the responses that were given or would be right."""
    stimuli = counts.index[counts.to_numpy().sum(axis=1) > 0]
    # Learned counts give every response a trace.
    is_given = counts.to_numpy().sum(axis=0) > 0.05
    return stimuli, counts.columns[is_given | counts.columns.isin(stimuli)]


def arranged(study: xr.DataTree, counts: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The `phonetic_classes` of the rows and of the columns to show: the commonest, of many."""
    stimuli, responses = labels_in_use(counts)
    kept = stimuli.intersection(counts.sum(axis=1).nlargest(MOST_LABELS).index)
    # A stimulus keeps its own column, however seldom it is reported.
    others = counts.sum().loc[responses.difference(kept)].nlargest(MOST_LABELS + 10 - len(kept))
    columns = responses.intersection(kept.union(others.index))
    return phonetic_classes(study, kept), phonetic_classes(study, columns)


def kind_of(classes: pd.Series) -> list[str]:
    """Whether each label is among the consonants or the vowels, or else nothing."""
    return [next((kind for kind in KINDS if number in KINDS[kind]), "") for number in classes]


def explorer_data(study: xr.DataTree) -> dict[str, Any]:
    """The matrix of each group in each condition, with its labels and the study's verdicts."""
    whole = pooled(study)
    rows, columns = arranged(study, whole)
    down, across = whole.index.get_indexer(rows.index), whole.columns.get_indexer(columns.index)
    counts = study["counts"].data
    factors = {name: list(levels) for name, levels in datasets.factors(study).items()}
    conditions = study["condition"].data.tolist()
    factors = factors or {"condition": conditions}
    groups = list(members := subject_groups(study))
    parts = np.array([counts.sum(0, where=own[:, None, None, None]) for own in members.values()])
    if is_pooled := len(groups) * len(conditions) * len(rows) * len(columns) > MOST_CELLS:
        parts, factors, groups, conditions = whole.to_numpy()[None, None], {}, [""], [""]

    def cells(matrices: np.ndarray) -> np.ndarray:
        return matrices[..., down[:, None], across].reshape(*matrices.shape[:-2], -1)

    def hundredths(values: np.ndarray) -> list[Any]:
        return np.rint(100 * values).astype(np.int64).tolist()

    def described(classes: pd.Series) -> list[dict[str, Any]]:
        each = zip(classes.items(), shown(study, classes.index), kind_of(classes), strict=True)
        return [
            {"label": label, "shown": name, "kind": kind, "class": number}
            for (label, number), name, kind in each
        ]

    common = {}
    if "confusions" in study.children and not is_pooled:
        verdicts = datasets.results(study, "confusions")
        common["overall"] = np.flatnonzero(cells(verdicts["common_overall"].values)).tolist()
        common["each"] = [np.flatnonzero(x).tolist() for x in cells(verdicts["common"].values)]
    return {
        "rows": described(rows),
        "columns": described(columns),
        "stimuli": len(labels_in_use(whole)[0]),
        "pooled": is_pooled,
        "groups": groups,
        "conditions": conditions,
        "factors": [
            {
                "name": name,
                "of": levels,
                "levels": list(in_level_order(np.array(levels, object))[1]),
            }
            for name, levels in factors.items()
        ],
        "hundredths": hundredths(cells(parts)),
        "totals": hundredths(parts.sum(axis=-1)[..., down]),
        "common": common,
        "indel": INDEL if from_alignments(study) else None,
        "slash": "/" if in_phonemes(study) else "",
    }
