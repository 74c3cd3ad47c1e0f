"""Just enough WebDriver for Firefox and WebKit. Each saves its downloads in the folder that it is given."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
from serving import IDLE

from benchmarks.serving import PATIENCE_SECONDS, free_port

TIMEOUTS = {"implicit": 1000 * PATIENCE_SECONDS, "script": 1000 * PATIENCE_SECONDS}


def eventually(find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Driver:
    """A subclass gives `call`."""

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


class Marionette(Driver):
    """Firefox's own protocol: each message is its length, a colon and JSON."""

    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.call("NewSession", timeouts=TIMEOUTS)

    def call(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, answer = self._receive()
        assert not error, error
        return answer and answer.get("value")

    def _receive(self):
        return json.loads(self._stream.read(int(b"".join(iter(lambda: self._stream.read(1), b":")))))


ROUTES = {
    "SetWindowRect": "window/rect",
    "Navigate": "url",
    "FindElement": "element",
    "ElementClick": "element/{}/click",
    "ElementSendKeys": "element/{}/value",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
}


class HttpDriver(Driver):
    def __init__(self, web):
        self._web = web
        self._session = eventually(self._new_session)

    def call(self, command, id=None, **arguments):
        answer = self._web.post(f"session/{self._session}/{ROUTES[command].format(id)}", json=arguments)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def _new_session(self):
        with suppress(httpx.ConnectError):
            answer = self._web.post("session", json={"capabilities": {"alwaysMatch": {"timeouts": TIMEOUTS}}})
            return answer.json()["value"]["sessionId"]


@contextmanager
def running(command, home):
    with subprocess.Popen(command, env=os.environ | {"HOME": str(home)}, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(program, folder):
    settings = {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        "dom.w3c_touch_events.enabled": 1,
        "network.dns.disabled": True,
    }
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in settings.items()]
    (folder / "user.js").write_text("\n".join(lines))
    port = folder / "MarionetteActivePort"
    with running([program, "--headless", "--marionette", "--profile", folder], folder):
        number = int(eventually(lambda: port.exists() and port.read_text()))
        with socket.create_connection(("127.0.0.1", number), PATIENCE_SECONDS) as connection:
            yield Marionette(connection)


@contextmanager
def webkit(program, folder):
    """It has no headless mode, so it gets a virtual screen."""
    port = free_port()
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x1000x24 -nolisten tcp"]
    web = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=PATIENCE_SECONDS)
    with running([*screen, program, "--host=127.0.0.1", f"--port={port}"], folder), web:
        driver = HttpDriver(web)
        driver.call("SetWindowRect", width=1400, height=950)
        yield driver
