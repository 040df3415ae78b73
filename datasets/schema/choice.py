"""The results of Choice Theory: fits, and audiovisual predictions and tests."""

from .declaration import Group

_MATRIX = ("subject", "condition")
_CELL = (*_MATRIX, "stimulus", "response")
_BY_OBJECTIVE = ("objective", *_MATRIX)
_MEAN_EFFICIENCY = {
    "efficiency": "The mean efficiency.",
    "efficiency_low": "The lower end of its 95% interval, from resampling subjects.",
    "efficiency_high": "The upper end of that interval.",
    "ideal_efficiency": "The mean efficiency of ideal Gaussian observers with these senses.",
}
_PREDICTED_CELL = ("subject", "prediction", "stimulus", "response")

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
            "percent_outside": "Percent of trials whose response is blank or not a stimulus.",
            "bias_corrected": "Percent correct from the fitted similarities with equal biases. "
            "Empty, or chance, where the counts cannot determine it; status says why.",
            "r_squared": "The squared correlation of fitted and obtained proportions.",
            "g_squared": "The likelihood-ratio statistic of the fit against the obtained counts.",
            "df": "Degrees of freedom of g_squared: (stimuli - 1)(stimuli - 2)/2.",
            "p_value": "The test of fit by G²; a small value means misfit. It comes from "
            "chi-squared, or from resampling in a sparse table. Only for independent trials.",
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
            "efficiency": "The power e in similarity_AV = (similarity_A × similarity_V)^e, from 0 "
            "to 2; 1 is Equation 2. With resamples, it allows for sparse counts and lapses.",
            "efficiency_low": "The lower end of its 95% bootstrap interval.",
            "efficiency_high": "The upper end of that interval; 2 means 2 or more.",
            "ideal_efficiency": "The efficiency of an ideal Gaussian observer with the subject's "
            "hearing, sight and lapses, from braida_cautious.",
            "obtained": "Percent correct in AV.",
            "predicted": "Percent correct that Equation 2 predicts from A and V.",
            "bias_corrected": "Percent correct from the AV similarities with equal biases.",
            "shortfall": "predicted minus bias_corrected, in percentage points.",
            "shortfall_low": "The lower end of the shortfall's 95% bootstrap interval.",
            "shortfall_high": "The upper end of that interval.",
            "expected_shortfall": "The mean shortfall of such a subject who follows Equation 2: "
            "what lapses and the fit's own bias produce.",
            "p_value": "One-sided p-value for an efficiency below Equation 2's, which is 1.",
            "p_holm": "p_value after Holm's adjustment over all rows.",
            "braida": "Percent correct that Braida's pre-labeling model predicts in 3 dimensions.",
            "braida_cautious": "The lower of braida and the prediction in 6 dimensions.",
            "braida_p_value": "One-sided p-value for an efficiency below ideal_efficiency.",
            "braida_p_holm": "braida_p_value after Holm's adjustment over all rows.",
            "peer_p_value": "One-sided p-value for an efficiency below that of the rest of the "
            "group (Crawford and Howell), leaving out any with braida_p_holm below .05.",
            "peer_p_holm": "peer_p_value after Holm's adjustment over all rows.",
            "poor_integrator": "Whether braida_p_value is below .05, and so is braida_p_holm or "
            "peer_p_holm.",
            "massaro": "Percent correct that Massaro's predictive FLMP predicts.",
            "probability_summation": "Percent correct if an error needs both senses to be wrong.",
            "blamey": "The same as probability_summation. It is not worked out by feature.",
            "lapse_rate": "The share of trials that the tests take to be random responses.",
            "detectable_shortfall": "The shortfall beyond expected_shortfall that p_value would "
            "detect about 80% of the time.",
            "status": "ok, or why a value is missing or the test has no power.",
        },
        arrays={
            "present": (_MATRIX, "Whether there is a prediction."),
            "tested": (_MATRIX, "Whether the subject was tested for poor integration."),
            "powerless": (_MATRIX, "Whether the test would often miss a total lack of gain."),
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
            **_MEAN_EFFICIENCY,
            "shortfall": "The mean shortfall from Equation 2, in percentage points.",
            "shortfall_low": "The lower end of its 95% interval, from resampling subjects.",
            "shortfall_high": "The upper end of that interval.",
            "expected_shortfall": "The mean shortfall if every subject followed Equation 2.",
            "p_value": "One-sided p-value for a mean efficiency below 1, as ideal observers have.",
            "p_holm": "p_value after Holm's adjustment over the conditions.",
            "braida_shortfall": "The mean of braida_cautious minus the higher of obtained and "
            "bias_corrected.",
            "braida_shortfall_low": "The lower end of its 95% interval.",
            "braida_shortfall_high": "The upper end of that interval.",
            "poor_integrators": "How many subjects are called poor integrators.",
        },
    ),
    "efficiency_by_group": Group(
        "Each group of subjects in each AV condition.",
        table="efficiency_by_group.csv",
        rows=("condition", "subject_group"),
        present="subjects",
        columns={
            "subjects": "Subjects with an efficiency.",
            **_MEAN_EFFICIENCY,
            "poor_integrators": "How many subjects are called poor integrators.",
        },
    ),
    "predicted_confusions": Group(
        "Each cell of the AV matrix that is predicted from a subject's A and V. prediction names "
        "those two conditions.",
        table="predicted_confusions.csv",
        rows=_PREDICTED_CELL,
        present="present",
        columns={
            "condition": "The AV condition that was obtained, if there is one.",
            "predicted": "The probability of the response by Equations 2 and 1, with equal biases.",
            "obtained": "Its obtained share in AV, among responses that are stimuli.",
            "bias_corrected": "Its probability from the AV similarities with equal biases.",
            "count": "How often the stimulus drew the response in AV.",
        },
        arrays={"present": (_PREDICTED_CELL, "Whether the cell has a prediction.")},
    ),
    "agreement": Group(
        "Each comparison of two audiovisual scores across subjects, under each objective.",
        table="agreement.csv",
        rows=("condition", "objective", "comparison"),
        present="subjects",
        columns={
            "subjects": "Subjects with both scores.",
            "r": "Pearson's correlation. Empty with fewer than three subjects or no variation.",
            "mean_difference": "The first score minus the second, in percentage points.",
        },
    ),
}
