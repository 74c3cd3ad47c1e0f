"""The try-on page in Chromium, used as a shopper would."""

# ruff: noqa: F811

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from serving import (  # noqa: F401
    PHONE,
    browser,
    choose,
    control,
    decoded,
    downloaded,
    fits_width,
    named,
    picture,
    press,
    server,
    settle,
    slide,
    upload,
    visit,
)

from pipeline.photos import EDITED


def saved_look(page):
    return json.loads(downloaded(page, "Save look"))


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def worn(page):
    return page.locator("#worn .garment").all_inner_texts()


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
    expect(control(page, "Opening")).to_be_visible()
    expect(control(page, "Tuck")).to_have_count(0)
    choose(page, "Front", "Closed")
    closed = picture(page)
    assert closed != first
    expect(control(page, "Opening")).to_have_count(0)
    press(page, "Undo")
    expect(control(page, "Front")).to_have_value("open")
    assert picture(page) != closed
    press(page, "Redo")
    assert picture(page) == closed
    slide(page, "Hem", 0.4)
    press(page, "Reset")
    look = saved_look(page)
    assert (look["styles"], look["offsets"]) == ([], {})
    expect(control(page, "Hem")).to_have_value("0")


def test_points_and_sliders_stay_in_step(page):
    choose(page, "Tuck", "Untucked")
    press(page, "Drag to adjust")
    point, before = control(page, "Middle of the hem"), picture(page)
    start = centre(point)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0], start[1] + 20, steps=4)
    page.mouse.up()
    assert picture(page) != before
    assert centre(point) == pytest.approx(start + (0, 20), abs=1.5)
    assert float(control(page, "Hem").input_value()) > 0
    assert float(control(page, "Up or down").input_value()) > 0.05
    page.keyboard.press("Control+z")
    assert picture(page) == before
    assert centre(point) == pytest.approx(start, abs=1)
    slide(page, "Hem", -0.5)
    raised = centre(point)
    assert raised[1] < start[1] - 10
    point.press("Shift+ArrowUp")
    settle(page)
    assert centre(point)[1] < raised[1] - 5


def test_warnings_are_shown_until_they_no_longer_hold(page):
    look = {"version": 1, "offsets": {"top": {"left_hem": [-1.5, -1.0]}}}
    warnings = page.get_by_role("list", name="About this picture")
    upload(page, "look", named("look.json", json.dumps(look).encode()))
    expect(warnings).to_contain_text("shortened")
    expect(page.get_by_role("alert")).to_contain_text("shortened")
    press(page, "Reset")
    expect(warnings).to_be_hidden()


def test_quick_changes_end_on_the_last(page):
    slide(page, "Sleeve length", -0.6)
    wanted = picture(page)
    control(page, "Sleeve length").evaluate(
        "input => [0.1, -0.3, 0.05, -0.6].forEach(value => {"
        " input.value = value; input.dispatchEvent(new Event('change')); })"
    )
    expect(control(page, "Sleeve length")).to_have_value("-0.6")
    assert np.abs(decoded(picture(page)) - decoded(wanted)).mean() < 0.05


def test_phone_drags_by_touch_scrolls_and_keeps_the_picture_in_view(visit):
    page = visit(device=PHONE)
    assert fits_width(page)
    page.get_by_role("button", name="Drag to adjust").tap()
    point = control(page, "Left hem")
    start = centre(point)
    swipe(page, start, (0, 24))
    assert centre(point) == pytest.approx(start + (0, 24), abs=2)
    assert page.evaluate("scrollY") == 0
    assert len(picture(page)) < 150_000
    swipe(page, np.array([30, 300]), (0, -150))
    page.wait_for_function("scrollY > 50")
    control(page, "Looseness").scroll_into_view_if_needed()
    expect(page.locator("#tryon-glass")).to_be_in_viewport(ratio=0.99)
    control(page, "Looseness").tap(position={"x": 250, "y": 15})
    settle(page)
    assert float(control(page, "Looseness").input_value()) > 0


