"""The presets, with small versions of the studies in tests/verification."""

import numpy as np
import pytest
import xarray as xr

from misheard import engine, lexicon
from misheard.engine.alignment.lipread_words import measured_steps
from misheard.engine.alignment.presets import CALIBRATED, IS_VOWEL, PRESETS, visual
from tests.verification import calibration
from tests.verification import costs as study
from tests.verification.channel import auc, by_table, held_out


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_symmetric_and_runs_one_byte_to_a_lane(name):
    costs = engine.load_costs(name)
    table = costs.substitution
    assert (costs.name, costs.symbols) == (name, lexicon.SYMBOLS)
    assert table.dtype.kind == "i"
    assert (table == table.T).all()
    assert ((table == 0) == np.eye(45)).all()
    assert costs.prices.substitution.dtype == np.int8


@pytest.mark.parametrize("name", PRESETS)
def test_the_command_regenerates_exactly_what_ships(misheard, tmp_path, name):
    misheard("costs", "--preset", name, "-o", tmp_path / name)
    written, shipped = engine.load_costs(tmp_path / name), engine.load_costs(name)
    xr.testing.assert_identical(written.to_dataset(), shipped.to_dataset())


def test_options_that_a_preset_would_ignore_are_refused(misheard, tmp_path):
    done = misheard("costs", "--preset", "flat", "--indel", 3, "-o", tmp_path / "x", fails=True)
    assert "--indel does not apply" in done.stderr


def test_viseme_is_table_i():
    costs = engine.load_costs("viseme")
    printed = {"aa": 0, "bp": 1, "bm": 1, "gt": 1, "yn": 1, "bg": 2, "ai": 2, "ab": 3, "ba": 3}
    for pair, expected in printed.items():
        assert costs.substitution[tuple(map(costs.symbols.index, pair))] == expected
    assert (costs.indel, costs.gap_open) == (1, 0)


def test_flat_knows_only_vowel_from_consonant():
    table, same_kind = engine.load_costs("flat").substitution, IS_VOWEL[:, None] == IS_VOWEL
    assert set(table[same_kind]) == {0, 2}
    assert set(table[~same_kind]) == {5}


def test_visual_says_what_it_assumes_and_keeps_visemes_together():
    costs = engine.load_costs()
    assert "Assumes lipreading" in costs.about
    for viseme in ["pbmM", "fv", "TD", "SZCJ", "wr"]:
        for symbol in viseme:
            nearest = costs.substitution[costs.symbols.index(symbol)].argsort()[: len(viseme)]
            assert {costs.symbols[i] for i in nearest} == set(viseme)


def test_no_neighbour_of_the_shipped_weights_reproduces_more():
    for name, axis in calibration.GRID.items():
        for change in (-axis.step, axis.step):
            nearby = CALIBRATED._replace(**{name: getattr(CALIBRATED, name) + change})
            assert calibration.reproduced(visual(nearby)) <= calibration.reproduced("visual")


def test_the_shipped_steps_are_the_lipreaders_and_help_on_unseen_words(shared):
    trials, same_kind = study.sentence_set("mafi"), IS_VOWEL[:, None] == IS_VOWEL
    assert np.mean(abs(calibration.measure_steps(trials) - measured_steps())[same_kind] <= 1) > 0.95
    fitted, said, heard = held_out(trials, np.random.default_rng(0))
    tables = visual(calibration.UNMEASURED), visual(steps=calibration.measure_steps(fitted))
    without, measured = (auc(by_table(table), said, heard) for table in tables)
    assert measured > without + 0.005


def test_visual_reproduces_nine_tenths_of_table_ii():
    assert calibration.reproduced("visual") >= 0.9 * 137 == 0.9 * sum(map(len, calibration.PRINTED))
    assert calibration.reproduced_from_text("visual", calibration.typed_trials()) >= 0.9 * 137


@pytest.mark.parametrize("name", ["clarity", "shan2022"])
def test_visual_has_no_more_ties_than_the_paper(shared, name):
    trials = study.sentence_set(name)
    assert study.mean_alignments(trials, "visual") <= 1.32 < study.mean_alignments(trials, "viseme")


def test_graded_costs_recover_more_true_pairs():
    rng = np.random.default_rng(0)
    words = lexicon.transcribe(
        "we found the old map behind a shelf of books and nobody knew why "
        "five children were watching their mother bring some good coffee"
    ).split()
    sentences = [" ".join(rng.choice(words, 7)) for _ in range(300)]
    truth = study.simulate(sentences, study.lipreading_channel(), rng)
    rivals = ["viseme", study.UNIT, study.without_opening("visual")]
    assert study.recovered(truth, "visual") > 0.02 + max(study.recovered(truth, c) for c in rivals)


def test_auditory_follows_miller_and_nicely(shared):
    for counts in study.miller_nicely().values():
        assert study.agreement(counts, "auditory") > 0.35 > study.agreement(counts, "visual")


@pytest.mark.parametrize("table", ["snr-12", "snr0"])
def test_stress_is_no_worse_than_scikit_learns(shared, table):
    apart = study.consonant_dissimilarities(study.miller_nicely()[table])[0]
    ours, theirs = engine.scale(apart, dimensions=4).coordinates, study.scikit_learn(apart)
    for power in (1, 2):
        assert study.stress_of(ours, apart, power) <= study.stress_of(theirs, apart, power)
