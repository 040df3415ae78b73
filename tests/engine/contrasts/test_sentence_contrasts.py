"""Contrasts in which subjects and sentences are both samples."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from misheard import datasets, engine, report
from misheard.cli.summaries.sentences import print_summary
from misheard.lexicon import MisheardError
from tests.verification import contrasts as simulated
from tests.verification.contrasts import Design


def table_of(design, seed=0, **options):
    rng = np.random.default_rng(seed)
    return simulated.typed(simulated.simulate(design, rng), rng, **options)


def scores_of(design, seed=0):
    rng = np.random.default_rng(seed)
    return simulated.scored(simulated.simulate(design, rng), rng)


@pytest.fixture(scope="module")
def trials():
    table = table_of(Design(8, "counterbalanced", effect=1.5))
    table["condition"] = table["condition"].map({"A": "Pre", "B": "Post"})
    table["ear"] = np.where(table["subject"] < 4, "CI", "NH")
    return datasets.read_trials(table, group="ear")


@pytest.fixture(scope="module")
def study(trials):
    return engine.analyze_sentences(trials, rng=0)


@pytest.mark.parametrize("name", [*simulated.DESIGNS][:6:2] + [*simulated.ONE_SUBJECT][:1])
def test_equal_conditions_differ_one_time_in_twenty(name):
    design = (simulated.DESIGNS | simulated.ONE_SUBJECT)[name]
    assert 2 <= simulated.false_positives(design, 400) <= 8


def test_one_case_is_tested_against_controls():
    assert simulated.one_case(8, "same", 0, 300) <= 8
    assert simulated.one_case(8, "same", -3, 100) >= 75


def test_a_condition_that_the_papers_method_drops_is_named():
    table = table_of(Design(2, sentences=(5, 5)))
    table.loc[table["condition"] == "A", "response"] = ""
    trials = datasets.read_trials(table)
    study = engine.analyze_sentences(trials, as_published=True, n_resamples=0, rng=0)
    assert "only blank responses are left out: A." in str(datasets.provenance(study)["notes"])


def test_real_sentences_split_at_random_rarely_differ(shared):
    assert simulated.split_at_random("shan2022", 150) <= 8


@pytest.mark.parametrize(
    "run", [simulated.two_factors, simulated.one_patient, simulated.voicing_planted]
)
def test_planted_effects_are_found(run):
    assert simulated.share_found(run, 3) == 100


@pytest.mark.parametrize(
    ("run", "n_studies"),
    [
        (simulated.guessing_alone, 4),
        (simulated.even_improvement, 4),
        (simulated.even_in_syllables, 40),
    ],
)
def test_guessing_and_chance_levels_make_no_finding(run, n_studies):
    assert simulated.share_found(run, n_studies) <= 10


def test_more_guessing_is_named_as_the_cause():
    study = simulated.analysed(table_of(Design(30, "counterbalanced"), guessing=(0.1, 0.9)))
    row = datasets.table(study, "contrasts").query("primary").squeeze()
    assert (row["p_holm"] < 0.05, row["net_difference"] < 2, row["finding"]) == (True, True, False)
    assert "guessing may account for it" in report.findings(study)[0]


def test_the_variance_is_the_quasi_f_ratios():
    """In a full design it is (MS subjects + MS sentences - MS residual) of the differences."""
    table = scores_of(Design(6, "same", sentence_slope=1.5))
    percent = (
        100
        / simulated.WORDS
        * table.pivot(index=["subject", "sentence"], columns="condition", values="words_correct")
    )
    gains = (percent["B"] - percent["A"]).unstack().to_numpy()
    n, k = gains.shape
    residual = gains - gains.mean(0) - gains.mean(1, keepdims=True) + gains.mean()
    squares = [k * gains.mean(1).var(ddof=1), n * gains.mean(0).var(ddof=1)]
    expected = (sum(squares) - (residual**2).sum() / ((n - 1) * (k - 1))) / gains.size
    assert simulated.b_minus_a(table).error.item() ** 2 == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("lists", "test"), [("same", stats.ttest_rel), ("fixed", stats.ttest_ind)])
def test_one_subject_gets_students_test_over_sentences(lists, test):
    table = scores_of(Design(1, lists, effect=0.5))
    a, b = (own["words_correct"] for _, own in table.groupby("condition"))
    assert simulated.b_minus_a(table).p_value().item() == pytest.approx(test(b, a).pvalue, rel=1e-4)


def test_one_subjects_finding_speaks_for_that_person():
    study = simulated.analysed(table_of(Design(1, "fixed", effect=2)))
    assert set(datasets.table(study, "contrasts")["generalises_to"]) == {"sentences"}
    assert "speaks for this person only" in report.findings(study)[0]


def test_one_trial_in_each_condition_makes_no_finding():
    rows = {"condition": ["A", "B"], "stimulus": ["a cat", "the dog"], "response": ["", "the dog"]}
    study = simulated.analysed(pd.DataFrame(rows))
    assert not datasets.table(study, "contrasts")["finding"].any()


def test_p_values_agree_with_intervals_and_are_adjusted_by_family(study):
    rows = datasets.table(study, "contrasts")
    excludes_zero = (rows["difference_low"] > 0) | (rows["difference_high"] < 0)
    assert ((rows["p_value"] < 0.05) == excludes_zero).all()
    assert set(rows["family"]) == {
        "primary: condition",
        "primary: ear",
        "other scores",
        "features",
        "boundary errors",
    }
    for _, family in rows.groupby("family"):
        adjusted = multipletests(family["p_value"], method="holm")[1]
        assert family["p_holm"].tolist() == pytest.approx(adjusted.tolist())
    assert set(rows.query("primary")["measure"]) == {"percent_phonemes_correct"}


def test_groups_are_compared_overall_in_each_condition_and_in_their_gains(study):
    rows = datasets.table(study, "contrasts").query("primary and factor == 'ear'")
    correct = datasets.results(study, "summary")["percent_phonemes_correct"].values
    pre, post = correct[4:].mean(axis=0) - correct[:4].mean(axis=0)
    expected = {"": (pre + post) / 2, "condition = Pre": pre, "condition = Post": post}
    expected["gain of Post over Pre"] = post - pre
    assert rows.set_index("within")["difference"].to_dict() == pytest.approx(expected)


def test_groups_and_levels_are_shown_in_order(study, capsys):
    labels = ["CI, Pre", "CI, Post", "NH, Pre", "NH, Post"]
    assert [label.get_text() for label in report.plot_scores(study).get_yticklabels()] == labels
    print_summary(study)
    printed = capsys.readouterr().out
    assert sorted(labels, key=printed.index) == labels


def test_the_functions_give_the_tables_rows(trials, study):
    row = datasets.table(study, "contrasts").query("measure == 'percent_words_correct'").iloc[0]
    found = engine.contrast(study, "Post", "Pre", measure="words")
    assert (found["difference_low"].item(), found["df"].item()) == pytest.approx(
        row[["difference_low", "df"]].tolist()
    )

    aligned = engine.analyze_sentences(trials, counts="aligned", costs="flat", n_resamples=0, rng=0)
    rows = datasets.table(aligned, "contrasts").drop_duplicates("measure").set_index("measure")
    gain, row = (
        engine.feature_contrast(trials, ("place", "voicing"), "Post", "Pre", rng=0),
        rows.loc["place - voicing"],
    )
    for costs in gain["costs"].values:
        assert row[f"difference_{costs}_low"] == pytest.approx(
            gain["difference_low"].loc[costs].item(), rel=1e-4
        )
    assert row["chance_difference"] == pytest.approx(
        gain["chance_difference"].loc["flat"].item(), rel=1e-4
    )
    assert row["holds_under_all_costs"] == ("yes" if gain["holds"] else "no")
    assert rows.loc["place", ["finding", "holds_under_all_costs"]].tolist() == [True, "yes"]


def test_each_subjects_test_can_survive_any_number_of_rows():
    study = simulated.analysed(table_of(Design(40)), n_resamples=1000)
    assert (datasets.table(study, "summary")["p_holm"] < 0.05).mean() > 0.9


def test_the_primary_score_is_keywords_where_they_are_scored():
    table = table_of(Design(2, sentences=(3, 3)))
    trials = datasets.read_trials(table.assign(key=table["stimulus"]), keywords="key")
    for asked, unit in (None, "keywords"), ("words", "words"):
        rows = datasets.table(
            engine.analyze_sentences(trials, primary=asked, n_resamples=0), "contrasts"
        )
        assert rows.query("primary")["measure"].tolist() == [f"percent_{unit}_correct"]
    with pytest.raises(MisheardError, match="No keywords are scored"):
        engine.analyze_sentences(datasets.read_trials(table), primary="keywords")


def test_nothing_heard_transmits_nothing():
    table = table_of(Design(6, sentences=(10, 10)))
    unrelated = table.assign(response=table_of(Design(6, sentences=(10, 10)), 1)["stimulus"])
    shares = datasets.table(simulated.analysed(unrelated), "information_group")[
        "relative_corrected"
    ]
    assert shares.abs().max() < 0.03


def test_as_published_leaves_out_blank_responses():
    rows = {"stimulus": ["a cat", "the dog", "my hat"], "response": ["a cat", "", "my hat"]}
    trials = datasets.read_trials(pd.DataFrame(rows))
    study = engine.analyze_sentences(trials, as_published=True, rng=0)
    assert datasets.table(study, "summary")[
        ["trials", "percent_phonemes_correct"]
    ].values.tolist() == [[2, 100]]
    assert engine.permutation_test(trials, as_published=True).observed[0] == 100
    options = datasets.provenance(study)["options"]
    assert (options["counts"], options["costs"]) == ("aligned", "visual")


def test_few_subjects_who_happen_to_agree_keep_a_usable_interval():
    assert min(simulated.b_minus_a(scores_of(Design(3), k)).df.item() for k in range(100)) >= 2


def test_a_sentence_studys_counts_are_not_contrasted_again_over_subjects_alone(study):
    assert "contrasts" not in engine.analyze_confusions(study, n_resamples=0).children
