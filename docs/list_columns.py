"""Rewrite the end of output.md from the schema: ``python docs/list_columns.py``."""

from collections.abc import Iterator
from pathlib import Path

from misheard.datasets.schema import GROUPS
from misheard.datasets.schema.declaration import Group
from misheard.datasets.schema.root import LABELS, ROOT
from misheard.datasets.study.tables import UNLABELLED

MARK = "<!-- What follows is written by: python docs/list_columns.py -->\n"
ABOUT_TABLES = (
    "A run writes the tables that apply to it. Each entry starts with what one row stands for. "
    "`datasets.table(study, GROUP)` gives the same table in Python."
)


def updated(page: str) -> str:
    """The page with everything after the mark written afresh."""
    tables = {name: group for name, group in GROUPS.items() if group.table}
    links = [f"[{group.table}](#{group.table.replace('.', '')})" for group in tables.values()]
    lines = ["", "## Tables", "", ABOUT_TABLES, "", ", ".join(links)]
    for name, group in tables.items():
        lines += _section(group.table, group, f"Group `{name}`.")
    lines += ["", "## Groups that are only in study.nc", *_section("The root", ROOT)]
    for name, group in GROUPS.items():
        if not group.table:
            lines += _section(name, group)
    lines += ["", "### Labels that any group may have", *_table("Variable", LABELS)]
    return page.partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


def _section(title: str, group: Group, place: str = "") -> Iterator[str]:
    keys = " × ".join(f"`{name}`" for name in group.rows if name not in UNLABELLED)
    sentences = [f"{group.about.rstrip('.')}.", keys and f"Rows: {keys}.", place]
    yield from ["", f"### {title}", "", " ".join(filter(None, sentences))]
    yield from _table("Column" if group.table else "Variable", group.columns)
    arrays = {
        f"{name}({', '.join(dimensions)})": meaning
        for name, (dimensions, meaning) in group.arrays.items()
    }
    yield from _table("Only in study.nc" if group.table else "Array", arrays)


def _table(heading: str, meanings: dict[str, str]) -> Iterator[str]:
    if meanings:
        yield from ["", f"| {heading} | Meaning |", "|---|---|"]
    for name, meaning in meanings.items():
        escaped = meaning.rstrip(".").replace("|", r"\|")
        yield f"| `{name}` | {escaped} |"


if __name__ == "__main__":
    path = Path(__file__).with_name("output.md")
    path.write_text(updated(path.read_text(encoding="utf-8")), encoding="utf-8")
