from collections import Counter
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.stats import chisquare, entropy, poisson

from misheard import datasets, engine
from misheard.engine.alignment.random_pairs import draw_random_pairs, shuffling_groups
from misheard.engine.alignment.sentence_pairs import Pairs
from misheard.engine.core import parallel
from misheard.engine.core.pvalues import with_fitted_tail
from misheard.engine.permutation import permutation, shuffling, uncertainty
from misheard.lexicon import SYMBOLS, MisheardError
from tests.oracles import uncertainty as oracle
from tests.verification import contrasts
from tests.verification.permutation import rejection_rates, uniform_errors, unrelated


def trials_of(**columns):
    return datasets.read_trials(pd.DataFrame(columns), phonemic="dectalk")


def random_trials(seed, n_subjects, n_stimuli, symbols="ptkbdaiu"):
    rng = np.random.default_rng(seed)

    def text(longest):
        return "".join(rng.choice([*symbols, "a#"], rng.integers(1, longest))).strip("#")

    stimuli = [f"{text(40)}{symbols[k]}" for k in range(n_stimuli)]
    return trials_of(
        subject=np.repeat(range(n_subjects), n_stimuli),
        stimulus=stimuli * n_subjects,
        response=[text(12) for _ in range(n_subjects * n_stimuli)],
    )


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize("n_subjects", [9, 130], ids=["fewer rows than symbols", "more"])
def test_each_shuffle_against_the_oracle(n_subjects, as_published, monkeypatch):
    hands, shuffle = [], shuffling.shuffle

    def watched(deal, states, dealt):
        shuffle(deal, states, dealt)
        cards = np.tensordot(256 ** np.arange(dealt.shape[1]), dealt[0], 1)
        hands.append(deal.deck[deal.base[:, None] + cards[:, :3]])

    monkeypatch.setattr(shuffling, "shuffle", watched)
    monkeypatch.setattr(shuffling, "worker_count", lambda client=None: 1)
    trials = random_trials(n_subjects, n_subjects, 3)
    table = np.random.default_rng(0).integers(1, 40, (45, 45)) * (1 - np.eye(45))
    costs = engine.Costs(SYMBOLS, table, 15, 9)
    comparison = permutation.Comparison.of(trials, costs, 0, as_published)
    test = permutation.assess_pairs(comparison, uncertainty.of_pairs(comparison), 3, None)

    seats = np.argsort(pd.factorize(trials.stimulus_phonemes.values)[0], kind="stable")
    stimuli, subjects = trials.stimulus_phonemes.values[seats], trials.subject.values[seats]
    responses, limit = pd.unique(trials.response_phonemes.values), 2 * as_published
    correct, true = oracle.tally(stimuli, trials.response_phonemes.values[seats], costs, limit)
    percent = 100 / sum(len(stimulus.replace("#", "")) for stimulus in stimuli)
    assert test.observed[0] == pytest.approx(percent * sum(correct))
    assert test.observed[2] == pytest.approx(oracle.raw_uncertainty(true))

    as_good = 0
    for hand, null in zip(hands[0].T, test.null_distribution.values.T, strict=True):
        lucky, shuffled = oracle.tally(stimuli, responses[hand], costs, limit)
        assert null[::2] == pytest.approx([percent * sum(lucky), oracle.raw_uncertainty(shuffled)])
        as_good += pd.Series(np.subtract(lucky, correct)).groupby(subjects).sum() >= 0
    expected = (1 + as_good[test.subject.values]) / 4
    assert test.cell_p_value.values.ravel() == pytest.approx(expected.values)


def test_shuffles_are_uniform_and_stay_within_subjects():
    stimuli, responses = ["ptk", "bdga", "aiuai"], [["pt", "bag", "kiu"], ["tkaia", "dga", "b"]]
    trials = trials_of(subject=[*"aaabbb"], stimulus=stimuli * 2, response=np.ravel(responses))
    costs = engine.load_costs("viseme")
    exact = Counter(
        sum(oracle.tally(stimuli * 2, first + second, costs)[0])
        for first, second in product(*map(permutations, responses))
    )
    test = engine.permutation_test(trials, costs=costs, n_resamples=36_000, rng=0)
    drawn = Counter(np.rint(test.null_distribution.values[0] * 24 / 100).astype(int).tolist())
    assert set(drawn) == set(exact)
    assert chisquare([drawn[k] for k in exact], [1000 * exact[k] for k in exact]).pvalue > 0.001


