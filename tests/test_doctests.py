import doctest
import importlib
import pkgutil

import pytest


def modules():
    for folder in ["lexicon", "datasets", "engine", "report", "cli"]:
        package = importlib.import_module(f"misheard.{folder}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield module.name


@pytest.mark.parametrize("name", list(modules()))
def test_docstring_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.testmod(importlib.import_module(name), optionflags=flags).failed == 0
