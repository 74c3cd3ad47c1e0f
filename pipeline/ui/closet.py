"""The people and garments that can be chosen: the examples, which all visitors share, and uploads."""

import pickle
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

from pipeline.errors import InputError
from pipeline.examples import Example, Examples
from pipeline.perception.garment import Garment
from pipeline.perception.person import Person
from pipeline.photos import read_photo
from pipeline.room import FittingRoom
from pipeline.ui.previews import THUMBNAIL, framed, preview

PEOPLE_KEPT, GARMENTS_KEPT = 8, 32
"""How many examples stay analysed."""
GONE = "That photo is no longer here. Choose another."


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """On disk only while it is read, under its own name so that errors can give it."""
        with TemporaryDirectory() as folder:
            path = Path(folder) / (re.sub(r"[^\w.()+ -]", "_", self.name)[-60:].strip(". ") or "photo")
            path.write_bytes(self.data)
            yield path


@dataclass(frozen=True, eq=False)
class Item:
    id: str
    label: str
    thumbnail: str

    @cached_property
    def size(self) -> int:
        """Bytes of memory, near enough."""
        arrays: list[pickle.PickleBuffer] = []
        rest = pickle.dumps(self, protocol=5, buffer_callback=arrays.append)
        return len(rest) + sum(array.raw().nbytes for array in arrays)


@dataclass(frozen=True, eq=False)
class Wearer(Item):
    whole: Person
    framed: Person


@dataclass(frozen=True, eq=False)
class Piece(Item):
    garment: Garment
    photo: Upload
    """Read again if the category is corrected."""


class Closet:
    def __init__(self, room: FittingRoom, examples: Examples) -> None:
        self.room = room
        self.people = {f"people/{example.name}": example for example in examples.people}
        self.garments = {f"garments/{example.name}": example for example in examples.garments}
        self.wearer = lru_cache(PEOPLE_KEPT)(self._example_wearer)
        self.piece = lru_cache(GARMENTS_KEPT)(self._example_piece)

    def listing(self) -> dict[str, list[dict[str, Any]]]:
        return {
            kind: [
                {
                    "id": id,
                    "label": example.label,
                    "category": example.category,
                    "thumbnail": _thumbnail(example),
                }
                for id, example in examples.items()
            ]
            for kind, examples in (("people", self.people), ("garments", self.garments))
        }

    def read_wearer(self, photo: Upload, label: str, id: str | None = None) -> Wearer:
        with photo.as_file() as path:
            person = self.room.person(path)
        close = framed(person)
        return Wearer(id or _new_id(), label, preview(Image.fromarray(close.photo), THUMBNAIL), person, close)

    def read_pieces(
        self, photo: Upload, label: str, category: str | None, id: str | None = None
    ) -> list[Piece]:
        """Several if a model wears them."""
        with photo.as_file() as path:
            garments = self.room.garments_in(path, category)
        return [
            Piece(
                id or _new_id(),
                label,
                preview(Image.fromarray(garment.cut_out(THUMBNAIL)), THUMBNAIL),
                garment,
                photo,
            )
            for garment in garments
        ]

    def _example_wearer(self, id: str) -> Wearer:
        example, photo = _opened(self.people, id)
        return self.read_wearer(photo, example.label, id)

    def _example_piece(self, id: str) -> Piece:
        example, photo = _opened(self.garments, id)
        return self.read_pieces(photo, example.label, example.category, id)[0]


def _new_id() -> str:
    return f"uploads/{secrets.token_hex(8)}"


def _opened(examples: dict[str, Example], id: str) -> tuple[Example, Upload]:
    if id not in examples:
        raise InputError(GONE)
    return examples[id], Upload(examples[id].path.name, examples[id].path.read_bytes())


def _thumbnail(example: Example) -> str:
    try:
        return preview(Image.fromarray(read_photo(example.path)[0]), THUMBNAIL)
    except InputError as error:
        raise InputError(f"{example.path}: {error}") from None
