"""Whatever they are given, the readers return a result or raise one of our errors."""

import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard import datasets
from misheard.lexicon import MisheardError

NAMES = st.sampled_from(["stimulus", "response", "subject", "condition", "count", "b", "d", ""])
LIKELY = ["b", "d", "B", "", " ", "0", "1", "50", "2.5", "1,5", "-3", "1e9", "5%", "total", "All"]
CELL = st.sampled_from(LIKELY) | st.sampled_from(LIKELY[:8]) | st.text(max_size=6)
STARTS = [[], ["stimulus", "response"], ["stimulus", "response", "count"], ["", "b", "d"]]


@st.composite
def tables(draw):
    header = draw(st.sampled_from(STARTS)) + draw(st.lists(NAMES, max_size=2))
    row = st.lists(CELL, min_size=max(len(header) - 1, 0), max_size=len(header))
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=draw(st.sampled_from(",;\t")))
    writer.writerows([header, *draw(st.lists(row, max_size=5))])
    return stream.getvalue().encode()


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | CELL | st.just("\ud800\0"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES | CELL, inner, max_size=3),
)
RECORDS = st.lists(st.fixed_dictionaries({"stimulus": CELL, "response": JSON}), max_size=3)
FILES = {
    "bytes.csv": st.binary() | st.text().map(str.encode),
    "punctuation.csv": st.text('ab1,;\t"\n\r {}[]')
    .map(("stimulus,response\n{}").format)
    .map(str.encode),
    "table.csv": tables(),
    "data.json": (JSON | RECORDS).map(json.dumps).map(str.encode),
}


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=120)
@given(data=st.data())
def test_a_result_or_one_of_our_errors(tmp_path_factory, name, data):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data.draw(FILES[name]))
    with suppress(MisheardError):
        assert not any("\n" in line for line in datasets.read_lines(path))
    with suppress(MisheardError):
        table = datasets.read_table(path)
        assert table.cells.shape == (len(table.rows), len(table.header))
    with suppress(MisheardError):
        assert all(datasets.read_trials(path)["stimulus_phonemes"].values)
    with suppress(MisheardError):
        counts = datasets.read_confusions(path)
        assert counts.min() >= 0 < counts.sum()
    with suppress(MisheardError):
        datasets.open_study(path)
        pytest.fail("this is no study")
