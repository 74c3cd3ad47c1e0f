"""A real server with the real models, and a real browser to point at it."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import APP, CHROMIUM, CHROMIUM_FLAGS, PATIENCE_SECONDS, running_app

STANDINS = Path(__file__).parent / "standins"
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {
    "viewport": {"width": 390, "height": 800},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": 2,
}


@pytest.fixture(scope="session")
def server(tmp_path_factory, room):
    """`room` has fetched the backbone, so the server has no reason to reach any other host."""
    scratch, program = (
        tmp_path_factory.mktemp("server"),
        [STANDINS / "offline.py", STANDINS / "shortages.py", APP],
    )
    with running_app(scratch, "--device", "cpu", program=program) as running:
        yield running
    assert not (scratch / "outbound.txt").read_text()


def pictures_on_disk(server):
    return {path for path in server.scratch.rglob("*") if path.suffix in (".jpg", ".png")}


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH.")
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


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
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.on("pageerror", faults.append)
        page.route(re.compile(f"^(?!{re.escape(server.address)}|{re.escape(address)})http"), keep_to_server)
        page.goto(address)
        settle(page.frames[-1])
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


IDLE = """() => new Promise((done) => {
    let quiet = 0;
    const check = () => {
        quiet = document.documentElement.dataset.busy === "false" ? quiet + 1 : 0;
        quiet > 4 ? done(true) : setTimeout(check, 30);
    };
    check();
})"""


def panel(page):
    return page.get_by_role("tabpanel")


def settle(page):
    page.wait_for_function(IDLE)


def switch(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def picture(page):
    settle(page)
    return panel(page).locator(".frame > img").get_attribute("src")


def said(page, words):
    """Expect a message, and dismiss all of them."""
    expect(page.locator(".toast-wrap")).to_contain_text(words)
    page.evaluate("document.querySelectorAll('.toast-close').forEach((button) => button.click())")


def tiles(page, gallery):
    return page.locator(f"#{gallery} .thumbnail-item")


def worn(page):
    return [words.removeprefix("✓ ") for words in tiles(page, "worn").all_inner_texts()]


def decoded(url):
    return np.array(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))), float)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    settle(page)


def control(page, label):
    return page.get_by_label(label, exact=True).locator("visible=true")


def slider(page, label):
    return control(page, f"range slider for {label}")


def choose(page, label, option):
    control(page, label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def tick(page, name):
    page.get_by_role("radio", name=name, exact=True).click()
    settle(page)


def slide(page, label, value):
    slider(page, label).fill(str(value))
    slider(page, label).dispatch_event("pointerup")
    settle(page)


def upload(page, kind, files):
    page.set_input_files(f"#{kind}-file input", files)
    settle(page)


def named(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name, exact=True).click()
    return download.value.path().read_bytes()


def fits_width(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
