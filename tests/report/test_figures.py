"""What the figures show, on matplotlib's axes and as saved."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from misheard import datasets, engine, report
from misheard.report.figures.chart import INK, Axis, Chart, Dots
from misheard.report.figures.svg import to_svg
from tests.real_data import ROOT

SVG = "{http://www.w3.org/2000/svg}"


def drawn(plot, study, **options):
    figure = Figure()
    ax = plot(study, ax=figure.add_subplot(), **options)
    figure.draw_without_rendering()
    return ax


def markers(ax):
    return [line for line in ax.lines if line.get_linestyle() == "None" and len(line.get_xdata())]


def test_saved_figures_are_shapes_and_text_alone(training):
    files = {name: svg for name, svg in report.render(training).items() if name.endswith(".svg")}
    assert {f"figures/{name}.svg" for name in ("confusions", "channel", "boundaries")} <= set(files)
    for svg in files.values():
        tags = {node.tag.removeprefix(SVG) for node in ElementTree.fromstring(svg).iter()}
        assert tags <= {"svg", "g", "path", "text"}
        assert "nan" not in svg.replace("onan", "")


def test_a_point_lies_level_with_the_ticks_of_its_values():
    chart = Chart(200, 100, Axis(limits=(-10, 10), ticks=[5]), Axis(limits=(0, 100), ticks=[20]))
    chart.add(Dots(5, 20, INK))
    root = ElementTree.fromstring(to_svg(chart))
    x, y = map(float, root.find(f"{SVG}path").get("d")[1:].split("m")[0].split())
    ticks = {text.text: text for text in root.iter(f"{SVG}text")}
    assert x == float(ticks["5"].get("x"))
    assert y == pytest.approx(float(ticks["20"].get("y")), abs=3.1)


def test_a_report_needs_no_matplotlib():
    code = "import sys; from misheard import datasets, report; "
    code += "report.render(datasets.open_study(sys.argv[1])); print('matplotlib' in sys.modules)"
    path = ROOT / "tests" / "data" / "version_1.nc"
    assert subprocess.check_output([sys.executable, "-Pc", code, path]).strip() == b"False"


def test_curves_show_each_groups_means_at_their_levels():
    right = {"CI": {-12: 14, -3: 40, 6: 70}, "NH": {-12: 44, -3: 70, 6: 84}}
    rows = [
        (f"{ears}{k}", ears, f"{snr} dB", x, y, n + 2 * k if x == y else (90 - n) // 2 - k)
        for ears, by_level in right.items()
        for snr, n in by_level.items()
        for k in (-1, 0, 1)
        for x in "bdg"
        for y in "bdg"
    ]
    table = pd.DataFrame(rows, columns=["subject", "ears", "snr", "stimulus", "response", "count"])
    counts = datasets.read_confusions(table, condition="snr", group="ears")
    study = engine.analyze_confusions(counts, n_resamples=0)
    ax = drawn(report.plot_curves, study)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == list(right)
    for line, by_level in zip(markers(ax), right.values(), strict=True):
        assert line.get_xydata() == pytest.approx(np.array(list(by_level.items())) / [1, 0.9])
    means = markers(drawn(report.plot_thresholds, study))[-1].get_xdata()
    np.testing.assert_array_equal(means, datasets.table(study, "thresholds")["threshold"][:2])


def test_one_subjects_phonemes_are_their_hit_rates(training):
    subject = training["subject"].values[0]
    ax = drawn(report.plot_phonemes, training, subject=subject, kind="vowels", alphabet="dectalk")
    labels = [label.get_text() for label in ax.get_xticklabels()]
    rates = datasets.results(training, "phoneme_scores").sel(subject=subject, stimulus=labels)
    rates = 100 * rates["hit_rate"].where(rates["presented"].round() >= 5)
    assert "i" in labels and "p" not in labels
    np.testing.assert_allclose([line.get_ydata() for line in markers(ax)], rates)


@pytest.mark.filterwarnings("ignore:Glyph .* missing from font")
@pytest.mark.parametrize("name", ["plot_scores", "plot_information", "plot_contrasts"])
def test_a_dollar_sign_is_no_mathematics(study, name):
    ax = drawn(getattr(report, name), study)
    texts = [*ax.get_yticklabels(), *ax.get_legend().get_texts()]
    assert any(r"\$\oops\$" in text.get_text() for text in texts)
