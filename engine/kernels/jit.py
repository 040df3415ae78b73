"""The one place that sets Numba's options and its cache."""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

F = TypeVar("F", bound=Callable[..., Any])

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_STAMP = hashlib.sha256(_SOURCES).hexdigest()

# Sums may be reordered so that they vectorise; infinities and NaN keep their meaning.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
    "no_cfunc_wrapper": True,
}
_njit: Any = numba.njit


class _Cache(caching.FunctionCache):
    """Numba's cache, made stale by any kernel's source and safe for concurrent first runs.

    Numba checks a function's own file only, so it would miss a change to an intrinsic. It also
    numbers a function's signatures in one index, where two processes can take the same number;
    here each signature has its own index.
    """

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        key = super()._index_key(sig, codegen)
        digest = hashlib.sha256(repr((str(tuple(sig)), key[1])).encode()).hexdigest()[:12]
        # Numba holds its compiler lock from here until the file has been read or written.
        self._cache_file = caching.IndexDataCacheFile(
            self.cache_path, f"{self._impl.filename_base}.{digest}", _STAMP
        )
        return key


def kernel(function: F) -> F:
    """Compile an entry point on its first call, and keep the machine code on disk."""
    dispatcher = _njit(**_OPTIONS)(function)
    # Numba raises this where no folder is writable; the kernel then compiles in each process.
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


def subroutine(function: F) -> F:
    """Compile a function that only kernels call. Without a Python wrapper it compiles faster."""
    return cast(F, _njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inner_loop(function: F) -> F:
    """Compile a subroutine that makes no array, so that it need not count references to any."""
    return cast(
        F, _njit(no_cpython_wrapper=True, _nrt=False, forceinline=True, **_OPTIONS)(function)
    )
