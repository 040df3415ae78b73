"""Which subjects and conditions stand on each side of a contrast."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from ... import datasets
from ...datasets.files.input_table import listed
from ...datasets.study.design import in_natural_order
from ...lexicon import MisheardError
from ..core.differences import Samples, mean

# Information in whole stimuli keeps some bias after correction. That cancels only between sides
# whose counts are within this ratio.
MAX_COUNT_RATIO = 1.05


@dataclass(frozen=True)
class Question:
    """Does level `first` of a `factor` differ from `second`, `within` some levels of others?

    With a `gain`, which is a question about conditions, do two groups differ in its answer?
    """

    factor: str
    first: str
    second: str
    within: Mapping[str, str] = field(default_factory=dict)
    gain: "Question | None" = None

    @property
    def scope(self) -> str:
        """`within` or `gain` in words."""
        if self.gain:
            return f"gain of {self.gain.first} over {self.gain.second}"
        return ", ".join(f"{factor} = {level}" for factor, level in self.within.items())


@dataclass(frozen=True)
class Layout:
    """Each factor's level, as text, in each of the `conditions` and for each of the `subjects`."""

    conditions: dict[str, np.ndarray]
    subjects: dict[str, np.ndarray]
    shape: tuple[int, int]

    @classmethod
    def of(cls, data: xr.DataArray | xr.Dataset) -> "Layout":
        """The factors of anything labelled by subject and condition."""
        crossed = {name: x.astype(str) for name, x in datasets.factors(data).items() if x.ndim}
        conditions, subjects = crossed or {"condition": data["condition"].values.astype(str)}, {}
        if "group" in data.coords and data["group"].ndim:
            name = data["group"].attrs.get("column", "group")
            subjects[f"{name}_group" if name in conditions else name] = data["group"].values.astype(
                str
            )
        return cls(conditions, subjects, (data.sizes["subject"], data.sizes["condition"]))

    @property
    def levels(self) -> dict[str, list[str]]:
        """Each factor's levels, in natural order. The subjects' group is the last factor."""
        factors = self.conditions | self.subjects
        return {name: in_natural_order(x.astype(object))[1].tolist() for name, x in factors.items()}

    def question(self, first: Any, second: Any, by: str | None, within: Mapping) -> Question:
        """Check a user's question, and find its factor if that is not named."""
        levels, first, second = self.levels, str(first), str(second)
        known = "; ".join(f"{name} has {listed(own, 12)}" for name, own in levels.items())
        fitting = [x for x in levels if {first, second} <= set(levels[x]) and by in (None, x)]
        if not fitting or first == second:
            factor = repr(by) if by else "one factor"
            raise MisheardError(
                f"{first!r} and {second!r} are not two levels of {factor}: {known}."
            )
        if len(fitting) > 1:
            raise MisheardError(
                f"{first!r} and {second!r} are levels of {' and '.join(fitting)}. Choose with by=."
            )
        for name, level in within.items():
            if name == fitting[0] or str(level) not in levels.get(name, ()):
                raise MisheardError(
                    f"within has {name}={level!r}, which is not a level of another factor: {known}."
                )
        return Question(fitting[0], first, second, {k: str(v) for k, v in within.items()})

    def cells(self, question: Question) -> np.ndarray:
        """Side x subject x condition: whether that is on the side."""
        on = np.ones((2, *self.shape), bool)
        for side, level in zip(on, [question.first, question.second], strict=True):
            for name, wanted in {**question.within, question.factor: level}.items():
                has = (
                    self.subjects[name][:, None] if name in self.subjects else self.conditions[name]
                )
                side &= has == wanted
        return on

    def sides(self, question: Question, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each side's subject x stratum x measure, from subject x condition x measure.

        A stratum is a combination of the other factors' levels that occurs on both sides.
        """
        others = [levels for name, levels in self.conditions.items() if name != question.factor]
        cells = self.cells(question)
        places = [
            {tuple(levels[k] for levels in others): k for k in np.flatnonzero(on.any(axis=0))}
            for on in cells
        ]
        strata = [stratum for stratum in places[0] if stratum in places[1]]
        sides = []
        for on, place in zip(cells, places, strict=True):
            conditions = [place[stratum] for stratum in strata]
            sides.append(np.where(on[:, conditions, None], values[:, conditions], np.nan))
        return sides[0], sides[1]

    def samples(self, question: Question, values: np.ndarray) -> Samples:
        """One value for each subject on each side: the mean over the strata.

        The contrast is paired, and leaves out subjects who lack a side, unless more subjects are
        on each side alone than on both. Then it compares those, and leaves out the others.
        """
        if question.gain:
            gains = mean(np.subtract(*self.sides(question.gain, values)), axis=1)
            between = Question(question.factor, question.first, question.second)
            return Layout({}, self.subjects, (len(gains), 1)).samples(between, gains[:, None])
        first, second = self.sides(question, values)
        both = np.isfinite(first + second)
        paired, in_first, in_second = (x.any((1, 2)) for x in (both, *np.isfinite([first, second])))
        alone = in_first & ~in_second, in_second & ~in_first
        if question.factor in self.conditions and paired.sum() >= min(map(np.sum, alone)):
            first, second = (mean(np.where(both, x, np.nan)[paired], 1) for x in (first, second))
            return Samples(first, second, paired=True)
        first, second = first[alone[0]], second[alone[1]]
        # Subjects may have met different strata, so each stratum's own level is taken out.
        middle = (mean(first) + mean(second)) / 2
        shift = mean(middle) - middle
        return Samples(mean(first + shift, axis=1), mean(second + shift, axis=1), paired=False)

    def is_even(self, question: Question, counts: np.ndarray) -> bool:
        """Whether the sides rest on about as many trials; `counts` is subject x condition."""
        counts = np.where(counts > 0, counts, np.nan).reshape(*self.shape, -1)
        samples = self.samples(question.gain or question, counts)
        ratio = mean(samples.first) / mean(samples.second)
        return not (np.maximum(ratio, 1 / ratio) > MAX_COUNT_RATIO).any()
