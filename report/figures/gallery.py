"""Which figures a study's report holds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import xarray as xr
from matplotlib.axes import Axes

from ..prose.integration_findings import MOST_CONDITIONS, predicted_conditions, predictions
from ..scores import condition_means
from .canvas import NothingToDraw, to_svg
from .condition_figures import plot_information, plot_scores
from .confusion_figures import plot_confusions, plot_space
from .contrast_figures import plot_contrasts, plot_feature_contrasts
from .integration_figures import plot_efficiency, plot_prediction, plot_shortfalls
from .predicted_figure import plot_predicted_confusions
from .response_figure import plot_responses
from .sentence_figures import STATISTICS, plot_matches, plot_null, plot_uncertainty

Plot = Callable[..., Axes]

# Past either of these, one pooled heatmap stands for those of the conditions.
MOST_HEATMAPS, MOST_LABELS_IN_EACH = 12, 26


@dataclass
class Plate:
    """One numbered figure: the SVG of each panel by file name, and why any other is missing."""

    panels: dict[str, str] = field(default_factory=dict)
    reason: str = ""


def draw_plates(study: xr.DataTree) -> dict[str, Plate]:
    """Every figure that suits the study, drawn once. The page's template has their captions."""
    plans = _common(study)
    plans |= _sentences() if "tests" in study.children else _integration(study)
    plates = {name: Plate() for name in plans}
    for name, panels in plans.items():
        for suffix, plot in panels.items():
            file_name = f"{name}-{suffix}".strip("-").replace("_", "-")
            try:
                plates[name].panels[file_name] = to_svg(partial(plot, study), file_name)
            except NothingToDraw as reason:
                plates[name].reason = str(reason)
    return plates


def _common(study: xr.DataTree) -> dict[str, dict[str, Plot]]:
    conditions = condition_means(study).index
    heatmaps: dict[str, Plot] = {"": plot_confusions}
    if 1 < len(conditions) <= MOST_HEATMAPS and study.sizes["response"] <= MOST_LABELS_IN_EACH:
        # Conditions are numbered, since a user's label may not be fit for a file's name.
        heatmaps = {
            str(number): partial(plot_confusions, condition=condition)
            for number, condition in enumerate(conditions, 1)
        }
    kinds = study["space"]["kind"].data if "space" in study.children else [""]
    return {
        "scores": {"": plot_scores},
        "confusions": heatmaps,
        "space": {kind: partial(plot_space, kind=kind) for kind in map(str, kinds)},
        "information": {"": plot_information},
        "contrasts": {"": plot_contrasts},
        "feature_contrasts": {"": plot_feature_contrasts},
    }


def _sentences() -> dict[str, dict[str, Plot]]:
    return {
        "matches": {"": plot_matches},
        "uncertainty": {"": partial(plot_uncertainty, matched=True)},
        "uncertainty_raw": {"": plot_uncertainty},
        "null": {name: partial(plot_null, statistic=name) for name in STATISTICS},
        "responses": {"": plot_responses},
    }


def _integration(study: xr.DataTree) -> dict[str, dict[str, Plot]]:
    plans: dict[str, dict[str, Plot]] = {}
    for number, condition in enumerate(predicted_conditions(study)[:MOST_CONDITIONS], 1):
        scatter = partial(plot_prediction, condition=condition)
        plans[f"prediction-{number}"] = {
            score: partial(scatter, against=score) for score in ("obtained", "bias_corrected")
        }
        plans[f"braida-{number}"] = {"": partial(scatter, against="braida")}
        plans[f"shortfalls-{number}"] = {"": partial(plot_shortfalls, condition=condition)}
        plans[f"efficiency-{number}"] = {"": partial(plot_efficiency, condition=condition)}
    for number, name in enumerate(predictions(study)[:MOST_CONDITIONS], 1):
        plans[f"predicted_confusions-{number}"] = {
            matrix: partial(plot_predicted_confusions, prediction=name, matrix=matrix)
            for matrix in ("predicted", "obtained")
        }
    return plans
