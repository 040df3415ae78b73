"""Keys, selections, wide tables, and rows saved twice."""

import numpy as np
import pandas as pd
import pytest

from misheard import datasets
from misheard.lexicon import MisheardError

KEY = "id,sentence,keys,context\ns01,A cat,cat,high\n007,The dog,dog,low\n"
TWO = [("A cat", "a hat"), ("The dog", "")]


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [
        ("stimulus", "s01", "007"),
        ("sound", "audio\\new\\S01.WAV", "./007.mp3"),
        ("item", "new/s01.mp3?raw=1", "7.0"),
    ],
)
def test_ids_as_programs_write_them(pairs, heading, first, second):
    assert pairs(f"{heading},response\n{first},a hat\n{second},\n", key=KEY) == TWO


def test_the_key_s_further_columns_come_too(pairs):
    content = "stimulus,response\ns01,a hat\n007,\n"
    options = {"key": KEY, "keywords": "keys", "show": ["keyword_text", "condition"]}
    assert pairs(content, condition="context", **options) == [("cat", "high"), ("dog", "low")]
    assert pairs(content, where="context=low", **options) == [("dog", "all")]
    assert pairs("stimulus,response\nA cat,a hat\n", **options) == [("cat", "all")]


def test_a_key_for_confusions_as_a_dataframe():
    trials = pd.DataFrame({"file": ["f/1.wav", "m/1.wav"], "response": ["b", "b"]})
    key = pd.DataFrame({"file": ["f/1", "m/1"], "consonant": ["b", "d"]})
    assert datasets.read_confusions(trials, key=key).values.tolist() == [[[[1, 0], [1, 0]]]]


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (
            "id,sentence\ns01,A cat\n",
            "row 3, column 'stimulus': the key key.csv has no row for 's02'",
        ),
        ("s01,A cat\ns02,The dog\n", "first row must name its columns"),
        ("id,text\ns01,A cat\ns02,No\ns02,Yes\n", "rows 3 and 4 both fit 's02'"),
        ("id,text\ns01,A cat\ns02,\n", "'s02' has no text"),
        ("id,a,b\ns01,A cat,A hat\ns02,A dog,A log\n", "Call that one 'stimulus'"),
    ],
)
def test_mistakes_in_a_key(pairs, key, message):
    with pytest.raises(MisheardError, match=message):
        pairs("stimulus,response\ns01,a hat\ns02,\n", key=key)


@pytest.mark.parametrize(
    "ids", [("12", "13"), ("sentA", "sentB"), ("L1_a", "L1_b"), ("Sentence 1", "Sentence 2")]
)
def test_ids_are_not_scored_as_sentences(pairs, ids):
    with pytest.raises(MisheardError, match=r"holds ids.*key="):
        pairs("stimulus,response\n{},two red hats\n{},the five dogs\n".format(*ids))


def test_digits_that_were_said_are_no_ids(pairs):
    assert len(pairs("stimulus,response\n352,362\n19,nineteen\n")) == 2


ROWS = "subject,snr,stimulus,response\n007,-6.0,a,b\n7,0,c,d\nS3,6,e,f\n"


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("snr=-6", "a"),
        (["snr=0", "SNR = 6"], "ce"),
        (["subject!=7", "subject!=s3"], "a"),
        (["snr!=6", "subject=007"], "a"),
        ({"snr": [0, 6]}, "ce"),
    ],
)
def test_where(pairs, where, kept):
    assert "".join(stimulus for stimulus, _ in pairs(ROWS, where=where)) == kept


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("snr>0", "not of the form"),
        ("block=1", "no column 'block', which where= names"),
        ("subject!=S4", "No row has 'S4'.*'007', '7', 'S3'"),
        (["snr=0", "subject=S3"], "No row passes"),
    ],
)
def test_mistakes_in_where(pairs, where, message):
    with pytest.raises(MisheardError, match=message):
        pairs(ROWS, where=where)


@pytest.mark.parametrize("column", ["", "subject,"])
def test_a_whole_file_can_be_left_out(tmp_path, column):
    for name in "AB":
        own = f"{name}," if column else ""
        (tmp_path / f"{name}.csv").write_text(f"{column}stimulus,response\n{own}a,b\n")
    trials = datasets.read_trials(sorted(tmp_path.iterdir()), where="subject!=A")
    assert trials["subject"].values.tolist() == ["B"]
    assert "Rows left out: 1 (subject is A)." in trials.attrs["notes"]


