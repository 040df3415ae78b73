import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import netCDF4
import pandas as pd
import pytest
import xarray as xr

from misheard import datasets
from misheard.lexicon import MisheardError
from tests.real_data import ROOT


def study_of(number, *groups, analysis="sentences"):
    labels = {"subject": ["S1"], "condition": ["A"], "stimulus": ["b"], "response": ["b"]}
    known = {
        "tests": xr.Dataset({"observed": ("statistic", [number])}, {"statistic": ["s"]}),
        "words": xr.Dataset({"count": ("row", [number])}),
    }
    counts, groups = xr.DataArray([[[[number]]]], labels), {name: known[name] for name in groups}
    return datasets.build_study(counts, groups, analysis=analysis, options={}, notes=[])


def contents(folder):
    names = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in names.items()
        if path.name[0] != "." and name[0] != "." and path.is_file()
    }


@pytest.fixture
def out(tmp_path):
    """A folder with the results of a first run."""
    extra = {"report.html": "é", "figures/one.svg": b"<svg/>"}
    datasets.write_results(study_of(1, "tests", "words"), tmp_path / "out", extra=extra)
    return tmp_path / "out"


def test_a_rerun_removes_stale_results_and_nothing_else(out):
    (out / "notes.txt").write_bytes(b"mine")
    datasets.write_file(out / "my_costs.csv", "ours, but no result")
    datasets.write_file(out / "report.html", "drawn again")
    datasets.check_output(out)
    written = datasets.write_results(study_of(2, "tests"), out)
    assert [path.name for path in written] == ["study.nc", "tests.csv"]
    assert set(contents(out)) == {"study.nc", "tests.csv", "notes.txt", "my_costs.csv"}
    assert contents(out)["tests.csv"] == b"statistic,observed\ns,2\n"
    assert not (out / "figures").exists()


@pytest.mark.parametrize("reason", ["is an input", "has been changed", "no record of writing"])
def test_inputs_and_other_people_s_files_are_left_alone(out, reason):
    inputs = [out / "figures" / ".." / "words.csv"] if "input" in reason else []
    if "changed" in reason:
        (out / "words.csv").write_bytes(b"edited")
    if "record" in reason:
        (out / ".misheard-files.json").unlink()
    before = contents(out)
    with pytest.raises(MisheardError, match=reason):
        datasets.check_output(out, inputs)
    with pytest.raises(MisheardError, match=reason):
        datasets.write_results(study_of(2, "tests"), out, inputs=inputs)
    with pytest.raises(MisheardError, match=reason):
        datasets.write_file(out / "words.csv", "new", inputs=inputs)
    assert contents(out) == before


def test_a_file_in_place_of_the_folder(out):
    with pytest.raises(MisheardError, match=r"tests\.csv is a file, not a folder"):
        datasets.check_output(out / "tests.csv" / "deeper")


@pytest.mark.parametrize("steps", range(11))
def test_ctrl_c_while_renaming_leaves_the_earlier_results(out, monkeypatch, steps):
    old, replace, left = contents(out), Path.replace, iter(range(steps))

    def interrupted(path, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        datasets.write_results(study_of(2, "tests", "words"), out)
    assert contents(out) == old
    datasets.write_results(study_of(3, "tests"), out)
    assert set(contents(out)) == {"study.nc", "tests.csv"}


def write_in_a_process(out, preparation):
    code = f"""
import os, sys
from misheard import datasets, lexicon
study = datasets.open_study("study.nc")
{preparation}
try:
    datasets.write_results(study, ".", extra={{"report.html": "new"}})
except lexicon.MisheardError as error:
    sys.exit(str(error))
"""
    return subprocess.run([sys.executable, "-Pc", code], cwd=out, capture_output=True, text=True)


def test_a_full_disk_leaves_the_earlier_results(out):
    pytest.importorskip("resource")
    before = contents(out)
    done = write_in_a_process(
        out, "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (4096, 4096))"
    )
    assert (done.returncode, done.stderr[:15]) == (1, "Cannot write to")
    assert contents(out) == before
    assert not (out / ".misheard-partial").exists()


def test_a_kill_leaves_the_earlier_results_and_a_rerun_tidies_up(out):
    before = contents(out)
    assert write_in_a_process(out, "os.fsync = lambda _: os._exit(9)").returncode == 9
    assert contents(out) == before
    datasets.write_results(study_of(2), out)
    assert not (out / ".misheard-partial").exists()


def test_writers_in_one_folder_take_turns(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: datasets.write_file(tmp_path / f"{i % 2}", str(i) * 999), range(8)))
    assert [len(set(content)) for content in contents(tmp_path).values()] == [1, 1]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "-ing", "\t=1", "-1|'x'!A0"])
def test_a_formula_stays_text(tmp_path, text):
    path = datasets.write_file(tmp_path / "table.csv", pd.DataFrame({text: [text]}))
    assert pd.read_csv(path).to_dict("list") == {"'" + text: ["'" + text]}


