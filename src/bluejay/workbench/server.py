"""The local web server: who may call it, and how a route's result or refusal is sent."""

import json
import secrets
import socket
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import uvicorn
from starlette import types
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from bluejay.errors import InputError, Message, UsageError
from bluejay.io.project.database import StorageError
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.names import on_the_page
from bluejay.workbench.routes import Routes
from bluejay.workbench.routes.desk import ROUTES
from bluejay.workbench.workbench import Stale

HOST = "127.0.0.1"
MOST_BYTES = 200_000_000
_WEB = Path(__file__).parents[1]
_TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(_WEB / "workbench/assets"))
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Python asks Windows's registry for these, where other programs may have left wrong ones."""
_WRONG_ADDRESS = (
    "bluejay is running, but this is not the address of its page. Open the whole address that "
    "`bluejay annotate` printed in its window. It is new at each start."
)
_STATUSES = {Stale: 409, Refusal: 422, StorageError: 507, InputError: 422, UsageError: 422}


class Server:
    """It listens as soon as it is made, and answers once it is run.

    Each has a new token, since a tab that outlives it tells that to whoever takes the port.
    """

    def __init__(self, port: int = 0) -> None:
        self._socket, self._token = _listening(port), secrets.token_urlsafe(18)
        # Otherwise each answer waits 40 ms between its header and its body.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._port = self._socket.getsockname()[1]
        self.url = f"http://{HOST}:{self._port}/{self._token}/"

    def run(self, routes: Routes) -> None:
        """Serve until Ctrl-C."""
        app = _guarded(_application(routes, self._token), self._port, self._token)
        settings = uvicorn.Config(
            app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2
        )
        self._server = uvicorn.Server(settings)
        self._server.run([self._socket])

    def close(self) -> None:
        self._socket.close()


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or "it must be from 0 to 65535"
        raise UsageError(f"cannot use port {port}: {cause.partition(' (')[0]}") from None


def _application(routes: Routes, token: str) -> Starlette:
    async def call(request: Request) -> Response:
        if int(request.headers.get("content-length", MOST_BYTES + 1)) > MOST_BYTES:
            return JSONResponse({"error": f"A file may have {MOST_BYTES:,} bytes at most."}, 413)
        name, body = request.path_params["name"], await request.body()
        if name == "upload":
            action = partial(routes.upload, body, **request.query_params)
            return await run_in_threadpool(_answer, action, routes)
        if name not in ROUTES:
            return JSONResponse({"error": "There is no such route."}, 404)
        return await run_in_threadpool(
            _answer, lambda: ROUTES[name](routes, **json.loads(body or "{}")), routes
        )

    page = [
        Route("/api/{name}", call, methods=["POST"]),
        Mount("/drawing", StaticFiles(directory=_WEB / "drawing")),
        Mount("/workbench/assets", StaticFiles(directory=_WEB / "workbench/assets")),
        Route("/", lambda request: HTMLResponse(_TEMPLATES.get_template("page.html").render())),
    ]
    start = Route(f"/{token}", lambda request: RedirectResponse(f"/{token}/"))
    return Starlette(routes=[start, Mount(f"/{token}", routes=page)])


def _answer(action: Callable[[], Any], routes: Routes) -> Response:
    try:
        if isinstance(result := action(), bytes):
            return Response(result, media_type="application/octet-stream")
        return JSONResponse({"result": result, "status": routes.status()})
    except Exception as error:
        for kind, status in _STATUSES.items():
            if isinstance(error, kind):
                return JSONResponse({"error": Message(error).worded(on_the_page)}, status)
        traceback.print_exc()
        return JSONResponse({"error": f"bluejay met a fault of its own: {error!r}"}, 500)


def _guarded(app: ASGIApp, port: int, token: str) -> ASGIApp:
    """Keep out other users of this computer, and the other pages in this person's browser."""
    hosts = {name + f":{port}" * (port != 80) for name in (HOST, "localhost")}
    # The page knows this run's answers by it, and never sends it.
    own_headers = _HEADERS | {"Bluejay-Run": secrets.token_urlsafe(18)}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: types.Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                sent.update(own_headers if allowed else _HEADERS)
                if kind := _TYPES.get(Path(scope["path"]).suffix):
                    sent["Content-Type"] = f"{kind}; charset=utf-8"
            await send(message)

        headers = Headers(scope=scope)
        own_origin = f"http://{headers.get('host')}"
        allowed = (
            headers.get("host") in hosts
            and headers.get("origin", own_origin) == own_origin
            and secrets.compare_digest(scope["path"][1:].partition("/")[0].encode(), token.encode())
        )
        refusal = PlainTextResponse(_WRONG_ADDRESS, 403)
        await (app if allowed else refusal)(scope, receive, send_with_headers)

    return guarded