def test_wide_headings_can_be_the_stimuli(pairs):
    content = "subject,age,sex,The cat sat down,A dog ran off,Was it hard?\nS1,30,f,the cat,,no\n"
    assert pairs(content, wide=True) == [("The cat sat down", "the cat"), ("A dog ran off", "")]
    frame = pd.DataFrame({"ba": ["ba", "da"], "da": ["da", "da"]})
    counts = datasets.read_confusions(frame, wide=True)
    assert counts.values.tolist() == [[[[1, 0], [0, 1]]], [[[0, 1], [0, 1]]]]


SURVEY = "Status,Finished,ResponseId,Q1,Q2\nResponse Type,Finished,Response ID,Type,Type\n"
QUESTIONS = {"key": "q,text\nQ1,a cat\nQ2,a dog\n", "wide": True, "show": ["subject", "response"]}


def test_qualtrics_previews_and_questions_never_reached(pairs):
    rows = "Survey Preview,True,R0,x,x\nIP Address,True,R1,cat,\nIP Address,False,R2,hat,\n"
    assert pairs(SURVEY + rows, **QUESTIONS) == [("R1", "cat"), ("R1", ""), ("R2", "hat")]


def test_empty_cells_of_another_list_are_not_wrong_answers(pairs):
    rows = "0,1,R1,cat,\n0,1,R2,hat,\n0,1,R3,,dog\n0,1,R4,,log\n"
    with pytest.raises(MisheardError, match=r"different stimuli.*-99.*where='response!='"):
        pairs(SURVEY + rows, **QUESTIONS)
    assert len(pairs(SURVEY + rows, where="response!=", **QUESTIONS)) == 4
    assert pairs(SURVEY + rows.replace("log", "-99"), **QUESTIONS)[2:] == [
        ("R3", "dog"),
        ("R4", ""),
    ]


def test_several_columns_of_responses_are_refused(pairs):
    with pytest.raises(MisheardError, match="response= names several columns"):
        pairs("stimulus,a,b\nx,y,z\n", response=["a", "b"])


TRIALS = pd.DataFrame({"stimulus": ["a cat", "a dog", "hi"], "response": ["a hat", "a log", "hi"]})


def test_a_subject_saved_twice_is_refused_unless_the_trials_are_numbered(pairs):
    rows = pd.concat([TRIALS.assign(subject=name) for name in "ABB"], ignore_index=True)
    with pytest.raises(MisheardError, match=r"subject 'B' appears twice: .*row 5 .*row 8"):
        pairs(rows.to_csv())
    assert len(pairs(rows.rename_axis("trial").to_csv())) == 9


@pytest.mark.parametrize("rows", [TRIALS, TRIALS.assign(subject="A")])
def test_a_copy_of_a_file_is_refused(tmp_path, rows):
    for name in ("A.csv", "A (1).csv"):
        rows.to_csv(tmp_path / name, index=False)
    with pytest.raises(MisheardError, match="have the same rows"):
        datasets.read_trials(tmp_path.iterdir())


@pytest.mark.parametrize("seed", range(10))
def test_closed_set_trials_repeat_by_nature_but_not_all_twice(seed):
    rng = np.random.default_rng(seed)
    said = np.tile(list("bdgp"), 10)
    heard = np.where(rng.random(40) < 0.6, said, rng.choice(list("bdgp"), 40))
    rows = pd.DataFrame({"stimulus": said, "response": heard})
    assert datasets.read_confusions(rows).sum() == 40
    with pytest.raises(MisheardError, match="Every row appears twice"):
        datasets.read_confusions(pd.concat([rows, rows]))


def test_rows_that_are_no_trials_need_no_row_in_the_key(pairs):
    content = "subject,stimulus,response\n7.0,s01,a hat\n,Checked in May,\n"
    assert pairs(content, key=KEY, show=["subject", "stimulus"]) == [("7", "A cat")]
    with pytest.raises(MisheardError, match="no trials"):
        pairs("stimulus,response\n", key=KEY)
