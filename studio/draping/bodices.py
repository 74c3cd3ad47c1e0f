"""The pattern of a top, dress or coat: a yoke above the armpits, a tube below, a collar and sleeves."""

from dataclasses import dataclass

import numpy as np
from pipeline.outfit.strip import ribbon
from scipy.ndimage import map_coordinates

from pipeline.geometry import arc_lengths, distance, mix, smoothed
from pipeline.masks import distance_to
from pipeline.perception.body import HIP, WAIST
from pipeline.perception.garment import Garment
from pipeline.perception.rails import KNOTS
from pipeline.points import SIDES
from studio.draping.form import Form, Zone
from studio.draping.sheets import BACK, FRONT, SOLID, Pattern, Pin, Rim, Sheet, Wearing, cells, closing, grid
from studio.draping.sleeves import sleeves
from studio.figures.mesh import Array, X, Y, Z, ramp

USUAL_CHEST = 41.0
"""Centimetres across a flat top that is worn with little ease."""
SHOULDER_SLOPE, NECK_ROOM = 0.33, 1.15
ARMHOLE_ROOM = 0.045
"""How much longer the fabric from neck to armpit is than the drop, since it passes over the chest."""
BUST = 0.24
"""Below this, any neckline but a coat's is closed."""
TUCKED_ROWS, TUCKED_DEPTH, UNDER_TOP = 3, 0.04, 0.009
"""What of a tucked top is held under the waistband, and the room for a waistband under a loose one."""
MOST_BLOUSING = 0.055
LOWEST_COLLAR, TALLEST_COLLAR = 0.013, 0.045
SHOULDER_HOLD, OPEN_HOLD = 0.002, 0.0008
MOST_FLARE = {"top": 0.14, "outerwear": 0.14, "dress": 0.45}
"""A photo taken from the hem exaggerates it."""
ZONE = Zone.TRUNK | Zone.LEFT_LEG | Zone.RIGHT_LEG


@dataclass(frozen=True)
class Draft:
    """Half widths and lengths on the pattern, in metres."""

    neck: float
    shoulder: float
    armhole: float
    length: float
    chest: float
    columns: Array
    """The middle one is there twice, so that a coat can open."""
    neck_column: int
    yoke_rows: int


def bodice(wearing: Wearing, form: Form, rng: np.random.Generator) -> Pattern:
    garment, draft = wearing.garment, _draft(wearing, form, rng)
    worn = draft.length
    if wearing.tucked:
        worn = min(worn, tucked_length(wearing.waist) + MOST_BLOUSING * rng.random() ** 2)
    rows = np.linspace(
        0, (worn - draft.armhole) / (draft.length - draft.armhole), cells(worn - draft.armhole, 5) + 1
    )
    depths = np.linspace(
        form.armpit + 0.01, wearing.waist + TUCKED_DEPTH if wearing.tucked else worn - 0.03, len(rows)
    )
    below = ribbon(garment.panels["torso"].rails, rows, draft.columns)
    flat = _with_yoke(below, _flat_top(garment, draft), draft)
    below = _lower_pattern(wearing, form, draft, rows, depths)
    top = grid(_top_x(draft, draft.neck, draft.shoulder), np.zeros(1))
    top[:, 1] = SHOULDER_SLOPE * np.maximum(np.abs(top[:, 0]) - draft.neck, 0)
    pattern, opening = _with_yoke(below, top, draft), wearing.open * rng.uniform(0.15, 0.55)
    sheets = {
        ("torso", back): _sheet(wearing, form, draft, flat, pattern, depths, back, opening)
        for back in (FRONT, BACK)
    }
    body = Pattern(sheets, _seams(wearing, draft), _marks(wearing, form, draft, flat, depths))
    body |= _collar(wearing, form, draft, body)
    return (
        body | sleeves(wearing, form, body, draft.yoke_rows, rng) if "left_sleeve" in garment.panels else body
    )


def tucked_length(waist: float) -> float:
    """The least fabric that reaches under a waistband."""
    return waist + TUCKED_DEPTH + 0.025


