"""Each program's other ways of writing an answer."""

import datetime
import json

import openpyxl
import pandas as pd
import pytest

from misheard import datasets
from misheard.lexicon import MisheardError


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


@pytest.mark.parametrize(
    ("column", "saved", "typed"),
    [
        ("response", '{"Q0":"the dog"}', "the dog"),
        ("response", "{'heard': 'caf\\u00e9'}", "café"),
        ("response", '[{"name":"a","value":"the dog"}]', "the dog"),
        ("response", '["the","dog"]', "the dog"),
        ("response", '["a"," ","x","Backspace","Shift","B","Enter"]', "a B"),
        ("response", "<p>d<b>o</b>g</p><p>cat &amp; hat</p>", "dog cat & hat"),
        ("response", "don&#39;t<br>go", "don't go"),
        ("response", "</script><b>x</b> &amp;", "</script><b>x</b> &amp;"),
        ("response", "a{SPACE}dog{ENTER}", "a dog"),
        ("k.keys", "['i','t','apostrophe','s','space','lshift','a','return']", "it's a"),
        ("k.keys", "[]", ""),
        ("k.keys", "None", ""),
        ("k.keys", '["a"]', "a"),
        ("box.text", "None", "None"),
        ("box.text", "the\\ndog\\n", "the dog"),
        ("In.RESP", "{BACKSPACE}a{-}b{LEFTARROW}{,}", "a-b,"),
        ("In.RESP", "NULL", ""),
        *(("response", x, x) for x in ["None", "null", "[unclear]", "<noise> a", "{cough}", "a&b"]),
    ],
)
def test_an_answer_is_what_was_typed(pairs, column, saved, typed):
    content = csv(stimulus=["a dog"], **{column: [saved]})
    assert pairs(content, response=column) == [("a dog", typed)]


SCREENS = [
    {"trial_type": "html-keyboard-response", "stimulus": "<p>Hello</p>", "response": " "},
    {"trial_type": "video-keyboard-response", "stimulus": ["v/new.mp4"], "response": None},
    {"trial_type": "survey-text", "response": {"Q0": "a hat", "Q1": "sure"}},
]


@pytest.mark.parametrize("name", ["data.json", "data.csv"])
def test_jspsych_with_the_stimulus_a_row_earlier_and_two_questions(pairs, name):
    cells = [{k: v if isinstance(v, str) else json.dumps(v) for k, v in s.items()} for s in SCREENS]
    content = json.dumps(SCREENS) if "json" in name else pd.DataFrame(cells).to_csv(index=False)
    options = {"name": name, "key": "id,text\nnew,a cat\n", "where": "trial_type=survey-text"}
    with pytest.raises(MisheardError, match=r"several answers: Q0, Q1.*'response\.Q0'"):
        pairs(content, **options)
    assert pairs(content, response="response.Q0", **options) == [("a cat", "a hat")]
    assert pairs(
        content.replace(', "Q1": "sure"', "").replace(', ""Q1"": ""sure""', ""), **options
    ) == [("a cat", "a hat")]


def test_gorilla_s_task_builder_2(pairs):
    content = (
        "Event Index,Participant Private ID,Response Type,Response,Spreadsheet: sentence\n"
        "1,77,info,audio started,a cat\n2,77,response,a hat,a cat\nEND OF FILE\n"
    )
    options = {"stimulus": "Spreadsheet: sentence", "show": ["subject", "response"]}
    with pytest.raises(MisheardError, match="where='Response Type=response'"):
        pairs(content, **options)
    assert pairs(content, where="Response Type=response", **options) == [("77", "a hat")]


def test_a_psychopy_practice_loop_is_not_scored_as_unanswered(pairs):
    content = "sentence,practice.thisN,trials.thisN,p.text,t.text\nhi,0,,hi,\na cat,,0,,a hat\n"
    with pytest.raises(MisheardError, match=r"where='practice\.thisN='"):
        pairs(content, response="t.text")
    for where in ("practice.thisN=", "trials.thisN!="):
        assert pairs(content, response="t.text", where=where) == [("a cat", "a hat")]


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("*** Header Start ***\nVersionPersist: 1\nLevelName: Session\n", "E-DataAid"),
        ('File type = "ooTextFile"\nObject class = "ResultsMFC 2"\n', "Collect to Table"),
    ],
)
def test_a_program_s_own_format_is_sent_back_for_export(pairs, content, remedy):
    with pytest.raises(MisheardError, match=remedy):
        pairs(content)


def test_praat_s_unfinished_trials_and_button_texts(tmp_path):
    path = tmp_path / "all.csv"
    path.write_text("subject,stimulus,response,reactionTime\ns,b|b|d,b,1\ns,d|d|b,b,2\ns,?,?,0\n")
    assert datasets.read_confusions(path).values.tolist() == [[[[1, 0], [1, 0]]]]


@pytest.mark.parametrize(
    ("content", "responses"),
    [
        ('"stimulus","response"\n"a","NA"\n"b",NA\n"c","x,NA,y"\n', ["NA", "", "x,NA,y"]),
        ('"stimulus" "response"\n"1" "a" NA\n"2" "b" "NA"\n', ["", "NA"]),
        ("stimulus,response\na cat,NA\na dog,none\n", ["", "none"]),
        ('"stimulus","response","rt"\n"a","NA","NA"\n"b","","2"\n', ["", ""]),
        ("stimulus,response\nNA,NA\nMA,NA\n", ["NA", "NA"]),
    ],
)
def test_r_s_missing_value(pairs, content, responses):
    assert [response for _, response in pairs(content)] == responses


def workbook(value, code=None):
    book = openpyxl.Workbook()
    book.active.append(["stimulus", "response", "unused"])
    book.active.append(["a cat", value, "=1+1"])
    if code:
        book.active["B2"].number_format = code
    book.save("data.xlsx")


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.125, "0.00%", "12.5%"),
        (3.5, "[$£-809]#,##0.00", "£3.50"),
        (1.5, "# ?/?", "1 1/2"),
        (7, "000", "007"),
        (7, "[$-409]General", "7"),
        (datetime.time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (datetime.timedelta(hours=25, minutes=5), "[h]:mm", "25:05"),
        ("text", "0%", "text"),
    ],
)
def test_a_cell_is_read_as_excel_shows_it(pairs, value, code, shown):
    workbook(value, code)
    assert pairs(None, name="data.xlsx") == [("a cat", shown)]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("=A2", "formula with no saved value"),
        (datetime.date(2024, 3, 4), "is a date"),
        ("4-Mar", "is a date"),
    ],
)
def test_what_excel_lost_is_refused(pairs, value, message):
    workbook(value)
    with pytest.raises(MisheardError, match=f"row 2, column 'response': .*{message}"):
        pairs(None, name="data.xlsx")
