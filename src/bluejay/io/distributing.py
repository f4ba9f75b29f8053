"""Work on a Dask cluster. Each job is a pure function, so a lost one is simply done again."""

import logging
import operator
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeAlias, TypeVar
from uuid import uuid4

from bluejay.errors import InputError, Option, UsageError
from bluejay.io.allocator import reuse_freed_memory
from bluejay.io.source import Source

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)

DaskClient: TypeAlias = "Client | None"
"""Where work is done: on the workers of a Dask client, or else here."""
Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_CHECKS = 2


@contextmanager
def connected(address: str | None) -> Iterator[DaskClient]:
    """A client of the scheduler at an address, or None for no address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("%s needs Dask: install the `dask` extra", Option("scheduler")) from None
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    # Dask logs a lost connection with tracebacks, and `map_on_cluster` reports it in one line.
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    levels = [logger.level for logger in loggers]
    try:
        for logger in loggers:
            logger.setLevel(logging.CRITICAL)
        with client:
            yield client
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def map_files(
    function: Callable[[Source], Result], source: Source, client: DaskClient
) -> Iterator[Result]:
    """The function's result for each file of a corpus, in order, computed here or on a cluster."""
    if client is None:
        return map(function, source.split())
    jobs = map_on_cluster(client, operator.call, function, source.split(), in_order=True)
    return (result for _, result in jobs)


def map_on_cluster(
    client: "Client",
    function: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    in_order: bool = False,
) -> Iterator[tuple[int, Result]]:
    """Yield each item's position and ``function(shared, item)``.

    Only a few jobs for each worker thread are out at a time, so results do not pile up.
    """
    import cloudpickle
    from distributed import Future, wait

    name, pickled = f"bluejay-{uuid4().hex}", cloudpickle.dumps(shared)
    waiting = list(enumerate(items))[::-1]
    running: dict[Future[Result], int] = {}
    had_workers = True
    with noticing_loss(client):
        # As the result of a job, unlike scattered data, this survives the loss of its worker.
        common = client.submit(cloudpickle.loads, pickled, key=name)
        while waiting or running:
            threads = sum(client.nthreads().values())
            if had_workers and not threads:
                log.warning("the Dask cluster has no workers; waiting for one to join")
            had_workers = bool(threads)
            while waiting and len(running) < 2 * max(threads, 1):
                position, item = waiting.pop()
                key = f"{name}-{position}"
                running[client.submit(_call, function, common, _Opaque(item), key=key)] = position
            awaited = [*running][: 1 if in_order else None]
            with suppress(TimeoutError):
                wait(awaited, SECONDS_BETWEEN_CHECKS, "FIRST_COMPLETED")
            for job in [job for job in awaited if job.done()]:
                yield running.pop(job), job.result()


@contextmanager
def noticing_loss(client: "Client") -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.comm.core import CommClosedError

    address = client.scheduler.address if client.scheduler else "its address"
    lost = CancelledError, CommClosedError, ConnectionError
    try:
        yield
    except KilledWorker:
        raise InputError(
            "each Dask worker that took one job died; it may need more memory"
        ) from None
    except Exception as error:  # which one depends on what the client was doing at the time
        if client.status == "running" and not isinstance(error, lost):
            raise
        raise InputError(f"the connection to the Dask scheduler at {address} was lost") from None


class _Opaque:
    """Keeps Dask from looking inside an argument, and from rebuilding its dataclasses."""

    def __init__(self, value: object) -> None:
        self.value = value


def _call(function: Callable[..., Result], shared: object, item: _Opaque) -> Result:
    reuse_freed_memory()
    return function(shared, item.value)
