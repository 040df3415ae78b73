import socket
import threading

import pytest

from misheard import datasets, engine
from misheard.engine.core import parallel
from misheard.lexicon import MisheardError


def test_progress_moves_within_a_block_of_shuffles(monkeypatch):
    monkeypatch.setattr(parallel, "worker_count", lambda client=None: 1)
    trials, shares = datasets.read_trials(datasets.example_path("lipreading")), []

    def note(label, done, total):
        shares.extend([done / total] if label == "Shuffling" else [])

    with engine.watch_progress(note):
        engine.permutation_test(trials, n_resamples=50, rng=1)
    assert (shares[0], shares[-1], sorted(shares)) == (0, 1, shares)
    assert len(shares) > 20


def test_an_interruption_stops_blocks_that_have_started(monkeypatch):
    monkeypatch.setattr(parallel, "worker_count", lambda client=None: 2)
    finished = []

    def block(index):
        for _ in range(1000):
            threading.Event().wait(0.01)
            parallel.finish_step()
        finished.append(index)

    def interrupt(label, done, total):
        if done:
            raise KeyboardInterrupt

    with engine.watch_progress(interrupt), pytest.raises(KeyboardInterrupt):
        parallel.map_blocks(block, range(4), label="Waiting", steps=1000)
    assert not finished


def test_a_scheduler_without_workers(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "WORKER_SECONDS", 0)
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=0, processes=False, **options) as cluster,
        distributed.Client(cluster) as client,
        pytest.raises(MisheardError, match=r"no workers.*dask worker tcp://127\.0\.0\.1"),
    ):
        parallel.map_blocks(abs, [-1], client=client)


def test_a_cluster_that_stops_mid_run():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, processes=False, **options) as cluster:
        client = distributed.Client(cluster)
        client.close()
        with pytest.raises(MisheardError, match="cluster stopped"):
            parallel.map_blocks(abs, [-1], client=client)


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_without_a_scheduler(misheard_process, tmp_path, listens):
    pytest.importorskip("distributed")
    with socket.create_server(("127.0.0.1", 0)) if listens else socket.socket() as port:
        if not listens:
            port.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        example = datasets.example_path("lipreading")
        done = misheard_process(
            "sentences", example, "--scheduler", address, "-o", tmp_path, fails=True, timeout=40
        )
    assert done.stderr.startswith(f"Error: No Dask scheduler answers at {address}.")
