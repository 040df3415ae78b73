"""What surrounds a command's analysis: progress, the notice of compiling, and the cluster."""

import asyncio
import logging
from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from typing import Any

from numba.core import event
from rich.console import Console
from rich.progress import Progress, TaskID

from .. import engine
from ..lexicon import MisheardError

_CONNECT_SECONDS = 5


class _CompileNotice(event.Listener):
    said = False

    def __init__(self, console: Console) -> None:
        self.console = console

    def on_start(self, event: event.Event) -> None:
        if not self.said:
            self.console.print("Compiling kernels for this machine; later runs skip this step.")
            _CompileNotice.said = True

    def on_end(self, event: event.Event) -> None:
        pass


@contextmanager
def running(scheduler: str | None = None) -> Generator[Any]:
    """Show progress on standard error, and yield the scheduler's Dask client, or None."""
    console = Console(stderr=True, highlight=False)
    bars = Progress(console=console, transient=True, disable=not console.is_terminal)
    tasks: dict[str, TaskID] = {}

    def show(label: str, done: int, total: int) -> None:
        if label not in tasks:
            tasks[label] = bars.add_task(label)
        bars.update(tasks[label], completed=done, total=total, visible=done < total)

    with ExitStack() as stack:
        client = stack.enter_context(_connect(scheduler)) if scheduler else None
        stack.enter_context(event.install_listener("numba:compile", _CompileNotice(console)))
        stack.enter_context(engine.watch_progress(show))
        stack.enter_context(bars)
        console.show_cursor()  # a forced stop would leave it hidden
        yield client


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise MisheardError(
            "--scheduler needs Dask. Install misheard with its dask extra: pip install '.[dask]'"
        ) from error
    # Dask logs a traceback for a lost scheduler, which gets a message of ours.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        # Dask sets no time limit on the greeting, which another program at the port never sends.
        asyncio.run(asyncio.wait_for(_greet(address), _CONNECT_SECONDS))
        return Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise MisheardError(
            f"No Dask scheduler answers at {address}. Give the address that 'dask scheduler' "
            "printed, such as tcp://127.0.0.1:8786."
        ) from error


async def _greet(address: str) -> None:
    from distributed import Security
    from distributed.comm.core import connect

    connection = await connect(address, **Security().get_connection_args("client"))
    await connection.close()
