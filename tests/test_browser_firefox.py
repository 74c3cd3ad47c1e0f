"""Uploads, downloads and touch in Debian's Firefox, which Playwright cannot drive."""

# ruff: noqa: F811

import json
import os
import shutil
import socket
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from serving import IDLE, server  # noqa: F401

from benchmarks.serving import PATIENCE_SECONDS

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


def eventually(find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Marionette:
    """Firefox's own protocol for WebDriver: each message is its length, a colon and JSON."""

    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.call(
            "NewSession", timeouts={"implicit": 1000 * PATIENCE_SECONDS, "script": 1000 * PATIENCE_SECONDS}
        )

    def call(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, answer = self._receive()
        assert not error, error
        return answer and answer.get("value")

    def find(self, selector):
        return self.call("FindElement", using="css selector", value=selector)

    def use(self, command, selector, **arguments):
        self.call(command, id=next(iter(self.find(selector).values())), **arguments)
        self.settle()

    def settle(self):
        self.call("ExecuteScript", script=f"return ({IDLE})()", args=[])

    def swipe(self, selector, right, down):
        steps = [
            {"type": "pointerMove", "origin": self.find(selector), "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": "pointer", "x": right, "y": down, "duration": 200},
            {"type": "pointerUp", "button": 0},
        ]
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}, "actions": steps}
        self.call("PerformActions", actions=[finger])
        self.settle()

    def _receive(self):
        return json.loads(self._stream.read(int(b"".join(iter(lambda: self._stream.read(1), b":")))))


@pytest.fixture
def firefox(tmp_path):
    if FIREFOX is None:
        pytest.skip("Firefox is not on PATH.")
    settings = {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "browser.download.alwaysOpenPanel": False,
        "dom.w3c_touch_events.enabled": 1,
        "network.dns.disabled": True,
    }
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in settings.items()]
    (tmp_path / "user.js").write_text("\n".join(lines))
    command, port = (
        [FIREFOX, "--headless", "--marionette", "--profile", tmp_path],
        tmp_path / "MarionetteActivePort",
    )
    with subprocess.Popen(command, env=os.environ | {"HOME": str(tmp_path)}) as process:
        try:
            number = int(eventually(lambda: port.exists() and port.read_text()))
            with socket.create_connection(("127.0.0.1", number), PATIENCE_SECONDS) as connection:
                yield Marionette(connection)
        finally:
            process.terminate()


def test_uploads_touch_and_downloads(firefox, server, photos, dress, tmp_path):
    def download(selector, name):
        firefox.use("ElementClick", selector)
        path = tmp_path / name
        eventually(lambda: path.exists() and path.stat().st_size and not list(tmp_path.glob("*.part")))
        return path

    firefox.call("Navigate", url=server.address)
    firefox.settle()
    firefox.use("ElementSendKeys", "#person-file input", text=str(photos["man-slim"]))
    firefox.use("ElementSendKeys", "#garment-file input", text=str(photos["green-polo"]))
    firefox.use("ElementClick", "#outfit-view input[value=points]")
    firefox.swipe(".point[name=hem_centre]", 0, 14)
    look = json.loads(download("#save-look", "look.json").read_text())
    assert look["offsets"]["top"]["hem_centre"][1] > 0.05
    picture = Image.open(download("#download-outfit", "fitting-room.png"))
    assert np.array_equal(picture, dress("man-slim", "green-polo", look=look).image)
