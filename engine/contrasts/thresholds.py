"""Where each subject's and each group's curve reaches 50%, and how conditions shift it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import xarray as xr

from ..core.crossed import Measured, Trials
from ..core.differences import Estimate, Samples
from ..core.means import mean
from .default_contrasts import main_questions
from .main_contrasts import Contrasts, Rows
from .measures import Measure
from .numeric_factors import NumericFactor
from .psychometric import Curves, Observations, crossing, fit_curves, predicted
from .selection import Layout

# Where a curve is stored for drawing, on the scale that runs from -1 to 1 over the levels tested.
POINTS = np.linspace(-1, 1, 25)
# A subject whose curve lies beyond the levels counts in a mean as no farther out than this.
FARTHEST = 2.0
# Curves that do not both cross 50% are compared this far inside the scores that both reach.
MARGIN = 0.02


@dataclass(frozen=True)
class Thresholds:
    """A curve for each subject at each combination of the other factors.

    The `layout` and the `trials` have those combinations as their conditions. Scores are measured
    from a `zero`, which is not 0 where guessing is to count for nothing.
    """

    factor: NumericFactor
    layout: Layout
    trials: Trials
    curves: Curves
    tested: np.ndarray  # curve x its lowest and highest level, from -1 to 1
    zero: float

    @classmethod
    def fit(
        cls,
        layout: Layout,
        trials: Trials,
        factor: NumericFactor,
        correct: np.ndarray,
        size: np.ndarray,
        floor: float,
        zero: float = 0,
    ) -> "Thresholds":
        """Fit trials with `correct` of `size` right, at the `factor`'s value for each trial."""
        others = {name: x for name, x in layout.conditions.items() if name != factor.name}
        keys = pd.Series(list(zip(*others.values(), strict=True)) or [()] * layout.shape[1])
        combination = pd.factorize(keys)[0]
        first = np.unique(combination, return_index=True)[1]
        shape = layout.shape[0], len(first)
        layout = replace(
            layout, conditions={name: x[first] for name, x in others.items()}, shape=shape
        )
        trials = replace(trials, condition=combination[trials.condition], shape=shape)

        low, high = np.nanmin(factor.values), np.nanmax(factor.values)
        level = np.nan_to_num((2 * factor.values - low - high) / (high - low))
        used = np.isfinite(factor.values) & (size * trials.copies > 0)
        ends = pd.Series(level[used]).groupby(trials.cell[used]).agg(["min", "max"])
        tested = ends.reindex(range(shape[0] * shape[1])).to_numpy(float, copy=True)
        tested[tested[:, 0] == tested[:, 1]] = np.nan
        used &= np.isfinite(tested[trials.cell, 0])
        seen = Observations(trials.cell, level, correct * used, size * used, trials.copies)
        peers = (layout.group_codes[:, None] * shape[1] + np.arange(shape[1])).ravel()
        return cls(factor, layout, trials, fit_curves(seen, peers, floor), tested, zero)

    def table(self, *, sized: bool = True) -> xr.Dataset:
        """The rows of ``thresholds.csv``: the groups', and then the subjects'."""
        n_conditions = self.layout.shape[1]
        values, gradient = self.curves.at(self._raw(0.5))
        error = np.sqrt(np.einsum("cmi,cij,cmj->cm", gradient, self.curves.covariance, gradient))
        # A threshold's error is inversely proportional to the slope, and only as sure as that is.
        doubt = np.nan_to_num(2 * (error[:, 1:] / values[:, 1:]) ** 2).clip(max=0.5) * [1, 0]
        own = Estimate(values, error, 1 / (1 / self.curves.df + doubt) * (1 if sized else np.nan))
        measured, cells = self._measured(0.5), np.flatnonzero(np.isfinite(self.tested[:, 0]))
        parts = [self._group_row(members, measured, own) for members in self._peers]
        estimates = [np.array(x).reshape(-1, 2) for x in zip(*parts, strict=True)]
        estimate = Estimate(*(np.r_[x, y[cells]] for x, y in zip(estimates, own, strict=True)))
        parameters = np.r_[self._typical, self.curves.parameters[cells]]
        ends = np.r_[self._group_ends, self.tested[cells]]

        scores = predicted(parameters[:, None], ends)[0]
        (low, high), half = estimate.interval(), self._raw(0.5)
        reasons = {
            "above 50% at every level tested": scores.min(axis=1) > half,
            "below 50% at every level tested": scores.max(axis=1) < half,
            "too flat for a threshold": low[:, 1] * high[:, 1] <= 0,
        }
        status = np.select(list(reasons.values()), list(reasons), "ok").astype(object)
        columns = {"status": status}
        for end, x in {"": estimate.value, "_low": low, "_high": high}.items():
            x = np.where(status[:, None] == "ok", x, np.nan)
            columns[f"threshold{end}"] = self._level(x[:, 0])
            columns[f"slope{end}"] = 100 * x[:, 1] / self._reach / (1 - self.zero)
        columns["subjects"] = np.r_[
            [len(members) for members in self._peers], np.ones(len(cells), int)
        ]

        subject, condition = np.divmod(
            np.r_[[members[0] for members in self._peers], cells], n_conditions
        )
        is_group = np.arange(len(subject)) < len(self._peers)
        labels = {"subject": self.layout.names[subject].astype(object)}
        labels["subject"][is_group] = None
        labels |= {name: x[subject] for name, x in self.layout.subjects.items()}
        labels |= {name: x[condition] for name, x in self.layout.conditions.items()}
        fitted = predicted(parameters[:, None], POINTS)[0]
        fitted[(ends[:, :1] - 1e-9 > POINTS) | (ends[:, 1:] + 1e-9 < POINTS)] = np.nan
        variables: dict[str, tuple] = {
            name: ("row", x) for name, x in (columns | {"is_group": is_group}).items()
        }
        variables["input"] = ("row", "input_column"), np.array(list(labels.values()), object).T
        variables["fitted"] = ("row", "level"), 100 * (fitted - self.zero) / (1 - self.zero)
        coords = {"input_column": np.array(list(labels), object), "level": self._level(POINTS)}
        return xr.Dataset(variables, coords, {"factor": self.factor.name, "unit": self.factor.unit})

    def shifts(self) -> list[Rows]:
        """Rows for ``contrasts.csv``: how far apart the curves of two conditions or groups lie."""
        contrasts, rows = Contrasts(self.layout, self.trials), []
        reached = np.sort(predicted(self._typical[:, None], self._group_ends)[0])
        present = np.where(np.isfinite(self.tested[:, 0]), 1.0, np.nan).reshape(
            *self.layout.shape, 1
        )
        for question in main_questions(self.layout)[0]:
            weights = self.layout.samples(question, present).weights.ravel()
            involved = [k for k, members in enumerate(self._peers) if weights[members].any()]
            lowest, highest = (
                reached[involved, 0].max(initial=0),
                reached[involved, 1].min(initial=1),
            )
            score = 0.5
            if not lowest <= score <= highest:
                score = round(float(np.clip(score, lowest + MARGIN, highest - MARGIN)), 2)
            rising = np.asarray(self._typical[involved, 1] > 0)
            if involved and lowest <= score <= highest and rising.all() == rising.any():
                values, residuals = self._measured(score).only([0])
                measured = Measured(self._level(values), residuals * self._reach)
                [found] = contrasts.rows([question], [Measure("threshold", "threshold", measured)])
                extra = {"at_percent": 100 * score, "rising": bool(rising[0])}
                rows.append(found | {k: np.full(len(found["kind"]), x) for k, x in extra.items()})
        return rows

    def _group_row(self, members: np.ndarray, measured: Measured, own: Estimate) -> Estimate:
        if len(members) == 1:
            return Estimate(*(x[members[0]] for x in own))
        weights = np.zeros(self.layout.shape)
        weights.flat[members] = 1
        at_level = measured.values[:, members[0] % weights.shape[1]]
        values = np.where(weights.max(axis=1, keepdims=True) > 0, at_level, np.nan)
        samples = Samples(values, 0 * values, True, weights)
        return samples.crossed(self.trials, measured.residuals, np.zeros(len(values), int))

    def _measured(self, score: float) -> Measured:
        """Each curve's level and slope at a score."""
        values, gradient = self.curves.at(self._raw(score))
        gradient[abs(values[:, 0]) > FARTHEST, 0] = 0
        values[:, 0] = values[:, 0].clip(-FARTHEST, FARTHEST)
        values[np.isnan(self.tested[:, 0])] = np.nan
        residuals = np.einsum("tmi,ti->tm", gradient[self.trials.cell], self.curves.influence)
        return Measured(values.reshape(*self.layout.shape, 2), np.nan_to_num(residuals))

    @cached_property
    def _peers(self) -> list[np.ndarray]:
        """The curves of each group in each condition."""
        cells = np.arange(len(self.tested)).reshape(self.layout.shape)
        group, fitted = self.layout.group_codes, np.isfinite(self.tested[:, 0])
        every = (column for g in range(group.max() + 1) for column in cells[group == g].T)
        return [members[fitted[members]] for members in every if fitted[members].any()]

    @cached_property
    def _typical(self) -> np.ndarray:
        """Each group's curve: the mean shape, through the mean of its subjects' thresholds."""
        typical = np.array(
            [self.curves.parameters[members].mean(axis=0) for members in self._peers]
        )
        levels = self._measured(0.5).values.reshape(-1, 2)[:, 0]
        wanted = np.array([mean(levels[members]) for members in self._peers])
        shift = np.nan_to_num(crossing(typical, self._raw(0.5))[0] - wanted)
        typical[:, 0] += typical[:, 1] * shift
        return typical

    @cached_property
    def _group_ends(self) -> np.ndarray:
        return np.array([(self.tested[k, 0].min(), self.tested[k, 1].max()) for k in self._peers])

    @cached_property
    def _reach(self) -> float:
        return (np.nanmax(self.factor.values) - np.nanmin(self.factor.values)) / 2

    def _level(self, scaled: np.ndarray) -> np.ndarray:
        return np.nanmin(self.factor.values) + (scaled + 1) * self._reach

    def _raw(self, score: float) -> float:
        return self.zero + (1 - self.zero) * score
