"""The head and shoulders that hair grows on, rests on and passes behind."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from studio.figures.mesh import Mesh, blend, kept, neighbour_mean, normals
from studio.hair.raster import nearest_depth

CELL = 0.002
CORNER, CELLS = np.array([-0.22, -0.12, -0.42]), (220, 200, 330)
SKULL_CENTRE = np.array([0, 0.07, 0.025])


@dataclass(frozen=True)
class Sitter:
    """`head` is its skin with the ears pressed flat, since every wearer's ears are somewhere else.

    `triangles` (T, 3, 3) are all of the body, `core` (N, 3) points just inside it, and `field`
    (*CELLS, 4) the signed distance from it and that distance's gradient.
    """

    head: Mesh
    triangles: Array
    core: Array
    field: Array

    def clearance(self, points: Array) -> tuple[Array, Array]:
        """Distance (...) from the body and the way out (..., 3), at `points` (..., 3)."""
        cells = np.rint((points - CORNER) / CELL).astype(int).clip(0, np.array(CELLS) - 1)
        found = self.field[cells[..., 0], cells[..., 1], cells[..., 2]]
        outward = found[..., 1:]
        return found[..., 0] + ((points - CORNER - cells * CELL) * outward).sum(axis=-1), outward


def make_sitter(skin: Mesh, top: Mesh) -> Sitter:
    skin = _earless(kept(skin, (skin.points[:, 2] > CORNER[2]) & (skin.fields["forearm"] < 0.1)))
    triangles = np.concatenate(
        [skin.points[skin.faces[:, :3]], skin.points[skin.faces[:, [0, 2, 3]]], top.points[top.faces]]
    )
    distance = _distance(triangles)
    slope = np.stack(np.gradient(ndimage.gaussian_filter(distance, 2)), axis=-1)
    slope /= np.linalg.norm(slope, axis=-1, keepdims=True) + 1e-9
    core = CORNER + CELL * np.argwhere((distance < -0.003) & (distance > -0.003 - CELL))
    head = kept(skin, skin.points[:, 2] > -0.09)
    field = np.concatenate([distance[..., None], slope], axis=-1)
    return Sitter(head.having(normal=normals(head)), triangles, core.astype(np.float32), field)


def _earless(skin: Mesh) -> Mesh:
    mean, points = neighbour_mean(skin), skin.points.copy()
    ears = skin.fields["ears"]
    for _ in range(12):
        ears = mean @ ears
    loose = np.flatnonzero(ears > 0.01)
    rows = mean[loose]
    for _ in range(1500):
        points[loose] = rows @ points
    return skin.moved(blend(skin.points, points, ramp(ears, 0, 0.02)))


def _distance(triangles: Array) -> Array:
    """Signed distance (CELLS) from the solid between the body's front and its back."""
    cells = ((triangles - CORNER) / CELL)[..., [2, 0, 1]]
    front = nearest_depth(cells, CELLS[2], CELLS[0])
    back = -nearest_depth(cells * (1, 1, -1), CELLS[2], CELLS[0])
    depth = np.arange(CELLS[1])[None, :, None]
    inside = (depth >= front[:, None]) & (depth <= back[:, None])
    steps = np.where(
        inside, 0.5 - ndimage.distance_transform_edt(inside), ndimage.distance_transform_edt(~inside) - 0.5
    )
    return ndimage.gaussian_filter(CELL * steps.astype(np.float32), 1.2)
