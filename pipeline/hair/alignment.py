"""Section 4: where each point of a style's picture belongs on another face."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Size
from pipeline.core.geometry import across, direction, distance, mix, thin_plate, transformed
from pipeline.hair.mesh import BROWS, CHIN, EYES, SIDES, TOP, TRAGI, FaceMesh
from pipeline.hair.shape import USUAL_RISE, FaceOutline

OWN_HAIRLINE = 0.6
"""How far a style follows a hairline that is higher than usual."""
OVERLAP = 0.04
"""New hair begins this many face widths below the old, whose first fine hairs the parser takes for skin."""
SKULL = np.array([(-0.6, -0.4), (-0.42, -0.8), (0, -0.97), (0.42, -0.8), (0.6, -0.4)])
AIR = np.array([(-1.4, 0), (-1.3, -1.1), (0, -1.8), (1.3, -1.1), (1.4, 0)])
"""Round the head, in face widths from between the ears."""
FALL = np.array([(x, y) for x in (-1.3, -0.6, 0.6, 1.3) for y in (1.3, 2.4)])
"""Where long hair hangs, straight down however the head is tilted."""
GRID = 12
"""The spline is worked out this many times across a face, and interpolated between."""


@dataclass(frozen=True, eq=False)
class Alignment:
    """Matching points of a style's picture and of a portrait."""

    sources: Array
    targets: Array
    scale: float

    def forward(self, points: Array) -> Array:
        return thin_plate(self.sources, self.targets, points)

    def backward(self, points: Array) -> Array:
        return thin_plate(self.targets, self.sources, points)

    def nudged(self, mesh: FaceMesh, shift: tuple[float, float], scale: float) -> "Alignment":
        targets = mix(mesh[TOP], self.targets, scale) + np.multiply(shift, mesh.width)
        return Alignment(self.sources, targets, self.scale * scale)

    def lookup(self, corner: Array, size: Size, step: float) -> Array:
        """For each pixel of a part of the portrait, its place in the style's picture: `(H, W, 2)` float32."""
        counts = [max(2, round(side / step)) + 2 for side in size]
        # One cell beyond each edge, since resizing holds the outermost half cell constant.
        margin = round(step)
        whole = (size[0] + 2 * margin, size[1] + 2 * margin)
        axes = [(np.arange(n) + 0.5) * side / n - 0.5 - margin for n, side in zip(counts, whole, strict=True)]
        coarse = self.backward(np.dstack(np.meshgrid(*axes)) + corner).astype(np.float32)
        return cv2.resize(coarse, whole)[margin:-margin, margin:-margin]


def align(source: FaceOutline, target: FaceOutline) -> Array:
    """The paper's scaling by w2 and h, and its shift of the top of h after equation 5, as a 2x3 matrix."""
    (origin, basis), (new_origin, new_basis) = _frame(source), _frame(target)
    linear = new_basis @ np.linalg.inv(basis)
    return np.column_stack([linear, new_origin - linear @ origin])


def fit_to(source: FaceOutline, target: FaceOutline, keep_shape: bool = False) -> Alignment:
    """`align` places the skull and the air round it; then the outline of the face is matched exactly.

    With `keep_shape`, the hair is scaled alike both ways: a face says little of its wearer's skull, and the
    hair of a narrow one would otherwise be stretched flat on a broad one.
    """
    rise = min(target.rise, float(mix(USUAL_RISE, target.rise, OWN_HAIRLINE)))
    target = FaceOutline(target.mesh, rise - OVERLAP)
    old, new = source.mesh, target.mesh
    head = old.centre[:2] + np.vstack([SKULL, AIR]) @ _upright(old) * old.width
    sources = [head, source.segments["h"][:1], _anchors(old), old.centre[:2] + FALL * old.width]
    matrix = align(source, target)
    targets = [
        transformed(head, _evenly_scaled(matrix, source.segments["h"][0]) if keep_shape else matrix),
        target.segments["h"][:1],
        _anchors(new),
        new.centre[:2] + FALL * new.width + 0.5 * (_upright(new)[1] - (0, 1)) * new.width,
    ]
    return Alignment(np.vstack(sources), np.vstack(targets), new.width / old.width)


def _evenly_scaled(matrix: Array, fixed: Array) -> Array:
    """With the same turn and area, and taking one point to the same place."""
    left, scales, right = np.linalg.svd(matrix[:, :2])
    linear = left @ right * np.sqrt(scales.prod())
    return np.column_stack([linear, transformed(fixed, matrix) - linear @ fixed])


def _anchors(mesh: FaceMesh) -> Array:
    """Brows, eyes, chin, temples and jaw. On a turned face's far side, the cheek is the outline."""
    right, down = _upright(mesh)
    points = mesh.points[:, :2]
    sides = mesh[SIDES[:, [5, 8, 11, 14]]]
    for sign, side in zip((-1, 1), sides, strict=True):
        level = np.abs(np.subtract.outer(side @ down, points @ down)) < 0.03 * mesh.width
        furthest = np.where(level, sign * points @ right, -np.inf).max(1)
        side += np.outer(sign * furthest - side @ right, right)
    return np.vstack([*sides, mesh[[*BROWS[:, 1], *EYES[:, 2], CHIN]]])


def _upright(mesh: FaceMesh) -> Array:
    """Rows: the head's right and down in the picture, as unit vectors."""
    down = -across(direction(mesh[TRAGI[1]] - mesh[TRAGI[0]]))
    return np.array([across(down), down])


def _frame(outline: FaceOutline) -> tuple[Array, Array]:
    """The corrected top of h, and w2 and h as columns.

    Equation 5 moves h sideways by D, onto the middle of w2. A turn or a nod moves the front of the face
    but not the skull, so the top of h is first carried most of the way back to the ears.
    """
    mesh, ends = outline.mesh, outline.frontal
    top = np.array([ends["w2"][:, 0].mean(), ends["h"][0, 1], 0.3 * ends["h"][0, 2]])
    right, down = _upright(mesh)
    height = (mesh.posed(top) - mesh.centre)[:2] @ down
    origin = mesh.centre[:2] + right * top[0] * mesh.width + down * height
    lengths = [distance(*ends[name][:, :2]) * mesh.width for name in ("w2", "h")]
    return origin, np.column_stack([right * lengths[0], down * lengths[1]])