def test_numbers_and_other_text_are_written_as_they_are(tmp_path):
    frame = pd.DataFrame(
        {
            "snr": ["-6", "+1.5", "-1e-3"],
            "level": ["-6 dB", "-", "@"],
            "response": ['a "b", c', "two\nlines", "ʃ"],
            "p": [0.1 + 0.2, None, -2.0],
            "flag": [True, False, True],
        }
    )
    path = datasets.write_file(tmp_path / "table.csv", frame)
    pd.testing.assert_frame_equal(pd.read_csv(path), frame.astype({"snr": float}))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert datasets.write_file(path, frame[["p", "flag"]]).read_bytes().startswith(b"p,flag\n0.3,")


def test_an_edited_list_of_words_is_kept_and_the_way_back_is_named(tmp_path):
    words = datasets.write_file(tmp_path / "words.csv", "word,replacement\nteh,\n")
    words.write_text("word,replacement\nteh,the\n", encoding="utf-8")
    for inputs in [], [words]:
        with pytest.raises(MisheardError, match="Rename it and give that to lexicon="):
            datasets.check_output(tmp_path, inputs)


@pytest.mark.parametrize("recorded", [True, False])
def test_another_kind_of_analysis_goes_into_a_folder_of_its_own(out, recorded):
    if not recorded:
        (out / ".misheard-run.json").unlink()
    before = contents(out)
    for groups in (["tests", "words"], ["tests"]):
        datasets.check_output(out, [out / "study.nc"], analysis="confusions")
        datasets.write_results(study_of(2, *groups, analysis="confusions"), out)
    theirs = {
        f"confusions/{name}": content for name, content in contents(out / "confusions").items()
    }
    assert set(theirs) == {"confusions/study.nc", "confusions/tests.csv"}
    assert contents(out) == before | theirs
    datasets.write_results(study_of(3), out)
    assert set(contents(out)) == {"study.nc", *theirs}


def test_two_kinds_at_once_keep_both(tmp_path):
    studies = [study_of(1, analysis=kind) for kind in ("sentences", "confusions")]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda study: datasets.write_results(study, tmp_path), studies))
    assert len(contents(tmp_path)) == 2


def test_a_table_open_in_excel_loses_neither_run(out, monkeypatch):
    """Windows refuses to rename a file that Excel has open, or to open it for writing."""
    before, replace, open_ = contents(out), Path.replace, Path.open

    def locked(path, other):
        if out / "words.csv" in (path, other) and other != "rb":
            raise PermissionError(13, "The file is being used by another process", str(path))

    monkeypatch.setattr(Path, "replace", lambda path, to: locked(path, to) or replace(path, to))
    monkeypatch.setattr(
        Path, "open", lambda path, mode="r", **k: locked(path, mode) or open_(path, mode, **k)
    )
    with pytest.raises(MisheardError, match=r"words\.csv is open in another program"):
        datasets.check_output(out)
    with pytest.raises(MisheardError, match=r"words\.csv cannot be replaced.*are in .*new-1"):
        datasets.write_results(study_of(2, "tests", "words"), out)
    assert contents(out).items() > before.items()
    assert datasets.open_study(out / "new-1" / "study.nc").identical(study_of(2, "tests", "words"))


def test_netcdf_is_never_given_a_folder_that_is_not_ascii(tmp_path, monkeypatch):
    dataset, paths = netCDF4.Dataset, []
    monkeypatch.setattr(
        netCDF4, "Dataset", lambda x, *a, **k: paths.append(x) or dataset(x, *a, **k)
    )
    study = study_of(1, "tests")
    study.attrs["provenance"] = study.attrs["provenance"].replace("[]", f'["{"note" * 30_000}"]')
    [path, _] = datasets.write_results(study, tmp_path / "Hörtest 聴力")
    assert datasets.open_study(path).identical(study)
    assert paths and all(str(path).isascii() for path in paths)


EXACT = pd.DataFrame(
    {
        "subject": ["007", "NA", "-x", "'=1", "'tis", "ʃ"],
        "phonemes": ["@nd", "-#b", "=a,b", "'-6", "-", "+"],
        "finding": [True, False] * 3,
    }
)


def documented(language):
    page = (ROOT / "docs" / "results.md").read_text("utf-8")
    return re.search(rf"```{language}\n(.*?)```", page.partition("## Read a table")[2], re.DOTALL)[
        1
    ]


@pytest.fixture
def exact(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return datasets.write_file("out/trials.csv", EXACT)


def test_pandas_and_misheard_get_the_exact_values_back(exact):
    exec(documented("python"), names := {})
    assert names["trials"].to_dict("list") == EXACT.to_dict("list")
    assert datasets.read_table(exact).cells[:, :2].tolist() == EXACT.values[:, :2].tolist()


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_gets_the_exact_values_back(exact):
    show = 'cat(trials$subject, trials$phonemes, class(trials$finding), sep = "\\n")'
    Path("read.R").write_text(documented("r") + show)
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    printed = subprocess.check_output(["Rscript", "read.R"], encoding="utf-8", env=environment)
    assert printed.split() == [*EXACT.subject, *EXACT.phonemes, "logical"]
