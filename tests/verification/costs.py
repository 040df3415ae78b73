"""The tables of docs/methods/costs.md: ties, recovery of true pairs, and scaling."""

import json
import sys

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.isotonic import IsotonicRegression
from sklearn.manifold import MDS

from misheard import datasets, engine, lexicon
from misheard.engine.alignment.presets import IS_VOWEL, PRESETS
from misheard.engine.space.phoneme_space import dissimilarities, proportions_by_kind

from ..real_data import SHARED
from .calibration import columns, found_columns, trials_of

SYMBOLS = list(lexicon.SYMBOLS)
SENTENCE_SETS = ["clarity", "shan2022", "eccc", "crowdspeech"]
SAME_KIND = IS_VOWEL[:, None] == IS_VOWEL
UNIT = engine.Costs(SYMBOLS, 1 - np.eye(len(SYMBOLS)), 1, 0)

# Jeffers & Barley's (1971) visemes, from which no preset was made. /h/ is put with /k/.
JEFFERS_BARLEY = "fv RorwUuY bpmM W DT CJSZ Oc sz a@^AeIiyEx| dlntLN gkGh"


def mean_alignments(trials, costs):
    costs = engine.load_costs(costs)
    swept = engine.sweep_gap_open(trials, costs=costs, gap_open=[costs.gap_open], max_phonemes=50)
    return swept.mean_alignments.item()


def sentence_set(name):
    rows = pd.read_csv((SHARED / f"sentences/{name}.csv"), dtype=str, keep_default_na=False)
    return datasets.read_trials(rows[["stimulus", "response"]])


def lipreading_channel():
    """Stimulus x response probabilities: 40% right, 45% within the viseme, 15% anywhere."""
    viseme = np.array([next(v for v in JEFFERS_BARLEY.split() if s in v) for s in SYMBOLS])
    alike = (viseme[:, None] == viseme) & SAME_KIND
    return 0.4 * np.eye(len(SYMBOLS)) + 0.45 * _rows(alike) + 0.15 * _rows(SAME_KIND)


def listening_channel(counts):
    """A real matrix's confusions. Its missing phonemes are 70% right, and else anywhere."""
    channel = 0.7 * np.eye(len(SYMBOLS)) + 0.3 * _rows(SAME_KIND)
    kinds, phonemes = proportions_by_kind(counts, None)
    heard = [SYMBOLS.index(phonemes[label]) for label in kinds["consonants"].index]
    channel[heard] = 0
    channel[np.ix_(heard, heard)] = kinds["consonants"]
    return channel


def _rows(weights):
    return weights / weights.sum(axis=1, keepdims=True)


def simulate(sentences, channel, rng, *, by_word=True):
    """True alignments. A quarter of the words (or phonemes) are lost; a tenth gain one before."""
    units = [s.split() if by_word else list(s.replace(" ", "")) for s in sentences]
    vocabulary = [unit for sentence in units for unit in sentence]
    alignments = []
    for sentence in units:
        stimulus = response = ""
        for unit in sentence:
            if rng.random() < 0.1:
                guess = vocabulary[rng.integers(len(vocabulary))]
                stimulus, response = stimulus + "-" * len(guess), response + guess
            heard = [SYMBOLS[rng.choice(len(SYMBOLS), p=channel[SYMBOLS.index(s)])] for s in unit]
            stimulus += unit
            response += "-" * len(unit) if rng.random() < 0.25 else "".join(heard)
        alignments.append((stimulus, response))
    return alignments


def recovered(alignments, costs):
    """The share of the true phoneme pairs that the costs find."""
    true = [{pair for pair in columns(*alignment) if all(pair)} for alignment in alignments]
    found = found_columns(trials_of(alignments), costs)
    return sum(map(len, map(set.intersection, true, found))) / sum(map(len, true))


def without_opening(name):
    costs = engine.load_costs(name)
    return engine.Costs(costs.symbols, costs.substitution, costs.indel, 0)


