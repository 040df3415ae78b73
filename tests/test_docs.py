"""Run each page's ``python`` and ``sh`` blocks in order, in an empty folder, as a reader would.

A ``text output`` block must quote what the page has printed, with … for whatever it leaves out.
"""

import glob
import os
import re
import runpy
import shlex
import subprocess
import sysconfig
import textwrap
from itertools import chain
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^ *```(python|sh|text output)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

# A plain call of ours runs in this process, which spares it the start-up.
PLAIN_CALL = re.compile(r"^(misheard (?:[^|<>$#\\\n]|\\\n)*)\n", re.MULTILINE)


def program_of(page):
    """A page's blocks as Python, each on the lines that it has in the page, for tracebacks."""
    program = ""
    for block in BLOCK.finditer(page):
        language, code = block[1], textwrap.dedent(block[2])
        program += "\n" * (page.count("\n", 0, block.start(2)) - program.count("\n"))
        call = "_shell" if language == "sh" else "_check_quoted"
        program += code if language == "python" else f"{call}({code!r})"
    return program


@pytest.fixture
def run(misheard, tmp_path, monkeypatch, capfd):
    """Run a page as one program, so that its blocks share their names and files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    matplotlib.use("agg")

    def shell(code):
        for k, part in enumerate(PLAIN_CALL.split(code)):
            if k % 2:
                words = shlex.split(part.replace("\\\n", " "))[1:]
                expanded = [sorted(glob.glob(word)) or [word] for word in words]  # noqa: PTH207
                print(misheard(*chain.from_iterable(expanded)).stdout)
            elif part.strip():
                command = ["bash", "-euo", "pipefail", "-c", part]
                subprocess.run(command, stdin=subprocess.DEVNULL, check=True)

    def check_quoted(text):
        printed = " ".join(capfd.readouterr().out.split())
        for passage in text.split("…"):
            assert " ".join(passage.split()) in printed

    names = {"_shell": shell, "_check_quoted": check_quoted}
    yield lambda page: exec(compile(program_of(page), "page", "exec"), names)
    pyplot.close("all")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8"))],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_examples_run(page, run):
    run(page.read_text(encoding="utf-8"))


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


def test_blocks_run_in_order_and_share_names_and_files(run, capfd):
    page = (
        "```python\nname = 'a'\n```\n```text\nno code\n```\n- Then:\n  ```sh\n  echo b >a\n  ```\n"
    )
    page += "```python\nimport pathlib\nprint(pathlib.Path(name).read_text())\n```\n"
    run(page)
    assert capfd.readouterr().out.split() == ["b"]


@pytest.mark.parametrize("block", ["python\n1 / 0", "sh\nfalse | cat\ntrue", "text output\nunsaid"])
def test_a_failing_block_is_found_by_its_line(block, run):
    with pytest.raises(
        (ZeroDivisionError, subprocess.CalledProcessError, AssertionError)
    ) as failure:
        run(f"# Title\n\n```{block}\n```\n")
    assert [entry.lineno + 1 for entry in failure.traceback if entry.path == "page"] == [4]
