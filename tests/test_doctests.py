import doctest
import importlib
import importlib.util
import pkgutil
from pathlib import Path

import pytest


def modules():
    for folder in ["lexicon", "datasets", "engine", "report", "cli"]:
        package = importlib.import_module(f"misheard.{folder}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if ">>>" in Path(importlib.util.find_spec(module.name).origin).read_text("utf-8"):
                yield module.name


@pytest.mark.parametrize("name", list(modules()))
def test_docstring_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.testmod(importlib.import_module(name), optionflags=flags)
    assert attempted and not failed
