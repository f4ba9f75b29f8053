"""Work on a Dask cluster. Each job is a pure function, so a lost one is simply done again."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar
from uuid import uuid4

from bluejay.errors import InputError, UsageError
from bluejay.io.source import Source

if TYPE_CHECKING:
    from distributed import Client

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS_TO_CONNECT = 10


@contextmanager
def connected(address: str | None) -> Iterator["Client | None"]:
    """A client of the scheduler at an address, or None for no address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("--scheduler needs Dask: install bluejay with its `dask` extra") from None
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client


def map_files(
    function: Callable[[Source], Result], source: Source, client: "Client | None"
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

    # As the result of a job, unlike scattered data, this survives the loss of its worker.
    name = f"bluejay-{uuid4().hex}"
    common = client.submit(cloudpickle.loads, cloudpickle.dumps(shared), key=name)
    waiting = list(enumerate(items))[::-1]
    running: dict[Future[Result], int] = {}
    while waiting or running:
        while waiting and len(running) < 2 * max(sum(client.nthreads().values()), 1):
            position, item = waiting.pop()
            job = client.submit(_call, function, common, _Opaque(item), key=f"{name}-{position}")
            running[job] = position
        finished = (
            [next(iter(running))] if in_order else wait([*running], None, "FIRST_COMPLETED").done
        )
        for job in finished:
            yield running.pop(job), job.result()


class _Opaque:
    """Keeps Dask from looking inside an argument, and from rebuilding its dataclasses."""

    def __init__(self, value: object) -> None:
        self.value = value


def _call(function: Callable[..., Result], shared: object, item: _Opaque) -> Result:
    return function(shared, item.value)
