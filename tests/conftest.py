import contextlib
import io
import subprocess
import sys
from unittest import mock

import pytest
from hypothesis import settings

from misheard.cli import app
from tests.real_data import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the real data in ../shared/data are absent")
    return SHARED


@pytest.fixture(scope="session")
def misheard():
    """Run the command line in this process."""

    def run(*arguments, fails=False, cwd=".", input=""):
        stdin, stdout, stderr = (
            io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", write_through=True)
            for text in (input, "", "")
        )
        with (
            contextlib.chdir(cwd),
            mock.patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=stderr),
            pytest.raises(SystemExit) as ended,
        ):
            app.run(list(map(str, arguments)))
        printed, said = (stream.buffer.getvalue().decode() for stream in (stdout, stderr))
        code = ended.value.code
        said += code if isinstance(code, str) else ""
        assert bool(code) == fails, said
        return subprocess.CompletedProcess(arguments, int(bool(code)), printed, said)

    return run


@pytest.fixture(scope="session")
def misheard_process():
    """Run the command line in a process of its own, where the process is what is tested."""

    def run(*arguments, fails=False, **options):
        command = [sys.executable, "-P", "-m", "misheard.cli", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done

    return run
