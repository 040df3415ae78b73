"""Differences between conditions and between groups of subjects."""

from .declaration import Group

_UNDER_PRESETS = {
    f"difference_{costs}{end}": f"{meaning} under the {costs} costs"
    for costs in ("visual", "auditory", "flat")
    for end, meaning in {
        "": "From aligned counts: the difference",
        "_low": "The lower end of its 95% interval",
        "_high": "The upper end of its 95% interval",
    }.items()
}

_CURVE = {
    "threshold": "The level at which the fitted score is 50%",
    "threshold_low": "The lower end of its 95% interval",
    "threshold_high": "The upper end of that interval",
    "slope": "The curve's slope there, in percentage points for each unit of the level",
    "slope_low": "The lower end of its 95% interval",
    "slope_high": "The upper end of that interval",
    "subjects": "How many subjects the row is the mean of",
    "status": "ok, or why there is no threshold",
}
_DRAWN = {
    "is_group": (("row",), "Whether the row is a mean over subjects"),
    "fitted": (("row", "level"), "The curve, in percent, within the levels tested"),
}

GROUPS = {
    "thresholds": Group(
        about="A subject's curve at one combination of the other conditions. The means over "
        "subjects come first. The attributes factor and unit name the numeric condition",
        table="thresholds.csv",
        rows=("row",),
        columns=_CURVE,
        arrays=_DRAWN,
    ),
    "feature_thresholds": Group(
        about="The same, for one feature's accuracy corrected for chance",
        table="feature_thresholds.csv",
        rows=("row",),
        columns={"feature": "The feature", **_CURVE},
        arrays=_DRAWN,
    ),
    "contrasts": Group(
        about="A measure, and a pair of conditions or groups",
        table="contrasts.csv",
        rows=("row",),
        columns={
            "measure": "A score, a feature, or one feature minus another",
            "kind": "score (in percent), information (from 0 to 1), feature gain (the first "
            "feature's accuracy_corrected minus the second's), efficiency, threshold (in the "
            "numeric condition's unit), trend (points for each step of the factor) or boundary "
            "errors (in percent of opportunities)",
            "primary": "Whether the measure is the study's primary score",
            "factor": "The condition column, or the group column",
            "first": "One of its levels",
            "second": "The level that is subtracted from it",
            "within": "The level of another factor at which the comparison is made or, for an "
            "interaction, the gain that is compared. Empty where other factors are averaged over",
            "difference": "mean_first minus mean_second",
            "difference_low": "The lower end of its 95% interval",
            "difference_high": "The upper end of that interval",
            "at_percent": "For a threshold: the score at which the curves are compared. It is 50 "
            "unless one of them does not cross that",
            "df": "The degrees of freedom of the t behind the interval and the p-value",
            "p_value": "Two-sided. It is below .05 exactly when the interval excludes zero",
            "family": "The rows that are adjusted together",
            "p_holm": "That p-value after Holm's adjustment for its family",
            "finding": "Whether the difference may be claimed: p_holm is below .05, guessing "
            "cannot explain it and, for aligned features, it holds under all costs",
            "generalises_to": "What the test treats as a sample: subjects and sentences, or "
            "subjects; for one subject, sentences or trials",
            "chance_difference": "From sentences: the same difference in random pairs",
            "net_difference": "difference minus chance_difference, which guessing cannot raise",
            "net_difference_low": "The lower end of its 95% interval",
            "net_difference_high": "The upper end of that interval",
            "holds_under_all_costs": "From aligned counts: yes if the intervals under the study's "
            "costs and under visual, auditory and flat all exclude zero in one direction",
            "mean_first": "The mean over subjects at the first level",
            "mean_second": "The mean at the second",
            "subjects_first": "Subjects in mean_first",
            "subjects_second": "Subjects in mean_second",
            "paired": "Whether they are the same subjects",
            "permutations": "In studies from 0.1.0: how many arrangements its p-value rested on",
            "counterbalanced": "In studies from 0.1.0: false if the levels' sentences differed",
            **_UNDER_PRESETS,
        },
        arrays={
            "explained_by_guessing": (
                ("row",),
                "Whether it would be a finding but for the check for guessing",
            ),
            "step": (("row",), "For a trend: the unit of a step, if the levels name one"),
            "rising": (("row",), "For a threshold: whether scores rise with the level"),
            "gain_first": (("row",), "For an interaction: the first level of the gain"),
            "gain_second": (("row",), "The level that is subtracted from it"),
            "feature_first": (("row",), "For a feature gain: the first feature"),
            "feature_second": (("row",), "The feature that is subtracted from it"),
        },
    ),
}
