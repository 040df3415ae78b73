import pandas as pd
import pytest

from misheard import datasets, engine, report

SCRIPT = "</script><script>window.ran = true</script>"
CONDITIONS = ["$\\oops$ <b>", "雑音"]


def study_of(rows, reading=None, **options):
    trials = datasets.read_trials(pd.DataFrame(rows), **(reading or {}))
    return engine.analyze_sentences(trials, **{"n_resamples": 199, "rng": 0} | options)


@pytest.fixture(scope="session")
def study():
    heard = {"pat my dog": "bat my dog", "feed the cat": "feed a cap", "she sings": SCRIPT}
    return study_of(
        {"subject": f"S{subject}", "condition": condition, "stimulus": said, "response": typed}
        | {"trial": 100 + number}
        for subject in range(4)
        for condition in CONDITIONS
        for number, (said, typed) in enumerate(heard.items())
    )


@pytest.fixture(scope="session")
def files(study):
    return report.render(study)


@pytest.fixture(scope="session")
def training():
    path = datasets.example_path("lipreading")
    trials = datasets.read_trials(path, condition="session", group="group")
    return engine.analyze_sentences(trials, n_resamples=99, rng=0)
