"""The results of Choice Theory: fits, and audiovisual predictions and tests."""

from .declaration import Group

_MATRIX = ("subject", "condition")
_CELL = (*_MATRIX, "stimulus", "response")
_BY_OBJECTIVE = ("objective", *_MATRIX)

GROUPS = {
    "fits": Group(
        "The choice model's fit to each subject's matrix in each condition.",
        table="fits.csv",
        rows=_MATRIX,
        present="present",
        columns={
            "trials": "Trials, or stimulus phonemes from sentences. Empty for percentages.",
            "stimuli": "How many stimuli were fitted.",
            "percent_correct": "Correct responses, as a percentage of all trials.",
            "percent_outside": "Trials with no response or one that is no stimulus, in percent.",
            "bias_corrected": "Percent correct from the fitted similarities with equal biases.",
            "r_squared": "The squared correlation of fitted and obtained proportions.",
            "g_squared": "The likelihood-ratio statistic of the fit against the obtained counts.",
            "df": "Degrees of freedom of g_squared: (stimuli - 1)(stimuli - 2)/2.",
            "p_value": "Of g_squared, by chi-squared; small means misfit. Only for likelihood "
            "fits to independent trials with a fitted count of 1 or more in 80% of the cells.",
            "p_holm": "p_value after Holm's adjustment over the matrices.",
            "converged": "Whether the fit reached an optimum.",
            "status": "ok, or the reason for a missing value.",
        },
        arrays={
            "present": (_MATRIX, "Whether the subject has trials in the condition."),
            "misfit": (_MATRIX, "Whether p_holm is below .05."),
        },
    ),
    "similarities": Group(
        "Each cell of each fitted matrix.",
        table="similarities.csv",
        rows=_CELL,
        present="in_fit",
        columns={
            "count": "How often the stimulus drew the response.",
            "similarity": "The pair's similarity in Equation 1: symmetric, from 0 to 1.",
            "bias": "The response's bias in Equation 1. A matrix's largest is 1.",
            "fitted": "The fitted probability of the response, among responses that are stimuli.",
            "bias_corrected_matrix": "The same probability with every bias set to 1.",
        },
        arrays={"in_fit": (_CELL, "Whether the cell is part of the matrix that was fitted.")},
    ),
    "integration": Group(
        "Each subject with A, V and AV, under the label of the AV condition.",
        table="integration.csv",
        rows=_MATRIX,
        present="present",
        columns={
            "trials": "AV trials: the denominator of every score here. Empty for percentages.",
            "obtained": "Percent correct in AV.",
            "predicted": "Percent correct that Equation 2 predicts from A and V.",
            "bias_corrected": "Percent correct from the AV similarities with equal biases.",
            "shortfall": "predicted less bias_corrected, in percentage points.",
            "shortfall_low": "The lower end of the shortfall's 95% bootstrap interval.",
            "shortfall_high": "The upper end of that interval.",
            "expected_shortfall": "The mean shortfall of such a subject who follows Equation 2: "
            "what lapses and the fit's own bias produce.",
            "p_value": "One-sided, against Equation 2 with lapses; from the likelihood fits.",
            "p_holm": "p_value after Holm's adjustment over all rows.",
            "braida": "Percent correct that Braida's pre-labeling model predicts in 3 dimensions.",
            "braida_cautious": "The lower of braida and the prediction in 6 dimensions.",
            "braida_p_value": "One-sided, of the higher of obtained and bias_corrected against "
            "braida_cautious, allowing for lapses.",
            "braida_p_holm": "braida_p_value after Holm's adjustment over all rows.",
            "poor_integrator": "Whether p_holm and braida_p_holm are both below .05.",
            "massaro": "Percent correct that Massaro's predictive FLMP predicts.",
            "blamey": "Percent correct that the model of Blamey et al. predicts.",
            "lapse_rate": "The share of trials that the tests take to be random responses.",
            "detectable_shortfall": "The shortfall beyond expected_shortfall that p_value would "
            "detect about 80% of the time.",
            "status": "ok, or why the subject was not tested or the test has no power.",
        },
        arrays={
            "present": (_MATRIX, "Whether there is a prediction."),
            "tested": (_MATRIX, "Whether the resamples could show poor integration."),
            "powerless": (_MATRIX, "Whether the test would often miss even no gain at all."),
            "predicted_by_objective": (_BY_OBJECTIVE, "predicted, under each objective."),
            "bias_corrected_by_objective": (_BY_OBJECTIVE, "bias_corrected, under each objective."),
        },
    ),
    "integration_group": Group(
        "The mean over subjects in each AV condition.",
        table="integration_group.csv",
        rows=("condition",),
        present="subjects",
        columns={
            "subjects": "Subjects with a prediction.",
            "shortfall": "The mean shortfall from Equation 2, in percentage points.",
            "shortfall_low": "The lower end of its 95% interval, from resampling subjects.",
            "shortfall_high": "The upper end of that interval.",
            "expected_shortfall": "The mean shortfall if every subject followed Equation 2.",
            "p_value": "One-sided, against Equation 2 with lapses. Ideal observers fail this too.",
            "p_holm": "p_value after Holm's adjustment over the conditions.",
            "braida_shortfall": "The mean of braida_cautious less the higher of obtained and "
            "bias_corrected.",
            "braida_shortfall_low": "The lower end of its 95% interval.",
            "braida_shortfall_high": "The upper end of that interval.",
            "poor_integrators": "How many subjects are called poor integrators.",
        },
    ),
    "agreement": Group(
        "Each comparison of two audiovisual scores across subjects, under each objective.",
        table="agreement.csv",
        rows=("condition", "objective", "comparison"),
        present="subjects",
        columns={
            "subjects": "Subjects with both scores.",
            "r": "Pearson's correlation. Empty with fewer than three subjects or no variation.",
            "mean_difference": "The first score less the second, in percentage points.",
        },
    ),
}
