"""How often the integration test errs, how often it finds poor integrators, and the fits' errors.

python -m tests.verification.integration [calibration] [verdicts] [power] [errors]

Every subject is simulated, with 18 consonants and 40 trials of each in each condition.
"""

import sys

import numpy as np
import pandas as pd

from misheard import engine

# Percent correct in A and in V.
TASKS = {"hard": (30, 25), "easy": (80, 50)}
LISTENERS, OBSERVERS = engine.simulate_listeners, engine.simulate_gaussian_observers


def studies(simulate, task, n_studies, n_subjects, n_resamples, **options):
    """The simulated truth and the test's result, for one study after another."""
    audio, visual = TASKS[task]
    for seed in range(n_studies):
        truth = simulate(n_subjects, audio=audio, visual=visual, rng=seed, **options)
        yield truth, engine.integration_test(truth.counts, n_resamples=n_resamples, rng=seed)


def true_shortfall(truth):
    audio, visual, both = (truth.similarity.sel(condition=name) for name in ("A", "V", "AV"))
    return unbiased_score(audio * visual) - unbiased_score(both)


def unbiased_score(similarity):
    return 100 * (1 / similarity.sum("response")).mean("stimulus")


def percent(flags):
    return round(100 * float(np.mean(flags)), 1)


def calibration(n_studies=30):
    """Listeners who follow Equation 2, in studies of 29."""
    for task in TASKS:
        for lapse_rate, share in (0, 1), (0.03, 0.5):
            # With 59 resamples, p <= .05 is an exact 5% test of the bootstrap's null.
            runs = studies(LISTENERS, task, int(share * n_studies), 29, 59, lapse_rate=lapse_rate)
            tests = [test for _, test in runs]
            yield {
                "task": task,
                "lapses": f"{lapse_rate:.0%}",
                "studies": len(tests),
                "AV % correct": round(np.mean([test.obtained for test in tests]), 1),
                "subjects with p < .05, %": percent([test.p_value <= 0.05 for test in tests]),
                "groups with p < .05, %": percent([test.group_p_value <= 0.05 for test in tests]),
            }


def verdicts(n_studies=25, n_subjects=5):
    """Subjects who integrate well. Holm's adjustment allows a poor integrator in 5% of studies."""
    kinds = {
        "ideal Gaussian": (OBSERVERS, 0),
        "ideal Gaussian, 3% lapses": (OBSERVERS, 0.03),
        "Equation 2, 3% lapses": (LISTENERS, 0.03),
    }
    for name, (simulate, lapse_rate) in kinds.items():
        for task in TASKS:
            runs = studies(simulate, task, n_studies, n_subjects, 219, lapse_rate=lapse_rate)
            tests = [test for _, test in runs]
            wrong = sum(test.poor_integrator.values.any() for test in tests)
            yield {
                "subjects": name,
                "task": task,
                "p < .05, %": percent([test.p_value < 0.05 for test in tests]),
                "Braida's p < .05, %": percent([test.braida_p_value < 0.05 for test in tests]),
                "studies with a poor integrator": f"{wrong} of {n_studies}",
            }


def power(n_subjects=30):
    """Poorer integrators. `poor` is the verdict on one such subject among 29 good ones."""
    for task in TASKS:
        for efficiency in 0.8, 0.6, 0.4:
            [(truth, test)] = studies(LISTENERS, task, 1, n_subjects, 599, efficiency=efficiency)
            shortfall = true_shortfall(truth)
            covered = (test.shortfall_low <= shortfall) & (shortfall <= test.shortfall_high)
            yield {
                "task": task,
                "efficiency": efficiency,
                "true shortfall": round(float(shortfall.mean()), 1),
                "p < .05, %": percent(test.p_value < 0.05),
                "poor, %": percent(np.maximum(test.p_value, test.braida_p_value) < 0.05 / 29),
                "interval covers, %": percent(covered),
            }


def errors(n_subjects=60):
    """Errors of the predicted AV percent correct, in points: the mean, and the root mean square."""
    for task, (audio, visual) in TASKS.items():
        row = {"task": task}
        listeners = LISTENERS(n_subjects, audio=audio, visual=visual, rng=0)
        truth = unbiased_score(listeners.similarity.sel(condition="AV"))
        for objective in "likelihood", "correlation":
            alpha = engine.fit_choice(listeners.counts, objective=objective).similarity
            predicted = unbiased_score(alpha.sel(condition="A") * alpha.sel(condition="V"))
            row[objective] = summarised(predicted - truth)
        observers = OBSERVERS(n_subjects, audio=audio, visual=visual, rng=0)
        truth = 100 * np.einsum("sii->si", observers.probability.sel(condition="AV")).mean(axis=1)
        braida = engine.integration_test(observers.counts, n_resamples=0).braida
        yield row | {"Braida, for Gaussian observers": summarised(braida - truth)}


def summarised(error):
    return f"{float(error.mean()):+.1f}; {float((error**2).mean()) ** 0.5:.1f}"


if __name__ == "__main__":
    tables = {table.__name__: table for table in (calibration, verdicts, power, errors)}
    for name in sys.argv[1:] or tables:
        print(
            tables[name].__doc__,
            pd.DataFrame(tables[name]()).to_string(index=False),
            sep="\n",
            flush=True,
        )
