"""Smooth closed surfaces round parts of a body: the starting shape of clothes and shoes."""

import bpy
import numpy as np
from scipy.spatial import ConvexHull

from pipeline.core.arrays import Array
from pipeline.core.space import unit
from studio.figures.mesh import Mesh, smoothed

DIRECTIONS = unit(np.random.default_rng(0).normal(size=(80, 3)))


def padded(points: Array, ease: Array | float) -> Array:
    """Points (M, 3) whose hull is that of `points` (N, 3), each grown to a ball of radius `ease` (N,)."""
    radii = np.broadcast_to(ease, len(points))
    sample = slice(None, None, max(1, len(points) // 2500))
    return (points[sample, None] + radii[sample, None, None] * DIRECTIONS).reshape(-1, 3)


def shell(clouds: list[Array], spacing: float, smoothing: int) -> Mesh:
    """Even quads of side `spacing` on the union of the convex hulls of `clouds`."""
    triangles = np.concatenate([_hull(cloud) for cloud in clouds])
    points, faces = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
    data = bpy.data.meshes.new("hulls")
    data.from_pydata(points.tolist(), [], faces.reshape(-1, 3).tolist())
    item = bpy.data.objects.new("hulls", data)
    bpy.context.collection.objects.link(item)
    item.modifiers.new("union", "REMESH").voxel_size = spacing
    union = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    mesh = Mesh(
        np.array([v.co[:] for v in union.vertices]), np.array([p.vertices[:] for p in union.polygons])
    )
    bpy.data.meshes.remove(data)
    soft = smoothed(mesh, mesh.points, smoothing)
    return mesh.moved(2 * soft - smoothed(mesh, soft, smoothing))  # undo the shrinkage


def _hull(cloud: Array) -> Array:
    """Outward-facing triangles (T, 3, 3)."""
    hull = ConvexHull(cloud)
    corners = cloud[hull.simplices]
    facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    inward = (facing * hull.equations[:, :3]).sum(axis=1) < 0
    return np.where(inward[:, None, None], corners[:, ::-1], corners)
