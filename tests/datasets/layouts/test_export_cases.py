"""Invented files, laid out as experiment programs save them, against their clean twins."""

import shlex

import pandas as pd
import pytest

from misheard import datasets
from misheard.lexicon import MisheardError
from tests.real_data import ROOT

FOLDER = ROOT / "tests" / "data" / "exports"
CASES = pd.read_csv(FOLDER / "cases.tsv", sep="\t", index_col="case")
READERS = {"sentences": datasets.read_trials, "confusions": datasets.read_confusions}
REMEDIES = {
    "jspsych": "where='trial_type=survey-text'",
    "psychopy": "wide= and key=.*Name one with stimulus=",
    "eprime": "Name one with response=",
    "gorilla": "where='Zone Type=response_text_entry'",
    "qualtrics-wide": "give wide= and key=",
    "key-file": "holds ids, such as 's01'.*key=",
    "psychopy-keys": "Name one with response=",
}


def files_and_options(case):
    files, *options = CASES.arguments[case].split(" --")
    pairs = (shlex.split(option) for option in options)
    return shlex.split(files), {name: value[0] if value else True for name, *value in pairs}


def essentials(read):
    if "trial" not in read.dims:
        return read.to_series().to_dict()
    names = ["subject", "stimulus", "response", "stimulus_phonemes", "response_phonemes"]
    return {name: read[name].values.tolist() for name in names}


@pytest.mark.parametrize("case", CASES.index)
def test_each_case_equals_its_clean_twin(case, monkeypatch):
    monkeypatch.chdir(FOLDER / case)
    read, (files, options) = READERS[CASES.command[case]], files_and_options(case)
    clean = essentials(read("clean.csv"))
    assert essentials(read(files, **options)) == clean
    if case in REMEDIES:
        with pytest.raises(MisheardError, match=REMEDIES[case]):
            read(files)
    else:
        assert essentials(read(files)) == clean


def test_the_command_reports_and_records_the_rows_left_out(misheard, tmp_path):
    arguments = shlex.split(CASES.arguments["jspsych"])
    done = misheard("sentences", *arguments, "--no-report", "-o", tmp_path, cwd=FOLDER / "jspsych")
    assert "Rows left out: 22 (trial_type is not survey-text)." in done.stdout
    reading = datasets.provenance(datasets.open_study(tmp_path / "study.nc"))["reading"]
    assert reading["left_out"] == [{"reason": "trial_type is not survey-text", "rows": 22}]
