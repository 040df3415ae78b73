import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder of real data, whose licences keep it out of this repository."""
    if not SHARED.is_dir():
        pytest.skip("the real data in ../shared/data are absent")
    return SHARED


@pytest.fixture(scope="session")
def misheard():
    """Run the command line in a process of its own, as a user does."""

    def run(*arguments, fails=False, **options):
        command = [sys.executable, "-P", "-m", "misheard.cli", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done

    return run
