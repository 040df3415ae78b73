"""The ``misheard`` command."""

import gc
import shlex
import sys
from collections import Counter
from typing import Any

import typer
from typer.core import TyperCommand

from ..lexicon import MisheardError
from ..lexicon.errors import NAMING
from .commands import align, confusions, costs, demo, report, sentences, sweep, transcribe, visemes
from .interrupting import stop_promptly


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse an option that takes one value and is given several: only the last would count."""
        for option, times in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if times > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                hint = " If each stimulus has a column, give --wide."
                raise MisheardError(
                    f"{option.opts[0]} is given {times} times, but takes one value. Give it once."
                    + (hint if option.name == "response" else "")
                )
        return super().parse_args(ctx, args)


app = typer.Typer(
    help="How people mishear or mis-see speech.",
    epilog=demo.EXAMPLE,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (demo, sentences, confusions, transcribe, align, costs, sweep, visemes, report):
    app.command(cls=_Command, epilog=module.EXAMPLE)(
        getattr(module, module.__name__.rpartition(".")[2])
    )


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
    gc.set_threshold(2_000_000)
    # Wherever Dask is installed, xarray imports it, which takes a tenth of a short run.
    if not any(argument.startswith("--scheduler") for argument in sys.argv):
        sys.modules["dask"] = None  # pyright: ignore[reportArgumentType]
    # On Windows, output to a file or a pipe is in a code page that has no phonetic symbols.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # pyright: ignore[reportAttributeAccessIssue]
    stop_promptly()
    try:
        run()
    finally:
        gc.freeze()
