"""The report: one HTML file that works offline, and its figures."""

from pathlib import Path
from typing import Any

import jinja2
import xarray as xr

from .. import datasets
from ..datasets.study.counts import Source
from ..datasets.study.study import study_counts
from ..lexicon.scoring.rules import ANY_LANGUAGE
from . import wording
from .browser import browser_data
from .figures.gallery import draw_plates
from .matrix import explorer_data
from .phonemes import from_alignments
from .prose import overview
from .prose.conclusions import conclude
from .prose.integration_findings import MOST_CONDITIONS, predicted_conditions
from .prose.word_findings import hardest_words
from .scores import group_means, learned_channel, main_score, numeric_factor, rows_of

MOST_TABLE_ROWS, MOST_WORDS, MOST_HARD_WORDS = 40, 300, 10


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
    panels = {name: own.svg for plate in plates.values() for name, own in plate.panels.items()}
    return {"report.html": page} | {f"figures/{name}.svg": svg for name, svg in panels.items()}


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.filters.update(
        counted=wording.counted,
        decimal=wording.decimal,
        listed=wording.listed,
        score_label=wording.score_label,
        without_folders=wording.without_folders,
    )
    return templates


def _facts(study: xr.DataTree) -> dict[str, Any]:
    """Everything that the templates say, apart from the figures."""
    record, means = datasets.provenance(study), group_means(study)
    group_column = [study["group"].attrs.get("column", "group")] if "group" in study.coords else []
    contrasts = dict(rows_of(study, "contrasts")) if "contrasts" in study.children else {}
    facts = {
        **record,
        "notes": [*record["notes"], *overview.costs_note(study)],
        # Release 0.1.0 recorded no features, and its tests were other than today's.
        "first_release": "features" not in record["options"],
        "name": overview.name_of(study),
        "sizes": overview.sizes(study),
        "design": overview.factor_levels(study),
        "found": conclude(study),
        "groups": list(study.children),
        "sentences": "trials" in study.children,
        "from_alignments": from_alignments(study),
        "learned": learned_channel(study),
        "percentages": not Source.of(study_counts(study)).sized,
        "n_subjects": study.sizes["subject"],
        "n_conditions": study.sizes["condition"],
        "factors": [*group_column, *datasets.factors(study)],
        "numeric_factor": numeric_factor(study),
        "score": main_score(study),
        "means": means.head(MOST_TABLE_ROWS).to_dict("index"),
        "n_means": len(means),
        "contrast_kinds": set(contrasts.get("kind", ())),
        "tested_over": set(contrasts.get("generalises_to", [])),
        "audiovisual": predicted_conditions(study)[:MOST_CONDITIONS],
        "n_audiovisual": len(predicted_conditions(study)),
        "matrix": explorer_data(study),
    }
    if "trials" not in study.children:
        return facts
    words = rows_of(study, "words").sort_values("count", ascending=False, kind="stable")
    rules = record["options"]["rules"]
    if not study["trials"].attrs.get("language", "en").startswith("en"):
        rules = [rule for rule in rules if rule in ANY_LANGUAGE]
    return facts | {
        "rules": rules,
        "hardest": hardest_words(study).head(MOST_HARD_WORDS).to_dict("records"),
        "n_trials": study["trials"].sizes["trial"],
        "browser": browser_data(study),
        "words": words.head(MOST_WORDS).to_dict("records"),
        "n_words": len(words),
        "words_changed": words.groupby("action").size().to_dict(),
        "transcription": study["trials"].attrs,
        "costs": datasets.results(study, "costs"),
    }
