import numpy as np
import pandas as pd
import pytest

from misheard import datasets
from misheard.lexicon import MisheardError

LABELS = ["S", "n", "s"]
COUNTS = [[7, 0, 2], [1, 9, 0], [3, 1, 6]]
CELLS = [(s, r, COUNTS[i][j]) for i, s in enumerate(LABELS) for j, r in enumerate(LABELS)]
MATRIX = ",S,n,s\nS,7,0,2\nn,1,9,0\ns,3,1,6\n"
TIDY = "stimulus,response,count\n" + "".join(f"{s},{r},{n}\n" for s, r, n in CELLS)
LAYOUTS = {
    "trials": "target,answer\n" + "".join(f"{s},{r}\n" * n for s, r, n in CELLS),
    "tidy": TIDY,
    "tidy with totals": TIDY + "S,Total,9\nTotal,,29\n",
    "matrix": MATRIX,
    "title": "Table 2, quiet\n\n" + MATRIX,
    "captions": "Stimulus,Response,,\n" + MATRIX,
    "typed with spaces": "   S  n  s\nS  7  0  2\nn  1  9  0\ns  3  1  6\n",
    "blank zeros": MATRIX.replace("7,0", "7,").replace("9,0", "9,-"),
    "columns in another order": "stimulus,s,S,n\nS,2,7,0\nn,0,1,9\ns,6,3,1\n",
    "totals": "sent\\heard,S,n,s,Sum\nS,7,0,2,9\nn,1,9,0,10\ns,3,1,6,10\nSum,11,10,8,29\n",
    "pandas margins": ",S,n,s,All\nS,7,0,2,9\nn,1,9,0,10\ns,3,1,6,10\nAll,11,10,8,29\n",
    "totals called N": ",N,S,n,s\nS,9,7,0,2\nn,10,1,9,0\ns,10,3,1,6\n",
    "percent correct": ",S,n,s,% correct\nS,7,0,2,77.8\nn,1,9,0,90\ns,3,1,6,60\n",
    "total and score": ",S,n,s,N,Accuracy (%)\nS,7,0,2,9,78\nn,1,9,0,10,90\ns,3,1,6,10,60\n",
    "remarks": ",S,n,s,remarks\nS,7,0,2,checked\nn,1,9,0,\ns,3,1,6,\n",
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Read one file's text, or several files by name."""
    monkeypatch.chdir(tmp_path)

    def read(files, **options):
        files = {"data.csv": files} if isinstance(files, str) else files
        for name, content in files.items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        return datasets.read_confusions(list(files), **options)

    return read


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_counts(read, layout):
    counts = read(LAYOUTS[layout])
    assert counts.shape == (1, 1, 3, 3)
    assert counts["stimulus"].values.tolist() == counts["response"].values.tolist()
    assert counts.sel(stimulus=LABELS, response=LABELS).values.tolist() == [[COUNTS]]
    assert (counts.dtype, counts.attrs["source"]) == (np.int64, "trials")


def test_a_dataframe_with_labelled_rows():
    counts = datasets.read_confusions(pd.DataFrame(COUNTS, LABELS, LABELS))
    assert counts.values.tolist() == [[COUNTS]]


@pytest.mark.parametrize("labels", [["1", "2", "3"], ["sun", "sub", "sum"], ["m", "n", "N"]])
def test_labels_that_look_like_something_else(read, labels):
    counts = read(pd.DataFrame(COUNTS, labels, labels).to_csv())
    assert (counts["response"].values.tolist(), counts.values.tolist()) == (labels, [[COUNTS]])


def test_a_wrong_total_is_reported(read):
    counts = read(",b,d,total\nb,8,2,10\nd,3,6,10\n")
    assert counts.shape == (1, 1, 2, 2)
    assert "not the sum in row 3" in counts.attrs["notes"]


def test_non_responses_and_other_responses_come_last(read):
    counts = read("stimulus,response\nb,b\nb,\nd,?\nd,B\nd,d\n").squeeze()
    assert counts["response"].values.tolist() == ["b", "d", datasets.NO_RESPONSE, "?", "B"]
    assert counts.values.tolist() == [[1, 0, 1, 0, 0], [0, 1, 0, 1, 1]]


def test_case_is_ignored_only_where_no_response_has_a_stimulus_s_case(read):
    counts = read("stimulus,response\nB,b\nB,d\nD,d\n")
    assert counts.values.tolist() == [[[[1, 1], [0, 1]]]]
    assert "regardless of case" in counts.attrs["notes"]


def test_a_file_for_each_condition_or_subject(read):
    files = {"A.csv": MATRIX, "V.csv": TIDY}
    assert read(files)["condition"].values.tolist() == ["A", "V"]
    assert read(files, file_names="subject")["subject"].values.tolist() == ["A", "V"]
    assert read(dict.fromkeys(files, LAYOUTS["trials"]))["subject"].values.tolist() == ["A", "V"]


def test_an_absent_subject_and_condition_is_zeros(read):
    files = dict.fromkeys(["s1_A.csv", "s1_V.csv", "s2_A.csv"], MATRIX)
    counts = read(files, file_names="{subject}_{condition}")
    assert counts.sum(["stimulus", "response"]).values.tolist() == [[29, 29], [29, 0]]


STACKED = "subject,snr,stimulus,b,d\ns1,0,b,9,1\ns1,0,d,2,8\ns1,-6,b,6,4\ns1,-6,d,5,5\n"


def test_stacked_matrices(read):
    counts = read(STACKED, condition="snr")
    assert datasets.factors(counts)["snr"].tolist() == ["-6", "0"]
    assert counts.values.tolist() == [[[[6, 4], [5, 5]], [[9, 1], [2, 8]]]]


def test_counts_are_pooled_only_on_request(read):
    with pytest.raises(MisheardError, match=r"row 2 and .* row 4 .*differ in 'snr'.*pool="):
        read(STACKED)
    pooled = read(STACKED, pool=True)
    assert pooled.values.tolist() == [[[[15, 5], [7, 13]]]]
    assert "Pooled over 'snr'" in pooled.attrs["notes"]


def test_counts_under_another_name_are_not_taken_for_trials(read):
    content = TIDY.replace("count", "times")
    with pytest.raises(MisheardError, match="If 'times' holds the counts"):
        read(content)
    assert read(content, count="times").values.tolist() == [[COUNTS]]
    assert read(content, count="none").sum() == 9


@pytest.mark.parametrize(
    "content",
    [
        ",b,d\nb,66.7,33.3\nd,25,75\n",
        ";b;d\nb;0,667;0,333\nd;0,25;0,75\n",
        ",b,d\nb,67%,33%\nd,25%,75%\n",
        "stimulus,response,percent\nb,b,67\nb,d,33\nd,b,25\nd,d,75\n",
    ],
)
def test_percentages_become_counts_only_with_a_trial_count(read, content):
    percentages = read(content)
    assert percentages.attrs["source"] == "percentages"
    np.testing.assert_allclose(percentages.squeeze(), [[66.7, 33.3], [25, 75]], atol=0.4)
    counts = read(content, n_trials=12)
    assert (counts.attrs["source"], counts.values.tolist()) == ("trials", [[[[8, 4], [3, 9]]]])


def test_whole_rows_of_100_are_counts_with_a_warning(read):
    counts = read(",b,d\nb,67,33\nd,25,75\n")
    assert counts.attrs["source"] == "trials"
    assert "For percentages, give n_trials=" in counts.attrs["notes"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (MATRIX.replace("9", "-9"), {}, "row 3: the count of the response 'n' is -9"),
        (TIDY.replace("9", ""), {}, "row 6: the count of the response 'n' is blank"),
        (MATRIX.replace("9", "nine"), {}, "row 3, column 'n': 'nine' is not a number"),
        (MATRIX.replace("9", "9.5"), {}, "Counts must be whole numbers"),
        (MATRIX, {"n_trials": 40}, "need no n_trials="),
        (MATRIX, {"n_trials": 0}, "number of trials is 0"),
        (",b,d,b\nb,1,2,3\nd,4,5,6\n", {}, "column 2 repeats the label 'b'"),
        ("response" + MATRIX, {}, "rows are responses.*rows='responses'"),
        (",b,d\nb,0,0\nd,0,0\n", {}, "Every count"),
        ("stimulus,key,rt\nb,b,1.5\nd,b,2.5\n", {}, "no response column.*response="),
        ("stimulus,response\nb1.wav,b\nd1.wav,b\n", {}, "no response is one.*key="),
    ],
)
def test_mistakes_get_their_place_and_remedy(read, content, options, message):
    with pytest.raises(MisheardError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    ("n_labels", "message"), [(1_001, "limit is 1,000"), (1_000, "1,000 subjects × 1 conditions")]
)
def test_too_many_labels_or_cells(n_labels, message):
    rows = pd.DataFrame(dict.fromkeys(["subject", "stimulus", "response"], range(n_labels)))
    with pytest.raises(MisheardError, match=message):
        datasets.read_confusions(rows)


