"""What the server keeps of each visitor, for how long, and who can reach it."""

import errno
import io
import json
import os
import threading
import time
import weakref
from pathlib import Path

import pytest
from PIL import Image

from benchmarks.serving import contents
from pipeline import InputError
from pipeline.examples import find_examples
from pipeline.photos import EDITED, MOST_BYTES
from pipeline.ui import files, visits
from pipeline.ui.desk import EXPIRED, FAILED, Desk
from pipeline.ui.guard import LARGEST_FILE
from pipeline.ui.hair.sittings import Sitting
from pipeline.ui.shop import Shop
from pipeline.ui.tryon.outfits import ChosenOutfit, OutfitHistory
from pipeline.ui.turns import BUSY, Turns
from pipeline.ui.uploads import Item

ALICE, BOB = "a" * 40, "b" * 40


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture(scope="module")
def shop(room):
    return Shop(room, find_examples())


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def desk(shop, clock):
    return Desk(shop, visits.Visits(clock))


@pytest.fixture
def me(photos):
    return "me.jpg", photos["man-slim"].read_bytes()


def ask(desk, visitor, action, file=None, tab="tryon", **arguments):
    return desk.answer({"visitor": visitor, "tab": tab, "action": action, "arguments": arguments}, file)


def new_visit():
    return visits.Visit(OutfitHistory(ChosenOutfit(person="0")), Sitting(portrait=""))


def test_a_visitors_photos_are_theirs_alone_and_deleting_frees_them(desk, me):
    person = ask(desk, ALICE, "upload_person", me)["view"]["person"]
    ask(desk, ALICE, "upload_portrait", me, "hair")
    model = "model.jpg", find_examples().portraits[0].path.read_bytes()
    sitting = ask(desk, ALICE, "upload_style", model, "hair")["view"]["sitting"]
    table = ask(desk, ALICE, "add_file", ("t.csv", b"sku"), "catalogue", kind="table")["view"]["files"][
        "table"
    ]
    reaches = [
        ("tryon", "choose_person", {"id": person}),
        ("hair", "choose_portrait", {"id": sitting["portrait"]}),
        ("hair", "change", {"changes": {"style": sitting["style"]}}),
        ("catalogue", "download_file", {"id": table[0]["id"]}),
    ]

    def errors(visitor):
        return [ask(desk, visitor, action, None, tab, **more).get("error") for tab, action, more in reaches]

    assert all("no longer here" in error for error in errors(BOB))
    assert not any(errors(ALICE))
    shelf = desk.visits.find(ALICE, new_visit()).shelf
    kept = [shelf[person].whole.photo, shelf[sitting["portrait"]].whole.photo, shelf[sitting["style"]].style]
    kept, shelf = [weakref.ref(thing) for thing in kept], None
    ask(desk, ALICE, "forget")
    assert all("no longer here" in error for error in errors(ALICE))
    assert [thing() is None for thing in kept] == [True] * 3


@pytest.mark.parametrize(
    ("tab", "action", "more"),
    [
        ("tryon", "upload_person", {}),
        ("hair", "upload_portrait", {}),
        ("catalogue", "add_file", {"kind": "people"}),
    ],
)
def test_photos_go_within_an_hour_even_while_in_use(desk, clock, me, tab, action, more):
    assert ask(desk, ALICE, action, me, tab, **more)["view"]["link"] is None
    for clock.now in (1200, 2400, 3500):
        assert ask(desk, ALICE, "open_tab", tab=tab)["view"]["link"] is None
    answer = desk.answer({"visitor": ALICE, "tab": tab, "action": "open_tab", "returning": True})
    assert answer["error"] == EXPIRED
    assert answer["view"]["link"]


def stay_until(desk, clock, minute, tab="tryon"):
    """Keep the visit active, and return the tab's first answer after a sweep at that time."""
    while clock.now < 60 * minute:
        clock.now = min(clock.now + 1200, 60 * minute)
        desk.visits.find(ALICE, new_visit())
        desk.visits.sweep()
    return ask(desk, ALICE, "open_tab", tab=tab)


def saved_look(desk):
    return json.loads(contents(ask(desk, ALICE, "download_look")["download"]["url"]))


