"""What the server keeps of each visitor, for how long, and who can reach it."""

# ruff: noqa: F811

import errno
import gc
import io
import os
import threading
import time
import weakref
from pathlib import Path

import gradio as gr
import pytest
from in_process import BOB, app, captions, file, running, saved_look, uploads  # noqa: F401
from PIL import Image

from pipeline import InputError
from pipeline.examples import find_examples
from pipeline.photos import EDITED, MOST_BYTES
from pipeline.ui import files, server, visits
from pipeline.ui.expiry import DELETED, EXPIRED
from pipeline.ui.guard import LARGEST_FILE
from pipeline.ui.loading import Loader
from pipeline.ui.session import FAILED
from pipeline.ui.turns import BUSY, Turns
from pipeline.ui.uploads import GONE, Item


@pytest.fixture
def me(file):
    return file("man-slim")


def test_a_visitors_photos_are_theirs_alone_and_deleting_frees_them(app, me):
    alice, bob = app.page(), app.page(BOB)
    alice.upload("person-file", me)
    person, picture = uploads(alice, "people")[0], alice["outfit-picture"]["value"]["after"]
    alice.open("Hairstyles")
    alice.upload("style-file", ("model.jpg", find_examples().portraits[0].path.read_bytes()))
    style = uploads(alice, "cuts")[0]
    alice.open("Catalogue")
    alice.upload("table-file", ("t.csv", b"sku,image\nA,a.jpg"))

    def errors(page):
        found = []
        for tab, gallery, id in [
            ("Clothes", "people", person),
            ("Hairstyles", "portraits", person),
            ("Hairstyles", "cuts", style),
        ]:
            page.open(tab)
            page.pick(gallery, id)
            found += page.errors
        return found

    pages = app.blocks.state_holder.session_data.values()
    assert pages and not any(picture in str(each.config_values) for each in pages)
    assert app.visit(BOB).catalogue.files == {}
    assert (errors(bob), errors(alice)) == ([GONE] * 3, [])
    kept = [weakref.ref(app.visit().uploads[person].photo), weakref.ref(app.visit().uploads[style].style)]
    alice.press("Delete my photos now")
    gc.collect()
    assert [thing() is None for thing in kept] == [True] * 2
    assert errors(alice) == [GONE] * 3
    assert app.visit().catalogue.files == {}


@pytest.mark.parametrize(
    ("tab", "name", "gallery"),
    [
        ("Clothes", "person-file", "people"),
        ("Hairstyles", "portrait-file", "portraits"),
        ("Catalogue", "people-file", "people-added"),
        ("Clothes", "clothes-catcher", None),
    ],
)
def test_photos_go_within_an_hour_even_while_in_use(app, me, tab, name, gallery):
    page = app.page(tab=tab)
    page.upload(name, me)
    app.stay_until(54)
    assert app.visit().size and (not gallery or uploads(page, gallery))
    app.stay_until(56)
    assert app.visit().size == 0
    page.open(tab)
    assert DELETED in page.notices
    assert not gallery or not uploads(page, gallery)


def test_each_photo_expires_by_its_own_age_and_edits_stay(app, me, file):
    page = app.page()
    page.upload("person-file", me)
    pixels = weakref.ref(app.visit().uploads[uploads(page, "people")[0]].photo)
    app.stay_until(40)
    page.upload("garment-file", file("green-polo"))
    page.set("Hem", -30)
    page.pick("wardrobe", "garments/outerwear/red-bomber")
    page["Name of the style"]["value"] = "Mine"
    page.press("Save")
    look = saved_look(page)

    app.stay_until(56)
    assert pixels() is None
    page.set("Hem", 20)
    assert page.errors == [EXPIRED]
    assert (len(uploads(page, "people")), len(uploads(page, "wardrobe"))) == (0, 1)
    assert saved_look(page) == look

    page.upload("person-file", me)
    app.stay_until(96)
    page.open()
    assert (len(uploads(page, "people")), len(uploads(page, "wardrobe"))) == (1, 0)
    page.upload("garment-file", file("green-polo"))
    assert saved_look(page) == look


def test_an_idle_visit_loses_its_photos_and_keeps_its_choices(app, me):
    page = app.page()
    page["Name of the style"]["value"] = "Mine"
    page.press("Save")
    page.open("Hairstyles")
    page.upload("portrait-file", me)
    page.set("Colour", "grey")
    app.now = visits.IDLE_SECONDS + 1
    app.services.visits.sweep()
    page = app.page(tab="Hairstyles")
    assert (uploads(page, "portraits"), page["Colour"]["value"]) == ([], "grey")
    page.open()
    assert [style["label"] for style in saved_look(page)["own_styles"].values()] == ["Mine"]


def test_a_picture_made_from_a_photo_goes_with_it(app, me):
    page = app.page()
    page.upload("person-file", me)
    app.stay_until(50)
    page.pick("wardrobe", "garments/top/green-polo")
    page.open("Hairstyles")
    page.open()
    visit = app.visit()
    assert visit.hair.dressed
    app.stay_until(56)
    assert (visit.size, visit.clothes.picture, visit.hair.picture, visit.hair.thumbnails) == (
        0,
        None,
        None,
        {},
    )


def test_a_catalogue_keeps_its_table_and_its_newer_photos_and_its_run_goes_with_the_oldest(app, me, file):
    page = app.page(tab="Catalogue")
    page.upload("table-file", ("t.csv", b"sku,image\nA,green-polo.jpg"))
    page.upload("people-file", me)
    app.stay_until(30)
    page.upload("garments-file", file("green-polo"))
    page.finish_catalogue()
    assert page.ids("run-pictures")
    app.stay_until(56)
    assert [part.label for part in app.visit().catalogue.files.values()] == ["t.csv", "green-polo.jpg"]
    assert app.visit().catalogue.run is None


