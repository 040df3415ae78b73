"""A file as people save it gives the same table as a clean one, or a message with the cause."""

import csv
import io
import json
import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard import datasets
from misheard.datasets.files import limits, sheet, text
from misheard.lexicon import MisheardError

HEADER = ["subject", "stimulus", "response"]
ROWS = [["007", "Well, she’s at the café", 'she said "no"; NA'], ["012", "Open it", ""]]


def delimited(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        worksheet = book.create_sheet(title)
        for row in rows:
            worksheet.append(row)
    return book


CLEAN = delimited([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
COLUMNS = {name: [record[name] for record in RECORDS] for name in HEADER}
SAVED = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-32", "cp1252"]},
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    **{f"separator {s!r}": delimited([HEADER, *ROWS], delimiter=s) for s in ";\t| "},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ["\r\n", "\r", "\r\r\n"]},
    "no last line end": CLEAN.rstrip(),
    "all quoted": delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "title": "Pilot study, week 2\n\n" + CLEAN,
    "title with cells": "Exported,2020-01-01,lab\n,,\n" + CLEAN,
    "sep line": "sep=;\n" + delimited([HEADER, *ROWS], delimiter=";"),
    "empty rows": CLEAN.replace("\n", "\n,,\n \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "empty first column": delimited([["", *row] for row in [HEADER, *ROWS]]),
    "short row": CLEAN.replace("Open it,", "Open it"),
    "spaces after commas": CLEAN.replace(",", ", ").replace(",  ", ", ").replace("it, ", "it,"),
    "files joined": delimited([HEADER, ROWS[0]]) + "\ufeff" + delimited([HEADER, ROWS[1]]),
    "json": json.dumps(RECORDS),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json in an object": json.dumps({"trials": RECORDS}),
    "json columns": json.dumps(COLUMNS),
    "json from pandas": json.dumps({name: dict(enumerate(COLUMNS[name])) for name in HEADER}),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **options):
        path = tmp_path / name
        if isinstance(content, openpyxl.Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return datasets.read_table(path, **{"known": HEADER} | options)

    return read


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_same_table(read, way):
    table = read(SAVED[way])
    assert (table.header, table.cells.tolist()) == (HEADER, ROWS)


@pytest.mark.parametrize("word", ["é", "ñu", "’", "Œuf €"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_very_short_files_are_decoded_rightly(read, word, encoding):
    assert read(f"a\n{word}".encode(encoding)).cells.tolist() == [[word]]


def test_windows_1252_is_reported(read):
    assert "Windows-1252" in read(SAVED["cp1252"]).notes[0]


def test_rows_keep_the_numbers_that_a_spreadsheet_shows(read):
    table = read('Title\n\nstimulus,response\n"two\nlines",a\n\nb,c\n')
    assert table.notes[0].endswith("above the header in row 3: 'Title'.")
    assert (table.header_row, table.rows.tolist()) == (3, [4, 6])
    assert table.locate(1, 1).endswith("data.csv, row 6, column 'response'")


def test_row_names_from_r(read):
    table = read('"stimulus" "response"\n"1" "a cat" "a hat"\n"2" "a dog" "a log"\n')
    assert table.header == ["", "stimulus", "response"]
    assert table.cells[1].tolist() == ["2", "a dog", "a log"]


@pytest.mark.parametrize("typed", [['"no', "b"], ['"no" she said', "b"], ['"no', 'b"']])
def test_stray_quotation_marks_swallow_no_rows(read, typed):
    table = read(f"stimulus\tresponse\nx\t{typed[0]}\ny\t{typed[1]}\nz\tc\n")
    assert table.cells[:, 1].tolist() == [*typed, "c"]


def test_workbook_cells_read_as_they_are_shown(read):
    book = workbook(Notes=[["Read me"]], Data=[["Title"], [], HEADER, [7, 0.1 + 0.2, "#N/A"], []])
    book["Data"]["B5"] = "b"
    book["Data"].merge_cells("A4:A5")
    table = read(book, "data.xlsx")
    assert table.cells.tolist() == [["7", "0.3", "#N/A"], ["7", "b", ""]]
    assert table.rows.tolist() == [4, 5]
    assert "'Notes'" in table.notes[-1]


def test_two_sheets_of_data_are_not_guessed_between(read):
    book = workbook(Monday=[HEADER, ROWS[0]], Friday=[HEADER, ROWS[1]])
    with pytest.raises(MisheardError, match=r"'Monday', 'Friday'.*sheet="):
        read(book, "data.xlsx")
    assert read(book, "data.xlsx", sheet="friday").cells.tolist() == ROWS[1:]
    with pytest.raises(MisheardError, match="no sheet 'Sunday'"):
        read(book, "data.xlsx", sheet="Sunday")


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("a;b\n1,5;−2\n", [1.5, -2]),
        ('a,b\n"1,234",12\n', [1234, 12]),
        ("a;b\n1.234,5;1 200\n", [1234.5, 1200]),
        ("a;b\n1,234;0,5\n", [1.234, 0.5]),
        ("a\tb\n1.234\t2E+01\n", [1.234, 20]),
    ],
)
def test_numbers(read, content, values):
    assert read(content).numbers([0, 1]).tolist() == [values]


@pytest.mark.parametrize(
    ("cell", "problem"), [("1,200", "thousands separator"), ("n/a", "not a number")]
)
def test_doubtful_numbers_are_located(read, cell, problem):
    with pytest.raises(MisheardError, match=f"row 2, column 'b': '{cell}' .*{problem}"):
        read(f"a;b\n3;{cell}\n").numbers([0, 1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        (bytes(range(256)), "not text"),
        (CLEAN.encode("utf-16-le"), "not text"),
        (b"PK\x03\x04 cut short", "cannot be read as a workbook"),
        ('[{"stimulus": "a"},', "not valid JSON.*line 1"),
        (CLEAN + "013,Yes, please,yes\n", "row 4 has 4 cells, but the header in row 1 has 3"),
        (CLEAN + '013,"Yes,yes\n014,No,no\n', "row 4 has a quotation mark"),
        ('a, b\nc, "d\ne, f, g\n', "row 2 has a quotation mark"),
        (CLEAN + "013,a," + "b" * 100_001, "row 4 .* limit of 100,000 characters"),
        ("a,b\nc," + "d" * 200_000, "row 2 .* limit of 100,000 characters"),
    ],
    ids=range(11),
)
def test_unreadable_files_get_the_cause(read, content, message):
    with pytest.raises(MisheardError, match=message):
        read(content)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(MisheardError, match="does not exist"):
        datasets.read_table(tmp_path / "absent.csv")
    with pytest.raises(MisheardError, match="is a folder"):
        datasets.read_table(tmp_path)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(MisheardError, match="limit is 1,000,000,000"):
        datasets.read_table(tmp_path / "huge.csv")


def test_reading_stops_at_the_limit_on_rows(read, monkeypatch):
    for module in (limits, sheet):
        monkeypatch.setattr(module, "MAX_ROWS", 10)
    assert len(read("a,b\n" + "1,2\n" * 10).rows) == 10
    with pytest.raises(MisheardError, match="at least 11 rows"):
        read("a,b\n" + "1,2\n" * 1_000)


CELL = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=8)


@given(st.lists(st.tuples(CELL, CELL), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives_a_csv_file(tmp_path_factory, pairs, separator):
    rows = [[f"S{i}", *pair] for i, pair in enumerate(pairs)]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(
        delimited([HEADER, *rows], delimiter=separator, lineterminator="\r\n").encode()
    )
    assert datasets.read_table(path, known=HEADER).cells.tolist() == rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_whole_across_blocks(tmp_path, monkeypatch, encoding, line_end):
    monkeypatch.setattr(text, "_BLOCK_BYTES", 64)
    lines = [f"café {'’' * (i % 7)}" if i % 5 != 4 else "" for i in range(101)]
    (tmp_path / "corpus.txt").write_bytes(line_end.join(lines).encode(encoding))
    assert list(datasets.read_lines(tmp_path / "corpus.txt")) == lines


def test_a_line_past_the_limit(tmp_path):
    (tmp_path / "corpus.txt").write_bytes(b"short\n" + b"a" * 100_001)
    with pytest.raises(MisheardError, match="line 2 has more than the limit"):
        list(datasets.read_lines(tmp_path / "corpus.txt"))


def test_standard_input_is_read_without_the_large_libraries():
    code = (
        "import sys; from misheard import datasets; "
        "print(ascii(list(datasets.read_lines('-'))), {'pandas', 'xarray'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-Pc", code], input="é\nb".encode("utf-16"))
    assert printed.strip() == rb"['\xe9', 'b'] set()"


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16", "utf-32"])
def test_an_empty_file_gets_our_message_alone(tmp_path, caplog, encoding):
    (path := tmp_path / "empty.csv").write_bytes("".encode(encoding))
    with pytest.raises(MisheardError, match="is empty"):
        datasets.read_table(path)
    assert list(datasets.read_lines(path)) == []
    assert not caplog.records
