"""Run each page's ``python`` and ``sh`` blocks in order, in an empty folder, as a reader would."""

import os
import re
import runpy
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^ *```(python|sh)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

# A page is one program, so that its Python blocks share their names and the shell sees their files.
SHELL = "__import__('subprocess').run(['bash', '-euo', 'pipefail', '-c', {!r}], check=True)"


def program_of(page):
    """A page's blocks as Python, each on the lines that it has in the page, for tracebacks."""
    program = ""
    for block in BLOCK.finditer(page):
        language, code = block[1], textwrap.dedent(block[2])
        program += "\n" * (page.count("\n", 0, block.start(2)) - program.count("\n"))
        program += code if language == "python" else SHELL.format(code)
    return program


def run(program, folder):
    (folder / "page.py").write_text(program, encoding="utf-8")
    (folder / "work").mkdir()
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    return subprocess.run(
        [sys.executable, folder / "page.py"],
        cwd=folder / "work",
        env=os.environ | {"PATH": path, "MPLBACKEND": "agg"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8"))],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_examples_run(page, tmp_path, request):
    program = program_of(page.read_text(encoding="utf-8"))
    if "../shared/data" in program:
        (tmp_path / "shared").symlink_to(request.getfixturevalue("shared").parent)
    done = run(program, tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("name", "script"), [("output", "list_columns"), ("api", "list_names")])
def test_generated_pages_are_current(name, script):
    page = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    updated = runpy.run_path(str(ROOT / "docs" / f"{script}.py"))["updated"]
    assert page == updated(page), f"run: python docs/{script}.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_blocks_run_in_order_and_share_names_and_files(tmp_path):
    page = (
        "```python\nname = 'a'\n```\n```text\nno code\n```\n- Then:\n  ```sh\n  echo b >a\n  ```\n"
    )
    page += "```python\nprint(open(name).read())\n```\n"
    assert run(program_of(page), tmp_path).stdout.split() == ["b"]


@pytest.mark.parametrize("block", ["python\n1 / 0", "sh\nfalse | cat\ntrue"])
def test_a_failing_block_is_found_by_its_line(block, tmp_path):
    done = run(program_of(f"# Title\n\n```{block}\n```\n"), tmp_path)
    assert done.returncode != 0
    assert 'page.py", line 4' in done.stderr
