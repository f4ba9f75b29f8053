"""Running kernels, which release the GIL, on several cores.

Callers cut their work into pieces that depend on the data alone and combine the results in order,
so a result has the same bits at any thread count.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from bluejay.errors import UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")

_threads: ContextVar[int] = ContextVar("threads", default=1)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    return _threads.get()


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """Let `map_threads` use this many threads inside the block; None means one for each core."""
    if count is not None and count < 1:
        raise UsageError(f"threads must be at least 1, not {count}")
    token = _threads.set(count or available_cores())
    try:
        yield
    finally:
        _threads.reset(token)


def serial_blas() -> AbstractContextManager[object]:
    """Keep NumPy's matrix products on the calling thread, so that ours are the only threads."""
    return threadpool_limits(1, "blas")


@cache
def _pool(workers: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits a pool without its threads."""
    return ThreadPoolExecutor(workers, thread_name_prefix="bluejay")


def map_threads(
    function: Callable[[Item], Result], items: Sequence[Item], nested: bool = False
) -> list[Result]:
    """``[function(item) for item in items]``, shared between this thread and its helpers.

    If `nested`, the function's own work may be shared too, with helpers as they fall idle. The
    largest item should then come first, since this thread takes it and cannot help another.
    """
    threads = thread_count()
    if min(threads, len(items)) < 2:
        return [function(item) for item in items]
    results: dict[int, Result] = {}
    waiting = list(range(1, len(items)))[::-1]

    def take() -> int | None:
        try:
            return waiting.pop()
        except IndexError:
            return None

    def work(index: int | None) -> None:
        token = _threads.set(threads if nested else 1)
        try:
            while index is not None:
                results[index] = function(items[index])
                index = take()
        finally:
            waiting.clear()  # after an error or a Ctrl-C, the others stop too
            _threads.reset(token)

    pool = _pool(threads - 1, os.getpid())
    helpers = [pool.submit(lambda: work(take())) for _ in range(min(threads, len(items)) - 1)]
    try:
        work(0)
    finally:
        # Waits for all, as `futures.wait` would, but wakes sooner.
        errors = [helper.exception() for helper in helpers if not helper.cancel()]
    for error in filter(None, errors):
        raise error
    return [results[index] for index in range(len(items))]


def together(first: Callable[[], Item], second: Callable[[], Result]) -> tuple[Item, Result]:
    """Both results. It pays where one of them spends its time in kernels."""
    jobs: list[Callable[[], Any]] = [first, second]
    one, other = map_threads(lambda job: job(), jobs, nested=True)
    return one, other


def map_blocks(function: Callable[[int, int], Result], size: int, block: int) -> list[Result]:
    """Call ``function(start, end)`` on equal ranges that are each at most a block long."""
    count = 1 if size <= block else 2 * -(-size // (2 * block))
    return map_threads(
        lambda index: function(size * index // count, size * (index + 1) // count), range(count)
    )
