"""Differences between conditions and between groups of subjects."""

from .declaration import Group

_UNDER_PRESETS = {
    f"difference_{costs}{end}": f"{meaning} under the {costs} costs"
    for costs in ("visual", "auditory", "flat")
    for end, meaning in {
        "": "From sentences: the difference in information",
        "_low": "The lower end of its 95% interval",
        "_high": "The upper end of its 95% interval",
    }.items()
}

GROUPS = {
    "contrasts": Group(
        about="A measure, and a pair of conditions or groups",
        table="contrasts.csv",
        rows=("row",),
        columns={
            "measure": "A score, a feature, or one feature less another",
            "kind": "score (in percent), information (relative_corrected, from 0 to 1) or feature "
            "gain (the same, for the first feature less the second)",
            "factor": "The condition column, or the group column",
            "first": "One of its levels",
            "second": "The level that is subtracted from it",
            "within": "The level of another factor that is kept to, or the gain in which two "
            "groups are compared. Empty where other factors are averaged over",
            "difference": "mean_first less mean_second",
            "difference_low": "The lower end of its 95% interval over subjects",
            "difference_high": "The upper end of that interval",
            "p_value": "Two-sided, from permuting the subjects' values",
            "p_holm": "That p-value after Holm's adjustment for all the rows",
            "holds_under_all_costs": "From sentences: yes if the intervals under the study's costs "
            "and under visual, auditory and flat all lie on one side of zero",
            "chance_difference": "From sentences: the difference in information in random pairs",
            "counterbalanced": "From sentences: false where each side had its own list of "
            "sentences, so that the difference may be the lists'",
            "mean_first": "The mean over subjects at the first level",
            "mean_second": "The mean at the second",
            "subjects_first": "Subjects in mean_first",
            "subjects_second": "Subjects in mean_second",
            "paired": "Whether they are the same subjects",
            "permutations": "How many arrangements the p-value rests on",
            **_UNDER_PRESETS,
        },
        arrays={
            "finding": (("row",), "Whether the difference may be claimed"),
            "gain_first": (("row",), "Where groups are compared in a gain: the level gained"),
            "gain_second": (("row",), "The level that it is gained over"),
            "feature_first": (("row",), "For a feature gain: the first feature"),
            "feature_second": (("row",), "The feature that is subtracted from it"),
        },
    )
}
