"""Curves along a numeric condition, their thresholds, and trends."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xarray as xr
from scipy import stats
from scipy.special import expit

from misheard import datasets, engine, report
from misheard.engine.contrasts.numeric_factors import numeric_factors
from tests.verification import contrasts, thresholds


def study_of(table, condition=("face", "snr"), **reading):
    """Sentences in which the table's number of words are right, and the others left out."""
    words = np.array(list(datasets.read_lines(datasets.example_path("words"))), object)
    said = np.random.default_rng(0).choice(words, (80, thresholds.WORDS))[table["sentence"]]
    texts = {"stimulus": list(map(" ".join, said))}
    texts["response"] = [" ".join(x[:k]) for x, k in zip(said, table["right"], strict=True)]
    trials = datasets.read_trials(
        table.drop(columns="sentence").assign(**texts), condition=condition, **reading
    )
    return engine.analyze_sentences(trials, primary="words", n_resamples=0, rng=0)


def simulate(**design):
    return thresholds.simulate(np.random.default_rng(0), **design)


@pytest.mark.parametrize("design", [{}, {"adaptive": True}], ids=str)
def test_planted_thresholds_come_back_and_their_intervals_cover(design):
    found = thresholds.accuracy(25, **design)
    assert all(abs(error) < 0.3 and covered >= 84 for error, covered in found.values())
    assert 91 <= found["subjects"][1] <= 98


def test_a_plain_logistic_listener_gets_the_glms_threshold_and_slope():
    rng, snr = np.random.default_rng(0), np.repeat([-12.0, -9, -6, -3, 0], 200)
    right = rng.binomial(thresholds.WORDS, expit(0.6 * (snr + 5)))
    table = pd.DataFrame(
        {"subject": 0, "face": "on", "sentence": range(1000), "snr": snr, "right": right}
    )
    row = thresholds.fitted(table, 0).table().isel(row=0)
    counts = np.c_[right, thresholds.WORDS - right]
    intercept, slope = sm.GLM(counts, sm.add_constant(snr), sm.families.Binomial()).fit().params
    assert row["threshold"] == pytest.approx(-intercept / slope, abs=0.05)
    assert row["slope"] == pytest.approx(25 * slope, rel=0.08)


@pytest.mark.parametrize("adaptive", [False, True])
def test_a_study_says_what_the_face_is_worth(adaptive, tmp_path):
    table, each, _ = simulate(adaptive=adaptive)
    truth = each.mean(axis=0)
    study = study_of(table)
    datasets.save_study(study, tmp_path / "study.nc")
    rows = datasets.table(datasets.open_study(tmp_path / "study.nc"), "thresholds")
    assert (list(rows)[:2], len(rows)) == (["subject", "face"], 2 + 24)
    assert rows[rows["subject"].isna()]["threshold"].tolist() == pytest.approx(truth, abs=0.5)
    assert report.findings(study)[0].startswith("Against “off”, “on” is worth ")
    shift = datasets.table(study, "contrasts").query("kind == 'threshold'").squeeze()
    assert shift["difference_low"] < truth[1] - truth[0] < shift["difference_high"] < 0
    assert study.sizes["condition"] <= 12
    assert datasets.table(study, "trials")["snr"].astype(float).tolist() == pytest.approx(
        table["snr"].tolist()
    )


def test_a_curve_that_stays_above_50_is_not_extrapolated():
    table = simulate(benefit=5)[0].query("snr >= -9 and subject < 8")
    table = table.assign(
        right=np.where(table["face"] == "on", table["right"].clip(4), table["right"])
    )
    study = study_of(table)
    row = datasets.table(study, "thresholds").iloc[1]
    assert (row["status"], np.isnan(row["threshold"])) == ("above 50% at every level tested", True)
    assert datasets.table(study, "contrasts").query("kind == 'threshold'")["at_percent"].item() > 50


def test_scores_may_fall_with_the_level_and_groups_have_their_own_rows():
    table = simulate(subjects=6)[0]
    table = table.assign(
        noise=60 - table.pop("snr"), ears=np.where(table["subject"] < 3, "CI", "NH")
    )
    study = study_of(table, ["noise", "face"], group="ears")
    rows = datasets.table(study, "thresholds")[:4]
    assert rows[["ears", "face"]].values.tolist() == [
        [e, f] for e in ("CI", "NH") for f in ("off", "on")
    ]
    assert (rows["slope"] < 0).all()
    assert report.findings(study)[0].startswith("Against “off”, “on” is worth ")


