"""Renders hair as the two layers that go in front of a person and behind them."""

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.hair.dye import GLOW, USUAL_LIGHT
from studio.figures.mesh import blend
from studio.hair.camera import PortraitCamera
from studio.hair.light import illuminate
from studio.hair.raster import draw, near_to_far, nearest_depth
from studio.hair.sitter import Sitter
from studio.hair.strands import Hair

# Beside the body, hair is in front if its Y is less than that of the crown, the ears or the shoulders' ridge.
DIVIDE_HEIGHTS, DIVIDE_DEPTHS = (-0.12, -0.06, 0.01, 0.04), (0.1, 0.07, 0.07, 0.1)
UNSEEN = 0.004  # a segment that covers less than this of a pixel is not worth lighting
HIDDEN = (0.012, 0.018)
CRISPNESS = 0.5  # The light is sharpened as a camera would; the alpha never is.
BLEED = 4  # pixels


def render_layers(hair: Hair, sitter: Sitter, camera: PortraitCamera) -> tuple[Array, Array]:
    """The front and the back layer: uint8 (H, W, 4), light terms as `dyed` takes them and straight alpha."""
    body = nearest_depth(camera.project(sitter.triangles.reshape(-1, 3)).reshape(-1, 3, 3), *camera.size)
    points, divide = camera.project(hair.points), _divide(body, camera)
    front, back, exposure = lit_layers(hair, sitter, points, camera, divide, np.eye(3))
    back = _softened(back, np.isfinite(body) | (front[..., 3] > 0.98), camera)
    return stored(front, exposure, CRISPNESS), stored(back, exposure, 0)


def lit_layers(
    hair: Hair, sitter: Sitter, points: Array, camera: PortraitCamera, divide: Array, turn: Array
) -> tuple[Array, Array, float]:
    """Premultiplied light before and beyond the depth `divide`, and its exposure. `points` are projected."""
    widths, segments = hair.width * camera.scale, np.flatnonzero(hair.width)
    order = segments[near_to_far(points[segments, 2])]
    shown = draw(points, widths, order, np.zeros((len(order), 3), np.float32), divide)[1] > UNSEEN
    lit = np.sort(order[shown])
    light = np.zeros((len(points), 3), np.float32)
    light[lit] = illuminate(hair, lit, sitter, turn)
    front, back = draw(points, widths, order[shown], light[order[shown]], divide)[0]
    diffuse, glow, _, area = front.sum(axis=(0, 1), dtype=float)
    return front, back, USUAL_LIGHT * area / (diffuse + GLOW * USUAL_LIGHT * glow)


def _divide(body: Array, camera: PortraitCamera) -> Array:
    """The depth (H, W) at which the front layer ends."""
    heights = (camera.eye_row - np.arange(camera.size[1])) / camera.scale
    return np.minimum(body, np.interp(heights, DIVIDE_HEIGHTS, DIVIDE_DEPTHS)[:, None])


def _softened(back: Array, covered: Array, camera: PortraitCamera) -> Array:
    """Far inside what covers it, the back layer seldom shows, and its detail would double the files."""
    inside = cv2.distanceTransform(covered.astype(np.uint8), cv2.DIST_L2, 3) / camera.scale
    return blend(back, cv2.GaussianBlur(back, (0, 0), BLEED), ramp(inside, *HIDDEN))


def stored(layer: Array, exposure: float, crispness: float) -> Array:
    """Undoes the premultiplication; where there is next to no hair, the light of hair nearby stands in."""
    padded = layer + 0.1 * cv2.GaussianBlur(layer, (0, 0), BLEED)
    usual = 1e-5 * np.array([USUAL_LIGHT, 0, 0], np.float32)
    terms = (exposure * padded[..., :3] + usual) / (padded[..., 3:] + 1e-5)
    terms = np.sqrt(terms.clip(0, 1))
    terms += crispness * (terms - cv2.GaussianBlur(terms, (0, 0), 1.5))
    alpha = (layer[..., 3] / 0.99).clip(0, 1)  # Strands stop being drawn just short of opaque.
    return np.rint(255 * np.dstack([terms.clip(0, 1), alpha])).astype(np.uint8)
