"""Drafts a sleeve, spread out, hanging against the torso or bent across it."""

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import across, along, distance, mix, ramp, smoothed
from pipeline.points import SIDES, SLEEVE_STATIONS, Part
from studio.flats.pattern import Cut, FlatPanel, FlatPattern, Stitching, path

ELBOW = 32
STEPS = 40


def edges(cut: Cut, shoulder: Array, armpit: Array, spread: float, bend: float) -> tuple[Array, Array]:
    """The outer and inner edge of a left sleeve, each from the armhole to the cuff."""
    run = np.linspace(0, cut.sleeve, STEPS)
    leaving = max(spread, 90 - np.degrees(np.arctan(cut.slope)) - 8)
    cap = min(0.7 * cut.sleeve, max(7.0, 1.5 * (armpit[0] - shoulder[0]) + 9))
    angle = np.radians(mix(leaving, spread, ramp(run, 0, cap)) + bend * ramp(run, ELBOW - 9, ELBOW + 9))
    heading = np.stack([np.sin(angle), np.cos(angle)], axis=1)
    outer = shoulder + (np.cumsum(heading, axis=0) - heading[0]) * run[1]
    width = mix(cut.bicep, cut.cuff, ramp(run, 0.1 * cut.sleeve, 1.15 * cut.sleeve))
    inner = outer - across(heading) * width[:, None]
    level = min(int((((armpit - outer) * heading).sum(1) > 0).sum()), STEPS - 6)
    inner = along(inner, np.linspace(level, STEPS - 1, STEPS), np.arange(STEPS))
    settling = 1 - ramp(np.linspace(0, cut.sleeve - run[level], STEPS), 0, 22)
    return outer, smoothed(inner + (armpit - inner[0]) * settling[:, None], 2)


def draft_sleeves(cut: Cut, armhole: Array, neck: Array) -> FlatPattern:
    """`armhole` runs from the left shoulder to the armpit."""
    pattern = FlatPattern()
    for (side, sign), spread, bend in zip(SIDES.items(), cut.spread, cut.bend, strict=True):
        outer, inner = (edge * (sign, 1) for edge in edges(cut, armhole[0], armhole[-1], spread, bend))
        part, seam = Part[f"{side.upper()}_SLEEVE"], armhole * (sign, 1)
        pattern.marks.append(
            FlatPanel(path(outer, inner[::-1], seam[::-1]), part, "sleeve", sign * spread, 0.6)
        )
        start = 1 - (cut.band or 2) / max(cut.sleeve, 8)
        mouth = path(along(outer, start), along(inner, start))
        if cut.band and distance(inner[0], inner[-1]) > 8:
            cuff = path(mouth[0], outer[-1], inner[-1], mouth[1])
            pattern.marks.append(FlatPanel(cuff, part, "trim", sign * (spread + bend), 0.3, ribbed=True))
        else:
            pattern.marks.append(Stitching(mouth, "stitch"))
        if cut.raglan:
            pattern.marks.append(Stitching(path(neck * (0.9 * sign, 1) + (0, 3), seam[-1]), "seam"))
        for name, share in SLEEVE_STATIONS.items():
            pattern.points[f"{side}_{name}_outer"] = along(outer, share)
            pattern.points[f"{side}_{name}_inner"] = along(inner, share)
    return pattern
