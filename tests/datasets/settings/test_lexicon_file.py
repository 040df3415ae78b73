import pandas as pd
import pytest

from misheard import datasets
from misheard.lexicon import MisheardError, Transcriber, transcribe

TEXTS = ["I have read teh blick", "read thier zorp xxx [inaudible words] привет", "twelveinch dont"]


def run(overrides=None, **options):
    transcriber = Transcriber(overrides, **options)
    return transcriber.transcribe_many(TEXTS, stress=True), datasets.words_table(transcriber)


def saved(tmp_path, text, name="mine.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return datasets.read_lexicon(tmp_path / name)


@pytest.mark.parametrize("non_rhotic", [False, True])
def test_words_csv_passed_back_unedited_changes_nothing(tmp_path, non_rhotic):
    before, words = run(non_rhotic=non_rhotic)
    overrides = datasets.read_lexicon(datasets.write_file(tmp_path / "words.csv", words))
    after, words_after = run(overrides, non_rhotic=non_rhotic)
    assert after == before
    pd.testing.assert_frame_equal(words_after, words)


@pytest.mark.parametrize(
    "save",
    [
        lambda table, path: table.to_csv(
            path, sep=";", encoding="cp1252", errors="replace", lineterminator="\r\n"
        ),
        lambda table, path: table.to_csv(path, sep="\t", encoding="utf-16"),
        lambda table, path: table.to_excel(path, engine="openpyxl"),
    ],
    ids=["words.csv", "words.txt", "words.xlsx"],
)
def test_every_kind_of_edit_as_excel_saves_it(tmp_path, save, request):
    words = run()[1].set_index("word")
    words.loc["blick", "replacement"] = "Black cat"  # beside the prediction
    words.loc["zorp", "action"] = "dropped"  # likewise
    words.loc["teh", "replacement"] = ""
    words.loc["thier", "replacement"] = "their"
    words.loc["read", "pronunciation"] = "r iy1 d"
    words.loc["xxx", "replacement"] = "kiss"
    words.loc["dont", "pronunciation"] = "D OW1 N"
    save(words, path := tmp_path / request.node.callspec.id)

    edited, words = run(datasets.read_lexicon(path))
    assert edited.phonemes == ["A#h@v#rid#tE#bl@k#k@t", "rid#DEr#kIs", "twElv#InC#don"]
    assert edited.words[2] == "twelve inch don't"
    # The next words.csv holds the edits, so it can take the edited one's place.
    again = datasets.read_lexicon(datasets.write_file(tmp_path / "next.csv", words))
    assert run(again)[0] == edited


def test_a_table_made_by_hand(tmp_path):
    text = "Word,Replacement,IPA,DECtalk\nTomato,,təmɑtoʊ,\nMr.,master,,\n"
    text += "1066,ten sixty-six,,\nzorp,,,zRp\n"
    said = transcribe("tomato Mr 1066 zorp", lexicon=saved(tmp_path, text))
    assert said == "txmato m@stR tEn sIksti sIks zRp"


def test_a_dictionary_in_cmudicts_format(tmp_path):
    text = (
        ";;; word pronunciation\nTOMATO  T AH0 M AA1 T OW2\nTOMATO(1)  T AH0\nread R EH1 D # past\n"
    )
    assert transcribe("to read tomato", lexicon=saved(tmp_path, text, "my.dict")) == "tU rEd txmato"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.dict", "cat K AE1 T\ndog D QQ G\n", "a.dict, line 2: 'QQ'"),
        ("a.dict", "cat\n", "line 1: 'cat' has no pronunciation"),
        ("a.dict", "\n", "has no entries"),
        ("a.csv", "teh,the\nadn,and\n", "no column 'word'"),
        ("a.csv", "word,meant\nteh,the\n", "no column 'replacement'"),
        ("a.csv", "word,pronunciation\ncat,k@t\n", "a.csv, row 2: 'K@T' .* not an ARPAbet"),
        ("a.csv", "word,replacement\nice cream,ice\n", "row 2: 'ice cream' is not one word"),
        ("a.csv", "word,replacement\nteh,-\n", "row 2: The replacement '-' is not a word"),
        ("a.csv", "word,replacement\nteh,the\nTeh,tea\n", "row 3: 'Teh' is listed before"),
    ],
)
def test_a_bad_lexicon_is_located(tmp_path, name, text, message):
    with pytest.raises(MisheardError, match=message):
        saved(tmp_path, text, name)
