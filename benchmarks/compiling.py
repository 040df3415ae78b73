"""How long Numba compiles on each function's first call, with an empty cache."""

import tempfile

from .commands import measure

PROGRAM = """
import sys
from numba.core import event
from misheard import datasets, engine
trials = datasets.read_trials(datasets.example_path("lipreading"), condition="session")
counts = datasets.read_confusions(datasets.example_path("consonants"))[:3]
with event.install_timer("numba:compile", lambda seconds: print(seconds, file=sys.stderr)):
    engine.{}
"""
CALLS = [
    "distances('pat', 'bad')",
    "align_all('pat', 'bad')",
    "list_alignments('pat', 'bad')",
    "align(trials)",
    "permutation_test(trials, n_resamples=9)",
    "analyze_sentences(trials, n_resamples=9)",
    "sentence_information(trials)",
    "phoneme_table(trials)",
    "sweep_gap_open(trials)",
    "fit_choice(counts)",
    "fit_choice(counts, objective='correlation')",
    "integration_test(counts, n_resamples=9)",
    "analyze_confusions(counts, n_resamples=9)",
    "entropy(counts)",
    "transmitted_information(counts)",
    "sinfa(counts)",
    "phoneme_space(counts)",
    "derive_costs(counts)",
]


class FirstCall:
    params, param_names = CALLS, ["call"]
    timeout = 300

    def track_compiling(self, call):
        said = measure("-c", PROGRAM.format(call), folder=tempfile.gettempdir(), cold=True)[2]
        return float(said or 0)

    track_compiling.unit = "seconds"
