"""The table of a study's main contrasts."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr

from ..core.differences import Samples, p_values
from ..core.pvalues import ALPHA, holm
from ..information.feature_classes import WHOLES
from .contrasts import CHECKED_COSTS, holds
from .selection import Layout, Question

SCORES = (
    "percent_phonemes_correct",
    "percent_words_correct",
    "percent_keywords_correct",
    "percent_correct",
    "bias_corrected",
)
# The features whose gains are compared with each other.
RIVALS = ("place", "manner", "voicing")

# Holm's adjustment multiplies the smallest p-value by the number of rows. With this many
# permutations a row, it can still come out well below .05.
RESAMPLES_PER_ROW, MAX_RAISED = 40, 40_000

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class MainContrasts:
    """Some questions, asked of the `scores` and the `information` of each subject x condition."""

    layout: Layout
    questions: list[Question]
    scores: xr.Dataset
    information: xr.Dataset

    def table(
        self, n_resamples: int, seed: int, client: Any, checks: Columns | None = None
    ) -> tuple[xr.Dataset, list[str]]:
        """The rows of ``contrasts.csv``, with the columns of any `checks`, and notes on them."""
        percentages = self.information["count"].isnull().all()  # they allow no correction
        relative = self.information["relative" if percentages else "relative_corrected"].values
        samples = self._samples(relative, with_scores=True)
        columns = _estimates(samples)
        present = np.isfinite(columns["difference"])
        if n_resamples:
            n_resamples = max(n_resamples, min(RESAMPLES_PER_ROW * int(present.sum()), MAX_RAISED))
        columns["p_value"] = np.array(p_values(samples, n_resamples, seed, client))
        columns["p_holm"] = holm(columns["p_value"])
        columns["permutations"] = np.array(
            [[min(one.n_arrangements, n_resamples) * one.testable] for one in samples]
        )

        asked = np.array([[q.factor, q.first, q.second, q.scope] for q in self.questions], object)
        columns |= zip(["factor", "first", "second", "within"], asked.T[..., None], strict=True)
        columns["measure"], columns["kind"] = np.array(self._measures, object).T
        gains = [(q.gain.first, q.gain.second) if q.gain else ("", "") for q in self.questions]
        columns["gain_first"], columns["gain_second"] = np.array(gains, object).T[..., None]
        rivals = [(self._features[a], self._features[b]) for a, b in self._rivals]
        rivals = [("", "")] * (len(self._measures) - len(rivals)) + rivals
        columns["feature_first"], columns["feature_second"] = np.array(rivals, object).T
        columns |= checks or {}
        # Costs leak into features, so a feature's contrast from sentences must hold under all.
        robust = (columns["kind"] == "score") | (columns.get("holds_under_all_costs") == "yes")
        columns["finding"] = (columns["p_holm"] < ALPHA) & (robust | (checks is None))
        rows = {name: np.broadcast_to(x, present.shape)[present] for name, x in columns.items()}
        notes = self._notes(samples, int(np.isfinite(rows["p_value"]).sum()))
        return xr.Dataset({name: ("row", column) for name, column in rows.items()}), notes

    def cost_checks(self, by_costs: Mapping[str, np.ndarray]) -> Columns:
        """Each contrast in random pairs, and with the relative information `by_costs`, if any."""
        chance = _estimates(self._samples(self.information["chance_corrected"].values))
        columns = {"chance_difference": chance["difference"]}
        if not by_costs:
            return columns
        found = {costs: _estimates(self._samples(values)) for costs, values in by_costs.items()}
        for costs, end in itertools.product(CHECKED_COSTS, ["", "_low", "_high"]):
            columns[f"difference_{costs}{end}"] = found[costs][f"difference{end}"]
        low = np.array([one["difference_low"] for one in found.values()])
        high = np.array([one["difference_high"] for one in found.values()])
        verdict = np.where(holds(low, high), "yes", "no").astype(object)
        return columns | {"holds_under_all_costs": np.where(np.isnan(low).any(0), "", verdict)}

    def _notes(self, samples: list[Samples], n_tests: int) -> list[str]:
        """What could not be compared or tested."""
        notes, made = [], [one for one in samples if len(one.first)]
        if len(made) < len(samples):
            notes.append(
                f"{len(samples) - len(made):,} pairs of levels are not compared, as they have no "
                "trials at the same levels of the other factors."
            )
        if made and not any(one.testable for one in made):
            notes.append("With one subject on a side, a contrast has no interval or p-value.")
        elif made and min(one.least_p_value for one in made) * n_tests >= 0.05:
            notes.append(
                f"There are too few subjects for any of {n_tests:,} contrasts to have p_holm below "
                ".05, however large the difference. Read the intervals, or test one planned "
                "contrast with engine.contrast."
            )
        if not all(self._even):
            notes.append(
                "Overall information is not compared between sides with unequal numbers of trials, "
                "whose small-sample biases differ. Features and scores are."
            )
        return notes

    def _samples(self, relative: np.ndarray, *, with_scores: bool = False) -> list[Samples]:
        """Each question's sides, given subject x condition x feature information."""
        scores = [
            np.where(with_scores, self.scores[name], np.nan)
            for name in SCORES
            if name in self.scores
        ]
        gaps = [relative[..., a] - relative[..., b] for a, b in self._rivals]
        values = np.dstack([*scores, relative, *gaps])
        whole = [kind == "information" and name in WHOLES for name, kind in self._measures]
        without_wholes = np.where(whole, np.nan, values)
        return [
            self.layout.samples(question, values if even else without_wholes)
            for question, even in zip(self.questions, self._even, strict=True)
        ]

    @cached_property
    def _features(self) -> list[str]:
        return self.information["feature"].values.tolist()

    @cached_property
    def _rivals(self) -> list[tuple[int, int]]:
        """Pairs among the `RIVALS` or, in a table without them, among its first three features."""
        names = [name for name in RIVALS if name in self._features]
        if len(names) < 2:
            names = [name for name in self._features if name not in WHOLES][:3]
        return list(itertools.combinations(map(self._features.index, names), 2))

    @cached_property
    def _measures(self) -> list[tuple[str, str]]:
        features = self._features
        return [
            *((name, "score") for name in SCORES if name in self.scores),
            *((name, "information") for name in features),
            *((f"{features[a]} - {features[b]}", "feature gain") for a, b in self._rivals),
        ]

    @cached_property
    def _even(self) -> list[bool]:
        """Whether each question's sides rest on about as many trials."""
        counts = self.information["sample_size"].values
        return [self.layout.is_even(question, counts) for question in self.questions]


def _estimates(samples: list[Samples]) -> Columns:
    """`Samples.estimates`, as question x measure."""
    each = [one.estimates() for one in samples]
    return {name: np.array([one[name] for one in each]) for name in each[0]}
