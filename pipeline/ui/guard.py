"""Closes the routes by which Gradio would fetch an address, read a local file or hand out an upload."""

import json
from collections.abc import Iterator

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipeline.ui.files import Files

API = "/gradio_api/"
JOIN, FILE = "queue/join", "file="
WITH_FILES = ("component_server", "upload")
OPEN = (*WITH_FILES, JOIN, "queue/data", "heartbeat/", "cancel", "info", "app_id", "startup-events")
LARGEST_FILE = 50_000_000
"""As `photos.MOST_BYTES`, which cannot be imported until the page is open."""
LARGEST_TEXT = 1_000_000
"""Bytes of a request, besides any file in it."""


class Guard:
    """ASGI middleware. Of Gradio's API it lets through only what the page and `gradio_client` use."""

    def __init__(self, app: ASGIApp, files: Files) -> None:
        self.app, self.files = app, files

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            try:
                receive = await self._admit(Request(scope, receive))
            except HTTPException as refusal:
                return await JSONResponse({"detail": refusal.detail}, refusal.status_code)(
                    scope, receive, send
                )
        await self.app(scope, receive, send)

    async def _admit(self, request: Request) -> Receive:
        _, in_api, route = request.scope["path"].partition(API)
        is_result = route.startswith(FILE) and self.files.is_result(route.removeprefix(FILE))
        if in_api and not is_result and not route.startswith(OPEN):
            raise HTTPException(403, "This app does not serve that address.")
        is_form = request.headers.get("content-type", "").startswith("multipart/form-data")
        receive = _limited(request, LARGEST_TEXT + LARGEST_FILE * (is_form and route.startswith(WITH_FILES)))
        if not route.startswith(JOIN):
            return receive
        body = await Request(request.scope, receive).body()
        self._check_files(body)
        return _replayed(body, request.receive)

    def _check_files(self, body: bytes) -> None:
        try:
            paths = list(_paths(json.loads(body)))
        except (ValueError, RecursionError):
            raise HTTPException(400, "The request is not JSON.") from None
        if not all(map(self.files.holds, paths)):
            raise HTTPException(403, "Addresses and server paths are not read. Upload the photo as a file.")


def _paths(data: object) -> Iterator[object]:
    """Gradio takes any object with a `path` for a file."""
    if isinstance(data, dict):
        if "path" in data:
            yield data["path"]
        data = list(data.values())
    if isinstance(data, list):
        for inner in data:
            yield from _paths(inner)


def _limited(request: Request, most: int) -> Receive:
    too_large = HTTPException(413, f"The request is over {most // 10**6} MB. Send a smaller file.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most:
            raise too_large
        return message

    return receive


def _replayed(body: bytes, later: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        return unread.pop() if unread else await later()

    return receive
