import numpy as np
import pytest
import xarray as xr
from scipy import stats
from statsmodels.stats.multitest import multipletests

from misheard import datasets, engine
from misheard.cli.summaries.information import information_lines
from misheard.engine.core import parallel
from misheard.lexicon import MisheardError
from tests.oracles.information import exact_p_value
from tests.verification import information as simulated


def scores(n_subjects, conditions=("A", "B"), seed=0):
    values = np.random.default_rng(seed).normal(size=(n_subjects, len(conditions)))
    return xr.DataArray(values, {"subject": range(n_subjects), "condition": list(conditions)})


def crossed(n_subjects):
    return scores(n_subjects, "wxyz").assign_coords(
        factor_1=("condition", list("AABB"), {"column": "face"}),
        factor_2=("condition", ["-6", "0", "-6", "0"], {"column": "snr"}),
    )


def interval(found):
    return found["difference_low"].item(), found["difference_high"].item()


def study_of(table, **columns):
    trials = datasets.read_trials(table, phonemic="dectalk", **columns)
    return trials, engine.analyze_sentences(trials, n_resamples=20, rng=0)


def notes(study):
    return " ".join(datasets.provenance(study)["notes"])


def simulate(**design):
    return simulated.simulate(simulated.Design(**design), np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(3))
def test_a_paired_contrast_leaves_out_subjects_who_lack_a_side(seed):
    values = scores(10, seed=seed)
    values[0, 0] = values[1, 1] = np.nan
    found, (a, b) = engine.contrast(values, "B", "A"), values.values[2:].T
    assert (found["paired"], found["subjects_first"]) == (True, 8)
    assert interval(found) == pytest.approx(stats.ttest_rel(b, a).confidence_interval())
    assert found["p_value"] == pytest.approx(exact_p_value(b, a, paired=True))


@pytest.mark.parametrize("as_groups", [True, False])
def test_groups_and_between_subject_conditions_get_welchs_test(as_groups):
    values, labels = scores(9), np.array(list("AAAABBBBB"))
    own = values[:, 0].drop_vars("condition")
    if as_groups:
        values = own.assign_coords(group=("subject", labels))
    else:
        values = own.where(xr.DataArray(labels, dims="subject") == values["condition"])
    found, a, b = engine.contrast(values, "B", "A"), own.values[:4], own.values[4:]
    assert not found["paired"]
    assert interval(found) == pytest.approx(
        stats.ttest_ind(b, a, equal_var=False).confidence_interval()
    )
    assert found["p_value"] == pytest.approx(exact_p_value(b, a, paired=False))


@pytest.mark.parametrize("sides", [("B", "A"), ("x", "y")])
def test_random_permutations_approach_the_exact_p_value(sides):
    values = scores(16).assign_coords(group=("subject", list("xy" * 8)))
    exact, drawn = (engine.contrast(values, *sides, n_resamples=n, rng=0) for n in (70_000, 9999))
    assert drawn["p_value"].item() == pytest.approx(exact["p_value"].item(), abs=0.02)
    assert drawn["p_value"].item() * 10_000 == pytest.approx(round(drawn["p_value"].item() * 1e4))


def test_threads_and_dask_leave_p_values_alone(monkeypatch):
    distributed = pytest.importorskip("dask.distributed")

    def p_value(client=None):
        return engine.contrast(scores(300), "B", "A", rng=5, client=client)["p_value"].item()

    with distributed.Client(processes=False, n_workers=1, dashboard_address=None) as client:
        found = {p_value(client)}
    for threads in (1, 3):
        monkeypatch.setattr(parallel, "worker_count", lambda n=threads: n)
        found.add(p_value())
    assert len(found) == 1


def test_identical_sides_have_a_p_value_of_one():
    values = xr.ones_like(scores(8)).assign_coords(group=("subject", list("xy" * 4)))
    for sides in ["BA", "xy"]:
        found = engine.contrast(values, *sides)
        assert (found["p_value"], *interval(found)) == (1, 0, 0)


