"""The two errors that bluejay raises on purpose. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args


@contextmanager
def naming_flags() -> Iterator[None]:
    """Inside the block, messages name command-line flags."""
    yield


class InputError(ValueError):
    """A corpus, lexicon or model cannot be used. The commands exit with status 1."""


class UsageError(ValueError):
    """The settings are impossible or contradict each other. The commands exit with status 2."""


def check_choice(what: str, value: str | None, choices: object) -> None:
    """Refuse a value that is neither None nor in the Literal type `choices`."""
    if value is not None and value not in get_args(choices):
        raise UsageError(f"{value!r} is no {what}: choose from {', '.join(get_args(choices))}")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise UsageError(f"--seed must be at least 0, not {seed}")
