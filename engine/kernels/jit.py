"""The one place that sets Numba's options and its cache."""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, codegen, compiler

F = TypeVar("F", bound=Callable[..., Any])
# Numba would compile a function again for each literal value, but not for NumPy's scalars.
Flag = bool | np.bool_
Whole = int | np.int64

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


class _Unoptimised(codegen.JITCodeLibrary):
    """A subroutine's code, which is optimised and made machine code only inside its kernel.

    Numba would do both again at each level of calls, which takes a third of the time to compile.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        # Numba needs the addresses of the module's variables, but never those of its functions.
        whole = self._final_module
        self._final_module = self._variables = whole.clone()
        for function in self._variables.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()
        self._final_module = whole


class _SubroutineCompiler(compiler.Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), "subroutine")
        return super().define_pipelines()


_SUBROUTINE = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": _SubroutineCompiler}


def kernel(function: F) -> F:
    """Compile an entry point on its first call, and keep the machine code on disk."""
    dispatcher = _njit(**_OPTIONS)(function)
    # Numba raises this where no folder is writable; the kernel then compiles in each process.
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


def subroutine(function: F) -> F:
    """Compile a function that only kernels call. Without a Python wrapper it compiles faster."""
    return cast(F, _njit(**_SUBROUTINE)(function))


def inner_loop(function: F) -> F:
    """Compile a subroutine that makes no array, so that it need not count references to any."""
    return cast(F, _njit(_nrt=False, forceinline=True, **_SUBROUTINE)(function))
