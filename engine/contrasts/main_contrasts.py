"""The table of a study's contrasts, and which of them are findings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from ..core.crossed import Measured, Trials
from ..core.differences import Estimate, Samples
from ..core.pvalues import ALPHA, holm
from ..information.feature_classes import WHOLES
from .measures import Measure
from .selection import Layout, Question

# A feature result from alignments is a finding only if it holds under all of these.
CHECKED_COSTS = ("visual", "auditory", "flat")

FAMILIES = {"score": "other scores", "information": "features", "feature gain": "features"}

Rows = dict[str, np.ndarray]


@dataclass(frozen=True)
class Contrasts:
    """A study's design, of which any question can be asked about any measures."""

    layout: Layout
    trials: Trials | None  # None where only the cells' values are known

    def test(self, question: Question, measured: Measured) -> tuple[Samples, Estimate]:
        """Compare the two levels in each of the measures."""
        samples = self.layout.samples(question, measured.values)
        if self.trials is None:
            return samples, samples.over_subjects()
        lists = self.trials.lists(self.layout.level_codes(question))
        return samples, samples.crossed(self.trials, measured.residuals, lists)

    def rows(self, questions: list[Question], measures: list[Measure]) -> Iterator[Rows]:
        """Each question's rows of ``contrasts.csv``, for each measure that has values."""
        keys = [(k, name) for k, measure in enumerate(measures) for name in measure.versions]
        everything = Measured.joined([one for m in measures for one in m.versions.values()])
        for question in questions:
            samples, estimate = self.test(question, everything)
            columns = _about(measures) | _asked(question) | _found(keys, samples, estimate)
            columns["generalises_to"] = self._population(samples)
            shown = np.isfinite(columns["difference"])
            yield {name: np.broadcast_to(x, shown.shape)[shown] for name, x in columns.items()}

    def main_rows(
        self, questions: list[Question], measures: list[Measure], sizes: np.ndarray
    ) -> tuple[list[Rows], list[str]]:
        """`rows` for each question, and notes on what is left out.

        `sizes` (subject, condition) stands for the bias that overall information still has.
        """
        parts, notes = [], {}
        for question, rows in zip(questions, self.rows(questions, measures), strict=True):
            whole = (rows["kind"] == "information") & np.isin(rows["measure"], WHOLES)
            if whole.any() and not self.layout.is_even(question, sizes):
                rows = {name: column[~whole] for name, column in rows.items()}
                notes["uneven"] = (
                    "Overall information is not compared between few and unequal numbers of "
                    "trials, whose biases differ. Features and scores are."
                )
            if np.isnan(rows["p_value"][:1]).any():
                notes["untested"] = (
                    "Some contrasts have no interval or p-value. Comparing different people takes "
                    "at least two at one level, and one person takes several trials at each."
                )
            parts.append(rows)
        if apart := sum(not len(rows["kind"]) for rows in parts):
            notes["apart"] = (
                f"{apart:,} pairs of levels are not compared, as they have no trials at the same "
                "levels of the other factors."
            )
        return parts, list(notes.values())

    def _population(self, samples: Samples) -> str:
        has_sentences = self.trials is not None and self.trials.sentence is not None
        if samples.is_one_subject:
            return "sentences" if has_sentences else "trials"
        return "subjects and sentences" if has_sentences else "subjects"


