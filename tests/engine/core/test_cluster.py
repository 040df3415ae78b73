"""The analyses on a real Dask scheduler and two worker processes, all on loopback."""

import subprocess
import sys
from contextlib import ExitStack

import pytest
import xarray as xr

from misheard import datasets, engine
from misheard.engine.permutation import shuffling

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client, and the workers' processes."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen([*command, "--scheduler-file", "address.json"], cwd=folder)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        client = distributed.Client(scheduler_file=folder / "address.json", timeout=120)
        stack.enter_context(client)
        client.wait_for_workers(2, timeout=120)
        yield client, workers


@pytest.fixture(scope="module")
def trials():
    return datasets.read_trials(datasets.example_path("lipreading"), condition="session")


def tasks_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("analysis", ["fit_choice", "integration_test", "analyze_confusions"])
def test_choice_theory(cluster, analysis):
    counts = engine.simulate_listeners(4, stimuli=list("pbtdkg"), rng=0).counts
    options = {} if analysis == "fit_choice" else {"n_resamples": 99, "rng": 1}
    client, analyse = cluster[0], getattr(engine, analysis)
    before = tasks_run(client)
    xr.testing.assert_identical(
        analyse(counts, **options, client=client), analyse(counts, **options)
    )
    assert tasks_run(client) > before


def test_the_command(cluster, misheard, tmp_path):
    client, example = cluster[0], datasets.example_path("lipreading")
    options = ["sentences", example, "--condition", "session", "--no-report", "-o"]
    misheard(*options, tmp_path / "here")
    before = tasks_run(client)
    misheard(*options, tmp_path / "there", "--scheduler", client.scheduler.address)
    assert tasks_run(client) > before
    xr.testing.assert_identical(
        *(datasets.open_study(tmp_path / name / "study.nc") for name in ("here", "there"))
    )


def test_a_worker_killed_mid_run_changes_nothing(cluster, trials, monkeypatch):
    client, workers = cluster
    local = engine.permutation_test(trials, n_resamples=4000, rng=1)
    monkeypatch.setattr(shuffling, "SHUFFLE_BYTES", 200_000)
    busy = []

    def kill_a_worker(label, done, total):
        if done and not busy:
            busy.extend(map(len, client.processing().values()))
            workers[0].kill()

    with engine.watch_progress(kill_a_worker):
        remote = engine.permutation_test(trials, n_resamples=4000, rng=1, client=client)
    xr.testing.assert_identical(remote, local)
    assert len(busy) == 2 and all(busy)
    assert len(client.nthreads()) == 1
