"""A sentence study's confusions, as the learned channel or the comparator counts them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr

from ...lexicon import MisheardError
from ..alignment.comparison import Comparison
from ..alignment.presets import AUTO, CostsLike, load_costs
from ..alignment.sentence_pairs import Alignments
from ..channel.channel import Channel, fit_channel
from ..channel.evidence import Evidence, choose_preset
from ..channel.expected import PairCounts
from .transmission import Cases

COUNTINGS = ("learned", "aligned")
# Chance levels take draws of random pairs until they rest on about this many.
ENOUGH_PAIRS = 2_000


@dataclass(frozen=True)
class Counted:
    """The `counts` of a comparison's true pairs, and the `cases` of those and of random draws."""

    comparison: Comparison
    channel: Channel | None  # None where the comparator's alignments are counted
    true: PairCounts
    counts: xr.DataArray
    cases: list[Cases]
    by_chance: np.ndarray  # stimulus x response: where substitutions fall without any similarity
    evidence: Evidence | None = None  # for the costs, if the study chose its own

    @classmethod
    def of(
        cls,
        trials: xr.Dataset,
        costs: CostsLike,
        counts: str | None,
        seed: int,
        *,
        as_published: bool = False,
        client: Any = None,
    ) -> "Counted":
        """Fit the channel if anything needs it, settle the `costs`, align, and count."""
        counts = counts or ("aligned" if as_published else "learned")
        if counts not in COUNTINGS:
            raise MisheardError(f"counts must be {' or '.join(COUNTINGS)}, not {counts!r}.")
        language = trials.attrs.get("language")
        table, channel = load_costs(costs, language=language), None
        is_open = isinstance(costs, str) and costs == AUTO and not (as_published or language)
        evidence = None
        if counts == "learned" or is_open:
            channel = fit_channel(trials, symbols=table, client=client)
            if is_open:
                evidence = choose_preset(channel)
                table = load_costs(evidence.preset)
        comparison = Comparison.of(trials, table, seed, as_published)
        counted = cls.by(comparison, channel if counts == "learned" else None, client)
        return replace(counted, evidence=evidence)

    @classmethod
    def by(cls, comparison: Comparison, channel: Channel | None, client: Any = None) -> "Counted":
        """Count by the `channel` or, without one, by the alignments."""

        def count(aligned: Alignments) -> PairCounts:
            if channel is None:
                return PairCounts.aligned(aligned)
            return channel.pair_counts(aligned.pairs, client=client)

        design = comparison.design
        sets = [comparison.true, *comparison.random[: 1 + ENOUGH_PAIRS // len(design.cell)]]
        true, *random = counted = list(map(count, sets))
        cases = [
            Cases.of(c, s.pairs, comparison.kept(s)) for c, s in zip(counted, sets, strict=True)
        ]
        cells = np.where(comparison.kept(comparison.true), design.cell, -1)
        values = true.confusions(cells, design.shape[0] * design.shape[1])
        if channel is None:
            values = values.astype(np.int32)
            drawn = [draw.confusions(np.zeros(len(cells), int), 1)[0] for draw in random]
            by_chance = np.sum(drawn, axis=0) if drawn else np.ones(values.shape[1:])
        else:
            by_chance = channel.by_bias
        counts = comparison.labelled(values.reshape(design.shape + values.shape[1:]))
        return cls(comparison, channel, true, counts, cases, by_chance)
