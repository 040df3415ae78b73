"""The findings, each figure, and the whole report."""

from matplotlib.figure import Figure

from misheard import datasets, engine, report

from .sources import shared
from .studies import phonemic_trials

AUDIOVISUAL = ("plot_efficiency", "plot_predicted_confusions", "plot_prediction", "plot_shortfalls")


def real_study():
    trials = datasets.read_trials(shared("sentences/shan2022.csv"), condition=["condition", "snr"])
    return engine.analyze_sentences(trials, n_resamples=99, rng=0)


class Page:
    params = ["shan2022", 12_291, 100_000]
    timeout = 600

    def setup(self, size):
        if size == "shan2022":
            self.study = real_study()
        else:
            trials = datasets.read_trials(phonemic_trials(size), phonemic="dectalk")
            self.study = engine.analyze_sentences(trials, n_resamples=99, rng=0)

    def time_findings(self, size):
        report.findings(self.study)

    def time_render(self, size):
        report.render(self.study)

    def peakmem_render(self, size):
        report.render(self.study)


class Figures:
    params = [name for name in report.__all__ if name.startswith("plot_")]
    timeout = 600

    def setup(self, name):
        if name in AUDIOVISUAL:
            counts = engine.simulate_listeners(29, rng=0).counts
            self.study = engine.analyze_confusions(counts, n_resamples=99, rng=0)
        else:
            self.study = real_study()

    def time_plot(self, name):
        figure = Figure()
        getattr(report, name)(self.study, ax=figure.add_subplot())
        figure.draw_without_rendering()
