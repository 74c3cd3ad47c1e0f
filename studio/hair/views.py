"""A cut from the side and from behind, on a plain mannequin, for the card."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from pipeline.core.arrays import Array
from pipeline.core.space import unit
from studio.figures.mesh import Mesh
from studio.hair.camera import PortraitCamera
from studio.hair.cuts import Haircut
from studio.hair.layers import lit_layers, stored
from studio.hair.raster import nearest_depth
from studio.hair.salon import style
from studio.hair.sitter import SKULL_CENTRE, Sitter

TURNS = [Rotation.from_euler("z", degrees, degrees=True).as_matrix() for degrees in (-80, 180)]
CAMERA = PortraitCamera((420, 600), 1100, 220)
WIDER = 2.2
"""Strands are drawn this much wider, since the back of the head is planted thinly."""
LAMP = unit(np.array([-0.35, -0.55, -1.0]))
"""Right, down and away, in the picture."""
CLAY = np.array([222, 205, 192])
FINER = 2


def body_depths(surfaces: tuple[Mesh, ...]) -> list[Array]:
    """The mannequin's depth in each view, at `FINER` times the camera's size."""
    corners = ([0, 1, 2], [0, 2, 3])
    triangles = np.concatenate(
        [
            mesh.points[mesh.faces[:, three]]
            for mesh in surfaces
            for three in corners[: mesh.faces.shape[1] - 2]
        ]
    )
    width, height = (FINER * side for side in CAMERA.size)
    camera = PortraitCamera((width, height), FINER * CAMERA.scale, FINER * CAMERA.eye_row)
    return [
        nearest_depth(
            camera.project(_turned(triangles.reshape(-1, 3), turn)).reshape(-1, 3, 3), width, height
        )
        for turn in TURNS
    ]


def mannequin(depths: list[Array]) -> Array:
    """RGBA, with the views side by side."""
    views = []
    for depth in depths:
        solid = np.isfinite(depth).astype(np.float32)
        pixels = np.where(solid > 0, depth, 0) * FINER * CAMERA.scale
        smooth = cv2.GaussianBlur(pixels, (0, 0), 2.5) / (cv2.GaussianBlur(solid, (0, 0), 2.5) + 1e-6)
        down, right = np.gradient(smooth)
        light = 0.5 + 0.5 * (unit(np.dstack([right, down, -np.ones_like(down)])) @ LAMP).clip(0)
        picture = np.dstack([light[..., None] * CLAY, 255 * solid])
        views.append(cv2.resize(picture, CAMERA.size, interpolation=cv2.INTER_AREA))
    return np.hstack(views).round().astype(np.uint8)


def render_views(cut: Haircut, sitter: Sitter, depths: list[Array]) -> Array:
    """The hair that the mannequin does not hide, stored as the front layer is."""
    hair = style(cut, sitter)
    hair = replace(hair, width=hair.width * WIDER)
    views = []
    for turn, depth in zip(TURNS, depths, strict=True):
        points = CAMERA.project(_turned(hair.points, turn))
        front, _, exposure = lit_layers(hair, sitter, points, CAMERA, depth[::FINER, ::FINER] + 0.002, turn)
        views.append(stored(front, exposure, 0.3))
    return np.hstack(views)


def _turned(points: Array, turn: Array) -> Array:
    pivot = SKULL_CENTRE * (0, 1, 0)
    return (points - pivot) @ turn.T + pivot
