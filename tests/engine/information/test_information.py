import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from misheard import datasets, engine, lexicon
from misheard.lexicon import MisheardError
from tests.oracles import information as oracle
from tests.verification import information as simulated

STIMULI = list("pbtdmsiua")
RESPONSES = [*STIMULI, "?", "-"]


def matrix(rows, stimuli, responses=None, **attrs):
    return xr.DataArray(
        rows, {"stimulus": list(stimuli), "response": list(responses or stimuli)}, attrs=attrs
    )


def pairs_of(counts):
    return [pair for pair, n in counts.to_series().items() for _ in range(n)]


def random_counts(seed, stimuli=STIMULI, responses=RESPONSES):
    rng = np.random.default_rng(seed)
    shape = len(stimuli), len(responses)
    return matrix(rng.poisson(0.6, shape) + 2 * np.eye(*shape, dtype=int), stimuli, responses)


def test_miller_and_nicely(shared):
    files = sorted((shared / "confusions/miller_nicely1955").glob("*snr*"))
    bits = engine.transmitted_information(datasets.read_confusions(files))["bits"].squeeze()
    voicing, place = bits.sel(feature="voicing") / 0.989, bits.sel(feature="place") / 1.546
    assert 100 * voicing.values == pytest.approx([52.2, 95.4, 96.2, 96.7], abs=0.15)
    assert 100 * place.values == pytest.approx([3.8, 37.4, 55.4, 70.5], abs=0.15)


def test_wang_and_bilger(shared):
    counts = datasets.read_confusions(shared / "confusions/wang_bilger1973.csv")
    table = shared / "confusions/wang_bilger1973_features.csv"
    for features, name in [(None, "voicing"), (table, "voice")]:
        relative = engine.transmitted_information(counts, features=features)["relative"]
        assert 100 * relative.sel(feature=name).item() == pytest.approx(57.1, abs=0.2)
    picks = engine.sinfa(counts, features=table)["picked"].idxmax("feature").squeeze()
    assert set(picks.values[:4]) == {"voice", "sibil", "high", "fric"}


@given(st.integers(0, 10**6), st.sampled_from(["voicing", "place", "manner", "height"]))
def test_matrices_agree_with_the_definitions(seed, name):
    counts = random_counts(seed)
    found = engine.transmitted_information(counts).sel(feature=name)
    pairs = oracle.classify(pairs_of(counts), lexicon.FEATURES[name])
    kept = [pair for pair in pairs if pair[1] != "-"]
    expected = {
        "count": len(pairs),
        "entropy": oracle.entropy([x for x, _ in pairs]),
        "bits": oracle.transmitted(pairs),
        "error_rate": np.mean([x != y for x, y in pairs]),
        "deletion_rate": 1 - len(kept) / len(pairs),
        "bits_without_deletions": oracle.transmitted(kept),
        "relative_corrected": oracle.jackknife([[pair] for pair in pairs]),
    }
    assert {key: found[key].item() for key in expected} == pytest.approx(expected, abs=1e-9)


def test_consonants_and_vowels_are_analysed_apart():
    counts = random_counts(0)
    found = engine.transmitted_information(counts)["bits"]
    for kind, labels in {"consonants": "pbtdms", "vowels": "iua"}.items():
        pairs = [pair for pair in pairs_of(counts) if pair[0] in labels]
        assert found.sel(feature=kind).item() == pytest.approx(oracle.transmitted(pairs))
    own = {"loud": {label: label in "bdma" for label in STIMULI}}
    names = engine.transmitted_information(counts, features=own)["feature"].values.tolist()
    assert names == ["consonants", "vowels", "loud (consonants)", "loud (vowels)"]


SENTENCES = pd.DataFrame(
    {
        "stimulus": ["pat my dog", "feed the big cat", "oh", "some things never change", "go"],
        "response": ["bat my frog", "feet a cap", "no", "sun sinks", ""],
    }
)


@pytest.mark.parametrize("name", ["voicing", "place", "backness"])
def test_alignments_are_resampled_by_sentence(name):
    trials = datasets.read_trials(SENTENCES)
    sentences = [
        oracle.classify(
            rows[["stimulus_phoneme", "response_phoneme"]].values, lexicon.FEATURES[name]
        )
        for _, rows in engine.phoneme_table(trials).groupby("trial")
    ]
    found = engine.sentence_information(trials, counts="aligned", costs="visual").sel(feature=name)
    assert found["bits"].item() == pytest.approx(oracle.transmitted(sum(sentences, [])))  # noqa: RUF017
    assert found["relative_corrected"].item() == pytest.approx(oracle.jackknife(sentences))


