import os
import pkgutil
import re

import pytest

from misheard.cli import commands

COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]
SLOW_TO_IMPORT = {"numba", "xarray", "matplotlib", "pandas", "scipy"}


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_an_example_and_imports_nothing_slow(misheard, command):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "TERM": "dumb"}
    done = misheard(*command.split(), "--help", env=environment)
    assert re.search(rf"Example: .*misheard {command}", done.stdout)
    imported = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
    assert "typer" in imported
    assert not imported & SLOW_TO_IMPORT
