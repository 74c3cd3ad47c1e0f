"""Closes the routes by which Gradio would fetch an address, read a local file or hand out an upload."""

import json
from collections.abc import Iterator
from typing import IO

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from pipeline.ui.failures import shortage
from pipeline.ui.files import Files
from pipeline.ui.receiving import check_room_for_copy, receive_whole, replayed, unnamed_file

API = "/gradio_api/"
JOIN, FILE, FROM_PAGE = "queue/join", "file=", "component_server"
WITH_FILES = (FROM_PAGE, "upload")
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
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if (scope["method"], scope["path"]) == ("HEAD", "/"):
            # Gradio's launch waits 3 seconds for this: too short for a busy computer to build the page.
            return await HTMLResponse()(scope, receive, send)
        with unnamed_file() as body:
            try:
                await self._admit(Request(scope, receive), body)
            except ClientDisconnect:
                return None
            except HTTPException as refusal:
                return await JSONResponse({"detail": refusal.detail}, refusal.status_code)(
                    scope, receive, send
                )
            except (OSError, MemoryError) as error:
                if not (message := shortage(error)):
                    raise
                # Gradio's script passes on to the page only the answers that succeed.
                status = 200 if API + FROM_PAGE in scope["path"] else 507
                return await JSONResponse({"error": message}, status)(scope, receive, send)
            await self.app(scope, replayed(body, receive), send)

    async def _admit(self, request: Request, body: IO[bytes]) -> None:
        _, in_api, route = request.scope["path"].partition(API)
        is_result = route.startswith(FILE) and self.files.is_result(route.removeprefix(FILE))
        if in_api and not is_result and not route.startswith(OPEN):
            raise HTTPException(403, "This app does not serve that address.")
        is_form = request.headers.get("content-type", "").startswith("multipart/form-data")
        has_file = is_form and route.startswith(WITH_FILES)
        await receive_whole(request, body, LARGEST_TEXT + LARGEST_FILE * has_file)
        if has_file:
            check_room_for_copy(body)
        if route.startswith(JOIN):
            body.seek(0)
            self._check_files(body.read())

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
