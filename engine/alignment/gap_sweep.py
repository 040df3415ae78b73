"""How the cost of opening a gap bears on equal-cost alignments (Bernstein et al. 1994, II.C)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from ...lexicon import MisheardError
from ...lexicon.errors import named
from .costs import Costs
from .encoding import lengths
from .presets import CostsLike
from .sentence_pairs import Pairs

# The default openings, in indels.
OPENINGS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 4)


def sweep_gap_open(
    trials: xr.Dataset,
    *,
    costs: CostsLike = "visual",
    gap_open: Sequence[float] | None = None,
    max_phonemes: int | None = None,
) -> xr.Dataset:
    """Count the responses' equal-cost alignments at each cost for opening a gap.

    As in the paper, blank responses are left out.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    costs
        A preset's name, a cost file or a `Costs`.
    gap_open
        The openings to try. By default the table's own, and eight from 0 to 4 indels.
    max_phonemes
        Leave out longer stimuli. Ties multiply along a sentence, so a few long ones rule the mean.

    Returns
    -------
    xarray.Dataset
        Along ``gap_open``: how many responses have a ``unique`` alignment, ``dual`` ones or
        ``more``; and ``mean_alignments``.

    Examples
    --------
    >>> trials = xr.Dataset({"stimulus_phonemes": ("trial", ["sIstR"])})
    >>> trials["response_phonemes"] = "trial", ["stR"]
    >>> sweep_gap_open(trials, gap_open=[0]).dual.values.tolist()
    [1]
    """
    pairs = Pairs.of(trials, costs)
    costs = pairs.costs
    kept = lengths(pairs.responses)[pairs.response] > 0
    if max_phonemes is not None:
        kept &= lengths(pairs.stimuli)[pairs.stimulus] <= max_phonemes
    if not kept.any():
        raise MisheardError(
            f"No response is left to align: all are blank, or past {named('max_phonemes')}."
        )
    pairs = replace(pairs, stimulus=pairs.stimulus[kept], response=pairs.response[kept])
    if gap_open is None:
        gap_open = [costs.gap_open, *(costs.indel * indels for indels in OPENINGS)]
    openings = np.unique(np.round(gap_open, 6))

    results = {"unique": [], "dual": [], "more": [], "mean_alignments": []}
    for opening in openings:
        table = Costs(costs.symbols, costs.substitution, costs.indel, opening)
        ties = replace(pairs, costs=table).align(count_ties=True).n_alignments
        results["unique"].append(np.sum(ties == 1))
        results["dual"].append(np.sum(ties == 2))
        results["more"].append(np.sum(ties > 2))
        results["mean_alignments"].append(ties.mean())
    variables = {name: ("gap_open", values) for name, values in results.items()}
    return xr.Dataset(variables, {"gap_open": openings}, {"costs": costs.name})
