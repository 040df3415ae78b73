import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats

from misheard import datasets, engine
from misheard.engine.core import parallel
from misheard.engine.core.counts import with_design
from misheard.engine.integration import braida as prelabeling
from misheard.engine.integration.audiovisual import find_cases
from misheard.engine.integration.modalities import find_pairs, find_triples
from misheard.engine.integration.samplers import draw_trials, sentence_samplers
from misheard.lexicon import MisheardError
from tests.oracles.integration import gaussian_confusions


def subject(audio, visual, audiovisual, responses="ab"):
    labels = {"condition": ["A", "V", "AV"], "stimulus": ["a", "b"], "response": list(responses)}
    return xr.DataArray(np.array([audio, visual, audiovisual]), labels)


def symmetric(correct, trials=100_000):
    return [[correct * trials, (1 - correct) * trials], [(1 - correct) * trials, correct * trials]]


def test_two_stimuli_by_hand():
    result = engine.integration_test(subject(*map(symmetric, (0.8, 0.6, 0.7))), n_resamples=0)
    equation_2 = 100 / (1 + 0.2 / 0.8 * 0.4 / 0.6)
    expected = {
        "obtained": 70,
        "bias_corrected": 70,
        "predicted": equation_2,
        "shortfall": equation_2 - 70,
        "massaro": 100 * 0.48 / (0.48 + 0.08),
        "efficiency": np.log(0.3 / 0.7) / np.log(0.2 / 0.8 * 0.4 / 0.6),
        "probability_summation": 100 * (1 - 0.2 * 0.4),
        "blamey": 100 * (1 - 0.2 * 0.4),
    }
    assert {name: result[name].item() for name in expected} == pytest.approx(expected, abs=0.01)
    euclidean = np.hypot(stats.norm.ppf(0.8), stats.norm.ppf(0.6))
    assert result.braida.item() == pytest.approx(100 * stats.norm.cdf(euclidean), abs=0.5)
    assert result.status == "not tested: no resamples"


def test_non_responses_lower_every_score_alike():
    rows = np.array([symmetric(correct) for correct in (0.8, 0.6, 0.7)])
    with_blanks = np.dstack([rows, np.full((3, 2), 25_000)])
    full = engine.integration_test(subject(*rows), n_resamples=0)
    fewer = engine.integration_test(subject(*with_blanks, responses="ab?"), n_resamples=0)
    for name in "obtained", "predicted", "bias_corrected", "braida", "massaro", "blamey":
        assert fewer[name].item() == pytest.approx(0.8 * full[name].item())


def test_integration_over_response_regions_matches_monte_carlo():
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(6, 4))
    expected = gaussian_confusions(centres, centres, rng)
    assert prelabeling.nearest_centre(centres) == pytest.approx(expected, abs=0.02)


def test_prelabeling_recovers_a_biased_observer_and_predicts_the_ideal_one():
    rng = np.random.default_rng(1)
    stimuli = rng.normal(size=(2, 8, 3))
    responses = stimuli + 0.3 * rng.normal(size=stimuli.shape)
    true = np.array(
        [gaussian_confusions(*one, rng) for one in zip(stimuli, responses, strict=True)]
    )
    fitted = zip(*prelabeling.fit_centres(1000 * true, 3), strict=True)
    assert np.array([gaussian_confusions(*one, rng) for one in fitted]) == pytest.approx(
        true, abs=0.05
    )
    joined = np.hstack(stimuli)
    ideal = np.diag(gaussian_confusions(joined, joined, rng)).mean()
    assert prelabeling.predict_prelabeling(1000 * true, 3).mean() == pytest.approx(ideal, abs=0.03)


@pytest.mark.parametrize("trials", [[3, 40], [300, 4000]])
def test_simulated_trials_are_multinomial(trials):
    probability = np.tile([[0.25, 0.75], [1.0, 0.0]], (3, 1, 1))
    expected = probability * np.array(trials)[:, None]
    rows = np.broadcast_to(probability, (10_000, 3, 2, 2))
    draws = draw_trials(np.random.default_rng(0), np.array(trials), rows)
    assert (draws.sum(axis=-1) == trials).all()
    assert draws.mean(axis=0) == pytest.approx(expected, rel=0.03)
    assert draws.var(axis=0) == pytest.approx(expected * (1 - probability), rel=0.06)


