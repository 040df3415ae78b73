"""Means over subjects, and differences between them, with Student's interval and test."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .crossed import Trials
from .means import mean

# A difference or a standard error below this is rounding error.
TINY = 1e-9
# Without any spread, a difference is certain only if so many cases show it: 2 / 2**6 < .05.
FEWEST_ALIKE = 6
FEWEST_DF = 4


def t_quantile(df: np.ndarray) -> np.ndarray:
    """How many standard errors a 95% interval reaches. NaN without degrees of freedom."""
    from scipy.special import stdtrit

    distinct, where = np.unique(df, return_inverse=True)
    return stdtrit(np.where(distinct > 0, distinct, np.nan), 0.975)[where].reshape(np.shape(df))


class Estimate(NamedTuple):
    """A value for each measure. The interval and the p-value rest on the same t, and so agree."""

    value: np.ndarray
    error: np.ndarray
    df: np.ndarray

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """The ends of the 95% interval."""
        reach = t_quantile(self.df) * self.error
        return self.value - reach, self.value + reach

    def p_value(self) -> np.ndarray:
        """Two-sided, against zero."""
        from scipy.special import stdtr

        size = np.where(abs(self.value) < TINY, 0, abs(self.value))
        return 2 * stdtr(self.df, -size / np.maximum(self.error, TINY**2))


@dataclass(frozen=True)
class Samples:
    """What is compared: subject x measure values, with NaN where a subject is left out.

    `weights` is subject x condition: each cell's part in its subject's `first` minus `second`.
    """

    first: np.ndarray
    second: np.ndarray
    paired: bool
    weights: np.ndarray

    @property
    def groups(self) -> list[np.ndarray]:
        """The independent sets of values whose means make up the difference."""
        return [self.first - self.second] if self.paired else [self.first, -self.second]

    @property
    def is_one_subject(self) -> bool:
        """Whether one subject is compared with themself."""
        return self.paired and np.count_nonzero(self.weights.any(axis=1)) == 1

    def described(self) -> dict[str, np.ndarray]:
        """Each measure's two means, and the numbers of subjects behind them."""
        return {
            "paired": np.full(self.first.shape[1], self.paired),
            "subjects_first": np.isfinite(self.first).sum(axis=0),
            "subjects_second": np.isfinite(self.second).sum(axis=0),
            "mean_first": mean(self.first),
            "mean_second": mean(self.second),
        }

    def over_subjects(self) -> Estimate:
        """Student's test if `paired`, and otherwise Welch's."""
        return _checked(*_combined([_Group.of(values) for values in self.groups]))

    def crossed(self, trials: Trials, residuals: np.ndarray, lists: np.ndarray) -> Estimate:
        """The test that also allows for the sentences or, for one subject, for the trials.

        Subjects are compared with those on the same one of the `lists`, since counterbalancing
        cancels the differences between lists.
        """
        if not self.weights.any() or (trials.sentence is None and not self.is_one_subject):
            return self.over_subjects()
        groups = [_Group.of(values, lists) for values in self.groups]
        stratum, weights, scales = np.full(len(lists), -1), self.weights.copy(), []
        for group in groups:
            members = group.stratum >= 0
            stratum[members] = len(scales) + group.stratum[members]
            weights[members] /= members.sum()
            n_strata = group.stratum.max() + 1
            scales += [members.sum() / max(members.sum() - n_strata, 1)] * n_strata
        if not scales:
            return self.over_subjects()
        weights[stratum < 0] = 0
        sentences = trials.spread(residuals, weights, stratum, np.array(scales))
        if self.is_one_subject:
            return _checked(
                groups[0].mean, sentences.variance, np.full(len(sentences.variance), sentences.df)
            )

        value, variance, df = _combined(groups)
        # Subjects who happen to agree exactly show no noise, and then the sentences' spread stands.
        overlap = np.where(variance > TINY**2, sentences.overlap, 0)
        added = np.maximum(sentences.variance - overlap, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            doubt = (sentences.variance**2 + overlap**2 / df) / sentences.df
            both = (variance + added) ** 2 / (variance**2 / df + doubt)
        # Satterthwaite's formula collapses where a small variance is the difference of large ones.
        both = np.maximum(both, np.minimum(df, min(sentences.df, FEWEST_DF)))
        return _checked(value, variance + added, np.where(added > 0, both, df))


class _Group(NamedTuple):
    """A mean over subjects, its variance and df, and each subject's stratum or -1."""

    mean: np.ndarray
    variance: np.ndarray
    df: np.ndarray
    stratum: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, lists: np.ndarray | None = None) -> "_Group":
        known = np.isfinite(values)
        members = known.any(axis=1)
        stratum = np.where(members, 0, -1)
        if lists is not None:
            distinct, numbers = np.unique(lists[members], return_inverse=True)
            # With more lists, too few degrees of freedom would be left.
            if len(distinct) <= members.sum() / 2:
                stratum[members] = numbers
        squares, df = np.zeros((2, values.shape[1]))
        for number in range(stratum.max() + 1):
            own = values[stratum == number]
            squares += np.nansum((own - mean(own)) ** 2, axis=0)
            df += np.maximum(np.isfinite(own).sum(axis=0) - 1, 0)
        df = np.where(df > 0, df, np.nan)
        return cls(mean(values), squares / df / known.sum(axis=0).clip(1), df, stratum)


def _combined(groups: list[_Group]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sum of the groups' means, its variance, and Satterthwaite's df."""
    means, variances, dfs = (np.array([group[k] for group in groups]) for k in range(3))
    variance, doubt = variances.sum(axis=0), (variances**2 / dfs).sum(axis=0)
    df = np.divide(variance**2, doubt, out=dfs.sum(axis=0), where=doubt > 0)
    sizes = [np.count_nonzero(group.stratum >= 0) for group in groups]
    if len(groups) == 2 and min(sizes) == 1:
        # Crawford and Howell (1998): one case is taken to vary as much as each of the others does.
        others = groups[int(np.argmax(sizes))]
        variance, df = others.variance * (max(sizes) + 1), others.df
    return means.sum(axis=0), variance, df


def _checked(value: np.ndarray, variance: np.ndarray, df: np.ndarray) -> Estimate:
    error = np.sqrt(variance)
    unknown = (error < TINY) & (abs(value) > TINY) & (df < FEWEST_ALIKE - 1)
    unknown |= np.isnan(value + error) | ~(df > TINY)
    return Estimate(value, *(np.where(unknown, np.nan, x) for x in (error, df)))
