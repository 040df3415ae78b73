"""The report's page and figures, and the page at work in a browser."""

import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest

from misheard import datasets, engine, report

SCRIPT = "</script><script>window.ran = true</script>"
CONDITIONS = ["$\\oops$ <b>", "雑音"]


def study_of(rows, reading=None, **options):
    trials = datasets.read_trials(pd.DataFrame(rows), **(reading or {}))
    return engine.analyze_sentences(trials, **{"n_resamples": 199, "rng": 0} | options)


@pytest.fixture(scope="module")
def study():
    heard = {"pat my dog": "bat my dog", "feed the cat": "feed a cap", "she sings": SCRIPT}
    return study_of(
        {"subject": f"S{subject}", "condition": condition, "stimulus": said, "response": typed}
        for subject in range(4)
        for condition in CONDITIONS
        for said, typed in heard.items()
    )


@pytest.fixture(scope="module")
def files(study):
    return report.render(study)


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


def test_filters_work_offline_and_a_script_stays_text(files, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    path = datasets.write_file(tmp_path / "report.html", files["report.html"])
    errors, requests = [], []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert page.inner_text("#status") == "1–10 of 24"
        page.select_option("#subject", label="S1")
        assert page.inner_text("#status") == "1–6 of 6"
        page.select_option("#condition", label=CONDITIONS[0])
        assert page.inner_text("#status") == "1–3 of 3"
        page.fill("#text", "<SCRIPT>")
        assert page.inner_text("#trials .response") == SCRIPT
        assert page.evaluate("window.ran") is None
        said = page.locator("#trials .column:not(.insertion) :first-child")
        assert "".join(said.all_inner_texts()) == "ʃisɪŋz"
        page.select_option("#alphabet", label="DECtalk")
        assert "".join(said.all_inner_texts()) == "SisIGz"
    assert errors == []
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
