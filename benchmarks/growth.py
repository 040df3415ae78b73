"""How ``misheard sentences`` starts up, and how its time and memory grow with the study."""

import tempfile
from pathlib import Path

from .commands import measure, misheard, paper_size
from .studies import typed_trials

SIZES = [(10_000, 1000), (100_000, 1000), (1_000_000, 1000), (100_000, 10_000)]


def start_up(folder):
    arguments = paper_size(folder)
    misheard(*arguments, folder=folder)
    imports = "import numba, xarray, matplotlib.pyplot"
    baseline = min(measure("-c", imports, folder=folder)[0] for _ in range(5))
    print(
        f"| Run | Seconds | Times the import |\n|---|--:|--:|\n| `{imports}` | {baseline:.2f} | |"
    )
    for name, cold in [("First run", True), ("Later run", False)]:
        runs = [misheard(*arguments, folder=folder, cold=cold) for _ in range(1 if cold else 3)]
        seconds, _, said = min(runs)
        assert ("Compiling" in said) == cold
        print(f"| {name} | {seconds:.1f} | {seconds / baseline:.1f} |", flush=True)


def growth(folder):
    print("\n| Responses | Permutations | Seconds | Peak GB |\n|--:|--:|--:|--:|")
    for responses, permutations in SIZES:
        typed_trials(responses, 720).to_csv(folder / "typed.csv", index=False)
        arguments = ["sentences", "typed.csv", "--permutations", permutations, "-o", "out"]
        seconds, megabytes, _ = misheard(*arguments, folder=folder)
        cells = f"{responses:,} | {permutations:,} | {seconds:.1f} | {megabytes / 1000:.2f}"
        print(f"| {cells} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        start_up(Path(scratch))
        growth(Path(scratch))
