"""The key under which compiled kernels are kept."""

import importlib
import shutil
import sys

import pytest

from misheard.engine.kernels import jit

ENTRY = """
from .jit import kernel
from .inner import inner

@kernel
def entry(x):
    return inner(x)
"""
INNER = "from .jit import subroutine\n@subroutine\ndef inner(x):\n    return x + {}\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import a small folder of kernels afresh, as a new process would."""
    folder = tmp_path / "trial_kernels"
    folder.mkdir()
    shutil.copy(jit.__file__, folder)
    (folder / "entry.py").write_text(ENTRY)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(added):
        (folder / "inner.py").write_text(INNER.format(added))
        for name in [name for name in sys.modules if name.startswith(folder.name)]:
            del sys.modules[name]
        return importlib.import_module("trial_kernels.entry").entry

    return load


def test_each_signature_is_found_again_until_any_kernel_changes(load):
    assert (load(1)(1), load(1)(0.5)) == (2, 1.5)
    again = load(1)
    assert (again(1), again(0.5)) == (2, 1.5)
    assert (again.stats.cache_hits.total(), again.stats.cache_misses.total()) == (2, 0)
    changed = load(2)
    assert (changed(1), changed.stats.cache_hits.total()) == (3, 0)
