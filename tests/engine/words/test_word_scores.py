import json
import random
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from Bio import Align
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz import fuzz

from misheard import datasets
from misheard.engine.words.words import score_words
from misheard.lexicon import DEFAULT_RULES, RULES, MisheardError


def read(stimuli, responses, keys=None, **options):
    columns = {"stimulus": stimuli, "response": responses} | ({"keys": keys} if keys else {})
    columns["item"] = range(len(stimuli))
    return datasets.read_trials(pd.DataFrame(columns), **options)


def right(stimulus, response, **options):
    return score_words(read([stimulus], [response]), **options).words_correct.item()


@pytest.mark.parametrize(
    ("rule", "stimulus", "response", "without", "with_rule"),
    [
        ("any-order", "red green blue", "blue green red", 1, 3),
        ("homophones", "their two for read your", "there too four red you're", 0, 5),
        ("homophones", "for dog", "fur dock", 0, 0),
        ("compounds", "the bathroom", "the bath room", 1, 2),
        ("compounds", "the man went in to the shop", "theman went into the shop", 3, 7),
        ("digits", "twelve men", "12 men", 1, 2),
        ("digits", "12 men", "12 men", 2, 2),
        ("digits", "five two nine", "529", 0, 3),
        ("digits", "a hundred and five", "105", 0, 4),
        ("typos", "caught turned", "cuaght tunred", 0, 2),
        ("typos", "house cat awake zorp", "mouse cxt awakes zorb", 0, 0),
        ("contractions", "I do not know she's here", "I don't know she is here", 3, 6),
        ("double-letters", "dinner", "diner", 0, 1),
        ("root-word", "day daybreak", "daylight", 0, 1),
        ("plural", "cat dogs box city", "cats dog boxes cities", 0, 4),
        ("plural", "hi a", "his as", 0, 0),
        ("plural-added", "cat dogs", "cats dog", 0, 1),
        ("tense", "walk baked stop carry", "walked bake stopped carried", 0, 4),
        ("tense", "hop be", "hoped bed", 0, 0),
        ("tense-added", "walk baked", "walked bake", 0, 1),
        ("suffixes", "walks quick kindness", "walking quickly kind", 0, 3),
        ("a-the", "the cat ate an egg", "a cat ate the egg", 3, 5),
    ],
)
def test_each_rule_alone(rule, stimulus, response, without, with_rule):
    assert right(stimulus, response, rules=[]) == without
    assert right(stimulus, response, rules=[rule]) == with_rule
    assert right(stimulus, response, rules=[rule, "any-order"]) >= with_rule


def test_each_response_word_counts_once_and_for_its_twin_first():
    assert right("the cat and the dog", "the") == 1
    assert right("two to", "to too") == 2


@pytest.mark.parametrize(
    ("stimulus", "response", "by_default", "with_strays"),
    [
        ("a procedure is used to open the file", "the procedure is to open", 4, 5),
        ("if you could manage", "could you manage", 3, 3),
        ("we ate lunch in town", "in town we ate", 4, 4),
        ("the old man sat down", "old man sat down the", 5, 5),
        ("already he was very late", "he was very already", 4, 4),
    ],
)
def test_a_stray_function_word_is_not_that_word_heard(stimulus, response, by_default, with_strays):
    assert right(stimulus, response) == by_default
    assert right(stimulus, response, rules=[*DEFAULT_RULES, "stray-words"]) == with_strays


def test_acceptable_spellings():
    acceptable = {"Model": ["modal"], "all right": ["ok"], "going to": ["gonna"]}
    assert right("a model going to", "a modal gonna", acceptable=acceptable) == 4
    assert right("a modal", "a model", acceptable=acceptable, rules=[]) == 1


def test_an_unknown_rule_lists_the_known_ones():
    with pytest.raises(MisheardError, match=r"Unknown scoring rule 'plurals'.*plural-added"):
        right("a", "a", rules=["plurals"])


def test_blank_and_missing_responses_have_nothing_right():
    scores = score_words(read(["one two"] * 3, ["", None, "xxx"]))
    assert scores.words_correct.values.tolist() == [0, 0, 0]
    assert scores.word_error_rate.values.tolist() == [1, 1, 1]
    assert scores.response_phonemes.values.tolist() == ["", "", ""]


