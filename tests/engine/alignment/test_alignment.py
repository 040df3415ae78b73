import os
import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st
from numba.core.codegen import get_host_cpu_features

from misheard import engine
from misheard.engine.alignment.sentence_pairs import Pairs
from misheard.engine.kernels.traceback import MAX_ALIGNMENTS
from misheard.lexicon import SYMBOLS, MisheardError
from tests.oracles.alignment import cheapest_by_brute_force, compare


def trials_of(stimuli, responses):
    sides = {"stimulus_phonemes": stimuli, "response_phonemes": responses}
    return xr.Dataset({name: ("trial", np.array(side, object)) for name, side in sides.items()})


def columns_of(aligned):
    for top, bottom in zip(
        aligned.stimulus_aligned.values, aligned.response_aligned.values, strict=True
    ):
        yield [column for column in zip(top, bottom, strict=True) if "#" not in column]


def random_costs(rng, symbols, top):
    table = rng.integers(0, 3 * top, (len(symbols),) * 2)
    np.fill_diagonal(table, 0)
    return engine.Costs(symbols, table, rng.integers(0, top), rng.integers(0, top))


def random_strings(rng, symbols, count, longest):
    pieces = [*symbols, *symbols, *(f"{symbol}#" for symbol in symbols)]
    return ["".join(rng.choice(pieces, n)) for n in rng.integers(0, longest + 1, count)]


def assert_as_oracle(stimuli, responses, costs):
    aligned = engine.align(trials_of(stimuli, responses), costs=costs)
    for k, columns in enumerate(columns_of(aligned)):
        cost, count, expected = compare(stimuli[k], responses[k], costs)
        assert aligned.cost.values[k] == cost
        assert aligned.n_alignments.values[k] == min(count, MAX_ALIGNMENTS)
        assert columns == expected


words = st.text("abc#", max_size=5)
small = st.integers(0, 4)


@given(words, words, st.lists(small, min_size=9, max_size=9), small, small)
def test_small_pairs_against_every_possible_alignment(stimulus, response, table, indel, gap_open):
    costs = engine.Costs("abc", np.reshape(table, (3, 3)), indel, gap_open)
    least, cheapest = cheapest_by_brute_force(stimulus, response, costs)
    cost, count, chosen = compare(stimulus, response, costs)
    assert (cost, count) == (least, len(cheapest))
    assert_as_oracle([stimulus], [response], costs)
    listed = engine.list_alignments(stimulus, response, costs=costs, limit=1000)
    assert sorted(columns_of(listed)) == sorted(cheapest)
    assert next(columns_of(listed)) == chosen
    assert (listed.cost == least).all()
    assert engine.distances(stimulus, response, costs=costs).item() == least


@pytest.mark.parametrize("top", [2, 5, 42, 5_000, 10**8, 10**13])
@pytest.mark.parametrize("symbols", ["ab", SYMBOLS], ids=["2", "45"])
def test_uneven_batches_at_every_integer_width(symbols, top):
    rng = np.random.default_rng(top)
    for count in [1, 31, 70, 131]:
        costs = random_costs(rng, symbols, top)
        assert_as_oracle(*(random_strings(rng, symbols, count, 25) for _ in "sr"), costs)


@pytest.mark.parametrize("top", [3, 42, 5_000, 10**13])
def test_all_pairs(top):
    rng = np.random.default_rng(top)
    costs = random_costs(rng, SYMBOLS, top)
    stimuli = ["", *random_strings(rng, SYMBOLS, 6, 30)]
    responses = ["", *random_strings(rng, SYMBOLS, 75, 30)]
    full = engine.align_all(stimuli, responses, costs=costs)
    xr.testing.assert_equal(
        engine.distances(stimuli, responses, costs=costs), full.cost.reset_coords(drop=True)
    )
    for s, stimulus in enumerate(stimuli):
        partners = full.partner.values[full.start.values[s] :][: full.phonemes.values[s]]
        for r, response in enumerate(responses):
            cost, _, columns = compare(stimulus, response, costs)
            positions = np.cumsum([heard != "-" for _, heard in columns]) - 1
            expected = [
                -1 if heard == "-" else position
                for (said, heard), position in zip(columns, positions, strict=True)
                if said != "-"
            ]
            assert (full.cost.values[s, r], partners[:, r].tolist()) == (cost, expected)