@pytest.mark.parametrize("size", [300, 66_000], ids=["two bytes", "three"])
def test_a_large_group_is_dealt_whole(size):
    """With one stimulus, every shuffle has the true pairs again, in another order."""
    rng = np.random.default_rng(0)
    pairs = Pairs.of(trials_of(stimulus="pat", response=["pat", "bat", "mad", "it"]), "visual")
    response = np.sort(rng.integers(4, size=size))
    pairs = replace(pairs, stimulus=np.zeros(size, int), response=response)
    aligned, one = pairs.align(), np.zeros(size, int)
    baseline = shuffling.Baseline(np.zeros(1), np.empty(0), 0)
    found = shuffling.run_shuffles(pairs, one, one, baseline, n_resamples=5, seed=0, client=None)
    assert (found.correct == aligned.scores["phonemes_correct"].sum()).all()
    assert found.sums[:, 0] == pytest.approx(uncertainty.by_position(aligned, one == 0).bits.sum())


@pytest.mark.parametrize("rows", [1, 2, 200, 249, 250, 700])
def test_uncertainty_with_the_most_symbols(rows):
    symbols, rng = [chr(0x100 + k) for k in range(250)], np.random.default_rng(rows)
    costs = engine.Costs(symbols, 1 - np.eye(250), 9)
    heard = np.column_stack([rng.integers(1, 250, rows), np.full(rows, 249)])
    responses = ["".join(symbols[k] for k in row) for row in heard]
    phonemes = {"stimulus_phonemes": [symbols[0] * 2] * rows, "response_phonemes": responses}
    pairs = Pairs.of(xr.Dataset({k: ("trial", v) for k, v in phonemes.items()}), costs)
    found = uncertainty.by_position(pairs.align(), np.ones(rows, bool))
    assert found.substitutions.tolist() == [rows, rows]
    assert found.bits == pytest.approx([entropy(np.bincount(heard[:, 0]), base=2), 0], abs=1e-8)


def test_results_depend_on_the_seed_alone(monkeypatch):
    trials = random_trials(1, 30, 5)
    first = engine.permutation_test(trials, n_resamples=300, rng=5)
    for workers, budget in [(1, 1 << 30), (7, 20_000)]:
        monkeypatch.setattr(parallel.config, "NUMBA_NUM_THREADS", workers)
        monkeypatch.setattr(shuffling, "SHUFFLE_BYTES", budget)
        xr.testing.assert_identical(engine.permutation_test(trials, n_resamples=300, rng=5), first)
    other = engine.permutation_test(trials, n_resamples=300, rng=6)
    assert not other.null_distribution.equals(first.null_distribution)


def test_random_pairs_are_never_true_and_stay_within_subjects():
    trials = random_trials(2, 4, 3)
    pairs, design = Pairs.of(trials, "flat"), datasets.design_of(trials)
    draws = np.array(draw_random_pairs(pairs, design, 0))
    assert (pairs.stimulus[draws] != pairs.stimulus).all()
    assert (design.subject[draws] == design.subject).all()
    assert all(len(set(others)) == 2 for others in draws.T)
    (published,) = draw_random_pairs(pairs, design, 0, as_published=True)
    assert (pairs.stimulus[published] != pairs.stimulus).all()


