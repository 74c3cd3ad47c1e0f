"""Files that the page has sent, and what is kept of them."""

import pickle
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from pipeline.errors import InputError
from pipeline.examples import Example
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
    """A photo, analysed."""

    id: str
    label: str
    thumbnail: str

    @cached_property
    def size(self) -> int:
        """Bytes of memory, near enough."""
        arrays: list[pickle.PickleBuffer] = []
        rest = pickle.dumps(self, protocol=5, buffer_callback=arrays.append)
        return len(rest) + sum(array.raw().nbytes for array in arrays)


def new_id() -> str:
    return ID_PREFIX + secrets.token_hex(8)


def opened(examples: Mapping[str, Example], id: str) -> tuple[Example, Upload]:
    if id not in examples:
        raise InputError(GONE)
    return examples[id], Upload(examples[id].path.name, examples[id].path.read_bytes())