@pytest.mark.parametrize(
    "name", ["glass1954", "lindborg2021", "townsend_landon1982", "uiuc_listeners", "vonseth2025"]
)
def test_real_tidy_counts_match_pandas(shared, name):
    path = shared / "confusions" / f"{name}.csv"
    counts = datasets.read_confusions(path).to_series()
    expected = pd.read_csv(path, index_col=[0, 1, 2, 3], keep_default_na=False)["count"]
    assert counts[counts > 0].to_dict() == expected[expected > 0].to_dict()


def test_real_matrices(shared):
    tables = datasets.read_confusions(sorted(shared.glob("confusions/miller_nicely1955/*")))
    assert tables.sum(["stimulus", "response"]).values.tolist() == [[4_000] * 7]
    path = shared / "confusions" / "wang_bilger1973.csv"
    expected = pd.read_csv(path, index_col=0)
    np.testing.assert_array_equal(datasets.read_confusions(path).squeeze(), expected)


def test_a_matrix_without_labels_is_refused(read):
    with pytest.raises(MisheardError, match="no labels"):
        read("8,1,2\n2,7,1\n1,0,9\n")


def test_numbered_responses_that_pandas_saved_as_decimals(read):
    trials = pd.DataFrame({"stimulus": [1, 1, 2, 2], "response": [1, 2, 2, None]})
    counts = read(trials.to_csv(index=False))
    assert counts["response"].values.tolist() == ["1", "2", "(no response)"]
    assert counts.values.tolist() == [[[[1, 1, 0], [0, 1, 1]]]]


