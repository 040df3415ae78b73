"""The sequence comparator of Bernstein et al. (1994)."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets.study.design import along_trial
from ...lexicon import MisheardError
from ..core.parallel import map_blocks, spans
from ..kernels.alignment import align_crossed
from ..kernels.lanes import LANES
from ..kernels.strings import Strings
from .costs import Costs
from .encoding import as_list, by_length, encode, lengths, longest
from .presets import CostsLike, load_costs
from .sentence_pairs import Alignments, Pairs

MAX_BYTES = 8 << 30

# About a millisecond of work, in cells of the recurrence.
BLOCK_CELLS = 1 << 25


def align(trials: xr.Dataset, *, costs: CostsLike = "visual") -> xr.Dataset:
    """Align each trial's response with its stimulus, phoneme by phoneme (sections I.B and II.A).

    Among alignments of equal cost the choice is fixed. Reading from the end, it pairs two phonemes
    unless an equally cheap indel falls between the other sentence's words, which keeps words
    whole; and it puts an insertion before a deletion.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    costs
        A preset's name, a cost file or a `Costs`.

    Returns
    -------
    xarray.Dataset
        `trials` with ``stimulus_aligned``, ``response_aligned``, ``cost``, ``n_alignments`` (which
        stops at 10**15), ``phonemes``, ``phonemes_correct``, ``substitutions``, ``deletions``,
        ``insertions`` and ``mean_substitution_cost``.

    Examples
    --------
    >>> from misheard import datasets
    >>> rows = pd.DataFrame({"stimulus": ["a few minutes"], "response": ["for a minute"]})
    >>> aligned = align(datasets.read_trials(rows))
    >>> print(aligned.stimulus_aligned.item(), aligned.response_aligned.item(), sep="\\n")
    #x#fY#- mInxts#
    #- fR#x#mInxt-#
    """
    distinct, pair_of_trial = Pairs.of(trials, costs).distinct()
    return with_alignments(along_trial(trials), distinct.align(count_ties=True), pair_of_trial)


def with_alignments(
    trials: xr.Dataset, alignments: Alignments, pair_of_trial: np.ndarray | slice = np.s_[:]
) -> xr.Dataset:
    """`trials` with the variables that `align` adds."""
    stimulus, response = alignments.shown()
    added = {"stimulus_aligned": stimulus, "response_aligned": response}
    added |= {"n_alignments": alignments.n_alignments, **alignments.scores}
    # The fast path spares xarray a search of the text for dates.
    variables = {name: trials.variables[name] for name in trials} | {
        name: xr.Variable(("trial",), values[pair_of_trial], fastpath=True)
        for name, values in added.items()
    }
    return xr.Dataset(
        variables, trials.coords, trials.attrs | {"costs": alignments.pairs.costs.name}
    )


def distances(
    stimuli: Iterable[str], responses: Iterable[str], *, costs: CostsLike = "visual"
) -> xr.DataArray:
    """The least cost of aligning each stimulus with each response (section I.B).

    Parameters
    ----------
    stimuli, responses
        Phoneme strings in the cost table's symbols. Spaces and ``#`` cost nothing.
    costs
        A preset's name, a cost file or a `Costs`.

    Returns
    -------
    xarray.DataArray
        Stimulus x response.

    Examples
    --------
    >>> distances(["b@t"], ["b@t", "p@t", "@t", "k@ts"], costs="viseme").values.tolist()
    [[0, 1, 1, 3]]
    """
    return _align_crossed(stimuli, responses, load_costs(costs), trace=False)[0]


def align_all(
    stimuli: Iterable[str], responses: Iterable[str], *, costs: CostsLike = "visual"
) -> xr.Dataset:
    """Align each stimulus with each response, choosing among ties as `align` does.

    Parameters are those of `distances`.

    Returns
    -------
    xarray.Dataset
        ``cost`` (stimulus, response), and ``partner`` (position, response): the position in the
        response, from 0, that each stimulus phoneme is aligned with, or -1 where it is deleted.
        The stimuli's positions follow one another; ``start`` and ``phonemes`` locate each one's.

    Examples
    --------
    >>> align_all(["b@t"], ["p@t", "@ts"], costs="viseme").partner.T.values.tolist()
    [[0, 1, 2], [-1, 0, 1]]
    """
    cost, said, partners = _align_crossed(stimuli, responses, load_costs(costs), trace=True)
    return xr.Dataset(
        {"cost": cost, "partner": (("position", "response"), partners.T)},
        {"start": ("stimulus", said.offsets[:-1]), "phonemes": ("stimulus", lengths(said))},
        cost.attrs,
    )


def _align_crossed(
    stimuli: Iterable[str], responses: Iterable[str], costs: Costs, *, trace: bool
) -> tuple[xr.DataArray, Strings, np.ndarray]:
    labels = {"stimulus": as_list(stimuli), "response": as_list(responses)}
    said, heard = (encode(strings, costs, role) for role, strings in labels.items())
    n_stimuli, n_responses = map(len, labels.values())
    positions = len(said.codes) if trace else 0
    if n_responses * (8 * n_stimuli + 2 * positions) > MAX_BYTES:
        raise MisheardError(
            f"{n_stimuli:,} stimuli x {n_responses:,} responses could need more than "
            f"{MAX_BYTES >> 30} GB. Pass the responses in parts."
        )

    prices = costs.prices
    dearest = 2 * prices.gap_open + prices.indel * (longest(said) + longest(heard))
    narrow = dearest < 2**31 and prices.substitution.itemsize <= 4
    units = np.empty((n_responses, n_stimuli), np.int32 if narrow else np.int64)
    partners = np.empty((n_responses, positions), np.int16)
    ids = by_length(heard)

    def run(block: slice) -> None:
        align_crossed(said, heard, ids[block], prices, units, partners.ravel() if trace else None)

    bundle_cells = LANES * len(said.codes) * len(heard.codes) // max(n_responses, 1)
    # The longest responses go first, so that the last blocks are short and the cores end together.
    map_blocks(run, spans(n_responses, LANES * (1 + BLOCK_CELLS // (1 + bundle_cells)))[::-1])
    coords = {role: pd.Index(strings, dtype=object) for role, strings in labels.items()}
    cost = xr.DataArray(costs.from_units(units).T, xr.Coordinates(coords), list(coords), "cost")
    cost.attrs["costs"] = costs.name
    return cost, said, partners
