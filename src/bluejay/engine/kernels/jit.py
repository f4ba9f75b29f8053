"""How every kernel is compiled and cached.

A kernel's machine code holds the helpers and constants of other files, but numba checks only the
kernel's own file. So the cached files are named by a digest of this whole package, and kernels
must take nothing but type aliases from the rest of bluejay.
"""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event
from numba.core.runtime import rtsys

log = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])

# The other fast-math flags assume that there are no infinities.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}
_UNWRAPPED = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_COMPILING = "Compiling kernels for this machine; later runs skip this"
_NO_CACHE = "every run must compile, since no cache folder is writable; set NUMBA_CACHE_DIR to one"


def _read_sources() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in sorted(Path(__file__).parent.rglob("[!.]*.py"))}


_SOURCES = _read_sources()
_DIGEST = hashlib.sha256(b"\0".join(_SOURCES.values())).hexdigest()[:16]


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL."""
    # numba names its files after this. A digest in its index would not do: the index is written
    # first, so after a failed write it would point to the old code.
    function.__qualname__ += f"_{_DIGEST}"
    compiled = numba.njit(**_OPTIONS)(function)
    try:
        compiled._cache = _Cache(function)  # what `cache=True` does, with numba's own class
    except RuntimeError:  # numba can write neither beside the package nor in the user's cache
        _say_once(logging.WARNING, _NO_CACHE)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A small helper that is compiled into the kernels that call it."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def borrowing(function: Function) -> Function:
    """An inlined helper that allocates nothing, and so counts no references to its arrays."""
    return cast(
        Function, numba.njit(_nrt=False, forceinline=True, **_UNWRAPPED, **_OPTIONS)(function)
    )


def helper(function: Function) -> Function:
    """A large helper that only kernels call. With no wrapper for Python, it compiles sooner."""
    return cast(Function, numba.njit(**_UNWRAPPED, **_OPTIONS)(function))


@cache
def _say_once(level: int, message: str) -> None:
    log.log(level, message)


@cache
def _bytecode_is_current() -> bool:
    """Python runs an old .pyc file if its source changed but kept its size and time."""
    return bool(_SOURCES) and all(  # a zipped package has no files to check
        SourceFileLoader(path.stem, str(path)).get_code(path.stem) == compile(source, path, "exec")
        for path, source in _SOURCES.items()
    )


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so a damaged file or a full disk must not stop a run."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # numba would first import and register all that it can compile, which takes half a
            # second. Compiled code needs only the runtime.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # unpickling can raise anything
            _say_once(logging.WARNING, f"the compiled kernels in {self.cache_path} were damaged")
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            if _read_sources() != _SOURCES or not _bytecode_is_current():
                return  # this code may not be what the digest stands for
            for path in Path(self.cache_path).glob("*.nb[ic]"):
                if _DIGEST not in path.name:
                    with suppress(OSError):
                        path.unlink()
            super().save_overload(signature, compiled)
        except Exception:  # it reads the index first, which may be damaged and read-only
            _say_once(logging.WARNING, _NO_CACHE)


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba sends this event only when its cache lacks the function."""

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("bluejay."):
            _say_once(logging.INFO, _COMPILING)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
