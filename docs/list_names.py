"""Rewrite the tables of api.md from the docstrings: ``python docs/list_names.py``."""

import inspect
from collections.abc import Iterator
from pathlib import Path

from misheard import datasets, engine, lexicon, report

MARK = "<!-- What follows is written by: python docs/list_names.py -->\n"

PUBLIC = {
    name: package for package in (datasets, engine, report, lexicon) for name in package.__all__
}

# Each task: its heading, a line to open it, and its names in the order in which they are used.
TASKS = [
    (
        "Run a study",
        "These are all that most users need.",
        "read_trials analyze_sentences read_confusions analyze_confusions findings table "
        "write_results open_study compare",
    ),
    (
        "Draw figures",
        "Each takes a study and an optional `ax`. See [the report](report.md#figures).",
        "plot_scores plot_curves plot_thresholds plot_contrasts plot_confusions plot_phonemes "
        "plot_space plot_responses plot_channel plot_information plot_feature_contrasts "
        "plot_boundaries plot_efficiency plot_predicted_confusions plot_prediction "
        "plot_shortfalls plot_matches plot_uncertainty plot_null render",
    ),
    (
        "Learn confusions and measure features",
        "See [the learned channel](channel.md) and [information](methods/information.md).",
        "fit_channel Channel sentence_information transmitted_information sinfa phoneme_scores",
    ),
    (
        "Compare conditions",
        "See [comparing conditions](comparing-conditions.md).",
        "contrast holm",
    ),
    (
        "Score words",
        "See [word scores](word-scores.md) and [boundary errors](boundary-errors.md).",
        "score_words word_table boundary_errors read_acceptable RULES DEFAULT_RULES",
    ),
    (
        "Align phonemes",
        "See [sentence studies](sentences.md) and Bernstein et al. (1994), whose sections are "
        "cited.",
        "align phoneme_table permutation_test distances align_all list_alignments feature_contrast",
    ),
    (
        "Fit the choice model and measure integration",
        "See [confusion matrices](confusions.md).",
        "fit_choice integration_test",
    ),
    (
        "Make costs and find visemes",
        "See [costs](costs.md).",
        "load_costs Costs derive_costs sweep_gap_open read_cost_file write_cost_file find_visemes "
        "phoneme_space scale",
    ),
    (
        "Transcribe",
        "See [transcribing](transcribing.md) and [other languages](languages.md).",
        "transcribe Transcriber transcriber_for convert parse_phonemes read_lexicon Override "
        "word_notes ALPHABETS LANGUAGES MERGERS UNHEARD",
    ),
    (
        "Simulate and get example data",
        "Simulations can [plan a study's size](confusions.md#plan-a-studys-size).",
        "example_path simulate_lipreading simulate_listeners simulate_gaussian_observers "
        "fetch_clarity",
    ),
    (
        "Look inside a study",
        "See [output files](output.md).",
        "results provenance factors save_study NO_RESPONSE",
    ),
    (
        "Name phonemes and features",
        "See [labels](costs.md#labels).",
        "label_phonemes recognize_labels read_label_map read_features SYMBOLS CONSONANTS VOWELS "
        "IPA LABEL_ALPHABETS FEATURES CONSONANT_FEATURES VOWEL_FEATURES MILLER_NICELY_FEATURES",
    ),
    (
        "Plumbing",
        "The commands are built from these. You need them only to write a tool of your own.",
        "MisheardError watch_progress read_table Table read_lines read_corpus add_phonemes "
        "words_table dictionary_words predict_pronunciations design_of Design entropy "
        "check_tensor build_study check_output write_file",
    ),
]


def updated(page: str) -> str:
    """The page with everything after the mark written afresh."""
    listed = {name for *_, names in TASKS for name in names.split()}
    if unmatched := sorted(listed ^ set(PUBLIC)):
        raise ValueError(f"TASKS in docs/list_names.py must list the public names: {unmatched}")
    lines = [line for task in TASKS for line in _section(*task)]
    return page.partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


def _section(heading: str, opening: str, names: str) -> Iterator[str]:
    yield from ["", f"## {heading}", "", opening, "", "| Name | What it does |", "|---|---|"]
    constants = []
    for name in names.split():
        value = getattr(PUBLIC[name], name)
        qualified = f"{PUBLIC[name].__name__.removeprefix('misheard.')}.{name}"
        if callable(value):
            summary = str(inspect.getdoc(value)).splitlines()[0].replace("``", "`")
            yield f"| `{qualified}{_data_arguments(value)}` | {summary} |"
        else:
            constants.append(f"`{qualified}`")
    if constants:
        yield from ["", f"Constants: {', '.join(constants)}."]


def _data_arguments(value: object) -> str:
    if not inspect.isfunction(value):
        return ""
    parameters = inspect.signature(value).parameters.values()
    names = ("..." if p.kind in (p.KEYWORD_ONLY, p.VAR_KEYWORD) else p.name for p in parameters)
    return f"({', '.join(dict.fromkeys(names))})"


if __name__ == "__main__":
    path = Path(__file__).with_name("api.md")
    path.write_text(updated(path.read_text(encoding="utf-8")), encoding="utf-8")
