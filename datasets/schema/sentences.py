"""The groups of a sentence study: trials, scores, and true against random pairs."""

from .declaration import Group
from .words import BOUNDARY_ERRORS, WORD_SCORES

_PHONEME_COUNTS = {
    "phonemes": "Number of stimulus phonemes",
    "phonemes_correct": "Stimulus phonemes aligned with the same phoneme",
    "substitutions": "Stimulus phonemes aligned with another phoneme",
    "deletions": "Stimulus phonemes aligned with nothing",
    "insertions": "Response phonemes aligned with nothing",
}
_BOUNDARY_COUNTS = {f"boundaries_{kind}": about for kind, about in BOUNDARY_ERRORS.items()}
_BOUNDARY_RATES = {
    column: meaning
    for kind, about in BOUNDARY_ERRORS.items()
    for column, meaning in {
        f"boundaries_{kind}": about,
        f"opportunities_{kind}": "The stimulus syllables at which that could happen",
        f"percent_{kind}": "Those errors as a percent of their opportunities",
        f"chance_{kind}": "The same in random pairs",
    }.items()
}
_TRANSCRIPTIONS = {
    "stimulus_phonemes": "The stimulus's phonemes, with # between words",
    "stimulus_stress": "The stress of each stimulus phoneme's syllable",
    "stimulus_words": "The stimulus's words as spoken",
    "stimulus_keywords": "1 for each stimulus word that is a keyword, and 0 for the others",
    "response_phonemes": "The response's phonemes, with # between words",
    "response_words": "The response's words as spoken",
}


def _scores(unit: str) -> dict[str, str]:
    return {
        f"percent_{unit}_correct": f"Percent of {unit} correct",
        f"chance_{unit}_correct": f"Percent of {unit} correct in random pairs",
    }


GROUPS = {
    "trials": Group(
        about="A row of the input, in order, with the input's own columns first",
        table="trials.csv",
        rows=("trial",),
        columns={
            "stimulus_aligned": "The aligned stimulus: # between words, - for an insertion",
            "response_aligned": "The response beneath it, with - for a deletion",
            "cost": "The alignment's cost, which is the least possible",
            "n_alignments": "How many alignments have that cost, up to 10^15",
            **_PHONEME_COUNTS,
            "mean_substitution_cost": "Mean cost of the substitutions; blank if there are none",
            **WORD_SCORES,
            **_BOUNDARY_COUNTS,
        },
        arrays={name: (("trial",), meaning) for name, meaning in _TRANSCRIPTIONS.items()},
    ),
    "summary": Group(
        about="A subject in a condition",
        table="summary.csv",
        rows=("subject", "condition"),
        present="trials",
        columns={
            "trials": "Number of trials",
            **_PHONEME_COUNTS,
            **_scores("phonemes"),
            "p_value": "One-sided permutation p-value for phonemes correct",
            "p_holm": "That p-value after Holm's adjustment for all the rows",
            **{name: WORD_SCORES[name] for name in ("words", "words_correct")},
            **_scores("words"),
            **{name: WORD_SCORES[name] for name in ("keywords", "keywords_correct")},
            **_scores("keywords"),
            **_BOUNDARY_RATES,
            "uncertainty_by_phoneme": "The chance that two substitutions for the same stimulus "
            "phoneme differ, which is their mean entropy in bits",
            "uncertainty_by_phoneme_raw": "The same as plain entropy, which rises with the number "
            "of errors",
        },
    ),
    "tests": Group(
        about="A statistic of the whole study: phonemes_correct (percent), uncertainty (bits in "
        "two substitutions at a time) or uncertainty_raw (the bits of Bernstein et al.)",
        table="tests.csv",
        rows=("statistic",),
        columns={
            "observed": "Its value for the true pairs",
            "chance": "Its value for random pairs that are never true",
            "p_value": "One-sided permutation p-value: more correct, or less uncertain",
            "p_holm": "That p-value after Holm's adjustment for the three rows",
        },
        arrays={
            "null_distribution": (("statistic", "resample"), "Its value in each shuffle"),
            "finding": (("statistic",), "Whether p_holm is below .05"),
        },
    ),
    "uncertainty": Group(
        about="A stimulus phoneme (Figure 2 of Bernstein et al.)",
        table="uncertainty.csv",
        rows=("phoneme",),
        present="positions",
        columns={
            "positions": "Its occurrences in the distinct stimuli",
            "true_bits": "Mean entropy of the substitutions at those positions, in true pairs",
            "random_bits": "The same in random pairs",
            "true_matched": "The chance that two substitutions at a position differ, in true pairs",
            "random_matched": "The same in random pairs, at the same positions",
            "true_substitutions": "Number of substitutions in true pairs",
            "random_substitutions": "Mean number in a draw of random pairs",
        },
    ),
    "matches": Group(
        about="A number of phonemes correct (Figure 1 of Bernstein et al.)",
        rows=("phonemes_correct",),
        columns={
            "true_pairs": "True pairs with that number",
            "random_pairs": "Mean number of random pairs with it in a draw",
        },
    ),
    "distributions": Group(
        about="A response phoneme, or deletion, at one position of one distinct stimulus",
        rows=("row",),
        columns={
            "first_trial": "The first trial with that stimulus, counted from 0",
            "position": "The position in the stimulus, counted from 1",
            "stimulus_phoneme": "The phoneme there",
            "response_phoneme": "What was aligned with it; - is a deletion",
            "count": "In how many true pairs",
        },
    ),
    "costs": Group(
        about="The cost table. The attributes name and about say which it is",
        arrays={
            "substitution": (("stimulus_symbol", "response_symbol"), "Each substitution's cost"),
            "indel": ((), "The cost of each insertion and deletion"),
            "gap_open": ((), "The cost for opening a run of insertions or of deletions"),
        },
    ),
}
