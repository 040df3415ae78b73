import runpy
import shutil
from pathlib import Path
from unittest import mock

import pooch
import pytest

from misheard import datasets, lexicon
from tests.real_data import ROOT

RECIPE = runpy.run_path(str(ROOT / "docs" / "simulate_examples.py"))


def test_the_example_files_are_what_their_script_gives():
    for name, text in RECIPE["example_texts"]().items():
        shipped = datasets.example_path(name).read_text(encoding="utf-8")
        # Comparing outside the assertion spares pytest a slow diff of two long texts.
        is_current = shipped == text
        assert is_current, "Run python docs/simulate_examples.py"


def test_the_consonants_have_the_design_of_the_paper():
    counts = datasets.read_confusions(datasets.example_path("consonants"))
    assert counts.shape == (29, 3, 18, 18)
    assert (counts.sum("response") == 40).all()


def test_no_lipreader_sees_a_sentence_twice():
    trials = datasets.read_trials(datasets.example_path("lipreading"))
    pairs = set(zip(trials["subject"].values, trials["stimulus"].values, strict=True))
    assert len(pairs) == trials.sizes["trial"] == 32 * 60


def test_an_unknown_example_lists_the_known():
    with pytest.raises(lexicon.MisheardError, match=r"'vowels'\. Choose lipreading, consonants"):
        datasets.example_path("vowels")


@pytest.fixture
def download(monkeypatch):
    """Stands in for every download, so that none of these tests reaches the network."""
    downloader = mock.Mock()
    monkeypatch.setattr(pooch.HTTPDownloader, "__call__", downloader)
    return downloader


def test_clarity_comes_from_the_cache_without_a_download(shared, tmp_path, download):
    shutil.copy(shared / "sentences" / "CPC1.test.json", tmp_path)
    trials = datasets.read_trials(datasets.fetch_clarity(cache=tmp_path), condition="system")
    assert trials.sizes["trial"] == 2421
    assert datasets.design_of(trials).shape == (27, 10)
    download.assert_not_called()


def test_a_damaged_copy_of_clarity_is_fetched_again(shared, tmp_path, download):
    original = shared / "sentences" / "CPC1.test.json"
    download.side_effect = lambda url, path, _: shutil.copyfile(original, path)
    (tmp_path / original.name).write_text("[]")
    assert datasets.fetch_clarity(cache=tmp_path).read_bytes() == original.read_bytes()


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (ConnectionError("no network"), "no network"),
        (lambda url, path, _: Path(path).write_text("[]"), "SHA256"),
    ],
)
def test_a_failed_download_says_what_to_do(outcome, message, tmp_path, download):
    download.side_effect = outcome
    with pytest.raises(lexicon.MisheardError, match=rf"{message}.*\nTry again, or save https"):
        datasets.fetch_clarity(cache=tmp_path)
    assert not list(tmp_path.iterdir())
