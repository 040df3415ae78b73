import numpy as np
import pandas as pd
import pytest

from misheard import datasets, engine
from misheard.datasets.schema.words import BOUNDARY_ERRORS
from misheard.lexicon import MisheardError
from misheard.report.prose.word_findings import boundary_findings
from tests.verification.boundary_errors import is_found, labelled, per_hundred_trials
from tests.verification.word_scores import read

# In these, a syllable has no phoneme left.
MISSED = {"they arrive today", "the event is over"}
# The visual costs align this one's syllabic /n/ with the /d/ of "and".
MISALIGNED = {"visual": {"a wooden box"}, "auditory": set()}


@pytest.mark.parametrize("costs", ["visual", "auditory"])
def test_model_labelled_examples(costs):
    table = labelled(costs)
    differing = table[table.found != table.errors]
    assert set(differing.stimulus) <= MISSED | MISALIGNED[costs]
    assert (differing.found == "").all()


def test_compare_counts_each_kind():
    said, heard = (
        ["attend", "tennis", "the pond", "beat it"],
        ["a tent", "ten is", "upon", "beaded"],
    )
    scores = engine.compare(said, heard)[[f"boundaries_{kind}" for kind in BOUNDARY_ERRORS]]
    assert (scores.to_array().values == np.eye(4)).all()


def test_there_are_none_where_stress_is_unknown():
    assert "boundaries_deleted_weak" not in engine.compare("bit It", "bidId", phonemic="dectalk")
    rows = pd.DataFrame({"stimulus": ["bit It"], "response": ["bidId"]})
    with pytest.raises(MisheardError, match="which syllables are strong"):
        engine.boundary_errors(datasets.read_trials(rows, phonemic="dectalk"))


def test_rates_are_over_the_opportunities():
    rows = {"stimulus": ["we attend the window", "beat it for months"]}
    rows["response"] = ["we a tent the window", "beaded for months"]
    trials = datasets.read_trials(pd.DataFrame(rows))
    study = engine.analyze_sentences(trials, n_resamples=0, counts="aligned", costs="visual")
    summary = datasets.table(study, "summary").iloc[0]
    # -tend; -dow; win-, months; a-, the, it, for
    assert [summary[f"opportunities_{kind}"] for kind in BOUNDARY_ERRORS] == [1, 1, 2, 4]
    assert [summary[f"percent_{kind}"] for kind in BOUNDARY_ERRORS] == [100, 0, 0, 25]
    assert datasets.table(study, "boundary_errors")[["trial", "position"]].values.tolist() == [
        [1, 2],
        [2, 1],
    ]
    assert "2 word boundary errors" in boundary_findings(study)[0].claim


def test_a_study_without_errors_has_an_empty_table(tmp_path):
    trials = datasets.read_trials(
        pd.DataFrame({"stimulus": ["cat", "dog"], "response": ["", "dog"]})
    )
    study = engine.analyze_sentences(trials, n_resamples=0, counts="aligned", costs="visual")
    datasets.write_results(study, tmp_path)
    assert pd.read_csv(tmp_path / "boundary_errors.csv").empty
    assert boundary_findings(datasets.open_study(tmp_path / "study.nc")) == []


def test_unrelated_responses_seldom_give_errors(shared):
    assert per_hundred_trials(read("clarity.csv"), "auditory", np.random.default_rng(1)) < 0.6


def test_a_planted_difference_is_found_and_guessing_is_not():
    rng = np.random.default_rng(0)
    assert is_found((0.05, 0.7), (0.5, 0.5), rng)
    assert not is_found((0.2, 0.2), (0.2, 0.8), rng)


def test_stimuli_that_sound_alike_keep_their_own_words_and_stress():
    rows = pd.DataFrame({"stimulus": ["stay in", "stay inn"], "response": ["staying"] * 2})
    errors = engine.boundary_errors(datasets.read_trials(rows))
    assert errors.stimulus_words.tolist() == ["stay in", "stay inn"]
    assert errors.before.tolist() == ["weak", "strong"]
