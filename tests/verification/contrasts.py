"""Do contrasts find real effects, and invent none? Simulated studies, whose truth is known.

``python -m tests.verification.contrasts`` prints the tables of docs/methods/contrasts.md. Name
``designs``, ``splits``, ``studies`` or ``lme4`` to print only that one. The last needs lmerTest.
"""

import io
import subprocess
import sys
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import expit

from misheard import datasets, engine
from misheard.engine.contrasts.main_contrasts import Contrasts
from misheard.engine.contrasts.measures import percent_correct
from misheard.engine.contrasts.selection import Layout
from misheard.engine.core.crossed import Trials
from misheard.engine.studies.information_study import confusion_groups

from ..real_data import SHARED
from .channel import harvard

WORDS = 7
VOICING = dict(zip("ptkfTsSCbdgvDzZJ", "bdgvDzZJptkfTsSC", strict=True))
PLACE = dict(zip("ptkbdgmnfTsSvDzZ", "tkpdgbnmTfSsDvZz", strict=True))


class Design(NamedTuple):
    """`sentences` is how many a subject hears in each of A and B. Spreads are in logits."""

    subjects: int = 12
    lists: str = "random"
    sentences: tuple[int, int] = (20, 20)
    sentence_slope: float = 0
    subject_slope: float = 0.25
    between: bool = False
    missing: float = 0
    effect: float = 0


DESIGNS = {
    "A fixed list for each condition": Design(lists="fixed"),
    "Two counterbalanced lists": Design(lists="counterbalanced"),
    "Sentences assigned at random": Design(),
    "The same sentences; the effect varies by sentence": Design(lists="same", sentence_slope=0.6),
    "Counterbalanced; it varies by sentence": Design(lists="counterbalanced", sentence_slope=0.6),
    "Two groups, the same sentences": Design(lists="same", between=True, sentence_slope=0.3),
    "Two groups, a list each": Design(lists="fixed", between=True),
    "Fixed lists of 10 and 30; some cells missing": Design(
        lists="fixed", sentences=(10, 30), missing=0.2
    ),
}
ONE_SUBJECT = {
    "One subject, two lists": Design(1, "fixed", (30, 30), subject_slope=0),
    "One subject, the same sentences": Design(1, "same", (30, 30), 0.6, subject_slope=0),
    "One subject, 8 sentences and 24": Design(1, "fixed", (8, 24), subject_slope=0),
}


def simulate(design, rng):
    """Each trial's subject, condition, sentence and chance that a word is heard."""
    in_a, total = design.sentences[0], sum(design.sentences)
    ease = rng.normal(0, 0.7, total) + rng.normal(0, design.sentence_slope / 2**0.5, (2, total))
    ability = rng.normal(0, 0.6, (design.subjects, 1)) - design.effect * np.array([0.5, -0.5])
    ability = ability + rng.normal(0, design.subject_slope, (design.subjects, 2))
    orders = {
        "random": lambda _: rng.permutation(total),
        "same": lambda _: np.arange(total) % in_a,
        "counterbalanced": lambda subject: np.roll(np.arange(total), in_a * subject),
        "fixed": lambda _: np.arange(total),
    }
    sentence = np.concatenate([orders[design.lists](k) for k in range(design.subjects)])
    subject, place = np.divmod(np.arange(len(sentence)), total)
    condition = (place >= in_a).astype(int)
    logit = ability[subject, condition] + ease[condition, sentence]
    table = pd.DataFrame({"subject": subject, "condition": np.array(["A", "B"])[condition]})
    table = table.assign(sentence=sentence, heard=expit(logit + rng.normal(0, 0.7, len(logit))))
    lacking = design.between | (subject < design.missing * design.subjects)
    lost = rng.random(len(table)) < design.missing / 2
    return table[~(lacking & (subject % 2 == condition)) & ~lost]


def scored(table, rng):
    return table.assign(words=WORDS, words_correct=rng.binomial(WORDS, table["heard"]))


def b_minus_a(table):
    """The estimate behind contrasts.csv, straight from scores."""
    columns = table.rename(columns={"sentence": "stimulus_phonemes"})
    trials = xr.Dataset({name: ("trial", values.to_numpy()) for name, values in columns.items()})
    design = datasets.design_of(trials)
    contrasts = Contrasts(Layout.of(xr.Dataset(coords=design.coords)), Trials.of(trials, design))
    measured = percent_correct(contrasts.trials, "words", columns, []).raw
    return contrasts.test(contrasts.layout.question("B", "A", None, {}), measured)[1]


def false_positives(design, n_studies, seed=0):
    rng = np.random.default_rng(seed)
    tests = (b_minus_a(scored(simulate(design, rng), rng)) for _ in range(n_studies))
    return 100 * np.mean([test.p_value() < 0.05 for test in tests])


def one_case(controls, lists, effect, n_studies, seed=0):
    """How often one subject in B differs from so many `controls` in A."""
    rng, found = np.random.default_rng(seed), []
    for _ in range(n_studies):
        table = simulate(Design(2 * controls, lists, between=True, effect=effect), rng)
        table = table[(table["condition"] == "A") | (table["subject"] == 0)]
        found.append(b_minus_a(scored(table, rng)).p_value() < 0.05)
    return 100 * np.mean(found)


