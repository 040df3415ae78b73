"""Agreement with two studies' own word scores, and how spelling correction fares on real text.

Run ``python -m tests.verification.word_scores``.
"""

import re
from collections import Counter

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from misheard import datasets, engine, lexicon

from ..real_data import SHARED

DEFAULT = set(lexicon.DEFAULT_RULES)
RULE_SETS = {
    "default": DEFAULT,
    "`--no-rule all --rule any-order`": {"any-order"},
    "`--no-rule any-order`": DEFAULT - {"any-order"},
    "`--rule plural`": DEFAULT | {"plural"},
    "`--rule plural --rule tense`": DEFAULT | {"plural", "tense"},
}


class Study:
    """A real study's trials, with the score that its authors gave each."""

    def __init__(self, table, theirs, ours, **options):
        self.trials = datasets.read_trials(table[["stimulus", "response"]], **options)
        self.theirs, self.ours = table[theirs].astype(int).to_numpy(), ours

    def agrees(self, rules):
        return engine.score_words(self.trials, rules=rules)[self.ours].values == self.theirs

    def aligned(self):
        """The words that stay in place when the fewest edits turn stimulus into response."""
        if self.ours != "words_correct":
            return np.nan
        pairs = zip(
            self.trials.stimulus_words.values, self.trials.response_words.values, strict=True
        )
        edits = [Levenshtein.editops(said.split(), heard.split()) for said, heard in pairs]
        return [sum(block.size for block in edit.as_matching_blocks()) for edit in edits]

    def disagreements(self, totals):
        """The trials that differ by default, by the first of these that accounts for them."""
        counted = engine.score_words(self.trials)[self.ours.removesuffix("_correct")].values
        causes = {
            "The study counted other words as keywords": counted != totals,
            "The study required the words in order": self.agrees(DEFAULT - {"any-order"}),
            "The study counted the matches of a least-edit alignment": self.aligned()
            == self.theirs,
            "The study accepted another ending": self.agrees(DEFAULT | {"suffixes"}),
            "The study refused a homophone, compound or typo": self.agrees({"any-order"}),
            "Other": True,
        }
        left, counts = ~self.agrees(DEFAULT), {}
        for cause, explained in causes.items():
            counts[cause] = np.sum(left & explained)
            left &= ~np.asarray(explained)
        return counts


def read(name):
    return pd.read_csv((SHARED / f"sentences/{name}"), keep_default_na=False, dtype=str)


def print_table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    print()


def word_scores():
    shan, clarity = read("shan2022.csv").query("subject != 'S005'"), read("clarity.csv")
    studies = [
        Study(shan, "keywords_correct", "keywords_correct", keywords="capitals"),
        Study(clarity, "hits", "words_correct"),
    ]
    names = [f"Shan et al. ({len(shan):,} trials)", f"Clarity ({len(clarity):,} trials)"]
    print_table(
        ["Rules", *names],
        [
            [name, *(f"{s.agrees(rules).mean():.1%}" for s in studies)]
            for name, rules in RULE_SETS.items()
        ],
    )
    totals = [shan.keywords_total.astype(int), clarity.n_words.astype(int)]
    left = [
        study.disagreements(total.to_numpy()) for study, total in zip(studies, totals, strict=True)
    ]
    print_table(["Disagreement", *names], [[cause, *(s[cause] for s in left)] for cause in left[0]])


def spelling():
    """Stimuli and eccc's responses are properly spelled, so a letter changed there is suspect."""
    eccc, crowd = read("eccc.csv"), read("crowdspeech.csv")
    fragments = {
        word[:end]
        for word in eccc.stimulus.unique()
        for end in range(2, len(word))
        if word.isalpha()
    }
    rows = []
    for name, texts in {
        "Words of `eccc.csv`": [*eccc.stimulus, *eccc.response],
        "Stimuli of `crowdspeech.csv`": crowd.stimulus,
        "Responses of `crowdspeech.csv`": crowd.response,
        "Beginnings of the stimuli of `eccc.csv`": fragments,
    }.items():
        transcriber = lexicon.Transcriber()
        transcriber.transcribe_many(sorted(set(texts)))
        unknown = [n for n in transcriber.notes() if n.action in ("predicted", "corrected")]
        changed = Counter(
            bool(n.replacement) and letters(n.word) != letters(n.replacement) for n in unknown
        )
        rows.append(
            [name, f"{len(unknown):,}", f"{changed[True]} ({changed[True] / len(unknown):.1%})"]
        )
    print_table(["Text", "Distinct unknown words", "Letters changed"], rows)


def letters(word):
    return re.sub("[^a-z]", "", word)


if __name__ == "__main__":
    word_scores()
    spelling()
