"""Boundary errors against model-labelled examples, in random pairs, and in simulated contrasts.

Run ``python -m tests.verification.boundary_errors``.
"""

import numpy as np
import pandas as pd

from misheard import datasets, engine

from ..real_data import ROOT
from .word_scores import print_table, read, transcribed

# Simulated subjects hear each of these as it is, lose it, or make its boundary error.
SPLITS = {"attend": "a tent", "amazed": "a maid", "agree": "a green", "support": "some port"}
FILLERS = [
    "red",
    "green",
    "black",
    "cold",
    "small",
    "old",
    "big",
    "new",
    "fresh",
    "dark",
    "bright",
    "slow",
]


def labelled(costs="visual"):
    """The examples, with the errors `found` beside the model-labelled `errors`."""
    table = pd.read_csv(ROOT / "tests/data/boundary_errors.tsv", sep="\t", keep_default_na=False)
    rows = engine.boundary_errors(transcribed(table), costs=costs)
    kinds = (rows.error.str[0] + rows.before.str[0]).str.upper()
    found = kinds.groupby(rows.trial.to_numpy() - 1).agg(" ".join)
    return table.assign(found=found.reindex(table.index, fill_value=""))


def per_hundred_trials(table, costs, rng=None):
    """Errors in true pairs or, with `rng`, in pairs of a response and some other stimulus."""
    if rng:
        other = rng.permutation(table.stimulus.to_numpy())
        table = table.assign(stimulus=other)[other != table.stimulus]
    return 100 * len(engine.boundary_errors(transcribed(table), costs=costs)) / len(table)


def is_found(rates, guessing, rng, subjects=8, sentences=24):
    """Whether two simulated conditions, with their own `rates` and `guessing`, give a finding."""
    rows = []
    ease, proneness = rng.normal(0, 0.5, sentences), rng.normal(0, 0.5, subjects)
    texts = [[*rng.choice(FILLERS, 2), rng.choice([*SPLITS]), rng.choice(FILLERS)] for _ in ease]
    for subject, sentence in np.ndindex(subjects, sentences):
        condition, words = (subject + sentence) % 2, texts[sentence]
        odds = (
            rates[condition] / (1 - rates[condition]) * np.exp(ease[sentence] + proneness[subject])
        )
        heard = [SPLITS.get(x, x) if rng.random() < odds / (1 + odds) else x for x in words]
        for lost in np.flatnonzero(rng.random(len(words)) < 0.3):
            is_guessed = rng.random() < guessing[condition]
            heard[lost] = rng.choice([*FILLERS, "a man", "the table", "ago"]) if is_guessed else ""
        rows.append((subject, "AB"[condition], " ".join(words), " ".join(heard)))
    table = pd.DataFrame(rows, columns=["subject", "condition", "stimulus", "response"])
    study = engine.analyze_sentences(
        datasets.read_trials(table), counts="aligned", costs="auditory", n_resamples=0, rng=1
    )
    return datasets.table(study, "contrasts").query("family == 'boundary errors'").finding.any()


def main(studies=100):
    rng, presets = np.random.default_rng(0), ("visual", "auditory")
    rows = []
    for costs in presets:
        table = labelled(costs)
        same, has = table.found == table.errors, table.errors != ""
        rows.append([f"`{costs}`", *(f"{same[x].sum()} of {x.sum()}" for x in (has, ~has))])
    print_table(["Costs", "Examples with errors", "Examples without"], rows)
    print_table(
        ["Data", "True pairs", "Random pairs"],
        [
            [
                f"`{name}`",
                *(f"{per_hundred_trials(read(name), 'auditory', x):.1f}" for x in (None, rng)),
            ]
            for name in ("shan2022.csv", "clarity.csv")
        ],
    )
    cases = {
        "No difference": ((0.2, 0.2), (0.5, 0.5)),
        "Only guessing differs": ((0.2, 0.2), (0.2, 0.8)),
        "10% against 50% split": ((0.1, 0.5), (0.5, 0.5)),
    }
    found = {k: sum(is_found(*case, rng) for _ in range(studies)) for k, case in cases.items()}
    print_table(["Simulated", f"Studies with a finding, of {studies}"], found.items())


if __name__ == "__main__":
    main()
