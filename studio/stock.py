"""The real garments and people that the studio's pairs are made of, each read once."""

import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

import cv2
import numpy as np

from pipeline.core.arrays import Array, resize, shrink_to, size_of
from pipeline.core.geometry import Box
from pipeline.errors import InputError
from pipeline.perception.figure import Figure, check_facing, find_figure
from pipeline.perception.garment import Garment, cut_garment
from pipeline.perception.outline import Outline, glance, read_outline
from pipeline.perception.perceiver import Perceiver
from pipeline.photos import read_photo
from pipeline.points import Category
from pipeline.research.data import PhotoRow

Value = TypeVar("Value")
LONGEST_SIDE = 640
SHELF = 160
"""How many photos of each category, and of people, are drawn from."""
LEAST_AGREEMENT = 0.93
"""IoU of the reader's mask with the data set's."""


@contextmanager
def written(path: Path) -> Iterator[BinaryIO]:
    """A file that appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.stem}.{os.getpid()}.part")
    with unfinished.open("wb") as file:
        yield file
    unfinished.replace(path)


def kept(folder: Path, photo: Path, analyse: Callable[[], Value]) -> Value | None:
    """An analysis of a photo, made once; None if the photo is refused."""
    path = folder / f"{photo.stem}.pickle"
    if not path.exists():
        try:
            value = analyse()
        except InputError:
            value = None
        with written(path) as file:
            pickle.dump(value, file)
    found: Value | None = pickle.loads(path.read_bytes())
    return found


def kept_figure(folder: Path, photo: Path, perceiver: Perceiver) -> Figure | None:
    """The person in a photo, whose canvas then stands for the whole of it."""

    def find() -> Figure:
        figure = find_figure(read_photo(photo)[0], perceiver)
        check_facing(figure)
        return figure

    found = kept(folder, photo, find)
    return found and replace(found, box=Box(0, 0, *size_of(found.canvas)))


@dataclass(frozen=True)
class Stock:
    garments: list[PhotoRow]
    people: list[PhotoRow]
    folder: Path
    perceiver: Perceiver

    def garment(self, category: Category, rng: np.random.Generator) -> tuple[str, Garment]:
        """A random one, and the name of its file."""
        for row in _shuffled([row for row in self.garments if row.category == category], rng):
            if found := kept(self.folder / "garments", row.path, partial(self._outline, row, category)):
                return f"{row.name}.pickle", cut_garment(*found)
        raise InputError(f"The data has no clear photo of category {category!r} among its train rows.")

    def figure(self, rng: np.random.Generator) -> Figure:
        for row in _shuffled(self.people, rng):
            if figure := kept_figure(self.folder / "people", row.path, self.perceiver):
                return figure
        raise InputError("The data has no photo of a person who faces the camera among its train rows.")

    def _outline(self, row: PhotoRow, category: Category) -> tuple[Outline, Array] | None:
        photo = shrink_to(row.photo(), 2 * LONGEST_SIDE)
        outline, mask = read_outline(photo, None, glance(photo, self.perceiver), category, self.perceiver)
        truth = resize(row.mask().view(np.uint8), size_of(mask)) > 0
        if (mask & truth).sum() < LEAST_AGREEMENT * (mask | truth).sum():
            return None
        return _shrunk(outline), shrink_to(mask.view(np.uint8), LONGEST_SIDE) > 0


def _shuffled(rows: list[PhotoRow], rng: np.random.Generator) -> list[PhotoRow]:
    return [rows[number] for number in rng.permutation(min(len(rows), SHELF))]


def _shrunk(outline: Outline) -> Outline:
    picture = shrink_to(outline.picture, LONGEST_SIDE)
    scale = len(picture) / len(outline.picture)
    return replace(
        outline,
        picture=picture,
        parts=cv2.resize(outline.parts, size_of(picture), interpolation=cv2.INTER_NEAREST_EXACT),
        points={name: (place + 0.5) * scale - 0.5 for name, place in outline.points.items()},
    )
