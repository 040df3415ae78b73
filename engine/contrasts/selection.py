"""Which subjects and conditions a contrast compares."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from ... import datasets
from ...datasets.files.input_table import listed
from ...datasets.study.levels import in_level_order
from ...lexicon import MisheardError
from ..core.differences import Samples
from ..core.means import mean

# Biases that depend on the number of trials cancel between counts within this ratio.
MAX_COUNT_RATIO = 1.05


@dataclass(frozen=True)
class Question:
    """Does level `first` of a `factor` differ from `second`, `within` some levels of others?

    With a `gain`, which is a question about another factor, do the levels differ in its answer?
    With a `trend`, which is each condition's number, how much does a step of one change the score?
    """

    factor: str
    first: str
    second: str
    within: Mapping[str, str] = field(default_factory=dict)
    gain: "Question | None" = None
    trend: np.ndarray | None = None

    @property
    def scope(self) -> str:
        """`within` or `gain` in words."""
        if self.trend is not None:
            return "trend"
        if self.gain:
            return f"gain of {self.gain.first} over {self.gain.second}"
        return ", ".join(f"{factor} = {level}" for factor, level in self.within.items())


@dataclass(frozen=True)
class Layout:
    """Each factor's level, as text, in each of the `conditions` and for each of the `subjects`."""

    conditions: dict[str, np.ndarray]
    subjects: dict[str, np.ndarray]
    shape: tuple[int, int]
    names: np.ndarray  # of the subjects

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
        return cls(
            conditions,
            subjects,
            (data.sizes["subject"], data.sizes["condition"]),
            data["subject"].values,
        )

    @property
    def levels(self) -> dict[str, list[str]]:
        """Each factor's levels, in order. The subjects' group is the last factor."""
        factors = self.conditions | self.subjects
        return {name: in_level_order(x.astype(object))[1].tolist() for name, x in factors.items()}

    @property
    def group_codes(self) -> np.ndarray:
        """The number of each subject's group, which is 0 for all where there are no groups."""
        labels = next(iter(self.subjects.values()), np.zeros(self.shape[0]))
        return np.unique(labels, return_inverse=True)[1]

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

    def samples(self, question: Question, values: np.ndarray) -> Samples:
        """Each subject's mean at the two levels, from subject x condition x measure `values`.

        Means are over the strata: the combinations of other factors that both levels have. The
        contrast is paired, and leaves out subjects who lack a level, unless more subjects have
        each level alone than both. Then it compares those, and leaves out the others.
        """
        if question.trend is not None:
            return self._slopes(question.factor, question.trend, values)
        parts = [self._parts(question, level) for level in (question.first, question.second)]
        strata = [stratum for stratum in parts[0] if stratum in parts[1]]
        signs = np.array([1, -1] if question.gain else [1])
        # Level x stratum x the one condition, or the two of a gain.
        at = np.array([[own[s] for s in strata] for own in parts], int).reshape(2, -1, len(signs))
        first, second = (
            np.where(on[:, None, None], np.einsum("skgm,g->skm", values[:, k], signs), np.nan)
            for on, k in zip(self._members(question), at, strict=True)
        )
        both = np.isfinite(first + second)
        in_both, in_first, in_second = (
            x.any((1, 2)) for x in (both, *np.isfinite([first, second]))
        )
        alone = np.array([in_first & ~in_second, in_second & ~in_first])
        paired = question.factor in self.conditions and in_both.sum() >= min(map(np.sum, alone))
        kept = (both, both) if paired else [own[:, None, None] for own in alone]
        first, second = np.where(kept[0], first, np.nan), np.where(kept[1], second, np.nan)

        weights = np.zeros(self.shape)
        for sign, side, conditions in zip([1, -1], (first, second), at, strict=True):
            used = np.isfinite(side).any(axis=2)
            share = used / used.sum(axis=1, keepdims=True).clip(1)
            weights[:, conditions] += sign * share[..., None] * signs
        # Subjects may have met different strata, so each stratum's own level is taken out.
        middle = (mean(first) + mean(second)) / 2
        shift = 0 if paired else mean(middle) - middle
        return Samples(mean(first + shift, 1), mean(second + shift, 1), bool(paired), weights)

    def level_codes(self, question: Question) -> np.ndarray:
        """Number the conditions by their levels of the factors that the question is about."""
        asked = [question.factor, *([question.gain.factor] if question.gain else [])]
        columns = [self.conditions.get(name, np.full(self.shape[1], "")) for name in asked]
        return np.unique(columns, axis=1, return_inverse=True)[1].ravel()

    def is_even(self, question: Question, counts: np.ndarray) -> bool:
        """Whether the levels rest on about as many trials; `counts` is subject x condition."""
        counts = np.where(counts > 0, counts, np.nan).reshape(*self.shape, -1)
        samples = self.samples(question.gain or question, counts)
        ratio = mean(samples.first) / mean(samples.second)
        return not (np.maximum(ratio, 1 / ratio) > MAX_COUNT_RATIO).any()

    def _slopes(self, factor: str, numbers: np.ndarray, values: np.ndarray) -> Samples:
        """Each subject's least-squares slope, at constant levels of the other factors."""
        others = [levels for name, levels in self.conditions.items() if name != factor]
        stratum = np.unique([np.full(len(numbers), ""), *others], axis=1, return_inverse=True)[
            1
        ].ravel()
        steps = np.where(np.isfinite(values).any(axis=2), numbers, np.nan)
        for number in range(stratum.max() + 1):
            steps[:, stratum == number] -= mean(steps[:, stratum == number], axis=1)[:, None]
        squares = np.nansum(steps**2, axis=1, keepdims=True)
        weights = np.nan_to_num(steps) / np.where(squares > 0, squares, np.inf)
        terms = np.where(weights[..., None] != 0, weights[..., None] * values, 0)
        slopes = np.where(squares > 0, terms.sum(axis=1), np.nan)
        return Samples(slopes, 0 * slopes, True, weights)

    def _members(self, question: Question) -> np.ndarray:
        """Level x subject: whether the subject's group lets them be at that level."""
        on = np.ones((2, self.shape[0]), bool)
        for own, level in zip(on, [question.first, question.second], strict=True):
            for name, wanted in {**question.within, question.factor: level}.items():
                own &= self.subjects[name] == wanted if name in self.subjects else True
        return on

    def _parts(self, question: Question, level: str) -> dict[tuple, list[int]]:
        """For each stratum that one level has: its condition or, for a gain, its two."""
        fixed, gain = {**question.within, question.factor: level}, question.gain
        ends = [{gain.factor: gain.first}, {gain.factor: gain.second}] if gain else [{}]
        places = []
        for wanted in (fixed | end for end in ends):
            on = np.ones(self.shape[1], bool)
            for name in wanted.keys() & self.conditions.keys():
                on &= self.conditions[name] == wanted[name]
            others = [levels for name, levels in self.conditions.items() if name not in wanted]
            places.append({tuple(levels[k] for levels in others): k for k in np.flatnonzero(on)})
        shared = [stratum for stratum in places[0] if stratum in places[-1]]
        return {stratum: [place[stratum] for place in places] for stratum in shared}
