"""Undoing a setting of Dask's that makes NumPy slow on its workers."""

import ctypes
import platform
from functools import cache

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
_MEGABYTE = 1 << 20


@cache
def reuse_freed_memory() -> None:
    """Let this process keep some freed memory, up to the limits that glibc reaches by itself.

    Dask has it return all at once. Each array of over 128 kB is then paged in anew.
    """
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(_MMAP_THRESHOLD, 32 * _MEGABYTE)
        library.mallopt(_TRIM_THRESHOLD, 64 * _MEGABYTE)