def miller_nicely():
    paths = sorted((SHARED / "confusions/miller_nicely1955").glob("*.tsv"))
    return {path.stem.split("_")[1]: datasets.read_confusions(path) for path in paths}


def consonant_dissimilarities(counts):
    kinds, phonemes = proportions_by_kind(counts, None)
    table = kinds["consonants"]
    return dissimilarities(table.to_numpy()), [phonemes[label] for label in table.index]


def stress_of(points, dissimilarity, power=1):
    """Kruskal's stress, or S-stress with a power of 2, by scikit-learn's monotone regression."""
    distances = pdist(points) ** power
    disparities = IsotonicRegression().fit_transform(squareform(dissimilarity).round(12), distances)
    return np.linalg.norm(distances - disparities) / np.linalg.norm(distances)


def scikit_learn(dissimilarity, **options):
    options = {"init": "random", "n_init": 4, "random_state": 0} | options
    return MDS(4, metric_mds=False, metric="precomputed", **options).fit_transform(dissimilarity)


def agreement(counts, name):
    """The rank correlation of a preset's costs with a matrix's dissimilarities."""
    dissimilarity, symbols = consonant_dissimilarities(counts)
    rows = [SYMBOLS.index(symbol) for symbol in symbols]
    costs = engine.load_costs(name).substitution[np.ix_(rows, rows)]
    return spearmanr(squareform(costs), squareform(dissimilarity)).statistic


def show(corner, rows, style):
    header = [corner, *next(iter(rows.values()))]
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(format(value, style) for value in row.values())} |")


def show_ties():
    sets = {name: sentence_set(name) for name in SENTENCE_SETS}
    rows = {name: {c: mean_alignments(trials, c) for c in PRESETS} for name, trials in sets.items()}
    show("Sentences", rows, ",.2f")


def show_recovery(tables):
    harvard = json.loads((SHARED / "sentences/harvard_sentences.json").read_bytes())["data"]
    sentences = [lexicon.transcribe(sentence) for sentence in harvard] * 3
    listening = listening_channel(tables["snr-12"])
    derived = engine.derive_costs(tables["snr0"]).costs
    cases = {
        "Lipreading, `visual`": (lipreading_channel(), "visual"),
        "Listening, `auditory`": (listening, "auditory"),
        "Listening, derived": (listening, derived),
    }
    rows = {}
    for unit in ("words", "phonemes"):
        for case, (channel, graded) in cases.items():
            truth = simulate(sentences, channel, np.random.default_rng(1), by_word=unit == "words")
            rivals = {"Graded": graded, "Graded, no opening": without_opening(graded)}
            rivals |= {"`flat`": "flat", "Table I": "viseme", "Unit": UNIT}
            rows[f"{case}; {unit} lost"] = {k: recovered(truth, c) for k, c in rivals.items()}
    show("Simulation", rows, ".1%")


def show_scaling(tables):
    rows = {}
    for name, counts in tables.items():
        apart = consonant_dissimilarities(counts)[0]
        solutions = {
            "ours": engine.scale(apart, dimensions=4).coordinates,
            "as published": engine.scale(apart, dimensions=4, objective="s_stress").coordinates,
            "scikit-learn": scikit_learn(apart),
        }
        if "--long" in sys.argv:
            solutions["scikit-learn, long"] = scikit_learn(
                apart, n_init=20, eps=1e-9, max_iter=3000
            )
        rows[name] = {
            f"{measure}: {whose}": stress_of(points, apart, power)
            for power, measure in enumerate(["Stress", "S-stress"], 1)
            for whose, points in solutions.items()
        }
    show("Table", rows, ".4f")


if __name__ == "__main__":
    tables = miller_nicely()
    show_ties()
    show_recovery(tables)
    names = ["auditory", "visual"]
    show("Costs", {n: {k: agreement(t, n) for k, t in tables.items()} for n in names}, ".2f")
    show_scaling(tables)
