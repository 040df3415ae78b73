import numpy as np
import pytest
import xarray as xr

from misheard import engine
from misheard.lexicon import MisheardError

simulators = pytest.mark.parametrize(
    "simulate", [engine.simulate_listeners, engine.simulate_gaussian_observers]
)


def percent_correct(probability):
    return 100 * np.einsum("...ii->...i", probability).mean(axis=-1)


@pytest.mark.parametrize("stimuli", [None, 4])
def test_subjects_reach_the_scores_asked_for(stimuli):
    options = {"stimuli": stimuli, "audio": [40, 90], "visual": 30, "rng": 0}
    listeners = engine.simulate_listeners(2, bias_spread=0, **options)
    for truth in listeners, engine.simulate_gaussian_observers(2, **options):
        scores = percent_correct(truth.probability)[:, :2]
        assert scores == pytest.approx(np.array([[40, 30], [90, 30]]), abs=0.1)


def test_efficiency_is_a_power_of_equation_2():
    audio, visual, both = engine.simulate_listeners(1, efficiency=0.5, rng=0).similarity[0].values
    assert both == pytest.approx(np.sqrt(audio * visual))


@simulators
def test_lapses_are_spread_evenly(simulate):
    attentive, lapsing = (simulate(1, lapse_rate=rate, rng=0).probability for rate in (0, 0.1))
    xr.testing.assert_allclose(lapsing, 0.9 * attentive + 0.1 / 18)


@simulators
def test_a_seed_fixes_the_counts(simulate):
    counts = simulate(1, trials=7, rng=3).counts
    assert (counts.sum("response") == 7).all()
    assert counts.equals(simulate(1, trials=7, rng=3).counts)
    assert not counts.equals(simulate(1, trials=7, rng=4).counts)


@simulators
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"audio": 0.5}, "audio must be one number, .* from 5.56 to 100, not 0.5"),
        ({"lapse_rate": [0, 0]}, "one for each of the 29 subjects"),
        ({"stimuli": ["p", "p"]}, "different labels"),
        ({"trials": 0}, "trials must be a whole number"),
        ({"n_subjects": 10**7}, "too large"),
    ],
)
def test_bad_options_are_named(simulate, options, message):
    with pytest.raises(MisheardError, match=message):
        simulate(**options)
