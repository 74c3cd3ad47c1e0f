"""Files that the page has sent, and what is kept of them."""

import pickle
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from pipeline.photos import PhotoFile

GONE = "That photo is no longer here. Choose another."
LONGEST_NAME = 60
ID_PREFIX = "uploads/"


class Upload(PhotoFile):
    @property
    def label(self) -> str:
        return PurePath(self.name).stem[:LONGEST_NAME]

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """For what is not a photo. On disk only while it is read, under a name that errors can give."""
        name = re.sub(r"[^\w.()+ -]", "_", self.name)[-LONGEST_NAME:].strip(". ") or "file"
        with TemporaryDirectory() as folder:
            path = Path(folder) / name
            path.write_bytes(self.data)
            yield path


@dataclass(frozen=True, eq=False)
class Item:
    """Something that the page can list."""

    id: str
    label: str
    thumbnail: str

    @property
    def size(self) -> int:
        return self._first_size

    @cached_property
    def _first_size(self) -> int:
        return bytes_in(self)


@dataclass(frozen=True)
class Arrival(Upload):
    """A file as the page has sent it. It waits in the visit's inbox until an action takes it."""

    id: str
    folder: str = ""
    """Known only if a whole one was chosen."""


def bytes_in(value: object) -> int:
    """Of memory, near enough."""
    arrays: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
    return len(rest) + sum(array.raw().nbytes for array in arrays)


def new_id() -> str:
    return ID_PREFIX + secrets.token_hex(8)
