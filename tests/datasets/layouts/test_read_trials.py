import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from misheard import datasets, engine
from misheard.lexicon import MisheardError


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Read one file's text, or several files by name."""
    monkeypatch.chdir(tmp_path)

    def read(files, **options):
        files = {"data.csv": files} if isinstance(files, str) else files
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf-8")
        return datasets.read_trials(list(files), **options)

    return read


def values(trials, name):
    return trials[name].values.tolist()


@pytest.mark.parametrize(
    "header", ["Participant,TARGET,Answer", " listener , Sentence , typed", "ID,prompt,RESPONSE"]
)
def test_usual_names_in_any_case(read, header):
    trials = read(f"{header}\n007,a cat,a hat\n")
    assert [trials[name].item() for name in ("subject", "stimulus", "response")] == [
        *("007", "a cat", "a hat")
    ]
    assert f"stimulus = {header.split(',')[1].strip()!r}" in trials.attrs["notes"]


def test_two_candidates_are_both_named_and_an_option_chooses(read):
    content = "id,participant,stimulus,response\n1,P1,cat,hat\n"
    with pytest.raises(MisheardError, match=r"'id' and 'participant'\. Choose one with subject="):
        read(content)
    assert read(content, subject="Participant")["subject"].item() == "P1"
    assert read(content, subject="none")["subject"].item() == "all"
    assert read(content, condition="id")["subject"].item() == "P1"


def test_na_null_and_none_are_words_and_a_blank_is_a_trial(read):
    trials = read("stimulus,response\nnone,NA\nnull,null\nnun,none\nnan,\n")
    assert values(trials, "response") == ["NA", "null", "none", ""]
    assert [bool(phonemes) for phonemes in values(trials, "response_phonemes")] == [1, 1, 1, 0]


def test_a_missing_response_is_not_a_blank_one(read):
    records = [{"stimulus": "a", "response": ""}, {"stimulus": "a", "response": None}]
    for trials in (
        read({"data.json": json.dumps(records)}),
        datasets.read_trials(pd.DataFrame(records)),
    ):
        assert pd.isna(values(trials, "response")).tolist() == [False, True]


def test_a_wholly_blank_subject_column_is_one_subject(read):
    assert values(read("subject,stimulus,response\n,a,b\n ,c,d\n"), "subject") == ["all", "all"]


def test_psychopy_rows_that_are_no_trials_are_counted(read):
    trials = read(
        "sentence,typed,welcome.rt,participant,\n,,2.5,P1,\na cat,a hat,,P1,\n,,,P1,\nEnd of file\n"
    )
    assert trials.sizes["trial"] == 1
    assert "skipped 3 rows (2, 4, 5): no trial" in trials.attrs["notes"]


def test_conditions_are_crossed_in_natural_order(read):
    rows = ["10;AV", "−1,5;A", "-12;A", "2,0;AV", ";V"]
    content = "SNR;mode;stimulus;response\n" + "".join(f"{row};a;b\n" for row in rows)
    trials = read(content, condition=["snr", "mode"])
    assert datasets.factors(trials)["SNR"].tolist() == ["10", "-1.5", "-12", "2", "(blank)"]
    design = datasets.design_of(trials)
    assert design.coords["condition"].tolist() == [
        *("-12, A", "-1.5, A", "2, AV", "10, AV", "(blank), V")
    ]
    assert design.coords["factor_2"].values.tolist() == ["A", "A", "AV", "AV", "V"]


def test_what_is_pooled_or_looks_alike_is_reported(read):
    rows = "S1,60,0,a,b\nS1,60,6,a,b\ns1,70,0,a,b\ns1,70,6,a,b\n"
    notes = read("subject,age,snr,stimulus,response\n" + rows).attrs["notes"]
    assert "Pooled over 'snr';" in notes
    assert "kept apart: 'S1' and 's1'" in notes


ONE = "stimulus,response\na,b\n"


@pytest.mark.parametrize(
    ("names", "file_names", "subjects", "conditions"),
    [
        (["007.csv", "012.csv"], None, ["007", "012"], ["all", "all"]),
        (["p1/data.csv", "p2/data.csv"], None, ["p1", "p2"], ["all", "all"]),
        (["A.csv", "V.csv"], "condition", ["all", "all"], ["A", "V"]),
        (["p1_-6_x_y.csv", "p2_0_z.csv"], "{subject}_{snr}_*", ["p1", "p2"], ["-6", "0"]),
        (["A/p1.csv", "V/p1.csv"], "{mode}/{subject}.csv", ["p1", "p1"], ["A", "V"]),
    ],
)
def test_labels_from_file_names(read, names, file_names, subjects, conditions):
    trials = read(dict.fromkeys(names, ONE), file_names=file_names)
    assert (values(trials, "subject"), values(trials, "condition")) == (subjects, conditions)


