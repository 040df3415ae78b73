"""Cost files, tables derived from confusions, and the sweep of the gap-opening cost."""

import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xarray as xr
from scipy.spatial.distance import pdist, squareform

from misheard import datasets, engine, lexicon
from misheard.lexicon import MisheardError

GOOD = ",p,b\np,0,1\nb,2,0\nindel,3\ngap_open,4\n"


def cost(costs, stimulus, response):
    return costs.substitution[costs.symbols.index(stimulus), costs.symbols.index(response)]


def planted(labels, seed=0):
    """Confusions that fall with distance in a plane, and those distances."""
    distances = pdist(np.random.default_rng(seed).normal(size=(len(labels), 2)))
    similarity = np.exp(-squareform(distances))
    counts = np.rint(10_000 * similarity / similarity.sum(axis=1, keepdims=True))
    return xr.DataArray(counts, {"stimulus": list(labels), "response": list(labels)}), distances


def load(tmp_path, text):
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    return engine.load_costs(tmp_path / "mine.csv")


def assert_same(first, second):
    xr.testing.assert_equal(first.to_dataset(), second.to_dataset())
    assert first.about == second.about


@pytest.mark.parametrize("through_workbook", [False, True])
def test_any_symbols_come_back_from_a_spreadsheet(tmp_path, through_workbook):
    symbols = [
        "@",
        "^",
        "|",
        "=n",
        "+",
        "2:",
        "1",
        "tʃ",
        "ɛ̃",
        "ʔ",
        "S",
        "s",
        "indel",
        "NA",
        '"',
        ",",
        "/",
    ]
    table = np.random.default_rng(0).random((len(symbols),) * 2).round(3)
    costs = engine.Costs(symbols, table, 0.5, 1.25, about="Mine, for now.")
    path = datasets.write_cost_file(costs.to_dataset(), tmp_path / "mine.csv")
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    if through_workbook:
        book, path = openpyxl.Workbook(), tmp_path / "mine.xlsx"
        for row in rows:
            book.active.append([float(cell) if cell[:1].isdigit() else cell for cell in row])
        book.save(path)
    assert_same(engine.load_costs(path), costs)


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        "My costs\n\nx;/b/;/p/\n/p/;1,0;0\n/b/;0;2\nGap open;4\nINDEL;3\n",
        "\tp\tb\np\t\t1\nb\t2\t\n\nindel\t3\ngap-open\t4\n",
    ],
)
def test_a_file_may_be_typed_in_several_ways(tmp_path, text):
    costs = load(tmp_path, text)
    assert_same(costs, engine.Costs("pb", [[0, 1], [2, 0]], 3, 4))
    assert costs.name == "mine.csv"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("b,2,0", "b,two,0", "row 3, column 'p': 'two' is not a number"),
        ("b,2,0", "b,-2,0", "row 3, column 'p': the cost is -2"),
        ("1\nb,2", "\nb,", "row 2, column 'b' is empty"),
        (
            GOOD,
            ",p,b,m\np,0,1,1\nb,1,0,\nm,1,1,0\nindel,3\ngap_open,4",
            "row 3, column 'm' is empty",
        ),
        ("b,2,0", "p,2,0", "row 3: 'p' has a row already"),
        ("b,2,0", "d,2,0", "row 3: 'd' has 0 columns"),
        ("b,2,0\n", "", "a column for 'b' but no row"),
        ("indel,3\n", "", "gives no indel cost"),
        ("gap_open,4", "gap_open,", "gives no gap_open cost"),
        ("indel,3", "indel,3,5", "row 4: indel has several values"),
        ("indel,3", "indel,3\nindel,5", "row 5: indel is given twice"),
        ("b", "#", "'#' cannot be a symbol"),
        (GOOD, "word\nindel\n", "gives no indel cost"),
        (GOOD, "", "is empty"),
    ],
)
def test_a_malformed_file_is_explained(tmp_path, old, new, message):
    with pytest.raises(MisheardError, match=f"mine.csv.*{message}"):
        load(tmp_path, GOOD.replace(old, new))


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(MisheardError, match=r"'visaul'.*visual, auditory, flat, viseme"):
        engine.load_costs("visaul")


