"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# The other fast-math flags assume that there are no infinities.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL."""
    return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A small helper that is compiled into the kernels that call it."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def borrowing(function: Function) -> Function:
    """An inlined helper that allocates nothing, and so counts no references to its arrays."""
    return cast(Function, numba.njit(_nrt=False, forceinline=True, **_OPTIONS)(function))


def helper(function: Function) -> Function:
    """A large helper that only kernels call. With no wrapper for Python, it compiles sooner."""
    compiler = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Function, compiler(function))
