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
MOST_ON_DISK = 2_000_000_000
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
        """Delete old files and, newest last, any that there is no room for; then old, empty folders."""
        oldest, total = time.time() - KEPT_SECONDS, 0
        for changed, size, path in sorted(self._contents(), reverse=True):
            total += size
            with suppress(OSError):
                if not path.is_dir() and (changed < oldest or total > MOST_ON_DISK):
                    path.unlink()
                elif changed < oldest:
                    path.rmdir()

    def _contents(self) -> Iterator[tuple[float, int, Path]]:
        for path in self.folder.rglob("*"):
            with suppress(OSError):
                facts = path.stat()
                yield facts.st_mtime, facts.st_size, path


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
