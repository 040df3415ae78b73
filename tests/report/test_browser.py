"""The page at work in a real browser."""

import shutil

import pytest

from misheard import datasets, engine, report
from tests.report.conftest import CONDITIONS, SCRIPT, study_of

LONG = "Cochlear implant with the experimental noise reduction programme switched {} in both ears"

# Each pair of a figure's texts that overlap, and each text that its figure cuts off.
COLLISIONS = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll(":scope > text")].filter((x) => x.textContent.length > 2);
  return frame.width ? texts.flatMap((text, k) => {
    const a = text.getBoundingClientRect();
    const touches = (b) => a.left + 1 < b.right && b.left + 1 < a.right
      && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
    const cut = a.left < frame.left - 1 || a.right > frame.right + 1
      || a.top < frame.top - 2 || a.bottom > frame.bottom + 2;
    const bad = cut || texts.slice(0, k).some((x) => touches(x.getBoundingClientRect()));
    return bad ? [`${svg.closest(".panel").dataset.file}: ${text.textContent}`] : [];
  }) : [];
})"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a study's page, which must raise no error and ask for no other file."""
    path, errors, requests = tmp_path / "report.html", [], []
    page = browser.new_page()
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def opened(study):
        datasets.write_file(path, report.render(study)["report.html"])
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert errors == []
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]


def test_filters_work_offline_and_a_script_stays_text(visit, study):
    page = visit(study)
    assert page.inner_text("#status") == "1–10 of 24"
    page.select_option("#subject", label="S1")
    assert page.inner_text("#status") == "1–6 of 6"
    page.select_option("#condition", label=CONDITIONS[0])
    assert page.inner_text("#status") == "1–3 of 3"
    page.fill("#text", "<SCRIPT>")
    assert page.inner_text("#trials .response") == SCRIPT
    assert page.inner_text("#trials .facts").startswith("Row 9 · trial 102 · S1")
    assert datasets.table(study, "trials").loc[9 - 1, ["trial", "subject"]].tolist() == [
        "102",
        "S1",
    ]
    assert page.evaluate("window.ran") is None
    said = page.locator("#trials .column:not(.insertion) :first-child")
    assert "".join(said.all_inner_texts()) == "ʃisɪŋz"
    page.select_option("#alphabet", label="DECtalk")
    assert "".join(said.all_inner_texts()) == "SisIGz"


def test_a_search_ignores_punctuation_and_printing_keeps_every_trial(visit):
    said = ["Don’t go, John!", "don't go john", "DONT GO - JOHN.", "feed the cat"] * 5
    page = visit(study_of({"stimulus": said, "response": "go"}))
    page.fill("#text", "Don't go, John!")
    assert page.inner_text("#status") == "1–10 of 15"
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.locator("#trials li:visible").count() == 15
    assert page.locator("details:not([open])").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("#trials li").count() == 10


def test_the_matrix_has_a_groups_counts_and_leads_to_its_trials_by_keyboard(visit, training):
    page = visit(training)
    page.get_by_label("Group").select_option("trained")
    page.locator("#matrix-filters").get_by_label("session").select_option("after")
    counts = training.to_dataset()["counts"].sel(condition="after")
    counts = counts.isel(subject=counts["group"] == "trained").sum("subject")
    page.focus("#matrix td[title='/p/ correct']")
    for _ in "tkb":
        page.keyboard.press("ArrowRight")
    count, total = counts.loc["p", "b"].item(), counts.loc["p"].sum().item()
    assert page.inner_text("#matrix td:focus") == f"{count:.0f}"
    assert page.inner_text("#cell h3") == "/p/ as /b/"
    assert f"of {total:.0f} ({round(100 * count / total, 1):g}%)" in page.inner_text("#cell > p")

    trials = datasets.table(training, "trials").query("group == 'trained' and session == 'after'")
    pairs = zip(trials["stimulus_aligned"], trials["response_aligned"], strict=True)
    expected = sum(("p", "b") in zip(said, heard, strict=False) for said, heard in pairs)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.inner_text("#status").endswith(f" of {expected}")
    assert page.locator("#trials .sought").first.inner_text().split() == ["p", "b"]


def test_long_names_collide_nowhere_and_a_phone_keeps_the_size_of_text(visit):
    counts = engine.simulate_listeners(4, rng=0).counts
    counts = counts.assign_coords(condition=[LONG.format(x) for x in ("on", "off", "half on")])
    page = visit(engine.analyze_confusions(counts, n_resamples=9, rng=0))
    page.evaluate("document.querySelectorAll('details').forEach((x) => (x.open = true))")
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(COLLISIONS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        label = page.locator("#figure-scores text:visible").first
        assert label.evaluate("(text) => text.getScreenCTM().a * 9") == pytest.approx(12, abs=0.1)
