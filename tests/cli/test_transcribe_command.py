import subprocess
import sys

import pytest

from misheard.cli.options.text import Scoring, Spelling, phonemic_alphabet
from misheard.lexicon import SYMBOLS, MisheardError


def test_a_line_out_for_each_line_in(misheard):
    done = misheard("transcribe", "-", "--alphabet", "ipa", input="A few\n\nxxx 你好\nbuttons")
    assert done.stdout == "ə fju\n\n\nbʌtn̩z\n"
    assert "General American" in done.stderr and "你好" in done.stderr


def test_a_column_keeps_its_rows_in_step(misheard, tmp_path):
    (tmp_path / "a.csv").write_text('id,Text\n,\n1,"go\nhome"\n2,\n,\n4,NA\n', encoding="utf-8")
    assert (
        misheard("transcribe", "a.csv", "--column", "text", cwd=tmp_path).stdout
        == "\ngo hom\n\n\nna\n"
    )
    misheard("transcribe", "a.csv", "--column", "text", "-o", "b.csv", cwd=tmp_path)
    lines = (tmp_path / "b.csv").read_text(encoding="utf-8").splitlines()
    assert (lines[0], lines[-1]) == ("id,Text,Text_phonemes", "4,NA,na")
    failed = misheard("transcribe", "a.csv", "--column", "words", cwd=tmp_path, fails=True)
    assert "no column 'words'" in failed.stderr and "'Text'" in failed.stderr


def test_words_are_listed_and_passed_back(misheard, tmp_path):
    misheard("transcribe", "-", "--words", "words.csv", input="becuase", cwd=tmp_path)
    path = tmp_path / "words.csv"
    path.write_text(path.read_text("utf-8").replace(",because,", ",became,"), "utf-8")
    done = misheard("transcribe", "-", "--lexicon", path, input="becuase")
    assert done.stdout == "b|kem\n"


def test_phonemes_are_converted_or_their_line_is_named(misheard):
    done = misheard("transcribe", "-", "--phonemic", "arpabet", input="F Y UW1\nQQ\n", fails=True)
    assert done.stdout == "fY\n"
    assert "Standard input, line 2: 'QQ'" in done.stderr


def test_plain_text_needs_no_heavy_library_and_never_imports_g2p_en():
    command = [sys.executable, "-P", "-X", "importtime", "-m", "misheard.cli", "transcribe", "-"]
    done = subprocess.run(command, input="a blick", capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.stdout == "x blIk\n"
    assert not imported & {"g2p_en", "nltk", "numba", "pandas", "xarray"}


def test_options_add_to_the_defaults_and_take_from_them():
    assert {"x", "pass", "??"} & set(
        Spelling(unheard=["pass"], heard=["X"]).keywords()["unheard"]
    ) == {"pass", "??"}
    assert Scoring(["plural"], ["all"]).keywords()["rules"] == ["plural"]
    assert Scoring(None, ["typos", "digits"]).keywords()["rules"] == [
        "any-order",
        "homophones",
        "compounds",
    ]
    assert phonemic_alphabet("IPA", "visual", SYMBOLS) == "ipa"
    for name in "ipa", None:
        assert phonemic_alphabet(name, "french.csv", ["ʁ", "a"]) == ["ʁ", "a"]
    assert phonemic_alphabet(None, "more.csv", [*SYMBOLS, "ʁ"]) is None
    with pytest.raises(MisheardError, match="not one of the marks"):
        Spelling(unheard=None, heard=["pass"]).keywords()["unheard"]


def test_custom_symbols_need_a_cost_file(misheard):
    done = misheard("align", "a b", "a c", "--phonemic", "custom", fails=True)
    assert "Give that file with --costs" in done.stderr
