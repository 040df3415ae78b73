import numpy as np
import pytest
import xarray as xr
from scipy import stats

from misheard import datasets, engine
from misheard.engine.core import parallel
from misheard.lexicon import MisheardError
from tests.oracles.information import exact_p_value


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


def notes(study):
    return " ".join(datasets.provenance(study)["notes"])


@pytest.mark.parametrize("seed", range(3))
def test_a_paired_contrast_leaves_out_subjects_who_lack_a_side(seed):
    values = scores(10, seed=seed)
    values[0, 0] = values[1, 1] = np.nan
    found, (a, b) = engine.contrast(values, "B", "A", n_resamples=999), values.values[2:].T
    assert (found["paired"], found["subjects_first"]) == (True, 8)
    assert interval(found) == pytest.approx(stats.ttest_rel(b, a).confidence_interval())
    assert found["p_value"] == pytest.approx(stats.ttest_rel(b, a).pvalue)
    assert found["p_permutation"] == pytest.approx(exact_p_value(b, a, paired=True))


@pytest.mark.parametrize("as_groups", [True, False])
def test_groups_and_between_subject_conditions_get_welchs_test(as_groups):
    values, labels = scores(9), np.array(list("AAAABBBBB"))
    own = values[:, 0].drop_vars("condition")
    if as_groups:
        values = own.assign_coords(group=("subject", labels))
    else:
        values = own.where(xr.DataArray(labels, dims="subject") == values["condition"])
    found, a, b = engine.contrast(values, "B", "A", n_resamples=999), own.values[:4], own.values[4:]
    assert not found["paired"]
    assert interval(found) == pytest.approx(
        stats.ttest_ind(b, a, equal_var=False).confidence_interval()
    )
    assert found["p_value"] == pytest.approx(stats.ttest_ind(b, a, equal_var=False).pvalue)
    assert found["p_permutation"] == pytest.approx(exact_p_value(b, a, paired=False))


@pytest.mark.parametrize("sides", [("B", "A"), ("x", "y")])
def test_random_permutations_approach_the_exact_p_value(sides):
    values = scores(16).assign_coords(group=("subject", list("xy" * 8)))
    exact, drawn = (engine.contrast(values, *sides, n_resamples=n, rng=0) for n in (70_000, 9999))
    assert drawn["p_permutation"].item() == pytest.approx(exact["p_permutation"].item(), abs=0.02)
    assert drawn["p_permutation"].item() * 10_000 == pytest.approx(
        round(drawn["p_permutation"].item() * 1e4)
    )


def test_threads_and_dask_leave_p_values_alone(monkeypatch):
    distributed = pytest.importorskip("dask.distributed")

    def p_value(client=None):
        return engine.contrast(scores(300), "B", "A", n_resamples=9999, rng=5, client=client)[
            "p_permutation"
        ].item()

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


def test_one_subjects_syllables_are_compared_over_trials():
    labels = {
        "subject": ["a"],
        "condition": ["after", "before"],
        "stimulus": list("pb"),
        "response": list("pb"),
    }
    counts = xr.DataArray([[[[45, 5], [5, 45]], [[30, 20], [20, 30]]]], labels)
    row = datasets.table(engine.analyze_confusions(counts), "contrasts").query("primary").squeeze()
    expected = stats.ttest_ind([1] * 90 + [0] * 10, [1] * 60 + [0] * 40)
    assert (row["first"], row["generalises_to"], row["finding"]) == ("after", "trials", True)
    assert row["p_value"] == pytest.approx(expected.pvalue, rel=1e-3)
