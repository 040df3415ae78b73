import re
import shlex

from misheard import datasets


def table(folder, analysis, name):
    return datasets.table(datasets.open_study(folder / analysis / "study.nc"), name)


def test_the_demo_finds_what_was_planted(misheard, tmp_path):
    printed, folder = misheard("demo", cwd=tmp_path).stdout, tmp_path / "misheard-demo"
    for name in "lipreading", "consonants":
        example = datasets.example_path(name)
        assert (folder / example.name).read_bytes() == example.read_bytes()
    for analysis in "sentences", "confusions":
        assert str(folder / analysis / "report.html") in printed
        study = datasets.open_study(folder / analysis / "study.nc")
        assert datasets.provenance(study)["simulated"]
    assert "All of these data are simulated." in printed

    integration = table(folder, "confusions", "integration")
    assert list(integration.query("poor_integrator")["subject"]) == ["S03", "S15", "S22"]
    gain = table(folder, "sentences", "contrasts").query(
        "primary and within.str.startswith('gain')"
    )
    assert gain["finding"].item()
    assert f"changed by {gain['mean_first'].item():+.1f} points for “trained”" in printed
    assert table(folder, "sentences", "tests")["p_value"].max() < 0.01

    commands = re.findall(r"^\$ misheard (.*)", printed, re.MULTILINE)
    assert len(commands) == 2
    for command in commands:
        assert misheard(*shlex.split(command), cwd=tmp_path).stdout in printed


def test_an_edited_example_is_kept(misheard, tmp_path):
    edited = tmp_path / datasets.example_path("lipreading").name
    edited.write_text("my own trials")
    assert "will not be overwritten" in misheard("demo", "-o", tmp_path, fails=True).stderr
    assert edited.read_text() == "my own trials"
