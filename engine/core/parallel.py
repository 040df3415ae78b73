"""Spread blocks of work over the cores or a Dask cluster, with the same result either way."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numba.core import config

from ...lexicon import MisheardError

Block = TypeVar("Block")
Result = TypeVar("Result")
Seed: TypeAlias = int | np.random.Generator | None
Watcher: TypeAlias = Callable[[str, int, int], None]

MAX_RESAMPLES = 1_000_000

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda label, done, total: None)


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
) -> list[Result]:
    """Return ``[function(block) for block in blocks]``, computed on threads or on Dask.

    For Dask, `function` is a module's function or a `functools.partial` of one, and returns its
    result: writes to its arguments would stay on the worker.
    """
    watcher = _watcher.get()
    results: list[Result] = []
    with _running(function, blocks, client) as finished:
        while True:
            if label:
                watcher(label, len(results), len(blocks))
            if len(results) == len(blocks):
                return results
            results.append(next(finished))


@contextmanager
def _running(function: Callable[[Any], Any], blocks: Sequence[Any], client: Any) -> Generator[Any]:
    """Start the blocks, yield an iterator over their results, and cancel what is left."""
    if client is not None:
        # The shared arguments travel once, as a task: unlike scattered data, the scheduler can
        # make a task again when its worker dies.
        shared = client.submit(_Shared(function).get, pure=False)
        futures = [client.submit(_call, shared, block, pure=False) for block in blocks]
        try:
            yield (future.result() for future in futures)
        finally:
            client.cancel(futures)
    elif len(blocks) < 2 or worker_count() < 2:
        yield map(function, blocks)
    else:
        pool = ThreadPoolExecutor(worker_count())
        try:
            yield pool.map(function, blocks)
        finally:
            pool.shutdown(cancel_futures=True)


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
