"""The report's page and figures."""

import re
from xml.etree import ElementTree

import pytest

from misheard import datasets, engine, report
from misheard.cli.summaries.sentences import print_summary
from tests.real_data import ROOT
from tests.report.conftest import CONDITIONS, study_of


def test_labels_stay_text_in_figures(files):
    texts = set(ElementTree.fromstring(files["figures/scores.svg"]).itertext())
    assert set(CONDITIONS) <= texts


def test_the_stored_study_gives_the_same_page(study, files, misheard, tmp_path):
    datasets.save_study(study, tmp_path / "study.nc")
    assert str(tmp_path / "report.html") in misheard("report", tmp_path / "study.nc").stdout
    assert (tmp_path / "report.html").read_bytes() == files["report.html"].encode()


def test_one_trial_says_what_is_missing():
    page = report.render(study_of({"stimulus": ["a cat"], "response": ["a bat"]}))["report.html"]
    assert "no random pairs" in page
    assert "Not drawn: permutation distributions" in page


def test_as_published_without_shuffles_leads_with_the_raw_measure_and_claims_nothing():
    rows = {"stimulus": ["pat", "sing"] * 4, "response": ["bat", "thing"] * 4}
    study = study_of(rows, n_resamples=0, as_published=True)
    found = report.findings(study)
    assert found[-2].startswith("By the measure of Bernstein")
    assert "Holm p" not in " ".join(found)
    assert "Not drawn: permutation distributions" in report.render(study)["report.html"]


def with_contrasts(study, **values):
    changed = study.copy(deep=True)
    for name, value in values.items():
        changed["contrasts"][name].values[:] = value
    return " ".join(report.findings(changed))


def test_the_report_repeats_the_engines_findings(study):
    assert "More information" in with_contrasts(study, p_holm=0.9, difference=0.2, finding=True)
    denied = with_contrasts(study, p_holm=0.001, difference=0.2, finding=False)
    assert "More information" not in denied and "gained ground" not in denied


def text_of(page, start, end):
    return " ".join(re.sub("<[^>]*>", "", page[page.index(start) : page.index(end)]).split())


def test_the_main_result_comes_first_with_its_figures(training):
    page = report.render(training)["report.html"]
    trials = datasets.table(training, "trials")
    by_subject = trials.groupby(["group", "subject", "session"])[
        ["phonemes", "phonemes_correct"]
    ].sum()
    percent = (100 * by_subject["phonemes_correct"] / by_subject["phonemes"]).unstack()
    gain = (percent["after"] - percent["before"]).groupby("group").mean()
    first = text_of(page, "<header>", "<figure")
    assert "32 subjects · 60 stimuli · 1,920 trials" in first
    assert f"{gain['trained']:+.1f} points for “trained” and {gain['control']:+.1f}" in first
    assert not re.search("entropy|uncertainty|chance", first)
    assert page.index("What was confused") < page.index("The responses are above chance")


def test_responses_at_chance_are_named_beside_the_main_result():
    rows = {"stimulus": ["a cat", "the dog", "she sings"] * 4, "response": ["no idea"] * 12}
    assert report.findings(study_of(rows))[1].startswith("The responses are not shown to be above")


def test_the_methods_describe_this_run_and_name_no_folder(tmp_path):
    folder = tmp_path / "My data"
    folder.mkdir()
    rows = "A title\nstimulus,response,phase\n" + "pat my dog,bat my dog,test\nsing,thing,test\n"
    (folder / "pilot.csv").write_text(rows + "warm up,warm,practice\n")
    trials = datasets.read_trials(folder / "pilot.csv", where="phase=test", non_rhotic=True)
    study = engine.analyze_sentences(trials, costs="flat", primary="words", rules=["plural"], rng=7)
    assert str(folder) in " ".join(datasets.provenance(study)["notes"])
    page = report.render(study)["report.html"]
    assert "<h1>pilot</h1>" in page and "pilot.csv" in page
    assert "My data" not in page and str(tmp_path) not in page
    methods = text_of(page, '<div id="methods-text"', "<footer>")
    facts = "2 trials|1 row of the input was left out|seed 7|non-rhotic|“flat”|rule plural|of words"
    assert [fact for fact in facts.split("|") if fact not in methods] == []
    assert "Clark" not in methods and "g2p" not in methods


@pytest.mark.parametrize("name", ["version_1", "version_1_sentences", "version_1_confusions"])
def test_a_study_from_the_first_release_is_described_by_its_own_methods(name):
    page = report.render(datasets.open_study(ROOT / "tests" / "data" / f"{name}.nc"))["report.html"]
    methods = text_of(page, '<div id="methods-text"', "<footer>")
    assert "permutation tests over subjects" in methods
    assert not re.search("Markov|Satterthwaite|efficiency|pooled|only the wrong words", methods)
    assert "/tmp/" not in page


def test_the_summary_fits_a_screen_and_opens_as_the_page_does(training, capsys):
    print_summary(training)
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) <= 28
    assert " ".join(printed.split("\n\n")[1].split()) == report.findings(training)[0]


def test_blank_responses_alone_leave_no_missing_number_in_the_page():
    page = report.render(study_of({"stimulus": ["a cat", "the dog"], "response": ""}))[
        "report.html"
    ]
    assert "Subjects got 0.0% of phonemes" in page
    assert not re.search(r"\bnan\b", page, re.IGNORECASE)


def test_groups_that_differ_in_efficiency_are_the_main_result():
    counts = engine.simulate_listeners(8, rng=0).counts
    counts.values[4:, 2] = counts.values[4:, 0]  # these gain nothing from sight
    counts = counts.assign_coords(group=("subject", ["young"] * 4 + ["old"] * 4))
    found = report.findings(engine.analyze_confusions(counts, n_resamples=19, rng=0))
    assert found[0].startswith("Integration was more efficient for “young” than for “old”.")
