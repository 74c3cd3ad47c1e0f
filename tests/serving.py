"""A real server with the real models, and a real browser to point at it."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[1]
PATIENCE_MS = 60_000
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {
    "viewport": {"width": 390, "height": 800},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": 2,
}
FLAGS = [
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
    scratch: Path
    """Every temporary file of the server's is under this."""


@contextmanager
def running_app(scratch):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, "app.py", "--no-browser", "--port", str(port)]
    ours = {name: value for name, value in os.environ.items() if not name.startswith(("GRADIO_", "SPACE_"))}
    with subprocess.Popen(
        command, cwd=ROOT, env=ours | {"TMPDIR": str(scratch)}, stdout=subprocess.PIPE, text=True
    ) as app:
        try:
            address = next(
                (found[0] for line in app.stdout if (found := re.search(r"http://\S+", line))), None
            )
            assert address, "The app ended without opening."
            yield Server(address, scratch)
        finally:
            app.terminate()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def visit(server, browser):
    """Open the page as a new visitor. It must raise no error and ask nothing of any other host."""
    contexts, faults = [], []

    def keep_to_server(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(address=server.address, device=DESKTOP):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.route(re.compile(f"^(?!{re.escape(server.address)})http"), keep_to_server)
        page.goto(address)
        settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def settle(page):
    expect(page.locator("#mirror")).to_have_attribute("aria-busy", "false")