def test_typed_sentences_are_sent_to_the_other_command():
    with pytest.raises(MisheardError, match="analyze_sentences"):
        datasets.read_confusions(datasets.example_path("lipreading"))


@pytest.mark.parametrize("mark", [".0", "%"])
def test_percentages_without_the_rare_responses_keep_their_percent_correct(read, mark):
    content = ",b,d,g\nb,70.5,20.5,\nd,10#,75#,5#\ng,,12#,80#\n".replace("#", mark)
    percentages = read(content).squeeze()
    assert percentages["response"].values.tolist() == ["b", "d", "g", "(unlisted)"]
    np.testing.assert_allclose(percentages, [[70.5, 20.5, 0, 9], [10, 75, 5, 10], [0, 12, 80, 8]])
    assert read(content, n_trials=200).squeeze().values[0].tolist() == [141, 41, 0, 18]


@pytest.mark.parametrize("rows", [[[67, 35], [25, 73]], [[70, 21], [15, 77]]])
def test_whole_numbers_that_could_be_counts_or_percentages_are_not_guessed(read, rows):
    content = pd.DataFrame(rows, ["b", "d"], ["b", "d"]).to_csv()
    with pytest.raises(MisheardError, match="values='counts' or values='percentages'"):
        read(content)
    assert read(content, values="counts").values.tolist() == [[rows]]
    assert read(content, values="percentages").attrs["source"] == "percentages"
    tidy = pd.DataFrame(
        {"stimulus": list("bbdd"), "response": list("bdbd"), "count": np.ravel(rows)}
    )
    assert read(tidy.to_csv(index=False)).values.tolist() == [[rows]]


def test_a_matrix_with_responses_in_rows(read):
    counts = [[14, 6, 0], [1, 19, 0], [3, 9, 8]]
    content = pd.DataFrame(counts, LABELS, LABELS).T.to_csv()
    with pytest.raises(MisheardError, match=r"columns sum to 20–20.*rows='responses'"):
        read(content)
    assert read(content, rows="responses").values.tolist() == [[counts]]
    assert read(content, rows="stimuli").squeeze().values.T.tolist() == counts


def test_real_matrices_are_refused_when_transposed(shared):
    tables = datasets.read_confusions(sorted(shared.glob("confusions/miller_nicely1955/*")))
    for table in tables.squeeze()[[0, 4, 5, 6]]:
        assert datasets.read_confusions(table.to_pandas().rename_axis(None)).sum() == 4_000
        with pytest.raises(MisheardError, match="rows are responses"):
            datasets.read_confusions(table.to_pandas().T.rename_axis(None))


def test_a_frequency_in_hertz_is_not_a_count(read):
    content = "stimulus,response,frequency\nb,b,500\nb,d,1000\nd,d,500\nd,b,1000\n"
    with pytest.raises(MisheardError, match=r"frequency in Hz.*count='none'"):
        read(content, pool=True)
    assert read(content, count="none").sum() == 4
    assert read(content, count="frequency").sum() == 3_000
    assert read(TIDY.replace("count", "frequency")).values.tolist() == [[COUNTS]]


def test_a_syllable_typed_another_way_is_the_same_response(read):
    counts = read("stimulus,response\nda,DA\nda,da.\nda,ｄａ\nsa,Sa\n").squeeze()
    assert counts["response"].values.tolist() == ["da", "sa", "Sa"]
    assert counts.values.tolist() == [[3, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("title", "source"), [("Percent responses", "percentages"), ("80 percent correct", "trials")]
)
def test_a_title_can_say_that_the_cells_are_percentages(read, title, source):
    assert read(f"{title}\n,b,d\nb,70,21\nd,15,76\n").attrs["source"] == source