def contrast_table(parts: list[Rows], primary: str) -> xr.Dataset:
    """Join the rows, adjust each family's p-values, and decide the findings."""
    rows: Rows = {}
    for name, example in {name: x for part in parts for name, x in part.items()}.items():
        blank = {"f": np.nan, "b": False}.get(example.dtype.kind, "")
        column = np.concatenate(
            [part.get(name, np.full(len(part["kind"]), blank)) for part in parts]
        )
        rows[name] = column.astype(object) if column.dtype.kind == "U" else column
    # With one audiovisual condition, efficiency within it is the same test as overall.
    asked = ["measure", "kind", "factor", "first", "second", "difference", "p_value"]
    again = pd.DataFrame({name: rows[name] for name in asked}).duplicated().to_numpy()
    rows = {name: x[~(again & (rows["kind"] == "efficiency"))] for name, x in rows.items()}
    rows["primary"] = (rows["measure"] == primary) & (rows["kind"] == "score")
    rows["family"] = np.where(rows["primary"], "primary: " + rows["factor"], rows["family"])

    def adjusted(p_values: np.ndarray) -> np.ndarray:
        return pd.Series(p_values).groupby(rows["family"]).transform(holm).to_numpy(float)

    rows["p_holm"] = adjusted(rows["p_value"])
    significant, net_agrees = rows["p_holm"] < ALPHA, adjusted(rows.pop("p_checked")) < ALPHA
    # Guessing that raises the score also shifts its curve.
    question = pd.MultiIndex.from_arrays([rows[x] for x in ("factor", "first", "second", "within")])
    guessed = question[rows["primary"] & significant & ~net_agrees]
    net_agrees &= ~((rows["kind"] == "threshold") & question.isin(guessed))
    rows["finding"] = significant & net_agrees & (rows.get("holds_under_all_costs") != "no")
    rows["explained_by_guessing"] = significant & ~net_agrees
    return xr.Dataset({name: ("row", column) for name, column in rows.items()})


def holds(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Whether the intervals along the first axis all lie on one side of zero."""
    return np.asarray((low > 0).all(axis=0) | (high < 0).all(axis=0))


def _about(measures: list[Measure]) -> dict[str, np.ndarray]:
    rows = [(m.name, m.kind, FAMILIES.get(m.kind, m.kind), *m.features) for m in measures]
    names = "measure", "kind", "family", "feature_first", "feature_second"
    return dict(zip(names, np.array(rows, object).T, strict=True))


def _asked(question: Question) -> dict[str, str]:
    gain = question.gain
    return {
        "factor": question.factor,
        "first": question.first,
        "second": question.second,
        "within": question.scope,
        "gain_first": gain.first if gain else "",
        "gain_second": gain.second if gain else "",
    }


def _found(keys: list[tuple[int, str]], samples: Samples, estimate: Estimate) -> dict:
    """One question's columns. `keys` gives the measure and version of each of its values."""
    (low, high), p = estimate.interval(), estimate.p_value()
    where = {key: at for at, key in enumerate(keys)}

    def of(version: str, values: np.ndarray) -> np.ndarray:
        at = np.array([where.get((k, version), -1) for k in range(keys[-1][0] + 1)])
        return values[at] if at.min() >= 0 else np.where(at < 0, np.nan, values[at])

    def ends(version: str, prefix: str) -> dict[str, np.ndarray]:
        values = {"": estimate.value, "_low": low, "_high": high}
        return {prefix + end: of(version, x) for end, x in values.items()}

    columns = {name: of("raw", x) for name, x in samples.described().items()}
    columns |= ends("raw", "difference") | {"p_value": of("raw", p), "df": of("raw", estimate.df)}
    versions = {version for _, version in keys}
    if "net" in versions:
        columns |= ends("net", "net_difference")
        columns["chance_difference"] = columns["difference"] - columns["net_difference"]
    # The raw difference has fixed the direction, so the test net of random pairs is one-sided.
    columns["p_checked"] = columns["p_value"]
    for version, tails in ("net", 0.5), ("accuracy", 1):
        other = of(version, estimate.value)
        check = np.where(columns["difference"] * other > 0, tails * of(version, p), 1)
        check = np.where(np.isnan(other), 0, np.nan_to_num(check, nan=1))
        columns["p_checked"] = np.maximum(columns["p_checked"], check)
    if versions >= set(CHECKED_COSTS):
        for costs in CHECKED_COSTS:
            columns |= ends(costs, f"difference_{costs}")
        lows, highs = (np.array([of(v, x) for v in ("raw", *CHECKED_COSTS)]) for x in (low, high))
        verdict = np.where(
            np.isnan(lows).any(axis=0), "", np.where(holds(lows, highs), "yes", "no")
        )
        columns["holds_under_all_costs"] = verdict
    return columns
