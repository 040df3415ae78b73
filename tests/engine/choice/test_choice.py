import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from misheard import datasets, engine
from misheard.lexicon import MisheardError
from tests.oracles.choice import correlation_by_scipy, likelihood_by_scipy, quasi_symmetry_by_glm

both_objectives = pytest.mark.parametrize("objective", ["likelihood", "correlation"])
every_fit = pytest.mark.parametrize(
    "options", [{}, {"penalty": 0}, {"objective": "correlation"}], ids=str
)


def matrix(rows, stimuli="abcdefgh", responses="abcdefgh"):
    rows = np.asarray(rows)
    labels = {"stimulus": list(stimuli[: len(rows)]), "response": list(responses[: len(rows.T)])}
    return xr.DataArray(rows, labels)


def fitted_matrices(counts, fits):
    """Each matrix on the stimuli that were fitted, with its fit."""
    for at in np.ndindex(fits.status.shape):
        fit = fits.isel(dict(zip(fits.status.dims, at, strict=True)))
        if fit.status != "no trials":
            used = fit.response.values[fit.bias.notnull()]
            cells = {"stimulus": used, "response": used}
            yield counts[at].sel(cells).values.astype(float), fit.sel(cells)


def read(shared, name):
    return datasets.read_confusions(sorted((shared / "confusions").glob(name)))


def test_townsend_and_landon_published_fits(shared):
    fitted = engine.fit_choice(read(shared, "townsend*"), penalty=0).fitted
    row = fitted.sel(subject="s4", condition="FHX", stimulus="F", response=list("FHX"))
    assert row.values == pytest.approx([0.613, 0.234, 0.153], abs=0.001)
    cell = fitted.sel(subject="s1", condition="AEFH", stimulus="H", response="A")
    assert cell.item() == pytest.approx(0.196, abs=0.001)


@pytest.mark.parametrize("name", ["townsend*", "glass*", "wang_bilger1973.csv"])
def test_unpenalised_fit_matches_a_glm_or_where_a_bound_is_active_scipy(shared, name):
    counts = read(shared, name)
    for cells, fit in fitted_matrices(counts, engine.fit_choice(counts, penalty=0)):
        if (fit.similarity == 1).sum() > len(cells):
            assert fit.fitted.values == pytest.approx(likelihood_by_scipy(cells), abs=1e-5)
        else:
            fitted, g_squared, df = quasi_symmetry_by_glm(cells)
            assert fit.fitted.values == pytest.approx(fitted, abs=1e-7)
            assert (fit.g_squared.item(), fit.df.item()) == pytest.approx((g_squared, df), abs=1e-5)


def test_glass_reaches_the_published_g_squared_only_without_the_bound(shared):
    counts = read(shared, "glass*")
    [(cells, fit)] = fitted_matrices(counts, engine.fit_choice(counts, penalty=0))
    assert quasi_symmetry_by_glm(cells)[1:] == pytest.approx((4.66, 6), abs=0.005)
    assert fit.df == 6
    assert fit.g_squared >= 4.66


def test_sparse_listeners_with_active_bounds_match_scipy(shared):
    counts = read(shared, "uiuc*").isel(subject=[0], condition=[1, 3, 5])
    fits = list(fitted_matrices(counts, engine.fit_choice(counts, penalty=0)))
    assert any((fit.similarity == 1).sum() > len(cells) for cells, fit in fits)
    for cells, fit in fits:
        assert fit.fitted.values == pytest.approx(likelihood_by_scipy(cells), abs=1e-4)


square_counts = (
    st.integers(2, 5)
    .flatmap(
        lambda n: arrays(
            int, (n, n), elements=st.sampled_from([0, 1, 2, 7, 40, 3000]), fill=st.nothing()
        )
    )
    .filter(lambda cells: cells.sum(axis=1).all())
)


@settings(max_examples=30)
@given(square_counts, st.sampled_from([0.1, 1, 10]))
def test_penalised_fit_matches_scipy(cells, penalty):
    fit = engine.fit_choice(matrix(cells), penalty=penalty)
    expected = likelihood_by_scipy(cells, 0.01 * penalty, penalty)
    assert fit.converged
    assert fit.fitted.values == pytest.approx(expected, abs=5e-4)


@every_fit
@settings(max_examples=50)
@given(square_counts)
def test_any_counts_give_coefficients_within_the_papers_constraints(options, cells):
    fit = engine.fit_choice(matrix(cells), **options)
    similarity, bias = fit.similarity.values, fit.bias.values
    # Below chance, the correlation can go on rising as the fitted matrix flattens.
    assert fit.converged or (options == {"objective": "correlation"} and fit.status != "ok")
    assert (similarity == similarity.T).all() and (np.diag(similarity) == 1).all()
    assert similarity.min() >= 0 and similarity.max() <= 1 and bias.min() >= 0 and bias.max() == 1
    strength = similarity * bias
    assert fit.fitted.values == pytest.approx(strength / strength.sum(axis=1, keepdims=True))


