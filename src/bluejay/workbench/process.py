"""A worker in a process of its own, which shares not even Python's lock with an edit."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from bluejay import progress
from bluejay.errors import InputError, UsageError
from bluejay.io.project.database import StorageError
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.names import on_the_page


class WorkerProcess:
    """One thread makes the calls, and any may close it."""

    def __init__(self, make: Callable[..., object], *arguments: object) -> None:
        """The worker is made from the arguments and `tell`, by which it reports during a call."""
        self._make, self._arguments = make, arguments
        self._process: BaseProcess | None = None
        self._lock, self._closed = threading.Lock(), False

    def start(self) -> Connection:
        with self._lock:
            if self._closed:
                raise EOFError
            if self._process is None:
                context = multiprocessing.get_context("spawn")
                self._pipe, far_end = context.Pipe()
                arguments = far_end, self._make, self._arguments
                process = context.Process(target=_serve, args=arguments, daemon=True)
                process.start()
                self._process = process
                far_end.close()
            return self._pipe

    def call(self, method: str, *arguments: object, told: Callable[[Any], object] = id) -> Any:
        """`told` gets each stage's title, and what the worker tells. A failure is a `Refusal`."""
        try:
            pipe = self.start()
            pipe.send((method, arguments))
            while (answer := pipe.recv())[0] == "told":
                told(answer[1])
        except (EOFError, OSError):
            answer = "failed", "its process ended; the terminal may say why"
        if answer[0] == "failed":
            self._stop()
            raise Refusal(answer[1])
        return answer[1]

    def close(self) -> None:
        """A call that is under way fails."""
        with self._lock:
            self._closed = True
            if self._process:
                self._process.kill()
                self._process.join()

    def _stop(self) -> None:
        with self._lock:
            if self._process:
                self._process.kill()
                self._process.join()
                self._pipe.close()
                self._process = None


def _serve(pipe: Connection, make: Callable[..., object], arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server stops this process
    threading.Thread(target=_end_with_server, daemon=True).start()
    logging.getLogger("bluejay").addHandler(logging.NullHandler())  # its notes are for commands
    gc.set_threshold(100_000, 5)  # a glosser's many tuples would else keep the collector busy

    def tell(news: object) -> None:
        pipe.send(("told", news))

    @contextmanager
    def report(title: str, total: int | None) -> Iterator[progress.Advance]:
        tell(title)
        yield lambda steps: None

    try:
        worker = make(*arguments, tell)
        with progress.listening(report):
            while True:
                method, values = pipe.recv()
                pipe.send(("done", getattr(worker, method)(*values)))
    except (EOFError, BrokenPipeError):
        pass
    except (InputError, UsageError) as error:
        pipe.send(("failed", error.worded(on_the_page)))
    except (OSError, MemoryError, StorageError) as error:
        pipe.send(("failed", str(error) or "out of memory"))


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
