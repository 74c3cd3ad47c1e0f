"""A visitor's work is never lost or silently changed, and their first steps give what they expect."""

# ruff: noqa: F811

import base64
import io
import json
import threading

import numpy as np
import pytest
from in_process import app, captions, file, running, saved_look, uploads  # noqa: F401
from PIL import Image

from benchmarks.serving import contents
from pipeline.examples import find_examples
from pipeline.outfit.look import read_look
from pipeline.ui import visits

TABLE = "t.csv", b"sku,image\nA,green-polo.jpg"
RULES = "rules.toml", b'version = 1\n[[rule]]\nname = "In"\nstyles = "full-tuck"'


def as_file(image):
    data = io.BytesIO()
    image.save(data, "png")
    return "photo.png", data.getvalue()


def pixels_of(data):
    return np.array(Image.open(io.BytesIO(data)), float)


def test_a_photo_and_a_top_give_that_person_in_that_top(app, file, dress):
    page = app.page()
    page.upload("person-file", file("man-slim"))
    page.upload("garment-file", file("green-polo"))
    assert np.array_equal(pixels_of(page.download("Download picture")), dress("man-slim", "green-polo").image)


def test_an_upload_past_the_limit_is_refused_until_one_is_removed(app, file, monkeypatch):
    monkeypatch.setattr(visits, "MOST_UPLOADS", 2)
    page = app.page()
    for name in ("green-polo", "coral-tank", "blue-jeans"):
        page.upload("garment-file", file(name))
    assert (page.errors, captions(page, "wardrobe")[:2]) == ([visits.FULL], ["coral-tank", "green-polo"])
    page.press("Remove upload")
    page.upload("garment-file", file("blue-jeans"))
    assert (page.errors, captions(page, "wardrobe")[:2]) == ([], ["blue-jeans", "green-polo"])


def test_a_saved_style_is_never_overwritten(app):
    page = app.page()
    page["Name of the style"]["value"] = "Mine"
    page.press("Save")
    look = saved_look(page)
    page.set("Hem", -30)
    page.press("Save")
    assert "already have a style called “Mine”" in page.errors[0]
    [(name, style)] = look["own_styles"].items()
    page.upload(
        "look-file", ("l.json", json.dumps(look | {"own_styles": {name: style | {"lower": 0.1}}}).encode())
    )
    own = saved_look(page)["own_styles"]
    assert (len(own), own[name]) == (2, style)


def test_a_garment_with_no_room_comes_back_with_its_edits(app, photos):
    page, whole = app.page(), Image.open(photos["man-slim"])
    for category in ("top", "outerwear", "trousers"):
        page.pick("worn", category)
        page.set("Hem", -20)
    look = saved_look(page)
    page.upload("person-file", as_file(whole.crop((0, 0, whole.width, int(0.48 * whole.height)))))
    assert "“Blue jeans” was taken off" in page.notices[0]
    assert [words for words in captions(page, "worn") if "Own" not in words] == ["Top", "Jacket"]
    page.pick("people", "people/woman-curvy")
    assert saved_look(page)["offsets"] == look["offsets"]


def test_correcting_a_category_leaves_one_garment_and_brings_back_what_it_displaced(app):
    page = app.page()
    page.pick("worn", "trousers")
    page.set("Waist", "high-waist")
    page.pick("wardrobe", "garments/dress/poppy-dress")
    listed = page.ids("wardrobe")
    page.set("Kind of garment", "top")
    assert (captions(page, "worn"), page.ids("wardrobe")) == (["Top", "Jacket", "Trousers"], listed)
    assert "trousers:high-waist" in saved_look(page)["styles"]
    other = app.page("c" * 40)
    other["keys"]["value"]["link"] = app.visit().link
    other.load()
    assert other.picture == page.picture


def test_a_corrected_category_is_kept_in_the_look(app, file, room, photos):
    def in_the_dress(key):
        page = app.page(key)
        page.upload("person-file", file("woman-slim"))
        page.upload("garment-file", file("poppy-dress"))
        return page

    page, other = in_the_dress("c" * 40), in_the_dress("d" * 40)
    assert saved_look(page).keys() == {"version", "styles", "offsets", "own_styles", "models"}
    page.set("Kind of garment", "top")
    page.set("Hem", -20)
    look = saved_look(page)
    assert (look["version"], list(look["categories"].values())) == (2, ["top"])
    other.upload("look-file", ("look.json", json.dumps(look).encode()))
    assert (other.picture, saved_look(other)) == (page.picture, look)

    job = {"person": photos["woman-slim"], "garments": [photos["poppy-dress"]], "look": look}
    for result in (room.dress(**job), *room.dress_many([job])):
        assert np.array_equal(pixels_of(page.download("Download picture")), result.image)
        assert result.look["categories"] == look["categories"]
    assert read_look(look).category_of(photos["green-polo"]) is None


def test_a_piece_lifted_off_a_model_stays_that_piece_when_corrected(app, file):
    page = app.page()
    page.upload("garment-file", file("man-athletic"))
    id = page.ids("on-model")[1]
    page.pick("on-model", id)
    page.set("Kind of garment", "top")
    piece = app.visit().uploads[id]
    assert piece.corrected["top"].colour == pytest.approx(piece.garment.colour, abs=12)


def test_there_is_one_person_with_one_outfit_and_one_haircut(app, file):
    page = app.page()
    page.upload("person-file", file("woman-slim"))
    page.upload("garment-file", file("coral-tank"))
    dressed, subject = page.picture, app.visit().uploads[uploads(page, "people")[0]]
    body = subject.readings["body"]
    page.open("Hairstyles")
    own, own_colour = page.download("Download picture"), page["any-colour"]["value"]
    page.set("Colour", "platinum")
    dyed = page.download("Download picture")
    page.open()
    assert page.picture != dressed and page.download("Download picture") == dyed != own
    assert subject.readings["body"] is body and len(uploads(page, "people")) == 1
    page.set("With the new haircut", False)
    assert page.picture == dressed
    page.open("Hairstyles")
    page.set("Colour", "")
    assert (page.download("Download picture"), page["any-colour"]["value"]) == (own, own_colour)