def test_non_rhotic_homophones():
    pair = ["court law"], ["caught lore and"]
    assert score_words(read(*pair)).words_correct.item() == 0
    assert score_words(read(["law"], ["lore and"], non_rhotic=True)).words_correct.item() == 1


def test_keywords_in_capitals():
    stimuli = ["A T.V. I OWN has a TWELVE-INCH screen", "JOHN's dog was X-RAYED", "the cat THE dog"]
    scores = score_words(read(stimuli, ["tv 12 screen", "johns dog", "the"], keywords="capitals"))
    assert scores.keywords.values.tolist() == [4, 2, 1]
    assert scores.keywords_correct.values.tolist() == [2, 1, 1]


def test_keywords_in_a_column():
    trials = read(["The big dog"] * 3, ["a big cat"] * 3, ["big, dog", "Dog", ""], keywords="keys")
    scores = score_words(trials)
    assert scores.keywords.values.tolist() == [2, 1, 0]
    assert scores.keywords_correct.values.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("stimuli", "options", "message"),
    [
        (
            ["a dog", "a cat"],
            {"keys": ["dog", "dog"], "keywords": "keys"},
            "row 2.*'dog' is not in",
        ),
        (["a dog", "a cat"], {"keywords": "capitals"}, "No stimulus has a keyword"),
        (["a dog", "???"], {}, "row 2, stimulus: The stimulus is empty"),
        (["a", "cat " * 1700], {}, "row 2, stimulus.*5,100 phonemes, and the limit is 5,000"),
        (["a", "k@q"], {"phonemic": "dectalk"}, "row 2, stimulus: 'q' in 'k@q'"),
        (["a", "a"], {"phonemic": "dectalk", "non_rhotic": True}, "Leave them out"),
    ],
)
def test_bad_trials_are_located(stimuli, options, message):
    with pytest.raises(MisheardError, match=message):
        read(stimuli, ["a", "a"], **options)


def test_phonemic_words_have_to_be_identical():
    dectalk = read(["Dx k@t sit"], ["sIt k@t Dx"], ["k@t"], phonemic="dectalk", keywords="keys")
    assert score_words(dectalk)[
        ["words_correct", "keywords_correct"]
    ].to_array().values.tolist() == [[2], [1]]
    own = read(["t' a#t a"], ["t a#t a"], phonemic=["t", "t'", "a"])
    assert score_words(own).words_correct.item() == 1


def test_a_response_has_the_same_phonemes_however_texts_are_paired():
    stimuli = ["I have read it", "a cold wind", "we will read more", "two five nine"]
    responses = ["read it", "wind", "will read", "259"]
    true, crossed = read(stimuli, responses), read(stimuli, responses[::-1])
    heard = ["rEd#It", "wInd", "wIl#rid", "tu#fAv#nAn"]
    assert true.response_phonemes.values.tolist() == heard
    assert crossed.response_phonemes.values.tolist() == heard[::-1]


def test_a_homograph_is_a_homophone_only_in_its_own_sense():
    assert right("I have read it", "I have red it") == 4
    assert right("I have read it", "I have reed it") == 3


def test_a_lost_apostrophe_costs_nothing_and_an_added_one_makes_another_word():
    assert (right("I'll go", "ill go"), right("ill", "I'll"), right("its", "it's")) == (2, 0, 1)


# The rows that Autoscore 0.3.7 prints in its README, by default and with acceptable spellings.
AUTOSCORED = [
    ("mate denotes a judgement", "made the dinner in it", 0, 0),
    ("rampant boasting captain", "rubbed against the captain", 1, 1),
    ("resting older earring", "resting alert hearing", 1, 1),
    ("bolder ground from justice", "boulder down from dresses", 1, 2),
    ("remove and name for stake", "remember the name for steak", 2, 3),
    ("done with finest handle", "dinner finished handle", 1, 1),
    ("support with dock and cheer", "she put the duck in chair", 0, 0),
    ("or spent sincere aside", "earth bent spent her aside", 2, 2),
    ("account for who could knock", "i can for hookah knock", 2, 2),
    ("connect the beer device", "connected beard kindle bus", 0, 0),
]


def test_autoscores_published_example():
    stimuli, responses, plain, with_spellings = map(list, zip(*AUTOSCORED, strict=True))
    trials, acceptable = read(stimuli, responses), {"bolder": ["boulder"], "stake": ["steak"]}
    assert score_words(trials, rules="autoscore").words_correct.values.tolist() == plain
    scores = score_words(trials, rules="autoscore", acceptable=acceptable)
    assert scores.words_correct.values.tolist() == with_spellings


