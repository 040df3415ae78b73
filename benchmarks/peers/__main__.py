"""Print the table against the peers: ``python -m benchmarks.peers [WORD...]``.

With words, only the rows that contain all of them are run. This folder has no ``__init__.py``,
so that asv, whose environments lack the peers, does not import it.
"""

import importlib
import os
import platform
import subprocess
import sys

TOPICS = ["alignment", "choice", "transcription", "words", "cores"]
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi2,+fma"}


def main(words):
    # Read when NumPy and Numba are first imported.
    os.environ.update(NUMBA_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    print("| Work | Data | Peer | Ours | Theirs | Ratio | Target |\n|---|---|---|--:|--:|--:|--:|")
    print_rows(words)
    if not words and platform.machine() in ("x86_64", "AMD64"):
        rows = "print_rows(['alignment', 'cost', 'StringZilla'], ', held to AVX2')"
        program = f"from {__package__}.__main__ import print_rows; {rows}"
        subprocess.run([sys.executable, "-c", program], env=os.environ | AVX2, check=True)


def print_rows(words, remark=""):
    for topic in [word for word in words if word in TOPICS] or TOPICS:
        for contest in importlib.import_module(f"{__package__}.{topic}").contests():
            names = [contest.work + remark, contest.data, contest.peer]
            if all(word in " ".join([topic, *names]) for word in words):
                ours, theirs = contest.run()
                ratio = f"{theirs / ours:.{1 + (theirs < 3 * ours)}f}×" + (
                    " (short)" if theirs / ours < contest.target else ""
                )
                cells = [*names, duration(ours), duration(theirs), ratio, f"{contest.target}×"]
                print(f"| {' | '.join(cells)} |", flush=True)


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:,.{1 + (seconds < 10)}f} s"


if __name__ == "__main__":
    main(sys.argv[1:])
