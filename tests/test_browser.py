"""The try-on page in Chromium, used as a shopper would."""

import base64
import io
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from serving import (
    PHONE,
    choose,
    control,
    decoded,
    downloaded,
    fits_width,
    named,
    picture,
    pictures_on_disk,
    press,
    said,
    settle,
    slide,
    slider,
    tiles,
    upload,
    worn,
)

from pipeline.photos import EDITED


def saved_look(page):
    return json.loads(downloaded(page, "Save look"))


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def swipe(page, start, travel):
    session = page.context.new_cdp_session(page)
    for step, share in enumerate(np.linspace(0, 1, 6)):
        x, y = start + share * np.array(travel)
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)


@pytest.fixture
def page(visit):
    """On the opening example, less its jacket."""
    page = visit()
    press(page, "Take off the jacket")
    return page


def test_style_undo_redo_and_reset(visit):
    page = visit()
    first = picture(page)
    assert worn(page) == ["Top", "Jacket", "Trousers"]
    expect(slider(page, "Opening")).to_be_visible()
    expect(control(page, "Tuck")).to_have_count(0)
    choose(page, "Front", "Closed")
    closed = picture(page)
    assert closed != first
    expect(slider(page, "Opening")).to_have_count(0)
    press(page, "Undo")
    expect(control(page, "Front")).to_have_value("Open")
    assert picture(page) != closed
    press(page, "Redo")
    assert picture(page) == closed
    slide(page, "Hem", 40)
    press(page, "Reset")
    look = saved_look(page)
    assert (look["styles"], look["offsets"]) == ([], {})
    expect(slider(page, "Hem")).to_have_value("0")


def test_points_and_sliders_stay_in_step(page):
    choose(page, "Tuck", "Untucked")
    page.get_by_text("Move one point").click()
    settle(page)
    point, before = control(page, "Middle of the hem"), picture(page)
    start = centre(point)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0], start[1] + 20, steps=4)
    page.mouse.up()
    assert picture(page) != before
    assert centre(point) == pytest.approx(start + (0, 20), abs=1.5)
    assert float(slider(page, "Hem").input_value()) > 0
    assert float(slider(page, "Up or down").input_value()) > 8
    page.keyboard.press("Control+z")
    assert picture(page) == before
    assert centre(point) == pytest.approx(start, abs=1)
    slide(page, "Hem", -50)
    raised = centre(point)
    assert raised[1] < start[1] - 10
    point.press("Shift+ArrowUp")
    settle(page)
    assert centre(point)[1] < raised[1] - 5


def test_warnings_are_shown_until_they_no_longer_hold(page):
    look = {"version": 1, "offsets": {"top": {"left_hem": [-1.5, -1.0]}}}
    warnings = page.locator("#warnings")
    upload(page, "look", named("look.json", json.dumps(look).encode()))
    expect(warnings).to_contain_text("shortened")
    said(page, "shortened")
    press(page, "Reset")
    expect(warnings).to_be_hidden()


def test_quick_changes_end_on_the_last(page):
    slide(page, "Sleeve length", -60)
    wanted = picture(page)
    slider(page, "Sleeve length").evaluate(
        "async input => { for (const value of [10, -30, 5, -60]) { input.value = value;"
        " for (const name of ['input', 'pointerup']) input.dispatchEvent(new Event(name, {bubbles: true}));"
        " await new Promise(later => setTimeout(later, 20)); } }"
    )
    settle(page)
    expect(slider(page, "Sleeve length")).to_have_value("-60")
    assert np.abs(decoded(picture(page)) - decoded(wanted)).mean() < 0.05


