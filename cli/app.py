"""The ``misheard`` command."""

import importlib
import pkgutil
import sys

import typer

from ..lexicon import MisheardError
from . import commands

app = typer.Typer(
    help="How people mishear or mis-see speech.",
    epilog="Example: misheard demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _root() -> None:
    pass


for _module in pkgutil.iter_modules(commands.__path__):
    _command = importlib.import_module(f"{commands.__name__}.{_module.name}")
    app.command(epilog=_command.EXAMPLE)(getattr(_command, _module.name))


def main() -> None:
    """Run a command. A user's mistake ends it with a message, not a traceback."""
    try:
        app()
    except (MisheardError, OSError) as error:
        sys.exit(f"Error: {error}")
