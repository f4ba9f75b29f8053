"""How long-running work says how far it is. Only a command listens; notes go through `logging`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Advance: TypeAlias = Callable[[int], None]
Listener: TypeAlias = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def silence(title: str, total: int | None) -> Iterator[Advance]:
    yield lambda steps: None


_listener: ContextVar[Listener] = ContextVar("listener", default=silence)


def stage(title: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a stage of work, and get the function to call with each number of steps done."""
    return _listener.get()(title, total)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
