"""The pattern of a top, dress or coat: four quarters, each a yoke over a part of a tube.

A coat's halves are separate sheets, so that it can open (the paper's split outerwear).
"""

from dataclasses import replace

import numpy as np

from pipeline.body.outline import HIP, WAIST
from pipeline.body.zones import CHEST
from pipeline.cloth.cut import BodiceCut
from pipeline.cloth.grading import DRAG_LINES, PULL_HOLD
from pipeline.cloth.pattern import CLOSEST, Marks, Pattern, Piece, Pin, Rim, across_photo, cells, ribbon
from pipeline.cloth.sleeves import sleeve
from pipeline.cloth.tubes import ANGLES, Tube, trunk_tube
from pipeline.cloth.tuck import tucked
from pipeline.cloth.wear import opening
from pipeline.cloth.yoke import NECK_SHARE, ROWS, collar, yoke
from pipeline.core.arrays import Array
from pipeline.core.geometry import along, mix, ramp
from pipeline.points import SIDES

HEM_MARGIN, BRIDGES, GATHERS = 4.0, (10.0, 26.0), 11.0
"""Centimetres: past the hem, where its own outline ends it; over hollows, close and loose; above a tuck."""
YOKE_HOLD, FRONT_HOLD = 0.02, 0.3
BLOUSING, FLUTES, LEAN = 0.08, 9, 0.25


def bodice(cut: BodiceCut) -> Pattern:
    armpit, hem = cut.levels
    levels = np.linspace(armpit, hem + HEM_MARGIN, cells(hem + HEM_MARGIN - armpit) + 1)
    rows = (levels - armpit) / (hem - armpit)
    close = trunk_tube(cut.fitting.body.form).at(levels)
    gaps = cut.fitting.gaps(levels)
    chest = close.grown(CLOSEST).girths[levels < armpit + 10].max()
    girths = cut.wear.grading.girths(cut.girths(rows, chest), close.grown(CLOSEST).girths, levels)
    bare, close = close, close.grown(gaps).bridged(float(mix(*BRIDGES, ramp(girths[0] / chest, 1, 1.15))))
    tube = close.eased(cut.fitting.within_coat(close, girths), FLUTES, (0, LEAN))
    count = int(np.clip(cells(0.25 * tube.girths.max()), 12, 20)) + 1
    pattern = Pattern([], _marks(cut, levels))
    armholes: dict[str, list[Array]] = {side: [] for side in SIDES}
    for front in (True, False):
        quarters = {side: _quarter(cut, side, front, tube, bare, gaps, rows, count) for side in SIDES}
        left, right = (quarter.rest for quarter in quarters.values())
        apart = (left[:, 0] - right[:, 0]) / 2 * (0, 1, 1)
        for side, sign in SIDES.items():  # The body is not symmetrical, but the halves must meet.
            quarters[side].rest[...] -= sign * apart[:, None] * np.linspace(1, -1, count).clip(0)[:, None]
            armholes[side].append(quarters[side].rest[: len(ROWS) + 1, -1])
            pieces = [quarters[side], *collar(cut, side, quarters[side])]
            pattern.pieces.extend(piece.running(sign if front else -sign) for piece in pieces)
    for side in SIDES if cut.sleeved else ():
        pattern |= sleeve(cut, side, armholes[side])
    return pattern


def _sheet(cut: BodiceCut, side: str) -> str:
    return f"{side}_front" if cut.garment.category == "outerwear" else "torso"