def assert_correlation_is_no_worse_than_scipys(counts):
    for cells, fit in fitted_matrices(counts, engine.fit_choice(counts, objective="correlation")):
        observed = cells / cells.sum(axis=1, keepdims=True)
        r = np.corrcoef(observed.ravel(), fit.fitted.values.ravel())[0, 1]
        assert fit.r_squared == pytest.approx(r**2)
        assert r >= correlation_by_scipy(cells) - 1e-4


def test_correlation_on_simulated_matrices():
    listeners = engine.simulate_listeners(3, audio=[15, 50, 85], visual=[20, 35, 50], rng=0)
    assert_correlation_is_no_worse_than_scipys(listeners.counts)


@pytest.mark.parametrize("name", ["miller*/*", "townsend*"])
def test_correlation_on_real_matrices(shared, name):
    assert_correlation_is_no_worse_than_scipys(read(shared, name))


def test_correlation_escapes_local_optima_where_a_response_is_never_correct(shared):
    counts = read(shared, "uiuc*").sel(
        subject=["L01", "L07", "L15"], condition=["snr-15", "snr-18"]
    )
    assert_correlation_is_no_worse_than_scipys(counts)


@pytest.mark.parametrize("options", [{"penalty": 0}, {"objective": "correlation"}], ids=str)
def test_exact_probabilities_give_back_their_coefficients(options):
    truth = engine.simulate_listeners(1, rng=0)
    fit = engine.fit_choice(1000 * truth.probability, **options)
    xr.testing.assert_allclose(fit.similarity, truth.similarity, atol=1e-3)
    xr.testing.assert_allclose(fit.bias, truth.bias, atol=1e-3)


@every_fit
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param([[40, 0, 0], [0, 40, 0], [0, 0, 40]], 100, id="perfect"),
        pytest.param([[30, 10, 0], [10, 30, 0], [0, 0, 40]], 83.3, id="never confused groups"),
        pytest.param([[0, 30], [40, 0]], 50, id="zero diagonal"),
    ],
)
def test_awkward_matrices_have_the_obvious_bias_corrected_score(rows, expected, options):
    fit = engine.fit_choice(matrix(rows), **options)
    assert fit.status == "ok"
    assert fit.bias_corrected == pytest.approx(expected, abs=0.1)


@every_fit
def test_unused_response_has_a_small_bias(options):
    fit = engine.fit_choice(matrix([[30, 10], [10, 30], [25, 15]]), **options)
    assert fit.status == "ok"
    assert fit.bias.sel(response="c") < 0.1


@both_objectives
def test_stimulus_never_shown_is_left_out_and_naming_it_is_an_error(objective):
    fit = engine.fit_choice(matrix([[6, 2, 2], [0, 0, 0], [2, 0, 8]]), objective=objective)
    alone = engine.fit_choice(matrix([[6, 2], [2, 8]]), objective=objective)
    assert (fit.stimuli, fit.percent_correct, fit.percent_outside) == (2, 70, 10)
    assert fit.similarity.sel(stimulus="a", response="c") == alone.similarity[0, 1].item()
    assert fit.bias.sel(response="b").isnull()
    assert fit.bias_corrected == pytest.approx(alone.bias_corrected * 18 / 20)


@both_objectives
def test_matrices_that_cannot_be_fitted_say_why_and_spare_the_rest(objective):
    cells = [
        [[8, 2], [1, 9]],
        [[0, 0], [0, 0]],
        [[np.nan] * 2] * 2,
        [[5, 1], [0, 0]],
        [[3, 3], [3, 3]],
    ]
    counts = xr.DataArray(cells, dims=["subject", "stimulus", "response"])
    assert engine.fit_choice(counts, objective=objective).status.values.tolist() == [
        "ok",
        "no trials",
        "no trials",
        "fewer than two stimuli were both shown and answered",
        "no r_squared: every response is equally frequent",
    ]


def test_order_of_dimensions_and_responses_does_not_matter():
    counts = engine.simulate_listeners(2, stimuli=4, rng=0).counts
    shuffled = counts.isel(response=[2, 0, 3, 1]).transpose("response", "subject", "stimulus", ...)
    xr.testing.assert_allclose(engine.fit_choice(shuffled).fitted, engine.fit_choice(counts).fitted)


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        (matrix([[1, -2], [3, 4]]), {}, "count at stimulus a, response b is -2"),
        (matrix([[1, 2], [np.inf, 4]]), {}, "must be finite"),
        (matrix([[1, 2], [3, 4]], responses="AB"), {}, "case matters"),
        (matrix([[1, 2], [3, 4]], stimuli="aa"), {}, "stimulus 'a' is listed twice"),
        (np.eye(2), {}, "must be an xarray.DataArray"),
        (xr.DataArray(np.eye(201), dims=["stimulus", "response"]), {}, "limit is 200"),
        (matrix(np.eye(2)), {"objective": "r"}, "likelihood or correlation, not 'r'"),
        (matrix(np.eye(2)), {"penalty": -1}, "penalty must be from 0"),
    ],
)
def test_bad_input_is_named(counts, options, message):
    with pytest.raises(MisheardError, match=message):
        engine.fit_choice(counts, **options)


def test_the_penalty_costs_no_more_with_many_labels():
    perfect = xr.DataArray(40 * np.eye(200), dims=["stimulus", "response"])
    assert engine.fit_choice(perfect).bias_corrected > 98.9
