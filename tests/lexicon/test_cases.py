"""Invented, model-labelled trials of each kind of text, one at a time and as one study."""

import csv

import pandas as pd
import pytest
import xarray as xr

from misheard import datasets, engine
from misheard.lexicon import MisheardError, parse_phonemes, transcribe
from misheard.lexicon.english.dictionary import citation_form
from tests.real_data import ROOT


def cases(name):
    with (ROOT / "tests/data" / name).open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def study(stimuli, responses, **options):
    texts = {"stimulus": ("trial", stimuli), "response": ("trial", responses)}
    return engine.score_words(datasets.add_phonemes(xr.Dataset(texts), **options))


def failures(rows):
    texts = ([row[side] for row in rows] for side in ("stimulus", "response"))
    trials = study(*texts, phonemic=rows[0]["alphabet"] or None).drop_dims("note").to_dataframe()
    said, heard = (trials[f"{x}_phonemes"].str.replace("#", "") for x in ("stimulus", "response"))
    return [
        (row["stimulus"], row["response"])
        for row, same, right in zip(rows, said == heard, trials.words_correct, strict=True)
        if not {"same": same, "differs": not same, "words": str(right) == row["expected"]}[
            row["check"]
        ]
    ]


@pytest.mark.parametrize("name", ["text_cases.tsv", "more_text_cases.tsv", "review_text_cases.tsv"])
def test_each_case_alone(name):
    assert [failed for row in cases(name) for failed in failures([row])] == []


@pytest.mark.parametrize("alphabet", ["", "ipa", "arpabet"])
def test_all_cases_in_one_study(alphabet):
    assert failures([row for row in cases("text_cases.tsv") if row["alphabet"] == alphabet]) == []


def test_one_sentence_can_be_overridden(tmp_path):
    stimuli = ["They read it.", "We read it."]
    words = datasets.word_notes(study(stimuli, stimuli)).to_dataframe()
    words.to_csv(tmp_path / "words.csv", index=False)
    unedited = study(stimuli, stimuli, lexicon=tmp_path / "words.csv")
    assert unedited.stimulus_phonemes.values.tolist() == ["De#rid#It", "wi#rid#It"]

    words.loc[words.sentence == "We read it.", "pronunciation"] = "R EH1 D"
    words.to_csv(tmp_path / "words.csv", index=False)
    edited = study(stimuli, ["they read", "we read"], lexicon=tmp_path / "words.csv")
    assert edited.stimulus_phonemes.values.tolist() == ["De#rid#It", "wi#rEd#It"]
    assert edited.response_phonemes.values.tolist() == ["De#rid", "wi#rEd"]


def test_a_word_that_its_sentence_lacks_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("word,pronunciation,sentence\nread,R EH1 D,We ran\n")
    with pytest.raises(MisheardError, match="row 2: 'read' is not a word of the sentence"):
        datasets.read_lexicon(tmp_path / "a.csv")


def test_weak_forms_are_given_up_where_the_stimuli_have_their_homophones():
    assert study(["go to bed"], ["go"]).stimulus_phonemes.item() == "go#tU#bEd"
    assert study(["go to bed", "two"], ["", ""]).stimulus_phonemes.values[0] == "go#tu#bEd"


def test_classes_of_phonemes_can_be_merged():
    assert study(["cot"], ["caught"]).words_correct.item() == 0
    assert study(["cot"], ["caught"], merge=["cot-caught"]).words_correct.item() == 1
    assert study(["θɪn"], ["fɪn"], phonemic="ipa", merge=["θ=f"]).response_phonemes.item() == "TIn"
    assert transcribe("thin sin fin roses", merge=["S=TH", "F=TH", "reduced-vowels"]) == (
        "fIn fIn fIn rozxz"
    )
    with pytest.raises(MisheardError, match=r"no class of phonemes.*cot-caught"):
        transcribe("a", merge="vowels")


def test_what_was_folded_is_listed():
    notes = datasets.word_notes(study(["sɪti"] * 2, ["sɪɾi", "sʰɪɾi xxx"], phonemic="ipa"))
    rows = notes.to_dataframe()[["word", "action", "replacement", "count"]].to_numpy().tolist()
    assert rows == [["ɾ", "folded", "t", 2], ["xxx", "folded", "", 1], ["ʰ", "folded", "", 1]]


def test_a_column_without_stress_digits_invents_no_vowel_errors():
    trials = study(["AH0 B AW1 T"], ["AH P AW T"], phonemic="arpabet")
    assert trials.stimulus_phonemes.item()[0] == trials.response_phonemes.item()[0]


def test_british_vowels_are_read_as_british():
    assert parse_phonemes("ðə ɹed kat steɪd ɒn", "ipa") == "Dx#rEd#k@t#sted#an"


def test_trials_without_notes_have_none():
    assert datasets.word_notes(study(["zorp"], ["a"]).drop_dims("note")).sizes["row"] == 0


def test_the_phoneme_table_tells_apart_stimuli_that_sound_alike():
    table = pd.DataFrame(
        {"stimulus": ["a night", "a knight", "go"], "response": ["a", "night", "go"]}
    )
    rows = engine.phoneme_table(datasets.read_trials(table))
    assert rows.groupby("trial").word.last().tolist() == ["night", "knight", "go"]


def test_a_word_by_itself_is_not_taken_for_a_contraction():
    trials = study(["we'll", "we'll see"], ["well", "well see"])
    assert trials.response_phonemes.values.tolist() == ["wEl", "wiL#si"]


@pytest.mark.parametrize(
    ("word", "arpabet"),
    [
        ("evening", "IY1 V N IH0 NG"),
        ("handling", "HH AE1 N D L IH0 NG"),
        ("leads", "L IY1 D Z"),
        ("tours", "T UH1 R Z"),
        ("prayer", "P R EH1 R"),
        ("catch", "K AE1 CH"),
        ("kilometre", "K AH0 L AA1 M AH0 T ER0"),
        ("gram", "G R AE1 M"),
        ("terminate", "T ER1 M AH0 N EY2 T"),
        ("ninety", "N AY1 N T IY0"),
        ("fifteen", "F IH2 F T IY1 N"),
        ("vegas", "V EY1 G AH0 S"),
        ("diesels", "D IY1 Z AH0 L Z"),
        ("contest", "K AA1 N T EH0 S T"),
    ],
)
def test_the_corrections_spoil_no_right_entry(word, arpabet):
    assert citation_form(word) == arpabet


def test_every_symbol_of_a_british_dictionary_is_read_with_spaces_between_phones():
    vowels = "aɪ aʊ eɪ i iː uː æ ɐ ɑː ɒ ɔɪ ɔː ə əʊ ɛ ɛə ɜː ɪ ɪə ʊ ʊə"
    consonants = "b d dʒ f g h j k l m n p s t tʃ v w z ð ŋ ɹ ʃ ʒ θ"
    spaced = [
        f"{consonant} {stress}{vowel} z"
        for consonant in consonants.split()
        for vowel in vowels.split()
        for stress in ("", "ˈ", "ˌ")
    ]
    trials = study(spaced, [text.replace(" ", "") for text in spaced], phonemic="ipa")
    differ = trials.stimulus_phonemes.values != trials.response_phonemes.values
    assert trials.stimulus.values[differ].tolist() == []