def test_sessions_get_a_trend_and_no_threshold():
    rng = np.random.default_rng(0)
    table = contrasts.simulate(contrasts.Design(8), rng).drop(columns=["condition", "heard"])
    table["session"] = np.array([1, 2, 3, 6])[rng.integers(4, size=len(table))]
    table["right"] = rng.binomial(thresholds.WORDS, 0.2 + 0.1 * table["session"])
    study = study_of(table, "session")
    row = datasets.table(study, "contrasts").query("kind == 'trend'").squeeze()
    scores = datasets.results(study, "summary")["percent_words_correct"].values
    slopes = [stats.linregress([1, 2, 3, 6], own).slope for own in scores]
    assert (row["difference"], row["finding"]) == (pytest.approx(np.mean(slopes)), True)
    assert "thresholds" not in study.children
    assert "Words correct rose with session." in report.findings(study)[0]


def test_each_feature_of_syllables_has_a_curve():
    """Voicing is heard from -9 dB and place from -3 dB, and either is otherwise guessed."""
    snr = np.arange(-18, 7, 6)
    voicing, place = (
        expit(0.5 * (snr - x))[:, None, None] * (np.eye(2) - 0.5) + 0.5 for x in (-9, -3)
    )
    truth = np.array([np.kron(v, p) for v, p in zip(voicing, place, strict=True)])
    labels = {"subject": list("abcdef"), "condition": [f"snr{x}" for x in snr]}
    labels |= {axis: list("ptbd") for axis in ("stimulus", "response")}
    counts = xr.DataArray(np.random.default_rng(0).multinomial(1000, truth, (6, 5, 4)), labels)
    study = engine.analyze_confusions(counts)
    rows = datasets.table(study, "feature_thresholds").query("subjects == 6").set_index("feature")
    assert rows["threshold"].to_dict() == pytest.approx({"voicing": -9, "place": -3}, abs=0.4)
    assert -9 < datasets.table(study, "thresholds")["threshold"][0] < -3


@pytest.mark.parametrize(
    ("name", "levels", "values", "is_occasion"),
    [
        ("SNR", "-6 dB,0 dB,+6 dB,quiet", [-6, 0, 6, np.nan], False),
        ("condition", "snr-12,snr-6,snr0", [-12, -6, 0], False),
        ("channels", "4,8,16", [4, 8, 16], False),
        ("test", "week-1,week-2,week-4", [1, 2, 4], True),
        ("Session_No", "1,2,3", [1, 2, 3], True),
        ("visit", "baseline,1 month,3 months,1 year", [0, 1, 3, 12], True),
        ("cutoff", "500 Hz,1 kHz,2 kHz", [0.5, 1, 2], False),
        ("talker", "1,2,3", None, None),
        ("condition", "1,2,3", None, None),
        ("channels", "1,2,3", [1, 2, 3], False),
        ("system", "E001,E003,E005", None, None),
        ("snr", "0,6", None, None),
    ],
)
def test_which_conditions_are_numbers(name, levels, values, is_occasion):
    found = numeric_factors({name: np.array(levels.split(","))})
    assert [factor.is_occasion for factor in found] == ([] if values is None else [is_occasion])
    for factor in found:
        np.testing.assert_array_equal(factor.values, values)


def test_more_guessing_is_worth_no_decibels():
    rng = np.random.default_rng(0)
    table = contrasts.simulate(contrasts.Design(24, subject_slope=0), rng)
    table["snr"] = rng.choice([-8, -4, 0, 4], len(table))
    table["heard"] = expit(0.3 * table["snr"])
    trials = datasets.read_trials(
        contrasts.typed(table, rng, (0, 1)), condition=["condition", "snr"]
    )
    rows = datasets.table(engine.analyze_sentences(trials, n_resamples=0, rng=0), "contrasts")
    shift = rows.query("kind == 'threshold'").squeeze()
    assert (shift["p_holm"] < 0.05, shift["finding"]) == (True, False)


def test_a_short_track_and_a_track_of_syllables_are_cut_into_ranges():
    table = simulate(subjects=1, adaptive=True)[0].query("face == 'on'")[:24]
    assert study_of(table, "snr").sizes["condition"] == 6
    rng = np.random.default_rng(0)
    snr, said = rng.uniform(-15, 5, 600).round(2), rng.choice(list("ptkf"), 600)
    heard = np.where(rng.random(600) < expit(0.5 * (snr + 5)), said, rng.choice(list("ptkf"), 600))
    rows = pd.DataFrame(
        {"subject": np.arange(600) % 3, "snr": snr, "stimulus": said, "response": heard}
    )
    study = engine.analyze_confusions(
        datasets.read_confusions(rows, condition="snr"), n_resamples=0
    )
    assert (study.sizes["condition"], study["counts"].sum()) == (6, 600)
    assert datasets.table(study, "thresholds")["threshold"][0] == pytest.approx(-6.4, abs=1.2)
