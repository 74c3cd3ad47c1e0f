"""The real garments that the studio sews: read once, kept small, and refused if they lie oddly."""

import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from pipeline.arrays import Array, resize, shrink_to, size_of
from pipeline.errors import InputError
from pipeline.geometry import arc_lengths, direction, distance, length
from pipeline.perception.garment import Garment, cut_garment
from pipeline.perception.outline import Outline, glance, read_outline
from pipeline.perception.rails import SEAT_ROWS
from pipeline.perception.scale import is_strapless
from pipeline.perception.sight import Sight
from pipeline.points import SIDES, Category
from pipeline.research.data import Row

LONGEST_SIDE = 640
SHELF: dict[Category, int] = {"top": 260, "trousers": 160, "skirt": 96, "dress": 160, "outerwear": 160}
"""How many photos of each category are drawn from."""
LEAST_AGREEMENT = 0.93
"""IoU of the reader's mask with the data set's."""
LEAST_SYMMETRY = 0.78
"""The shorter of a left and right edge, over the longer."""
TALLEST_COLLAR, DEEPEST_NECK, WIDEST_FRONT_GAP, SHORTEST_DRESS = 10.0, 19.0, 6.0, 80.0
"""Centimetres."""
TRIES = 40


@contextmanager
def written(path: Path) -> Iterator[BinaryIO]:
    """A file that appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.stem}.{os.getpid()}.part")
    with partial.open("wb") as file:
        yield file
    partial.replace(path)


@dataclass(frozen=True)
class Stock:
    rows: list[Row]
    folder: Path
    sight: Sight

    def shelf(self, category: Category) -> list[Row]:
        return [row for row in self.rows if row.category == category][: SHELF[category]]

    def draw(self, category: Category, rng: np.random.Generator) -> tuple[str, Garment]:
        """A random garment that can be sewn, and the name of its file."""
        shelf = self.shelf(category)
        for number in rng.permutation(len(shelf))[:TRIES]:
            path = self.read(shelf[number], category)
            if path and is_sewable(garment := cut_garment(*pickle.loads(path.read_bytes()))):
                return path.name, garment
        raise InputError(f"The data has no clear photo of category {category!r} among its train rows.")

    def read(self, row: Row, category: Category) -> Path | None:
        """The file of a photo's `(Outline, mask)`, unless the reader misreads it."""
        path, refusal = self.folder / f"{row.name}.pickle", self.folder / f"{row.name}.refused"
        if not path.exists() and not refusal.exists():
            found = self._outline(row, category)
            with written(path if found else refusal) as file:
                pickle.dump(found, file)
        return path if path.exists() else None

    def _outline(self, row: Row, category: Category) -> tuple[Outline, Array] | None:
        photo = shrink_to(row.photo(), 2 * LONGEST_SIDE)
        try:
            outline, mask = read_outline(photo, None, glance(photo, self.sight), category, self.sight)
        except InputError:
            return None
        truth = resize(row.mask().view(np.uint8), size_of(mask)) > 0
        if (mask & truth).sum() < LEAST_AGREEMENT * (mask | truth).sum():
            return None
        return _shrunk(outline), shrink_to(mask.view(np.uint8), LONGEST_SIDE) > 0


def _shrunk(outline: Outline) -> Outline:
    picture = shrink_to(outline.picture, LONGEST_SIDE)
    scale = len(picture) / len(outline.picture)
    return replace(
        outline,
        picture=picture,
        parts=cv2.resize(outline.parts, size_of(picture), interpolation=cv2.INTER_NEAREST_EXACT),
        points={name: (place + 0.5) * scale - 0.5 for name, place in outline.points.items()},
    )


def is_sewable(garment: Garment) -> bool:
    """Whether it lies spread out: both sides alike, and nothing folded away."""
    panels = garment.panels
    edges = [panels[name].rails[::2] for name in ("torso", "skirt") if name in panels]
    for limb in ("sleeve", "leg"):
        if f"left_{limb}" in panels:
            left, right = (panels[f"{side}_{limb}"] for side in SIDES)
            if left is right:
                return False
            edges.append(np.array([left.rails[0], right.rails[0]]))
    if not all(_alike(*(arc_lengths(edge)[-1] for edge in pair)) for pair in edges):
        return False
    if garment.category == "trousers":
        return _alike(*(length(np.subtract(*leg.rails))[SEAT_ROWS:].mean() for leg in panels.values()))
    if garment.category == "dress":
        points = garment.outline.points
        if points["hem_centre"][1] - points["left_neck"][1] < SHORTEST_DRESS * garment.cm:
            return False
    return garment.category == "skirt" or _has_plain_shoulders(garment)


def _alike(first: float, second: float) -> bool:
    return bool(min(first, second) > LEAST_SYMMETRY * max(first, second))


def _has_plain_shoulders(garment: Garment) -> bool:
    points = garment.outline.points
    line = np.array([points[name] for name in ("right_shoulder", "right_neck", "left_neck", "left_shoulder")])
    gap = (
        distance(points["left_front_waist"], points["right_front_waist"])
        if "left_front_waist" in points
        else 0
    )
    return bool(
        not is_strapless(garment.outline)
        and (np.diff(line[:, 0]) > 0).all()
        and direction(line[3] - line[0])[0] > 0.97
        and _alike(*(distance(points[f"{side}_neck"], points[f"{side}_armpit"]) for side in SIDES))
        and line[1:3, 1].mean() - points["neck_back"][1] < TALLEST_COLLAR * garment.cm
        and (
            garment.category == "outerwear"
            or points["neck_front"][1] - line[1, 1] < DEEPEST_NECK * garment.cm
        )
        and gap < WIDEST_FRONT_GAP * garment.cm
    )
