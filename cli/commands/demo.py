"""``misheard demo``."""

import shlex
from pathlib import Path

import typer

from ..options import common as options
from .confusions import confusions
from .sentences import sentences

EXAMPLE = "Example: misheard demo -o misheard-demo"


def demo(output: options.OutputFolder = Path("misheard-demo")) -> None:
    """Run both analyses on simulated example files, which show the input formats."""
    typed, matrices = (_copy_example(name, output) for name in ("lipreading", "consonants"))

    _announce("Lipreaders type what they see, before and after training")
    _show("sentences", typed, "--condition session --group group", output / "sentences")
    sentences(files=[typed], output=output / "sentences", condition=["session"], group="group")

    _announce("Listeners name consonants by ear (A), by eye (V) and by both (AV)")
    _show("confusions", matrices, "", output / "confusions")
    confusions(files=[matrices], output=output / "confusions")

    typer.echo(
        f"\nAll of these data are simulated. To analyse your own, lay them out like {typed} "
        f"or {matrices}."
    )


def _copy_example(name: str, folder: Path) -> Path:
    from ... import datasets

    example = datasets.example_path(name)
    return datasets.write_file(folder / example.name, example.read_bytes())


def _announce(study: str) -> None:
    typer.secho(f"\n{study} (simulated)", bold=True)


def _show(command: str, file: Path, flags: str, output: Path) -> None:
    words = ["misheard", command, str(file), *flags.split(), "-o", str(output)]
    typer.echo(f"$ {shlex.join(words)}\n")
