"""A real server on this computer, and ways to visit it. The tests use them too."""

import base64
import html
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


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def running_app(
    scratch: Path,
    *options: str,
    program: Sequence[object] = (APP,),
    settings: Mapping[str, str] | None = None,
) -> Iterator[Server]:
    """From the moment that it says it is open, which is before its models are loaded."""
    command = [sys.executable, *map(str, program), "--no-browser", "--port", str(free_port()), *options]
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
    """Uses the page's controls through Gradio's queue, as a browser does.

    A control is named by its element's id, its label or its text. `errors` are those of the last event.
    """

    def __init__(self, server: Server, headers: Mapping[str, str] | None = None, key: str = "") -> None:
        self._keys, self._session = {"visitor": key or secrets.token_hex(20)}, secrets.token_hex(6)
        self._web = httpx.Client(
            base_url=server.address, headers=headers, trust_env=False, timeout=PATIENCE_SECONDS
        )
        config = self._web.get("config").json()
        self._events, self._props = (
            config["dependencies"],
            {part["id"]: part["props"] for part in config["components"]},
        )
        self._tabs = dict(self._tabs_of(config["layout"], None))
        self.tab, self.errors, self.notices = "clothes", list[str](), list[str]()
        self["keys"]["value"] = self._keys

    def __getitem__(self, name: str) -> dict[str, Any]:
        return self._props[self._id(name)]

    @property
    def picture(self) -> bytes:
        return contents(self["outfit-picture" if self.tab == "clothes" else "hair-picture"]["value"]["after"])

    def open(self, tab: str = "Clothes") -> None:
        self.tab = self[tab]["id"]
        self.trigger("tabs", "select", {"id": self.tab})

    def load(self) -> None:
        self._send(next(event for event in self._events if any("load" in pair for pair in event["targets"])))

    def press(self, name: str) -> None:
        self.trigger(name, "click")

    def set(self, name: str, value: object) -> None:
        self[name]["value"] = value
        self.trigger(name, "release" if "minimum" in self[name] else "input")

    def ids(self, gallery: str) -> list[str]:
        return [tile["image"]["orig_name"] for tile in self[gallery].get("value") or ()]

    def pick(self, gallery: str, id: str) -> None:
        self.trigger(gallery, "select", {"value": {"image": {"orig_name": id}}})

    def upload(self, name: str, file: tuple[str, bytes]) -> None:
        call = {"component_id": self._id(name), "session_hash": self._session, "fn_name": "receive"}
        form = call | {"keys": json.dumps(self._keys)}
        sent = self._web.post("gradio_api/component_server", data=form, files={"file": file}).json()
        self.trigger(
            name, "upload", {f"{field}s": [sent[field]] if field in sent else [] for field in ("id", "error")}
        )

    def download(self, name: str) -> bytes:
        self["effects"]["value"] = None
        self.press(name)
        return contents(self["effects"]["value"]["download"]["url"])

    def finish_catalogue(self) -> None:
        """Start its run, and follow it to the end."""
        self.press("Make the pictures")
        while not self.errors and self["Stop"]["interactive"]:
            time.sleep(0.3)
            self.open("Catalogue")

    def trigger(self, name: str, kind: str, data: object = None) -> None:
        event = next(event for event in self._events if [self._id(name), kind] in event["targets"])
        self._send(event, data)

    def _send(self, event: dict[str, Any], data: object = None) -> None:
        values = [self._props[id].get("value") for id in event["inputs"]]
        call = {"fn_index": event["id"], "session_hash": self._session, "data": values, "event_data": data}
        self._web.post("gradio_api/queue/join", json=call).raise_for_status()
        self.errors, self.notices = [], []
        stream = self._web.get("gradio_api/queue/data", params={"session_hash": self._session}).text
        for message in (json.loads(line[5:]) for line in stream.split("\n") if line.startswith("data:")):
            if message["msg"] == "log":
                said = self.errors if message["level"] == "warning" else self.notices
                said.append(html.unescape(message["log"]))
            elif message["msg"] == "process_completed" and not message["success"]:
                self.errors.append(str(message["output"].get("error")))
            elif message["msg"] == "process_completed":
                for id, update in zip(event["outputs"], message["output"]["data"], strict=True):
                    self._props[id] |= update

    def _id(self, name: str) -> int:
        return next(
            id
            for id, props in self._props.items()
            if name in (props.get("elem_id"), props.get("label"), props.get("value"))
            and self._tabs.get(id) in (None, self.tab)
        )

    def _tabs_of(self, node: dict[str, Any], tab: str | None) -> Iterator[tuple[int, str | None]]:
        yield node["id"], tab
        for child in node.get("children", ()):
            yield from self._tabs_of(child, tab or self._props.get(node["id"], {}).get("id"))


def contents(data_url: str) -> bytes:
    return base64.b64decode(data_url.partition(",")[2])
