"""Imports run one way."""

import ast
from importlib.util import resolve_name

import pytest

from tests.real_data import ROOT

# What each folder may import, beside itself. One that is not listed follows its parent.
BELOW_ENGINE = "lexicon datasets engine.kernels engine.core"
MAY_IMPORT = {
    "lexicon": "",
    "datasets": "lexicon",
    "datasets.schema": "",
    "datasets.files": "lexicon",
    "datasets.study": "lexicon datasets.schema datasets.files",
    "datasets.settings": "lexicon datasets.schema datasets.files datasets.study",
    "engine": "lexicon datasets",
    "engine.kernels": "",
    "report": "lexicon datasets",
    "cli": "lexicon datasets engine report",
} | {
    f"engine.{folder}": " ".join([BELOW_ENGINE, *(f"engine.{name}" for name in others.split())])
    for folder, others in {
        "core": "",
        "choice": "",
        "alignment": "",
        "channel": "alignment choice",
        "words": "alignment",
        "space": "alignment",
        "permutation": "alignment",
        "integration": "alignment choice channel",
        "information": "alignment channel",
        "contrasts": "alignment channel information",
        "simulation": "alignment choice integration",
    }.items()
}
SOURCES = [
    path
    for folder in ("lexicon", "datasets", "engine", "report", "cli")
    for path in (ROOT / folder).rglob("*.py")
]


def imports(path, package):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_each_folder_imports_only_those_below_it():
    against = []
    for path in SOURCES:
        parts = path.relative_to(ROOT).parent.parts
        folder = next(name for name in (".".join(parts[:2]), parts[0]) if name in MAY_IMPORT)
        allowed = tuple(f"misheard.{name}." for name in [folder, *MAY_IMPORT[folder].split()])
        against += [
            (path.name, name)
            for name in imports(path, ".".join(["misheard", *parts]))
            if name.startswith("misheard.") and not f"{name}.".startswith(allowed)
        ]
    assert len(SOURCES) > 100
    assert not against


@pytest.mark.parametrize(("folder", "other"), [("tests", "benchmarks"), ("benchmarks", "tests")])
def test_tests_and_benchmarks_stand_apart(folder, other):
    imported = {
        name.partition(".")[0]
        for path in (ROOT / folder).rglob("*.py")
        for name in imports(path, ".".join(path.relative_to(ROOT).parent.parts))
    }
    assert "misheard" in imported
    assert other not in imported