def test_one_subject_has_a_difference_and_no_test():
    found = engine.contrast(scores(1), "B", "A")
    assert found["difference"].notnull()
    assert np.isnan([found["p_value"], *interval(found)]).all()


def test_other_factors_are_averaged_over_or_kept_to():
    values = crossed(6)
    values[0, 0] = np.nan
    gains = values.values[:, 2:] - values.values[:, :2]
    assert engine.contrast(values, "B", "A")["difference"] == pytest.approx(
        np.nanmean(gains, axis=1).mean()
    )
    quiet = engine.contrast(values, "B", "A", within={"snr": 0})
    assert quiet["difference"] == pytest.approx(gains[:, 1].mean())


def test_groups_that_met_the_conditions_unequally_do_not_differ_for_that():
    values = (
        xr.zeros_like(scores(8)).assign_coords(group=("subject", list("xxxxyyyy"))) + np.r_[0, 50]
    )
    values[:3, 0] = values[5:, 1] = np.nan
    assert engine.contrast(values, "x", "y")["difference"] == pytest.approx(0)


@pytest.mark.parametrize(
    ("sides", "options", "message"),
    [
        (("B", "C"), {}, "not two levels of one factor: face has A, B; snr has -6, 0"),
        (("B", "A"), {"by": "snr"}, "not two levels of 'snr'"),
        (("B", "A"), {"within": {"snr": 3}}, "within has snr=3"),
    ],
)
def test_a_wrong_level_is_explained(sides, options, message):
    with pytest.raises(MisheardError, match=message):
        engine.contrast(crossed(4), *sides, **options)


@pytest.mark.parametrize(
    "design",
    [simulated.Design(), simulated.Design(16, between=True), simulated.Design(sentences=(8, 32))],
)
def test_equal_conditions_differ_one_time_in_twenty(design):
    found = simulated.contrasts(design, 300).drop_sel(measure=simulated.WHOLES)
    significant, covered = simulated.rates(found)
    assert 3 <= significant <= 7
    assert 92 <= covered <= 98


@pytest.mark.parametrize("correct", [0.2, 0.95])
def test_a_features_interval_covers_the_truth(correct):
    found = simulated.syllable_accuracy(10, correct, 1000).drop("overall")
    assert found["coverage"].between(92, 98.5).all()
    assert found["corrected bias"].abs().mean() < found["plain bias"].mean() / 3


def test_a_planted_difference_is_found_and_the_table_is_that_of_the_functions():
    trials, study = study_of(simulate(subjects=12, effect=1.5))
    rows = datasets.table(study, "contrasts").set_index("measure")
    assert rows.loc[["percent_phonemes_correct", "place"], "p_holm"].max() < 0.05
    assert rows["p_holm"].tolist() == pytest.approx(
        multipletests(rows["p_value"], method="holm")[1]
    )
    assert rows["counterbalanced"].all()
    assert rows["holds_under_all_costs"][["percent_phonemes_correct", "place"]].tolist() == [
        "",
        "yes",
    ]

    gain = engine.feature_contrast(trials, ("place", "voicing"), "B", "A", rng=0)
    row = rows.loc["place - voicing"]
    for costs in gain["costs"].values:
        assert row[f"difference_{costs}_low"] == pytest.approx(gain["difference_low"].loc[costs])
    assert row["chance_difference"] == pytest.approx(gain["chance_difference"].loc["visual"])
    assert row["holds_under_all_costs"] == ("yes" if gain["holds"] else "no")

    place = datasets.results(study, "information").sel(feature="place", condition="A")
    group = datasets.results(study, "information_group").sel(feature="place", condition="A")
    expected = stats.ttest_1samp(place["relative_corrected"], 0).confidence_interval()
    assert (group["relative_low"], group["relative_high"]) == pytest.approx(expected)
    assert "random pairs" in information_lines(study)[0]


