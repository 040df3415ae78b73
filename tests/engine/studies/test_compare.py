"""One call without a file, and trials that have been through xarray."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from misheard import datasets, engine
from misheard.datasets.study.counts import phonemes_of
from misheard.lexicon import MisheardError

ROWS = pd.DataFrame(
    {
        "subject": list("aaabbb"),
        "snr": ["0", "0", "6", "0", "0", "6"],
        "stimulus": ["PAT my DOG", "FEED the CAT", "we LIKE TEA"] * 2,
        "response": ["bat my dog", "feed", "we light", "dont", None, "we like tea"],
    }
)


def read(rows):
    return datasets.read_trials(rows, condition="snr", keywords="capitals")


def test_compare_gives_the_scores_of_a_study():
    table = datasets.table(engine.analyze_sentences(read(ROWS), costs="flat", rng=0), "trials")
    ours = table.drop(columns=ROWS.columns)
    found = engine.compare(ROWS.stimulus, ROWS.response, costs="flat", keywords="capitals")
    pd.testing.assert_frame_equal(found.to_dataframe()[ours.columns].reset_index(drop=True), ours)


def test_compare_prints_whatever_is_done_to_it():
    found = engine.compare("a cat", ["a hat"] * 12)
    assert repr(found).count("Stimulus  #x#k@t#\nResponse  #x#h@t#") == 10
    assert repr(found).endswith("and 2 more trials")
    assert "cost" in repr(found[["cost"]].mean())
    assert "a hat" in repr(found.isel(trial=0))


@pytest.mark.parametrize("texts", [(["a", "b"], ["a", "b", "c"]), ([], []), ("a", 3), ("a", [[]])])
def test_compare_refuses_what_it_cannot_pair(texts):
    with pytest.raises(MisheardError, match="text"):
        engine.compare(*texts)


@pytest.mark.parametrize(
    "analyse",
    [
        engine.align,
        engine.score_words,
        engine.sweep_gap_open,
        lambda trials: engine.phoneme_table(trials).to_xarray(),
        lambda trials: engine.permutation_test(trials, rng=0),
        lambda trials: engine.sentence_information(trials, rng=0),
        lambda trials: datasets.results(engine.analyze_sentences(trials, rng=0), "summary"),
    ],
)
def test_a_selection_of_trials_is_analysed_as_if_read_alone(analyse):
    trials = read(ROWS)
    for chosen, rows in [
        (trials.where(trials.subject == "b", drop=True), [3, 4, 5]),
        (trials.isel(trial=[5, 0]), [5, 0]),
        (trials.isel(trial=2), [2]),
    ]:
        found, expected = analyse(chosen), analyse(read(ROWS.iloc[rows]))
        xr.testing.assert_equal(*(x.drop_dims("note", errors="ignore") for x in (found, expected)))


def test_counts_keep_their_source_and_phonemes_through_xarray():
    counts = engine.analyze_sentences(read(ROWS), rng=0)["counts"]
    summed = (counts + counts).sum("subject", keep_attrs=False).drop_attrs()
    assert np.isnan(engine.transmitted_information(summed)["relative_corrected"]).all()
    assert phonemes_of(summed.sel(stimulus=["S", "Z"], response=["S"])) == {"S": "S", "Z": "Z"}


def test_a_study_records_its_options_and_its_labels_phonemes():
    rows = pd.DataFrame({"said": list("1212"), "response": list("1221")})
    counts = datasets.read_confusions(rows, stimulus="said")
    study = engine.analyze_confusions(counts, label_map={"1": "SH", "2": "s"}, features=["place"])
    record = datasets.provenance(study)
    assert record["options"]["label_map"] == {"1": "SH", "2": "s"}
    assert (record["options"]["features"], record["reading"]["stimulus"]) == (["place"], "said")
    assert phonemes_of(study["counts"]) == {"1": "S", "2": "s"}


@pytest.mark.parametrize(
    "analyse", [engine.phoneme_scores, engine.entropy, engine.phoneme_space, engine.fit_choice]
)
def test_a_negative_count_is_refused_even_where_a_sum_would_hide_it(analyse):
    labels = {"subject": list("ab"), "stimulus": list("pb"), "response": list("pb")}
    with pytest.raises(MisheardError, match="subject a, stimulus p, response b is -1"):
        analyse(xr.DataArray([[[5, -1], [1, 5]], [[5, 3], [1, 5]]], labels))
