"""The learned channel against brute force, on any inventory and at any length."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard import datasets, engine, lexicon
from misheard.engine.alignment.sentence_pairs import Pairs
from misheard.engine.channel import estimation, expected, pieces
from misheard.engine.core import parallel
from misheard.engine.simulation.planted import plant_confusions
from tests.oracles.channel import Pair
from tests.verification import channel as simulated
from tests.verification.channel import trials_of, word_salad

WORDS = st.text("pbtaiR", min_size=1, max_size=2)


@pytest.fixture(scope="module")
def planted():
    return simulated.study(word_salad(), 600, simulated.two_partners, np.random.default_rng(0))


@pytest.fixture(scope="module")
def channel(planted):
    return engine.fit_channel(planted[0])


def each_pair(channel, stimuli, responses):
    counts = channel.pair_counts(Pairs.of(trials_of(stimuli, responses), "flat"))
    return counts.confusions(np.arange(len(stimuli)), len(stimuli)), counts.states


def phonemes(texts):
    return np.array([len(text.replace("#", "")) for text in texts])


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.lists(WORDS, min_size=1, max_size=2).map("#".join), st.text("pbai", max_size=3)
        ),
        min_size=1,
        max_size=20,
    )
)
def test_likelihoods_and_counts_are_those_of_every_path(channel, pairs):
    stimuli, responses = zip(*pairs, strict=True)
    likelihoods = channel.log_likelihood(stimuli, responses).values.diagonal()
    found = zip(pairs, likelihoods, *each_pair(channel, stimuli, responses), strict=True)
    for pair, likelihood, counts, states in found:
        total, true_counts, true_states = Pair(channel, *pair).every_path()
        assert likelihood == pytest.approx(np.log(total), abs=1e-4)
        np.testing.assert_allclose(counts, true_counts, atol=2e-3)
        np.testing.assert_allclose(states, true_states, atol=1e-4)


def test_the_chances_of_all_responses_add_up_to_one():
    rows = pd.DataFrame({"stimulus": ["ab", "b", "ba a"] * 30, "response": ["ab", "a", "ba"] * 30})
    channel = engine.fit_channel(datasets.read_trials(rows, phonemic=["a", "b"]))
    responses = ["".join(each) for n in range(13) for each in product("ab", repeat=n)]
    totals = np.exp(channel.log_likelihood(["ab", "b#a"], responses)).sum("response")
    np.testing.assert_allclose(totals, 1, atol=2e-3)


def test_nothing_underflows_where_a_response_skips_or_rambles(channel):
    passage, sentence = "#".join(word_salad()[:70]), word_salad()[69][-8:].strip("#")
    for pair in [
        (passage, sentence),
        (sentence, f"{passage}#{sentence}"),
        (passage[:99], passage[:99]),
    ]:
        true = Pair(channel, pair[0].strip("#"), pair[1]).log_likelihood()
        assert channel.log_likelihood(*pair).item() == pytest.approx(true, abs=2e-3)
    longest = channel.log_likelihood(["pa" * 2500, "ki" * 2500], ["pa" * 2500]).values
    assert -np.inf < longest[1] < longest[0] < 0


def test_long_pairs_count_in_pieces_as_they_do_whole(channel, monkeypatch):
    rng = np.random.default_rng(1)
    stimuli = ["#".join(rng.choice(word_salad(), n)) for n in [1, 5, 6, 12, 20, 20] * 3]
    responses = plant_confusions(stimuli, simulated.two_partners(rng, 0.1), unrelated=0, rng=1)[0]
    responses[:6] = "", "pa", stimuli[2], stimuli[3][-30:], "", stimuli[5] + "#" + stimuli[4]
    cut, states = each_pair(channel, stimuli, responses)
    assert (cut[:, :-1].sum(axis=(1, 2)) == phonemes(stimuli)).all()
    np.testing.assert_allclose(states[:, :3].sum(axis=1), phonemes(stimuli), rtol=1e-4)
    np.testing.assert_allclose(cut[6:, :, :-1].sum(), phonemes(responses[6:]).sum(), rtol=0.005)
    monkeypatch.setattr(pieces, "LONGEST_WHOLE", 5000)
    assert abs(cut - each_pair(channel, stimuli, responses)[0])[6:].sum() < 0.03 * cut[6:].sum()


def test_coarse_units_keep_each_phonemes_total_and_add_no_bias(channel, planted, monkeypatch):
    fine = channel.counts(planted[0])
    monkeypatch.setattr(expected, "UNITS_IN_ALL", 1)
    coarse = channel.counts(planted[0])
    assert (coarse % 0.5 == 0).all()
    xr.testing.assert_equal(coarse.sum("response")[:-1], fine.sum("response")[:-1])
    assert simulated.misplaced(coarse.values, fine.values[:-1, :-1])[1] == pytest.approx(
        1, abs=0.01
    )


def test_threads_change_nothing(planted, monkeypatch):
    monkeypatch.setattr(estimation, "FIT_BLOCK_CELLS", 50_000)
    monkeypatch.setattr(expected, "BLOCK_CELLS", 50_000)
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(parallel, "worker_count", lambda client=None, n=threads: n)
        channel = engine.fit_channel(planted[0])
        results.append([channel.similarity, channel.counts(planted[0])])
    for one, other in zip(*results, strict=True):
        xr.testing.assert_identical(one, other)


def test_a_large_study_is_fitted_on_samples_and_counted_whole(planted, monkeypatch):
    whole = simulated.misplaced(simulated.counts_of(planted[0]), planted[1])[0]
    monkeypatch.setattr(estimation, "FIRST_SAMPLE", 50_000)
    errors = []
    for cells in (50_000, 1_000_000):
        monkeypatch.setattr(estimation, "LAST_SAMPLE", (cells, cells))
        counts = simulated.counts_of(planted[0])
        assert counts[:-1].sum() == phonemes(planted[0].stimulus_phonemes.values).sum()
        errors.append(simulated.misplaced(counts, planted[1])[0])
    assert errors[1] < min(1.3 * whole, errors[0])


def test_similarities_are_symmetric_and_keep_vowels_from_consonants(channel):
    similarity = channel.similarity
    assert similarity.dims == ("stimulus", "response")
    assert tuple(similarity.stimulus.values) == lexicon.SYMBOLS
    assert (similarity.values == similarity.values.T).all()
    assert (similarity.values.diagonal() == 1).all()
    assert 0 == similarity.sel(stimulus="a", response="p") == similarity.min()
    assert similarity.max() == 1


@pytest.mark.parametrize("vowels", [None, ["a", "aː", "o"]])
def test_any_symbols_will_do(vowels):
    symbols, rng = ["tʃ", "ʃ", "kʰ", "m", "a", "aː", "o"], np.random.default_rng(0)
    said = [[*rng.choice(symbols, 8)] for _ in range(100)]
    heard = [["ʃ" if s == "tʃ" and rng.random() < 0.5 else s for s in each] for each in said]
    rows = pd.DataFrame({"stimulus": map(" ".join, said), "response": map(" ".join, heard)})
    trials = datasets.read_trials(rows, phonemic=symbols)
    for known in (trials, trials.drop_attrs().assign_attrs(phonemic="custom")):
        channel = engine.fit_channel(known, vowels=vowels)
        counts = channel.counts(known).sel(stimulus="tʃ", response="ʃ").item()
        assert counts == pytest.approx((np.array(said) != heard).sum(), rel=0.01)
        assert channel.log_likelihood(["tʃ a#m", "kʰ a#m"], "ʃ a m").argmax("stimulus") == 0
        assert (channel.similarity.sel(stimulus="a", response="m") == 0) == bool(vowels)


@pytest.mark.parametrize(
    ("stimuli", "responses", "cell", "count"),
    [
        (["p@t"], ["b@t"], "pb", 1),
        (["p@t#mA#dcg"] * 1000, ["b@t#mA#dcg"] * 1000, "pb", 1000),
        (["p@t", "dcg"] * 20, ["p@t", "dcg"] * 20, "pp", 20),
        (["p@t", "dcg"] * 20, [""] * 40, "p-", 20),
        (["apa", "aba"] * 20, ["ama"] * 40, "aa", 80),
    ],
)
def test_the_simplest_studies_count_what_anyone_would(stimuli, responses, cell, count):
    trials = trials_of(stimuli, responses)
    found = engine.fit_channel(trials).counts(trials).sel(stimulus=cell[0], response=cell[1])
    assert found.item() == pytest.approx(count, rel=0.02)


def test_bad_input_is_named(channel, planted):
    with pytest.raises(lexicon.MisheardError, match="no trials"):
        engine.fit_channel(planted[0].isel(trial=[]))
    with pytest.raises(lexicon.MisheardError, match="'ø', which is not among"):
        engine.fit_channel(planted[0], vowels=["ø"])
    with pytest.raises(lexicon.MisheardError, match="the symbol 'q'"):
        channel.log_likelihood(["q"], ["p"])
    with pytest.raises(lexicon.MisheardError, match="in parts"):
        channel.log_likelihood(["p"] * 30_000, ["p"] * 30_000)
    assert channel.log_likelihood([], ["p"]).shape == (0, 1)


def test_merging_a_long_pairs_entries_keeps_its_counts():
    rng = np.random.default_rng(0)
    said, heard = rng.integers(5, size=(2, 900), dtype=np.uint8)
    weight = (rng.integers(1, 9, 900) / 8).astype(np.float32)
    # The second pair is empty, and the last repeats the first.
    spans = np.r_[0, 400, 400, 0], np.r_[400, 400, 900, 400]
    counts = expected.PairCounts(said, heard, weight, *spans, 5)
    merged, each = counts.merged(), np.arange(4)
    assert (merged.stops - merged.starts).tolist() == [25, 0, 25, 25]
    assert (merged.confusions(each, 4) == counts.confusions(each, 4)).all()
