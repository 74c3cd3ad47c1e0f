"""A hand and shoes, for when a pocket, a long sleeve or a long skirt hid the real ones."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from pipeline.body.outline import ANKLE, Body
from pipeline.core.arrays import Array, Labels, Size, size_of
from pipeline.core.geometry import Box, transformed
from pipeline.core.masks import blurred, islands
from pipeline.paint.sprites import Sprite, box_around
from pipeline.perception.figure import Figure
from pipeline.perception.labels import Label, any_of
from pipeline.perception.light import Light
from pipeline.points import SIDES

FOLDER = Path(__file__).parent / "stamps"
SIDE, SCALE, ANCHOR = 288, 8, (104, 64)
"""A stamp's pixels, its pixels to a centimetre, and where its wrist or ankle is. It is the wearer's left."""
TURNS = (10, 35, 65)
"""Degrees outwards at which a shoe is drawn."""
FOOT, FOOT_REACH = 17.0, 15.0
"""Centimetres from heel to toes as MediaPipe marks them, and round an ankle in which to look for its shoe."""
SMALLEST_SHOE, WHOLE_SHOE = 9, 55
"""Square centimetres."""


def missing_shoes(figure: Figure, body: Body, light: Light) -> list[Sprite]:
    """For each foot that hardly shows, far one first: the other's shoe mirrored, or else a plain trainer."""
    labels, size, cm = figure.labels, size_of(figure.labels), body.cm
    ankles = {side: body.legs[side].centre(ANKLE) for side in body.legs_back_to_front}
    feet = {side: _foot(labels, ankle, cm) for side, ankle in ankles.items()}
    whole = [
        side for side, foot in feet.items() if (foot & (labels == Label.SHOES)).sum() > WHOLE_SHOE * cm**2
    ]
    shoes = []
    for side, ankle in ankles.items():
        shows = (
            feet[side].sum() - 0.7 * (feet[side] & (labels == Label.SKIN)).sum()
        )  # Toes alone are no foot.
        if shows > SMALLEST_SHOE * cm**2 or ankle[1] > size[1]:
            continue
        if whole:
            cut = cv2.merge([figure.canvas, (255 * blurred(feet[whole[0]], 0.6)).astype(np.uint8)])
            shoes.append(
                _stamped(
                    cut, ankles[whole[0]], ankle, np.diag([-1.0, 1]), size, box_around(feet[whole[0]], 2)
                )
            )
            continue
        pointing = (figure.pose[f"{side}_foot_index"] - figure.pose[f"{side}_heel"])[0] / (FOOT * cm)
        turn = min(TURNS, key=lambda degrees: abs(np.sin(np.radians(degrees)) - abs(pointing)))
        axes = np.diag([np.sign(pointing) if turn > TURNS[0] else SIDES[side], 1]) * cm / SCALE
        shoe = _stamped(_stamp(f"shoe-{turn}"), np.array(ANCHOR), ankle + (0, 3.5 * cm), axes, size)
        shoes.append(Sprite(shoe.box, (shoe.colours * 0.92 * light.white).astype(np.uint8), shoe.alpha))
    return shoes


def _foot(labels: Labels, ankle: Array, cm: float) -> Array:
    """What shows of a foot: the patches of shoe, sock and skin right under an ankle."""
    foot = np.zeros(labels.shape, bool)
    box = Box.of_points(ankle + np.array([[-1, -0.2], [1, 1.3]]) * FOOT_REACH * cm).within(size_of(labels))
    if not box.empty:
        numbers, _ = islands(any_of(labels[box.slices], Label.SHOES, Label.SKIN, Label.TIGHTS))
        under = Box.of_points(ankle - box.corner + np.array([[-3.5, -2], [3.5, 14]]) * cm).within(box.size)
        foot[box.slices] = np.isin(numbers, numbers[under.slices]) & (numbers > 0)
    return foot


@cache
def _stamp(name: str) -> Array:
    """uint8 RGBA whose colours go on past the alpha."""
    alpha, colours = (
        (picture := cv2.imread(str(FOLDER / f"{name}.png"), cv2.IMREAD_UNCHANGED))[..., 3],
        picture[..., 2::-1],
    )
    solid = (alpha > 200)[..., None]
    around = blurred(colours * solid, 3) / (blurred(solid[..., 0], 3)[..., None] + 1e-6)
    return np.dstack([np.where(solid, colours, around.astype(np.uint8)), alpha])


def _stamped(
    stamp: Array, anchor: Array, place: Array, axes: Array, size: Size, part: Box | None = None
) -> Sprite:
    """`axes` are where one step right, and one step down, in the stamp go on the canvas."""
    part = part or Box.of_mask(stamp[..., 3] > 0)
    matrix = np.column_stack([axes.T, place - anchor @ axes])
    corners = part.corner + np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * part.size
    box = Box.of_points(transformed(corners, matrix)).within(size)
    if box.empty:
        return Sprite.nothing()
    matrix[:, 2] -= box.corner
    if (shrink := 1 / np.hypot(*axes[0])) > 1.2:
        stamp = cv2.GaussianBlur(stamp, (0, 0), 0.35 * shrink)
    drawn = cv2.warpAffine(stamp, matrix, box.size, borderMode=cv2.BORDER_REPLICATE)
    return Sprite(box, np.ascontiguousarray(drawn[..., :3]), drawn[..., 3] / np.float32(255))