def own_length(garment: Garment, form: Form) -> float:
    """From the side of the neck to the hem, graded to a body."""
    points, rails = garment.outline.points, garment.panels["torso"].rails
    yoke = distance(points["left_neck"] + points["right_neck"], rails[0, 0] + rails[2, 0]) / 2
    own = (yoke + distance(rails[0, 0] + rails[2, 0], rails[0, -1] + rails[2, -1]) / 2) / garment.cm
    return float(np.clip(own * form.cm + 0.025, 0.38, form.ankle - 0.03))


def _draft(wearing: Wearing, form: Form, rng: np.random.Generator) -> Draft:
    garment, points = wearing.garment, wearing.garment.outline.points
    neck, shoulder, chest = (
        distance(points[f"left_{name}"], points[f"right_{name}"]) for name in ("neck", "shoulder", "armpit")
    )
    sleeved, tip = "left_sleeve" in garment.panels, form.ridge[-1, 0] + wearing.gap
    ease = np.clip(chest / garment.cm / USUAL_CHEST, 0.94, 1.2) ** 0.8 * rng.uniform(1.03, 1.18)
    half = (form.trunk.girth(form.armpit + np.linspace(0, 0.1, 6)).max() + 2 * np.pi * wearing.gap) / 4 * ease
    neck, shoulder = np.array([neck, shoulder]) / max(chest, shoulder) * (tip + 0.015 * sleeved)
    inner = float(np.clip(neck, NECK_ROOM * form.ridge[0, 0] + wearing.gap, 0.125))
    outer = (
        np.clip(shoulder, tip - 0.01, tip + 0.03)
        if sleeved
        else np.clip(inner + shoulder - neck, inner + 0.012, tip)
    )
    armhole = form.armpit + ARMHOLE_ROOM + 2 * wearing.gap
    count = cells(half)
    columns = np.r_[np.linspace(-1, 0, count + 1), np.linspace(0, 1, count + 1)]
    neck_column = int(np.clip(round(count * (1 - inner / outer)), 2, count - 3))
    length = own_length(garment, form) * rng.uniform(0.98, 1.03)
    return Draft(inner, outer, armhole, length, half, columns, neck_column, cells(armhole - 0.035))


def _top_knots(draft: Draft) -> Array:
    neck = draft.columns[draft.neck_column]
    return np.array([-1, neck, -neck, 1])


def _top_x(draft: Draft, neck: float, shoulder: float) -> Array:
    return np.interp(draft.columns, _top_knots(draft), [-shoulder, -neck, neck, shoulder])


def _flat_top(garment: Garment, draft: Draft) -> Array:
    names = ("right_shoulder", "right_neck", "left_neck", "left_shoulder")
    line = np.array([garment.outline.points[name] for name in names])
    return grid(*(np.interp(draft.columns, _top_knots(draft), values) for values in line.T))


def _with_yoke(below: Array, top: Array, draft: Draft) -> Array:
    """`below` with rows that run evenly from the `top` line down to its first."""
    shares = np.linspace(0, 1, draft.yoke_rows, endpoint=False)[:, None, None]
    return np.vstack([mix(top, below[0], shares), below])


def _gaps(wearing: Wearing, depths: Array) -> Array:
    """A top that hangs loose leaves room for the waistband under it."""
    over_bottoms = wearing.garment.category != "dress" and not wearing.tucked
    gaps = wearing.gap + over_bottoms * UNDER_TOP * ramp(depths, wearing.waist - 0.08, wearing.waist - 0.01)
    return gaps - wearing.tucked * 0.003 * ramp(depths, wearing.waist - 0.03, wearing.waist)


def _lower_pattern(wearing: Wearing, form: Form, draft: Draft, rows: Array, depths: Array) -> Array:
    right, centre, left = wearing.garment.panels["torso"].rails
    own = np.interp(rows, KNOTS, smoothed(np.linalg.norm(left - right, axis=1), 1.5))
    girths = form.trunk.girth(np.minimum(depths, form.crotch - 0.03)) + 2 * np.pi * _gaps(wearing, depths)
    close = 1.04 * girths / 4
    flare = MOST_FLARE[wearing.garment.category] * (depths - depths[0])
    widths = smoothed(np.maximum(np.minimum(draft.chest * own / own[0], draft.chest + flare), close), 1.5)
    sag = np.clip((centre[-1] - (left[-1] + right[-1]) / 2)[1] / arc_lengths(centre)[-1], -0.05, 0.2)
    drop = rows[:, None] * (draft.length - draft.armhole)
    return grid(
        widths[:, None] * draft.columns,
        draft.armhole + drop * (1 + sag * rows[:, None] * (1 - draft.columns**2)),
    )