def real_scores(name):
    trials = engine.score_words(
        datasets.read_trials(SHARED / f"sentences/{name}.csv", condition="none")
    )
    table = (
        trials[["subject", "words", "words_correct"]]
        .drop_dims("note", errors="ignore")
        .to_dataframe()
    )
    return table.assign(sentence=pd.factorize(trials["stimulus_phonemes"].values)[0])


def split_at_random(name, n_splits):
    """Real responses, whose sentences are assigned at random to two conditions."""
    table, rng = real_scores(name), np.random.default_rng(0)
    halves = (rng.permutation(table["sentence"].max() + 1) % 2 for _ in range(n_splits))
    splits = (table.assign(condition=np.array(["A", "B"])[k[table["sentence"]]]) for k in halves)
    return 100 * np.mean([b_minus_a(split).p_value() < 0.05 for split in splits])


def typed(table, rng, guessing=(0.5, 0.5), favourite=0.0):
    """Sentences of everyday words. A word that is not heard is guessed at, or left out.

    A guess is any word, except that the share `favourite` are one word that the place suggests.
    """
    vocabulary = np.array(list(datasets.read_lines(datasets.example_path("words"))), object)
    said, suggested = rng.choice(vocabulary, (2, table["sentence"].max() + 1, WORDS))[
        :, table["sentence"]
    ]
    draws = rng.random((3, *said.shape))
    guesses = np.where(draws[0] < favourite, suggested, rng.choice(vocabulary, said.shape))
    guesses[draws[1] >= np.where(table["condition"] == "A", *guessing)[:, None]] = ""
    heard = np.where(draws[2] < table["heard"].to_numpy()[:, None], said, guesses)
    texts = {"stimulus": list(map(" ".join, said)), "response": list(map(" ".join, heard))}
    return table.drop(columns=["sentence", "heard"]).assign(**texts)


def analysed(table, **options):
    factors = [name for name in ("condition", "talker") if name in table]
    trials = datasets.read_trials(table, condition=factors)
    return engine.analyze_sentences(trials, **{"n_resamples": 0, "rng": 0} | options)


def finds(study, query="primary and factor == 'condition' and within == ''"):
    return datasets.table(study, "contrasts").query(query)["finding"].any()


def two_factors(rng):
    table = simulate(Design(6, "fixed", (30, 30), effect=EFFECT), rng)
    return finds(analysed(typed(table.assign(talker=table["sentence"] % 2), rng), primary="words"))


def one_patient(rng):
    table = simulate(Design(1, "fixed", (30, 30), subject_slope=0, effect=EFFECT), rng)
    return finds(analysed(typed(table, rng), primary="words"))


def guessing_alone(rng, rows="primary"):
    table = typed(simulate(Design(lists="counterbalanced"), rng), rng, guessing=(0.2, 0.8))
    return finds(analysed(table), rows)


def even_improvement(rng):
    table = typed(simulate(Design(lists="counterbalanced", effect=EFFECT), rng), rng)
    return finds(analysed(table), "kind == 'feature gain'")


def misheard_phonemes(table, rng, voicing=(0.1, 0.1), place=(0.1, 0.1)):
    """`typed` as phonemes, with each feature of a heard consonant wrong at its rate in A and B."""
    table = typed(table, rng)
    trials = datasets.read_trials(table)
    responses = []
    for text, is_b in zip(
        trials["response_phonemes"].values, table["condition"] == "B", strict=True
    ):
        for swaps, rates in (VOICING, voicing), (PLACE, place):
            wrong = rng.random(len(text)) < rates[is_b]
            text = "".join(swaps.get(x, x) if w else x for x, w in zip(text, wrong, strict=True))
        responses.append(text)
    table = table.assign(stimulus=trials["stimulus_phonemes"].values, response=responses)
    return engine.analyze_sentences(
        datasets.read_trials(table, phonemic="dectalk"), n_resamples=0, rng=0
    )


def voicing_planted(rng):
    study = misheard_phonemes(
        simulate(Design(lists="counterbalanced"), rng), rng, voicing=(0.25, 0.05)
    )
    return finds(study, "measure == 'place - voicing' and difference < 0")


def nothing_planted(rng):
    return finds(
        misheard_phonemes(simulate(Design(lists="fixed"), rng), rng), "family == 'features'"
    )


def even_in_syllables(rng):
    """Sixteen consonants, each either heard or answered at random."""
    heard = expit(rng.normal([-1, 0.5], 0.4, (12, 2)))[..., None, None]
    labels = {"subject": range(12), "condition": ["A", "B"]}
    labels |= {axis: list("ptkfTsSbdgvDzZmn") for axis in ("stimulus", "response")}
    counts = xr.DataArray(rng.multinomial(20, heard * np.eye(16) + (1 - heard) / 16), labels)
    groups, _ = confusion_groups(
        counts, xr.Dataset({"percent_correct": counts.sum(["stimulus", "response"])})
    )
    rows = groups["contrasts"].to_dataframe()
    return rows.query("kind == 'feature gain'")["finding"].any()


