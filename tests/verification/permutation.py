"""Are the permutation tests calibrated, and is the count-matched uncertainty needed?"""

import numpy as np
import pandas as pd

from misheard import datasets, engine, lexicon


def study(rng, respond, n_subjects=20, n_stimuli=20):
    """Every simulated subject answers every stimulus, with ``respond(stimulus, subject)``."""
    stimuli = [
        "".join(rng.choice(list(lexicon.SYMBOLS), n)) for n in rng.integers(8, 35, n_stimuli)
    ]
    rows = [(k, said, respond(said, k)) for k in range(n_subjects) for said in stimuli]
    table = pd.DataFrame(rows, columns=["subject", "stimulus", "response"])
    return datasets.read_trials(table, phonemic="dectalk")


def unrelated(rng):
    """Responses that owe nothing to the stimulus, from subjects who type more or less."""
    return lambda said, subject: "".join(rng.choice(lexicon.SYMBOLS, rng.poisson(4 + subject)))


def uniform_errors(rng, rate):
    """Each phoneme is replaced at that rate by any phoneme at all."""
    return lambda said, _: "".join(
        rng.choice(lexicon.SYMBOLS) if rng.random() < rate else phoneme for phoneme in said
    )


def rejection_rates(make_responder, n_studies, seed=0):
    """The percentage of p-values below .05, for each statistic and for single subjects."""
    rng, p_values = np.random.default_rng(seed), []
    for _ in range(n_studies):
        test = engine.permutation_test(study(rng, make_responder(rng)), n_resamples=400, rng=rng)
        p_values.append([*(test.p_value.values < 0.05), (test.cell_p_value < 0.05).mean()])
    names = [*test.statistic.values, "each subject"]
    return pd.Series(100 * np.mean(p_values, axis=0), names)


if __name__ == "__main__":
    rates = {"unrelated responses": rejection_rates(unrelated, 1000)}
    for rate in (0.1, 0.4):
        planted = rejection_rates(lambda rng, rate=rate: uniform_errors(rng, rate), 200)
        rates[f"{rate:.0%} uniform errors"] = planted
    print("Percent of p-values below .05")
    print(pd.DataFrame(rates).T.round(1).to_string())
