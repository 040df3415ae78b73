import numpy as np
import pandas as pd
import pytest

from misheard import datasets, engine


def tidy(**options):
    counts = engine.simulate_listeners(
        4, stimuli=list("ptksS"), trials=200, rng=0, **options
    ).counts
    return counts.to_dataframe("count").reset_index().rename(columns={"condition": "modality"})


@pytest.fixture(scope="module")
def crossed():
    """Two noise levels that share one visual condition. S4 integrates poorly in the louder."""
    noisy = tidy(audio=[55, 60, 65, 70], visual=60, efficiency=[1, 1, 1, 0.3]).assign(snr="-6")
    quiet = tidy(audio=80, visual=60).assign(snr="0").query("modality != 'V'")
    return pd.concat([noisy, quiet])


def test_command_on_crossed_conditions(misheard, crossed, tmp_path):
    crossed.to_csv(tmp_path / "counts.csv", index=False)
    arguments = ["--condition", "modality", "--condition", "snr", "--resamples", 199, "--no-report"]
    done = misheard("confusions", tmp_path / "counts.csv", "-o", tmp_path / "out", *arguments)
    assert "'AV, 0' from 'A, 0' and 'V, -6'" in done.stdout
    assert "integrated poorly in AV, -6" in " ".join(done.stdout.split())
    fits, tests = (pd.read_csv(tmp_path / "out" / name) for name in ("fits.csv", "integration.csv"))
    assert (len(fits), len(tests)) == (20, 8)
    assert tests.query("poor_integrator")[["subject", "snr"]].values.tolist() == [["S4", -6]]
    both = tests.merge(fits, on=["subject", "modality", "snr"])
    assert both.obtained.values == pytest.approx(both.percent_correct.values)
    assert both.bias_corrected_x.values == pytest.approx(both.bias_corrected_y.values)


def test_the_papers_statistics_are_there_under_both_objectives(crossed):
    counts = datasets.read_confusions(crossed, condition=["modality", "snr"])
    ours = engine.analyze_confusions(counts, n_resamples=0)
    papers = engine.analyze_confusions(counts, n_resamples=0, as_published=True)
    agreement = datasets.table(ours, "agreement").query("snr == '-6'")
    for objective, study in ("likelihood", ours), ("correlation", papers):
        each = datasets.table(study, "integration").query("snr == '-6'")
        for row in agreement[agreement.objective == objective].itertuples():
            first, second = (each[name] for name in row.comparison.split(" - "))
            assert row.r == pytest.approx(np.corrcoef(first, second)[0, 1])
            assert row.mean_difference == pytest.approx((first - second).mean())
    assert len(agreement) == 12


def test_g_squared_has_the_likelihoods_p_value_under_either_objective():
    counts = engine.simulate_listeners(1, rng=0).counts[:, :2]
    ours, papers = (
        datasets.table(engine.analyze_confusions(counts, as_published=flag, rng=0), "fits").p_value
        for flag in (False, True)
    )
    assert ours.between(0.01, 1).all() and ours.equals(papers)


@pytest.mark.parametrize(
    "name",
    ["glass*", "lindborg*", "miller*/*", "townsend*", "uiuc*", "vonseth*", "wang_bilger1973.csv"],
)
def test_every_real_file_runs(shared, name):
    counts = datasets.read_confusions(sorted((shared / "confusions").glob(name)))
    study = engine.analyze_confusions(counts, n_resamples=9, rng=0)
    fits = datasets.table(study, "fits")
    assert fits.trials.sum() == counts.sum()
    complete = fits.r_squared.notna() & ~fits.status.str.contains("bias_corrected")
    assert (complete == (fits.status == "ok")).all()
    # With two stimuli, a subject often gives one response only.
    assert (fits.status == "ok").mean() > (0.8 if name == "lindborg*" else 0.95)
    if name == "lindborg*":
        assert any("never correct: Fus" in note for note in datasets.provenance(study)["notes"])


def test_an_audiovisual_condition_without_its_audio_is_named(crossed):
    table = pd.concat([crossed, tidy().assign(snr="6").query("modality == 'AV'")])
    counts = datasets.read_confusions(table, condition=["modality", "snr"])
    notes = datasets.provenance(engine.analyze_confusions(counts, n_resamples=0))["notes"]
    assert any(note.startswith("No prediction for 'AV, 6', for lack") for note in notes)


def test_a_study_of_sentences_passes_on_that_it_is_simulated_and_its_costs(tmp_path):
    lines = datasets.example_path("lipreading").read_text(encoding="utf-8").splitlines()
    (tmp_path / "typed.csv").write_text("\n".join(lines[:40]), encoding="utf-8")
    trials = datasets.read_trials(tmp_path / "typed.csv")
    sentences = engine.analyze_sentences(
        trials, costs="flat", counts="aligned", n_resamples=9, rng=0
    )
    datasets.save_study(engine.analyze_confusions(sentences, n_resamples=0), tmp_path / "study.nc")
    again = engine.analyze_confusions(datasets.read_confusions(tmp_path / "study.nc"))
    notes = " ".join(datasets.provenance(again)["notes"])
    assert "Simulated data" in notes
    assert "aligned with the costs flat" in notes