def test_a_disk_that_fills_during_a_catalogue_is_named(app, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    page = app.page(tab="Catalogue")
    monkeypatch.setattr(Path, "write_bytes", fill)
    page.press("Use the example")
    assert "disk is full" in page["run-problem"]["value"]


@pytest.mark.parametrize(
    ("tab", "name", "value"), [("Clothes", "Hem", -30), ("Hairstyles", "Colour", "grey")]
)
def test_a_lapsed_visit_of_examples_carries_on_in_each_tab(app, tab, name, value):
    page = app.page(tab=tab)
    page.set(name, value)
    picture = page.picture
    app.services.visits.forget_all()
    page.set(name, value)
    assert (page.picture, page.errors, page.notices) == (picture, [], [])
    assert app.visit().tab == page.tab
    assert Image.open(io.BytesIO(picture)).info["comment"] == EDITED.encode()


def test_a_request_that_breaks_changes_nothing_and_spares_the_next(app, monkeypatch):
    page = app.page()
    before = page.picture
    with monkeypatch.context() as broken:
        broken.setattr(app.services.room, "dress", lambda *_, **__: 1 / 0)
        page.set("Hem", 30)
    assert (page.errors, page.picture, page["Hem"]["value"]) == ([FAILED], before, 0)
    page.set("Hem", 30)
    assert not page.errors and page.picture != before


def test_a_catalogue_keeps_to_its_limits(app, me):
    page = app.page(tab="Catalogue")

    def add(name, data, kind):
        page.upload(f"{kind}-file", (name, data))
        return "".join(page.errors)

    assert "Rename it" in add("../t.csv", b"sku,image", "table")
    assert "over 1 MB" in add("t.csv", b" " * 1_000_001, "table")
    assert "cannot be read" in add("a.jpg", b"junk", "garments")
    assert [bool(add(f"{number}", me[1], "people")) for number in range(7)] == [False] * 6 + [True]
    assert not add("t.csv", b"sku,image\n" + b"".join(b"%d,a.jpg\n" % sku for sku in range(5)), "table")
    assert "would make 30 pictures" in page["run-problem"]["value"]


def test_deleting_stops_a_catalogue_that_is_under_way(app):
    gate, page = threading.Event(), app.page(tab="Catalogue")
    app.services.runs.join(lambda: gate.wait(60))
    page.press("Use the example")
    page.press("Make the pictures")
    assert "Waiting for a turn" in page["run-title"]["value"]
    run = app.visit().catalogue.run
    page.press("Delete my photos now")
    gate.set()
    assert app.services.runs.run(lambda: (run.finished, run.zip)) == (True, b"")


def test_a_full_queue_answers_politely_and_recovers(app, monkeypatch):
    page, gate, turns = app.page(), threading.Event(), Turns(at_once=1, waiting=1)
    monkeypatch.setattr(app.services, "turns", turns)
    held = [turns.join(lambda: gate.wait(60)), turns.join(lambda: 1 / 0)]
    page.press("Redo")
    assert page.errors == [BUSY]
    with pytest.raises(InputError, match=BUSY):
        turns.run(gate.set)
    gate.set()
    assert isinstance(held[1].exception(), ZeroDivisionError)
    page.press("Redo")
    assert not page.errors


def test_spare_uploads_go_before_visits_do_and_browsers_before_uploaders(app, monkeypatch):
    store, new_visit = visits.Visits(), app.services.new_visit
    made = {key: new_visit() for key in "abcde"}

    def left(most_bytes):
        monkeypatch.setattr(visits, "MOST_BYTES", most_bytes)
        store.sweep()
        return {
            key: len(visit.uploads) for key, visit in made.items() if store.find(key, new_visit()) is visit
        }

    for key, visit in made.items():
        store.find(key, visit)
        visit.clothes.outfit = visit.clothes.outfit.with_garments("01")
        visit.add_uploads([Item(str(number), "", "x" * 1000) for number in range(16 * (key in "abc"))])
    monkeypatch.setattr(visits, "MOST_VISITS", 4)
    assert left(40_000) == {"a": 2, "b": visits.MOST_UPLOADS, "c": visits.MOST_UPLOADS, "e": 0}
    assert made["a"].lost_photos
    assert left(5_000).keys() - {"e"} == {"b", "c"}


def test_files_are_swept_when_old_or_too_many(tmp_path, monkeypatch):
    folder = files.Files(tmp_path)
    paths = {age: folder.new_result("picture.png") for age in (0, 60, files.KEPT_SECONDS + 1)}
    for age, path in paths.items():
        path.parent.mkdir(parents=True)
        path.write_bytes(bytes(100_000))
        os.utime(path, (time.time() - age,) * 2)
    folder.sweep()
    assert [path.exists() for path in paths.values()] == [True, True, False]
    monkeypatch.setattr(files, "MOST_ON_DISK", 150_000)
    folder.sweep()
    assert [path.exists() for path in paths.values()] == [True, False, False]


def test_the_guard_lets_through_any_photo_that_can_be_read():
    assert LARGEST_FILE == MOST_BYTES


def test_on_a_space_the_page_is_not_told_to_fetch_the_hubs_header(monkeypatch, tmp_path):
    """Not by setting SYSTEM, on which the `spaces` package opens a port to other computers."""
    monkeypatch.setattr(gr.utils, "get_space", lambda: "ann/room")
    assert gr.Blocks(analytics_enabled=False).space_id == "ann/room"
    blocks = server._blocks(Loader(None, None, "cpu"), files.Files(tmp_path))
    assert blocks.get_config_file()["space_id"] is None
