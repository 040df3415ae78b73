"""The report: one HTML file that works offline, and its figures."""

from pathlib import Path
from typing import Any

import jinja2
import xarray as xr

from .. import datasets
from ..datasets.study.counts import Source
from ..datasets.study.study import study_counts
from . import wording
from .browser import browser_data
from .figures.gallery import draw_plates
from .phonemes import from_alignments
from .prose.conclusions import conclude
from .prose.integration_findings import MOST_CONDITIONS, predicted_conditions
from .scores import cell_scores, condition_means, group_means, rows_of

MOST_TABLE_ROWS, MOST_WORDS = 40, 300


def render(study: xr.DataTree) -> dict[str, str]:
    """The text of ``report.html`` and of each figure, by its path in a folder of results.

    The same study always gives the same text.

    Examples
    --------
    >>> from misheard import engine
    >>> study = engine.analyze_confusions(engine.simulate_listeners(4, rng=0).counts, n_resamples=9)
    >>> files = render(study)
    >>> files["report.html"][:15], files["figures/scores.svg"][:4]
    ('<!doctype html>', '<svg')
    """
    plates = draw_plates(study)
    page = _templates().get_template("report.html").render(_facts(study), plates=plates)
    panels = {name: svg for plate in plates.values() for name, svg in plate.panels.items()}
    return {"report.html": page} | {f"figures/{name}.svg": svg for name, svg in panels.items()}


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.filters.update(
        counted=wording.counted, decimal=wording.decimal, listed=wording.listed
    )
    return templates


def _facts(study: xr.DataTree) -> dict[str, Any]:
    """Everything that the templates say, apart from the figures."""
    record, means = datasets.provenance(study), condition_means(study)
    group_column = [study["group"].attrs.get("column", "group")] if "group" in study.coords else []
    facts = {
        **record,
        "findings": conclude(study),
        "groups": list(study.children),
        "from_alignments": from_alignments(study),
        "percentages": not Source.of(study_counts(study)).sized,
        "n_subjects": study.sizes["subject"],
        "n_conditions": len(means),
        "n_trials": cell_scores(study)["trials"].sum().item(),
        "factors": [*group_column, *datasets.factors(study)],
        "means": group_means(study).head(MOST_TABLE_ROWS).to_dict("index"),
        "audiovisual": predicted_conditions(study)[:MOST_CONDITIONS],
        "n_audiovisual": len(predicted_conditions(study)),
    }
    if "trials" not in study.children:
        return facts | {"n_stimuli": int(study["counts"].data.any((0, 1, 3)).sum())}
    words = rows_of(study, "words").sort_values("count", ascending=False, kind="stable")
    return facts | {
        "n_stimuli": len(set(study["trials"]["stimulus_phonemes"].data)),
        "browser": browser_data(study),
        "words": words.head(MOST_WORDS).to_dict("records"),
        "n_words": len(words),
        "transcription": study["trials"].attrs,
        "costs": datasets.results(study, "costs"),
    }
