"""Regenerate the simulated example files: ``python docs/simulate_examples.py``."""

import numpy as np
import pandas as pd

from misheard import datasets, engine

SEED = 1
TITLE = "Simulated data: no person gave these responses."

N_LIPREADERS = 32
TRAINING_GAIN = {"control": 2, "trained": 20}  # in percent of words

N_LISTENERS = 29
POOR_INTEGRATORS = {"S03": 0.45, "S15": 0.4, "S22": 0.45}  # their efficiency; the others have 1


def lipreading() -> pd.DataFrame:
    """Two groups lipread half of the sentences before training, and the other half after it."""
    generator = np.random.default_rng(SEED)
    sentences = list(datasets.read_lines(datasets.example_path("sentences")))
    rows = []
    for number in range(N_LIPREADERS):
        subject, group = f"L{number + 1:02}", list(TRAINING_GAIN)[number % 2]
        skill = 15 + number // 2
        before, after = np.array_split(generator.permutation(sentences), 2)
        rows += [(subject, group, "before", text, skill) for text in before]
        rows += [(subject, group, "after", text, skill + TRAINING_GAIN[group]) for text in after]
    trials = pd.DataFrame(rows, columns=["subject", "group", "session", "stimulus", "accuracy"])
    trials["response"] = engine.simulate_lipreading(
        trials["stimulus"],
        accuracy=trials.pop("accuracy"),
        vocabulary=datasets.read_lines(datasets.example_path("words")),
        rng=generator,
    )
    return trials


def consonants() -> pd.DataFrame:
    """A matrix for each listener and condition, one above another."""
    generator = np.random.default_rng(SEED)
    subjects = [f"S{number + 1:02}" for number in range(N_LISTENERS)]
    counts = engine.simulate_listeners(
        N_LISTENERS,
        trials=40,
        audio=generator.uniform(20, 70, N_LISTENERS),
        visual=generator.uniform(24, 40, N_LISTENERS),
        efficiency=[POOR_INTEGRATORS.get(subject, 1) for subject in subjects],
        rng=generator,
    )["counts"]
    return counts.stack(row=["subject", "condition", "stimulus"]).T.to_pandas().reset_index()


def example_texts() -> dict[str, str]:
    """What each simulated example file holds, by the example's name."""
    return {
        simulate.__name__: f"{TITLE}\n" + simulate().to_csv(index=False, lineterminator="\n")
        for simulate in (lipreading, consonants)
    }


if __name__ == "__main__":
    for name, text in example_texts().items():
        datasets.example_path(name).write_bytes(text.encode())
