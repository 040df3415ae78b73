"""The data behind the page's browser of alignments."""

import re
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .. import datasets, lexicon
from .phonemes import in_dectalk

# These keep the page under about 20 MB, which a browser opens in a second or two.
MOST_TRIALS, MOST_CHARACTERS = 100_000, 16_000_000

TEXTS = ("subject", "condition", "stimulus", "response", "stimulus_aligned", "response_aligned")
OWN_NUMBER = re.compile(r"trial[ _.]?(?:n|no|nr|num|number|id|index)?", re.IGNORECASE)


def browser_data(study: xr.DataTree) -> dict[str, Any]:
    """The trials, or a sample of too many, with each text as a code into its distinct values."""
    trials = datasets.results(study, "trials")
    rows = _sample(trials)
    columns, texts = {}, {name: trials[name].values for name in TEXTS}
    # The input may number its trials in its own way, and trials.csv keeps that column.
    own = next(filter(OWN_NUMBER.fullmatch, trials.indexes.get("input_column", [])), None)
    if own:
        texts["own_number"] = trials["input"].sel(input_column=own).values
    for name, values in texts.items():
        codes, distinct = pd.factorize(values[rows])
        columns[name] = {"codes": codes.tolist(), "values": distinct.tolist()}
    # Table II pads every symbol to one width, and adds a space if that is more than a character.
    longest = max(map(len, study["stimulus"].data))
    return {
        "rows": rows.tolist(),
        "columns": columns,
        "ownNumber": own,
        "groupOf": study["group"].data.tolist() if "group" in study.coords else None,
        "phonemes": trials["phonemes"].values[rows].tolist(),
        "correct": trials["phonemes_correct"].values[rows].tolist(),
        "order": {name: study[name].data.tolist() for name in ("subject", "condition")},
        "width": longest + (longest > 1),
        "ipa": dict(lexicon.IPA) if in_dectalk(study) else None,
    }


def _sample(trials: xr.Dataset) -> np.ndarray:
    """Rows in input order. A stride could fall in step with the design, so they are random."""
    rows = np.random.default_rng(0).permutation(trials.sizes["trial"])[:MOST_TRIALS]
    characters = np.zeros(len(rows))
    for name in TEXTS:
        texts = pd.Series(trials[name].values[rows], dtype=object).fillna("").drop_duplicates()
        characters[texts.index] += np.fromiter(map(len, texts), int)
    return np.sort(rows[: 1 + np.searchsorted(characters.cumsum(), MOST_CHARACTERS)])
