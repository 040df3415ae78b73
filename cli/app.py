"""The ``misheard`` command."""

import gc
import shlex
import sys

import typer

from ..lexicon import MisheardError
from ..lexicon.errors import NAMING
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


# The library's names whose flag or command is not simply their spelling with hyphens.
_CALLED = {
    "n_trials": "--trials",
    "n_resamples": "--resamples",
    "engine.analyze_sentences": "'misheard sentences'",
}


def _on_the_command_line(name: str, value: object) -> str:
    flag = _CALLED.get(name, "--" + name.replace("_", "-"))
    if isinstance(value, list):
        value = " ".join(value) or "none"
    return flag if value is None else f"{flag} {shlex.quote(str(value))}"


def run(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake ends it with a message, not a traceback."""
    token = NAMING.set(_on_the_command_line)
    try:
        app(arguments, prog_name="misheard")
    except (MisheardError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        NAMING.reset(token)


def main() -> None:
    """Run a command as a process of its own."""
    # Imports and the dictionary make many objects that all stay alive. Searching them for
    # garbage, as they grow and again at exit, would take a tenth of a run.
    gc.set_threshold(200_000)
    try:
        run()
    finally:
        gc.freeze()
