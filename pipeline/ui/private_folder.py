"""The one folder in which a server writes, and its deletion however the server ends."""

import atexit
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from pipeline.ui.files import Files

SETTING = "GRADIO_TEMP_DIR"
PREFIX, LOCK, CONTENTS = "fitting-room-server-", "lock", "private"
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
"""A request to stop, and the closing of a terminal on Unix and on Windows."""


@contextmanager
def private_files() -> Iterator[tuple[Files, Files]]:
    """The API's files, and all that `tempfile` makes. They are this user's alone, and go at the end."""
    setting, usual = os.environ.get(SETTING, ""), tempfile.tempdir
    with _claimed_folder(Path(setting or tempfile.gettempdir()).resolve()) as folder:
        files, temporary = Files(folder / "api"), Files(folder / "temporary")
        files.folder.mkdir()
        temporary.folder.mkdir()
        os.environ[SETTING], tempfile.tempdir = str(files.folder), str(temporary.folder)
        try:
            yield files, temporary
        finally:
            os.environ[SETTING], tempfile.tempdir = setting, usual


def interrupt_on_stop_signals() -> None:
    """Make each act as Ctrl+C does, so that the folder is deleted. One that `nohup` ignores stays ignored."""
    if threading.current_thread() is threading.main_thread():
        for number in STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, _interrupt_once)


def _interrupt_once(*_: object) -> None:
    """A closing terminal signals twice, and the second would cut the deletion short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


@contextmanager
def _claimed_folder(parent: Path) -> Iterator[Path]:
    """Its server holds a lock, which the system frees if the server is killed.

    `CONTENTS` is made only once the lock is held, so a server that is just starting never looks dead.
    """
    parent.mkdir(parents=True, exist_ok=True)
    _delete_abandoned(parent)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)  # For what work under way writes afterwards.
    try:
        with FileLock(folder / LOCK):
            (folder / CONTENTS).mkdir()
            yield folder / CONTENTS
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _delete_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # It is locked, or another user's.
            if not folder.is_symlink() and (folder / CONTENTS).is_dir():
                with FileLock(folder / LOCK, timeout=0):
                    shutil.rmtree(folder / CONTENTS)
                shutil.rmtree(folder)
