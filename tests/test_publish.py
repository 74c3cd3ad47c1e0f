import base64
import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import ModelCard, constants

from pipeline.folders import shipped
from pipeline.networks.weights import SETTING, model_versions
from training.publish import main

TOKEN, COMMIT = "stand-in", "c0" * 20


class Hub(BaseHTTPRequestHandler):
    """The few routes that publishing and downloading use."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.reply({"error": "Invalid token"}, 401)
        if self.path == "/api/repos/create":
            self.server.created.append(json.loads(body))
            return self.reply({"url": f"{self.server.url}/lab/weights"})
        if "/preupload/" in self.path:
            modes = {"uploadMode": "regular", "shouldIgnore": False}
            return self.reply(
                {"files": [{"path": file["path"]} | modes for file in json.loads(body)["files"]]}
            )
        if "/commit/" in self.path:
            files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
            self.server.commits.append({file["path"]: base64.b64decode(file["content"]) for file in files})
            return self.reply(
                {"commitUrl": f"{self.server.url}/lab/weights/commit/{COMMIT}", "commitOid": COMMIT}
            )
        return self.reply({})

    def do_GET(self):
        files = self.server.commits[-1] if self.server.commits else {}
        content = files.get(self.path.rpartition("/")[2])
        self.reply(content or {}, 200 if content else 404)

    do_HEAD = do_GET

    def reply(self, content, status=200):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.url, server.created, server.commits = f"http://127.0.0.1:{server.server_port}", [], []
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def weights(tmp_path):
    return shutil.copytree(shipped("weights"), tmp_path / "weights")


def test_published_weights_can_be_used(hub, weights, tmp_path):
    (weights / "notes.txt").write_text("not for the public")
    main(["lab/weights", "--weights", str(weights)])
    (files,), (created,) = hub.commits, hub.created
    assert set(files) == {path.name for path in weights.glob("*.safetensors")} | {
        "README.md",
        "LICENSE",
        "CREDITS.md",
    }
    assert created.get("private") or created.get("visibility") == "private"
    card = ModelCard(files["README.md"].decode())
    assert card.data.license == "apache-2.0"
    assert "parser.safetensors" in card.text and "](../" not in card.text

    settings = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
    settings |= {SETTING: "lab/weights", "HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_TELEMETRY": "1"}
    script = "from pipeline.networks.weights import model_versions; print(model_versions())"
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True
    )
    assert done.stdout.strip() == str(model_versions()), done.stderr


def test_public_and_under_other_terms(hub):
    main(["lab/weights", "--public", "--licence", "cc-by-nc-4.0"])
    assert not hub.created[0].get("private") and hub.created[0].get("visibility") != "private"
    assert ModelCard(hub.commits[0]["README.md"].decode()).data.license == "cc-by-nc-4.0"
    assert "LICENSE" not in hub.commits[0]


@pytest.mark.parametrize("fault", ["parser.safetensors", "README.md", "hf auth login"])
def test_a_fault_is_named_and_nothing_is_published(hub, weights, monkeypatch, capsys, fault):
    if fault == "parser.safetensors":
        (weights / fault).write_bytes((weights / fault).read_bytes()[:-9])
    elif fault == "README.md":
        (weights / fault).unlink()
    else:
        monkeypatch.setenv("HF_TOKEN", "wrong")
    with pytest.raises(SystemExit, match="2"):
        main(["lab/weights", "--weights", str(weights)])
    (line,) = capsys.readouterr().err.splitlines()
    assert fault in line and not hub.created and not hub.commits
