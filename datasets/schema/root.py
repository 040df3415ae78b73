"""The root of a study, and the labels that any of its groups may carry."""

from .declaration import Group

DIMENSIONS = ("subject", "condition", "stimulus", "response")

ROOT = Group(
    "The confusions that every analysis starts from.",
    arrays={
        "counts": (
            DIMENSIONS,
            "How often each stimulus drew each response. From sentences, the stimulus - is an "
            "insertion and the response - a deletion; learned counts are expected numbers, and "
            "so fractional.",
        )
    },
)

LABELS = {
    "subject": "The subject's label, or all where the input names none.",
    "condition": "The condition's label. Crossed conditions are joined with a comma.",
    "stimulus": "What was presented.",
    "response": "What the subject reported.",
    "group": "The subject's group.",
    "factor": "One condition column of the input, which the attribute column names.",
    "input": "Every column of the input, as text.",
    "sample_size": "The stimuli behind a matrix's overall information.",
    "source": "Where counts are not of trials: alignments (from sentences) or percentages.",
    "phoneme_of_stimulus": "The stimulus's DECtalk symbol; empty where it is no known phoneme.",
    "phoneme_of_response": "The response's DECtalk symbol; empty where it is no known phoneme.",
    "keyword_text": "The trial's keywords, as typed.",
}
