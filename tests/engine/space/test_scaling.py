import numpy as np
import pytest
import xarray as xr
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

from misheard import datasets, engine, lexicon
from misheard.engine.space.phoneme_space import dissimilarities
from misheard.lexicon import MisheardError
from tests.oracles import scaling as oracle


def matrix(values, labels, responses=None):
    return xr.DataArray(values, {"stimulus": list(labels), "response": list(responses or labels)})


def graded(labels, seed=0):
    points = np.random.default_rng(seed).normal(size=(len(labels), 2))
    return matrix(np.rint(1000 * np.exp(-squareform(pdist(points)))), labels)


@pytest.mark.parametrize("objective", ["stress", "s_stress"])
@pytest.mark.parametrize(("size", "dimensions"), [(23, 4), (15, 2), (12, 1)])
def test_a_planted_configuration_is_recovered_from_its_order_alone(size, dimensions, objective):
    planted = np.random.default_rng(size).normal(size=(size, dimensions))
    distorted = squareform(np.expm1(2 * pdist(planted)))
    found = engine.scale(distorted, dimensions=dimensions, objective=objective)
    assert procrustes(planted, found.coordinates)[2] < 0.002
    assert found.s_stress < 0.001
    assert found.r_squared > 0.999


@pytest.mark.parametrize("levels", [3, 10, 10**6])
def test_the_measures_of_fit_match_their_definitions_with_and_without_ties(levels):
    apart = squareform(np.random.default_rng(levels).integers(1, 1 + levels, 66)).astype(float)
    found = engine.scale(apart)
    for name, expected in oracle.measures(found.coordinates, apart).items():
        assert found[name].item() == pytest.approx(expected)


@pytest.mark.parametrize("objective", ["stress", "s_stress"])
def test_no_small_move_improves_the_solution(objective):
    rng = np.random.default_rng(3)
    apart = squareform(rng.random(45))
    found = engine.scale(apart, objective=objective)
    for move in rng.normal(0, 0.01, (20, 10, 2)):
        assert oracle.measures(found.coordinates + move, apart)[objective] > found[objective]


def test_the_solution_is_on_principal_axes_and_always_the_same():
    apart = squareform(np.random.default_rng(0).random(45))
    points = engine.scale(apart, dimensions=3).coordinates.values
    assert (points == engine.scale(apart, dimensions=3).coordinates.values).all()
    spread = np.cov(points.T, bias=True)
    assert spread == pytest.approx(np.diag(np.sort(spread.diagonal())[::-1]))
    assert spread.trace() == pytest.approx(1)


@pytest.mark.parametrize(
    ("apart", "options", "message"),
    [
        (np.ones((3, 4)), {}, r"shape \(3, 4\)"),
        (np.zeros((251, 251)), {}, "3 to 250 rows"),
        (np.arange(9).reshape(3, 3), {}, "symmetric"),
        (squareform([1, 2, np.nan]), {}, "finite"),
        (squareform([1, 1, 1]), {}, "no order"),
        (squareform([1, 2, 3]), {"dimensions": 3}, "1 to 2 dimensions, not 3"),
        (squareform([1, 2, 3]), {"objective": "strain"}, "Choose stress or s_stress"),
        (squareform([1, 2, 3]), {"n_starts": 0}, "at least 1"),
    ],
)
def test_what_cannot_be_scaled_is_refused(apart, options, message):
    with pytest.raises(MisheardError, match=message):
        engine.scale(apart, **options)


def test_a_phoneme_that_is_never_right_still_has_dissimilarities():
    shares = np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]])
    assert dissimilarities(shares).tolist() == [[0, 0, 1], [0, 0, 1], [1, 1, 0]]


def test_the_space_of_alignments_has_consonants_and_vowels_apart_and_is_stored(tmp_path):
    counts = graded([*lexicon.SYMBOLS, "-"]).expand_dims(subject=["a", "b"], condition=["all"])
    space = engine.phoneme_space(counts)
    assert space.dimensions.to_series().to_dict() == {"consonants": 4, "vowels": 2}
    assert sorted(space.symbol.values) == sorted(lexicon.SYMBOLS)
    assert space.coordinates.sel(phoneme="i").isnull().values.tolist() == [0, 0, 1, 1]
    assert (space.r_squared > 0.9).all()
    study = datasets.build_study(
        counts, {"space": space}, analysis="sentences", options={}, notes=[]
    )
    datasets.save_study(study, tmp_path / "study.nc")
    stored = datasets.results(datasets.open_study(tmp_path / "study.nc"), "space")
    xr.testing.assert_equal(stored.coordinates, space.coordinates)


def test_labels_that_are_no_phonemes_are_scaled_together():
    space = engine.phoneme_space(graded("AEFHX"))
    assert space.kind.values.tolist() == ["labels"]
    assert set(space.symbol.values) == {""}


@pytest.mark.parametrize(
    "counts",
    [
        graded("ptkb"),
        graded([f"word{number}" for number in range(65)]),
        matrix(10 * np.eye(6), "ptkbdg"),
        matrix(np.zeros((6, 6)), "ptkbdg"),
        matrix(np.full((5, 2), 9), "12345", ["yes", "no"]),
    ],
    ids=["few", "many", "perfect", "empty", "other responses"],
)
def test_there_is_no_space_where_scaling_is_not_possible(counts):
    assert engine.phoneme_space(counts) is None


@pytest.mark.parametrize("seed", range(12))
def test_visemes_match_the_oracle_and_meet_the_criterion(seed):
    rng = np.random.default_rng(seed)
    counts = 100 * rng.gamma(0.1, size=(9, 9)) + np.diag(rng.uniform(10, 300, 9))
    criterion = [0.6, 0.75, 0.9][seed % 3]
    found = engine.find_visemes(matrix(counts, "012345678"), criterion=criterion).to_dataframe()
    groups = {frozenset(map(int, group.index)) for _, group in found.groupby("viseme")}
    assert groups == oracle.visemes(counts, criterion)
    assert (found["within"] >= criterion).all()


def test_planted_visemes_are_found():
    planted = ["pbm", "fv", "TD", "w", "SZCJ", "tdnkg", "iI", "uU", "a"]
    viseme = np.array([number for number, group in enumerate(planted) for _ in group])
    alike = viseme[:, None] == viseme
    shares = 0.85 * alike / alike.sum(axis=1) + 0.15 / len(viseme)
    counts = np.random.default_rng(0).multinomial(200, shares)
    found = engine.find_visemes(matrix(counts, "".join(planted))).to_dataframe()
    assert ["".join(group.index) for _, group in found.groupby("viseme")] == planted


def test_exactly_75_percent_makes_a_viseme():
    assert engine.find_visemes(matrix([[75, 25], [25, 75]], "pf")).viseme.values.tolist() == [1, 2]
    assert engine.find_visemes(matrix([[74, 26], [25, 75]], "pf")).viseme.values.tolist() == [1, 1]
    with pytest.raises(MisheardError, match=r"such as 0\.75"):
        engine.find_visemes(graded("pf"), criterion=75)


def test_visemes_from_the_command_line(misheard, tmp_path):
    (tmp_path / "m.csv").write_text(",1,2,3\n1,5,4,1\n2,5,5,0\n3,1,1,8\n")
    (tmp_path / "map.csv").write_text("label,phoneme\n1,p\n2,B\n3,f\n")
    done = misheard("visemes", "m.csv", "--label-map", "map.csv", "-o", "v.csv", cwd=tmp_path)
    assert "95.0%  1 2\n" in done.stdout
    assert (tmp_path / "v.csv").read_text().splitlines()[-1] == "3,2,0.8"
