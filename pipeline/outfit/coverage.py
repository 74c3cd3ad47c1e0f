"""Whether an edit leaves a garment on the body, judged from its control points alone."""

import cv2
import numpy as np

from pipeline.arrays import Array
from pipeline.perception.body import CROTCH, KNEE, WAIST, Body
from pipeline.perception.zones import CHEST, PELVIS
from pipeline.points import Category, Points, mirrored_name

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
SLACK = 3.0
"""Centimetres by which an edge may come in over the body, as that of a tight garment does."""


def bares(category: Category, before: Points, after: Points, body: Body) -> bool:
    """Whether trunk or thighs come out of a garment, other than above a neckline or below a hem."""
    top, highest_hem = COVERED[category]
    hems = [point for name, point in after.items() if name.endswith(("hem", "hem_centre", "skirt_centre"))]
    hems += [point for name, point in after.items() if "_leg_" in name]
    hem = np.clip(body.trunk.locate(np.array(hems))[0].min(), highest_hem + SLACK, KNEE)
    places = _places(body, top, float(hem))
    was, now = (_depths(points, places) / body.cm for points in (before, after))
    return bool(((was > -1) & (now < np.minimum(was, 0) - SLACK)).any())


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
    names = [*LEFT_OUTLINE, "crotch", *map(mirrored_name, reversed(LEFT_OUTLINE))]
    outline = np.array([points[name] for name in names if name in points], np.float32)
    return np.array([cv2.pointPolygonTest(outline, place, True) for place in places.tolist()])