def test_each_photo_expires_by_its_own_age_and_edits_stay(desk, clock, me, photos):
    top = "top.jpg", photos["green-polo"].read_bytes()
    person = ask(desk, ALICE, "upload_person", me)["view"]["person"]
    pixels = weakref.ref(desk.visits.find(ALICE, new_visit()).shelf[person].whole.photo)
    stay_until(desk, clock, 40)
    ask(desk, ALICE, "upload_garment", top)
    ask(desk, ALICE, "save_style", category="outerwear", label="Mine")
    ask(desk, ALICE, "slide", category="top", name="hem", value=-0.1)
    look = saved_look(desk)

    answer = stay_until(desk, clock, 56)
    assert (answer["error"], pixels()) == (EXPIRED, None)
    assert [each["category"] for each in answer["view"]["uploads"]] == ["top"]
    assert saved_look(desk) == look

    ask(desk, ALICE, "upload_person", me)
    answer = stay_until(desk, clock, 96)
    assert [each["category"] for each in answer["view"]["uploads"]] == [None]
    assert "error" not in ask(desk, ALICE, "upload_garment", top)
    again = saved_look(desk)
    assert again | {"styles": set(again["styles"])} == look | {"styles": set(look["styles"])}


def test_an_idle_visit_loses_its_photos_and_keeps_its_choices(desk, clock, me):
    ask(desk, ALICE, "save_style", category="top", label="Mine")
    ask(desk, ALICE, "upload_portrait", me, "hair")
    ask(desk, ALICE, "change", tab="hair", changes={"colour": "grey"})
    clock.now = visits.IDLE_SECONDS + 1
    desk.visits.sweep()
    view = ask(desk, ALICE, "open_tab", tab="hair")["view"]
    assert (view["uploads"], view["sitting"]["colour"]) == ([], "grey")
    assert [style["label"] for style in saved_look(desk)["own_styles"].values()] == ["Mine"]


def test_a_picture_made_from_a_photo_goes_with_it(desk, clock, me):
    ask(desk, ALICE, "upload_person", me)
    stay_until(desk, clock, 50)
    ask(desk, ALICE, "choose_portrait", tab="hair", id=ask(desk, ALICE, "carry_to_hair")["carried"])
    assert ask(desk, ALICE, "carry_to_tryon", tab="hair")["carried"]
    assert stay_until(desk, clock, 56)["view"]["uploads"] == []
    assert stay_until(desk, clock, 56, "hair")["view"]["uploads"] == []


def test_a_catalogue_keeps_its_table_and_its_newer_photos(desk, clock, me):
    ask(desk, ALICE, "add_file", ("t.csv", b"sku,image"), "catalogue", kind="table")
    ask(desk, ALICE, "add_file", me, "catalogue", kind="people")
    stay_until(desk, clock, 30, "catalogue")
    ask(desk, ALICE, "add_file", ("later.jpg", me[1]), "catalogue", kind="people")
    kept = stay_until(desk, clock, 56, "catalogue")["view"]["files"]
    assert [file["name"] for file in [*kept["table"], *kept["people"]]] == ["t.csv", "later.jpg"]


