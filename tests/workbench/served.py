"""A `Bench` behind the real server, for tests of the page that need no learning."""

import threading
from contextlib import closing, contextmanager
from typing import NamedTuple

import httpx

from bluejay.workbench.server import Server
from tests.workbench.bench import Bench


class Served(NamedTuple):
    """To a `Person`, it stands for a `Session`."""

    bench: Bench
    address: str

    def call(self, route, **values):
        return getattr(self.bench, route)(**values)


@contextmanager
def served(bench):
    with closing(Server()) as server:
        (thread := threading.Thread(target=server.run, args=[bench])).start()
        httpx.get(server.url, trust_env=False)  # it waits until the server runs
        try:
            yield Served(bench, server.url)
        finally:
            server._server.should_exit = server._server.force_exit = True
            thread.join()