@pytest.mark.parametrize(("indel", "gap_open"), [(42, 42), (43, 42), (63, 1), (64, 0), (0, 43)])
def test_costs_at_the_edge_of_one_byte(indel, gap_open):
    rng = np.random.default_rng(indel)
    costs = engine.Costs("abc", [[0, 1, 999], [170, 0, 85], [999, 999, 0]], indel, gap_open)
    assert_as_oracle(*(random_strings(rng, "abc", 60, 20) for _ in "sr"), costs)


def test_2000_phonemes_among_short_pairs():
    rng = np.random.default_rng(0)
    long, other = ("".join(rng.choice(SYMBOLS, n)) for n in (2000, 150))
    stimuli, responses = [long, other, long, "", "ab"], [other, long, "", long, "ba"]
    assert_as_oracle(stimuli, responses, engine.load_costs("visual"))


def test_tie_count_stops_at_its_cap():
    costs = engine.Costs("ab", [[0, 2], [2, 0]], 1)
    assert_as_oracle(["a" * 20, "a" * 21, "a" * 90], ["b" * 20, "b" * 21, "b" * 90], costs)


@pytest.mark.parametrize(("name", "count", "longest"), [("viseme", 200, 30), ("visual", 40, 2000)])
def test_against_biopython(name, count, longest):
    costs = engine.load_costs(name)
    aligner = PairwiseAligner(
        substitution_matrix=substitution_matrices.Array(
            "".join(SYMBOLS), 2, -1.0 * costs.substitution
        ),
        open_gap_score=-costs.gap_open - costs.indel,
        extend_gap_score=-costs.indel,
    )
    rng = np.random.default_rng(1)
    stimuli, responses = (
        [f"a{s}" for s in random_strings(rng, SYMBOLS, count, longest)] for _ in "sr"
    )
    aligned = engine.align(trials_of(stimuli, responses), costs=costs)
    assert (
        engine.distances(stimuli, responses, costs=costs).values.diagonal() == aligned.cost
    ).all()
    for k in range(count):
        theirs = aligner.align(stimuli[k].replace("#", ""), responses[k].replace("#", ""))
        assert aligned.cost[k] == -theirs.score
        try:
            assert aligned.n_alignments[k] == min(len(theirs), MAX_ALIGNMENTS)
        except OverflowError:
            assert aligned.n_alignments[k] == MAX_ALIGNMENTS


def test_decimal_costs_tie_exactly():
    costs = engine.Costs("ab", [[0, 0.3], [0.3, 0]], 0.1, 0.05)
    aligned = engine.align(trials_of(["a"], ["b"]), costs=costs)
    assert (aligned.cost.item(), aligned.n_alignments.item()) == (0.3, 3)


def test_word_boundaries_are_shown_as_in_table_2_and_cost_nothing():
    costs = engine.Costs(SYMBOLS, 9 - 9 * np.eye(45), 1, 1)
    aligned = engine.align(trials_of(["wi#go#hom", "wi#go"], ["wig#o", ""]), costs=costs)
    assert aligned.stimulus_aligned.values.tolist() == ["#wi#g o#hom#", "#wi#go#"]
    assert aligned.response_aligned.values.tolist() == ["#wi g#o ---#", "#-- --#"]
    assert aligned.cost.values.tolist() == [4, 5]
    assert aligned.deletions.values.tolist() == [3, 4]


def test_a_tie_keeps_words_whole():
    aligned = engine.align(trials_of(["hom#m^m", "hom#m^m", "hom"], ["hom", "m^m", "hom#m^m"]))
    assert aligned.response_aligned.values[:2].tolist() == ["#hom ---#", "#--- m^m#"]
    assert aligned.stimulus_aligned.values[2] == "#hom ---#"