def test_a_disk_that_fills_during_a_catalogue_is_named(desk, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    ask(desk, ALICE, "use_example", tab="catalogue")
    monkeypatch.setattr(Path, "write_bytes", fill)
    assert "disk is full" in ask(desk, ALICE, "plan", tab="catalogue")["view"]["problem"]


def test_a_lapsed_visit_of_examples_carries_on_in_each_tab(desk):
    left = {
        "tryon": ask(desk, ALICE, "slide", category="top", name="hem", value=-0.1),
        "hair": ask(desk, ALICE, "change", tab="hair", changes={"length": "long", "colour": "grey"}),
    }
    for tab, answer in left.items():
        request = {"tab": tab, "action": "open_tab", "returning": True, "link": answer["view"]["link"]}
        assert desk.answer({"visitor": BOB, **request})["picture"] == answer["picture"]
        assert Image.open(io.BytesIO(contents(answer["picture"]))).info["comment"] == EDITED.encode()


def test_an_edit_that_goes_too_far_spares_the_earlier_ones_and_says_so(desk):
    def offset(name, to):
        view = ask(desk, ALICE, "offset_point", category="top", name=name, offset=to)["view"]
        return {point["name"]: point for point in view["garments"][0]["points"]}, view["warnings"]

    ask(desk, ALICE, "choose_style", category="top", name="untuck")
    before, warnings = offset("right_hem", (0.0, 0.1))
    assert (before["right_hem"]["offset"], warnings) == ((0.0, 0.1), [])
    after, warnings = offset("left_hem", (-1.5, -1.0))
    assert -1.5 < after["left_hem"]["offset"][0] < 0
    assert after["right_hem"]["at"] == pytest.approx(before["right_hem"]["at"], abs=0.5)
    assert "left hem" in warnings[0]
    assert saved_look(desk)["offsets"]["top"]["left_hem"] == list(after["left_hem"]["offset"])


def test_a_half_length_photo_keeps_the_garments_that_fit(desk, photos):
    half, whole = io.BytesIO(), Image.open(photos["man-slim"])
    whole.crop((0, 0, whole.width, int(0.48 * whole.height))).save(half, "png")
    answer = ask(desk, ALICE, "upload_person", ("half.png", half.getvalue()))
    assert "“Blue jeans” was taken off" in answer["notice"]
    assert [each["category"] for each in answer["view"]["garments"] if each["piece"]] == ["top", "outerwear"]


def test_a_request_that_breaks_changes_nothing_and_spares_the_next(desk, monkeypatch):
    before = ask(desk, ALICE, "open_tab")
    with monkeypatch.context() as broken:
        broken.setattr(desk.shop.room, "dress", lambda *_, **__: 1 / 0)
        answer = ask(desk, ALICE, "reset")
    assert (answer["error"], answer["view"]) == (FAILED, before["view"])
    assert ask(desk, ALICE, "open_tab")["picture"] == before["picture"]


def test_a_catalogue_keeps_to_its_limits(desk, me):
    def add(name, data, kind):
        return ask(desk, ALICE, "add_file", (name, data), "catalogue", kind=kind).get("error", "")

    assert "Rename it" in add("../t.csv", b"sku,image", "table")
    assert "over 1 MB" in add("t.csv", b" " * 1_000_001, "table")
    assert "cannot be read" in add("a.jpg", b"junk", "garments")
    assert [bool(add(f"{number}", me[1], "people")) for number in range(7)] == [False] * 6 + [True]
    assert not add("t.csv", b"sku,image\n" + b"".join(b"%d,a.jpg\n" % sku for sku in range(5)), "table")
    assert "would make 30 pictures" in ask(desk, ALICE, "plan", tab="catalogue")["view"]["problem"]


def test_deleting_stops_a_catalogue_that_is_under_way(desk):
    gate = threading.Event()
    desk.shop.runs.join(gate.wait)
    ask(desk, ALICE, "use_example", tab="catalogue")
    assert ask(desk, ALICE, "start_run", tab="catalogue")["view"]["running"] == {"progress": None}
    run = desk.visits.find(ALICE, new_visit()).order.run
    ask(desk, ALICE, "forget")
    gate.set()
    assert desk.shop.runs.run(lambda: (run.finished, run.zip)) == (True, b"")


def test_a_full_queue_answers_politely_and_recovers(desk, monkeypatch):
    monkeypatch.setattr(desk.shop, "turns", Turns(at_once=1, waiting=1))
    gate = threading.Event()
    held = [desk.shop.turns.join(gate.wait), desk.shop.turns.join(lambda: 1 / 0)]
    assert ask(desk, ALICE, "redo") == {"error": BUSY}
    with pytest.raises(InputError, match=BUSY):
        desk.shop.turns.run(gate.set)
    gate.set()
    assert isinstance(held[1].exception(), ZeroDivisionError)
    assert "error" not in ask(desk, ALICE, "redo")


def test_spare_uploads_go_before_visits_do_and_browsers_before_uploaders(monkeypatch):
    store, made = visits.Visits(), {key: new_visit() for key in "abcde"}

    def left(most_bytes):
        monkeypatch.setattr(visits, "MOST_BYTES", most_bytes)
        store.sweep()
        return {key: len(visit.shelf) for key, visit in made.items() if store.find(key, new_visit()) is visit}

    for key, visit in made.items():
        store.find(key, visit)
        for number in range(40 * (key in "abc")):
            visit.shelve([Item(str(number), "", "x" * 1000)])
            visit.make_room()
    assert "0" in made["a"].shelf
    monkeypatch.setattr(visits, "MOST_VISITS", 4)
    assert left(40_000) == {"a": 2, "b": visits.SHELF_ITEMS, "c": visits.SHELF_ITEMS, "e": 0}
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
