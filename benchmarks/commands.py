"""Whole commands, each in a process of its own: a later run's time and memory."""

import math
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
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
    misheard("sentences", datasets.example_path("lipreading"), "-o", "stored", folder=folder)
    return ["report", "stored/study.nc", "-o", "page.html"]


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

    def setup_cache(self):
        """Each command's seconds and megabytes, from one run after the kernels are compiled."""
        found = {}
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            misheard("demo", folder=folder)
            for name, arguments in COMMANDS.items():
                with suppress(NotImplementedError):
                    *found[name], said = misheard(*arguments(folder), folder=folder)
                    if "Compiling" in said:
                        *found[name], _ = misheard(*arguments(folder), folder=folder)
        return found

    def track_time(self, found, command):
        return found.get(command, [math.nan] * 2)[0]

    def track_peak_memory(self, found, command):
        return found.get(command, [math.nan] * 2)[1]

    track_time.unit = "seconds"
    track_peak_memory.unit = "megabytes"