def same_errors(favourite):
    def run(rng):
        table = typed(simulate(Design(), rng), rng, favourite=favourite)
        test = engine.permutation_test(datasets.read_trials(table), n_resamples=199, rng=rng)
        return test["p_value"].sel(statistic="uncertainty").item() < 0.05

    return run


def nothing_heard(rng):
    """Thirty subjects answer 40 Harvard sentences with others that were never said."""
    sentences = rng.permutation(harvard())
    table = pd.DataFrame(
        {"subject": np.repeat(range(30), 40), "stimulus": np.tile(sentences[:40], 30)}
    )
    trials = datasets.read_trials(
        table.assign(response=rng.choice(sentences[40:], len(table))), phonemic="dectalk"
    )
    test = engine.permutation_test(trials, n_resamples=199, rng=rng)
    return test["p_value"].sel(statistic="uncertainty").item() < 0.05


# The difference in logits that makes 25 points of words correct, on average.
EFFECT = 1.32
STUDIES = {
    "25 points; 6 subjects, fixed lists of 30 and a second factor": two_factors,
    "25 points; one subject, two lists of 30": one_patient,
    "The primary score, where 80% of the gaps are guessed at rather than 20%": guessing_alone,
    "The same, for a finding in any of the three families": partial(
        guessing_alone, rows="kind != ''"
    ),
    "One feature gains more, where hearing improved evenly": even_improvement,
    "The same, in syllables": even_in_syllables,
    "Voicing gains more than place, where its errors fall from 25% to 5%": voicing_planted,
    "Any finding on features, with fixed lists and no difference": nothing_planted,
    "The same errors, where a third of the guesses are one word": same_errors(1 / 3),
    "The same errors, where guesses are uniformly random": same_errors(0),
    "The same errors, where responses are unrelated sentences": nothing_heard,
}


def share_found(study, n_studies, seed=0):
    rng = np.random.default_rng(seed)
    return 100 * np.mean([study(rng) for _ in range(n_studies)])


LMER = """
suppressMessages(library(lmerTest))
trials <- read.csv(file("stdin"))
trials$x <- (trials$condition == "B") - 0.5
for (one in split(trials, trials$study)) {
  fit <- suppressMessages(suppressWarnings(lmer(
    I(100 * words_correct / words) ~ x + (1 + x || subject) + (1 + x || sentence), one,
    control = lmerControl(calc.derivs = FALSE, check.nobs.vs.nRE = "ignore"))))
  cat(coef(summary(fit))["x", c(1, 2, 5)], "\\n")
}
"""


def against_lme4(tables):
    """Each table's difference, error and p-value: ours, and then a linear mixed model's."""
    text = pd.concat(dict(enumerate(tables)), names=["study"]).to_csv()
    done = subprocess.run(
        ["Rscript", "-e", LMER], input=text, text=True, capture_output=True, check=True
    )
    ours = [np.ravel([t.value, t.error, t.p_value()]) for t in map(b_minus_a, tables)]
    return np.array(ours).T, np.loadtxt(io.StringIO(done.stdout), ndmin=2).T


def row(*cells):
    print(
        "| " + " | ".join(f"{x:.1f}%" if isinstance(x, float) else x for x in cells) + " |",
        flush=True,
    )


def designs(n=2000):
    for name, design in DESIGNS.items():
        row(name, *(false_positives(design._replace(subjects=k), n) for k in (6, 12, 30, 60)))
    for name, design in ONE_SUBJECT.items():
        row(name, false_positives(design, n))
    for controls, lists in (4, "same"), (12, "same"), (12, "fixed"):
        rates = (one_case(controls, lists, effect, n) for effect in (0, -3))
        row(f"One case and {controls} controls, {lists} lists: none, and 3 logits", *rates)


def splits(n=1000):
    for name in "clarity", "shan2022":
        row(name, split_at_random(name, n))


def studies(n=200):
    for name, study in STUDIES.items():
        row(name, share_found(study, n))


def lme4(n=40):
    rng = np.random.default_rng(0)
    for name, design in list(DESIGNS.items())[:5]:
        tables = [scored(simulate(design._replace(effect=0.3), rng), rng) for _ in range(n)]
        ours, theirs = against_lme4(tables)
        agree = 100 * np.mean((ours[2] < 0.05) == (theirs[2] < 0.05))
        row(name, f"{np.median(ours[1] / theirs[1]):.2f}", agree)
    table = real_scores("shan2022")
    face = pd.read_csv(SHARED / "sentences/shan2022.csv")["condition"].to_numpy()
    for shown in "natural", "synthesized":
        own = table.assign(condition=np.where(face == shown, "B", "A"))[
            np.isin(face, [shown, "audio-only"])
        ]
        row(
            f"shan2022, {shown} minus audio-only",
            *(f"{x[0, 0]:.1f} ± {x[1, 0]:.2f}" for x in against_lme4([own])),
        )


if __name__ == "__main__":
    for table in sys.argv[1:] or ["designs", "splits", "studies", "lme4"]:
        {run.__name__: run for run in (designs, splits, studies, lme4)}[table]()