def test_derived_costs_follow_the_planted_distances():
    consonants = lexicon.CONSONANTS[:16]
    counts, distances = planted(consonants)
    costs, space, _ = engine.derive_costs(counts, consonant_dimensions=2)
    derived = [cost(costs, a, b) for i, a in enumerate(consonants) for b in consonants[i + 1 :]]
    assert np.corrcoef(derived, distances)[0, 1] > 0.98
    assert np.mean(derived) == pytest.approx(40, abs=0.2)
    assert derived == pytest.approx(
        40 * pdist(space.coordinates) / pdist(space.coordinates).mean(), abs=1
    )
    assert costs.prices.substitution.dtype == np.int8


def test_phonemes_without_data_take_an_analogues_place_or_the_fallback():
    counts = planted(["p", "t", "k", "sh", "m", "n"])[0]
    costs, _, notes = engine.derive_costs(counts)
    assert cost(costs, "N", "p") == cost(costs, "n", "p")
    assert (cost(costs, "N", "n"), cost(costs, "i", "u"), cost(costs, "h", "p")) == (1, 40, 40)
    assert cost(costs, "i", "p") > 2 * (costs.gap_open + costs.indel)
    assert any("N as n" in note for note in notes)
    graded = engine.derive_costs(counts, fallback="auditory", vowel_consonant=60).costs
    assert cost(graded, "i", "I") < cost(graded, "i", "a")
    assert cost(graded, "i", "p") == 60
    assert "'auditory'" in graded.about


def test_a_label_map_may_pool_labels():
    counts = planted("123456")[0]
    space = engine.derive_costs(counts, label_map=dict(zip("123456", "pptkbd", strict=True))).space
    assert space.phoneme.values.tolist() == list("ptkbd")


def test_another_languages_symbols_are_kept():
    symbols = ["ʁ", "ɲ", "ts", "x", "y", "ø", "œ", "a"]
    counts = planted(symbols)[0]
    costs = engine.derive_costs(counts, alphabet="custom", vowels=symbols[4:]).costs
    assert list(costs.symbols) == symbols
    assert cost(costs, "y", "x") == 81
    assert engine.distances(["ts a"], ["ts ø"], costs=costs).item() == min(
        cost(costs, "a", "ø"), 80
    )


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("pb", {}, "nothing to scale"),
        ("ʁɲχ", {}, "label_map=.*alphabet='custom'"),
        ("ʁɲχ", {"alphabet": "custom"}, "say which labels are vowels"),
        ("ʁɲχ", {"alphabet": "custom", "vowels": ["a"]}, "'a' is not a stimulus"),
        ("ʁɲχ", {"alphabet": "custom", "vowels": [], "fallback": "visual"}, "lacks 'ʁ'"),
        ("ptk", {"vowels": ["p"]}, "Add alphabet='custom'"),
        ("ptk", {"indel": -1}, "not negative"),
    ],
)
def test_a_derivation_that_cannot_be_made_is_explained(labels, options, message):
    with pytest.raises(MisheardError, match=message):
        engine.derive_costs(planted(labels)[0], **options)


def test_consonants_and_vowels_may_come_from_two_files_in_two_alphabets(misheard, tmp_path):
    consonants = ["p", "t", "k", "f", "th", "s", "sh", "m", "n", "ng"]
    planted(consonants)[0].to_pandas().to_csv(tmp_path / "c.csv")
    planted(["heed", "hid", "had", "hod", "hood", "hud"])[0].to_pandas().to_csv(tmp_path / "v.csv")
    said = misheard("costs", "c.csv", "v.csv", "-o", "costs.csv", cwd=tmp_path).stdout
    assert "Consonants: dimensions 4, S-stress 0.0" in said
    assert "Vowels: dimensions 2, S-stress 0.0" in said
    expected = engine.derive_costs(
        datasets.read_confusions([tmp_path / "c.csv", tmp_path / "v.csv"])
    )
    assert_same(engine.load_costs(tmp_path / "costs.csv"), expected.costs)


