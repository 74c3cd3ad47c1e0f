"""Whether an edit leaves a garment on the body, judged from its control points alone."""

import cv2
import numpy as np

from pipeline.body.outline import CROTCH, KNEE, WAIST, Body
from pipeline.body.zones import CHEST, PELVIS, Zones
from pipeline.core.arrays import Array, size_of
from pipeline.core.geometry import polygon
from pipeline.core.masks import grown
from pipeline.points import Category, Points, both, mirrored_name

LOWEST_NECKLINE, HIGHEST_TOP_HEM, HIGHEST_LEG_HEM = CHEST[0] - 3, WAIST - 3, CROTCH + 12
"""Levels: a deep neckline, a cropped top, and a short skirt or shorts."""
COVERED: dict[Category, tuple[float, float]] = {
    "top": (LOWEST_NECKLINE, HIGHEST_TOP_HEM),
    "outerwear": (LOWEST_NECKLINE, HIGHEST_TOP_HEM),
    "dress": (LOWEST_NECKLINE, HIGHEST_LEG_HEM),
    "skirt": (PELVIS[0], HIGHEST_LEG_HEM),
    "trousers": (PELVIS[0], HIGHEST_LEG_HEM),
}
"""The levels between which no edit takes a garment away."""
LEFT_OUTLINE = (
    *("neck_front", "waist_centre", "left_neck", "left_shoulder", "left_armpit", "left_side", "left_waist"),
    *("left_hip", "left_knee_outer", "left_hem", "left_leg_outer", "left_leg_inner", "left_knee_inner"),
    *("hem_centre", "skirt_centre"),
)
"""From the top of the centre line round to its foot. A garment has some of these."""
HEMS = ("hem_centre", "skirt_centre", *both("hem", "leg_outer", "leg_inner"))
SLACK = 3.0
"""Centimetres by which an edge may come in over the body, as that of a tight garment does."""


def bares(category: Category, before: Points, after: Points, body: Body) -> bool:
    """Whether trunk or thighs come out of a garment, other than above a neckline or below a hem."""
    places = _places(body, *_covered_levels(category, after, body))
    was, now = (_depths(points, places) / body.cm for points in (before, after))
    return bool(((was > -1) & (now < np.minimum(was, 0) - SLACK)).any())


def left_open(category: Category, before: Points, after: Points, body: Body, zones: Zones) -> Array:
    """The mask of the strips of trunk and thigh that an edit within the slack leaves beside a garment."""
    top, hem = _covered_levels(category, after, body)
    was, now = (polygon(_outline(points), size_of(zones.level)) for points in (before, after))
    flesh = zones.trunk | zones.legs["left"] | zones.legs["right"]
    flesh &= (zones.level > top + SLACK) & (zones.level < hem)
    return grown(was & ~now & flesh, SLACK * body.cm) & flesh


def _covered_levels(category: Category, points: Points, body: Body) -> tuple[float, float]:
    """From the lowest that a neckline or waistband may be, down to the hem or the knee."""
    top, highest_hem = COVERED[category]
    hems = np.array([points[name] for name in HEMS if name in points])
    return top, float(np.clip(body.trunk.locate(hems)[0].min(), highest_hem + SLACK, KNEE))


def _places(body: Body, top: float, bottom: float) -> Array:
    """`(N, 2)` points spread over the trunk and thighs between two levels."""
    levels, shares = np.linspace(top, bottom, 16), np.linspace(-1, 1, 7)[:, None]
    trunk, thighs = levels[levels <= CROTCH], levels[levels > CROTCH]
    widths = np.where(shares > 0, body.trunk.width("left", trunk), body.trunk.width("right", trunk))
    places = [body.trunk.place(trunk, shares * widths).reshape(-1, 2)]
    places += [leg.edge(thighs, way) for leg in body.legs.values() for way in (-1, 0, 1)]
    return np.vstack(places)


def _depths(points: Points, places: Array) -> Array:
    """Pixels by which each place is inside a garment's outline, negative outside it."""
    outline = _outline(points)
    return np.array([cv2.pointPolygonTest(outline, place, True) for place in places.tolist()])


def _outline(points: Points) -> Array:
    names = [*LEFT_OUTLINE, "crotch", *map(mirrored_name, reversed(LEFT_OUTLINE))]
    return np.array([points[name] for name in names if name in points], np.float32)