def test_counts_from_alignments_give_no_features_without_their_chance_level():
    study = engine.analyze_confusions(study_of(simulate(subjects=2))[1], rng=0)
    assert set(datasets.table(study, "information")["feature"]) == {"consonants", "vowels"}
    assert set(datasets.table(study, "contrasts")["kind"]) == {"score"}


def test_fixed_lists_unequal_counts_and_few_subjects_are_all_said():
    _, study = study_of(simulate(subjects=5, dealing="fixed", sentences=(8, 24)))
    rows = datasets.table(study, "contrasts")
    assert not rows["counterbalanced"].any()
    assert "consonants" not in rows["measure"].values
    for caution in ["not counterbalanced in B against A", "unequal numbers", "too few subjects"]:
        assert caution in notes(study)


def test_groups_are_compared_overall_in_each_condition_and_in_their_gains():
    table = simulate(subjects=8)
    _, study = study_of(table.assign(ear=np.where(table["subject"] < 4, "CI", "NH")), group="ear")
    rows = datasets.table(study, "contrasts").query("measure == 'percent_phonemes_correct'")
    correct = datasets.results(study, "summary")["percent_phonemes_correct"].values
    between = correct[4:].mean(axis=0) - correct[:4].mean(axis=0)
    assert rows.query("factor == 'ear'").set_index("within")[
        "difference"
    ].to_dict() == pytest.approx(
        {
            "": between.mean(),
            "condition = A": between[0],
            "condition = B": between[1],
            "gain of B over A": between[1] - between[0],
        }
    )


@pytest.mark.parametrize(("n_levels", "n_pairs"), [(10, 45), (11, 10), (300, 0)])
def test_many_conditions_have_fewer_contrasts(n_levels, n_pairs):
    labels = {"subject": ["a", "b"], "condition": list(map(str, range(n_levels)))}
    labels |= {"stimulus": list("pb"), "response": list("pb")}
    counts = xr.DataArray(np.random.default_rng(0).integers(1, 30, (2, n_levels, 2, 2)), labels)
    study = engine.analyze_confusions(counts, rng=0)
    measures = study["contrasts"]["measure"].values if "contrasts" in study.children else []
    assert list(measures).count("percent_correct") == n_pairs
    assert (f"{n_levels} levels" in notes(study)) == (n_levels > 10)


def test_the_audiovisual_gain_is_over_each_sense_alone():
    study = engine.analyze_confusions(engine.simulate_listeners(2, rng=0).counts, n_resamples=0)
    rows = datasets.table(study, "contrasts").query("measure == 'percent_correct'")
    assert (rows["first"] + " - " + rows["second"]).tolist() == ["V - A", "AV - A", "AV - V"]


def test_overall_information_from_unequal_trials_is_not_compared_in_python_either():
    few, many = (
        engine.simulate_listeners(4, stimuli=list("pbtd"), trials=n, rng=0).counts[:, 0]
        for n in (15, 60)
    )
    counts = xr.concat([few, many], "condition").assign_coords(condition=["few", "many"])
    stored = datasets.results(engine.analyze_confusions(counts, n_resamples=0), "information")
    for information in engine.transmitted_information(counts), stored:
        values = information["relative_corrected"]
        with pytest.warns(UserWarning, match="unequal numbers of trials"):
            found = engine.contrast(values, "few", "many")
        assert found["difference"].notnull().values.tolist() == [False, True, True]
        with pytest.warns(UserWarning, match="unequal numbers of trials"):
            alone = engine.contrast(values.sel(feature="overall"), "few", "many")
        assert alone["p_value"].isnull()
        anyway = engine.contrast(values.drop_vars("sample_size"), "few", "many")
        assert anyway["p_value"].notnull().all()
        assert engine.contrast(information["error_rate"], "few", "many")["p_value"].notnull().all()