def test_uploads_download_and_the_same_picture_in_python(page, room, photos, server):
    upload(page, "person", photos["man-slim"])
    upload(page, "garment", photos["sunset-t-shirt"])
    choose(page, "Tuck", "Half tuck")
    slide(page, "Sleeve length", 0.5)
    image, look = Image.open(io.BytesIO(downloaded(page, "Download picture"))), saved_look(page)
    assert look["styles"] == ["top:half-tuck"]
    assert look["models"] == room.models
    assert image.info["Description"] == EDITED
    again = room.dress(photos["man-slim"], [photos["blue-jeans"], photos["sunset-t-shirt"]], look=look)
    assert np.array_equal(image, again.image)
    assert not [path for path in server.scratch.rglob("*") if path.suffix in (".jpg", ".png")]

    edited = picture(page)
    press(page, "Reset")
    upload(page, "look", named("look.json", json.dumps(look).encode()))
    assert picture(page) == edited
    press(page, "Copy link")
    expect(page.get_by_role("alert")).to_contain_text("stay private")
    press(page, "Delete my photos now")
    expect(page.locator('[data-key^="uploads/"]')).to_have_count(0)
    expect(control(page, "Undo")).to_be_disabled()


def test_link_opens_the_look_for_another_visitor(page, visit):
    press(page, "Tartan skirt")
    choose(page, "Waist", "High waist")
    slide(page, "Hem", 0.6)
    press(page, "Copy link")
    link = control(page, "Link to this look").input_value()
    other = visit(link)
    assert picture(other) == picture(page)
    assert worn(other) == ["Top", "Skirt"]
    expect(visit(link[:-25]).get_by_role("alert")).to_contain_text("link is damaged")


def test_bad_input_keeps_what_was_entered(page):
    slide(page, "Looseness", 0.5)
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
        expect(page.get_by_role("alert")).to_contain_text(cause)
        assert picture(page) == before
        expect(control(page, "Looseness")).to_have_value("0.5")


def test_garments_replace_their_rivals_and_take_their_edits_with_them(page):
    slide(page, "Hem", -0.3)
    press(page, "Poppy dress")
    assert worn(page) == ["Dress"]
    look = saved_look(page)
    assert (look["styles"], look["offsets"]) == ([], {})
    choose(page, "Kind of garment", "Top")
    assert worn(page)[0] == "Top"
    press(page, "Take off the top")
    expect(page.get_by_text("Nothing is being tried on")).to_be_visible()
    expect(page.get_by_role("button", name="Download picture")).to_be_disabled()
    press(page, "Undo")
    assert worn(page)[0] == "Top"


def test_a_garment_is_picked_from_a_model(page, photos):
    upload(page, "garment", photos["man-athletic"])
    dialog, before = page.get_by_role("dialog"), picture(page)
    expect(dialog.locator(".tile")).to_have_text(["Top", "Trousers"])
    dialog.get_by_role("button", name="Top").click()
    assert picture(page) != before
    expect(page.locator("#worn .garment").first).to_have_attribute("title", "man-athletic")


def test_a_saved_style_goes_on_another_garment_and_stays_private(page, visit):
    slide(page, "Sleeve length", -0.6)
    page.get_by_text("Save as a style").click()
    control(page, "Name of the style").fill("<i>Rolled</i>")
    press(page, "Save")
    press(page, "Mustard jumper")
    choose(page, "My styles", "None")
    plain = picture(page)
    choose(page, "My styles", "<i>Rolled</i>")
    assert picture(page) != plain
    assert [style["label"] for style in saved_look(page)["own_styles"].values()] == ["<i>Rolled</i>"]
    assert saved_look(visit())["own_styles"] == {}


def test_every_style_animation_and_stages(page):
    press(page, "Every style")
    grid = page.get_by_role("dialog")
    expect(grid.locator(".tile")).to_have_count(8)
    assert Image.open(io.BytesIO(downloaded(page, "Download"))).width > 2000
    grid.get_by_role("button", name="Side tuck").click()
    expect(control(page, "Tuck")).to_have_value("side-tuck")
    press(page, "Animate")
    film = page.locator("#film-picture").get_attribute("src")
    assert Image.open(io.BytesIO(base64.b64decode(film.partition(",")[2]))).n_frames > 10
    page.keyboard.press("Escape")
    page.get_by_text("How the picture is made").click()
    expect(page.locator("#stage-tiles img")).to_have_count(5)


def test_paste_and_camera(page, photos):
    page.evaluate(
        """bytes => {
            const clipboardData = new DataTransfer();
            clipboardData.items.add(new File([new Uint8Array(bytes)], "image.jpg"));
            document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        list(photos["woman-slim"].read_bytes()),
    )
    press(page, "The person trying on")
    expect(page.locator("#tryon-people button").first).to_have_attribute("title", "Your photo")
    press(page, "Camera")
    press(page, "Take now")
    expect(page.get_by_role("alert")).to_contain_text("Camera photo: no person was found")