def test_autoscore_takes_words_as_typed_and_its_own_options():
    assert right("the well-known house 2", "the wellknown hosue two", rules=["autoscore"]) == 2
    assert right("a dog walked", "the dogs walk", rules=["autoscore", "plural", "a-the"]) == 2
    with pytest.raises(MisheardError, match="'typos' cannot go with 'autoscore'"):
        right("a", "a", rules=["autoscore", "typos"])


SENTENCES = st.lists(st.sampled_from(["cat", "dog", "bird", "fish"]), min_size=1, max_size=7)


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=4))
def test_scores_equal_independent_ones(pairs):
    trials = read(*([" ".join(words) for words in side] for side in zip(*pairs, strict=True)))
    free, ordered = score_words(trials), score_words(trials, rules=[])
    common = Align.PairwiseAligner(match_score=1, mismatch_score=0, gap_score=0)
    edits = Align.PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-1)
    for trial, (said, heard) in enumerate(pairs):
        initials = ["".join(word[0] for word in words) for words in (said, heard)]
        assert free.words_correct[trial] == (Counter(said) & Counter(heard)).total()
        assert ordered.words_correct[trial] == common.score(*initials)
        assert free.word_error_rate[trial] == -edits.score(*initials) / len(said)
        assert free.token_sort_ratio[trial] == fuzz.token_sort_ratio(
            " ".join(said), " ".join(heard)
        )


@given(
    st.lists(st.text("atsx '.-1:$\\", max_size=12), min_size=2, max_size=2),
    st.sets(st.sampled_from(list(RULES))),
)
def test_any_pair_scores_within_bounds(texts, rules):
    scores = score_words(read([f"go to {texts[0]} now"], texts[1:]), rules=rules)
    assert 0 <= scores.words_correct.item() <= scores.words.item()


@pytest.fixture(scope="module")
def stimuli(shared):
    folder = shared / "sentences"
    tables = [pd.read_csv(path, keep_default_na=False) for path in sorted(folder.glob("*.csv"))]
    tables.append(pd.read_csv(folder / "bernstein1994_table2.tsv", sep="\t"))
    harvard = json.loads((folder / "harvard_sentences.json").read_bytes())["data"]
    return [*pd.concat(tables).stimulus.unique(), *harvard]


def repunctuate(text, rng=random.Random(0)):  # noqa: B008
    gaps = [",", ".", ";", "/", " - ", "-", "  ", "\n", "? ", "... ", '" "', " (", "—"]
    return re.sub("[ ,.-]+", lambda _: rng.choice(gaps), text.swapcase())


@pytest.mark.parametrize(
    "retype",
    [repunctuate, lambda text: re.sub(r"[-.,?]", "", text).upper()],
    ids=["other", "none"],
)
def test_case_and_punctuation_cost_nothing_on_any_real_stimulus(stimuli, retype):
    scores = score_words(read(stimuli, [retype(text) for text in stimuli]))
    assert (scores.words_correct == scores.words).all()
    for said, heard in zip(
        scores.stimulus_phonemes.values, scores.response_phonemes.values, strict=True
    ):
        assert said.replace("#", "") == heard.replace("#", "")


def test_lost_apostrophes_cost_no_words_on_any_real_stimulus(stimuli):
    marked = [text for text in stimuli if "'" in text]
    scores = score_words(read(marked, [text.replace("'", "") for text in marked]))
    assert (scores.words_correct == scores.words).all()


def test_keyword_scores_agree_with_shan_et_als_own(shared):
    table = pd.read_csv(shared / "sentences/shan2022.csv", keep_default_na=False)
    table = table[table.subject != "S005"]
    trials = read(table.stimulus.tolist(), table.response.tolist(), keywords="capitals")
    ours = score_words(trials, rules=DEFAULT_RULES).keywords_correct.values
    assert np.mean(ours == table.keywords_correct.astype(int)) >= 0.95


def test_a_table_that_was_not_transcribed_is_refused():
    with pytest.raises(MisheardError, match="read_trials"):
        score_words(pd.DataFrame({"stimulus": ["a cat"], "response": ["a cat"]}))