@pytest.mark.parametrize(
    ("tab", "name", "gallery"),
    [("Clothes", "person-file", "others"), ("Hairstyles", "portrait-file", "other-faces")],
)
def test_of_two_people_one_is_named_and_the_other_can_be_chosen(app, tab, name, gallery):
    examples, page = find_examples(), app.page(tab=tab)
    pair = [
        np.array(Image.open(one.path))
        for one in (examples.people if tab == "Clothes" else examples.portraits)[1:3]
    ]
    page.upload(name, as_file(Image.fromarray(np.hstack(pair))))
    assert "There are 2 people" in page.notices[0]
    if tab == "Clothes":
        page.pick("wardrobe", "garments/top/coral-tank")
    for index in (0, 1):
        page.pick(gallery, str(index))
        change = np.abs(pixels_of(page.download("Download picture")) - np.hstack(pair))
        halves = [half.mean() for half in np.hsplit(change, 2)]
        assert halves[index] > 10 * halves[1 - index]


def test_a_link_from_the_first_release_opens(app):
    look = {"version": 1, "styles": ["top:half-tuck"], "offsets": {"top": {"left_side": [0.05, 0.0]}}}
    garments = ["garments/top/green-polo", "garments/trousers/blue-jeans"]
    text = json.dumps({"person": "people/man-slim", "garments": garments, "look": look})
    page = app.page()
    page["keys"]["value"]["link"] = base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")
    page.load()
    assert app.visit().clothes.outfit.ids == {"people/man-slim", *garments}
    assert saved_look(page).items() >= look.items()


def test_a_look_applies_what_fits_and_names_the_rest(app):
    page = app.page()
    look = {
        "version": 1,
        "styles": ["untuck", "skirt:low-waist"],
        "offsets": {"dress": {"left_hem": [0, 0.1]}},
    }
    page.upload("look-file", ("look.json", json.dumps(look).encode()))
    assert page.notices == [
        "Left out, as nothing in this outfit suits it: “Low waist”, the changes to the dress."
    ]
    assert saved_look(page)["styles"] == ["top:untuck"]


def test_a_tile_is_the_picture_that_choosing_it_gives(app):
    page = app.page()
    page.set("Opening", 60)

    def tile():
        page.press("Every style")
        return contents(page["styles"]["value"][page.ids("styles").index("outerwear:closed")]["image"]["url"])

    before = tile()
    page.pick("styles", "outerwear:closed")
    assert saved_look(page)["offsets"] == {}
    assert tile() == before


def test_an_edit_that_goes_too_far_spares_the_earlier_ones_and_says_so(app):
    page = app.page()
    page.pick("worn", "top")
    page.set("Tuck", "untuck")
    page.set("Point", "right_hem")
    page.set("Up or down", 20)
    points = app.visit().clothes.controls["top"].points
    assert not page["warnings"]["visible"]
    unit = app.services.example_subject("people/woman-curvy").readings["body"].framed.body.unit
    page.trigger(
        "outfit-picture",
        "edit",
        {"name": "left_hem", "to": (points["left_hem"] - (1.5 * unit, unit)).tolist()},
    )
    after, offsets = app.visit().clothes.controls["top"].points, saved_look(page)["offsets"]["top"]
    assert -1.5 < offsets["left_hem"][0] < 0 and offsets["right_hem"] == [0, 0.12]
    assert after["right_hem"] == pytest.approx(points["right_hem"], abs=0.5)
    assert "left hem" in page["warnings"]["value"]


def test_a_catalogue_keeps_good_files_and_its_run(app, file):
    page, gate = app.page(tab="Catalogue"), threading.Event()
    for name, each in [
        ("table", TABLE),
        ("rules", RULES),
        ("garments", file("green-polo")),
        ("people", file("man-slim")),
    ]:
        page.upload(f"{name}-file", each)
    catalogue, good = app.visit().catalogue, dict(app.visit().catalogue.files)
    for name, each, cause in [
        ("table", ("bad.csv", b"nothing"), "bad.csv"),
        ("rules", ("bad.toml", b"version = = 1"), "bad.toml"),
        ("people", file("blue-jeans"), "no person"),
    ]:
        page.upload(f"{name}-file", each)
        assert cause in page.errors[0] and catalogue.files == good
    app.services.runs.join(lambda: gate.wait(60))
    page.press("Make the pictures")
    page.press("Stop")
    page.press("Stop")
    assert catalogue.run is None
    page.press("Make the pictures")
    page.upload("garments-file", file("coral-tank"))
    gate.set()
    app.services.runs.run(lambda: None)
    page.upload("garments-file", file("blue-jeans"))
    assert captions(app.page(tab="Catalogue"), "run-pictures") == ["A on man-slim\nIn"]


def test_a_note_on_a_row_that_succeeds_is_shown(app, file):
    page = app.page(tab="Catalogue")
    page.upload("table-file", ("t.csv", "sku,image\nÉté,green-polo.jpg".encode("cp1252")))
    page.upload("garments-file", file("green-polo"))
    page.upload("people-file", file("man-slim"))
    note = app.visit().catalogue.plan[0].message
    assert note and page["run-rows"]["value"]["data"][0][3] == f"Ready: {note}"
    page.finish_catalogue()
    assert page["run-rows"]["value"]["data"][0][3] == f"Made on man-slim: {note}"
