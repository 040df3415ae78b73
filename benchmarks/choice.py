"""Choice Theory: fits, the integration test, the simulators and the whole study."""

from misheard import datasets, engine

from .sources import shared


def simulated(n_subjects):
    """The paper's design, from hard to easy: 18 consonants, 40 trials each, in A, V and AV."""
    audio = [30 + 50 * k / n_subjects for k in range(n_subjects)]
    return engine.simulate_listeners(n_subjects, audio=audio, rng=0).counts


def real(name):
    path = shared(f"confusions/{name}")
    return datasets.read_confusions(sorted(path.iterdir()) if path.is_dir() else path)


DATA = {
    "900 simulated": lambda: simulated(300),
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


class Integration:
    params = [10]
    param_names = ["subjects"]
    timeout = 300

    def setup(self, subjects):
        self.counts = simulated(subjects)
        engine.analyze_confusions(self.counts[:1], n_resamples=1)

    def time_integration_test(self, subjects):
        engine.integration_test(self.counts, rng=0)

    def time_analyze_confusions(self, subjects):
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
    params = [100]
    param_names = ["subjects"]

    def time_simulate_listeners(self, subjects):
        engine.simulate_listeners(subjects, rng=0)

    def time_simulate_gaussian_observers(self, subjects):
        engine.simulate_gaussian_observers(subjects, rng=0)
