"""The figures that the project publishes, each measured through the public interface."""

from collections.abc import Iterable

import numpy as np
from tqdm import tqdm

from pipeline.core.geometry import sampled
from pipeline.core.masks import distance_to, grown
from pipeline.errors import InputError
from pipeline.perception.labels import Label
from pipeline.person import in_photo
from pipeline.points import CATEGORIES
from pipeline.research.data import PhotoRow
from pipeline.result import Result
from pipeline.room import FittingRoom

SCORED_LABELS = 8
TRAVEL = (0.15, 0.3)
"""Shoulder widths by which a point is moved."""
ON_OUTLINE = 0.04
"""Shoulder widths from the visible outline within which a point counts as one of its points."""
INNER_POINTS = ("torso_centre", "neck_back")


def parser_scores(room: FittingRoom, people: list[PhotoRow]) -> dict[str, float]:
    """IoU of each class over all pixels of all photos. A refused photo counts as all background."""
    confusion = np.zeros((len(Label), len(Label)))
    for row in tqdm(people, desc="people", mininterval=30):
        truth = row.labels().astype(int)
        try:
            found = room.person(row.path).labels
        except InputError:
            found = np.zeros_like(truth)
        confusion += np.bincount((truth * len(Label) + found).ravel(), minlength=confusion.size).reshape(
            confusion.shape
        )
    hits = confusion.diagonal()
    overlaps = (hits / np.maximum(confusion.sum(0) + confusion.sum(1) - hits, 1))[:SCORED_LABELS]
    return {"mean_iou": overlaps.mean()} | {
        Label(index).name.lower(): iou for index, iou in enumerate(overlaps)
    }


def garment_scores(room: FittingRoom, garments: list[PhotoRow]) -> dict[str, float]:
    """Mean IoU of the masks, and how often each category is right. A refused photo scores 0 on both."""
    overlaps: list[float] = []
    right: dict[str, list[bool]] = {category: [] for category in CATEGORIES}
    for row in tqdm(garments, desc="garments", mininterval=30):
        try:
            garment, truth = room.garment(row.path), row.mask()
            overlaps.append((garment.mask & truth).sum() / (garment.mask | truth).sum())
            right[row.category].append(garment.category == row.category)
        except InputError:
            overlaps.append(0.0)
            right[row.category].append(False)
    shares = {category: float(np.mean(answers)) for category, answers in right.items() if answers}
    return {"mask_iou": float(np.mean(overlaps)), "category": float(np.mean(list(shares.values())))} | shares


def point_misses(
    room: FittingRoom, result: Result, index: int, rng: np.random.Generator, tries: int = 4
) -> Iterable[tuple[float, bool]]:
    """Move points of a garment's visible outline, one at a time, any way.

    Yields how far from the new visible outline each was asked to go, as a share of its travel, and
    whether that place is in the open: not under hair, a bag, an arm or an outer garment.
    """
    person, category = result.person, result.categories[index]
    unit = person.body.unit * person.figure.box.size[1] / len(person.figure.canvas)
    gaps, covered = _from_outline(result.masks[index]), _covered(result, index)
    points = {
        name: np.array(point) for name, point in result.points[index].items() if name not in INNER_POINTS
    }
    names = [name for name, point in points.items() if 0 < sampled(gaps, point[None])[0] <= ON_OUTLINE * unit]
    for name in rng.permutation(names)[:tries].tolist():
        angle, travel = rng.uniform(0, 2 * np.pi), rng.uniform(*TRAVEL)
        offset = travel * np.array([np.cos(angle), np.sin(angle)])
        moved = room.dress(
            person, list(result.plan.garments.values()), offsets={category: {name: offset.tolist()}}
        )
        gap = sampled(
            _from_outline(moved.masks[moved.categories.index(category)]), points[name][None] + offset * unit
        )[0]
        if gap:  # Otherwise it left the photo.
            yield float(gap / (travel * unit)), not sampled(covered, points[name][None] + offset * unit)[0]


def _covered(result: Result, index: int) -> np.ndarray:
    person, depth = result.person, CATEGORIES.index(result.categories[index])
    front = in_photo((person.front | result.picture.arms).view(np.uint8), person.figure.box, person.photo) > 0
    outer = [
        mask
        for name, mask in zip(result.categories, result.masks, strict=True)
        if CATEGORIES.index(name) > depth
    ]
    return np.logical_or.reduce([front, *outer]) & ~result.masks[index]


def _from_outline(mask: np.ndarray) -> np.ndarray:
    """Pixels to a mask's edge, and never 0."""
    return np.maximum(distance_to(mask & ~grown(mask, -1)), 0.01)
