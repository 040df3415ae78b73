"""The stimulus words, from hardest to easiest."""

import numpy as np
import pandas as pd
import xarray as xr

_Z = 1.959964


def hardest_words(rows: xr.Dataset) -> xr.Dataset:
    """The group ``hardest_words``, from ``word_scores``. It has only keywords, if any are scored.

    Words are ranked by the upper end of Wilson's interval for their share right, so that one wrong
    in 40 of 50 trials comes before one that was wrong in its only trial.
    """
    labels, keyword = rows["spellings"].values, rows["keyword"].values > 0
    chosen = keyword if keyword.any() else np.s_[:]
    word, right, heard = (rows[x].values[chosen] for x in ("word", "correct", "response_word"))
    presented = np.bincount(word, minlength=len(labels))
    correct = np.bincount(word[right > 0], minlength=len(labels))

    replaced = (right == 0) & (labels != "")[heard]
    codes, pairs = pd.factorize(word[replaced].astype(int) * len(labels) + heard[replaced])
    times = np.bincount(codes)
    order = np.argsort(-times, kind="stable")
    said, first = np.unique(pairs[order] // len(labels), return_index=True)
    heard_as, heard_as_count = np.full(len(labels), "", object), np.zeros(len(labels), int)
    heard_as[said] = labels[pairs[order[first]] % len(labels)]
    heard_as_count[said] = times[order[first]]

    used = np.flatnonzero(presented)
    n, k = presented[used], correct[used]
    highest = (k + _Z**2 / 2 + _Z * np.sqrt(k * (n - k) / n + _Z**2 / 4)) / (n + _Z**2)
    used = used[np.argsort(highest.round(12), kind="stable")]
    columns = {"word": labels, "presented": presented, "correct": correct}
    columns["percent_correct"] = 100 * correct / presented.clip(1)
    columns |= {"heard_as": heard_as, "heard_as_count": heard_as_count}
    return xr.Dataset({name: ("row", values[used]) for name, values in columns.items()})
