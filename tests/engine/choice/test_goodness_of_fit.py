import itertools

import numpy as np
import pytest
import xarray as xr
from scipy import special, stats

from misheard import engine
from misheard.engine.choice import goodness_of_fit
from tests.verification.integration import fit


def matrix(rows):
    return xr.DataArray(np.array(rows), dims=["stimulus", "response"])


def p_value(counts):
    return goodness_of_fit.fit_p_values(counts, 1.0, True, 0, None)


def test_random_tables_follow_the_exact_conditional_distribution():
    counts = np.array([[9, 3, 0, 1], [1, 9, 2, 1], [2, 1, 9, 0], [0, 1, 2, 9]])
    pairs, totals = np.triu_indices(4, 1), counts + counts.T
    exact = {}
    for forth in itertools.product(*(range(total + 1) for total in totals[pairs])):
        table = counts.copy()
        table[pairs], table.T[pairs] = forth, totals[pairs] - forth
        if (table.sum(axis=1) == counts.sum(axis=1)).all():
            change = 2 * (special.xlogy(table, table) - special.xlogy(counts, counts)).sum()
            key = round(change, 6)
            exact[key] = exact.get(key, 0) + special.comb(totals[pairs], forth).prod()
    rng = np.random.default_rng(0)
    drawn = np.ravel([list(goodness_of_fit._differences(counts, rng)) for _ in range(20)])
    shares = [np.isclose(drawn, key, atol=1e-5).mean() for key in exact]
    assert sum(shares) == pytest.approx(1)
    assert shares == pytest.approx(np.divide(list(exact.values()), sum(exact.values())), abs=0.01)


def test_sparse_tables_are_rejected_as_often_as_they_should_be():
    hard, hard_and_wrong, easy, easy_and_wrong = fit(100)
    assert 2.5 < hard["all"] < 7.5 and easy["all"] < 7
    assert min(hard_and_wrong["all"], easy_and_wrong["all"]) > 80


def test_full_tables_use_chi_squared():
    counts = engine.simulate_listeners(1, stimuli=5, trials=2000, rng=0).counts[0, 0]
    assert p_value(counts) == pytest.approx(stats.chi2.sf(engine.fit_choice(counts).g_squared, 6))


def test_a_pair_that_is_confused_more_than_a_similarity_of_1_allows_is_a_misfit():
    assert p_value(matrix([[2, 38, 0], [37, 3, 0], [0, 1, 39]])) < 0.001


def test_a_table_without_errors_fits_and_two_stimuli_have_no_test():
    assert p_value(matrix(40 * np.eye(4))) == 1
    assert np.isnan(p_value(matrix([[30, 10], [5, 35]])))


@pytest.mark.parametrize("options", [{}, {"penalty": 0}, {"objective": "correlation"}], ids=str)
class TestUndetermined:
    def test_one_response_scores_chance(self, options):
        fitted = engine.fit_choice(matrix([40 * np.eye(18)[0]] * 18), **options)
        assert fitted.bias_corrected == pytest.approx(100 / 18)
        assert fitted.status == "bias_corrected is chance: only one response was given"

    @pytest.mark.parametrize("confused", [10, 20, 40])
    def test_a_chain_has_no_score_but_a_loop_has(self, confused, options):
        loop = (40 - confused) * np.eye(6) + confused * np.roll(np.eye(6), 1, axis=1)
        chain = np.vstack([loop[:-1], 40 * np.eye(6)[-1]])
        assert engine.fit_choice(matrix(loop), **options).bias_corrected.notnull()
        fitted = engine.fit_choice(matrix(chain), **options)
        assert fitted.bias_corrected.isnull()
        assert "the confusions run one way" in fitted.status.item()
