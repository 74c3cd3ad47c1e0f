"""Rails: lines down the edges of each part of a garment, through its points and onto its outline."""

import numpy as np

from pipeline.core.arrays import Array, Mask
from pipeline.core.geometry import across, along, curve, direction, distance, length, mix, sampled, smoothed
from pipeline.points import SLEEVE_STATIONS, Points

ROWS = 24
KNOTS = np.linspace(0, 1, ROWS)
SEAT_ROWS = 7
"""The rows of a trouser leg that lie above the crotch."""


def torso_rails(points: Points, mask: Mask) -> Array:
    """`(3, ROWS, 2)` from the armpits to the hem: right side, centre line, left side."""
    names = ("armpit", "side", "hip", "hem")
    right, left = (_through(points, side, names) for side in ("right", "left"))
    right, left = _onto_outline(right, left, mask, 0.11)
    centre = (right + left) / 2
    if "left_front_hem" in points:
        marks = [
            (points[f"left_{name}"] + points[f"right_{name}"]) / 2 for name in ("front_waist", "front_hem")
        ]
    else:
        marks = [mix(points["torso_centre"], centre[ROWS // 2], 0.5), points["hem_centre"]]
    return np.array([right, _centre_line(centre, marks, distance(right[0], left[0])), left])


def skirt_rails(points: Points, mask: Mask) -> Array:
    """`(3, ROWS, 2)` from the waist to the hem: right side, centre line, left side."""
    right, left = (
        _through(points, side, ("waist", "hip", "knee_outer", "leg_outer")) for side in ("right", "left")
    )
    right, left = _onto_outline(right, left, mask, 0.1)
    centre, share = (right + left) / 2, np.linspace(0, 1, ROWS)[:, None]
    sideways = direction(left[0] - right[0])
    sags = [points["waist_centre"] - centre[0], points["skirt_centre"] - centre[-1]]
    waist, hem = (sag - sideways * (sag @ sideways) for sag in sags)
    return np.array([right, centre + mix(waist, hem, share), left])


def sleeve_rails(points: Points, side: str, mask: Mask) -> Array:
    """`(2, ROWS, 2)` from the armhole to the cuff: outer edge, inner edge."""
    outer, inner = (
        _through(points, side, (root, *(f"{name}_{edge}" for name in SLEEVE_STATIONS)))
        for root, edge in (("shoulder", "outer"), ("armpit", "inner"))
    )
    return np.array(_onto_outline(outer, inner, mask, 0.3))


def leg_rails(points: Points, side: str, mask: Mask) -> Array:
    """`(2, ROWS, 2)` from the waist to the hem: outer seam, and the centre seam running into the inseam."""
    seam = _through(points, side, ("waist", "hip", "knee_outer", "leg_outer"))
    inseam = curve(
        np.array([points["crotch"], points[f"{side}_knee_inner"], points[f"{side}_leg_inner"]]),
        ROWS - SEAT_ROWS,
    )
    rise, below = distance(points["waist_centre"], points["crotch"]), distance(inseam[0], inseam[-1])
    split = np.clip(
        1 - below / max(length(np.diff(seam, axis=0)).sum(), 1), 0.15, 1.1 * rise / (rise + below + 1)
    )
    outer = along(seam, np.interp(np.arange(ROWS), [0, SEAT_ROWS, ROWS - 1], [0, min(split, 0.95), 1]))
    inner = np.vstack(
        [np.linspace(points["waist_centre"], points["crotch"], SEAT_ROWS, endpoint=False), inseam]
    )
    outer, traced = _onto_outline(outer, inner, mask, 0.25)
    inner[SEAT_ROWS + 1 :] = traced[SEAT_ROWS + 1 :]
    return np.array([outer, inner])


def _through(points: Points, side: str, names: tuple[str, ...]) -> Array:
    """A curve through the named points, less any that would make it double back."""
    line = [points[f"{side}_{name}"] for name in names if f"{side}_{name}" in points]
    kept, span = [line[0]], distance(line[0], line[-1])
    for point in line[1:-1]:
        onwards = direction(point - kept[-1]) @ direction(line[-1] - point) > -0.4
        if onwards and min(distance(point, kept[-1]), distance(point, line[-1])) > 0.08 * span:
            kept.append(point)
    return curve(np.array([*kept, line[-1]]), ROWS)


def _onto_outline(first: Array, second: Array, mask: Mask, reach: float) -> tuple[Array, Array]:
    """Slide two rails onto a mask's edges, by at most `reach` of the width between them."""
    moved = []
    for rail, other in ((first, second), (second, first)):
        normals = across(direction(np.gradient(rail, axis=0)))
        normals *= np.sign(((rail - other) * normals).sum() + 1e-9)
        steps = np.linspace(-reach, reach, 41) * np.median(length(rail - other))
        inside = sampled(mask, rail[:, None] + normals[:, None] * steps[:, None])
        exits = inside[:, :-1] & ~inside[:, 1:]
        exits[[0, -1]] = False
        found = exits.any(1)
        if found.sum() > 2:
            shifts = steps[np.where(exits, np.abs(steps[:-1]), np.inf).argmin(1)] + 0.5 * (
                steps[1] - steps[0]
            )
            shifts = np.interp(np.arange(ROWS), np.flatnonzero(found), shifts[found])
            rail = rail + normals * smoothed(shifts, 1.3)[:, None]
        moved.append(rail)
    return moved[0], moved[1]


def _centre_line(middle: Array, marks: list[Array], width: float) -> Array:
    """The middle, drawn sideways towards the waist's and hem's marks, and down to the hem's."""
    down = direction(middle[-1] - middle[0])
    share = np.linspace(0, 1, ROWS)[:, None]
    waist, hem = marks[0] - middle[ROWS // 2], marks[1] - middle[-1]
    shifts = np.clip([offset @ across(down) for offset in (waist, hem)], -0.1 * width, 0.1 * width)
    sideways = np.interp(share, [0, 0.5, 1], [0.6 * shifts[0], *shifts])
    return smoothed(middle + across(down) * sideways, 4) + down * (hem @ down) * share**2
