import numpy as np
import pytest
from scipy import optimize, stats

from misheard import datasets, engine, report
from misheard.engine.integration.efficiency import matching_power
from misheard.engine.integration.group import peer_p_values
from tests.verification.integration import TASKS, assess, ignoring_the_face


@pytest.mark.parametrize("power", [0.05, 0.6, 1, 2])
@pytest.mark.parametrize("task", TASKS)
def test_matching_power_is_the_root_that_scipy_finds(task, power):
    truth = engine.simulate_listeners(1, rng=0, **TASKS[task])
    product, bias = truth.similarity.values[0, :2].prod(axis=0), truth.bias.values[0, 2]
    weights = np.random.default_rng(0).dirichlet(np.ones(18))

    def correct(e):
        return sum(weights[i] * bias[i] / (product[i] ** e @ bias) for i in range(18))

    wanted = round(correct(power), 5)
    root = optimize.brentq(lambda e: correct(e) - wanted, 0, 3)
    assert matching_power(product, bias, weights, np.array(wanted)) == pytest.approx(root, abs=2e-3)


@pytest.mark.parametrize(("task", "lapse_rate"), [("hard", 0), ("easy", 0.03)])
def test_planted_efficiencies_come_back_within_their_intervals(task, lapse_rate):
    planted = np.repeat([1, 0.8, 0.6], 12)
    options = {"efficiency": planted, "lapse_rate": lapse_rate, **TASKS[task]}
    result = assess(engine.simulate_listeners(36, rng=0, **options))
    # Twelve subjects leave a standard error of up to 5%; the full check has many more.
    means = result.efficiency.values.reshape(3, 12).mean(axis=1)
    assert means == pytest.approx([1, 0.8, 0.6], rel=0.15 if lapse_rate else 0.06)
    assert ((result.efficiency_low <= planted) & (planted <= result.efficiency_high)).mean() > 0.8


@pytest.mark.parametrize("task", TASKS)
def test_those_who_ignore_the_face_are_poor_and_ideal_observers_are_not(task):
    blind = np.arange(12) < 4
    observers = engine.simulate_gaussian_observers(12, lapse_rate=0.03, rng=0, **TASKS[task])
    result = assess(ignoring_the_face(observers, blind))
    assert result.poor_integrator.values.tolist() == blind.tolist()
    assert 0.6 < result.ideal_efficiency.mean() < result.efficiency[~blind].mean() < 0.9


def test_peers_are_the_unimpaired_rest_of_the_same_group():
    efficiency = np.array([0.5, 0.9, 1.0, 1.2, 0.1, np.nan, 0.3, 0.4])[:, None]
    p = peer_p_values(efficiency, np.array(list("aaaaaabb")), impaired=efficiency < 0.2)
    # Crawford and Howell's t is Student's for two samples, of which one has a single member.
    assert p[0, 0] == pytest.approx(
        stats.ttest_ind([0.5], [0.9, 1, 1.2], alternative="less").pvalue
    )
    assert np.isnan(p[:, 0]).tolist() == [False] * 5 + [True] * 3


@pytest.mark.parametrize("scores", [(100, 100), (100 / 6, 100 / 6)], ids=["ceiling", "chance"])
def test_no_efficiency_where_the_score_cannot_show_it(scores):
    audio, visual = scores
    result = assess(engine.simulate_listeners(1, stimuli=6, audio=audio, visual=visual, rng=0))
    assert result.efficiency.isnull() and not result.poor_integrator
    assert result.status != "ok"


def test_fractional_counts_give_nearly_the_result_of_whole_ones():
    truth = engine.simulate_listeners(2, efficiency=[1, 0.4], rng=0)
    whole, fractional = assess(truth), assess(truth.assign(counts=0.99 * truth.counts))
    assert fractional.efficiency.values == pytest.approx(whole.efficiency.values, abs=0.04)
    assert fractional.poor_integrator.values.tolist() == [False, True]


def test_each_group_has_its_mean_efficiency():
    counts = engine.simulate_listeners(6, stimuli=8, efficiency=[1, 0.6] * 3, rng=0).counts
    counts = counts.assign_coords(group=("subject", ["young", "old"] * 3))
    study = engine.analyze_confusions(counts, n_resamples=19, rng=0)
    groups = datasets.table(study, "efficiency_by_group").set_index("subject_group")
    means = datasets.table(study, "integration").groupby("group").efficiency.mean()
    assert groups.efficiency.to_dict() == pytest.approx(means.to_dict())
    assert groups.eval("efficiency_low < efficiency < efficiency_high").all()
    assert any(f"{means['old']:.2f} (95%" in line for line in report.findings(study))


def test_the_predicted_matrix_is_equations_1_and_2_with_or_without_av():
    truth = engine.simulate_listeners(2, stimuli=4, trials=100_000, rng=0)
    product = truth.similarity.values[:, :2].prod(axis=1)
    expected = (product / product.sum(axis=-1, keepdims=True)).ravel()
    study, alone = (
        engine.analyze_confusions(counts, n_resamples=0)
        for counts in (truth.counts, truth.counts[:, :2])
    )
    cells, unchecked = (datasets.table(one, "predicted_confusions") for one in (study, alone))
    assert cells.predicted.values == pytest.approx(expected, abs=0.01)
    assert cells.obtained.values == pytest.approx(truth.counts.values[:, 2].ravel() / 100_000)
    diagonal = cells.query("stimulus == response").groupby("subject").predicted.mean()
    assert 100 * diagonal.values == pytest.approx(datasets.table(study, "integration").predicted)
    assert unchecked.predicted.tolist() == cells.predicted.tolist()
    assert unchecked.obtained.isna().all()
    assert f"predicts {diagonal.mean():.1%} correct" in " ".join(report.findings(alone))
    assert "figures/predicted-confusions-1-predicted.svg" in report.render(alone)


def test_a_subject_who_lacks_a_stimulus_is_predicted_from_the_others():
    counts = engine.simulate_listeners(2, stimuli=5, rng=0).counts
    counts[1, 1, 3] = 0
    study = engine.analyze_confusions(counts, n_resamples=19, rng=0)
    each, common = datasets.table(study, "integration"), counts[1, 2, [0, 1, 2, 4]]
    assert each.trials.tolist() == [200, 160] and each.efficiency.notna().all()
    correct = common.where(common.stimulus == common.response).sum().item()
    assert each.obtained[1] == pytest.approx(100 * correct / 160)
    assert "'s4' for S2 in V" in " ".join(datasets.provenance(study)["notes"])


def test_a_subject_with_one_response_has_no_prediction_and_the_reason():
    counts = engine.simulate_listeners(2, stimuli=5, rng=0).counts
    counts[0, 1] = 40 * np.eye(5)[0]
    result = engine.integration_test(counts, n_resamples=19, rng=0)
    assert result.predicted.isnull().values.tolist() == [True, False]
    assert result.status[0] == "no prediction: in V, only one response was given"
