"""A folder that holds uploads and results until they are swept away."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

KEPT_SECONDS = 15 * 60
MOST_ON_DISK = 2_000_000_000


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


def _is_file_in(path: object, folder: Path) -> bool:
    if not isinstance(path, str) or not os.path.isabs(path):
        return False
    return Path(os.path.normpath(path)).is_relative_to(folder) and os.path.isfile(path)
