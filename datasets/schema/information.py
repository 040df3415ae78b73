"""What got through: transmitted information, SINFA, and measures of single phonemes."""

from .declaration import Group

_MATRIX = ("subject", "condition")
_FEATURES = "The features overall, consonants and vowels treat each phoneme as its own class"

_MEASURES = {
    "bits": "Transmitted information, in bits a stimulus. A deletion is a response",
    "relative": "bits as a share of the stimuli's entropy, from 0 to 1",
    "bits_corrected": "relative_corrected times the stimuli's entropy",
    "relative_corrected": "relative without its small-sample bias. It can fall below 0",
    "relative_low": "The lower end of its 95% interval, from resampling trials or sentences",
    "relative_high": "The upper end of that interval",
    "chance": "From sentences: relative in random pairs",
    "chance_corrected": "From sentences: relative_corrected in random pairs",
    "accuracy_corrected": "The share of stimuli whose value of the feature came through, beyond "
    "chance: 0 for guessing and 1 for no errors",
    "error_rate": "The share of stimuli whose response has another value of the feature, or none",
    "deletion_rate": "The share of stimuli that were deleted, or drew no response",
    "relative_without_deletions": "relative when deleted stimuli are left out",
}

GROUPS = {
    "information": Group(
        about=f"A subject, condition and feature. {_FEATURES}",
        table="information.csv",
        rows=(*_MATRIX, "feature"),
        present="present",
        columns={
            "count": "Stimuli presented that have the feature. Empty for percentages",
            "entropy": "Their entropy in the feature, in bits: the most that can be transmitted",
            **_MEASURES,
            "bits_without_deletions": "bits when deleted stimuli are left out",
        },
        arrays={"present": ((*_MATRIX, "feature"), "Whether any stimulus had the feature")},
    ),
    "information_group": Group(
        about="A condition and feature. Corrected values come from the subjects' pooled trials, "
        f"and the others are means over subjects. {_FEATURES}",
        table="information_group.csv",
        rows=("condition", "feature"),
        present="subjects",
        columns={
            "subjects": "Subjects whose stimuli differed in the feature",
            **_MEASURES,
            "relative_low": "The lower end of its 95% interval over subjects and any "
            "sentences; for a lone subject, over trials or sentences",
            "pooled_bits": "bits in the sum of the subjects' matrices, as papers often report",
            "pooled_relative": "relative in that sum",
        },
    ),
    "sinfa": Group(
        about="A feature at one step of SINFA, in a condition's pooled matrix. Features picked "
        "earlier are held constant in the stimulus",
        table="sinfa.csv",
        rows=("condition", "step", "feature"),
        present="entropy",
        columns={
            "entropy": "What the feature has left to transmit, in bits",
            "bits": "How much of that is transmitted",
            "relative": "bits as a share of entropy",
            "picked": "Whether this is the step's best feature",
        },
    ),
    "phoneme_scores": Group(
        about="A subject, condition and stimulus phoneme",
        table="phoneme_scores.csv",
        rows=(*_MATRIX, "stimulus"),
        present="present",
        columns={
            "presented": "How often it was the stimulus",
            "reported": "How often it was the response, insertions included",
            "hits": "How often it was both",
            "hit_rate": "hits divided by presented",
            "precision": "hits divided by reported",
            "f1": "The harmonic mean of hit_rate and precision",
        },
        arrays={"present": ((*_MATRIX, "stimulus"), "Whether it was presented or reported")},
    ),
    "phonemes": Group(
        about="A column of a trial's alignment. Written on request, and not kept in the study",
        table="phonemes.csv",
        rows=("row",),
        columns={
            "trial": "The trial's row in trials.csv, from 1. Its subject, conditions and stimulus "
            "follow",
            "word": "The stimulus word, as spoken. Empty for an insertion, as are the next four",
            "word_number": "Its place in the stimulus, from 1",
            "position": "The phoneme's place in the stimulus, from 1",
            "position_in_word": "Its place in the word, from 1",
            "stress": "Its syllable's stress: 1 primary, 2 secondary, 0 none. Empty if phonemic",
            "stimulus_phoneme": "The stimulus phoneme, or - for an insertion",
            "response_phoneme": "The response phoneme, or - for a deletion",
            "operation": "correct, substitution, deletion or insertion",
            "cost": "The column's cost. The first indel of a run also bears the cost of opening it",
        },
    ),
}