@pytest.mark.parametrize(("audio", "visual", "lapse_rate"), [(35, 30, 0), (85, 55, 0.03)])
def test_p_values_of_equation_2_listeners_are_uniform(audio, visual, lapse_rate):
    options = {"stimuli": 10, "audio": audio, "visual": visual, "lapse_rate": lapse_rate}
    counts = engine.simulate_listeners(40, rng=0, **options).counts
    result = engine.integration_test(counts, n_resamples=99, rng=0)
    assert stats.kstest(result.p_value, "uniform").pvalue > 0.01
    # The estimate is drawn towards 0.
    assert lapse_rate / 2 <= result.lapse_rate.median() <= lapse_rate + 0.005


def test_only_the_poor_observer_is_called_poor_though_ideal_ones_fail_equation_2():
    observers = engine.simulate_gaussian_observers(5, efficiency=[1, 1, 1, 1, 0.6], rng=0)
    result = engine.integration_test(observers.counts, n_resamples=199, rng=0)
    assert result.poor_integrator.values.tolist() == [False] * 4 + [True]
    assert (result.p_value[:4] < 0.05).sum() >= 2
    assert (result.shortfall_low < result.shortfall).all()
    assert (result.shortfall < result.shortfall_high).all()
    assert result.group_poor_integrators == 1
    assert result.group_shortfall == pytest.approx(result.shortfall.mean())
    assert result.group_shortfall_low < result.group_shortfall < result.group_shortfall_high
    assert result.null_distribution.sizes == {"subject": 5, "resample": 199}


def test_biases_in_av_alone_are_no_shortfall():
    truth = engine.simulate_listeners(1, bias_spread=1.5, trials=2000, rng=0)
    result = engine.integration_test(truth.counts, n_resamples=99, rng=0)
    assert result.predicted - result.obtained > 5
    assert result.p_value > 0.05


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"audio": 100, "visual": 100}, "no power: one sense alone is at ceiling"),
        ({"trials": 3, "visual": 20}, "no power: neither sense alone is clearly above chance"),
        ({"trials": 8, "visual": 20}, "no power: too few trials for the gain that is predicted"),
    ],
)
def test_says_where_it_has_no_power(options, status):
    counts = engine.simulate_listeners(1, stimuli=6, rng=0, **options).counts
    result = engine.integration_test(counts, n_resamples=99, rng=0)
    assert result.status == status
    assert result.p_value > 0.05


def test_perfect_scores_are_no_shortfall():
    result = engine.integration_test(subject(*[20 * np.eye(2)] * 3), n_resamples=99, rng=0)
    assert (result.p_value, result.group_p_value > 0.05) == (1, True)


@pytest.fixture
def counts():
    return engine.simulate_listeners(3, stimuli=5, rng=0).counts


def test_correlation_changes_the_scores_but_not_the_p_values(counts):
    ours = engine.integration_test(counts, n_resamples=49, rng=0)
    papers = engine.integration_test(counts, n_resamples=49, rng=0, objective="correlation")
    fits = engine.fit_choice(counts, objective="correlation")
    assert papers.bias_corrected.values == pytest.approx(fits.bias_corrected[:, 2].values)
    assert (papers.shortfall != ours.shortfall).all()
    xr.testing.assert_equal(papers.p_value, ours.p_value)


def test_missing_condition_spares_the_other_subjects(counts):
    counts[1, 1] = 0
    result = engine.integration_test(counts, n_resamples=19, rng=0)
    assert result.status[1] == "no trials in V"
    assert result.p_value.notnull().values.tolist() == [True, False, True]
    assert result.group_subjects == 2


def test_percentages_are_predicted_but_not_tested(counts):
    result = engine.integration_test((2.5 * counts).assign_attrs(source="percentages"))
    assert result.predicted.notnull().all() and result.p_value.isnull().all()
    assert "need a trial count" in result.status[0].item()


def test_same_result_on_any_number_of_threads_and_on_dask(counts, monkeypatch):
    distributed = pytest.importorskip("distributed")
    results = []
    for threads in 1, 3:
        monkeypatch.setattr(parallel, "worker_count", lambda n=threads: n)
        results.append(engine.integration_test(counts, n_resamples=99, rng=5))
    with distributed.Client(processes=False, n_workers=2, dashboard_address=None) as client:
        results.append(engine.integration_test(counts, n_resamples=99, rng=5, client=client))
        xr.testing.assert_identical(
            engine.fit_choice(counts, client=client), engine.fit_choice(counts)
        )
    for other in results[1:]:
        xr.testing.assert_identical(results[0], other)


