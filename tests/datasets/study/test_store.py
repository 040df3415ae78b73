"""study.nc, its tables, and the docs' list of their columns."""

import subprocess
import sys
from pathlib import Path

import netCDF4
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from misheard import datasets, report
from misheard.lexicon import MisheardError
from tests.real_data import ROOT


@pytest.fixture(scope="module")
def study():
    frame = pd.DataFrame(
        {
            "subject": ["007", "007", "Zoë"],
            "trials": ["-6", "0", "0"],
            "âge/群": ["young", "young", "old"],
            "stimulus": ["a cat", "café", "a dog"],
            "response": ["", None, "=1+1"],
            "cost": ["x", "y", "z"],
            "cost_input": ["u", "v", "w"],
        }
    )
    trials = datasets.read_trials(frame, condition="trials", group="âge/群")
    labels = datasets.design_of(trials).coords
    counts = xr.DataArray(
        np.arange(16).reshape(2, 2, 2, 2),
        labels | {"stimulus": ["ʃ", "-"], "response": ["ʃ", "-"]},
        ("subject", "condition", "stimulus", "response"),
        attrs={"source": "alignments"},
    )
    cell = ("subject", "condition")
    groups = {
        "trials": trials.assign(cost=("trial", [1, 2, 3])),
        "summary": xr.Dataset(
            {"trials": (cell, [[1, 1], [0, 1]]), "p_value": (cell, [[0.5, np.nan], [1, 0.25]])},
            labels,
        ),
        "fits": xr.Dataset({"present": (cell, np.eye(2, dtype=bool))}, labels),
        "words": xr.Dataset({"word": ("row", np.array([], dtype=object))}),
    }
    options = {"seed": np.int64(3), "costs": Path("é.csv")}
    return datasets.build_study(counts, groups, analysis="sentences", options=options, notes=["é"])


@pytest.fixture
def stored(study, tmp_path):
    datasets.save_study(study, tmp_path / "étude 群.nc")
    return tmp_path / "étude 群.nc"


def test_everything_round_trips(study, stored):
    opened = datasets.open_study(stored)
    xr.testing.assert_identical(opened, study)
    blank, missing, formula = datasets.results(opened, "trials")["response"].values
    assert (blank, pd.isna(missing), formula) == ("", True, "=1+1")
    assert opened["fits"]["present"].dtype == bool
    assert datasets.provenance(opened)["options"] == {"seed": 3, "costs": "é.csv"}
    for name in study.children:
        pd.testing.assert_frame_equal(datasets.table(opened, name), datasets.table(study, name))


def test_the_file_is_readable_without_misheard(stored):
    with xr.open_datatree(stored) as plain:
        assert plain["counts"].sel(subject="Zoë", condition="0", stimulus="ʃ", response="-") == 13
        assert plain.attrs["format_version"] == 2
        codes = plain["trials"]["response_label"]
        assert codes.values.tolist() == [0, -1, 1]
        assert plain["trials"][codes.attrs["strings"]].values.tolist() == ["", "=1+1"]
        assert "p-value" in plain["summary"]["p_value"].attrs["long_name"]


def test_tables_keep_the_user_s_columns_and_rename_those_that_clash(study):
    summary = datasets.table(study, "summary")
    assert list(summary) == ["subject", "âge/群", "trials_input", "trials", "p_value"]
    assert summary.values[-1].tolist() == ["Zoë", "old", "0", 1, 0.25]
    assert len(summary) == 3
    costs = datasets.table(study, "trials").filter(like="cost").iloc[0].to_dict()
    assert costs == {"cost_input_input": "x", "cost_input": "u", "cost": 1}


def test_read_confusions_takes_a_study_s_counts(study, stored):
    counts = datasets.read_confusions(stored)
    assert counts.equals(study["counts"])
    assert counts.attrs["source"] == "alignments"
    with pytest.raises(MisheardError, match="Give it alone"):
        datasets.read_confusions(stored, condition="snr")


def test_a_file_of_version_1_still_opens():
    """Four simulated trials, as release 0.1.0 stored them. Never write this file again."""
    study = datasets.open_study(ROOT / "tests" / "data" / "version_1.nc")
    assert study["subject"].values.tolist() == ["007", "Zoë"]
    assert study["counts"].sel(subject="007", condition="-6", stimulus="k", response="h") == 1
    trials = datasets.table(study, "trials").fillna({"response": "missing"})
    assert trials["response"].tolist() == ["a hat", "", "missing", "the dog"]
    assert trials["phonemes_correct"].tolist() == [3, 0, 0, 5]
    assert datasets.table(study, "summary")["snr"].tolist() == ["-6", "0"]
    assert datasets.provenance(study)["analysis"] == "sentences"


def test_an_undeclared_variable_is_a_bug(study):
    groups = {"tests": xr.Dataset({"surprise": ("statistic", [1])})}
    with pytest.raises(TypeError, match="declares no 'surprise'"):
        datasets.build_study(study["counts"], groups, analysis="sentences", options={}, notes=[])


def test_a_newer_format(stored):
    with netCDF4.Dataset(stored, "a") as file:
        file.format_version = 3
    with pytest.raises(MisheardError, match=r"format_version 3.*Upgrade"):
        datasets.open_study(stored)


@pytest.mark.parametrize("share", [0.001, 0.5, 0.99])
def test_a_truncated_file(stored, share):
    content = stored.read_bytes()
    stored.write_bytes(content[: int(share * len(content))])
    with pytest.raises(MisheardError, match="truncated or damaged"):
        datasets.open_study(stored)


def test_foreign_files(tmp_path):
    xr.Dataset({"counts": ("x", [1])}).to_netcdf(tmp_path / "weather.nc")
    (tmp_path / "text.nc").write_bytes(b"stimulus,response\n")
    for name in ("weather.nc", "text.nc"):
        with pytest.raises(MisheardError, match="not a misheard study"):
            datasets.open_study(tmp_path / name)


def test_only_a_whole_study_is_saved(study, tmp_path):
    with pytest.raises(MisheardError, match="not a whole study"):
        datasets.save_study(study["counts"], tmp_path / "counts.nc")


def test_a_study_opens_while_xarray_holds_its_file_open(stored):
    script = (
        "import sys, xarray; from misheard import datasets\n"
        "with xarray.open_datatree(sys.argv[1]):\n"
        "    assert datasets.open_study(sys.argv[1]).identical(datasets.open_study(sys.argv[1]))"
    )
    # In a process of its own, since the failure is a crash.
    assert subprocess.run([sys.executable, "-P", "-c", script, stored]).returncode == 0


@pytest.mark.parametrize("analysis", ["sentences", "confusions"])
def test_version_1_opens_whole_and_makes_its_report(analysis, tmp_path):
    """Small simulated studies, as release 0.1.0 stored them. Never write these files again."""
    path = ROOT / "tests" / "data" / f"version_1_{analysis}.nc"
    study = datasets.open_study(path)
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        for name, group in {"/": file, **file.groups}.items():
            for key, variable in group.variables.items():
                if not key.endswith("_strings"):
                    values = variable[...]
                    if "strings" in variable.ncattrs():
                        values = group[variable.strings][...][values]
                    np.testing.assert_array_equal(study[name][key].values, values)
    assert datasets.provenance(study)["simulated"]
    assert "Holm p" in report.render(study)["report.html"]
    datasets.save_study(study, tmp_path / "again.nc")
    assert datasets.open_study(tmp_path / "again.nc").identical(study)
