"""The word scores of a trial, and the words that the researcher should check."""

from .declaration import Group

WORD_SCORES = {
    "words": "Number of words in the stimulus",
    "words_correct": "Stimulus words that the response has, under the scoring rules",
    "keywords": "Number of keywords in the stimulus",
    "keywords_correct": "Keywords that the response has, under the scoring rules",
    "word_error_rate": "Words substituted, deleted and inserted, over the words in the stimulus",
    "token_sort_ratio": "Similarity of the two texts once their words are sorted, from 0 to 100",
}

BOUNDARY_ERRORS = {
    f"{change}_{syllable}": f"Word boundaries {change} before a {syllable} syllable"
    for change in ("inserted", "deleted")
    for syllable in ("strong", "weak")
}

_TRIAL = {
    "trial": "The trial's row in trials.csv, counted from 1",
    "sentence": "A number for each distinct stimulus",
}
_OF_TRIAL = "with its trial's subject and the input's columns other than the two texts"

# The columns that are stored as codes, and the array that each one's codes index.
CODED = {"word": "spellings", "response_word": "spellings", "rule": "rules"}

GROUPS = {
    "word_scores": Group(
        about=f"A stimulus word of a trial, {_OF_TRIAL}",
        table="word_scores.csv",
        rows=("row",),
        columns={
            **_TRIAL,
            "position": "The word's place in the stimulus, counted from 1",
            "word": "The word as spoken",
            "keyword": "1 for a keyword, and otherwise 0",
            "correct": "1 if the response has the word, and otherwise 0",
            "response_word": "What counted for it or stood in its place; blank if nothing did",
            "rule": "exact, acceptable, or the scoring rule that gave the credit; blank if wrong",
        },
        arrays={
            "trial_number": (("row",), _TRIAL["trial"]),
            "spellings": (("spelling",), "What the codes in word and response_word stand for"),
            "rules": (("rule_code",), "What the codes in rule stand for"),
        },
    ),
    "hardest_words": Group(
        about="A distinct stimulus word, or keyword if any are scored, with the hardest first",
        table="hardest_words.csv",
        rows=("row",),
        columns={
            "word": "The word as spoken",
            "presented": "Its occurrences in the stimuli of all trials",
            "correct": "How many of them were right",
            "percent_correct": "The same as a percent",
            "heard_as": "The word that most often stood in its place; blank if none did",
            "heard_as_count": "How often that was",
        },
    ),
    "boundary_errors": Group(
        about=f"A word boundary that was inserted or deleted, {_OF_TRIAL}",
        table="boundary_errors.csv",
        rows=("row",),
        columns={
            **_TRIAL,
            "position": "The place of the first of the stimulus words, counted from 1",
            "error": "inserted or deleted",
            "before": "Whether the stimulus syllable after the boundary is strong or weak",
            "stimulus_words": "The word that was split, or the two that were joined",
            "response_words": "What they were heard as",
        },
        arrays={"trial_number": (("row",), _TRIAL["trial"])},
    ),
    "words": Group(
        about="A word that was predicted, corrected, dropped or overridden, or left in doubt",
        table="words.csv",
        rows=("row",),
        columns={
            "word": "The word as typed, in lower case",
            "action": "predicted, corrected, reread, dropped, overridden, homograph, folded or "
            "borrowed",
            "replacement": "The spelling used instead; edit it and give the file as the lexicon",
            "pronunciation": "Its phonemes, to check and edit: ARPAbet, or IPA with a language",
            "count": "Occurrences in the stimuli and responses of all trials",
            "comment": "Why the word was dropped, or what else it may be",
            "sentence": "For a homograph, the one stimulus that the row is about",
        },
    ),
}
