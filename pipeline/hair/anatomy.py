"""Ears, eyebrows and collarbones, drawn where the old hair hid them."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Size, size_of
from pipeline.core.geometry import SUBPIXEL_BITS, Box, along, curve, fixed_point, mix, polygon
from pipeline.core.masks import blurred, grown
from pipeline.hair.mesh import BROWS, FACE_WIDTH, TRAGI, FaceMesh
from pipeline.paint.complexion import collarbone, relief
from pipeline.paint.sprites import Sprite

# Outwards and down from the tragus, in face widths.
RIM = np.array(
    [(-0.03, -0.11), (0.03, -0.17), (0.075, -0.185), (0.108, -0.13), (0.106, -0.04), (0.08, 0.05)]
    + [(0.052, 0.12), (0.025, 0.175), (-0.012, 0.185), (-0.06, 0.14)]
)
GROOVE = np.array(
    [(0.015, -0.09), (0.045, -0.14), (0.072, -0.148), (0.086, -0.1), (0.08, -0.03), (0.06, 0.04)]
)
BOWL = np.array([(-0.01, -0.06), (0.03, -0.06), (0.048, -0.01), (0.035, 0.05), (0.008, 0.085), (-0.02, 0.06)])
SWEPT_BACK = 1.0
"""An ear goes this far back for each unit that it stands out."""
BROW_HAIRS = 170
# Outwards from the middle and down from where the shoulders begin, in face widths.
NECK_LINES = (
    (np.array([(0.38, -0.4), (0.35, -0.1), (0.24, 0.12)]), 1.2, -0.18),  # the side of the neck
    (np.array([(0.24, -0.25), (0.16, 0.0), (0.07, 0.2)]), 1.2, 0.07),  # the muscle from the ear
    (np.array([(0.0, 0.14), (0.01, 0.22), (0.03, 0.26)]), 1.2, -0.06),  # the notch
)
COLLARBONE = np.array([(0.1, 0.31), (0.85, 0.22)])


def ear_outline(mesh: FaceMesh, side: int) -> Array:
    """On the picture's left (0) or right (1)."""
    return _placed(RIM, mesh, side)


def draw_ear(mesh: FaceMesh, side: int, colours: Array, warmth: Array, head: Array) -> Sprite:
    """Behind the `head` mask, in the colours of a picture of skin. `warmth` reddens its shadows."""
    box = Box.of_points(ear_outline(mesh, side)).grown(5, 5).within(size_of(head))
    rim, line, hollow = (_placed(points, mesh, side) - box.corner for points in (RIM, GROOVE, BOWL))
    groove = 1 - relief([(line, 0.17, -0.27)], box.size, mesh.cm)
    bowl, hidden = polygon(hollow, box.size), head[box.slices]
    shadow = 0.04 + groove + 0.36 * blurred(bowl, 0.12 * mesh.cm)
    shadow += 0.12 * blurred(hidden, 0.25 * mesh.cm)
    drawn = cv2.convertScaleAbs(colours[box.slices] * (1 - shadow[..., None]) ** (1.2 * warmth**1.5))
    return Sprite(box, drawn, blurred(grown(polygon(rim, box.size), 2) & ~hidden, 0.08 * mesh.cm))


def draw_brow(mesh: FaceMesh, side: int, colour: Array, size: Size) -> Sprite:
    """Short hairs that rise at the nose and lie down towards the temples."""
    box = Box.of_points(mesh[BROWS]).grown(mesh.cm, mesh.cm).within(size)
    random, hairs = np.random.default_rng(0), np.zeros(box.size[::-1], np.uint8)
    brow = mesh[BROWS[side]] - box.corner
    upper, lower = curve(brow[:5]), curve(brow[:4:-1])
    start, height = random.uniform(0, 0.95, BROW_HAIRS) ** 1.2, random.uniform(0, 0.75, (BROW_HAIRS, 1))
    roots = mix(along(lower, start), along(upper, start), height)
    rise = 0.4 * (1 - start[:, None]) ** 2
    tips = mix(along(lower, start + 0.1), along(upper, start + 0.1), height + rise)
    lines = list(fixed_point(np.stack([roots, tips], 1)))
    cv2.polylines(hairs, lines, False, (255,), 1, cv2.LINE_AA, SUBPIXEL_BITS)
    matte = (0.4 * blurred(hairs, 0.05 * mesh.cm) + 0.35 * blurred(hairs, 0.2 * mesh.cm)) / 255
    return Sprite(box, np.full((*hairs.shape, 3), colour, np.uint8), matte)


def neck_relief(person: Array, centre: Array, width: float) -> Array:
    """What the light on a neck is multiplied by. The face's `centre` and `width` are in the mask's pixels."""
    rows = np.flatnonzero((person.sum(1) > 1.15 * width) & (np.arange(len(person)) > centre[1] + 0.6 * width))
    cm, strokes = width / FACE_WIDTH, []
    for side in (-1, 1) if len(rows) else ():
        scale, origin = (side * width, width), (centre[0], rows[0])
        notch, end = COLLARBONE * scale + origin
        strokes += collarbone(notch, end, cm)
        strokes += [(curve(line) * scale + origin, wide, change) for line, wide, change in NECK_LINES]
    return relief(strokes, size_of(person), cm)


def _placed(points: Array, mesh: FaceMesh, side: int) -> Array:
    out, down = curve(points, 40).T
    offsets = np.column_stack([out * (2 * side - 1), down, SWEPT_BACK * out.clip(0)])
    return mesh.posed(mesh.frontal(mesh.points[TRAGI[side]]) + offsets)[:, :2]