def test_the_chance_level_is_that_of_exchanged_responses():
    two = SENTENCES[:2]
    exchanged = two.assign(response=two["response"].values[::-1])
    true, random = (
        engine.sentence_information(datasets.read_trials(rows), counts="aligned", costs="visual")
        for rows in (two, exchanged)
    )
    np.testing.assert_allclose(true["chance"], random["relative"])
    np.testing.assert_allclose(true["chance_corrected"], random["relative_corrected"])


def test_one_sentence_has_no_correction_or_chance_level():
    found = engine.sentence_information(datasets.read_trials(SENTENCES[:1]), rng=0)
    assert found["relative"].notnull().all()
    assert found[["relative_corrected", "relative_low", "chance"]].to_dataarray().isnull().all()


@pytest.mark.parametrize("source", ["percentages", "alignments"])
def test_counts_that_are_not_independent_trials_get_no_interval(source):
    found = engine.transmitted_information(matrix([[90, 10], [20, 80]], "pb", source=source))
    assert found["bits"].values == pytest.approx(0.3973, abs=1e-4)
    assert found[["relative_corrected", "relative_high"]].to_dataarray().isnull().all()


def test_a_perfect_score_has_an_interval_that_narrows_with_trials():
    few, many = (
        engine.transmitted_information(matrix(n * np.eye(2), "pb")).sel(feature="voicing")
        for n in (10, 1000)
    )
    assert few["relative_corrected"] == pytest.approx(1) == few["relative_high"].item()
    assert 0.3 < few["relative_low"] < 0.8 < many["relative_low"] < 1


def test_a_billion_trials_need_no_correction():
    found = engine.transmitted_information(matrix([[9e8, 1e8], [2e8, 8e8]], "pb"))
    np.testing.assert_allclose(found["relative_corrected"], found["relative"], atol=1e-5)
    np.testing.assert_allclose(found["relative_low"], found["relative"], atol=1e-4)


def test_an_empty_matrix_is_missing_and_leaves_the_others_alone():
    one = random_counts(1)
    found = engine.transmitted_information(xr.concat([0 * one, one], "subject"))
    assert found["bits"][0].isnull().all()
    xr.testing.assert_allclose(found.isel(subject=1), engine.transmitted_information(one))


def test_other_labels_get_overall_information_only():
    found = engine.transmitted_information(matrix(5 * np.eye(4), "AEFH"))
    assert found["bits"].to_series().to_dict() == pytest.approx({"overall": 2})
    assert "features=" in found.attrs["notes"]


def test_a_feature_table_may_use_another_alphabet(tmp_path):
    path = tmp_path / "features.csv"
    path.write_text("phoneme,hiss\nʃ,yes\ns,yes\nθ,no\nf,no\n", encoding="utf-8")
    counts = random_counts(2, ["sh", "s", "th", "f", "p"], ["sh", "s", "th", "f", "p"])
    found = engine.transmitted_information(counts, features=path)
    pairs = oracle.classify(pairs_of(counts), {"sh": 1, "s": 1, "th": 0, "f": 0})
    assert found["bits"].sel(feature="hiss").item() == pytest.approx(oracle.transmitted(pairs))
    assert found.attrs["notes"].endswith("count only overall: p.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("phoneme,voice\np,0\nb,1\np,1\n", "row 4, column 'phoneme': the label 'p'"),
        ("phoneme,voice,overall\np,0,0\nb,1,1\n", "'overall' names the information"),
        ("phoneme,voice\np,1\nb,1\n", r"None of the features \(voice\) tells"),
        ("feature,p,b\nvoice,0,1\nnasal,0,0\n", "labels in its first column"),
    ],
)
def test_a_bad_feature_table_is_explained(tmp_path, text, message):
    path = tmp_path / "features.csv"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(MisheardError, match=message):
        engine.transmitted_information(matrix(np.eye(2), "pb"), features=path)


def test_features_can_be_chosen_by_name():
    counts = random_counts(0, "pbtd", "pbtd")
    found = engine.transmitted_information(counts, features="place, voicing")
    assert found["feature"].values.tolist() == ["overall", "place", "voicing"]
    with pytest.raises(MisheardError, match=r"no feature named 'plaice'.*Choose among voicing"):
        engine.transmitted_information(counts, features="plaice")


@given(st.integers(0, 10**6))
def test_entropy_agrees_with_its_definition(seed):
    counts = random_counts(seed)
    pairs = pairs_of(counts)
    rows = [oracle.entropy([y for x, y in pairs if x == label]) for label in STIMULI]
    assert engine.entropy(counts).values == pytest.approx(rows)
    assert engine.entropy(counts, dim=counts.dims).item() == pytest.approx(oracle.entropy(pairs))


