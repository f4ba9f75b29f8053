"""Checking where results will go before the work that makes them starts."""

import errno
import os
from pathlib import Path

from bluejay.errors import UsageError


def check_outputs(*paths: Path | None) -> None:
    files = [path for path in paths if path is not None and str(path) != "-"]
    for path in files:
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
        if not path.parent.is_dir():
            raise FileNotFoundError(errno.ENOENT, "there is no such folder", str(path.parent))
        if [other.resolve() for other in files].count(path.resolve()) > 1:
            raise UsageError(f"two results cannot both go to {path}")


def check_not_input(path: Path | None, *inputs: Path | None) -> None:
    """A model, a page or a sheet must not replace what it is made from."""
    if path is not None and path.exists():
        for other in inputs:
            if other is not None and other.exists() and path.samefile(other):
                raise UsageError(f"{path} is an input, and would be overwritten")
