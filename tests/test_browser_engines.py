"""Uploads, touch and downloads in Debian's Firefox and WebKit, which Playwright cannot drive.

WebKit's driver turns the finger into a mouse.
"""

import json
import shutil

import numpy as np
import pytest
from PIL import Image
from webdrivers import eventually, firefox, webkit


@pytest.fixture(params=[(firefox, "firefox-esr"), (webkit, "WebKitWebDriver")], ids=["firefox", "webkit"])
def driver(request, tmp_path):
    start, program = request.param
    if shutil.which(program) is None:
        pytest.skip(f"{program} is not on PATH.")
    with start(program, tmp_path) as driver:
        yield driver


def test_uploads_touch_and_downloads(server, driver, photos, dress, tmp_path):
    def download(selector, name):
        driver.use("ElementClick", selector)
        path = tmp_path / name
        eventually(lambda: path.exists() and path.stat().st_size and not list(tmp_path.glob("*.part")))
        return path

    driver.call("Navigate", url=server.address)
    driver.settle()
    driver.use("ElementSendKeys", "#person-file input", text=str(photos["man-slim"]))
    driver.use("ElementSendKeys", "#garment-file input", text=str(photos["green-polo"]))
    driver.use("ElementClick", "#outfit-view input[value=points]")
    driver.swipe(".point[name=hem_centre]", 0, 14)
    look = json.loads(download("#save-look", "look.json").read_text())
    assert look["offsets"]["top"]["hem_centre"][1] > 0.05
    picture = Image.open(download("#download-outfit", "fitting-room.png"))
    assert np.array_equal(picture, dress("man-slim", "green-polo", look=look).image)