def matched(conditions, **names):
    counts = xr.DataArray(np.zeros(len(conditions)), {"condition": conditions})
    return [" ".join(conditions[at] for at in triple) for triple in find_triples(counts, **names)]


@pytest.mark.parametrize(
    "names",
    [
        "A V AV",
        "ao vo av",
        "Audio-only Visual_only Audio-Visual",
        "auditory lipreading A+V",
        "AudioOnly Video Audiovisual",
    ],
)
def test_usual_names(names):
    assert matched(names.split()[::-1]) == [names]


def test_levels_are_matched_and_a_lone_visual_condition_serves_them_all():
    assert matched(["A-6", "A6", "AV6", "AV-6", "V"]) == ["A6 V AV6", "A-6 V AV-6"]
    assert matched(["AO_hi", "VO_hi", "VO_lo", "AV_hi", "AV_lo"]) == ["AO_hi VO_hi AV_hi"]
    assert matched(["average", "vowel", "AV", "A"]) == []


def test_audio_and_visual_without_av_are_paired():
    conditions = ["A6", "A0", "V", "AV6"]
    assert find_pairs(xr.DataArray(np.zeros(4), {"condition": conditions})) == [(1, 2)]


def test_names_can_be_given_and_wrong_or_ambiguous_ones_are_errors():
    assert matched(["ear", "eye", "AV"], audio="ear", visual="eye") == ["ear eye AV"]
    assert matched(["A", "audio", "V", "AV"], audio="audio") == ["audio V AV"]
    with pytest.raises(MisheardError, match="No condition is called 'ears'"):
        matched(["ear", "V", "AV"], audio="ears")
    with pytest.raises(MisheardError, match="Both 'A' and 'audio' look like the audio condition"):
        matched(["A", "audio", "V", "AV"])


def test_sentences_are_resampled_whole():
    """Each sentence is all right or all wrong, so its ten phonemes are worth one trial."""
    rng = np.random.default_rng(0)
    rows = [
        (condition, said * 10, (said if rng.random() < correct else other) * 10)
        for condition, correct in {"A": 0.7, "V": 0.7, "AV": 0.8}.items()
        for said, other in [("pa", "ta"), ("ta", "pa")] * 30
    ]
    frame = pd.DataFrame(rows, columns=["condition", "stimulus", "response"])
    trials = datasets.read_trials(frame, phonemic="dectalk")
    study = engine.analyze_sentences(trials, costs="flat", counts="aligned", n_resamples=9, rng=0)
    by_sentence = engine.integration_test(study, n_resamples=199, rng=0)
    counts = study.to_dataset().counts
    by_phoneme = engine.integration_test(
        counts.assign_attrs(source="trials"), n_resamples=199, rng=0
    )
    assert by_sentence.detectable_shortfall > 2 * by_phoneme.detectable_shortfall
    assert "need the whole study" in engine.integration_test(counts).status.item()
    assert (
        datasets.table(engine.analyze_confusions(study, n_resamples=9), "fits").p_value.isna().all()
    )


@pytest.mark.parametrize("kind", ["learned", "aligned"])
def test_the_sentences_that_are_resampled_add_up_to_the_studys_counts(kind):
    frame = pd.read_csv(datasets.example_path("lipreading"), skiprows=1)[["stimulus", "response"]]
    trials = datasets.read_trials(frame.head(150).assign(condition=["A", "V", "AV"] * 50))
    study = engine.analyze_sentences(trials, counts=kind, n_resamples=0)
    counts = with_design(study)
    triples = find_triples(counts)
    [case], _ = find_cases(counts, triples)
    [sampler] = sentence_samplers(study, [case], triples)
    totals = [matrix.sum(axis=0) for matrix in sampler.sentences]
    assert np.ravel(totals) == pytest.approx(case.counts.ravel(), abs=1e-3)
    assert engine.integration_test(study, n_resamples=9, rng=0).p_value.notnull().all()


def test_braidas_p_value_spares_ideal_observers_and_finds_poor_ones():
    efficiency = np.repeat([1, 0.5], [12, 4])
    counts = engine.simulate_gaussian_observers(16, stimuli=8, efficiency=efficiency, rng=0).counts
    p = engine.integration_test(counts, n_resamples=199, rng=0).braida_p_value.values
    assert (p[:12] < 0.05).sum() <= 1
    assert (p[12:] < 0.05).all()
