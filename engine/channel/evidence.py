"""Whether a study's confusions are those of lipreaders or of listeners."""

from dataclasses import dataclass

import numpy as np

from .channel import Channel
from .estimation import opportunities, prior_means
from .inventory import GUIDES

# The log-likelihood by which a preset must lead: odds of about 20 to 1.
ENOUGH = 3.0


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
        For each preset, how much better it predicts the consonants' confusions than even costs do,
        as a log-likelihood. It is empty for symbols that the presets lack.
    """

    preset: str
    decisive: bool
    support: dict[str, float]


def choose_preset(channel: Channel) -> Evidence:
    """Weigh ``visual`` against ``auditory``, as ``--costs auto`` does."""
    guides, expected = channel.inventory.guides, channel.expected
    # The two presets differ in their consonants; near vowels both look and sound alike.
    consonant = ~channel.inventory.is_vowel
    upper = np.triu(channel.inventory.confusable & consonant & consonant[:, None])
    if not set(GUIDES) <= set(guides) or not upper.any():
        return Evidence("visual", False, {})
    seen = (expected.blurred + expected.blurred.T)[upper]
    chances = opportunities(channel.parameters, expected)[upper]

    def fit(*names: str) -> tuple[np.ndarray, float]:
        distances = np.reshape([guides[name][upper] for name in names], (len(names), len(seen)))
        return prior_means(seen, chances, distances)[1:]

    even, support = fit()[1], {}
    for name in GUIDES:
        slopes, likelihood = fit(name)
        support[name] = float(max(likelihood - even, 0)) if slopes[0] < 0 else 0.0
    lead = support["auditory"] - support["visual"]
    return Evidence("auditory" if lead > ENOUGH else "visual", abs(lead) > ENOUGH, support)
