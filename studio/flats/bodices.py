"""Drafts tops, dresses and outerwear."""

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import along, curve
from pipeline.points import Part
from studio.flats.collars import draft_collar
from studio.flats.pattern import (
    Cut,
    FlatPanel,
    FlatPattern,
    Mark,
    Stitching,
    flipped,
    hem_line,
    oval,
    path,
    pleat_lines,
    quarter,
    rectangle,
    whole,
)
from studio.flats.sleeves import draft_sleeves

CHEST, WAIST, HIP = 24, 39, 58
"""Heights below the side of the neck."""


def draft_bodice(cut: Cut) -> FlatPattern:
    neckline, armhole, side = _neckline(cut), _armhole(cut), _side(cut)
    hem = hem_line(side[-1], cut.hem_curve, cut.pleats, cut.gap)
    sleeves = draft_sleeves(cut, armhole, neckline[0]) if cut.sleeve else FlatPattern()
    collar = draft_collar(cut, neckline)
    front = path(neckline[::-1], armhole, side, hem)
    pattern = FlatPattern([_back(cut, neckline, armhole, side)], sleeves.points | collar.points)
    pattern.marks += sleeves.marks if cut.sleeves_behind else []
    if cut.gap:
        pattern.add_both(FlatPanel(front, Part.TORSO, shadow=0.8))
    else:
        pattern.marks.append(FlatPanel(whole(front), Part.TORSO, shadow=0.7))
    _finish(pattern, cut, side, hem)
    _pockets(pattern, cut)
    pattern.marks += _fastening(cut, collar.points["neck_front"][1], hem[-1, 1])
    pattern.marks += ([] if cut.sleeves_behind else sleeves.marks) + collar.marks
    _name_points(pattern, cut, front, neckline, armhole, side)
    return pattern


def _neckline(cut: Cut) -> Array:
    start = max(cut.strap, cut.top_edge)
    dip = quarter(
        (cut.neck - 0.08 * cut.strap, start), (cut.gap, max(cut.neck_depth, start + 0.3)), cut.neck_shape
    )
    return path((cut.neck, 0), dip) if cut.strap else dip


def _armhole(cut: Cut) -> Array:
    shoulder = np.array(
        [cut.shoulder, cut.top_edge + (0.1 if cut.top_edge else cut.slope) * (cut.shoulder - cut.neck)]
    )
    armpit = np.array([cut.chest, cut.armhole])
    if cut.strap:
        return path(shoulder, quarter((cut.shoulder, cut.strap), armpit, 1.35))
    if cut.shoulder < cut.chest - 2:
        return quarter(shoulder, armpit, 1.35 if cut.sleeve else 1.8)
    return curve(path(shoulder, (shoulder + armpit) / 2 - (0.6, 0), armpit), 12)


def _side(cut: Cut) -> Array:
    widths = [(cut.waist, WAIST), (cut.hip, HIP)]
    kept = [point for point in widths if cut.armhole + 6 < point[1] < cut.length - 7]
    return curve(path((cut.chest, cut.armhole), *kept, (cut.hem, cut.length)), 32)


def _back(cut: Cut, neckline: Array, armhole: Array, side: Array) -> FlatPanel:
    inset = side * (0.97, 1) - (0, 0.3)
    if cut.strap or cut.top_edge:
        top = path((0, cut.back_depth), (0.75 * cut.chest, (cut.back_depth + cut.armhole) / 2))
    else:
        top = path(quarter(neckline[0], (0, cut.back_depth))[::-1], armhole * (0.99, 1))
    return FlatPanel(whole(path(top, inset, (0, cut.length - 0.5))), Part.LINING, "inside", shadow=0)