def _quarter(
    cut: BodiceCut, side: str, front: bool, tube: Tube, bare: Tube, gaps: Array, rows: Array, count: int
) -> Piece:
    """Its columns run from the centre to the side seam."""
    sign, columns, levels = SIDES[side], np.linspace(0, 1, count), tube.stations[:, None]
    coat = cut.garment.category == "outerwear"
    apart = opening(levels, cut.wear.open or 0) * (coat and front)
    hung = levels + cut.sag * rows[:, None] ** 2 * (1 - columns**2) * (front or cut.sag < 5)
    ends = (0, sign) if front else (2 * sign, sign)
    rest = tube.arc(*ends, mix(4 * apart / tube.girths[:, None], 1, columns), hung)
    hold, extra, gathered = np.zeros((3, *rest.shape[:2]))
    gap = along(gaps.T, mix(*ends, columns) % 4 * np.pi / 2, ANGLES).T
    if cut.tuck is not None:
        seen = sign * np.sin(columns * np.pi / 2)
        share, edge = tucked(seen, cut.tuck) ** 2, cut.visible_hem(seen)
        rest = mix(
            rest,
            bare.grown(cut.fitting.gap).arc(*ends, columns, hung),
            (share * ramp(hung, edge - 9, edge))[..., None],
        )
        gap = mix(gap, cut.fitting.gap, share)
        gathered = (
            0.7
            * share
            * ramp(hung, edge - 1.6 * GATHERS, edge + 2)
            * (tube.girths / bare.girths - 1)[:, None]
        )
        hold = share**2 * ramp(hung, edge - 3, edge - 0.5)
        extra = BLOUSING * share * ramp(hung, edge - GATHERS, edge - 3) * (hung < edge)
    pull = cut.wear.grading.pull(hung)
    hold, extra = np.maximum(hold, PULL_HOLD * pull), np.maximum(extra, DRAG_LINES * pull)
    hold = np.maximum(hold, YOKE_HOLD * ramp(levels, CHEST[1], CHEST[0] + 4) * front)
    rest[..., 0] += (sign * apart - rest[:, :1, 0]) * (1 - columns) ** 2
    hold[:, 0] = np.maximum(hold[:, 0], FRONT_HOLD * (coat and front))
    source = ribbon(cut.rails, rows, sign * across_photo(columns))
    above, flat = yoke(cut, side, front, rest[0], source[0])
    source = np.vstack([flat, source]) + sign * cut.lying_apart * (1 - columns)[:, None]
    held = np.maximum(ramp(ROWS, 0.12, 0), YOKE_HOLD * (1 + 5 * (not cut.sleeved)))[:, None] + 0 * columns
    piece = Piece(
        _sheet(cut, side),
        "torso",
        "trunk",
        front,
        np.vstack([above, rest]),
        source,
        np.vstack([mix(CLOSEST, gap[0], ROWS[:, None] ** 2), gap]),
        np.vstack([held, hold]),
        gathered=np.pad(gathered, ((len(ROWS), 0), (0, 0))),
        extra=np.pad(extra, ((len(ROWS), 0), (0, 0))),
    )
    return replace(piece, solid=_solid(cut, front, np.append(ROWS - 1, rows)[:, None], columns))


def _solid(cut: BodiceCut, front: bool, rows: Array, columns: Array) -> Array:
    """Seams are the cloth's own; necklines, bare armholes and hems are cut as in the photo.

    `rows` run from -1 at the shoulders by 0 at the armpits to 1 at the hem.
    """
    seams = ramp(columns, 0.75, 0.9) * ramp(rows, 0.92, 0.8) * ramp(rows, 0, 0.08)
    if not cut.sleeved or cut.top:
        return seams
    shoulders = ramp(columns, NECK_SHARE + 0.1, NECK_SHARE + 0.25) if front else np.ones_like(columns)
    shoulders = np.where(rows < -0.7, shoulders, ramp(columns, 0.75, 0.9) if front else 1)
    return np.maximum(seams, shoulders * (rows < 0.1))


def _marks(cut: BodiceCut, levels: Array) -> Marks:
    points, category = cut.garment.outline.points, cut.garment.category
    halves = tuple({_sheet(cut, side): None for side in SIDES})
    edge = cut.visible_hem(np.array([-1.0, 0, 1])).min()
    waist, hip = (
        len(ROWS)
        + float(np.interp(np.minimum(level, mix(levels[0], edge, most)), levels, np.arange(len(levels))))
        for level, most in ((WAIST, 0.55), (HIP, 0.8))
    )
    marks: Marks = {name: Pin(halves, points[name]) for name in ("neck_back", "neck_front")}
    if category != "outerwear":
        marks |= {"torso_centre": Rim(halves, waist, 0), "hem_centre": Rim(halves, None, 0)}
    for side, sign in SIDES.items():
        own, sewn = (_sheet(cut, side),), (_sheet(cut, side), *[f"{side}_sleeve"] * cut.sleeved)
        marks |= {f"{side}_{name}": Pin(own, points[f"{side}_{name}"]) for name in ("neck", "collar")}
        marks[f"{side}_shoulder"] = Pin(sewn, points[f"{side}_shoulder"])
        marks[f"{side}_armpit"] = Rim(sewn, len(ROWS), sign)
        rows = {"side": waist, "hem": None} | ({"hip": hip} if category == "dress" else {})
        marks |= {f"{side}_{name}": Rim(own, row, sign) for name, row in rows.items()}
        if category == "outerwear":
            rows = {"chest": len(ROWS) + 1, "waist": waist, "hem": None}
            marks |= {f"{side}_front_{name}": Rim(own, row, 0) for name, row in rows.items()}
    return marks
