"""How well efficiency is recovered, how often verdicts and tests err, and the fits' errors.

python -m tests.verification.integration [recovery] [false_alarms] [power] [fit] [errors]

Every subject is simulated, with 18 consonants and 40 trials of each in each condition.
"""

import sys

import numpy as np
import pandas as pd

from misheard import engine
from misheard.engine.choice.goodness_of_fit import fit_p_values

# Percent correct in A and in V.
TASKS = {"hard": {"audio": 30, "visual": 25}, "easy": {"audio": 80, "visual": 50}}
LISTENERS, OBSERVERS = engine.simulate_listeners, engine.simulate_gaussian_observers


def assess(truth, seed=0):
    # With 99 resamples, p <= .05 is an exact 5% test of the bootstrap's null.
    return engine.integration_test(truth.counts, n_resamples=99, rng=seed)


def ignoring_the_face(truth, subjects, seed=0):
    """The same study, but these subjects answer in AV as they would in A."""
    trials = int(truth.counts[0, 0, 0].sum())
    heard = truth.probability.values[subjects, 0]
    truth.counts[subjects, 2] = np.random.default_rng(seed).multinomial(trials, heard)
    return truth


def unbiased_score(similarity):
    return 100 * (1 / similarity.sum("response")).mean("stimulus")


def percent(flags):
    return round(100 * float(np.mean(flags)), 1)


def recovery(n_subjects=150, kinds=((1, 0), (1, 0.03), (0.8, 0), (0.6, 0))):
    """Listeners with a planted efficiency."""
    for task, scores in TASKS.items():
        for seed, (planted, lapses) in enumerate(kinds):
            truth = LISTENERS(n_subjects, efficiency=planted, lapse_rate=lapses, rng=seed, **scores)
            test = assess(truth)
            yield {
                "task": task,
                "planted": planted,
                "lapses": f"{lapses:.0%}",
                "mean": round(float(test.efficiency.mean()), 3),
                "sd": round(float(test.efficiency.std()), 3),
                "interval covers, %": percent(
                    (test.efficiency_low <= planted) & (planted <= test.efficiency_high)
                ),
                "p_value <= .05, %": percent(test.p_value <= 0.05),
            }


def false_alarms(n_studies=3, n_subjects=48):
    """Studies in which everybody integrates well."""
    for name, simulate in {"ideal Gaussian": OBSERVERS, "Equation 2": LISTENERS}.items():
        for lapses in 0, 0.03:
            for task, scores in TASKS.items():
                tests = [
                    assess(simulate(n_subjects, lapse_rate=lapses, rng=seed, **scores), seed)
                    for seed in range(n_studies)
                ]
                wrong = sum(test.poor_integrator.values.any() for test in tests)
                yield {
                    "subjects": name,
                    "lapses": f"{lapses:.0%}",
                    "task": task,
                    "efficiency": round(np.mean([test.group_efficiency for test in tests]), 2),
                    "ideal": round(np.mean([test.group_ideal_efficiency for test in tests]), 2),
                    "Braida's p < .05, %": percent([test.braida_p_value < 0.05 for test in tests]),
                    "peers' p < .05, %": percent([test.peer_p_value < 0.05 for test in tests]),
                    "studies with a poor integrator": f"{wrong} of {n_studies}",
                }


def power(n_studies=3, n_subjects=48):
    """Percent called poor, in studies whose other subjects follow Equation 2."""
    for task, scores in TASKS.items():
        for n_poor in 8, n_subjects:
            poor, runs = np.arange(n_subjects) < n_poor, range(n_studies if n_poor == 8 else 1)
            found = {"AV = A": [], "efficiency 0.6": []}
            for seed in runs:
                blind = ignoring_the_face(LISTENERS(n_subjects, rng=seed, **scores), poor, seed)
                weak = LISTENERS(n_subjects, efficiency=1 - 0.4 * poor, rng=seed, **scores)
                for verdicts, truth in zip(found.values(), (blind, weak), strict=True):
                    verdicts.append(assess(truth, seed).poor_integrator[poor])
            yield {"task": task, "poor": n_poor} | {k: percent(v) for k, v in found.items()}


def fit(n_subjects=500):
    """Percent of matrices whose G² has p < .05: as simulated, and with a loop of confusions."""
    for task, scores in TASKS.items():
        truth = LISTENERS(n_subjects, rng=0, **scores)
        # A tenth of each stimulus's trials go to the next response, which no bias can imitate.
        looped = 0.9 * truth.probability.values + 0.1 * np.roll(np.eye(18), 1, axis=1)
        wrong = truth.counts.copy(data=np.random.default_rng(0).multinomial(40, looped))[:50]
        for name, counts in {"right": truth.counts, "wrong": wrong}.items():
            small = fit_p_values(counts, 1.0, True, 0, None) < 0.05
            each = dict(zip(("A", "V", "AV"), map(percent, small.T), strict=True))
            yield {"task": task, "model": name, **each, "all": percent(small)}


def errors(n_subjects=60):
    """Errors of the predicted AV percent correct, in points: the mean, and the root mean square."""
    for task, scores in TASKS.items():
        row = {"task": task}
        listeners = LISTENERS(n_subjects, rng=0, **scores)
        truth = unbiased_score(listeners.similarity.sel(condition="AV"))
        for objective in "likelihood", "correlation":
            alpha = engine.fit_choice(listeners.counts, objective=objective).similarity
            predicted = unbiased_score(alpha.sel(condition="A") * alpha.sel(condition="V"))
            row[objective] = summarised(predicted - truth)
        observers = OBSERVERS(n_subjects, rng=0, **scores)
        truth = 100 * np.einsum("sii->si", observers.probability.sel(condition="AV")).mean(axis=1)
        braida = engine.integration_test(observers.counts, n_resamples=0).braida
        yield row | {"Braida, for Gaussian observers": summarised(braida - truth)}


def summarised(error):
    return f"{float(error.mean()):+.1f}; {float((error**2).mean()) ** 0.5:.1f}"


if __name__ == "__main__":
    tables = {table.__name__: table for table in (recovery, false_alarms, power, fit, errors)}
    for name in sys.argv[1:] or tables:
        print(
            tables[name].__doc__,
            pd.DataFrame(tables[name]()).to_string(index=False),
            sep="\n",
            flush=True,
        )
