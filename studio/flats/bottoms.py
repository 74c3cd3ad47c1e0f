"""Drafts trousers, shorts and skirts."""

from dataclasses import replace

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import across, along, curve, mix
from pipeline.points import SIDES, Part
from studio.flats.pattern import (
    Cut,
    FlatPanel,
    FlatPattern,
    Stitching,
    hem_line,
    oval,
    path,
    pleat_lines,
    quarter,
    rectangle,
    whole,
)

HIP = 17
FULL_INSEAM = 76


def draft_skirt(cut: Cut) -> FlatPattern:
    side = curve(path((cut.waist, 0), (cut.hip, HIP), (cut.hem, cut.length)), 32)
    hem = hem_line(side[-1], cut.hem_curve, cut.pleats)
    pattern = FlatPattern([_back(cut), FlatPanel(whole(path(_waistline(cut), side, hem)), Part.TORSO)])
    pattern.add_both(
        Stitching(hem - (0, 1.8), "stitch"), *pleat_lines(np.array([cut.waist, 4]), hem, cut.pleats)
    )
    if cut.front == "buttons":
        pattern.marks.append(
            FlatPanel(rectangle(-1.6, cut.neck_depth, 1.6, hem[-1, 1] - 0.2), None, shadow=0.4)
        )
        pattern.marks += [
            FlatPanel(oval(0, y, 0.8, 0.8), None, "button") for y in np.arange(8, cut.length - 3, 8)
        ]
    _finish_waist(pattern, cut)
    pattern.name_both(knee_outer=along(side, (HIP + cut.length) / 2, side[:, 1]), leg_outer=side[-1])
    pattern.points["skirt_centre"] = hem[-1]
    return pattern


def draft_trousers(cut: Cut) -> FlatPattern:
    pattern = FlatPattern([_back(cut)], {"crotch": np.array([0, cut.rise])})
    for (side, sign), spread, bend in zip(SIDES.items(), cut.spread, cut.bend, strict=True):
        outer, inner = (edge * (sign, 1) for edge in _leg(cut, spread, bend))
        seam = curve(path((sign * cut.waist, 0), (sign * cut.hip, HIP), outer), 40)
        inseam = curve(path((0, cut.rise), inner), 20)
        outline = path(_waistline(cut) * (sign, 1), seam, inseam[::-1])
        pattern.marks.append(
            FlatPanel(outline, Part[f"{side.upper()}_LEG"], grain=sign * spread, shadow=0.35)
        )
        pattern.marks.append(
            Stitching(path(along(seam, 1 - 2.5 / cut.length), inner[1] - (0, 2.5)), "stitch")
        )
        for name, index in (("knee", 0), ("leg", 1)):
            pattern.points |= {f"{side}_{name}_outer": outer[index], f"{side}_{name}_inner": inner[index]}
    if cut.front == "zip":
        pattern.marks.append(
            Stitching(path((3.4, 5), quarter((3.4, cut.rise - 12), (0, cut.rise - 7))), "stitch")
        )
    _finish_waist(pattern, cut)
    return pattern


def _leg(cut: Cut, spread: float, bend: float) -> tuple[Array, Array]:
    """A left leg's outer and inner points half-way down the inseam and at the hem."""
    inseam, thigh = cut.length - cut.rise, cut.hip + 1.5
    angles = np.radians([spread, spread + bend])
    headings = np.stack([np.sin(angles), np.cos(angles)], axis=1)
    start = np.array([0, cut.rise]) + across(headings[0]) * thigh / 2
    centres = start + np.cumsum(headings * inseam / 2, axis=0)
    widths = np.interp(
        [inseam / 2, inseam], [0, 0.45 * FULL_INSEAM, FULL_INSEAM], [thigh, cut.knee, cut.cuff]
    )
    reach = across(headings) * widths[:, None] / 2
    return centres + reach, centres - reach


def _waistline(cut: Cut) -> Array:
    """The front of the waist, from the centre to the left. It dips by `neck_depth`."""
    return hem_line(np.array([cut.waist, 0]), cut.neck_depth)[::-1]


def _back(cut: Cut) -> FlatPanel:
    top = _waistline(replace(cut, neck_depth=cut.back_depth))
    return FlatPanel(whole(path(top, (cut.waist - 1, 8), (0, 8))), Part.LINING, "inside", shadow=0)


def _finish_waist(pattern: FlatPattern, cut: Cut) -> None:
    top = whole(_waistline(cut)[::-1])
    if cut.pockets != "none":
        mouth = quarter(
            (0.52 * cut.waist, cut.neck_depth + 3),
            (mix(cut.waist, cut.hip, 0.6).item(), 11),
            1 + cut.knee % 1.4,
        )
        pattern.add_both(Stitching(mouth, "seam"), Stitching(mouth + (-0.5, 0.6), "stitch"))
    if cut.band:
        band = path(top, top[::-1] * (1.02, 1) + (0, cut.band))
        pattern.marks.append(FlatPanel(band, None, "trim", 0, 0.45, ribbed=cut.front == "none"))
    if cut.front == "zip":
        y = 0.75 * cut.neck_depth
        pattern.add_both(FlatPanel(rectangle(0.5 * cut.waist, y, 0.5 * cut.waist + 1.1, y + 5), None))
        pattern.marks.append(FlatPanel(oval(0.6, cut.neck_depth + 2, 0.85, 0.85), None, "button"))
    elif cut.belted:
        pattern.add_both(
            FlatPanel(
                path((0.3, cut.neck_depth + 2), (1, cut.neck_depth + 2), (4, 17), (3.2, 17)), None, "label"
            )
        )
    pattern.name_both(waist=np.array([cut.waist, 0]), hip=np.array([cut.hip, HIP]))
    pattern.points["waist_centre"] = np.array([0, cut.neck_depth])
