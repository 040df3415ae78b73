"""Where the real data are."""

import os
from pathlib import Path

SHARED = Path(os.environ.get("MISHEARD_DATA", Path(__file__).resolve().parents[2] / "shared/data"))


def shared(name):
    """The path of a real data set. asv skips a benchmark whose setup finds it absent."""
    if not (SHARED / name).exists():
        raise NotImplementedError(f"{name} is absent from {SHARED}")
    return SHARED / name