def test_phone_drags_by_touch_scrolls_and_keeps_the_picture_in_view(visit):
    page = visit(device=PHONE)
    assert fits_width(page)
    page.get_by_role("radio", name="Drag to adjust").tap()
    settle(page)
    point = control(page, "Left hem")
    start = centre(point)
    swipe(page, start, (0, 24))
    assert centre(point) == pytest.approx(start + (0, 24), abs=2)
    assert page.evaluate("scrollY") == 0
    assert len(picture(page)) < 150_000
    swipe(page, np.array([30, 300]), (0, -150))
    page.wait_for_function("scrollY > 50")
    slider(page, "Looseness").scroll_into_view_if_needed()
    expect(page.locator("#outfit-picture")).to_be_in_viewport(ratio=0.99)
    slider(page, "Looseness").evaluate("input => input.scrollIntoView({block: 'end'})")
    before = picture(page)
    for across in (0, 90):
        swipe(page, centre(slider(page, "Looseness")) + (across, 0), (8, -60))
        expect(slider(page, "Looseness")).to_have_value("0")
    assert picture(page) == before
    slider(page, "Looseness").scroll_into_view_if_needed()
    swipe(page, centre(slider(page, "Looseness")), (90, 0))
    assert picture(page) != before
    assert float(slider(page, "Looseness").input_value()) > 0


def test_uploads_download_and_the_same_picture_in_python(page, room, photos, server):
    from_the_api = pictures_on_disk(server)
    upload(page, "person", photos["man-slim"])
    upload(page, "garment", photos["sunset-t-shirt"])
    choose(page, "Tuck", "Half tuck")
    slide(page, "Sleeve length", 50)
    image, look = Image.open(io.BytesIO(downloaded(page, "Download picture"))), saved_look(page)
    assert look["styles"] == ["top:half-tuck"]
    assert look["models"] == room.models
    assert image.info["Description"] == EDITED
    again = room.dress(photos["man-slim"], [photos["sunset-t-shirt"]], look=look)
    assert np.array_equal(image, again.image)
    assert pictures_on_disk(server) <= from_the_api

    edited = picture(page)
    press(page, "Reset")
    upload(page, "look", named("look.json", json.dumps(look).encode()))
    assert picture(page) == edited
    press(page, "Copy link")
    said(page, "stay private")
    press(page, "Delete my photos now")
    expect(control(page, "man-slim")).to_have_count(0)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_link_opens_the_look_for_another_visitor(page, visit):
    press(page, "Tartan skirt")
    choose(page, "Waist", "High waist")
    slide(page, "Hem", 60)
    press(page, "Copy link")
    link = page.get_by_label("Link to this look").input_value()
    other = visit(link)
    assert picture(other) == picture(page)
    assert worn(other) == ["Top", "Skirt"]
    said(visit(link[:-25]), "link is damaged")


def test_bad_input_keeps_what_was_entered(page):
    slide(page, "Looseness", 50)
    before, blank = picture(page), io.BytesIO()
    Image.new("RGB", (400, 600), "teal").save(blank, "png")
    for kind, name, data, cause in [
        ("person", "<img src=x>.jpg", b"not a picture", "cannot be read"),
        ("person", "wall.png", blank.getvalue(), "wall.png: no person was found"),
        ("garment", "empty.jpg", b"", "cannot be read"),
        ("look", "look.json", b'{"version": 1, "styles": ["<b>bold</b>"]}', "'<b>bold</b>'. Choose from"),
        ("look", "look.json", b'{"version": 7}', "'version'"),
    ]:
        upload(page, kind, named(name, data))
        said(page, cause)
        assert picture(page) == before
        expect(slider(page, "Looseness")).to_have_value("50")


def test_garments_replace_their_rivals_and_take_their_edits_with_them(page):
    slide(page, "Hem", -30)
    press(page, "Poppy dress")
    assert worn(page) == ["Dress"]
    look = saved_look(page)
    assert (look["styles"], look["offsets"]) == ([], {})
    choose(page, "Kind of garment", "Top")
    assert worn(page)[0] == "Top"
    press(page, "Take off the top")
    press(page, "Trousers")
    press(page, "Take off the trousers")
    expect(page.get_by_text("Nothing is being tried on")).to_be_visible()
    expect(page.get_by_role("button", name="Save look")).to_be_disabled()
    expect(page.get_by_role("button", name="Take off")).to_be_focused()
    press(page, "Undo")
    assert worn(page)[0] == "Trousers"


def test_a_garment_is_picked_from_a_model(page, photos):
    upload(page, "garment", photos["man-athletic"])
    before = picture(page)
    expect(tiles(page, "on-model")).to_have_text(["Top from man-athletic", "Trousers from man-athletic"])
    tiles(page, "on-model").first.click()
    assert picture(page) != before
    expect(control(page, "Top from man-athletic")).to_have_attribute("aria-pressed", "true")


