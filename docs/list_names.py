"""Rewrite the end of api.md from the docstrings: ``python docs/list_names.py``."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from misheard import datasets, engine, lexicon, report

MARK = "<!-- What follows is written by: python docs/list_names.py -->\n"


def updated(page: str) -> str:
    """The page with everything after the mark written afresh."""
    lines = [line for package in (datasets, engine, report, lexicon) for line in _section(package)]
    return page.partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


def _section(package: ModuleType) -> Iterator[str]:
    yield from ["", f"## {package.__name__}", "", "| Name | What it gives |", "|---|---|"]
    constants = []
    for name in package.__all__:
        if callable(value := getattr(package, name)):
            summary = str(inspect.getdoc(value)).splitlines()[0].replace("``", "`")
            yield f"| `{name}{_data_arguments(value)}` | {summary} |"
        else:
            constants.append(f"`{name}`")
    if constants:
        yield from ["", f"Constants: {', '.join(constants)}."]


def _data_arguments(value: object) -> str:
    if not inspect.isfunction(value):
        return ""
    parameters = inspect.signature(value).parameters.values()
    names = ("..." if p.kind == p.KEYWORD_ONLY else p.name for p in parameters)
    return f"({', '.join(dict.fromkeys(names))})"


if __name__ == "__main__":
    path = Path(__file__).with_name("api.md")
    path.write_text(updated(path.read_text(encoding="utf-8")), encoding="utf-8")
