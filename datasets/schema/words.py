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

GROUPS = {
    "words": Group(
        about="A word that was predicted, corrected, dropped or overridden, or left in doubt",
        table="words.csv",
        rows=("row",),
        columns={
            "word": "The word as typed, in lower case",
            "action": "predicted, corrected, reread, dropped, overridden, homograph or folded",
            "replacement": "The spelling used instead; edit it and give the file as the lexicon",
            "pronunciation": "The predicted or given phonemes in ARPAbet; also yours to edit",
            "count": "Occurrences in the stimuli and responses of all trials",
            "comment": "Why the word was dropped, or what else it may be",
            "sentence": "For a homograph, the one stimulus that the row is about",
        },
    )
}
