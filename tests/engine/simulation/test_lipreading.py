import numpy as np
import pandas as pd
import pytest

from misheard import datasets, engine, lexicon

SENTENCES = list(datasets.read_lines(datasets.example_path("sentences")))
WORDS = list(datasets.read_lines(datasets.example_path("words")))


def scored(stimuli, **options):
    responses = engine.simulate_lipreading(stimuli, rng=0, **options)
    table = pd.DataFrame({"stimulus": stimuli, "response": responses})
    return engine.score_words(datasets.read_trials(table))


def total_length(phonemes):
    return len("".join(phonemes.values).replace("#", ""))


def test_a_response_is_two_thirds_as_long_as_its_stimulus():
    trials = scored(SENTENCES * 20)
    ratio = total_length(trials["response_phonemes"]) / total_length(trials["stimulus_phonemes"])
    assert ratio == pytest.approx(2 / 3, abs=0.04)


def test_each_trial_has_its_own_accuracy():
    accuracy = np.repeat([20, 70, 100], 1200)
    responses = engine.simulate_lipreading(
        ["one two three four"] * 3600, accuracy=accuracy, omission=100, rng=0
    )
    percent = np.reshape([25 * len(response.split()) for response in responses], (3, -1))
    assert percent.mean(axis=1) == pytest.approx([20, 70, 100], abs=3)


def test_responses_are_known_words():
    responses = engine.simulate_lipreading(SENTENCES * 5, vocabulary=WORDS, rng=0)
    typed = set(" ".join(responses).split())
    said = set(" ".join(SENTENCES).lower().replace(".", "").replace("?", "").split())
    assert typed - said
    assert typed - said <= set(WORDS)
    assert set(lexicon.dictionary_words(typed)) == typed


def test_the_commonest_mistake_looks_the_same_on_the_lips():
    responses = engine.simulate_lipreading(
        ["pat"] * 500, accuracy=1, omission=0, vocabulary=["shoe", "cat", "at", "mat"], rng=0
    )
    assert pd.Series(responses).value_counts().index[0] == "mat"


def test_the_seed_fixes_the_responses():
    first, again, other = (engine.simulate_lipreading(SENTENCES, rng=seed) for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


def test_a_blank_stimulus_gets_a_blank_response():
    assert engine.simulate_lipreading(["", "a b", "?"], accuracy=100).tolist() == ["", "a b", ""]


@pytest.mark.parametrize(
    ("stimuli", "options", "message"),
    [
        ("my dog", {}, "a list of one or more sentences"),
        ([], {}, "a list of one or more sentences"),
        (["my dog", None], {}, "must be text"),
        (["dog"], {}, "two words to confuse"),
        (["my dog"], {"accuracy": 0.3}, "from 1 to 100"),
        (["my dog"], {"accuracy": [20, 30]}, "each of the 1 trials"),
        (["my dog"], {"omission": 101}, "from 0 to 100, not 101"),
    ],
)
def test_bad_arguments(stimuli, options, message):
    with pytest.raises(lexicon.MisheardError, match=message):
        engine.simulate_lipreading(stimuli, **options)
