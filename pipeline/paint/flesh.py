"""The body's parts as the camera sees them bare: their outlines, and the light on them."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.body.form import Form
from pipeline.body.model import body_model
from pipeline.body.outline import ARMPIT
from pipeline.core.arrays import Array, Mask, Size, resize
from pipeline.core.geometry import Box, ramp
from pipeline.core.space import AWAY, triangles_of, unit
from pipeline.paint.fill import spread
from pipeline.paint.raster import interpolated, rasterise, signed_areas
from pipeline.paint.shading import DepthMap, brightness, lamp_direction, openness
from pipeline.perception.light import Light

DRAWN_AT = 3.4
"""The most pixels to a centimetre at which it is drawn."""
MAPPED_AT, MAP_SPANS = 2.2, (70.0, 160.0)
"""The same for its `surface_map`, and the centimetres across and down that this can hold."""
SOFTENED, CONTRAST = 0.55, 0.5
"""The share of a shadow that stays once light has spread under the skin, and the power to sRGB."""
SHINE, TIGHTNESS, DARKEST = 0.04, 22, 0.3
SCENE_MARGIN = 35.0
"""Centimetres round the body in which there may be cloth."""


@dataclass(frozen=True)
class Modelled:
    box: Box
    mask: Mask
    """Boolean, the size of the canvas."""
    brightness: Array
    """A factor on sRGB, over the box but smaller. It goes on past the mask."""


def body_depths(form: Form) -> DepthMap:
    return DepthMap.empty(form.points, SCENE_MARGIN).showing(form.points, triangles_of(body_model().quads))


def skin_brightness(form: Form, depths: DepthMap, light: Light) -> Array:
    """At each vertex."""
    model = body_model()
    forward = (1 - model.parts["trunk"]) * ramp(model.points[:, 1], ARMPIT - 4, ARMPIT + 8)
    unhidden = 1 - SOFTENED * (
        1 - openness(depths.surfaced(form.points, forward), form.normals, depths, light)
    )
    glint = (form.normals @ unit(lamp_direction(light) - AWAY)).clip(0) ** TIGHTNESS
    lit = brightness(form.normals, unhidden, light).clip(DARKEST) ** CONTRAST
    return np.minimum(lit, (1 + lit) / 2) - SHINE / 2 + SHINE * glint * unhidden[:, 1]


def modelled(form: Form, chosen: Array, lit: Array, size: Size) -> Modelled | None:
    """The part that has the `chosen` vertices, unless it is out of the picture."""
    quads, pixels = body_model().quads, form.camera.project(form.points)
    box = Box.of_points(pixels[chosen]).grown(*[3 * form.camera.cm] * 2).within(size)
    width, height = (round(side * min(1, DRAWN_AT / form.camera.cm)) for side in box.size)
    if min(width, height) < 4:
        return None
    triangles = triangles_of(quads[chosen[quads].all(1)])
    corners = box.to_cut(pixels, (width, height))[triangles]
    facing = signed_areas(corners) > 0
    fragments = rasterise(corners[facing], form.points[triangles[facing], 2], (width, height))
    if not len(fragments.pixels):
        return None
    shade = fragments.picture(
        interpolated(fragments, corners[facing], lit[triangles[facing], None])[0].numpy()
    )
    covered, mask = shade > 0, np.zeros(size[::-1], bool)
    mask[box.slices] = resize(cv2.GaussianBlur(fragments.coverage(), (0, 0), 0.8), box.size) > 0.5
    shade = np.where(covered, shade, spread(shade, covered, 2))
    return Modelled(box, mask, cv2.GaussianBlur(shade, (0, 0), 0.7))


def surface_map(form: Form, size: Size) -> Array:
    """uint8 `(H, W, 4)`: the x and y of the normal that each pixel sees, and of that place at rest."""
    model, whole = body_model(), Box(0, 0, *size)
    width, height = (max(4, round(side * min(1, MAPPED_AT / form.camera.cm))) for side in size)
    triangles = triangles_of(model.quads)
    corners = whole.to_cut(form.camera.project(form.points), (width, height))[triangles]
    facing = signed_areas(corners) > 0
    fragments = rasterise(corners[facing], form.points[triangles[facing], 2], (width, height))
    at_rest = (np.abs(model.points[:, :2]) + 10) / MAP_SPANS
    values = np.hstack([0.5 + 0.5 * form.normals[:, :2], at_rest])[triangles[facing]]
    planes = fragments.picture(interpolated(fragments, corners[facing], values).numpy().T)
    return resize(cv2.convertScaleAbs(planes, alpha=255), size)
