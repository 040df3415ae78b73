"""Spread blocks of work over the cores or a Dask cluster, with the same result either way."""

import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from threading import Event
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numba.core import config

from ...lexicon import MisheardError

Block = TypeVar("Block")
Result = TypeVar("Result")
Seed: TypeAlias = int | np.random.Generator | None
Watcher: TypeAlias = Callable[[str, int, int], None]

MAX_RESAMPLES = 1_000_000
# How long a Dask cluster may be without workers, as while they start.
WORKER_SECONDS = 10
_POLL_SECONDS = 0.1

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda label, done, total: None)
_stepper: ContextVar[Callable[[], None]] = ContextVar("stepper", default=lambda: None)


@contextmanager
def watch_progress(watcher: Watcher) -> Generator[None]:
    """Call ``watcher(label, done, total)`` as the blocks of each long step finish.

    Examples
    --------
    >>> with watch_progress(print):
    ...     _ = map_blocks(abs, [-1], label="Signs")
    Signs 0 1
    Signs 1 1
    """
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def worker_count(client: Any = None) -> int:
    """How many blocks can run at once."""
    if client is not None:
        with _losing_the_scheduler():
            return max(1, sum(client.nthreads().values()))
    return config.NUMBA_NUM_THREADS  # pyright: ignore[reportAttributeAccessIssue]


def spans(total: int, size: int) -> list[slice]:
    """Cut ``range(total)`` into consecutive slices of at most `size`."""
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def map_blocks(
    function: Callable[[Block], Result],
    blocks: Sequence[Block],
    *,
    label: str = "",
    client: Any = None,
    steps: int = 1,
) -> list[Result]:
    """Return ``[function(block) for block in blocks]``, computed on threads or on Dask.

    For Dask, `function` is a module's function or a `functools.partial` of one, and returns its
    result: writes to its arguments would stay on the worker. A block that takes long calls
    `finish_step` after each of its `steps`.
    """
    watcher, total = _watcher.get(), len(blocks) * steps
    results: list[Result] = []
    shown = -1

    def show(stepped: int = 0) -> None:
        nonlocal shown
        done = max(len(results) * steps, min(stepped, total - 1))
        if label and done > shown:
            watcher(label, shown := done, total)

    show()
    is_local = client is None
    with closing(
        _on_threads(function, blocks, show) if is_local else _on_dask(function, blocks, client)
    ) as finished:
        for result in finished:
            results.append(result)
            show()
    return results


def finish_step() -> None:
    """Within a block: count one step towards the progress shown, and stop if the run has."""
    _stepper.get()()


def _on_threads(
    function: Callable[[Block], Result], blocks: Sequence[Block], show: Callable[[int], None]
) -> Generator[Result]:
    steps: list[None] = []
    stopped, is_serial = Event(), len(blocks) < 2 or worker_count() < 2

    def step() -> None:
        if stopped.is_set():
            raise CancelledError
        steps.append(None)
        if is_serial:
            show(len(steps))

    def run(block: Block) -> Result:
        token = _stepper.set(step)
        try:
            return function(block)
        finally:
            _stepper.reset(token)

    if is_serial:
        yield from map(run, blocks)
        return
    pool = ThreadPoolExecutor(worker_count())
    try:
        for future in [pool.submit(run, block) for block in blocks]:
            # On Windows, Ctrl-C does not end a wait that has no time limit.
            while not wait([future], _POLL_SECONDS).done:
                show(len(steps))
            yield future.result()
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


def _on_dask(
    function: Callable[[Block], Result], blocks: Sequence[Block], client: Any
) -> Generator[Result]:
    # The shared arguments travel once, as a task: unlike scattered data, the scheduler can
    # make a task again when its worker dies.
    with _losing_the_scheduler():
        shared = client.submit(_Shared(function).get, pure=False)
        futures = [client.submit(_call, shared, block, pure=False) for block in blocks]
    try:
        for future in futures:
            with _losing_the_scheduler():
                _await(future, client)
                result = future.result()
            yield result
    finally:
        if client.status == "running":
            client.cancel(futures)


def _await(future: Any, client: Any) -> None:
    """Dask itself would wait for a worker for ever."""
    from distributed import wait as wait_on_dask

    last_seen = time.monotonic()
    while not future.done():
        with suppress(TimeoutError):
            wait_on_dask(future, timeout=_POLL_SECONDS * 5)
        if future.done() or client.nthreads():
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen > WORKER_SECONDS:
            address = client.scheduler.address
            raise MisheardError(
                f"The Dask scheduler at {address} has had no workers for {WORKER_SECONDS} s. "
                f"Start some, as with 'dask worker {address}', and run this again."
            )


@contextmanager
def _losing_the_scheduler() -> Generator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm.core import CommClosedError

    try:
        yield
    except (CancelledError, ClosedClientError, CommClosedError, KilledWorker) as error:
        raise MisheardError(
            "The Dask cluster stopped before the work was done. Check the logs of its scheduler "
            "and workers, and run this again."
        ) from error


class _Shared:
    """Hides a function's arguments from Dask, which would search them for tasks."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def get(self) -> Callable[[Any], Any]:
        return self.function


def _call(function: Callable[[Block], Result], block: Block) -> Result:
    return function(block)


def seed_of(rng: Seed) -> int:
    """The integer that fixes every block's random stream, and that a study records."""
    if isinstance(rng, int | np.integer):
        if not 0 <= rng < 2**63:
            raise MisheardError(f"The seed must be a whole number from 0 to 2**63 - 1, not {rng}.")
        return int(rng)
    return int(np.random.default_rng(rng).integers(2**63))


def block_rng(seed: int, *index: int) -> np.random.Generator:
    """The random stream of one block: it depends on the seed and the block's index alone."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=index))


def check_resamples(n_resamples: int) -> None:
    """Refuse a number of permutations or resamples that is negative or past the limit."""
    if not isinstance(n_resamples, int | np.integer) or not 0 <= n_resamples <= MAX_RESAMPLES:
        raise MisheardError(
            "The number of permutations or resamples must be a whole number from 0 to "
            f"{MAX_RESAMPLES:,}, not {n_resamples!r}."
        )
