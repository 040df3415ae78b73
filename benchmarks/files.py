"""Reading users' files, the store, and writing results."""

import tempfile
from collections import deque
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from misheard import datasets, lexicon

from .sources import shared

ROWS = [100_000]


def simulated_trials(rows):
    """100 sentences in DECtalk, and a different response on each row. 200 rows to a subject."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(word) for word in rng.choice(lexicon.SYMBOLS, (2_000, 3))], object)

    def sentences(count, length):
        return np.array([" ".join(row) for row in rng.choice(words, (count, length))], object)

    trial = np.arange(rows)
    return pd.DataFrame(
        {
            "subject": [f"S{number}" for number in trial // 200],
            "snr": np.array([-6, 0])[trial // 100 % 2],
            "stimulus": sentences(100, 7)[trial % 100],
            "response": sentences(rows, 5),
            "seconds": rng.gamma(4, 1, rows).round(2),
        }
    )


def simulated_study(rows):
    """A study's bulk: its trials, and sparse counts for each subject and condition."""
    trials = datasets.read_trials(simulated_trials(rows), condition="snr", phonemic="dectalk")
    design = datasets.design_of(trials)
    labels = [*lexicon.SYMBOLS, "-"]
    shape = (*design.shape, len(labels), len(labels))
    counts = xr.DataArray(
        np.random.default_rng(0).poisson(0.3, shape),
        design.coords | {"stimulus": labels, "response": labels},
        ("subject", "condition", "stimulus", "response"),
    )
    return counts, {"trials": trials}


class InAFolder:
    timeout = 300

    def make_folder(self):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)

    def teardown(self, *_):
        self.scratch.cleanup()


class ReadSimulated(InAFolder):
    params, param_names = ROWS, ["rows"]

    def setup(self, rows):
        self.make_folder()
        trials = simulated_trials(rows)
        trials.to_csv(self.folder / "trials.csv", index=False)
        trials["response"].to_csv(self.folder / "corpus.txt", index=False, header=False)
        syllables = {part: trials[part].str[0] for part in ["stimulus", "response"]}
        trials.assign(**syllables).to_csv(self.folder / "syllables.csv", index=False)

    def time_read_table(self, rows):
        datasets.read_table(self.folder / "trials.csv")

    def time_read_trials(self, rows):
        datasets.read_trials(self.folder / "trials.csv", condition="snr", phonemic="dectalk")

    def time_read_confusions(self, rows):
        datasets.read_confusions(self.folder / "syllables.csv", condition="snr")

    def time_read_lines(self, rows):
        deque(datasets.read_lines(self.folder / "corpus.txt"), maxlen=0)

    peakmem_read_trials = time_read_trials


class ReadExport(InAFolder):
    """A jsPsych log of 20,000 trials, each a sound and then a survey, with a key."""

    def setup(self):
        self.make_folder()
        trials = simulated_trials(20_000)
        codes, sentences = pd.factorize(trials["stimulus"])
        self.key = pd.DataFrame({"id": [f"s{i}" for i in range(100)], "sentence": sentences})
        sounds = trials.assign(
            trial_type="audio-keyboard-response",
            stimulus=[f"audio/s{i}.mp3" for i in codes],
            response="null",
        )
        answers = '{"Q0":"' + trials["response"] + '"}'
        surveys = trials.assign(trial_type="survey-text", stimulus="", response=answers)
        pd.concat([sounds, surveys]).sort_index(kind="stable").to_csv(
            self.folder / "log.csv", index=False
        )

    def time_read_trials(self):
        datasets.read_trials(
            self.folder / "log.csv",
            key=self.key,
            where="trial_type=survey-text",
            phonemic="dectalk",
        )


class ReadReal:
    def setup(self):
        self.sentences, self.confusions = shared("sentences"), shared("confusions")

    def time_csv(self):
        datasets.read_table(self.sentences / "crowdspeech.csv")

    def time_json(self):
        datasets.read_table(self.sentences / "CPC1.test.json")

    def time_workbooks(self):
        datasets.read_trials(sorted(self.sentences.glob("shan2022_workbooks/*.xlsx")))

    def time_tidy_counts(self):
        datasets.read_confusions(self.confusions / "uiuc_listeners.csv")

    def time_matrices(self):
        datasets.read_confusions(sorted(self.confusions.glob("miller_nicely1955/*.tsv")))


class StoreSimulated(InAFolder):
    params, param_names = ROWS, ["rows"]

    def setup(self, rows):
        self.make_folder()
        self.counts, self.groups = simulated_study(rows)
        self.study = self.time_build_study(rows)
        self.table = datasets.table(self.study, "trials")
        datasets.save_study(self.study, self.folder / "stored.nc")

    def time_build_study(self, rows):
        return datasets.build_study(
            self.counts, self.groups, analysis="sentences", options={}, notes=[]
        )

    def time_design_of(self, rows):
        datasets.design_of(self.groups["trials"])

    def time_save_study(self, rows):
        datasets.save_study(self.study, self.folder / "saved.nc")

    def time_open_study(self, rows):
        datasets.open_study(self.folder / "stored.nc")

    def time_table(self, rows):
        datasets.table(self.study, "trials")

    def time_write_file(self, rows):
        datasets.write_file(self.folder / "table.csv", self.table)

    def time_write_results(self, rows):
        datasets.check_output(self.folder / "out")
        datasets.write_results(self.study, self.folder / "out")

    peakmem_write_results = time_write_results
