"""The study's record of its channel."""

import numpy as np
import xarray as xr

from ...datasets import Design
from .channel import Channel
from .evidence import choose_preset
from .expected import PairCounts
from .passes import STATES


def channel_group(channel: Channel, counts: PairCounts, design: Design) -> xr.Dataset:
    """The group ``channel``. `counts` are the channel's, of the true pairs in the trials' order."""
    assert counts.states is not None

    def by_cell(values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(design.cell, values, np.prod(design.shape)).reshape(design.shape)

    clear, blurred, lost, guessed = map(by_cell, counts.states.T)
    said, heard = clear + blurred + lost, clear + blurred + guessed
    shares = {"trials": by_cell()}
    for state, part, whole in zip(
        STATES, (clear, blurred, lost, guessed), (said, said, said, heard), strict=True
    ):
        shares[state] = part / np.where(whole > 0.5, whole, np.nan)
    evidence = choose_preset(channel)
    group = xr.Dataset(
        {name: (("subject", "condition"), values) for name, values in shares.items()},
        design.coords,
        {"supported": evidence.preset if evidence.decisive else ""},
    )
    group["similarity"] = channel.similarity.rename(
        stimulus="stimulus_symbol", response="response_symbol"
    )
    group["transitions"] = channel.transitions
    group["unrelated"] = channel.parameters.unrelated
    group["learned"] = channel.learned
    if evidence.support:
        support = evidence.support
        group["support"] = xr.DataArray(list(support.values()), {"preset": list(support)})
    return group
