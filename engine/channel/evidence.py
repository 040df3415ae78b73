"""Whether a study's confusions are those of lipreaders or of listeners."""

from dataclasses import dataclass

import numpy as np

from .channel import Channel
from .estimation import opportunities, prior_means
from .inventory import GUIDES

# The log-likelihood by which a preset must lead: odds of about 150 to 1.
ENOUGH = 5.0


@dataclass(frozen=True)
class Evidence:
    """The preset that a channel supports.

    Attributes
    ----------
    preset
        ``"auditory"`` if that leads by enough, and otherwise ``"visual"``.
    decisive
        Whether either leads by enough. If not, ``"visual"`` is only the default.
    support
        For each preset, how much better it predicts the confusions than even costs do, as a
        log-likelihood. It is empty for symbols that the presets lack.
    """

    preset: str
    decisive: bool
    support: dict[str, float]


def choose_preset(channel: Channel) -> Evidence:
    """Weigh ``visual`` against ``auditory``, as ``--costs auto`` does."""
    guides, expected = channel.inventory.guides, channel.expected
    if not set(GUIDES) <= set(guides):
        return Evidence("visual", False, {})
    upper = np.triu(channel.inventory.confusable)
    seen = (expected.blurred + expected.blurred.T)[upper]
    chances = opportunities(channel.parameters, expected)[upper]

    def fit(*names: str) -> tuple[np.ndarray, float]:
        return prior_means(seen, chances, np.array([guides[name][upper] for name in names]))[1:]

    even, support = fit("vowel")[1], {}
    for name in GUIDES:
        slopes, likelihood = fit(name, "vowel")
        support[name] = float(max(likelihood - even, 0)) if slopes[0] < 0 else 0.0
    lead = support["auditory"] - support["visual"]
    return Evidence("auditory" if lead > ENOUGH else "visual", abs(lead) > ENOUGH, support)
