"""Finds hoop earrings, which are too thin to lift out of the hair behind them, and draws them whole."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import cv2
import numpy as np

from pipeline.core.arrays import Array, size_of
from pipeline.core.geometry import SUBPIXEL_BITS, Box, fixed_point, sampled
from pipeline.core.masks import blurred, grown
from pipeline.hair.head import Head
from pipeline.hair.mesh import FACE_WIDTH, TRAGI, FaceMesh
from pipeline.paint.sprites import Sprite

CHOICES = (
    np.linspace(-0.1, 0.08, 16),  # the top of the hoop, outwards from the tragus
    np.linspace(0.11, 0.29, 10),  # and down from it
    np.geomspace(0.06, 0.23, 11),  # half its height
    np.array([0.3, 0.45, 0.6, 0.8, 1.0]),  # its width over its height
)
"""In face widths."""
LOBE = (0.012, 0.155)
"""Of a drawn ear, likewise."""
ARC, ROUND = np.radians(np.linspace(35, 175, 15)), np.linspace(0, 2 * np.pi, 49)
"""From the top: the outer part, which the cheek does not hide; and all of it."""
BESIDE, WIRE = 0.3, 0.2
"""Centimetres: to what a wire is compared with, and its thickness."""
OUTSHINES = 0.3
"""The logarithm of how much three quarters of the arc is brighter than both its sides."""
BLUEST, DULLEST = 1.12, 80
"""Blue over red, and 8-bit levels. A bluer line is sky seen through the hair, and a duller one a strand."""


@dataclass(frozen=True, eq=False)
class Hoop:
    side: int
    shape: Array
    """As in `CHOICES`."""
    colours: Array
    """Down its outer half."""
    score: float

    def points(self, mesh: FaceMesh) -> Array:
        return _placed(_ellipse(self.shape, ROUND, 0), mesh, self.side)

    def on_drawn_ear(self) -> "Hoop":
        return replace(self, shape=np.array([*LOBE, *self.shape[2:]]))


def find_hoops(head: Head, face: Array, hair: Array) -> list[Hoop]:
    """Those that hang against `hair`. One that the hair hides is taken to be like the other."""
    lobes = [_placed(np.array([(0.05, 0.25), (0.1, 0.35)]), head.mesh, side) for side in (0, 1)]
    sides = [side for side in (0, 1) if sampled(hair, lobes[side]).any()]
    if not sides:
        return []
    light = np.log(blurred(head.canvas.max(2), 0.05 * head.cm + 0.3) + 25)
    light[grown(face, 0.1 * head.cm)] = np.nan
    hoops = [_best(head, light, side) for side in sides]
    best = max(hoops, key=lambda hoop: hoop.score)
    if best.score < OUTSHINES:
        return []
    return [hoop if hoop.score >= OUTSHINES else replace(best, side=hoop.side) for hoop in hoops]


def draw_hoop(hoop: Hoop, mesh: FaceMesh, face: Array) -> Sprite:
    """Behind the `face` mask."""
    points = hoop.points(mesh)
    box = Box.of_points(points).grown(4, 4).within(size_of(face))
    if box.empty:
        return Sprite.nothing()
    line = np.zeros(box.size[::-1], np.uint8)
    cv2.polylines(line, [fixed_point(points - box.corner)], True, (255,), 1, cv2.LINE_AA, SUBPIXEL_BITS)
    wire = WIRE * mesh.cm
    alpha = np.minimum(1, blurred(line, 0.2 * wire + 0.1) * (wire / 300)) * ~face[box.slices]
    return Sprite(box, cv2.resize(hoop.colours[:, None].astype(np.uint8), box.size), alpha)


def _best(head: Head, light: Array, side: int) -> Hoop:
    places = (_placed(arcs, head.mesh, side).astype(np.float32) for arcs in _arcs())
    inner, on, outer = (cv2.remap(light, at, None, cv2.INTER_NEAREST) for at in places)  # type: ignore[call-overload]
    ridge = np.nan_to_num(on - np.maximum(inner, outer))
    scores = np.partition(ridge, len(ARC) // 4, axis=1)[:, len(ARC) // 4]
    shape = _shapes()[scores.argmax()]
    seen = sampled(
        cv2.dilate(head.canvas, np.ones((2, 2))), _placed(_ellipse(shape, ARC, 0), head.mesh, side)
    )
    usual = np.percentile(seen, 60, axis=0)
    metal = usual[2] < BLUEST * usual[0] and usual.max() > DULLEST
    return Hoop(side, shape, (seen + usual) / 2, float(scores.max()) if metal else 0.0)


@cache
def _shapes() -> Array:
    return np.array(list(product(*CHOICES)), np.float32)


@cache
def _arcs() -> list[Array]:
    """`(N, len(ARC), 2)` for every shape: just inside it, on it, and just outside."""
    margins = np.multiply((-1, 0, 1), BESIDE / FACE_WIDTH)
    return [_ellipse(_shapes().T[..., None], ARC, margin).astype(np.float32) for margin in margins]


def _ellipse(shape: Array, angles: Array, margin: float) -> Array:
    out, down, radius, aspect = shape
    x, y = (radius * aspect + margin) * np.sin(angles), radius - (radius + margin) * np.cos(angles)
    return np.stack([out + x, down + y], -1)


def _placed(points: Array, mesh: FaceMesh, side: int) -> Array:
    matrix = np.column_stack([np.diag([2 * side - 1, 1]) * mesh.width, mesh[TRAGI[side]]])
    return cv2.transform(points.reshape(-1, 1, 2), matrix).reshape(points.shape)
