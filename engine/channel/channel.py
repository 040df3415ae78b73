"""The learned channel: Equation 1 of Iverson (2002) inside the sequence comparator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets.study.counts import Source, resolve_labels, with_phonemes
from ...datasets.study.design import along_trial
from ...lexicon import SYMBOLS, MisheardError
from ...lexicon.inventory import INDEL
from ..alignment.alignment import MAX_BYTES
from ..alignment.costs import Costs
from ..alignment.encoding import as_list, by_length, encode, lengths
from ..alignment.sentence_pairs import Pairs
from ..core.parallel import map_blocks, spans
from ..kernels.real_lanes import WIDTH
from .estimation import Expected, estimate
from .expected import PairCounts, expected_counts
from .inventory import Inventory, symbols_of
from .passes import BLOCK_CELLS, STATES, Parameters, log_ratios
from .pieces import PLACES, Pieces


@dataclass(frozen=True, repr=False, eq=False)
class Channel:
    """How a study's responses were made from its stimuli, as `fit_channel` estimates it.

    Each stimulus phoneme in turn is *clear* (copied), *blurred* (answered by Equation 1) or *lost*.
    Between them, phonemes are *guessed* from the response bias alone. So are some
    whole responses.

    Examples
    --------
    >>> from misheard import datasets
    >>> rows = pd.DataFrame({"stimulus": ["pat my dog"] * 9, "response": ["bat my dog"] * 9})
    >>> channel = fit_channel(datasets.read_trials(rows))
    >>> channel
    <Channel: 45 symbols>
    >>> channel.log_likelihood(["p@t", "k@t"], ["b@t"]).idxmax("stimulus").item()
    'p@t'
    """

    inventory: Inventory
    parameters: Parameters
    expected: Expected
    # False where the responses owe nothing to the stimuli, so that there was nothing to learn.
    learned: bool

    def __repr__(self) -> str:
        return f"<Channel: {len(self.symbols)} symbols>"

    @property
    def symbols(self) -> tuple[str, ...]:
        """The phonemes, in the order of their codes."""
        return self.inventory.costs.symbols

    @property
    def similarity(self) -> xr.DataArray:
        """Stimulus x response: Equation 1's similarities, which are symmetric and from 0 to 1."""
        labels = {"stimulus": list(self.symbols), "response": list(self.symbols)}
        return xr.DataArray(self.parameters.similarity.copy(), labels, list(labels), "similarity")

    @property
    def transitions(self) -> xr.DataArray:
        """Place x state x next state. A trial starts as lost, and ends by a move to lost."""
        labels = {"place": list(PLACES), "state": list(STATES), "next_state": list(STATES)}
        return xr.DataArray(self.parameters.moves.copy(), labels, list(labels), "transitions")

    @property
    def by_bias(self) -> np.ndarray:
        """Stimulus code x response code: where substitutions would go at even similarities."""
        bias, confusable = self.parameters.bias.bigram, self.inventory.confusable
        contexts = (self.expected.after + 1e-6) * self.parameters.model.scale[:-1]
        return np.pad(contexts @ bias * confusable, (0, 1))

    def log_likelihood(
        self, stimuli: Iterable[str], responses: Iterable[str], *, client: Any = None
    ) -> xr.DataArray:
        """The natural logarithm of P(response | stimulus), as stimulus x response.

        Parameters
        ----------
        stimuli, responses
            Phoneme strings in the channel's symbols, with ``#`` between the stimuli's words.
        client
            A Dask client, to use in place of this machine's cores.
        """
        labels = {"stimulus": as_list(stimuli), "response": as_list(responses)}
        costs = self.inventory.costs
        said, heard = (encode(strings, costs, role) for role, strings in labels.items())
        shape = len(labels["stimulus"]), len(labels["response"])
        if 24 * shape[0] * shape[1] > MAX_BYTES:
            raise MisheardError(
                f"{shape[0]:,} stimuli x {shape[1]:,} responses could need more than "
                f"{MAX_BYTES >> 30} GB. Pass the responses in parts."
            )
        pairs = Pairs(costs, said, heard, by_length(said), by_length(heard))
        cells = (lengths(said).sum() + shape[0]) * (lengths(heard).sum() + shape[1])
        at_once = WIDTH * (1 + BLOCK_CELLS * shape[0] * shape[1] // (WIDTH * int(cells) + 1))
        blocks = spans(shape[0] * shape[1], at_once)
        found = map_blocks(partial(_crossed, self.parameters, pairs), blocks, client=client)

        values = np.empty(shape)
        values[np.ix_(pairs.stimulus, pairs.response)] = np.concatenate([[], *found]).reshape(shape)
        values += self.parameters.bias.log_chance(heard)
        coords = {role: pd.Index(strings, dtype=object) for role, strings in labels.items()}
        return xr.DataArray(values, xr.Coordinates(coords), list(coords), "log_likelihood")

    def counts(self, trials: xr.Dataset, *, client: Any = None) -> xr.DataArray:
        """Stimulus x response: the trials' expected confusions, where ``-`` is no phoneme."""
        pairs = Pairs.of(trials, self.inventory.costs)
        values = self.pair_counts(pairs, client=client).confusions(0 * pairs.stimulus, 1)[0]
        labels = {role: [*self.symbols, INDEL] for role in ("stimulus", "response")}
        counts = Source.ALIGNMENTS.mark(xr.DataArray(values, labels, list(labels), "counts"))
        if set(self.symbols) == set(SYMBOLS):
            return with_phonemes(counts, {symbol: symbol for symbol in SYMBOLS})
        return resolve_labels(counts)

    def pair_counts(self, pairs: Pairs, *, client: Any = None) -> PairCounts:
        """The expected counts of any pairs that are coded with the channel's symbols."""
        if pairs.costs.symbols != self.symbols:
            raise MisheardError("The channel was fitted to other symbols than these costs have.")
        return expected_counts(self.parameters, pairs, self.inventory.costs, client)


def fit_channel(
    trials: xr.Dataset,
    *,
    symbols: Sequence[str] | Costs | None = None,
    vowels: Iterable[str] | None = None,
    client: Any = None,
) -> Channel:
    """Learn a study's confusions from its own trials, with no cost table.

    The model is a pair hidden Markov model whose substitutions follow Equation 1 of Iverson (2002).
    The result does not depend on the threads or the cluster.

    Parameters
    ----------
    trials
        From `datasets.read_trials`.
    symbols
        The phonemes, or a cost table that has them. By default, those that the trials were read
        with.
    vowels
        Which symbols are vowels, and so never taken for consonants. DECtalk's are known. Of other
        symbols, any two may be confused by default.
    client
        A Dask client, to use in place of this machine's cores.

    Examples
    --------
    >>> from misheard import datasets
    >>> rows = pd.DataFrame({"stimulus": ["pat my dog"] * 9, "response": ["bat my dog"] * 9})
    >>> similarity = fit_channel(datasets.read_trials(rows)).similarity
    >>> similarity.sel(stimulus="p").drop_sel(response="p").idxmax().item()
    'b'
    """
    trials = along_trial(trials)
    inventory = Inventory.of(symbols_of(trials) if symbols is None else symbols, vowels)
    return fit_pairs(Pairs.of(trials, inventory.costs), inventory, client)


def fit_pairs(pairs: Pairs, inventory: Inventory, client: Any = None) -> Channel:
    """As `fit_channel`, for pairs that are already encoded with the inventory's symbols."""
    if not len(pairs.stimulus):
        raise MisheardError("There are no trials to analyse.")
    return Channel(inventory, *estimate(pairs, inventory, client))


def _crossed(parameters: Parameters, pairs: Pairs, block: slice) -> np.ndarray:
    """The log ratios of a run of the pairs' stimuli x responses."""
    row, column = np.divmod(np.arange(block.start, block.stop), len(pairs.response))
    stimulus, response = pairs.stimulus[row], pairs.response[column]
    pieces = Pieces.whole(Pairs(pairs.costs, pairs.stimuli, pairs.responses, stimulus, response))
    return log_ratios(parameters, pieces)
