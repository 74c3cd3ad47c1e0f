"""A quick picture of a clothed figure, by the app's own rasteriser: smooth clothes, and no shadows."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Pixels
from pipeline.core.geometry import ramp
from pipeline.core.space import norm, skinned, unit
from pipeline.paint.raster import interpolated, rasterise
from studio.figures.bodies import RiggedBody
from studio.figures.cast import CastMember, linear
from studio.figures.mesh import Mesh, blend, normals, smoothed, trimmed
from studio.figures.poses import standing
from studio.sizes.bodies import trunk_slices

SIZE, FILLED = (600, 900), 0.88
"""Pixels, and the share of their height that the figure takes."""
ANGLES = np.linspace(-np.pi, np.pi, 49)
LAMP = unit(np.array([-0.4, -1.0, 0.6]))


@dataclass(frozen=True)
class Snapshot:
    photo: Pixels
    cm: float
    """Pixels to a real centimetre, at the figure's own distance."""
    crotch: Array
    """The pixel of the body's own."""


def snapshot(body: RiggedBody, figure: CastMember, rng: np.random.Generator) -> Snapshot:
    """The camera is 2.5 to 4.5 m away, and 1 to 1.5 m up."""
    moves, top = standing(body, figure.stance).matrices(), body.skin.points[:, 2].max()
    distance, eye = rng.uniform(2.5, 4.5), rng.uniform(1.0, 1.5)
    zoom, pixels, corners, values = FILLED * SIZE[1] / top, [], [], []
    for mesh, colours in [(body.skin, _complexion(body, figure)), *_clothes(body, figure, rng)]:
        mesh = mesh.moved(skinned(mesh.points, mesh.fields["weights"], moves))
        x, y, z = mesh.points.T
        near = distance / (distance + y)
        seen = np.column_stack([x * near, top / 2 - eye - (z - eye) * near]) * zoom + np.divide(SIZE, 2)
        pixels.append(seen)
        faces = mesh.faces if mesh.faces.shape[1] == 3 else mesh.faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        corners.append(np.column_stack([seen, 100 * y])[faces])
        values.append((colours * (0.3 + 0.7 * (normals(mesh) @ LAMP).clip(0))[:, None])[faces])
    places, middle = np.vstack(corners), np.abs(body.skin.points[:, 0]) < 1e-3
    fragments = rasterise(places[..., :2], places[..., 2], SIZE)
    picture = np.tile(linear(figure.backdrop), (SIZE[0] * SIZE[1], 1))
    picture[fragments.pixels] = interpolated(fragments, places[..., :2], np.vstack(values)).numpy().T
    photo = (255 * picture.clip(0, 1) ** (1 / 2.2)).astype(np.uint8).reshape(*SIZE[::-1], 3)
    crotch = pixels[0][middle][body.skin.points[middle, 2].argmin()]
    return Snapshot(cv2.GaussianBlur(photo, (0, 0), 0.7), zoom / 100, crotch)


def _complexion(body: RiggedBody, figure: CastMember) -> Array:
    """Skin, with lips, eyes and a cap of hair."""
    points, fields, eyes = body.skin.points, body.skin.fields, body.eyes.mean(0)
    hairline = eyes[2] + np.interp(points[:, 1] - eyes[1], [0.02, 0.09, 0.13], [0.06, 0.02, -0.07])
    hair = ramp(points[:, 2] - hairline, -0.004, 0.004) * (1 - fields["ears"])
    in_eye = ramp(norm(points[:, None] - body.eyes).min(1), 1.4 * body.eye_radius, body.eye_radius)
    colours = blend(linear(figure.skin), linear(figure.lips), fields["lips"])
    return blend(colours, linear(figure.hair.colour), np.maximum(hair, in_eye))


def _clothes(body: RiggedBody, figure: CastMember, rng: np.random.Generator) -> list[tuple[Mesh, Array]]:
    """A top with 4 to 13 cm of ease that hangs from the chest, trousers or shorts, and shoes."""
    skin, joints = body.skin, body.joints
    points, outward, arm = skin.points, normals(skin), skin.fields["arm"]
    height, hips, shoulder = points[:, 2], joints["upperleg01.L"][2], joints["upperarm01.L"]
    ease = rng.uniform(0.006, 0.02)
    hanging = ramp(height, shoulder[2] - 0.06, shoulder[2] - 0.16) * ramp(arm, 0.35, 0.05)
    top = blend(
        points + 0.006 * outward, _hung(skin, shoulder[2] - 0.06, ease, rng.uniform(0.1, 0.5)), hanging
    )
    down_arm = norm(np.abs(points) - np.abs(shoulder)) * (arm > 0.3)
    cut = [height - hips - rng.uniform(-0.03, 0.06), rng.choice([0.16, 0.2, 0.42]) - down_arm]
    cut += [norm(points - joints["neck02"]) - 0.085, joints["neck02"][2] - height, 0.1 - skin.fields["head"]]
    slack = 0.004 + rng.uniform(0, 0.02) * ramp(height, hips - 0.05, hips - 0.5)
    legs = points + slack[:, None] * unit(smoothed(skin, outward, 3))
    leg_cut = [hips + 0.1 - height, height - rng.choice([0.09, 0.09, 0.55]), 0.3 - arm]
    return [
        (trimmed(skin.moved(top), np.min(cut, axis=0)), linear(figure.top.colour)),
        (trimmed(skin.moved(legs), np.min(leg_cut, axis=0)), linear(figure.bottoms.colour)),
        (
            trimmed(skin.moved(smoothed(skin, points, 8) + 0.012 * outward), 0.075 - height),
            linear(figure.shoes),
        ),
    ]


def _hung(skin: Mesh, top: float, ease: float, closing: float) -> Array:
    """Each vertex, out on a convex tube that comes in by at most `closing` metres to each that it falls."""
    heights, rays = np.arange(top, top - 0.7, -0.01), np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
    slices = trunk_slices(skin, heights)
    centre = np.vstack(slices).mean(0)
    support = np.array([((ring - centre) @ rays.T).max(0) for ring in slices])
    fall = closing * (top - heights)[:, None]
    support = np.maximum.accumulate(support + fall) - fall + ease
    away = unit(skin.points[:, :2] - centre)
    rows = np.round((top - skin.points[:, 2]) / 0.01).clip(0, len(heights) - 1).astype(int)
    radii = (support[rows] / np.maximum(away @ rays.T, 1e-6)).min(1)
    return np.column_stack([centre + away * radii[:, None], skin.points[:, 2]])
