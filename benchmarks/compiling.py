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
CALLS = ["distances('pat', 'bad')", "analyze_sentences(trials)", "analyze_confusions(counts)"]


class FirstCall:
    params, param_names = CALLS, ["call"]
    timeout = 300

    def track_compiling(self, call):
        said = measure("-c", PROGRAM.format(call), folder=tempfile.gettempdir(), cold=True)[2]
        return float(said or 0)

    track_compiling.unit = "seconds"