@pytest.mark.parametrize(
    ("subject", "condition", "stimulus", "together", "widened"),
    [
        ("aabb", "xxxx", "ptpt", [[0, 1], [2, 3]], 0),
        ("aabb", "xyxy", "ptpt", [[0, 1], [2, 3]], 4),
        ("abcd", "xyxy", "pptt", [[0, 2], [1, 3]], 4),
        ("abcd", "wxyz", "pptt", [[0, 1, 2, 3]], 4),
        ("aaabbc", "xxxxxx", "ptkptp", [[0, 1, 2], [3, 4, 5]], 1),
    ],
)
def test_groups_widen_only_where_they_must(subject, condition, stimulus, together, widened):
    trials = trials_of(
        subject=[*subject], condition=[*condition], stimulus=[*stimulus], response=[*stimulus]
    )
    group, count = shuffling_groups(
        pd.factorize(np.array([*stimulus]))[0], datasets.design_of(trials)
    )
    assert sorted(np.flatnonzero(group == g).tolist() for g in set(group)) == together
    assert count == widened
    notes = engine.permutation_test(trials, n_resamples=9).notes
    assert ("shuffled in a wider group" in notes) == bool(widened)


def test_one_stimulus_leaves_nothing_to_test():
    test = engine.permutation_test(trials_of(stimulus=["pat"] * 2, response=["bat", "pat"]))
    assert test.observed[0] == pytest.approx(500 / 6)
    assert test.p_value.isnull().all() and test.chance.isnull().all()
    assert "no random pairs" in test.notes


def test_unrelated_responses_are_rarely_significant():
    assert rejection_rates(unrelated, 120).between(1, 10).all()


def test_uniform_errors_mislead_only_the_raw_uncertainty():
    rates = rejection_rates(lambda rng: uniform_errors(rng, 0.1), 10)
    assert (rates["uncertainty"], rates["uncertainty_raw"]) == (0, 100)


def test_consistent_misperceptions_are_systematic(shared):
    trials = datasets.read_trials(shared / "sentences/eccc.csv")
    test = engine.permutation_test(trials, n_resamples=99, rng=0).sel(statistic="uncertainty")
    assert test.observed < test.chance and test.p_value == 0.01


@pytest.mark.parametrize(
    ("option", "message"),
    [({"n_resamples": -1}, "from 0 to 1,000,000, not -1"), ({"rng": -1}, "seed must be")],
)
def test_bad_options(option, message):
    with pytest.raises(MisheardError, match=message):
        engine.permutation_test(random_trials(0, 2, 2), **option)


def test_planted_systematic_errors_are_found_and_random_guesses_are_not():
    assert contrasts.share_found(contrasts.same_errors(1 / 3), 5) == 100
    assert contrasts.share_found(contrasts.same_errors(0), 20) <= 10


def test_a_subjects_own_repeats_are_no_agreement():
    rng = np.random.default_rng(0)
    table = contrasts.typed(contrasts.simulate(contrasts.Design(6), rng), rng)
    thrice = pd.concat([table.assign(condition=block) for block in "xyz"])

    def p_value(rows):
        test = engine.permutation_test(datasets.read_trials(rows), n_resamples=199, rng=0)
        return test.p_value.sel(statistic="uncertainty")

    assert p_value(thrice) > 0.05
    assert (
        p_value(thrice.assign(subject=thrice["subject"].astype(str) + thrice["condition"])) < 0.01
    )


def test_the_fitted_tail_errs_on_the_safe_side():
    rng = np.random.default_rng(0)
    null, observed = rng.poisson(30, (200, 1000)), np.full(200, 56)
    fitted = with_fitted_tail((null >= 56).sum(axis=1), 1000, observed, null)
    assert poisson.sf(55, 30) < np.median(fitted) < 0.0005


def test_agreement_is_that_of_the_wrong_words_alone():
    """Of b, b and d for p, two pairs in three differ; of g, g and g for t, none do."""
    responses = ["su#ba", "su#ba", "su#da", "pa#su", "mo#gi", "mo#gi", "mo#gi", "mo#ti"]
    trials = trials_of(
        subject=[*"abcd"] * 2, stimulus=["su#pa"] * 4 + ["mo#ti"] * 4, response=responses
    )
    test = engine.permutation_test(trials, costs="flat", rng=0)
    assert test.observed.sel(statistic="uncertainty") == pytest.approx(1 / 3)


def test_the_grammar_that_unrelated_sentences_share_is_no_agreement(shared):
    assert contrasts.share_found(contrasts.nothing_heard, 10) <= 20
