"""Drafts what stands round a neckline. Whatever the wearer's neck would hide is lining."""

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import across, curve, direction
from pipeline.points import Part
from studio.flats.pattern import Cut, FlatPanel, FlatPattern, Stitching, path, quarter, rectangle, whole

RIB = 1.7


def draft_collar(cut: Cut, neckline: Array) -> FlatPattern:
    """`neckline` runs from the left side of the neck to the front edge or centre line."""
    pattern = FlatPattern()
    tip, back, front = COLLARS[cut.collar](pattern, cut, neckline)
    pattern.name_both(collar=tip)
    pattern.points |= {"neck_back": np.array([0, back]), "neck_front": np.array([0, front])}
    if front - back > 6.5 and not cut.strap and not cut.top_edge:
        size, top = 1.2 + cut.neck % 1.3, back + 2.2 + cut.length % 2
        pattern.marks.append(FlatPanel(rectangle(-size, top, size, top + 1.8), None, "label", shadow=0.1))
    return pattern


Landmarks = tuple[Array, float, float]
"""The top of the collar's left side, and the heights of the opening at back and front."""


def _none(pattern: FlatPattern, cut: Cut, neckline: Array) -> Landmarks:
    pattern.add_both(Stitching(_offset(neckline, 0.8)[2:], "stitch"))
    return neckline[0], min(cut.back_depth, neckline[-1, 1]), neckline[-1, 1]


def _rib(pattern: FlatPattern, cut: Cut, neckline: Array) -> Landmarks:
    back = quarter(neckline[0], (0, cut.back_depth))
    pattern.marks.append(
        FlatPanel(
            path(whole(back), whole(back * (0.9, 1) + (0, RIB))[::-1]), Part.LINING, "trim", 0, 0.3, True
        )
    )
    outer = _offset(neckline, RIB)
    outer[0, 1] += RIB * cut.slope
    outer[-1, 0] = neckline[-1, 0]
    pattern.add_both(FlatPanel(path(neckline, outer[::-1]), Part.TORSO, "trim", 0, 0.3, ribbed=True))
    return neckline[0], cut.back_depth, neckline[-1, 1]


def _stand(pattern: FlatPattern, cut: Cut, neckline: Array) -> Landmarks:
    tip = np.array([cut.neck - 0.8, -cut.collar_height])
    dip = cut.collar_height + 4 if cut.front == "zip" and cut.neck_depth > 6 else 0.4 + cut.neck_depth / 4
    rim = quarter(tip, (cut.gap, tip[1] + dip), 1.2 if dip > 4 else 2)
    pattern.marks.append(
        FlatPanel(path(whole(quarter(tip, (0, tip[1] - 0.5))), whole(rim)[::-1]), Part.LINING, "inside")
    )
    pattern.add_both(FlatPanel(path(rim, _offset(neckline, 0.3)[::-1]), Part.TORSO, "trim", 0, 0.3, True))
    return tip, tip[1] - 0.5, rim[-1, 1]


def _folded_back(pattern: FlatPattern, cut: Cut, neckline: Array) -> Array:
    """The inside of a collar's stand; returns the top of its left side."""
    tip = np.array([cut.neck - 2.0, -cut.collar_height])
    pattern.marks.append(
        FlatPanel(
            whole(path((0, tip[1] - 0.3), tip, quarter(neckline[0], (0, cut.back_depth + 0.6)))),
            Part.LINING,
            "trim",
        )
    )
    return tip


def _shirt(pattern: FlatPattern, cut: Cut, neckline: Array) -> Landmarks:
    tip, meet = _folded_back(pattern, cut, neckline), neckline[-1]
    notch = meet + (0.2, 0) if meet[1] < 9 else np.array([cut.gap + 0.28 * meet[1], 6.5])
    point = np.array([notch[0] + 3.5 + cut.length % 3, notch[1] + 2.5 + cut.chest % 2.5])
    roll = curve(path(tip, (0.62 * tip[0] + 0.48 * notch[0], 2.2), notch), 10)
    pattern.add_both(FlatPanel(path(roll, meet, neckline[::-1]), Part.TORSO, shadow=0.2))
    pattern.add_both(
        FlatPanel(
            path(roll, point, (cut.neck + 1.3, 0.6), (tip[0] + 0.9, tip[1] + 0.3)),
            Part.TORSO,
            "trim",
            35,
            0.9,
        )
    )
    return tip, tip[1] - 0.3, meet[1]


def _lapel(pattern: FlatPattern, cut: Cut, neckline: Array) -> Landmarks:
    tip, meet = _folded_back(pattern, cut, neckline), neckline[-1]
    gorge = tip + (meet - tip) * 9 / (meet[1] - tip[1])
    width = 5.5 + cut.chest % 3.5
    peak = gorge + (width + 0.5, 5)
    pattern.add_both(FlatPanel(path(tip, meet, neckline[::-1]), Part.TORSO, shadow=0))
    pattern.add_both(
        FlatPanel(path(gorge, peak, (peak + meet) / 2 + (0.8, 0), meet), Part.TORSO, "main", -15, 0.9)
    )
    leaf = path(tip, (cut.neck + 1.2, 0.4), gorge + (width + 0.8, 1.2), gorge + (0.6 * width, 2.8), gorge)
    pattern.add_both(FlatPanel(leaf, Part.TORSO, "main", 40, 0.8))
    return tip, tip[1] - 0.3, meet[1]


def _hood(pattern: FlatPattern, cut: Cut, neckline: Array) -> Landmarks:
    top, wide, meet = -cut.collar_height, cut.neck + 3 + cut.chest % 3, neckline[-1]
    shell = curve(
        path((0, top), (0.65 * wide, 0.85 * top), (wide, 0.3 * top), (cut.neck + 2, 2), meet + (0, 2.5))
    )
    rim = 1.0 + cut.length % 0.35 * abs(top)
    tip = np.array([wide - 3 - cut.length % 3, 0.25 * top])
    mouth = curve(
        path((0, top + rim), (0.7 * tip[0], 0.75 * top + 0.8 * rim), tip, (0.6 * tip[0], 2), meet - (0, 1.5))
    )
    pattern.marks.append(FlatPanel(whole(shell), Part.TORSO, shadow=0.8))
    pattern.marks.append(FlatPanel(whole(mouth), Part.LINING, "inside"))
    pattern.add_both(FlatPanel(rectangle(3, 6, 3.6, 20 + cut.length % 7), None, "trim", shadow=0.5))
    return tip, top + rim, meet[1] - 1.5


def _offset(neckline: Array, width: float) -> Array:
    """A line beside the neckline, on the garment's side of it."""
    line = neckline + across(direction(np.gradient(neckline, axis=0))) * width
    line[-1, 0] = neckline[-1, 0]
    return line


COLLARS = {"none": _none, "rib": _rib, "stand": _stand, "shirt": _shirt, "lapel": _lapel, "hood": _hood}
