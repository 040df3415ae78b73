"""The ``misheard`` command."""

import gc
import sys

import typer

from ..lexicon import MisheardError
from .commands import align, confusions, costs, demo, report, sentences, sweep, transcribe, visemes

app = typer.Typer(
    help="How people mishear or mis-see speech.",
    epilog=demo.EXAMPLE,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (demo, sentences, confusions, transcribe, align, costs, sweep, visemes, report):
    app.command(epilog=module.EXAMPLE)(getattr(module, module.__name__.rpartition(".")[2]))


def main() -> None:
    """Run a command. A user's mistake ends it with a message, not a traceback."""
    # Imports and the dictionary make many objects that all stay alive. Searching them for
    # garbage, as they grow and again at exit, would take a tenth of a run.
    gc.set_threshold(200_000)
    try:
        app()
    except (MisheardError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()
