"""Which figures a study's report holds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import xarray as xr

from ..matrix import KINDS, arranged, kind_of, pooled
from ..prose.integration_findings import MOST_CONDITIONS, predicted_conditions, predictions
from ..scores import condition_means, numeric_factor
from .boundary_figure import boundaries_chart
from .chart import Chart, NothingToDraw
from .condition_figures import information_chart, scores_chart
from .confusion_figures import confusions_chart, space_chart
from .contrast_figures import contrasts_chart, feature_contrasts_chart
from .curve_figures import curves_chart, thresholds_chart
from .integration_figures import efficiency_chart, prediction_chart, shortfalls_chart
from .phoneme_figures import channel_chart, phonemes_chart
from .predicted_figure import predicted_chart
from .response_figure import responses_chart
from .sentence_figures import STATISTICS, matches_chart, null_chart, uncertainty_chart
from .svg import PHONE, to_svg

Plans = dict[str, dict[str, Callable[[xr.DataTree], Chart]]]

# Past either of these, the pooled heatmap stands for those of the conditions.
MOST_HEATMAPS, MOST_LABELS_IN_EACH = 12, 26
# With more conditions than this, only these features are drawn, and no phoneme's own scores.
FEW_CONDITIONS, MAIN_FEATURES = 4, ("overall", "consonants", "vowels", "voicing", "place", "manner")


@dataclass
class Panel:
    """A chart as it is saved, and as a phone shows it if that differs."""

    svg: str
    narrow: str = ""


@dataclass
class Plate:
    """One numbered figure: each panel by its file's name, and why any other is missing."""

    panels: dict[str, Panel] = field(default_factory=dict)
    reason: str = ""


def draw_plates(study: xr.DataTree) -> dict[str, Plate]:
    """Every figure that suits the study. The page's templates have their captions."""
    plans = _common(study) | (_sentences() if "tests" in study.children else _integration(study))
    plates = {name: Plate() for name in plans}
    for name, panels in plans.items():
        for suffix, plan in panels.items():
            try:
                chart = plan(study)
            except NothingToDraw as reason:
                plates[name].reason = str(reason)
                continue
            panel = Panel(to_svg(chart))
            if not chart.rigid and (narrow := to_svg(chart, PHONE)) != panel.svg:
                panel.narrow = narrow
            plates[name].panels[f"{name}-{suffix}".strip("-").replace("_", "-")] = panel
    return plates


def _common(study: xr.DataTree) -> Plans:
    conditions = condition_means(study).index
    spaces = study["space"]["kind"].data if "space" in study.children else [""]
    features = study["information_group"]["feature"].data.tolist()
    main = [name for name in features if name in MAIN_FEATURES]
    is_crowded = len(conditions) > FEW_CONDITIONS and len(main) > 2
    plans: Plans = {
        "scores": {"": scores_chart},
        "contrasts": {"": contrasts_chart},
        "confusions": {"": confusions_chart},
        "space": {kind: partial(space_chart, kind=kind) for kind in map(str, spaces)},
        "information": {"": partial(information_chart, features=main if is_crowded else None)},
        "feature_contrasts": {"": feature_contrasts_chart},
    }
    if 1 < len(conditions) <= MOST_HEATMAPS and study.sizes["response"] <= MOST_LABELS_IN_EACH:
        # Conditions are numbered, since a user's label may not be fit for a file's name.
        for number, condition in enumerate(conditions, 1):
            plans["confusions"][str(number)] = partial(confusions_chart, condition=condition)
    if len(conditions) <= FEW_CONDITIONS:
        kinds = [kind for kind in KINDS if kind in kind_of(arranged(study, pooled(study))[0])]
        plans["phonemes"] = {x: partial(phonemes_chart, kind=x or None) for x in kinds or [""]}
    if numeric_factor(study):
        plans["curves"] = {"": curves_chart}
    if "thresholds" in study.children:
        plans["thresholds"] = {"": thresholds_chart}
    if "feature_thresholds" in study.children:
        plans["feature_thresholds"] = {"": partial(thresholds_chart, by_feature=True)}
    if "boundary_errors" in study.children:
        plans["boundaries"] = {"": boundaries_chart}
    if "channel" in study.children:
        plans["channel"] = {"": channel_chart}
    return plans


def _sentences() -> Plans:
    return {
        "matches": {"": matches_chart},
        "uncertainty": {"": partial(uncertainty_chart, matched=True)},
        "uncertainty_raw": {"": partial(uncertainty_chart, matched=False)},
        "null": {name: partial(null_chart, statistic=name) for name in STATISTICS},
        "responses": {"": responses_chart},
    }


def _integration(study: xr.DataTree) -> Plans:
    plans: Plans = {}
    for number, condition in enumerate(predicted_conditions(study)[:MOST_CONDITIONS], 1):
        scatter = partial(prediction_chart, condition=condition)
        plans[f"prediction-{number}"] = {
            score: partial(scatter, against=score) for score in ("obtained", "bias_corrected")
        }
        plans[f"braida-{number}"] = {"": partial(scatter, against="braida")}
        plans[f"shortfalls-{number}"] = {"": partial(shortfalls_chart, condition=condition)}
        if "efficiency" in study["integration"]:
            plans[f"efficiency-{number}"] = {"": partial(efficiency_chart, condition=condition)}
    for number, name in enumerate(predictions(study)[:MOST_CONDITIONS], 1):
        plans[f"predicted_confusions-{number}"] = {
            matrix: partial(predicted_chart, prediction=name, matrix=matrix)
            for matrix in ("predicted", "obtained")
        }
    return plans
