"""The Space: its upload to a stand-in for the Hub, and what was uploaded, run on a stand-in for ZeroGPU."""

import base64
import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from gradio_client import handle_file
from huggingface_hub import metadata_load
from packaging.requirements import Requirement
from PIL import Image
from serving import STANDINS

from benchmarks.serving import PATIENCE_SECONDS, Visitor, running_app
from pipeline import InputError
from pipeline.commands.space import FILES, ROOT, space_contents
from pipeline.networks.weights import BACKBONE, BACKBONE_REVISION
from pipeline.ui.server import default_host

ALREADY_THERE = ("pipeline/commands/retired.py", "gallery/gallery.json")


class Hub(BaseHTTPRequestHandler):
    """It takes every file as text in the commit, where the real one sends binary files to Xet."""

    def do_GET(self):
        files = [{"type": "file", "path": path, "size": 1, "oid": "0"} for path in ALREADY_THERE]
        if self.headers["authorization"] == "Bearer free":
            self.reply({"error": "Repository not found"}, 404)
        else:
            about = {"id": "ann/room", "private": self.path.endswith("/secret")}
            self.reply(files if "/tree/" in self.path else about)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        address = f"http://127.0.0.1:{self.server.server_port}/spaces/ann/room"
        if self.headers["authorization"] == "Bearer free":
            self.reply({"error": "This requires a PRO subscription."}, 402)
        elif self.headers["authorization"] != "Bearer right":
            self.reply({"error": "Invalid credentials."}, 400)
        elif self.path.endswith("/repos/create"):
            self.server.created = json.loads(body)
            self.reply({"url": address})
        elif "/preupload/" in self.path:
            how = {"uploadMode": "regular", "shouldIgnore": False}
            self.reply({"files": [{"path": file["path"], **how} for file in json.loads(body)["files"]]})
        elif "/commit/" in self.path:
            self.server.commit = [json.loads(line) for line in body.splitlines()]
            self.reply({"commitUrl": f"{address}/commit/1", "commitOid": "1"})
        else:
            self.reply({})

    def reply(self, data, status=200):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield hub
        hub.shutdown()


@pytest.fixture(scope="module")
def push(hub, tmp_path_factory):
    def push(token, *arguments):
        settings = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGG"))}
        settings |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path_factory.mktemp("home")),
            "HF_TOKEN": token,
            "TMPDIR": str(tmp_path_factory.mktemp("scratch")),
            "NO_PROXY": "127.0.0.1",
        }
        command = [sys.executable, STANDINS / "offline.py", ROOT / "pipeline" / "__main__.py", "space"]
        return subprocess.run([*command, *arguments], env=settings, capture_output=True, text=True)

    return push


@pytest.fixture(scope="module")
def space(hub, push, tmp_path_factory):
    """A folder of what arrived."""
    done, folder = push("right", "ann/room", "--hardware", "zerogpu"), tmp_path_factory.mktemp("space")
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip().endswith("/spaces/ann/room")
    for file in (line["value"] for line in hub.commit if line["key"] == "file"):
        (folder / file["path"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / file["path"]).write_bytes(base64.b64decode(file["content"]))
    return folder


def test_one_command_creates_the_space_and_replaces_its_code(hub, space):
    assert hub.created.items() >= {"type": "space", "sdk": "gradio", "hardware": "zero-a10g"}.items()
    assert [line["value"]["path"] for line in hub.commit if line["key"] == "deletedFile"] == [
        ALREADY_THERE[0]
    ]
    assert not (space / "tests").exists()


def test_the_front_matter_and_packages_suit_the_app_and_zerogpu(space):
    front = metadata_load(space / "README.md")
    lines = (space / "requirements.txt").read_text().splitlines()
    needs = {need.name: need.specifier for need in map(Requirement, lines)}
    assert (front["sdk"], front["app_file"]) == ("gradio", "app.py")
    assert front["sdk_version"] in needs["gradio"]
    assert front["sdk_version"].split(".")[0] == version("gradio").split(".")[0]
    assert front["python_version"] in ("3.10", "3.12")
    assert len(front["short_description"]) <= 60
    assert f"{BACKBONE} model.safetensors {BACKBONE_REVISION}" in front["preload_from_hub"]
    assert list(needs["torch"].filter(["2.7.1", "2.8.0", "2.11.0", "2.12.0"])) == ["2.8.0", "2.11.0"]
    assert (space / "packages.txt").read_text().split() == ["libgl1", "libglib2.0-0"]


@pytest.mark.parametrize(
    ("token", "name", "cause"),
    [
        ("", "ann/room", "not logged in"),
        ("wrong", "ann/room", "Invalid credentials"),
        ("right", "room", "USER/"),
        ("free", "ann/room", "--hardware zerogpu"),
    ],
)
def test_a_failed_upload_says_why_in_one_line(push, token, name, cause):
    done = push(token, name)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


def test_private_never_uploads_to_a_public_space(hub, push):
    hub.commit = None
    done = push("right", "ann/room", "--private")
    assert done.returncode == 2 and "is public" in done.stderr and hub.commit is None
    assert push("right", "ann/secret", "--private").returncode == 0 and hub.commit


@pytest.fixture
def checkout(tmp_path):
    """As Windows checks it out, and with git yet to be told of it."""
    for name in FILES:
        (tmp_path / name).write_text((ROOT / name).read_text("utf-8"), "utf-8", newline="\r\n")
    return tmp_path


def track(folder):
    for command in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *command], cwd=folder, check=True)


