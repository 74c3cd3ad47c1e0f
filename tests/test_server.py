"""The API, and what the server does with strangers' photos. Every request goes to the test's own server."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import numpy as np
import pytest
from gradio_client import handle_file
from gradio_client.exceptions import AppError
from in_process import served
from PIL import Image

from benchmarks.serving import APP, PATIENCE_SECONDS, Visitor, running_app
from pipeline import HairAdvisor
from pipeline.examples import find_examples
from pipeline.hair.gallery import INDEX, open_gallery
from pipeline.photos import EDITED
from pipeline.ui.loading import Loader
from pipeline.ui.page import deferred


@pytest.fixture(scope="module")
def client(server, tmp_path_factory):
    client = server.client(tmp_path_factory.mktemp("got"))
    yield client
    client.close()


@pytest.fixture(scope="module")
def web(server):
    with httpx.Client(base_url=server.address, trust_env=False, timeout=PATIENCE_SECONDS) as web:
        yield web


def from_a_phone(photo, path):
    """On its side, with the phone's name and where it was."""
    exif = Image.Exif()
    exif[0x0110], exif[0x0112], exif[0x8825] = "Secret phone", 6, {1: "N", 2: (51.0, 30.0, 0.0)}
    Image.open(photo).transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)
    return path


def only_marked_as_edited(path):
    picture = Image.open(path)
    return not picture.getexif() and picture.info["Description"] == EDITED


def test_tryon_gives_what_python_gives_without_the_photos_metadata(client, room, photos, tmp_path):
    me = from_a_phone(photos["woman-slim"], tmp_path / "me.jpg")
    garments, offsets = [photos["green-polo"], photos["sand-chinos"]], {"top": {"left_side": [0.05, 0]}}
    path, look = client.predict(
        handle_file(me),
        [handle_file(garment) for garment in garments],
        styles=["front-tuck"],
        offsets=offsets,
        api_name="/tryon",
    )
    expected = room.dress(me, garments, ["front-tuck"], offsets)
    assert np.array_equal(Image.open(path), expected.image)
    assert look == expected.look
    assert only_marked_as_edited(path)


def test_tryon_gives_warnings_with_the_look(client, dress, photos):
    offsets = {"top": {"left_hem": [-1.5, -1.0]}}
    files = handle_file(photos["woman-slim"]), [handle_file(photos["green-polo"])]
    _, report = client.predict(*files, offsets=offsets, with_warnings=True, api_name="/tryon")
    expected = dress("woman-slim", "green-polo", offsets=offsets)
    assert report["warnings"]
    assert report == {"look": expected.look, "warnings": expected.warnings}


def test_hair_gives_what_python_gives_without_the_photos_metadata(client, room, tmp_path):
    me = from_a_phone(find_examples().portraits[0].path, tmp_path / "me.jpg")
    wishes = {"length": "short", "top": 2, "weights": [2, 1, 1, 0, 1, 1], "colour": "blonde"}
    paths, advice = client.predict(handle_file(me), **wishes, api_name="/hair")
    expected = HairAdvisor("cpu", perceiver=room.perceiver).advise(me, **wishes)
    assert advice == expected.summary()
    for path, suggestion in zip(paths, expected.suggestions, strict=True):
        assert np.array_equal(Image.open(path), suggestion.image)
        assert only_marked_as_edited(path)


@pytest.mark.parametrize(
    ("photo", "more", "cause"),
    [
        ("sand-chinos", {}, "sand-chinos.jpg: no face"),
        ("man-slim", {"length": "waist"}, "Choose from short"),
        ("man-slim", {"top": 13}, "'top' is wrong"),
    ],
)
def test_hair_says_what_to_change(client, photos, photo, more, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(handle_file(photos[photo]), **more, api_name="/hair")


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


def test_only_the_two_endpoints_are_public_and_nothing_is_reported(web):
    assert list(web.get("gradio_api/info").json()["named_endpoints"]) == ["/tryon", "/hair"]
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
        for index, data in enumerate([[file, [file], *[None] * 4], [file, *[None] * 9]]):
            call = {"data": data, "fn_index": index, "session_hash": "test"}
            assert web.post("gradio_api/queue/join", json=call).status_code == 403


def test_a_path_given_as_plain_text_is_not_read(client, photos):
    with pytest.raises(AppError, match="'portrait' is wrong"):
        client.predict(str(photos["man-slim"]), api_name="/hair")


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


def test_the_page_can_open_before_torch_is_imported():
    check = (
        "import sys, pipeline.cli, pipeline.ui.server; pipeline.cli._parser(); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", check], cwd=APP.parent, text=True) == "False\n"


def test_a_request_that_comes_before_the_models_imports_nothing(monkeypatch, tmp_path):
    """Frames that are under way when torch is imported are never freed, nor the photos that they reach."""
    loader, imported = Loader(None, None, "cpu"), []
    monkeypatch.setattr(deferred, "import_module", imported.append)
    with served(loader, tmp_path) as (_, early):
        page = Visitor(early)
        loader.close()
        page.open()
    assert (page.errors, imported) == (["The app could not start."], [])


def test_a_fault_found_behind_the_open_page_ends_the_app_in_one_line(tmp_path, capfd):
    with running_app(tmp_path, "--gallery", str(tmp_path)) as app:
        with suppress(httpx.TransportError):
            page = Visitor(app)
            page.open()
            assert not page["outfit-picture"].get("value")
        assert os.waitstatus_to_exitcode(os.waitpid(app.pid, 0)[1]) == 2
    assert re.fullmatch(r"fitting-room: .*gallery\.json: .*\n", capfd.readouterr().err)


def test_a_hosts_gallery_is_served_and_stopping_deletes_the_files(tmp_path):
    cut = open_gallery().styles[-1].id
    (tmp_path / INDEX).write_text(json.dumps({"version": 1, "examples": [{"cut": cut, "vector": [0.5] * 6}]}))
    with running_app(tmp_path, settings={"FITTING_ROOM_GALLERY": str(tmp_path)}) as app:
        page = Visitor(app)
        page.open("Hairstyles")
        assert page.ids("cuts") == [cut]
        sent = httpx.post(
            f"{app.address}gradio_api/upload", files={"files": ("me.jpg", b"mine")}, trust_env=False
        )
        uploaded = Path(sent.json()[0])
        assert uploaded.read_bytes() == b"mine"
    assert not uploaded.exists()
