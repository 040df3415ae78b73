import pytest

from misheard import datasets


@pytest.fixture
def pairs(tmp_path, monkeypatch):
    """The stimuli and responses, or other variables, of a file's text with an optional key's."""
    monkeypatch.chdir(tmp_path)

    def pairs(content, *, key=None, name="data.csv", show=("stimulus", "response"), **options):
        if content is not None:
            (tmp_path / name).write_text(content, encoding="utf-8")
        if key:
            (tmp_path / "key.csv").write_text(key, encoding="utf-8")
        trials = datasets.read_trials(name, key=key and "key.csv", **options)
        return list(zip(*(trials[name].fillna("").values.tolist() for name in show), strict=True))

    return pairs
