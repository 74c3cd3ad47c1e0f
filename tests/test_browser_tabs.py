"""The hairstyle and catalogue tabs in Chromium, and the ways between the tabs."""

import io
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from serving import (
    PHONE,
    choose,
    control,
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
    switch,
    tick,
    tiles,
    upload,
    worn,
)

from pipeline import HairAdvisor
from pipeline.examples import find_examples
from pipeline.photos import EDITED

PORTRAITS = [example.path for example in find_examples().portraits]


@pytest.fixture(scope="module")
def advisor(room):
    return HairAdvisor("cpu", perceiver=room.perceiver)


@pytest.fixture
def page(visit):
    page = visit()
    switch(page, "Hairstyles")
    return page


def listed(page):
    return [words.removeprefix("✓ ").replace(" ★", "") for words in tiles(page, "cuts").all_inner_texts()]


def captions(matches):
    return [
        f"{one.name[0].upper()}{one.name[1:]}, {one.length}\n{one.prospect} {one.reason}" for one in matches
    ]


def rows(page):
    return page.locator("#run-rows [data-row][data-col='3']")


def test_the_page_advises_and_draws_as_python_does(page, advisor):
    upload(page, "portrait", PORTRAITS[-1])
    portrait = advisor.portrait(PORTRAITS[-1])
    advice = advisor.choose(portrait)
    assert listed(page) == captions(advice)
    expect(page.locator('#cuts img[src^="data:image"]')).to_have_count(3)
    expect(page.get_by_text("No stylist chose these")).to_be_visible()

    tick(page, "Face shape")
    expect(page.locator("#face-shape")).to_contain_text(portrait.face.shape_name.capitalize())
    expect(page.locator(".measures path")).to_have_count(6)
    drawn = {name: page.locator(f".measures path.{name}").bounding_box() for name in ("h", "w2")}
    assert drawn["w2"]["width"] / drawn["h"]["height"] == pytest.approx(portrait.face.vector[0], abs=0.06)

    tick(page, "Long")
    tick(page, "Women's")
    page.get_by_text("Correct your hair").click()
    choose(page, "Volume", "Large: thick")
    choose(page, "Hardness", "Medium")
    page.get_by_text("Which measurements count").click()
    slide(page, "Jaw to cheeks", 4)
    slide(page, "Width to length", 0)
    wishes = {"length": "long", "worn_by": "women", "volume": "large", "hardness": "medium"}
    advice = advisor.choose(portrait, **wishes, weights=[0, 4, 1, 1, 1, 1])
    assert listed(page) == captions(advice)

    tiles(page, "cuts").last.click()
    settle(page)
    tick(page, "Auburn")
    slide(page, "Size", 100)
    slide(page, "Up or down", -100)
    image = Image.open(io.BytesIO(downloaded(page, "Download picture")))
    assert np.array_equal(image, advisor.wear(portrait, advice[-1].style, "auburn", (0, -0.15), 1.25))
    assert image.info["Description"] == EDITED
    tick(page, "Before and after")
    expect(page.locator("#hair-picture .before")).to_be_visible()


def test_starred_cuts_stay_for_comparison_and_a_photo_gives_another(page):
    first, before = listed(page)[0], picture(page)
    press(page, "☆ Star")
    press(page, "More cuts")
    assert len(listed(page)) > 3
    tick(page, "Short")
    choose(page, "Fringe", "Blunt")
    choose(page, "Texture", "Coily")
    expect(page.get_by_text("No style in the gallery fits")).to_be_visible()
    assert first.partition("\n")[0] in listed(page)[0]
    press(page, "Clear")

    upload(page, "style", named("<b>Mum.jpg", PORTRAITS[-1].read_bytes()))
    expect(tiles(page, "cuts").first).to_contain_text("<b>Mum")
    assert picture(page) != before
    press(page, "☆ Star")
    press(page, "Side by side")
    expect(tiles(page, "lineup")).to_have_count(3)
    assert Image.open(io.BytesIO(downloaded(page, "Download"))).info["comment"] == EDITED.encode()
    tiles(page, "lineup").last.click()
    assert picture(page) == before

    upload(page, "portrait", named("junk.jpg", b"junk"))
    said(page, "junk.jpg: it cannot be read")
    assert picture(page) == before
    press(page, "Delete my photos now")
    expect(page.locator('img[alt*="Mum"]')).to_have_count(0)


