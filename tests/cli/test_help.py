import os
import pkgutil
import re

import pytest

from misheard import datasets
from misheard.cli import commands
from misheard.lexicon import MisheardError

COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]
SLOW_TO_IMPORT = {"numba", "xarray", "matplotlib", "pandas", "scipy"}


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_an_example(misheard, monkeypatch, command):
    monkeypatch.setenv("TERM", "dumb")
    assert re.search(rf"Example: .*misheard {command}", misheard(*command.split(), "--help").stdout)


def test_help_imports_nothing_slow(misheard_process):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = misheard_process("sentences", "--help", env=environment)
    imported = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
    assert "typer" in imported
    assert not imported & SLOW_TO_IMPORT


def test_a_message_names_flags_here_and_keywords_in_python(misheard, tmp_path):
    (tmp_path / "a.csv").write_text("said,response\na cat,a hat\n")
    said = misheard("sentences", "a.csv", "-o", "out", cwd=tmp_path, fails=True).stderr
    assert said.endswith("Name one with --stimulus.")
    with pytest.raises(MisheardError, match=r"Name one with stimulus=\.$"):
        datasets.read_trials(tmp_path / "a.csv")
