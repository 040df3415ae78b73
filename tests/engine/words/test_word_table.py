import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard import datasets, engine
from misheard.lexicon import DEFAULT_RULES, RULES
from misheard.report.prose.word_findings import hardest_word_findings


def read(stimuli, responses, **options):
    rows = pd.DataFrame({"stimulus": stimuli, "response": responses, "item": range(len(stimuli))})
    return datasets.read_trials(rows, **options)


def credited(stimulus, response, *rules, **options):
    table = engine.word_table(
        read([stimulus], [response]), rules=[*DEFAULT_RULES, *rules], **options
    )
    return [*map(":".join, zip(table.response_word, table.rule, strict=True))]


@pytest.mark.parametrize(
    ("stimulus", "response", "rule", "expected"),
    [
        ("the cat sat", "the bat sat", "", "the:exact|bat:|sat:exact"),
        ("the cat sat", "the sat", "", "the:exact|:|sat:exact"),
        ("the cat sat", "", "", ":|:|:"),
        ("the cat and the dog", "and the dog", "", ":|:|and:exact|the:exact|dog:exact"),
        ("big red boat", "coat", "", ":|:|coat:"),
        ("red green blue", "blue red green", "", "red:exact|green:exact|blue:any-order"),
        ("their house", "there hosue", "", "there:homophones|hosue:typos"),
        ("the bathroom", "the bath room", "", "the:exact|bath room:compounds"),
        ("bath room", "bathroom", "", "bathroom:compounds|bathroom:compounds"),
        ("twenty one men", "21 men", "", "21:digits|21:digits|men:exact"),
        ("12 men", "12 men", "", "12:exact|men:exact"),
        ("don't go", "dont go", "", "don't:exact|go:exact"),
        ("do not", "don't", "contractions", "don't:contractions|don't:contractions"),
        ("cat dogs", "cats dog", "plural", "cats:plural|dog:plural"),
        ("cat dogs", "cats dog", "plural-added", "cats:plural-added|dog:"),
        ("the day", "a daylight", "root-word", "a:|daylight:root-word"),
    ],
)
def test_each_word_has_its_response_word_and_rule(stimulus, response, rule, expected):
    assert credited(stimulus, response, *rule.split()) == expected.split("|")


def test_an_acceptable_spelling_is_named():
    assert credited("model", "modal", acceptable={"model": ["modal"]}) == ["modal:acceptable"]


def test_a_word_without_its_apostrophe_is_judged_by_its_sound():
    trials = read(["we'll", "well", "we'll see you"], ["well", "well", "well see you"])
    assert engine.score_words(trials).words_correct.values.tolist() == [0, 1, 3]


def test_english_endings_are_not_taken_off_other_languages():
    trials = read(["el niño come pan"], ["el niño comes"], language="es")
    table = engine.word_table(trials, rules=[*DEFAULT_RULES, "plural"])
    assert table.correct.tolist() == [1, 1, 0, 0]
    assert table.response_word.tolist() == ["el", "niño", "comes", ""]


WORDS = ["the", "to", "TWO", "2", "bath", "ROOM", "bathroom", "don't", "do", "not", "dog-EARS"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)


@given(
    st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3),
    st.sets(st.sampled_from([*RULES])) | st.just({"autoscore"}),
)
def test_rows_sum_to_the_scores_whatever_was_traced(pairs, rules):
    stimuli, responses = zip(*pairs, strict=True)
    trials = read(
        [f"the HOUSE {x}" for x in stimuli], [f"{x} hosue" for x in responses], keywords="capitals"
    )
    scores, table = engine.score_words(trials, rules=rules), engine.word_table(trials, rules=rules)
    sums = table.assign(both=table.keyword * table.correct).groupby("trial")
    assert sums.position.max().tolist() == scores.words.values.tolist()
    for ours, theirs in {
        "correct": "words_correct",
        "keyword": "keywords",
        "both": "keywords_correct",
    }.items():
        assert sums[ours].sum().tolist() == scores[theirs].values.tolist()
    assert ((table.rule != "") == table.correct).all()


def test_a_study_keeps_the_rows_with_the_users_columns(tmp_path):
    rows = pd.DataFrame(
        {
            "listener": ["a", "a", "b", "b", "c", "c"],
            "target": ["pat my dog", "feed the cat"] * 3,
            "typed": [
                "bat my dog",
                "feed the cat",
                "bat my dog",
                "the cat",
                "my dog",
                "feed the cat",
            ],
            "age": [61, 61, 20, 20, 35, 35],
            "word": "=x",
        }
    )
    trials = datasets.read_trials(rows)
    study = engine.analyze_sentences(trials, n_resamples=0, counts="aligned", costs="visual")
    datasets.write_results(study, tmp_path)
    table = datasets.table(datasets.open_study(tmp_path / "study.nc"), "word_scores")
    pd.testing.assert_frame_equal(table, engine.word_table(trials))
    written = pd.read_csv(tmp_path / "word_scores.csv")
    assert [*written][:6] == ["trial", "subject", "listener", "age", "word_input", "sentence"]
    assert written.age.tolist() == np.repeat(rows.age, 3).tolist()
    assert written.sentence.tolist() == [1, 1, 1, 2, 2, 2] * 3
    assert written.groupby("trial").correct.sum().to_dict() == {1: 2, 2: 3, 3: 2, 4: 2, 5: 2, 6: 3}
    hardest = datasets.table(study, "hardest_words")
    assert hardest.values.tolist()[0] == ["pat", 3, 0, 0, "bat", 2]
    assert hardest.word[1] == "feed"
    assert hardest_word_findings(study)[0].claim == "The hardest word was “pat”."
