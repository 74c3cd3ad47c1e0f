"""The part of a bodice above the armpits, and its collar.

Seen from the front it is laid out as in its photo, so that straps and necklines keep their shape.
"""

import numpy as np

from pipeline.body.model import body_model
from pipeline.body.outline import SHOULDER_TIP
from pipeline.cloth.cut import BodiceCut
from pipeline.cloth.pattern import CLOSEST, Piece
from pipeline.cloth.wear import opening
from pipeline.core.arrays import Array, Places
from pipeline.core.geometry import along, direction, mix, ramp, smoothed
from pipeline.points import SIDES

ROWS = np.linspace(0, 1, 9)[:-1] ** 1.3
"""Shares of the way down. The first rows are close, since they run forwards over the shoulder."""
NECK_SHARE = 0.38
"""Of the columns from the centre to the armhole, those that lie between the shoulders."""
NECK_WIDTHS, TALLEST_COLLAR, LOWEST_COLLAR, COLLAR_SPREAD = (6.6, 14.0), 6.0, 1.2, 5.0
STRAP_MARGIN, SHOULDER_SEAM, ROUNDING = 1.5, 0.5, 1.3
"""Centimetres."""


def yoke(cut: BodiceCut, side: str, front: bool, rest: Array, source: Places) -> tuple[Array, Array]:
    """A quarter's rows above its armpit row, which is at `rest` and `source`: their own of each."""
    top, flat = _top_line(cut, side, len(rest))
    if front:
        opened = opening(0, cut.wear.open or 0) * (cut.garment.category == "outerwear")
        top[:, 0] += SIDES[side] * opened * (1 - _columns(len(rest)) / NECK_SHARE).clip(0)
    grid = mix(top, rest, ROWS[:, None, None])
    way = -1 if front else 1
    clear = _reach(cut, grid, way)
    between = _columns(len(rest)) < (1 if cut.top else NECK_SHARE) - 1e-6
    clear[0, ~between] = way * top[~between, 2]
    if cut.top:
        clear[:, -1] = way * grid[:, -1, 2]
    depths = clear = np.vstack([clear, way * rest[:, 2]])
    for _ in range(3):  # Fabric spans the hollows.
        depths[1:] = np.maximum(clear, smoothed(smoothed(depths, 0.8).T, 1.0).T)[1:]
    grid[..., 2] = way * depths[:-1]
    return grid, mix(flat, source, ROWS[:, None, None])


def collar(cut: BodiceCut, side: str, quarter: Piece) -> list[Piece]:
    """What stands above a quarter's top row, if its photo shows a collar or hood."""
    points = cut.garment.outline.points
    rise = -cut.measure(np.array([points[f"{side}_collar"], points["neck_back"]]))[:, 1].min()
    if cut.top or rise < LOWEST_COLLAR:
        return []
    top, flat = quarter.rest[0], quarter.source[0]
    neck = abs(top[round(NECK_SHARE * (len(top) - 1)), 0])
    reach = ramp(np.abs(top[:, 0]), neck + COLLAR_SPREAD + 1, neck + 1)
    columns = slice(int((reach > 0.02).sum()))
    up = (np.linspace(1, 0, 4)[:, None] * reach[columns])[..., None]
    rest = top[columns] - up * (0, min(0.85 * rise, TALLEST_COLLAR) + 0.7, 0)
    down = direction(cut.rails[1, -1] - cut.rails[1, 0])
    source = flat[columns] - up * down * (rise + 0.8 + SHOULDER_SEAM) * cut.garment.cm
    solid = quarter.field("solid")[0, columns] * (up[..., 0] == 0)
    return [Piece(quarter.sheet, "torso", "trunk", quarter.front, rest, source, 0.2, 1.0, solid)]


def _columns(count: int) -> Array:
    """From 0 at the centre to 1 at the armhole, with one right at the side of the neck."""
    return np.interp(np.arange(count), [0, round(NECK_SHARE * (count - 1)), count - 1], [0, NECK_SHARE, 1])


def _top_line(cut: BodiceCut, side: str, count: int) -> tuple[Array, Array]:
    """From the centre by the side of the neck to the shoulder: at rest, and in the garment's picture."""
    points, sign, cm = cut.garment.outline.points, SIDES[side], cut.garment.cm
    spans = {
        name: abs(np.subtract(*cut.measure(np.array([points[f"{one}_{name}"] for one in SIDES])))[0]) / 2
        for name in ("neck", "shoulder", "armpit")
    }
    scale = (SHOULDER_TIP - 1.5) / max(spans["armpit"], spans["shoulder"], 1)
    neck, tip = points[f"{side}_neck"], points[f"{side}_shoulder"]
    inner = float(np.clip(spans["neck"] * scale, *NECK_WIDTHS))
    outer = SHOULDER_TIP + np.clip(0.5 * (spans["shoulder"] - 21), -1.2, 0.5)
    if not cut.sleeved and not cut.top:
        outer = np.clip(inner + (spans["shoulder"] - spans["neck"]) * scale, inner + 0.8, SHOULDER_TIP - 0.5)
        outer, tip = outer + STRAP_MARGIN, tip + np.array([sign, 0.3]) * STRAP_MARGIN * cm
    knots, columns = np.array([0, NECK_SHARE, 1]), _columns(count)
    flat = along(np.array([(points["left_neck"] + points["right_neck"]) / 2, neck, tip]), columns, knots)
    if cut.top:
        flat = mix(flat[0], tip, columns[:, None]) - (0, STRAP_MARGIN * cm)
        half = SHOULDER_TIP - 1.5
        return np.column_stack(
            [sign * half * columns, np.full(count, cut.top - STRAP_MARGIN), 0 * columns]
        ), flat
    x = np.interp(columns, knots, [0, inner, outer])
    rings = body_model().rings[f"{side}_shoulder"]
    slices = rings.of(cut.fitting.body.form.rest)
    ridge = smoothed(slices[np.arange(len(slices)), slices[..., 1].argmin(1)], 1.0)
    top = along(ridge, np.maximum(x, inner), rings.stations) - (0, CLOSEST, 0)
    top[:, 0] = sign * x
    return top, flat + (0, SHOULDER_SEAM * cm)


def _reach(cut: BodiceCut, grid: Array, way: int) -> Array:
    """How far forwards (-1) or backwards (1) the fabric must lie at each place to clear the body."""
    skin = cut.fitting.body.form.rest
    skin = skin[(skin[:, 1] > -4) & (skin[:, 1] < 26) & (np.abs(skin[:, 0]) < 23) & (way * skin[:, 2] > -2)]
    skin, grid = skin.astype(np.float32), grid.astype(np.float32)
    skin = skin[skin[:, 0] * grid[-1, -1, 0] > -40]
    apart = sum(np.square(grid[..., None, axis] - skin[:, axis]) for axis in (0, 1))
    return (
        np.maximum((way * skin[:, 2] - apart / (2 * ROUNDING)).max(2), way * grid[..., 2] - CLOSEST) + CLOSEST
    )