def test_what_lies_about_in_a_checkout_is_not_published(checkout):
    with pytest.raises(InputError, match="from a checkout"):
        space_contents(checkout)
    for folder in ("pipeline", "examples"):
        (checkout / folder).mkdir()
    for name in ("me.jpg", ".env", "pipeline/.env", "pipeline/room.py", "examples/zoë.jpg"):
        (checkout / name).touch()
    (checkout / "pipeline" / "link.jpg").symlink_to(checkout / "me.jpg")
    track(checkout)
    (checkout / "examples" / "mum.jpg").touch()
    assert set(space_contents(checkout)) == {*FILES, "pipeline/room.py", "examples/zoë.jpg"}


def test_line_ends_from_windows_do_not_reach_the_space(checkout):
    track(checkout)
    contents = space_contents(checkout)
    assert contents["packages.txt"] == b"libgl1\nlibglib2.0-0\n"
    assert not any(b"\r" in content for content in contents.values())


def test_only_a_space_listens_to_other_computers(monkeypatch):
    monkeypatch.delenv("SPACE_ID", raising=False)
    monkeypatch.setenv("GRADIO_SERVER_NAME", "0.0.0.0")
    assert default_host() == "127.0.0.1"
    monkeypatch.setenv("SPACE_ID", "ann/room")
    assert default_host() == "0.0.0.0"


class Scheduler(BaseHTTPRequestHandler):
    """ZeroGPU's, as the real `spaces` package calls it. A visitor's token says how they are treated."""

    def do_POST(self):
        address = urlsplit(self.path)
        status, answer = 200, {"idle": True, "nvidiaIndex": 0, "nvidiaUUID": "GPU-0", "allowToken": "yes"}
        if address.path == "/schedule":
            token = parse_qs(address.query).get("token", ["the app"])[0]
            self.server.calls.append(token)
            if token == "waiting":
                self.server.gpu_is_free.wait(PATIENCE_SECONDS)
            if token in ("spent", "waiting"):
                status, answer = 429, {"left": 0, "wait": 600}
        elif address.path == "/release":
            self.server.calls.append("failed" if "fail=true" in address.query else "done")
        self.reply(answer, status)

    reply, log_message = Hub.reply, Hub.log_message


@pytest.fixture(scope="module")
def scheduler():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scheduler) as scheduler:
        scheduler.calls, scheduler.gpu_is_free = [], threading.Event()
        threading.Thread(target=scheduler.serve_forever, daemon=True).start()
        yield scheduler
        scheduler.shutdown()


@pytest.fixture(scope="module")
def zerogpu(space, scheduler, room, tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("ZeroGPU forks.")
    scratch = tmp_path_factory.mktemp("zerogpu")
    settings = {
        "SPACES_ZERO_GPU": "true",
        "SPACES_ZERO_DEVICE_API_URL": f"http://127.0.0.1:{scheduler.server_port}",
        "ZEROGPU_OFFLOAD_DIR": str(scratch / "tensors"),
        "ZEROGPU_MMAP_AUTOPRUNE_PATTERN": str(scratch / "nothing"),
        "NO_PROXY": "127.0.0.1",
    }
    program = [STANDINS / "offline.py", STANDINS / "gpuless.py", space / "app.py"]
    with running_app(scratch, program=program, settings=settings) as server:
        yield server
    assert not (scratch / "outbound.txt").read_text()


def taken(scheduler):
    calls, scheduler.calls = scheduler.calls, []
    return calls


def test_on_zerogpu_a_photo_costs_one_call_and_nothing_else_costs_any(zerogpu, scheduler, photos):
    page = Visitor(zerogpu, {"X-IP-Token": "ann"})
    page.open()
    assert taken(scheduler) == []
    for tab, name in (
        ("Clothes", "person-file"),
        ("Clothes", "garment-file"),
        ("Hairstyles", "portrait-file"),
    ):
        page.open(tab)
        before = len(page["Your uploads"]["choices"])
        page.upload(name, ("me.jpg", photos["man-slim"].read_bytes()))
        assert len(page["Your uploads"]["choices"]) > before
        assert taken(scheduler) == ["ann", "done"]
    before = page.picture
    page.set("Colour", "copper")
    assert page.picture != before
    assert taken(scheduler) == []


def test_on_zerogpu_the_api_gives_the_same_picture(zerogpu, scheduler, dress, photos, tmp_path):
    api = zerogpu.client(tmp_path)
    picture, _ = api.predict(
        handle_file(photos["man-slim"]), [handle_file(photos["green-polo"])], api_name="/tryon"
    )
    api.close()
    assert taken(scheduler) == ["the app", "done"] * 2
    assert np.abs(np.array(Image.open(picture), int) - dress("man-slim", "green-polo").image).mean() < 0.1


def test_on_zerogpu_a_wait_or_a_spent_quota_affects_no_one_else(zerogpu, scheduler, photos):
    def upload(token):
        page = Visitor(zerogpu, {"X-IP-Token": token})
        page.upload("person-file", ("me.jpg", photos["man-slim"].read_bytes()))
        assert page.ids("people")[0].startswith("uploads/")

    with ThreadPoolExecutor(2) as threads:
        waiting = [threads.submit(upload, "waiting") for _ in range(2)]
        while len(scheduler.calls) < 2 and not any(visitor.done() for visitor in waiting):
            time.sleep(0.1)
        try:
            upload("spent")
            upload("ann")
            assert not any(visitor.done() for visitor in waiting)
        finally:
            scheduler.gpu_is_free.set()
    assert [visitor.exception() for visitor in waiting] == [None, None]
    assert taken(scheduler) == ["waiting", "waiting", "spent", "ann", "done"]