def _finish(pattern: FlatPattern, cut: Cut, side: Array, hem: Array) -> None:
    if cut.band:
        pattern.add_both(FlatPanel(path(hem, hem[::-1] - (0, cut.band)), None, "trim", 0, 0.3, ribbed=True))
    else:
        pattern.add_both(Stitching(hem - (0, 1.8), "stitch"))
    waist = along(side, min(WAIST, (cut.armhole + cut.length) / 2), side[:, 1])
    pattern.add_both(*pleat_lines(waist, hem, cut.pleats))
    if cut.belted:
        pattern.add_both(
            FlatPanel(rectangle(cut.gap, waist[1] - 1.6, waist[0], waist[1] + 1.6), None, "trim", 90)
        )
    elif cut.pleats:
        pattern.add_both(Stitching(path((cut.gap, waist[1] + 0.6), waist), "seam"))
    for drift in (-0.12, 0.2) if cut.ties else ():
        knot = along(side, min(WAIST + 4, cut.length - 1), side[:, 1]) * (
            1 if drift > 0 or cut.length > 48 else -1,
            1,
        )
        tie = curve(
            path(
                knot, knot + cut.ties * np.array([0.3 * drift, 0.5]), knot + cut.ties * np.array([drift, 1])
            ),
            8,
        )
        pattern.marks.append(FlatPanel(path(tie - (1.3, 0), tie[::-1] + (1.3, 0)), Part.TORSO, grain=30))
    for y in np.arange(cut.armhole - 8, cut.length - 4, 7.5) if cut.quilted else []:
        edge = along(side, y, side[:, 1]) if y > cut.armhole else np.array([cut.shoulder - 1, y])
        pattern.add_both(Stitching(path((cut.gap, y + 0.5), edge), "fold"))


def _pockets(pattern: FlatPattern, cut: Cut) -> None:
    low, x = min(cut.length, 74) - cut.band - 5, cut.gap + 0.3 * cut.chest
    if cut.pockets == "chest":
        pocket = path((x, 17), (x + 9, 17), (x + 9, 26.5), (x + 4.5, 28), (x, 26.5))
        pattern.marks += [FlatPanel(pocket, None, shadow=0.4), Stitching(pocket[:2] + (0, 2.2), "stitch")]
        if cut.category == "outerwear":
            pattern.marks += [
                FlatPanel(flipped(pocket), None, shadow=0.4),
                Stitching(flipped(pocket[:2] + (0, 2.2)), "stitch"),
            ]
    elif cut.pockets == "patch":
        pattern.add_both(FlatPanel(rectangle(x + 1, low - 14, x + 12, low - 10), None, shadow=0.8))
    elif cut.pockets == "welt":
        pattern.add_both(
            FlatPanel(
                path((x + 5, low - 15), (x + 6.6, low - 15.4), (x + 10, low - 3), (x + 8.4, low - 2.6)),
                None,
                "trim",
            )
        )
    elif cut.pockets == "pouch":
        pattern.add_both(
            Stitching(
                path((cut.gap, low - 14), (10, low - 14), (16, low - 3), (15, low + 3), (cut.gap, low + 3)),
                "seam",
            )
        )


def _fastening(cut: Cut, top: float, bottom: float) -> list[Mark]:
    if cut.front == "none":
        return []
    if cut.front == "wrap":
        return [Stitching(path((0, top), (-0.6 * cut.waist, min(WAIST, bottom))), "fold")]
    if cut.front == "zip":
        return [Stitching(path((x, top), (x, bottom)), "zip") for x in {cut.gap, -cut.gap}]
    bottom = min(bottom, top + 14) if cut.front == "placket" else bottom
    x, coat = (cut.gap + 1.5 if cut.gap else 0), cut.category == "outerwear"
    heights = np.arange(top + 2, min(bottom - 3, 72), 5 if cut.front == "placket" else 11 if coat else 8.5)
    buttons = [
        FlatPanel(oval(x, y, *[0.95 if coat else 0.55] * 2), None, "button", shadow=0.4) for y in heights
    ]
    return [FlatPanel(rectangle(x - 1.5, top + 0.5, x + 1.5, bottom - 0.2), None, shadow=0.35), *buttons]


def _name_points(
    pattern: FlatPattern, cut: Cut, front: Array, neckline: Array, armhole: Array, side: Array
) -> None:
    waist = along(side, min(WAIST, cut.armhole + 0.6 * (cut.length - cut.armhole)), side[:, 1])
    hip = along(side, min(HIP, (waist[1] + cut.length) / 2 + 5), side[:, 1])
    chest = np.array([np.interp(CHEST, neckline[:, 1], neckline[:, 0]), CHEST])
    pattern.name_both(
        neck=neckline[0], shoulder=armhole[0], armpit=armhole[-1], side=waist, hip=hip, hem=side[-1]
    )
    pattern.name_both(front_chest=chest, front_waist=np.array([cut.gap, waist[1]]), front_hem=front[-1])
    pattern.points |= {"torso_centre": waist * (0, 1), "hem_centre": front[-1] * (0, 1)}
