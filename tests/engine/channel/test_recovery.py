"""Small versions of the studies in tests/verification/channel.py."""

import numpy as np
import pytest
import xarray as xr
from statsmodels.stats.proportion import proportion_confint

from misheard import datasets, engine
from misheard.engine.alignment.presets import PRESETS
from misheard.engine.alignment.sentence_pairs import Pairs
from misheard.engine.channel.evidence import choose_preset
from misheard.engine.channel.shares import channel_group
from misheard.engine.simulation.planted import plant_confusions
from tests.verification import channel as simulated
from tests.verification.channel import counts_of, misplaced, study, two_partners, word_salad


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_planted_substitutions_are_found_where_they_were_planted(rng):
    trials, truth = study(word_salad(), 3000, two_partners, rng)
    share, ratio = misplaced(counts_of(trials), truth)
    assert share < 0.05
    assert ratio == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("n_trials", [30, 100, 300])
def test_small_studies_do_no_worse_than_any_table(rng, n_trials):
    trials, truth = study(word_salad(), n_trials, simulated.any_partners, rng)
    tables = [misplaced(counts_of(trials, name), truth)[0] for name in PRESETS]
    assert misplaced(counts_of(trials), truth)[0] < min(tables)


@pytest.mark.parametrize("n_trials", [30, 300])
def test_where_nothing_was_heard_nothing_is_counted(rng, n_trials):
    trials = simulated.unrelated(word_salad(), n_trials, rng)
    channel = engine.fit_channel(trials)
    counts = channel.counts(trials).values
    assert counts[:-1, :-1].sum() < 0.02 * counts[:-1].sum()
    assert not channel.learned
    assert (choose_preset(channel).preset, choose_preset(channel).decisive) == ("visual", False)
    assert not simulated.confusions(trials).common.any()


def test_the_shares_tell_a_cautious_subject_from_one_who_guesses(rng):
    said, table = word_salad()[:400], two_partners(rng, 0.1)
    habits = [{"lost": 0.4, "guessed": 0}, {"lost": 0.1, "guessed": 0.3}]
    heard = [plant_confusions(said, table, unrelated=0, rng=rng, **h).responses for h in habits]
    trials = simulated.trials_of([*said, *said], np.concatenate(heard), np.repeat([1, 2], 400))
    channel = engine.fit_channel(trials)
    counts = channel.pair_counts(Pairs.of(trials, "flat"))
    shares = channel_group(channel, counts, datasets.design_of(trials)).squeeze("condition")
    np.testing.assert_allclose(shares.clear + shares.blurred + shares.lost, 1)
    np.testing.assert_allclose(shares.lost, 0.4, atol=0.05)
    np.testing.assert_allclose(shares.guessed, [0, 0.3 / 0.9], atol=0.06)


@pytest.mark.parametrize("how", ["channel", "visual"])
def test_response_bias_makes_no_confusion_common(rng, how):
    studies = (study(word_salad(), 300, simulated.by_bias, rng)[0] for _ in range(6))
    assert sum(simulated.confusions(trials, how).common.any() for trials in studies) <= 1


def test_planted_confusions_are_common_and_inside_their_intervals(rng):
    table = two_partners(rng)
    trials, truth = study(word_salad(), 1000, lambda _: table, rng)
    found, true = simulated.confusions(trials), table * 0.8 * 0.65
    planted = (truth >= 30) & simulated.OTHER
    assert found.common.values[planted].mean() > 0.9
    assert not found.common.values[table == 0].any()
    assert ((found.proportion_low < true) & (true < found.proportion_high)).values[
        planted
    ].mean() > 0.85


def test_a_lone_confusion_is_common_unless_one_sentence_makes_it():
    said = word_salad()[:100]
    everywhere = simulated.confusions(
        simulated.trials_of(said, [s.replace("t", "k") for s in said])
    )
    assert everywhere.common.sum() == everywhere.common.sel(stimulus="t", response="k") == 1
    once = simulated.trials_of([*said, *["tu#tin"] * 100], [*said, *["ku#kin"] * 100])
    assert not simulated.confusions(once).common.any()


def test_independent_aligned_phonemes_have_wilsons_interval():
    said = ["p" + "".join("aiu"[int(d)] for d in np.base_repr(k, 3)) for k in range(200)]
    heard = [text.replace("p", "b", k < 30) for k, text in enumerate(said)]
    found = simulated.confusions(simulated.trials_of(said, heard), "visual")
    cell = found.sel(stimulus="p", response="b")
    interval = [cell.proportion_low, cell.proportion_high]
    np.testing.assert_allclose(interval, proportion_confint(30, 200, method="wilson"), rtol=0.005)


@pytest.mark.parametrize("name", ["visual", "auditory"])
def test_the_preset_behind_the_confusions_is_chosen(rng, name):
    trials, _ = study(word_salad(), 300, simulated.like(name), rng)
    evidence = choose_preset(engine.fit_channel(trials))
    assert (evidence.preset, evidence.decisive) == (name, True)
    xr.testing.assert_identical(*(engine.load_costs(n).to_dataset() for n in ("auto", "visual")))


def test_the_test_keeps_its_error_rate_when_the_table_is_chosen(rng):
    nulls = (simulated.unrelated(word_salad(), 30, rng) for _ in range(40))
    assert sum(simulated.auto_test(trials, rng)[1] for trials in nulls) <= 5


@pytest.mark.parametrize(("name", "preset"), [("mafi", "visual"), ("clarity", "auditory")])
def test_real_unseen_stimuli_are_ranked_better_than_by_any_table(shared, rng, name, preset):
    trials = simulated.sentence_set(name)
    aucs = simulated.held_out_aucs(name, trials, rng)
    assert aucs.pop("channel") > max(0.89, *aucs.values())
    assert choose_preset(engine.fit_channel(trials)).preset == preset
