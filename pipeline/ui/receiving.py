"""Takes in the whole of a request before Gradio sees any, since Gradio keeps what it got of a broken one."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message, Receive

CHUNK = 2**20
"""Bytes. A body of up to one stays in memory."""


@contextmanager
def unnamed_file() -> Iterator[IO[bytes]]:
    """It has no name on disk, so nothing is left of it if the sender leaves or the server is killed."""
    file = tempfile.SpooledTemporaryFile(CHUNK)  # noqa: SIM115
    try:
        yield file
    finally:
        with suppress(OSError):  # On a full disk, closing fails to write the rest.
            file.close()


async def receive_whole(request: Request, body: IO[bytes], most: int) -> None:
    """Write the request's body, of up to `most` bytes. Raises `ClientDisconnect` if it is cut off."""
    too_large = HTTPException(413, f"The request is over {most // 10**6} MB. Send a smaller file.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    async for chunk in request.stream():
        if body.tell() + len(chunk) > most:
            raise too_large
        body.write(chunk)


def check_room_for_copy(body: IO[bytes]) -> None:
    """Gradio writes an upload to disk, and leaves the part that fitted if the disk fills."""
    if shutil.disk_usage(tempfile.gettempdir()).free < body.seek(0, os.SEEK_END) + CHUNK:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def replayed(body: IO[bytes], later: Receive) -> Receive:
    """Gives the body from its start, and then what `later` gives."""
    body.seek(0)
    more = True

    async def receive() -> Message:
        nonlocal more
        if not more:
            return await later()
        chunk = body.read(CHUNK)
        more = len(chunk) == CHUNK
        return {"type": "http.request", "body": chunk, "more_body": more}

    return receive