def test_own_hair_is_shown_corrected_recoloured_and_taken_along(page, advisor):
    upload(page, "portrait", PORTRAITS[-1])
    portrait, first = advisor.portrait(PORTRAITS[-1]), listed(page)
    expect(page.locator("#own-hair")).to_contain_text(str(portrait.face.own))
    press(page, "More cuts")
    assert listed(page)[:3] == first and len(listed(page)) == 9
    page.get_by_text("Correct your hair").click()
    choose(page, "Your length", "Short")
    expect(page.locator("#own-hair")).to_contain_text("short, wavy")
    assert any("months' growth" in words for words in listed(page))

    upload(page, "style", PORTRAITS[-2])
    lifted = picture(page)
    tick(page, "Men's")
    assert picture(page) == lifted
    assert downloaded(page, "Card for the hairdresser").startswith(b"%PDF")

    choose(page, "Highlights", "Blonde")
    page.get_by_label("Keep my cut, and only colour it").check()
    settle(page)
    image = Image.open(io.BytesIO(downloaded(page, "Download picture")))
    assert np.array_equal(image, advisor.recolour(portrait, highlights="blonde"))
    tiles(page, "cuts").last.click()
    expect(page.get_by_label("Keep my cut, and only colour it")).not_to_be_checked()


def test_one_person_crosses_the_tabs_on_a_phone_by_keyboard(visit):
    page = visit(device=PHONE)
    dressed, clothes = picture(page), page.get_by_role("tab", name="Clothes")
    press(page, "Style the hair")
    expect(page.get_by_role("tab", name="Hairstyles")).to_be_focused()
    expect(control(page, "Woman curvy")).to_have_attribute("aria-pressed", "true")
    assert fits_width(page)
    slider(page, "Size").scroll_into_view_if_needed()
    expect(page.locator("#hair-picture")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Try on clothes").press("Enter")
    expect(page.get_by_label("With the new haircut")).to_be_checked()
    assert picture(page) != dressed
    assert worn(page) == ["Top", "Jacket", "Trousers"]
    clothes.press("ArrowLeft")
    expect(page.locator("#results")).to_be_visible()
    assert fits_width(page)
    page.keyboard.press("ArrowRight")
    expect(clothes).to_have_attribute("aria-selected", "true")


def test_reload_and_back_bring_back_the_work_on_the_same_tab(visit, photos, server):
    page = visit()
    upload(page, "person", photos["man-slim"])
    press(page, "Green polo")
    slide(page, "Hem", 30)
    outfit = picture(page)
    page.reload()
    assert picture(page) == outfit
    expect(slider(page, "Hem")).to_have_value("30")
    switch(page, "Hairstyles")
    tick(page, "Auburn")
    hair = picture(page)
    page.goto(f"{server.address}gradio_api/app_id")
    page.go_back()
    assert picture(page) == hair


def test_a_catalogue_is_planned_run_and_zipped(visit, photos, server):
    page, from_the_api = visit(), pictures_on_disk(server)
    switch(page, "Catalogue")
    press(page, "Use the example")
    expect(rows(page)).to_contain_text(["Ready"] * 6)
    assert downloaded(page, "rules.toml").count(b"[[rule]]") > 1
    press(page, "Clear")
    expect(page.get_by_role("button", name="rules.toml")).to_be_visible()
    press(page, "Yes, clear")

    table = f"SKU;Image\n<i>Été</i>;shop\\Polo vert.jpg\nB;{photos['coral-tank']}\n"
    upload(page, "table", named("spring.csv", table.encode("utf-8-sig")))
    upload(page, "garments", named("Polo vert.jpg", photos["green-polo"].read_bytes()))
    upload(page, "rules", named("rules.toml", b'version = 1\n[[rule]]\nname = "In"\nstyles = "baggy"'))
    expect(page.locator("#run-problem")).to_contain_text("rules.toml, rule 1")
    upload(page, "rules", named("rules.toml", b'version = 1\n[[rule]]\nname = "In"\nstyles = "full-tuck"'))
    expect(rows(page)).to_contain_text(["Ready", "not among the upl"])
    expect(page.locator("#run-rows")).to_contain_text("<i>Été</i>")
    expect(page.get_by_role("button", name="Make the pictures")).to_be_disabled()
    upload(page, "people", photos["man-slim"])
    press(page, "Make the pictures")
    expect(page.locator("#run-title")).to_have_text("1 picture made, 1 failed")
    page.reload()
    expect(page.locator("#run-title")).to_have_text("1 picture made, 1 failed")
    expect(page.locator("#run-pictures img")).to_have_count(1)
    names = zipfile.ZipFile(io.BytesIO(downloaded(page, "Download zip"))).namelist()
    assert names == ["i-Été-i_man-slim.jpg", "i-Été-i_man-slim.json", "index.html", "outcomes.csv"]
    assert pictures_on_disk(server) <= from_the_api
    press(page, "Delete my photos now")
    expect(page.locator("#run-pictures img, #people-added img, #garments-added img")).to_have_count(0)


def test_a_shopify_export_is_made_into_pictures(visit, photos):
    address = "https://shop.example/files/polo.jpg?v=17"
    export = (
        "Handle,Title,Type,Option1 Name,Option1 Value,Variant SKU,Variant Price,Image Src,Variant Image\n"
        f"polo,Polo,T-Shirts,Size,S,P-S,9.50,{address},\npolo,,,,M,P-M,9.50,,\n"
    )
    page = visit()
    switch(page, "Catalogue")
    upload(page, "table", named("products_export.csv", export.encode()))
    upload(page, "garments", named("polo.jpg", photos["green-polo"].read_bytes()))
    upload(page, "people", photos["man-slim"])
    press(page, "Make the pictures")
    expect(page.locator("#run-title")).to_have_text("1 picture made")


def test_photos_with_one_name_are_never_mixed_up(visit, room, photos, tmp_path):
    garments = {"red": photos["coral-tank"], "blue": photos["blue-jeans"]}
    for folder, photo in garments.items():
        (tmp_path / folder).mkdir()
        shutil.copy(photo, tmp_path / folder / "front.jpg")
    (tmp_path / ".DS_Store").write_bytes(b"junk")
    page, table = visit(), b"sku,image\nred,red/front.jpg\nblue,blue/front.jpg\n"
    switch(page, "Catalogue")
    upload(page, "table", named("shop.csv", table))
    for folder in ("blue", "red"):
        upload(page, "garments", tmp_path / folder / "front.jpg")
        expect(rows(page)).to_contain_text(["more than one file"] * 2)
    expect(page.locator("#garments-added img")).to_have_count(2)

    upload(page, "folder", tmp_path)
    expect(rows(page)).to_contain_text(["Ready"] * 2)
    expect(page.locator("#garments-added img")).to_have_count(2)
    for person in ("man-slim", "woman-slim", "woman-slim"):
        upload(page, "people", named("me.jpg", photos[person].read_bytes()))
    assert page.locator("#people-added img").count() == 2
    press(page, "Make the pictures")
    expect(page.locator("#run-title")).to_have_text("4 pictures made")
    made = zipfile.ZipFile(io.BytesIO(downloaded(page, "Download zip")))
    for sku, name, person in (("red", "me", "man-slim"), ("blue", "me-2", "woman-slim")):
        image = np.array(Image.open(made.open(f"{sku}_{name}.jpg")), float)
        assert np.abs(image - room.dress(photos[person], [garments[sku]]).image).mean() < 2
