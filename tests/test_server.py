"""The API, and what the server does with strangers' photos. Every request goes to the test's own server."""

# ruff: noqa: F811

import io
import os
import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import numpy as np
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from PIL import Image
from serving import running_app, server  # noqa: F401

from pipeline import InputError
from pipeline.examples import find_examples
from pipeline.photos import DESCRIPTION_TAG, EDITED
from pipeline.ui import visits
from pipeline.ui.closet import Closet, Item, Upload
from pipeline.ui.desk import EXPIRED, Desk
from pipeline.ui.files import KEPT_SECONDS, Files
from pipeline.ui.outfits import Outfit
from pipeline.ui.turns import BUSY, Turns

ALICE, BOB = "a" * 40, "b" * 40


@pytest.fixture(scope="module")
def client(server, tmp_path_factory):
    client = Client(
        server.address, verbose=False, analytics_enabled=False, download_files=tmp_path_factory.mktemp("got")
    )
    yield client
    client.close()


@pytest.fixture(scope="module")
def web(server):
    with httpx.Client(base_url=server.address, trust_env=False, timeout=60) as web:
        yield web


@pytest.fixture(scope="module")
def closet(room):
    return Closet(room, find_examples())


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def ask(desk, visitor, action, file=None, **arguments):
    return desk.answer({"visitor": visitor, "action": action, "arguments": arguments}, file)


def test_tryon_gives_what_python_gives_without_the_photos_metadata(client, room, photos, tmp_path):
    exif = Image.Exif()
    exif[0x0110], exif[0x0112] = "Secret phone", 6
    Image.open(photos["woman-slim"]).transpose(Image.Transpose.ROTATE_90).save(tmp_path / "me.jpg", exif=exif)
    garments, offsets = [photos["green-polo"], photos["sand-chinos"]], {"top": {"left_side": [0.05, 0]}}
    path, look = client.predict(
        handle_file(tmp_path / "me.jpg"),
        [handle_file(garment) for garment in garments],
        styles=["front-tuck"],
        offsets=offsets,
        api_name="/tryon",
    )
    expected = room.dress(tmp_path / "me.jpg", garments, ["front-tuck"], offsets)
    assert np.array_equal(Image.open(path), expected.image)
    assert look == expected.look
    assert dict(Image.open(path).getexif()) == {DESCRIPTION_TAG: EDITED}


