"""No photo stays on the server's disk, however an upload or the server ends; a failed start says why."""

import errno
import os
import signal
import socket
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from benchmarks.serving import PATIENCE_SECONDS, running_app
from pipeline import InputError
from pipeline.ui import server
from pipeline.ui.private_folder import private_files

PHOTO = b"Where I live" * 200_000
START = b'--edge\r\nContent-Disposition: form-data; name="files"; filename="me.jpg"\r\n\r\n'


def photos_under(folder):
    return [path for path in folder.rglob("*") if path.is_file() and PHOTO[:100] in path.read_bytes()]


def uploaded(app):
    address, files = f"{app.address}gradio_api/upload", {"files": ("me.jpg", PHOTO)}
    path = Path(httpx.post(address, files=files, trust_env=False, timeout=PATIENCE_SECONDS).json()[0])
    assert path.read_bytes() == PHOTO
    return path


@contextmanager
def half_sent(app, route):
    with socket.create_connection(("127.0.0.1", urlsplit(app.address).port)) as connection:
        headers = (
            f"POST /gradio_api/{route} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {2 * len(PHOTO)}\r\n"
            "Content-Type: multipart/form-data; boundary=edge\r\n\r\n"
        )
        connection.sendall(headers.encode() + START + PHOTO)
        time.sleep(0.5)
        yield


@pytest.fixture
def in_a_terminal():
    """Under `nohup`, a server would inherit the order to ignore a closing terminal."""
    usual = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, usual)


def stop(app, number):
    os.kill(app.pid, number)
    os.waitpid(app.pid, 0)


def test_neither_a_cut_off_upload_nor_a_closed_terminal_leaves_anything(tmp_path, capfd, in_a_terminal):
    with running_app(tmp_path) as app:
        for route in ("upload", "component_server"):
            with half_sent(app, route):
                pass
        whole = uploaded(app)
        assert photos_under(tmp_path) == [whole]
        stop(app, signal.SIGHUP)
    assert not list(tmp_path.glob("fitting-room*"))
    assert not photos_under(tmp_path)
    assert "Traceback" not in capfd.readouterr().err


def test_a_start_deletes_what_a_killed_server_left_and_spares_a_live_one(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("GRADIO_TEMP_DIR", "")
    notes = [tmp_path / name / "notes.txt" for name in ("fitting-room-main", "fitting-room-server-mine")]
    for path in notes:
        path.parent.mkdir()
        path.write_text("Mine")
    with running_app(tmp_path) as app:
        photo = uploaded(app)
        with private_files():
            assert photo.exists()
        assert photo.exists()
        with half_sent(app, "component_server"):
            stop(app, signal.SIGKILL)
    assert photos_under(tmp_path) == [photo]
    with private_files():
        assert not photos_under(tmp_path)
        unfinished_catalogue = Path(tempfile.mkdtemp())
    assert not unfinished_catalogue.exists()
    assert sorted(tmp_path.glob("fitting-room*/*")) == notes


def test_a_port_in_use_or_out_of_range_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} is in use"):
            server.serve(port=port)
    with pytest.raises(InputError, match="no port 70000"):
        server.serve(port=70000)


@pytest.mark.parametrize(
    ("number", "cause"),
    [
        (errno.EACCES, "may not listen on port 80"),
        (errno.EADDRNOTAVAIL, "not an address of this computer"),
        (errno.EMFILE, "Too many open files"),
    ],
)
def test_other_reasons_not_to_listen_are_told_apart(monkeypatch, number, cause):
    def refuse(*_, **__):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(socket, "create_server", refuse)
    with pytest.raises(InputError, match=cause):
        server.serve(port=80)
