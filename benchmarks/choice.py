"""Choice Theory: fits, the integration test, the simulators and the whole study."""

from misheard import datasets, engine

from .peers.scipy_choice import correlation_by_scipy
from .sources import shared


def simulated(n_subjects):
    """The paper's design, from hard to easy: 18 consonants, 40 trials each, in A, V and AV."""
    audio = [30 + 50 * k / n_subjects for k in range(n_subjects)]
    return engine.simulate_listeners(n_subjects, audio=audio, rng=0).counts


def real(name):
    path = shared(f"confusions/{name}")
    return datasets.read_confusions(sorted(path.iterdir()) if path.is_dir() else path)


DATA = {
    "3 simulated": lambda: simulated(1),
    "900 simulated": lambda: simulated(300),
    "Miller & Nicely": lambda: real("miller_nicely1955"),
    "UIUC": lambda: real("uiuc_listeners.csv"),
}


class Fit:
    params = (list(DATA), ["likelihood", "correlation"])
    param_names = ["matrices", "objective"]

    def setup(self, matrices, objective):
        self.counts = DATA[matrices]()
        engine.fit_choice(self.counts, objective=objective)

    def time_fit_choice(self, matrices, objective):
        engine.fit_choice(self.counts, objective=objective)

    def peakmem_fit_choice(self, matrices, objective):
        engine.fit_choice(self.counts, objective=objective)


class FitAgainstScipy:
    """The same 87 matrices, 18 x 18, by each objective and by SciPy's correlation fit."""

    params = ["likelihood", "correlation", "scipy"]
    param_names = ["fit"]
    timeout = 300

    def setup(self, fit):
        self.counts = simulated(29)
        engine.fit_choice(self.counts[0], objective="correlation")

    def time_batch(self, fit):
        if fit == "scipy":
            for matrix in self.counts.values.reshape(-1, 18, 18):
                correlation_by_scipy(matrix)
        else:
            engine.fit_choice(self.counts, objective=fit)


class Integration:
    params = [1, 29]
    param_names = ["subjects"]
    timeout = 300

    def setup(self, subjects):
        self.counts = simulated(subjects)
        engine.analyze_confusions(self.counts[:1], n_resamples=1)

    def time_integration_test(self, subjects):
        engine.integration_test(self.counts, rng=0)

    def time_predictions_alone(self, subjects):
        engine.integration_test(self.counts, n_resamples=0)

    def time_analyze_confusions(self, subjects):
        engine.analyze_confusions(self.counts, rng=0)

    def peakmem_analyze_confusions(self, subjects):
        engine.analyze_confusions(self.counts, rng=0)


class ManyLabels:
    timeout = 300

    def setup(self):
        self.counts = engine.simulate_listeners(1, stimuli=200, rng=0).counts
        engine.analyze_confusions(simulated(1), n_resamples=1)

    def time_analyze_confusions(self):
        engine.analyze_confusions(self.counts, rng=0)


class RealStudy:
    def setup(self):
        self.counts = DATA["UIUC"]()
        engine.analyze_confusions(self.counts[:2], n_resamples=1)

    def time_analyze_confusions(self):
        engine.analyze_confusions(self.counts, rng=0)


class Simulate:
    params = [1, 100]
    param_names = ["subjects"]

    def time_simulate_listeners(self, subjects):
        engine.simulate_listeners(subjects, rng=0)

    def time_simulate_gaussian_observers(self, subjects):
        engine.simulate_gaussian_observers(subjects, rng=0)
