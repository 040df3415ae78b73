"""Whole commands, each in a process of its own: a later run's time and memory, and a first run."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from misheard import datasets

from .sources import shared
from .studies import typed_trials


def measure(*arguments, folder, cold=False):
    """The seconds, peak megabytes and standard error of ``python ARGUMENTS`` on all cores."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as errors:
        ignored = ["NUMBA_NUM_THREADS", "PYTHONDONTWRITEBYTECODE"]
        env = {name: value for name, value in os.environ.items() if name not in ignored}
        env |= {"NUMBA_CACHE_DIR": cache} if cold else {}
        start = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        errors.seek(0)
        said = errors.read()
    assert status == 0, said
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), said


def misheard(*arguments, **options):
    return measure("-m", "misheard.cli", *arguments, **options)


def paper_size(folder):
    typed_trials().to_csv(folder / "typed.csv", index=False)
    return ["sentences", "typed.csv", "--permutations", 10_000, "-o", "out"]


def stored_study(folder):
    misheard("sentences", datasets.example_path("lipreading"), "-o", "out", folder=folder)
    return ["report", "out/study.nc", "-o", "page.html"]


def on_real(command, name, *options):
    return lambda folder: [command, shared(name), *options]


MILLER_NICELY = "confusions/miller_nicely1955/table04_snr0.tsv"
CROWD = "sentences/crowdspeech.csv"
COMMANDS = {
    "help": lambda folder: ["--help"],
    "demo": lambda folder: ["demo"],
    "align": lambda folder: ["align", "pass the salt", "pass this all"],
    "transcribe, small": lambda folder: ["transcribe", datasets.example_path("sentences")],
    "transcribe, crowdspeech": on_real("transcribe", CROWD, "--column", "response"),
    "sentences, paper size": paper_size,
    "sentences, clarity": on_real("sentences", "sentences/clarity.csv", "-o", "out"),
    "sentences, crowdspeech": on_real("sentences", CROWD, "-o", "out"),
    "confusions, simulated": lambda _: [
        "confusions",
        datasets.example_path("consonants"),
        "-o",
        "out",
    ],
    "confusions, UIUC": on_real("confusions", "confusions/uiuc_listeners.csv", "-o", "out"),
    "costs": on_real("costs", MILLER_NICELY, "-o", "costs.csv"),
    "visemes": on_real("visemes", MILLER_NICELY),
    "sweep": on_real("sweep", "sentences/clarity.csv"),
    "report": stored_study,
}


class Commands:
    params, param_names = list(COMMANDS), ["command"]
    timeout = 600

    def setup(self, command):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.arguments = COMMANDS[command](self.folder)
        misheard(*self.arguments, folder=self.folder)

    def teardown(self, command):
        self.scratch.cleanup()

    def track_time(self, command):
        return min(misheard(*self.arguments, folder=self.folder)[0] for _ in range(3))

    def track_first_run(self, command):
        return misheard(*self.arguments, folder=self.folder, cold=True)[0]

    def track_peak_memory(self, command):
        return misheard(*self.arguments, folder=self.folder)[1]

    track_time.unit = track_first_run.unit = "seconds"
    track_peak_memory.unit = "megabytes"