def test_a_saved_style_goes_on_another_garment_and_stays_private(page, visit):
    slide(page, "Sleeve length", -60)
    page.get_by_text("Save as a style").click()
    page.get_by_label("Name of the style").fill("<i>Rolled</i>")
    press(page, "Save")
    expect(slider(page, "Sleeve length")).to_have_value("-60")
    press(page, "Mustard jumper")
    choose(page, "My styles", "None")
    plain = picture(page)
    choose(page, "My styles", "<i>Rolled</i>")
    assert picture(page) != plain
    assert [style["label"] for style in saved_look(page)["own_styles"].values()] == ["<i>Rolled</i>"]
    assert saved_look(visit())["own_styles"] == {}


def test_every_style_animation_and_stages(page):
    page.get_by_role("button", name="Every style").click()
    expect(page.locator("#outfit-picture .progress-level")).to_contain_text("%")
    expect(tiles(page, "styles")).to_have_count(8)
    assert Image.open(io.BytesIO(downloaded(page, "Download"))).width > 2000
    press(page, "Side tuck")
    expect(control(page, "Tuck")).to_have_value("Side tuck")
    press(page, "Animate")
    film = page.locator("#pictures img").get_attribute("src")
    assert Image.open(io.BytesIO(base64.b64decode(film.partition(",")[2]))).n_frames > 10
    press(page, "How it is made")
    expect(tiles(page, "pictures")).to_have_count(5)
    for name, pictures in (("Download", 5), ("Save before and after", 2)):
        sheet = Image.open(io.BytesIO(downloaded(page, name)))
        assert sheet.width > 400 * pictures
        assert sheet.info["comment"] == EDITED.encode()


def test_paste_and_camera(page, photos):
    page.evaluate(
        """bytes => {
            const clipboardData = new DataTransfer();
            clipboardData.items.add(new File([new Uint8Array(bytes)], "image.jpg"));
            document.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
        }""",
        list(photos["woman-slim"].read_bytes()),
    )
    press(page, "The person trying on")
    expect(tiles(page, "people").first).to_have_attribute("title", "image")
    press(page, "Camera")
    press(page, "Take now")
    said(page, "Camera photo: no person was found")


HOST = """<meta name="viewport" content="width=device-width"><body style="margin: 50px 0 0">
<iframe src="ADDRESS" scrolling="no" allow="camera" style="width: 100%; height: 90vh; border: 0"></iframe>
<script>
  // The host's half of iframe-resizer, whose other half Gradio loads.
  const frame = document.querySelector("iframe");
  const greeting = "[iFrameSizer]app:8:false:false:32:true:true:null:taggedElement:null:null:0:false:parent";
  const asking = setInterval(() => frame.contentWindow.postMessage(greeting, "*"), 200);
  onmessage = ({ data }) => {
    const [name, height, , kind] = String(data).split(":");
    if (name === "[iFrameSizer]app") clearInterval(asking);
    if (kind === "size") frame.style.height = height + "px";
  };
</script>"""


@pytest.fixture
def host(server, tmp_path):
    """A page of another origin that frames the app, as a Space's does."""
    (tmp_path / "index.html").write_text(HOST.replace("ADDRESS", server.address))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://localhost:{host.server_port}/"
        host.shutdown()


@pytest.mark.parametrize("device", [PHONE, {"viewport": {"width": 1366, "height": 700}}])
def test_in_a_frame_that_grows_the_picture_the_camera_and_messages_stay_on_screen(visit, host, device):
    page = visit(host, device)
    frame = page.frames[-1]
    page.wait_for_function("frame.offsetHeight > innerHeight")
    expect(frame.locator("#outfit-picture")).to_be_in_viewport(ratio=0.99)
    slider(frame, "Looseness").evaluate("input => input.scrollIntoView({block: 'end'})")
    expect(frame.locator("#outfit-picture")).to_be_in_viewport(ratio=0.99)
    expect(slider(frame, "Looseness")).to_be_in_viewport()
    frame.get_by_role("button", name="Camera").press("Enter")
    expect(frame.locator("video")).to_be_in_viewport(ratio=0.99)
    press(frame, "Cancel")
    press(frame, "Delete my photos now")
    expect(frame.locator(".toast-body")).to_be_in_viewport(ratio=0.99)
