"""Where a garment's neck, collar and shoulders go. Straps and necklines keep their place across the chest."""

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import across, mix, ramp
from pipeline.outfit.hang import Hang
from pipeline.perception.body import ARMPIT, NECK_RADIUS, SHOULDER_TIP
from pipeline.points import SIDES, Points

THROAT, TALLEST_COLLAR, TALLEST_HOOD, WIDEST_NECK = 4.0, 5.0, 8.0, 14.0
"""Centimetres."""


def place_neckline(hang: Hang, sides: tuple[str, ...]) -> Points:
    """Canvas points for one side of a garment, or both."""
    body = hang.fitting.body
    points = hang.garment.outline.points
    own = dict(zip(points, hang.measure(np.array(list(points.values()))), strict=True))
    placed: Points = {}
    for side in sides:
        placed |= _bare_side(hang, own, side) if hang.top else _side(hang, own, side)
    middle, up = (body.shoulders["left"][0] + body.shoulders["right"][0]) / 2, across(body.trunk.axis(0.0))
    if own["neck_back"][1] < -TALLEST_HOOD:
        placed["neck_back"] = middle + up * TALLEST_HOOD * body.cm
    depth = own["neck_front"][1]
    if not hang.top and depth < min(hang.levels[0], hang.measure(hang.rails[1, 0])[1]) - 7:
        level = 0.85 * mix(depth, max(depth, THROAT), 0.5) - 1.5
        place = body.trunk.place(
            level, 0.8 * body.turn + sum(map(SIDES.__getitem__, sides)) * hang.opening(level)
        )
        lean = (middle - body.trunk.place(0.0)) @ body.trunk.axis(0.0)
        placed["neck_front"] = place + body.trunk.axis(0.0) * lean * ramp(level, ARMPIT, 0)
    return placed


def _across_chest(own: Points, name: str) -> float:
    """How far apart a pair of points is, as a share of the garment's width."""
    widths = {
        pair: abs(own[f"left_{pair}"][0] - own[f"right_{pair}"][0]) for pair in (name, "armpit", "shoulder")
    }
    return float(widths[name] / max(widths["armpit"], widths["shoulder"], 1))


def _side(hang: Hang, own: Points, side: str) -> Points:
    body, sign = hang.fitting.body, SIDES[side]
    outward = sign * body.trunk.axis(0.0)
    up = sign * across(outward)
    neck, shoulder = (_across_chest(own, name) * (SHOULDER_TIP - 1.5) for name in ("neck", "shoulder"))
    inner = float(np.clip(neck, NECK_RADIUS + 1.2, WIDEST_NECK))
    outer = (
        SHOULDER_TIP if hang.sleeved else np.clip(inner + shoulder - neck, inner + 0.8, SHOULDER_TIP - 0.5)
    )
    placed = {
        f"{side}_{name}": body.on_shoulder(side, at) + up * 0.55 * hang.fitting.ease
        for name, at in (("neck", inner), ("shoulder", outer))
    }
    sideways, rise = (own[f"{side}_collar"] - own[f"{side}_neck"]) * (0.8 * sign, -0.9)
    if rise > 1.3:
        step = outward * max(sideways, NECK_RADIUS - inner) + up * min(rise, TALLEST_COLLAR)
        placed[f"{side}_collar"] = placed[f"{side}_neck"] + step * body.cm
    return placed


def _bare_side(hang: Hang, own: Points, side: str) -> Points:
    body, sign = hang.fitting.body, SIDES[side]
    shoulder: Array = body.trunk.edge(side, hang.top + 1, hang.fitting.ease - 0.8 * body.cm)
    if hang.sleeved:
        shoulder = body.arms[side].edge(hang.top - 7, sign)
    middle = (own["left_armpit"] + own["right_armpit"])[0] / 2
    share = (own[f"{side}_neck"][0] - middle) / max(abs(own[f"{side}_armpit"][0] - middle), 1)
    neck = body.trunk.place(hang.top, share * body.trunk.width(side, ARMPIT))
    return {f"{side}_shoulder": shoulder} | ({f"{side}_neck": neck} if abs(share) < 0.85 else {})
