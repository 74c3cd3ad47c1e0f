"""Finds the garment in a photo, turns it upright, and reads its parts and points."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch

from pipeline.arrays import Array, resize, shrink_to, size_of
from pipeline.errors import InputError
from pipeline.geometry import Box
from pipeline.masks import large_islands, refined
from pipeline.perception.reader import KINDS, SIDE, Reading, garment_chance, locate
from pipeline.perception.sight import Sight
from pipeline.points import CATEGORIES, NAMES, PARTS_OF, POINTS_OF, Category, Part, Points

LONGEST_SIDE = 1600
"""The most pixels of a garment that are kept."""
SEARCH_SIDE, REFINE_SIDE = 1024, 640
MARGIN = 0.065
SMALLEST = 0.008
"""The least share of the square round a photo that its garment may fill."""
NO_GARMENT = "no garment was found. Photograph one garment, whole and spread out, on a floor, bed or hanger."


@dataclass(frozen=True)
class Outline:
    """A garment alone and upright."""

    category: Category
    picture: Array
    parts: Array
    points: Points


def glance(photo: Array, sight: Sight) -> Reading:
    return sight.read(_squared(shrink_to(photo, SEARCH_SIDE))[0])


def is_worn(reading: Reading) -> bool:
    return KINDS[int(reading.kind.argmax())] == "worn"


def read_outline(
    photo: Array, alpha: Array | None, first: Reading, category: Category | None, sight: Sight
) -> tuple[Outline, Array]:
    """From a `glance`, the garment and its mask in the photo. A cut-out's own alpha bounds the mask."""
    box, turns = _box(first, photo), int(first.turns.argmax())
    picture = np.ascontiguousarray(np.rot90(shrink_to(photo[box.slices], LONGEST_SIDE), -turns))
    square, inner = _squared(picture)
    second = sight.read(square)
    if KINDS[int((first.kind + second.kind).argmax())] == "nothing":
        raise InputError(NO_GARMENT)
    category = category or CATEGORIES[int((first.kind + 2 * second.kind)[: len(CATEGORIES)].argmax())]
    logits = torch.nn.functional.interpolate(second.parts[None], (SIDE, SIDE), mode="bilinear")[0][
        :, inner.top : inner.bottom, inner.left : inner.right
    ]
    chance = garment_chance(logits).numpy()
    guide = shrink_to(picture, REFINE_SIDE)
    chance = resize(refined(resize(chance, size_of(guide)), guide, 2), size_of(picture))
    mask = chance > 0.5
    if alpha is not None:
        opacity = resize(np.ascontiguousarray(np.rot90(alpha[box.slices], -turns)), size_of(picture))
        mask = _cut_out(mask, chance, opacity)
    mask = large_islands(mask, 0.1)
    if not mask.any():
        raise InputError(NO_GARMENT)
    places = (locate(second.heat)[0].numpy() * SIDE - inner.corner) * len(picture) / inner.size[1] - 0.5
    points = {name: places[NAMES.index(name)].astype(float) for name in POINTS_OF[category]}
    whole = np.zeros(photo.shape[:2], bool)
    whole[box.slices] = resize(np.ascontiguousarray(np.rot90(mask, turns)) * np.uint8(255), box.size) > 127
    return Outline(category, picture, _parts(logits.numpy(), mask, category), points), whole


def _squared(picture: Array) -> tuple[Array, Box]:
    """The picture in the middle of the reader's square, and where it lies there."""
    width, height = (max(1, round(side * SIDE / max(size_of(picture)))) for side in size_of(picture))
    left, top = (SIDE - width) // 2, (SIDE - height) // 2
    square = cv2.copyMakeBorder(
        resize(picture, (width, height)),
        top,
        SIDE - height - top,
        left,
        SIDE - width - left,
        cv2.BORDER_REPLICATE,
    )
    return square, Box(left, top, left + width, top + height)


def _box(reading: Reading, photo: Array) -> Box:
    """A square round the largest garment, as far as the photo reaches."""
    mask = large_islands(garment_chance(reading.parts).numpy() > 0.5)
    if mask.mean() < SMALLEST:
        raise InputError(NO_GARMENT)
    size = np.array(size_of(photo))
    found = Box.of_mask(mask)
    corners = (
        np.array([found.corner, found.corner + found.size]) * size.max() / len(mask) - (size.max() - size) / 2
    )
    corners = corners.clip(0, size)
    reach = (0.5 + MARGIN) * np.ptp(corners, axis=0).max()
    box = Box.of_points(corners.mean(0) + np.array([[-reach], [reach]])).within(size_of(photo))
    if min(box.size) < 16:
        raise InputError(NO_GARMENT)
    return box


def _cut_out(mask: Array, chance: Array, opacity: Array) -> Array:
    """Trust the alpha's edge if it is the garment's, and not, say, a rounded corner of the photo."""
    shown = opacity > 0.5 * opacity.max()
    return shown & (chance > 0.02) if (shown & mask).sum() > 0.85 * shown.sum() else shown & mask


def _parts(logits: Array, mask: Array, category: Category) -> Array:
    allowed = np.array(PARTS_OF[category], np.uint8)
    small = shrink_to(mask.view(np.uint8), REFINE_SIDE)
    best = resize(np.ascontiguousarray(logits[allowed].transpose(1, 2, 0)), size_of(small)).argmax(2)
    parts = cv2.resize(allowed[best], size_of(mask), interpolation=cv2.INTER_NEAREST_EXACT)
    return np.where(mask, parts, np.uint8(Part.BACKGROUND))
