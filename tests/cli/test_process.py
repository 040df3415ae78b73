"""What every command shares: its options, its output streams, and Ctrl-C."""

import os
import signal
import subprocess
import sys

import pytest


def test_a_repeated_option_is_refused(misheard):
    done = misheard("sentences", "a.csv", "--response", "a", "--response=b", "-o", "x", fails=True)
    assert "--response is given 2 times" in done.stderr
    assert "--wide" in done.stderr


def test_output_to_a_file_on_windows(misheard_process, tmp_path):
    (tmp_path / "a.csv").write_text(",ʃ,s\nʃ,9,1\ns,1,9\n", encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "ʃ" in misheard_process("visemes", tmp_path / "a.csv", env=environment).stdout


def test_a_key_is_never_overwritten(misheard, tmp_path):
    (tmp_path / "a.csv").write_text("stimulus,response\ns1,a hat\n")
    (tmp_path / "words.csv").write_text("id,text\ns1,a cat\n")
    done = misheard("sentences", "a.csv", "--key", "words.csv", "-o", ".", cwd=tmp_path, fails=True)
    assert "words.csv is an input of this run" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_step_that_never_returns_to_python():
    code = """
import hashlib, signal
from misheard.cli import app
signal.signal(signal.SIGINT, signal.default_int_handler)
def run():
    print("started", flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
app.run = run
app.main()
"""
    with subprocess.Popen([sys.executable, "-Pc", code], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