def _sheet(
    wearing: Wearing,
    form: Form,
    draft: Draft,
    flat: Array,
    pattern: Array,
    depths: Array,
    back: bool,
    opening: float,
) -> Sheet:
    columns, sides = draft.columns, np.sign(np.linspace(-1, 1, len(draft.columns)))
    gaps = np.r_[np.full(draft.yoke_rows, wearing.gap), _gaps(wearing, depths)][:, None]
    parted = columns + (not back) * opening * sides * (1 - np.abs(columns))
    below = form.trunk.place(depths[:, None], parted, back, gaps[draft.yoke_rows :])
    start = _on_chest(
        _with_yoke(below, _top_start(form, draft, wearing.gap), draft), form, draft, back, wearing.gap
    )
    hold = np.zeros_like(start)
    hold[0, np.abs(columns) >= -columns[draft.neck_column]] = SHOULDER_HOLD
    if wearing.tucked:
        hold[-TUCKED_ROWS:] = 1
    if wearing.open and not back:
        middle = len(columns) // 2
        hold[draft.yoke_rows // 2 :, middle - 1 : middle + 1] = OPEN_HOLD * X
    return Sheet(
        "torso",
        flat,
        pattern,
        start,
        ZONE,
        gaps,
        _keep(wearing.garment, draft, flat, pattern, back),
        hold,
        darted=np.arange(len(flat))[:, None] >= draft.yoke_rows,
    )


def _top_start(form: Form, draft: Draft, gap: float) -> Array:
    return form.on_ridge(_top_x(draft, 0.85 * draft.neck, draft.shoulder - 0.01)) + (gap + 0.004) * Z


def _on_chest(start: Array, form: Form, draft: Draft, back: bool, gap: float) -> Array:
    """With the yoke moved forwards, or backwards, until it clears the skin."""
    way, yoke = 1 if back else -1, start[: draft.yoke_rows]
    skin = form.skin.points[np.abs(form.skin.points[:, 2] - yoke[..., 2].mean()) < 0.2]
    skin = skin[(skin[:, 2] < form.ridge[0, 2] - 0.01) | (skin[:, 1] > form.ridge[0, 1] - 0.1)]
    near = sum((yoke[..., None, k] - skin[:, k]) ** 2 for k in (0, 2)) < 0.014**2
    clear = np.where(near, way * skin[:, 1], -np.inf).max(2) + gap
    moved = start.copy()
    moved[: draft.yoke_rows, :, 1] = way * np.maximum(way * yoke[..., 1], clear)
    return moved


def _inside(garment: Garment, flat: Array) -> Array:
    """How far places in the photo are inside the torso's fabric, in metres."""
    panel = garment.panels["torso"]
    fabric = panel.texture[..., 3] > 127
    signed = distance_to(~fabric) - distance_to(fabric)
    places = np.moveaxis((flat - panel.corner)[..., ::-1], -1, 0)
    return map_coordinates(signed, places, order=1, mode="nearest") / garment.cm / 100 + 0.001


def _keep(garment: Garment, draft: Draft, flat: Array, pattern: Array, back: bool) -> Array:
    """Only the neckline and bare armholes are cut out: seams and hems are the sheet's own edges."""
    x, y = np.abs(pattern[..., 0]), pattern[..., 1]
    throat = np.linalg.norm(flat - garment.outline.points["neck_front"], axis=2).argmin()
    lowest = min(y.flat[throat] + 0.025, np.inf if garment.category == "outerwear" else BUST)
    solid = np.minimum(y - lowest, 0.6 * draft.chest - x)
    solid = np.maximum(
        solid, np.minimum(y - draft.armhole - 0.01, np.maximum(x - 0.6 * draft.chest, y - lowest))
    )
    if "left_sleeve" in garment.panels:
        solid = np.maximum(solid, x - draft.neck - 0.004)
    if back:
        solid = np.maximum(
            solid, np.minimum(draft.neck + 0.01 - x, y + 0.01 - 0.03 * (1 - (x / draft.neck) ** 2))
        )
    return np.maximum(_inside(garment, flat), solid).clip(-SOLID, SOLID)


def _seams(wearing: Wearing, draft: Draft) -> list:
    count, every = len(draft.columns), slice(None)
    seams = [closing("torso", column, slice(draft.yoke_rows, None)) for column in (0, -1)]
    for shoulder in (slice(draft.neck_column + 1), slice(count - 1 - draft.neck_column, None)):
        seams.append(((("torso", FRONT), (0, shoulder)), (("torso", BACK), (0, shoulder))))
    for back in (BACK,) if wearing.open else (FRONT, BACK):
        seams.append(((("torso", back), (every, count // 2 - 1)), (("torso", back), (every, count // 2))))
    return seams


def _collar(wearing: Wearing, form: Form, draft: Draft, body: Pattern) -> Pattern:
    """A band that stands on the neck, if the garment has one."""
    garment, points = wearing.garment, wearing.garment.outline.points
    rise = (
        np.mean([points[f"{side}_neck"][1] - points[f"{side}_collar"][1] for side in SIDES])
        / garment.cm
        * form.cm
    )
    if rise < LOWEST_COLLAR:
        return Pattern()
    span, height = slice(draft.neck_column, len(draft.columns) - draft.neck_column), min(rise, TALLEST_COLLAR)
    across = draft.columns[span] / -draft.columns[draft.neck_column]
    up = np.linspace(1, 0, cells(height) + 1)[:, None]
    top = mix(points["right_collar"], points["left_collar"], (across[:, None] + 1) / 2)
    sheets, seams = {}, [closing("collar", column) for column in (0, -1)]
    for back in (FRONT, BACK):
        torso = body.sheets["torso", back]
        flat, keep = mix(torso.flat[0, span], top, up[..., None]), np.full((len(up), len(across)), SOLID)
        if not back:
            keep = np.maximum(_inside(garment, flat), draft.neck * (np.abs(across) - 0.9))
        start = torso.start[0, span] + up[..., None] * height * (Z - 0.2 * Y)
        pattern = grid(across * draft.neck * (1 - 0.06 * up), -height * up)
        sheets["collar", back] = Sheet(
            "torso", flat, pattern, start, ZONE, wearing.gap, keep, SHOULDER_HOLD / 2
        )
        seams.append(((("collar", back), (-1, slice(None))), (("torso", back), (0, span))))
        if back or not wearing.open:
            middle = len(across) // 2
            seams.append(
                ((("collar", back), (slice(None), middle - 1)), (("collar", back), (slice(None), middle)))
            )
    marks: dict[str, Pin | Rim] = {
        f"{side}_collar": Pin(("collar", BACK), points[f"{side}_collar"]) for side in SIDES
    }
    return Pattern(sheets, seams, marks | {"neck_back": Pin(("collar", BACK), points["neck_back"])})


def _marks(wearing: Wearing, form: Form, draft: Draft, flat: Array, depths: Array) -> dict[str, Pin | Rim]:
    points, category, front = wearing.garment.outline.points, wearing.garment.category, ("torso", FRONT)
    last, middle = len(depths) - 1, len(draft.columns) // 2
    waist, hip = (float(np.interp(level * form.cm, depths, np.arange(last + 1))) for level in (WAIST, HIP))
    rows = {"armpit": 0, "side": round(min(waist, 0.55 * (last - wearing.tucked * TUCKED_ROWS))), "hem": last}
    if category == "dress":
        rows["hip"] = round(min(hip, 0.8 * last))
    centre = flat[draft.yoke_rows :, middle]
    marks: dict[str, Pin | Rim] = {"neck_back": Pin(("torso", BACK), points["neck_back"])}
    marks["neck_front"] = Pin(front, points["neck_front"])
    if category != "outerwear":
        marks |= {"torso_centre": Pin(front, centre[rows["side"]]), "hem_centre": Pin(front, centre[last])}
    for side, sign in SIDES.items():
        marks |= {f"{side}_{name}": Rim("torso", draft.yoke_rows + row, sign) for name, row in rows.items()}
        marks |= {
            f"{side}_{name}": Pin(front, points[f"{side}_{name}"]) for name in ("neck", "collar", "shoulder")
        }
        for name, row in (
            (("chest", 1), ("waist", rows["side"]), ("hem", last)) if category == "outerwear" else ()
        ):
            marks[f"{side}_front_{name}"] = Pin(front, centre[row], sign)
    return marks