@pytest.mark.parametrize("conditioning", ["stimulus", "both"])
def test_sinfa_agrees_with_conditional_information(conditioning):
    counts = random_counts(3, "ptkbdgfsvzmn", "ptkbdgfsvzmn")
    steps = engine.sinfa(counts, conditioning=conditioning).squeeze("condition")
    held = []
    assert steps.sizes["step"] > 2
    for _, step in steps.to_dataframe(["step", "feature"]).dropna().groupby("step"):
        for (_, name), row in step.iterrows():
            expected = oracle.conditional(
                pairs_of(counts), lexicon.FEATURES[name], held, conditioning
            )
            assert (row["bits"], row["entropy"]) == pytest.approx(expected, abs=1e-9)
        (pick,) = step.index[step["picked"]]
        assert step["relative"][pick] == pytest.approx(step["relative"].max())
        held.append(lexicon.FEATURES[pick[1]])


def test_phoneme_scores_agree_with_scikit_learn():
    from sklearn.metrics import precision_recall_fscore_support

    counts = random_counts(4)
    expected = precision_recall_fscore_support(*zip(*pairs_of(counts), strict=True), labels=STIMULI)
    found = engine.phoneme_scores(counts)[["precision", "hit_rate", "f1", "presented"]]
    np.testing.assert_allclose(found.to_dataarray(), expected)


def test_an_insertion_is_a_false_alarm_and_no_phoneme():
    found = engine.phoneme_scores(matrix([[3, 1], [3, 0]], "p-", source="alignments"))
    assert found.sel(stimulus="p")[["hit_rate", "precision"]].to_pandas().tolist() == [0.75, 0.5]
    assert found["f1"].sel(stimulus="-").isnull()


@pytest.mark.parametrize("costs", ["visual", "flat"])
def test_the_phoneme_table_adds_up_to_the_trials(costs):
    trials = datasets.read_trials(
        pd.concat([SENTENCES, SENTENCES[::-1]]).assign(k=range(2 * len(SENTENCES)))
    )
    aligned, rows = engine.align(trials, costs=costs), engine.phoneme_table(trials, costs=costs)
    assert rows.groupby("trial")["cost"].sum().tolist() == aligned["cost"].values.tolist()
    tallies = pd.crosstab(rows["trial"], rows["operation"])
    assert tallies["deletion"].tolist() == aligned["deletions"].values.tolist()
    assert tallies["correct"].tolist() == aligned["phonemes_correct"].values.tolist()
    never = rows.query("trial == 7 and word == 'never'")
    assert "".join(never["stimulus_phoneme"]) == "nEvR"
    assert never[["word_number", "position", "position_in_word", "stress"]].values.T.tolist() == [
        [3, 3, 3, 3],
        [8, 9, 10, 11],
        [1, 2, 3, 4],
        [1, 1, 0, 0],
    ]


def test_the_phoneme_table_takes_phonemic_input_and_clashing_names():
    rows = pd.DataFrame({"stimulus": ["b@t mi"], "response": ["p@t"], "word": ["easy"]})
    table = engine.phoneme_table(datasets.read_trials(rows, phonemic="dectalk", condition="word"))
    assert table["word_number"].tolist() == [1, 1, 1, 2, 2]
    assert table["stress"].isna().all()
    assert set(table["word_input"]) == {"easy"}


@pytest.mark.parametrize("correct", [0.2, 0.95])
def test_a_features_interval_covers_the_truth(correct):
    found = simulated.syllable_accuracy(10, correct, 1000).drop("overall")
    assert found["coverage"].between(92, 98.5).all()
    assert found["corrected bias"].abs().mean() < found["plain bias"].mean() / 3


def test_five_trials_of_nothing_heard_transmit_nothing():
    found = simulated.syllable_accuracy(5, 0, 300).loc["overall"]
    assert found["plain bias"] > 30
    assert abs(found["corrected bias"]) < 1


def test_a_conditions_information_is_unbiased_at_five_trials():
    assert simulated.pooled_accuracy(5, 0.6, 60)["corrected bias"].abs().max() < 1.5


def test_accuracy_corrected_is_the_share_heard_whatever_the_guesses():
    guesses = np.array([0.5, 0.2, 0.1, 0.05, 0.15])
    rows = 1000 * (0.3 * np.eye(4, 5) + 0.7 * guesses)
    counts = xr.DataArray(rows, {"stimulus": list("pbtk"), "response": [*"pbtk", "(no response)"]})
    assert engine.transmitted_information(counts)["accuracy_corrected"].values == pytest.approx(0.3)
