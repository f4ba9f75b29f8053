"""Running kernels, which release the GIL, on several cores.

Callers cut their work into pieces that depend on the data alone and combine the results in order,
so a result has the same bits at any thread count.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import chain, islice
from threading import Lock, local
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from bluejay.errors import UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")

_threads: ContextVar[int] = ContextVar("threads", default=1)
_own = local()
"""A helper's `pool`. Work that it shares goes there too, so that no more threads run."""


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


class _SerialBlas:
    """The limit is the whole process's, so it stays until the last thread has left its block."""

    def __init__(self) -> None:
        self._lock, self._inside, self._limits = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limits.enter_context(threadpool_limits(1, "blas"))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limits.close()


_serial_blas = _SerialBlas()


def serial_blas() -> AbstractContextManager[object]:
    """Keep NumPy's matrix products on the calling thread, so that ours are the only threads."""
    return _serial_blas


@cache
def _pool(workers: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits a pool without its threads."""
    pool: ThreadPoolExecutor = ThreadPoolExecutor(
        workers, "bluejay", lambda: setattr(_own, "pool", pool)
    )
    return pool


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

    pool = getattr(_own, "pool", None) or _pool(threads - 1, os.getpid())
    shared = [lambda: work(take())]
    helpers = [pool.submit(lambda: shared[0]()) for _ in range(min(threads, len(items)) - 1)]
    try:
        work(0)
    finally:
        # Waits for all, as `futures.wait` would, but wakes sooner.
        errors = [helper.exception() for helper in helpers if not helper.cancel()]
        shared.clear()  # a cancelled job stays in a busy pool's queue, and must not hold the items
    for error in filter(None, errors):
        raise error
    return [results[index] for index in range(len(items))]


def stream_threads(
    function: Callable[[Item], Result], items: Iterator[Item], threads: int | None
) -> Generator[Result, None, None]:
    """``map(function, items)``, a few items ahead of the caller, which only reads and writes.

    The function's own work is shared too, so that all threads work on the last item.
    """
    with using_threads(threads):
        threads = thread_count()

    def work(item: Item) -> Result:
        with using_threads(threads), serial_blas():
            return function(item)

    first = list(islice(items, min(threads, 2)))
    if len(first) < 2:
        yield from map(work, chain(first, items))
        return
    pool, waiting = _pool(threads, os.getpid()), deque[Future[Result]]()
    try:
        for item in chain(first, items):
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        wait([job for job in waiting if not job.cancel()])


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
