"""The measures that a study's contrasts are about."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..core.crossed import Measured, Trials
from ..information.feature_classes import WHOLES
from ..information.pooled import Pooled

# The features whose gains are compared with each other.
RIVALS = ("place", "manner", "voicing")


@dataclass(frozen=True)
class Measure:
    """One measure, with the other versions of it that must agree before it gives a finding.

    Attributes
    ----------
    net
        The measure minus its level in random pairs.
    by_costs
        The measure under each cost preset.
    accuracy
        For information, the feature's accuracy corrected for chance. A wrong guess in place of no
        answer lowers information, and leaves this as it is.
    features
        For a feature gain, the two features.
    """

    name: str
    kind: str
    raw: Measured
    net: Measured | None = None
    by_costs: dict[str, Measured] = field(default_factory=dict)
    features: tuple[str, str] = ("", "")
    accuracy: Measured | None = None

    @property
    def versions(self) -> dict[str, Measured]:
        """Every version, by its name."""
        every = {"raw": self.raw, "net": self.net, "accuracy": self.accuracy} | self.by_costs
        return {name: version for name, version in every.items() if version}


def percent_correct(trials: Trials, unit: str, true: Mapping, random: Sequence[Mapping]) -> Measure:
    """A score of scored trials, given the same scores in each draw of `random` pairs."""

    def ratio(sets: Sequence[Mapping]) -> Measured:
        correct, total = (np.sum([s[x] for s in sets], axis=0) for x in (f"{unit}_correct", unit))
        return trials.ratio(100.0 * correct[:, None], 1.0 * total)

    raw = ratio([true])
    return Measure(
        f"percent_{unit}_correct", "score", raw, raw.minus(ratio(random)) if random else None
    )


def of_features(pooled: Pooled, first: int, second: int | None = None) -> Measured:
    """One feature's information, or its accuracy minus a `second` feature's.

    When hearing improves evenly, accuracy corrected for chance rises alike for every feature, and
    information does not.
    """
    if second is None:
        return pooled.information.only([first])
    return pooled.accuracy.only([first]).minus(pooled.accuracy.only([second]))


def feature_measures(
    names: list[str],
    true: Pooled,
    random: Pooled | None = None,
    by_costs: dict[str, Pooled] | None = None,
) -> list[Measure]:
    """Each feature's information, and the gains of some features against each other."""

    def measure(first: int, second: int | None = None) -> Measure:
        raw = of_features(true, first, second)
        net = raw.minus(of_features(random, first, second)) if random else None
        checks = {
            costs: of_features(each, first, second) for costs, each in (by_costs or {}).items()
        }
        if second is None:
            accuracy = true.accuracy.only([first]) if random else None
            return Measure(names[first], "information", raw, net, checks, accuracy=accuracy)
        pair = names[first], names[second]
        return Measure(" - ".join(pair), "feature gain", raw, net, checks, pair)

    rivals = [name for name in RIVALS if name in names]
    if len(rivals) < 2:
        rivals = [name for name in names if name not in WHOLES][:3]
    pairs = itertools.combinations(map(names.index, rivals), 2)
    return [*map(measure, range(len(names))), *itertools.starmap(measure, pairs)]