def test_symbols_of_several_characters():
    costs = engine.Costs(["t", "ʃ", "tʃ", "aː"], 3 - 3 * np.eye(4), 2)
    assert engine.distances("tʃaː", ["tʃ aː", "t ʃ aː"], costs=costs).values.tolist() == [[0, 5]]
    aligned = engine.align(trials_of(["tʃ aː#t"], ["ʃ aː"]), costs=costs)
    assert aligned.stimulus_aligned.item().split() == ["#", "tʃ", "aː", "#", "t", "#"]
    assert aligned.response_aligned.item().split() == ["#", "ʃ", "aː", "-", "#"]


def test_the_most_symbols_allowed():
    rng = np.random.default_rng(2)
    symbols = [chr(0x100 + k) for k in range(250)]
    costs = random_costs(rng, symbols, 9)
    stimuli, responses = (random_strings(rng, symbols, 40, 12) for _ in "sr")
    assert_as_oracle(stimuli, responses, costs)
    expected = [compare(stimuli[0], response, costs)[0] for response in responses]
    assert engine.distances(stimuli[0], responses, costs=costs).values[0].tolist() == expected


def test_long_pairs_traced_in_strips_are_as_those_traced_whole():
    """Counting ties keeps the whole record, and is checked against the oracle above."""
    rng = np.random.default_rng(3)
    stimuli, responses = (
        ["".join(rng.choice([*"ptkaiu", "a#"], n)) for n in [700, *rng.integers(1, 700, 69)]]
        for _ in "sr"
    )
    responses[5] = ""
    pairs = Pairs.of(trials_of(stimuli, responses), "visual")
    np.testing.assert_equal(pairs.align().columns, pairs.align(count_ties=True).columns)
    crossed = engine.align_all(stimuli[:3], responses)
    np.testing.assert_array_equal(crossed.cost, engine.distances(stimuli[:3], responses))
    for k in (0, 5, 40):
        alone = engine.align_all(stimuli[:3], responses[k])
        assert (crossed.partner.values[:, k] == alone.partner.values[:, 0]).all()


def test_no_pairs():
    assert engine.distances([], ["a"]).shape == (0, 1)
    assert engine.distances(["a"], []).shape == (1, 0)
    assert engine.align(trials_of([], [])).sizes["trial"] == 0


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ("b?t", r"response 'b\?t' has the symbol '\?', which the costs 'visual' lack"),
        ("bət", "has the symbol 'ə'"),
        (None, "must be a string of phonemes, not None"),
        ("a\0a", "null character"),
        ("a" * 5001, "5,001 phonemes, and the limit is 5,000"),
    ],
)
def test_bad_strings(response, message):
    with pytest.raises(MisheardError, match=message):
        engine.distances(["b@t"], ["b@t", response])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ab", [[0, 1]], 1), r"shape \(1, 2\), but 2 symbols need \(2, 2\)"),
        (("aa", np.eye(2), 1), "'a' is listed twice"),
        (("a-", np.eye(2), 1), "'-' cannot be a symbol"),
        (("ab", np.eye(2), -1), "not negative, but one is -1"),
        (("ab", np.eye(2), 1, np.nan), "finite"),
        (("ab", np.eye(2), 1e15), "more than 14 digits"),
    ],
)
def test_bad_costs(arguments, message):
    with pytest.raises(MisheardError, match=message):
        engine.Costs(*arguments)


@pytest.mark.skipif("+avx2" not in get_host_cpu_features(), reason="needs a processor with AVX2")
def test_64_lanes():
    """Naming AVX-512's byte instructions widens the lanes; withdrawing its base lets them run."""
    chosen = "test_uneven_batches_at_every_integer_width[45-5]", "test_all_pairs[3]"
    program = f"""
import sys, pytest
from misheard.engine.kernels.lanes import LANES
assert LANES == 64
sys.exit(pytest.main({[f"{__file__}::{name}" for name in chosen]}))"""
    processor = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx512bw,-avx512f"}
    subprocess.run([sys.executable, "-P", "-c", program], env=os.environ | processor, check=True)
