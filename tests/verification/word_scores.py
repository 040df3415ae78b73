"""Agreement with two studies' own word scores, and how spelling correction fares on real text.

Run ``python -m tests.verification.word_scores``.
"""

import random

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from misheard import datasets, engine, lexicon
from misheard.lexicon.english.typed.spelling import is_word
from misheard.lexicon.english.word_list import common_words, zipf

from ..real_data import SHARED

DEFAULT = set(lexicon.DEFAULT_RULES)
RULE_SETS = {
    "default": DEFAULT,
    "`--no-rule all --rule any-order`": {"any-order"},
    "`--no-rule any-order`": DEFAULT - {"any-order"},
    "`--rule stray-words`": DEFAULT | {"stray-words"},
    "`--rule plural`": DEFAULT | {"plural"},
    "`--rule plural --rule tense`": DEFAULT | {"plural", "tense"},
    "`--rule autoscore`": {"autoscore"},
}


class Study:
    """A real study's trials, with the score that its authors gave each."""

    def __init__(self, table, theirs, ours, **options):
        self.trials = transcribed(table, **options)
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
        scores = engine.score_words(self.trials)
        counted = scores[self.ours.removesuffix("_correct")].values
        causes = {
            "The study counted other words as keywords": counted != totals,
            "The study required the words in order": self.agrees(DEFAULT - {"any-order"}),
            "The study counted the matches of a least-edit alignment": self.aligned()
            == self.theirs,
            "The study accepted another ending": self.agrees(DEFAULT | {"suffixes"}),
            "The study refused a homophone, compound or typo": self.agrees({"any-order"}),
            "The study credited a word that no rule credits": scores[self.ours].values
            < self.theirs,
            "The study did not credit a word that the response has": True,
        }
        left, counts = ~self.agrees(DEFAULT), {}
        for cause, explained in causes.items():
            counts[cause] = np.sum(left & explained)
            left &= ~np.asarray(explained)
        return counts


def read(name):
    return pd.read_csv((SHARED / f"sentences/{name}"), keep_default_na=False, dtype=str)


def transcribed(table, **options):
    numbered = table[["stimulus", "response"]].assign(item=range(len(table)))
    return datasets.read_trials(numbered, **options)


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


def right_words():
    """Phoneme errors where every word is right. An added or moved word is a real error."""
    rows = []
    for name in ("shan2022.csv", "clarity.csv", "crowdspeech.csv", "eccc.csv", "mafi.csv"):
        trials = engine.score_words(transcribed(read(name))).drop_dims("note")
        trials = trials.isel(trial=(trials.words_correct == trials.words).values)
        in_order = engine.score_words(trials, rules=DEFAULT - {"any-order"})
        in_order = in_order.drop_dims(set(in_order.dims) - {"trial"}).to_dataframe()
        said, heard = in_order.stimulus_phonemes, in_order.response_phonemes
        is_wrong = said.str.replace("#", "") != heard.str.replace("#", "")
        is_exact = in_order.words_correct == in_order.words
        is_exact &= in_order.response_words.str.split().str.len() <= in_order.words
        rows.append([f"`{name}`", share(is_wrong[is_exact]), share(is_wrong)])
    print_table(["Data", "In order, with no more words than the stimulus", "All"], rows)


def spelling():
    """How often a response is respelled, with its word among the stimuli and without."""
    rng = random.Random(0)
    words = [x for x in common_words() if zipf(x) > 4.3 and len(x) > 3 and x.isalpha()]
    places = [(word, rng.randrange(len(word) - 1)) for word in rng.sample(words, 2000)]
    heard = dict(zip("pbtdkgfvszmn", "bpdtgkvfzsnm", strict=True))
    kinds = {
        "Two letters swapped": {x[:i] + x[i + 1] + x[i] + x[i + 2 :]: x for x, i in places},
        "A letter doubled": {x[: i + 1] + x[i:]: x for x, i in places},
        "A letter left out": {x[:i] + x[i + 1 :]: x for x, i in places},
        "A consonant misheard": {
            x[:i] + heard[x[i]] + x[i + 1 :]: x for x, i in places if x[i] in heard
        },
    }
    rows = []
    for name, meant in kinds.items():
        typed = [x for x in meant if not is_word(x)]
        rows.append([name])
        for stimuli in ([word for word, _ in places], []):
            transcriber = lexicon.Transcriber()
            transcriber.transcribe_stimuli(stimuli)
            read_as = transcriber.transcribe_many(typed).words
            rows[-1].append(share([x == meant[y] for x, y in zip(read_as, typed, strict=True)]))
    print_table(["Simulated non-words", "The word is in the stimuli", "No stimuli"], rows)


def share(flags):
    return f"{np.sum(flags):,} of {len(flags):,} ({np.mean(flags):.2%})"


if __name__ == "__main__":
    word_scores()
    right_words()
    spelling()
