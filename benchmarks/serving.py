"""A real server on this computer, and ways to visit it. The tests use them too."""

import base64
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from gradio_client import Client

APP = Path(__file__).parents[1] / "app.py"
PATIENCE_SECONDS = 180
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]


@dataclass(frozen=True)
class Server:
    address: str
    pid: int
    scratch: Path
    """Every temporary file of the server's is under this."""

    def gigabytes(self, peak: bool = False) -> float:
        """Its resident memory, now or at its highest. Linux only."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmHWM:" if peak else "VmRSS:")[2].split()[0]) * 1024 / 1e9

    def client(self, downloads: Path) -> Client:
        return Client(self.address, verbose=False, analytics_enabled=False, download_files=downloads)


@contextmanager
def running_app(
    scratch: Path,
    *options: str,
    program: Sequence[object] = (APP,),
    settings: Mapping[str, str] | None = None,
) -> Iterator[Server]:
    """From the moment that it says it is open, which is before its models are loaded."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, *map(str, program), "--no-browser", "--port", str(port), *options]
    foreign = ("GRADIO_", "SPACE", "MALLOC_", "FITTING_ROOM_EXAMPLES", "FITTING_ROOM_GALLERY")
    ours = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    environment = {**ours, "TMPDIR": str(scratch), **(settings or {})}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as app:
        try:
            address = next((line.split()[-1] for line in app.stdout or () if " is open at " in line), None)
            if address is None:
                raise RuntimeError("The app ended without opening.")
            yield Server(address, app.pid, scratch)
        finally:
            app.terminate()


class Visitor:
    """Speaks to the server as the page does, without a browser."""

    def __init__(self, server: Server) -> None:
        self._key, self._address = secrets.token_hex(20), server.address
        self._web = httpx.Client(trust_env=False, timeout=PATIENCE_SECONDS)
        parts = self._web.get(f"{server.address}config").json()["components"]
        self._page = next(part["id"] for part in parts if part["type"] == "html")

    def ask(self, tab: str, action: str, file: tuple[str, bytes] | None = None, **arguments: Any) -> Any:
        request = {"visitor": self._key, "tab": tab, "action": action, "arguments": arguments}
        call = {
            "component_id": self._page,
            "session_hash": self._key[:8],
            "fn_name": "send" if file else "ask",
        }
        body: dict[str, Any] = (
            {"data": call | {"request": json.dumps(request)}, "files": {"file": file}}
            if file
            else {"json": call | {"data": request}}
        )
        return self._web.post(f"{self._address}gradio_api/component_server", **body).raise_for_status().json()

    def finish_catalogue(self) -> Any:
        """Start its run, and follow it to the end."""
        answer = self.ask("catalogue", "start_run")
        while "error" not in answer and answer["view"]["running"]:
            time.sleep(0.3)
            answer = self.ask("catalogue", "open_tab")
        return answer


def contents(data_url: str) -> bytes:
    return base64.b64decode(data_url.partition(",")[2])
