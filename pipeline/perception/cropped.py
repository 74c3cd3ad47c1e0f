"""Cuts a garment out of a photo that shows too little of its wearer for a pose, as shops show trousers."""

import numpy as np

from pipeline.core.arrays import Array, Labels, Pixels, resize, shrink_to, size_of
from pipeline.core.masks import blurred, closed, grown, holes, large_islands
from pipeline.paint.fill import fill_holes
from pipeline.perception.figure import label_picture
from pipeline.perception.labels import Label, any_of
from pipeline.perception.lift import CutOut
from pipeline.perception.outline import LONGEST_SIDE
from pipeline.perception.perceiver import Perceiver
from pipeline.points import CATEGORIES, Category

LEAST_WEARER = 0.02
"""The share of a figure that must be skin, hair or shoes for anyone to be wearing it."""
BITE = 0.12
"""The widest notch that a hand or bag is taken to leave, as a share of the garment's size."""


def wearer_labels(photo: Pixels, perceiver: Perceiver) -> Array | None:
    """The labels of a smaller copy of the photo, or None if no one is in the clothes."""
    labels = label_picture(shrink_to(photo, LONGEST_SIDE), perceiver)
    wearer = any_of(labels, Label.SKIN, Label.HAIR, Label.SHOES, Label.TIGHTS)
    return labels if wearer.sum() > LEAST_WEARER * (labels > 0).sum() > 0 else None


def is_waist_down(labels: Labels) -> bool:
    below = any_of(labels, Label.TROUSERS, Label.SKIRT).sum()
    return bool(
        any_of(labels, Label.TOP, Label.OUTERWEAR, Label.HAIR).sum() < 0.5 * below
        and (labels == Label.HAIR).sum() < 0.02 * below
    )


def cut_out(photo: Pixels, labels: Labels, wanted: Category | None) -> CutOut:
    """The garment wanted, or else the largest, with what lay over it filled in."""
    areas = {name: (labels == Label[name.upper()]).sum() for name in CATEGORIES}
    largest = max(areas, key=areas.__getitem__)
    name = wanted if wanted and areas[wanted] > 0.2 * areas[largest] else largest
    mask = large_islands(any_of(labels, Label[name.upper()], *[Label.BELT] * (name == "dress")), 0.2)
    size = float(np.sqrt(mask.sum()))
    over = any_of(labels, Label.SKIN, Label.BAG, Label.HAIR, Label.ACCESSORY, Label.NECKWEAR)
    shape = blurred(mask | (over & closed(mask, BITE * size)), 0.01 * size + 0.5) > 0.5
    shape |= holes(shape) & (labels > 0)
    picture = fill_holes(shrink_to(photo, LONGEST_SIDE), grown(mask, -2), shape, size / 4)
    return CutOut(wanted or name, picture, shape, resize(mask * np.uint8(255), size_of(photo)) > 127)