def test_the_command_never_replaces_its_input(misheard, tmp_path):
    planted("ptkbd")[0].to_pandas().to_csv(tmp_path / "c.csv")
    done = misheard("costs", "c.csv", "-o", "c.csv", cwd=tmp_path, fails=True)
    assert "is an input" in done.stderr


def test_miller_and_nicely_give_costs_for_real_sentences(misheard, shared, tmp_path):
    table = shared / "confusions/miller_nicely1955/table04_snr0.tsv"
    misheard("costs", table, "-o", "mn.csv", cwd=tmp_path)
    costs = engine.load_costs(tmp_path / "mn.csv")
    assert cost(costs, "f", "T") < cost(costs, "f", "v") < cost(costs, "f", "n")
    options = "--costs mn.csv -o out --permutations 9 --no-report".split()  # noqa: SIM905
    done = misheard("sentences", shared / "sentences/clarity.csv", *options, cwd=tmp_path)
    assert "mn.csv" in done.stdout
    assert len(pd.read_csv(tmp_path / "out/trials.csv")) == 2421


def test_the_sweep_counts_what_listing_finds():
    rng = np.random.default_rng(0)
    stimuli, responses = (
        ["".join(rng.choice(list("pbia"), n)) for n in rng.integers(low, 7, 25)] for low in (1, 0)
    )
    trials = xr.Dataset(
        {"stimulus_phonemes": ("trial", stimuli), "response_phonemes": ("trial", responses)}
    )
    swept = engine.sweep_gap_open(trials, costs="viseme", gap_open=[1.5, 0], max_phonemes=5)
    pairs = [(s, r) for s, r in zip(stimuli, responses, strict=True) if r and len(s) <= 5]
    for opening in (0, 1.5):
        costs = engine.Costs(lexicon.SYMBOLS, engine.load_costs("viseme").substitution, 1, opening)
        ties = np.array(
            [
                engine.list_alignments(*pair, costs=costs, limit=999).sizes["alignment"]
                for pair in pairs
            ]
        )
        expected = [sum(ties == 1), sum(ties == 2), sum(ties > 2), ties.mean()]
        assert swept.to_dataframe().loc[opening].tolist() == expected
    with pytest.raises(MisheardError, match="No response is left"):
        engine.sweep_gap_open(trials, max_phonemes=0)


def test_the_sweep_from_the_command_line(misheard, tmp_path):
    (tmp_path / "t.csv").write_text("stimulus,response\nsIstR,stR\nb@t,p@t\nb@t,\n")
    done = misheard("sweep", "t.csv", "--phonemic", "dectalk", "-o", "sweep.csv", cwd=tmp_path)
    assert "Costs: visual" in done.stdout
    rows = pd.read_csv(tmp_path / "sweep.csv", index_col="gap_open")
    assert rows.loc[0].tolist() == [1, 1, 0, 1.5, "visual"]
    assert engine.load_costs("visual").gap_open in rows.index


@pytest.mark.parametrize(
    "text",
    [
        "stimulus,p,b,Remarks\np,0,3,lips\nb,3,0,\nindel,2,,by eye\ngap_open,1,,\n",
        "b,p,stimulus\n3,0,p\n0,3,b\n,2,indel\n,1,gap_open\n",
        "stimulus,p,b\np,0,3\nb,3,0\nindel,2,\ngap_open,1,\nTotal,6,3\n",
    ],
    ids=["remarks", "columns reversed", "totals"],
)
def test_a_cost_file_rearranged_in_a_spreadsheet(text, tmp_path):
    (tmp_path / "costs.csv").write_text(text)
    costs = engine.load_costs(tmp_path / "costs.csv")
    assert (costs.symbols, costs.indel, costs.gap_open) == (("p", "b"), 2, 1)
    assert costs.substitution.tolist() == [[0, 3], [3, 0]]
