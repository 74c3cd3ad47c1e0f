"""The private folder that holds the API's uploads and results until they are swept away."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

KEPT_SECONDS = 15 * 60
SETTING = "GRADIO_TEMP_DIR"


@dataclass(frozen=True)
class Files:
    folder: Path

    def new_result(self, name: str) -> Path:
        return self.folder / "results" / secrets.token_hex(16) / name

    def holds(self, path: object) -> bool:
        return _is_file_in(path, self.folder)

    def is_result(self, path: object) -> bool:
        return _is_file_in(path, self.folder / "results")

    def sweep(self) -> None:
        """Delete old files, and then the folders that were left empty."""
        oldest = time.time() - KEPT_SECONDS
        for parent, folders, files in os.walk(self.folder, topdown=False):
            for name, delete in [
                *((name, Path.unlink) for name in files),
                *((name, Path.rmdir) for name in folders),
            ]:
                with suppress(OSError):
                    if Path(parent, name).stat().st_mtime < oldest:
                        delete(Path(parent, name))


@contextmanager
def private_files() -> Iterator[Files]:
    """Point Gradio at a folder that only this user can read, and that goes when the server stops."""
    parent = os.environ.get(SETTING)
    if parent:
        Path(parent).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="fitting-room-", dir=parent, ignore_cleanup_errors=True) as folder:
        os.environ[SETTING] = str(Path(folder).resolve())
        try:
            yield Files(Path(folder).resolve())
        finally:
            os.environ[SETTING] = parent or ""


def _is_file_in(path: object, folder: Path) -> bool:
    if not isinstance(path, str) or not os.path.isabs(path):
        return False
    return Path(os.path.normpath(path)).is_relative_to(folder) and os.path.isfile(path)
