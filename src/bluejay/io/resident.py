"""Values that stay on Dask workers, so that many jobs can use them without their moving.

Each is made by pure functions, so one that is lost with its worker is made again on another.
Dask would do that itself, but it also moves a value to any worker that falls idle.
"""

import logging
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, repeat
from threading import Event, Lock
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from bluejay.errors import InputError
from bluejay.io.allocator import reuse_freed_memory
from bluejay.io.distributing import SECONDS_BETWEEN_CHECKS, noticing_loss
from bluejay.threads import using_threads

if TYPE_CHECKING:
    from distributed import Client, Future

log = logging.getLogger(__name__)

Value = TypeVar("Value")
Result = TypeVar("Result")

MOST_LOSSES = 4
"""Of one job's workers. The job itself is then the likely cause."""


class _Home(NamedTuple):
    address: str
    threads: int
    number: int
    """New at each move, since a worker may come back, empty, at the same address."""


class _Stopped(Exception):
    """Another part failed, or the user gave up."""


class Workers:
    """Gives each numbered part of some work a worker to stay on."""

    def __init__(self, client: "Client") -> None:
        self.client = client
        self._homes: dict[int, _Home] = {}
        self._numbers, self._lock = count(), Lock()

    def living(self, stop: Event) -> dict[str, int]:
        """The threads of each worker, once there is one."""
        with noticing_loss(self.client):
            if not (threads := self.client.nthreads()):
                log.warning("the Dask cluster has no workers; waiting for one to join")
            while not (threads or stop.wait(SECONDS_BETWEEN_CHECKS)):
                threads = self.client.nthreads()
        return dict(threads)

    def size(self) -> int:
        return len(self.living(Event()))

    def home(self, part: int, stop: Event) -> _Home:
        """A part moves if its worker is gone, or has several parts while another has none."""
        with self._lock:
            if stop.is_set() or not (living := self.living(stop)):
                raise _Stopped
            load = Counter(home.address for home in self._homes.values())
            home, idlest = self._homes.get(part), min(living, key=load.__getitem__)
            if not home or home.address not in living or load[home.address] > load[idlest] + 1:
                self._homes[part] = _Home(idlest, living[idlest], next(self._numbers))
            return self._homes[part]

    def evict(self, part: int) -> None:
        with self._lock:
            del self._homes[part]


@dataclass(frozen=True, eq=False)
class Resident(Generic[Value]):
    """A value for each part, which is made on the part's worker when it is first needed."""

    workers: Workers
    makers: Mapping[int, Callable[..., Value]]
    """They take the parent's value, if there is a parent."""
    parent: "Resident[Any] | None" = None
    _made: dict[int, tuple[_Home, "Future[Value]"]] = field(default_factory=dict, init=False)

    def keep(self, functions: Mapping[int, Callable[[Value], Result]]) -> "Resident[Result]":
        """The functions' results, which stay where they are."""
        return Resident(self.workers, functions, self)

    def fetch(self, functions: Mapping[int, Callable[[Value], Result]]) -> list[Result]:
        """The functions' results, brought here in the order of the functions."""
        stop = Event()
        with noticing_loss(self.workers.client), ThreadPoolExecutor(len(functions)) as pool:
            try:
                return list(pool.map(self._result, functions, functions.values(), repeat(stop)))
            finally:
                stop.set()

    def _result(self, part: int, function: Callable[[Value], Result], stop: Event) -> Result:
        from distributed import KilledWorker

        client = self.workers.client
        for _ in range(MOST_LOSSES):
            home, error = self.workers.home(part, stop), None
            # Which of these a death raises depends on what Dask was doing at the time.
            with suppress(CancelledError, KeyError, KilledWorker, OSError):
                job = _submit(client, home, function, self._future(part, home))
                while not (job.done() or stop.is_set()) and home.address in client.nthreads():
                    with suppress(TimeoutError):
                        job.exception(SECONDS_BETWEEN_CHECKS)
                if job.status == "finished":
                    return job.result()
                error = job.exception() if job.status == "error" else None
            if error and not isinstance(error, KilledWorker):
                raise error
            if stop.wait(SECONDS_BETWEEN_CHECKS / 4):  # the scheduler may not know of it yet
                raise _Stopped
            self.workers.evict(part)
            log.info("Lost the Dask worker at %s; doing its work again", home.address)
        raise InputError("each Dask worker that took one part died; add workers, or memory")

    def _future(self, part: int, home: _Home) -> "Future[Value]":
        if part not in self._made or self._made[part][0] != home:
            inputs = [self.parent._future(part, home)] if self.parent else []
            self._made[part] = home, _submit(self.workers.client, home, self.makers[part], *inputs)
        return self._made[part][1]


def _submit(
    client: "Client", home: _Home, function: Callable[..., Result], *inputs: "Future[Any]"
) -> "Future[Result]":
    """The function may hold large tables, so it goes as data, which the scheduler does not open."""
    workers = [home.address]
    (sent,) = client.scatter([function], workers, hash=False, timeout=SECONDS_BETWEEN_CHECKS)
    return client.submit(_call, home.threads, sent, *inputs, workers=workers, pure=False)


def _call(threads: int, function: Callable[..., Result], *inputs: object) -> Result:
    reuse_freed_memory()
    with using_threads(threads):
        return function(*inputs)
