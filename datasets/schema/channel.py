"""The learned channel, and the confusions of a sentence study."""

from .declaration import Group

_SYMBOLS = ("stimulus_symbol", "response_symbol")

GROUPS = {
    "channel": Group(
        about="A subject in a condition, as the learned channel explains their responses",
        table="channel.csv",
        rows=("subject", "condition"),
        present="trials",
        columns={
            "trials": "Number of trials",
            "clear": "Share of the stimulus phonemes that came through unchanged",
            "blurred": "Share that were open to confusion, whether answered rightly or wrongly",
            "lost": "Share that got no answer",
            "guessed": "Share of the response phonemes that had no stimulus phoneme behind them",
        },
        arrays={
            "similarity": (_SYMBOLS, "The choice rule's similarities: symmetric, from 0 to 1"),
            "transitions": (
                ("place", "state", "next_state"),
                "The chance of each next state. A trial starts as lost, and ends by a move to lost",
            ),
            "unrelated": ((), "The share of responses that are wholly guessed, or blank"),
            "learned": (
                (),
                "False where the responses owe nothing to the stimuli: the parameters are then the "
                "starting ones, and nearly every response counts as a guess",
            ),
            "support": (
                ("preset",),
                "How much better the preset predicts the learned confusions than even costs do, "
                "as a log-likelihood. The attribute supported names the preset that this favours",
            ),
        },
    ),
    "confusions": Group(
        about="A stimulus phoneme and a response to it in a condition; - is no phoneme",
        table="confusions.csv",
        rows=("condition", "stimulus", "response"),
        present="count",
        columns={
            "count": "How often it occurred. The learned channel gives expected numbers",
            "proportion": "The count as a share of that stimulus phoneme's",
            "proportion_low": "The lower end of its 95% interval, over sentences and subjects",
            "proportion_high": "The upper end of that interval",
            "count_by_bias": "The count if the phoneme's substitutions followed response bias",
            "p_holm": "One-sided p-value for exceeding that, after Holm's adjustment for every "
            "possible substitution in every condition",
            "common": "Whether p_holm is below .05, so that the confusion may be claimed",
        },
        arrays={
            "common_overall": (
                ("stimulus", "response"),
                "The same verdict with all the conditions pooled, as a family of its own",
            )
        },
    ),
}