@pytest.mark.parametrize(
    ("person", "more", "cause"),
    [
        ("sand-chinos", {}, "sand-chinos.jpg: no person"),
        ("man-slim", {"styles": ["baggy"]}, "Choose from .*front-tuck"),
        ("man-slim", {"look": "pyproject.toml"}, "'look' is wrong"),
        ("man-slim", {"categories": ["top", "skirt"]}, "one category for each"),
    ],
)
def test_tryon_says_what_to_change(client, photos, person, more, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(
            handle_file(photos[person]), [handle_file(photos["green-polo"])], **more, api_name="/tryon"
        )


def test_only_tryon_is_public_and_nothing_is_reported(web):
    assert list(web.get("gradio_api/info").json()["named_endpoints"]) == ["/tryon"]
    config = web.get("config").json()
    assert not config["analytics_enabled"]
    assert not config["run_history"]


def test_listens_on_loopback(server):
    address = urlsplit(server.address)
    assert address.hostname == "127.0.0.1"
    listening = Path("/proc/net/tcp")
    if listening.exists():
        loopback = int.from_bytes(socket.inet_aton("127.0.0.1"), "little")
        assert f"{loopback:08X}:{address.port:04X} 00000000:0000 0A" in listening.read_text()


@pytest.mark.parametrize("meta", [{}, {"meta": {"_type": "gradio.FileData"}}])
def test_no_input_names_a_local_file_or_an_address(web, server, photos, meta):
    uploaded = web.post("gradio_api/upload", files={"files": ("me.txt", b"mine")}).json()[0]
    climbing = os.path.join(
        os.path.dirname(uploaded), os.path.relpath(photos["man-slim"], os.path.dirname(uploaded))
    )
    for path in (str(photos["man-slim"]), climbing, f"{server.address}favicon.ico"):
        file = {"path": path, **meta}
        call = {"data": [file, [file], None, None, None, None], "fn_index": 0, "session_hash": "test"}
        assert web.post("gradio_api/queue/join", json=call).status_code == 403


def test_uploads_and_gradios_side_doors_cannot_be_fetched(web, server, photos):
    uploaded = web.post(
        "gradio_api/upload", files={"files": ("me.jpg", photos["man-slim"].read_bytes())}
    ).json()[0]
    assert Path(uploaded).is_relative_to(server.scratch.resolve())
    icon = f"{server.address}favicon.ico"
    for route in (
        f"file={uploaded}",
        f"file={photos['man-slim']}",
        f"file={icon}",
        f"proxy={icon}",
        "deep_link?session_hash=test",
    ):
        assert web.get(f"gradio_api/{route}").status_code == 403


def test_a_picture_cannot_be_smuggled_in_as_text(web):
    for body in (b" " * 2_000_000, iter([b" " * 100_000] * 20)):
        assert web.post("gradio_api/queue/join", content=body).status_code == 413


def test_a_visitors_photo_is_theirs_alone_until_deleted(closet, photos):
    desk, photo = Desk(closet, Turns(), visits.Visits()), Upload("me.jpg", photos["man-slim"].read_bytes())
    mine = ask(desk, ALICE, "upload_person", photo)["view"]["person"]
    theirs = ask(desk, BOB, "choose_person", id=mine)
    assert "no longer here" in theirs["error"]
    assert theirs["view"]["uploads"] == []
    assert "error" not in ask(desk, ALICE, "choose_person", id=mine)
    ask(desk, ALICE, "forget")
    assert "no longer here" in ask(desk, ALICE, "choose_person", id=mine)["error"]


def test_photos_go_within_an_hour_even_while_in_use(closet, photos):
    clock = Clock()
    desk = Desk(closet, Turns(), visits.Visits(clock))
    ask(desk, ALICE, "upload_person", Upload("me.jpg", photos["man-slim"].read_bytes()))
    for clock.now in (1200, 2400, 3500):
        assert ask(desk, ALICE, "redo")["view"]["uploads"]
    answer = desk.answer({"visitor": ALICE, "action": "reset", "returning": True})
    assert (answer["error"], answer["view"]["uploads"]) == (EXPIRED, [])


def test_a_lapsed_visit_of_examples_carries_on(closet):
    desk = Desk(closet, Turns(), visits.Visits())
    left = ask(desk, ALICE, "slide", category="top", name="hem", value=-0.1)["view"]
    back = desk.answer({"visitor": BOB, "action": "redo", "returning": True, "link": left["link"]})["view"]
    assert back["garments"] == left["garments"]


def test_a_half_length_photo_keeps_the_garments_that_fit(closet, photos):
    desk, half = Desk(closet, Turns(), visits.Visits()), io.BytesIO()
    whole = Image.open(photos["man-slim"])
    whole.crop((0, 0, whole.width, int(0.48 * whole.height))).save(half, "png")
    answer = ask(desk, ALICE, "upload_person", Upload("half.png", half.getvalue()))
    assert "“Blue jeans” was taken off" in answer["notice"]
    assert [each["category"] for each in answer["view"]["garments"] if each["piece"]] == ["top", "outerwear"]


def test_a_full_queue_answers_politely_and_recovers():
    turns = Turns(at_once=1, waiting=0)
    with turns.take(), pytest.raises(InputError, match=BUSY), turns.take():
        pytest.fail("There was no place.")
    with turns.take():
        pass


def test_visits_and_their_uploads_are_bounded(monkeypatch):
    monkeypatch.setattr(visits, "MOST_BYTES", 40_000)
    store = visits.Visits()
    for key in "abc":
        visit = store.start(key, visits.Visit(Outfit(person="0")))
        for number in range(40):
            visit.shelve([Item(str(number), "", "x" * 1000)])
        assert len(visit.shelf) == visits.SHELF_ITEMS
        assert "0" in visit.shelf
    store.sweep()
    assert [key for key in "abc" if store.find(key)] == ["b", "c"]


def test_old_files_are_swept(tmp_path):
    files = Files(tmp_path)
    old, new = files.new_result("old.png"), files.new_result("new.png")
    for path in (old, new):
        path.parent.mkdir(parents=True)
        path.touch()
    os.utime(old, (time.time() - KEPT_SECONDS - 1,) * 2)
    files.sweep()
    assert (old.exists(), new.exists()) == (False, True)


def test_stopping_the_server_deletes_its_files(tmp_path):
    with running_app(tmp_path) as app:
        sent = httpx.post(
            f"{app.address}gradio_api/upload", files={"files": ("me.jpg", b"mine")}, trust_env=False
        )
        uploaded = Path(sent.json()[0])
        assert uploaded.read_bytes() == b"mine"
    assert not uploaded.exists()