def test_a_sheet_for_each_subject(tmp_path):
    book = openpyxl.Workbook()
    for title in ("P1", "P2"):
        worksheet = book.create_sheet(title)
        worksheet.append(["stimulus", "response"])
        worksheet.append(["a", "b"])
    book.save(tmp_path / "all.xlsx")
    trials = datasets.read_trials(tmp_path / "all.xlsx", sheet="all")
    assert values(trials, "subject") == ["P1", "P2"]


def test_no_column_of_any_file_is_lost(read):
    trials = read(
        {"1.csv": "stimulus,response,x,x\na,b,1,2\n", "2.csv": "Response,stimulus\nd,c\n"}
    )
    assert values(trials, "input_column") == ["stimulus", "response", "x", "x_4", "subject"]
    assert trials["input"].fillna("?").values.tolist() == [list("ab121"), list("cd??2")]


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ("stimulus,said\na,b\n", {}, "no response column.*'stimulus', 'said'.*response="),
        (ONE, {"condition": "snr"}, "no column 'snr', which condition= names"),
        (ONE, {"stimulus": "response", "response": "response"}, "both name 'response'"),
        ("stimulus,response\n", {}, "no trials"),
        (ONE + " ,c\n", {}, "data.csv, row 3, column 'stimulus': the stimulus is empty"),
        (ONE + "c,#NAME?\n", {}, "row 3, column 'response': #NAME. is a spreadsheet's error"),
        ("id,stimulus,response\n1,a,b\n,c,d\n", {}, "row 3, column 'id': the subject is blank"),
        ("id,g,stimulus,response\n1,x,a,b\n1,y,c,d\n", {"group": "g"}, "'1' has both 'x' and 'y'"),
        ({"1.csv": ONE, "2.csv": "id,stimulus,response\n1,a,b\n"}, {}, "but 1.csv has none"),
        ({"1.csv": ONE, "2.csv": "\n" + ONE + "a,ʒ\n"}, {"phonemic": "dectalk"}, "2.csv, row 4.*ʒ"),
        (ONE, {"file_names": "{subject}_{snr}"}, "does not fit file_names="),
    ],
)
def test_mistakes_get_their_place_and_remedy(read, files, options, message):
    with pytest.raises(MisheardError, match=message):
        read(files, **options)


def test_a_file_given_twice_is_refused(tmp_path):
    with pytest.raises(MisheardError, match="given twice"):
        datasets.read_trials([tmp_path / "a.csv", tmp_path / "b" / ".." / "a.csv"])


def scores(trials):
    scored = engine.score_words(engine.align(trials))
    return np.stack([scored[name] for name in ("cost", "phonemes_correct", "words_correct")])


def test_the_clarity_json_scores_as_its_csv_twin(shared):
    json_file, csv_file = (
        datasets.read_trials(shared / "sentences" / name, condition="system")
        for name in ("CPC1.test.json", "clarity.csv")
    )
    for name in ("subject", "condition"):
        assert values(json_file, name) == values(csv_file, name)
    np.testing.assert_array_equal(scores(json_file), scores(csv_file))


def test_the_shan_workbooks_score_as_their_csv_twin(shared):
    books = datasets.read_trials(sorted(shared.glob("sentences/shan2022_workbooks/*.xlsx")))
    whole = datasets.read_trials(shared / "sentences" / "shan2022.csv")
    twin = whole.isel(trial=whole["subject"].isin(["S001", "S002", "S003"]).values)
    assert sorted(set(values(books, "subject"))) == ["subject001", "subject002", "subject003"]
    np.testing.assert_array_equal(scores(books), scores(twin))


def test_names_of_sound_files_are_not_taken_for_sentences(read):
    table = "stimulus,text,response\naudio/s01.wav,a cat,a hat\naudio/s02.WAV,a dog,\n"
    with pytest.raises(MisheardError, match=r"names of files.*s01\.wav.*stimulus="):
        read(table)
    assert values(read(table, stimulus="text"), "stimulus") == ["a cat", "a dog"]
