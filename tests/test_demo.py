import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from misheard import datasets

ANALYSES = ["sentences", "confusions"]


@pytest.fixture(scope="module")
def demo(misheard, tmp_path_factory):
    """Two runs at once into the default folder: that folder, and what each printed."""
    place = tmp_path_factory.mktemp("demo")
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(misheard, "demo", cwd=place) for _ in range(2)]
    return place / "misheard-demo", [run.result().stdout for run in runs]


def table(folder, analysis, name):
    return datasets.table(datasets.open_study(folder / analysis / "study.nc"), name)


# One test, because pytest-xdist would run the demo again in each worker that got a part of it.
def test_demo(demo, misheard):
    folder, (printed, twin) = demo
    assert printed == twin
    for name in "lipreading", "consonants":
        example = datasets.example_path(name)
        assert (folder / example.name).read_bytes() == example.read_bytes()
    for analysis in ANALYSES:
        assert str(folder.relative_to(folder.parent) / analysis / "report.html") in printed
        study = datasets.open_study(folder / analysis / "study.nc")
        assert "Simulated data" in " ".join(datasets.provenance(study)["notes"])
    assert "All of these data are simulated." in printed

    integration = table(folder, "confusions", "integration")
    assert list(integration.query("poor_integrator")["subject"]) == ["S03", "S15", "S22"]
    assert table(folder, "sentences", "tests")["p_value"].max() < 0.01

    for command in re.findall(r"^\$ misheard (.*)", printed, re.MULTILINE):
        assert misheard(*shlex.split(command), cwd=folder.parent).stdout in printed


def test_an_edited_example_is_kept(misheard, tmp_path):
    edited = tmp_path / datasets.example_path("lipreading").name
    edited.write_text("my own trials")
    assert "will not be overwritten" in misheard("demo", "-o", tmp_path, fails=True).stderr
    assert edited.read_text() == "my own trials"
