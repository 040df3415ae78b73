"""``misheard costs`` and ``misheard visemes`` on typed words and sentences."""

import pandas as pd
import pytest

from misheard import datasets, engine

LIPREADING = datasets.example_path("lipreading")


def groups(path):
    visemes = pd.read_csv(path, keep_default_na=False).groupby("viseme")["stimulus"]
    return [set(members) for _, members in visemes]


def test_sentences_give_the_costs_that_their_study_gives(misheard, tmp_path):
    study = engine.analyze_sentences(datasets.read_trials(LIPREADING), n_resamples=0, rng=0)
    datasets.save_study(study, tmp_path / "study.nc")
    assert "learned channel" in misheard("costs", LIPREADING, "-o", tmp_path / "a.csv").stdout
    misheard("costs", tmp_path / "study.nc", "-o", tmp_path / "b.csv")
    a, b = (engine.load_costs(tmp_path / name) for name in ("a.csv", "b.csv"))
    assert (a.substitution == b.substitution).all()
    p, m, k = map(a.symbols.index, "pmk")
    assert a.substitution[p, m] < a.substitution[p, k]


def test_real_lipread_words_give_the_classic_visemes(misheard, shared, tmp_path):
    misheard("visemes", shared / "sentences/mafi.csv", "-o", tmp_path / "v.csv")
    found = groups(tmp_path / "v.csv")
    homes = [[k for k, group in enumerate(found) if set(v) <= group] for v in ("pbm", "fv", "SCJ")]
    assert len({home for (home,) in homes}) == 3


@pytest.mark.parametrize(("flags", "member"), [([], "bat"), (["--typed"], "b")])
def test_words_from_a_list_are_labels_unless_called_typed(misheard, tmp_path, flags, member):
    rows = {"stimulus": ["bat", "pat", "shoe"] * 20, "response": ["pat", "pat", "shoe"] * 20}
    pd.DataFrame(rows).to_csv(tmp_path / "words.csv", index=False)
    misheard("visemes", tmp_path / "words.csv", *flags, "-o", tmp_path / "v.csv")
    assert any(member in group and len(group) == 2 for group in groups(tmp_path / "v.csv"))


def test_responses_that_owe_nothing_to_the_stimuli_are_refused(misheard, tmp_path):
    said = datasets.example_path("sentences").read_text("utf-8").splitlines()
    rows = pd.DataFrame({"stimulus": said[:25], "response": said[-25:]})
    rows.to_csv(tmp_path / "null.csv", index=False)
    assert "no closer" in misheard("visemes", tmp_path / "null.csv", fails=True).stderr
