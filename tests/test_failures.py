"""What a command says when the machine fails it."""

import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch
from test_command import ROOT, command

from pipeline import FittingRoom, InputError, ModelError
from pipeline.catalogue.run import dry_run
from pipeline.core.writing import write_whole
from pipeline.errors import explanation

FAILING_COMMAND = """
import os, resource, signal, sys
from pipeline import cli
from pipeline.commands import gallery

def run(args):
    os.write(2, b"a native notice\\n")
    exec(sys.argv[1])

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
gallery.run = run
cli.main(["gallery", "photos", "-o", "out"])
"""


@pytest.fixture
def failing(tmp_path, monkeypatch):
    """Runs a command whose work is a line of code, with an empty temporary folder."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return lambda line: subprocess.run(
        [sys.executable, "-c", FAILING_COMMAND, line], capture_output=True, text=True, cwd=ROOT
    )


def test_cuda_without_a_gpu_is_one_line(photos, tmp_path):
    files = photos["man-slim"], photos["green-polo"], "-o", tmp_path / "out.png"
    done = command("tryon", *files, "--device", "cuda", CUDA_VISIBLE_DEVICES="")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "no GPU" in done.stderr


@pytest.mark.skipif(torch.cuda.is_available(), reason="There is a GPU.")
def test_cuda_without_a_gpu_is_refused_in_python():
    with pytest.raises(InputError, match="no GPU"):
        FittingRoom("cuda")
    with pytest.raises(InputError, match="no GPU"):
        dry_run(ROOT / "examples" / "catalogue" / "garments.csv", None, device="cuda")


@pytest.mark.parametrize(
    "allocate",
    [
        lambda: bytes(2**60),
        lambda: np.empty(2**60, np.uint8),
        lambda: torch.empty(2**58),
        lambda: cv2.resize(np.zeros((2, 2), np.uint8), (2**30, 2**30)),
    ],
    ids=["python", "numpy", "torch", "opencv"],
)
def test_running_out_of_memory_is_named_whoever_does(allocate):
    with pytest.raises((MemoryError, RuntimeError, cv2.error)) as raised:
        allocate()
    misread = ModelError("The weights are damaged.")
    misread.__cause__ = raised.value
    assert "not enough memory" in explanation(raised.value) == explanation(misread)


@pytest.mark.skipif(sys.platform != "linux", reason="It has a device that is always full.")
def test_a_full_disk_is_named():
    with pytest.raises(OSError) as raised:
        write_whole(Path("/dev/full"), b"a picture")
    assert "disk is full" in explanation(raised.value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("signal.raise_signal(signal.SIGSEGV)", "crashed"),
        ("os.write(2, b'std::bad_alloc'); os.abort()", "not enough memory"),
    ],
)
def test_a_native_crash_leaves_a_log_and_names_it(failing, tmp_path, line, words):
    done = failing(line)
    (log,), (said,) = tmp_path.iterdir(), done.stderr.splitlines()
    assert done.returncode < 0 and words in said and said.endswith(str(log))
    assert "a native notice" in log.read_text() and "in run" in log.read_text()


@pytest.mark.parametrize(
    ("line", "status", "lines"),
    [("pass", 0, 0), ("bytes(2**60)", 2, 1), ("signal.raise_signal(signal.SIGKILL)", -9, 0)],
)
def test_other_endings_leave_no_log(failing, tmp_path, line, status, lines):
    done = failing(line)
    assert (done.returncode, done.stderr.count("\n")) == (status, lines) and not any(tmp_path.iterdir())
