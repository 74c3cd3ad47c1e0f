"""Turns hair cut out of a photo into the two layers of light terms that a render has."""

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import mix, ramp
from pipeline.core.masks import blurred, closed, distance_to, grown
from pipeline.hair.blurring import blurred_within
from pipeline.hair.mesh import FaceMesh
from pipeline.paint.fill import fill_holes
from pipeline.paint.overlay import to_bytes

MIDDLE_TERM = 0.5
"""Where the hair's mean brightness falls in the diffuse term."""
NAPE_LIGHT, SHINE = 0.55, 0.55
BROAD, CARRIED_LIGHT = 2.5, 0.35
"""Centimetres: the blur that leaves the light of the room. Only this share of that goes to another photo."""


def light_terms(cutout: Array, cm: float, broad_light: float) -> Array:
    """RGBA hair as a layer, with this share of the photo's broad light. The crests of its curls shine."""
    alpha, grey = cutout[..., 3], cv2.cvtColor(cutout, cv2.COLOR_RGBA2GRAY) + np.float32(8)
    solid = alpha >= min(230, alpha.max())
    broad = np.where(grown(solid, cm), blurred_within(grey, solid, BROAD * cm), np.median(grey[solid])) + 1
    local = grey / broad
    local = np.minimum(
        local, mix(1.15, 4, ramp(distance_to(~solid) / cm, 0, 0.6))
    )  # The edge holds background.
    diffuse = MIDDLE_TERM * local**0.9 * (broad / np.median(broad[solid])) ** broad_light
    shine = SHINE * ramp(local, *np.percentile(local[solid], (70, 99.5)) + (0, 0.01))
    return np.dstack([to_bytes(diffuse), to_bytes(shine), to_bytes(0.8 * shine), alpha])


def as_layers(cutout: Array, mesh: FaceMesh) -> list[Array]:
    """The photo never showed the hair behind the head and neck: it is filled in between the two sides."""
    alpha, solid = cutout[..., 3], cutout[..., 3] > 200
    terms = np.ascontiguousarray(light_terms(cutout, mesh.cm, CARRIED_LIGHT)[..., :3])
    between = np.maximum.accumulate(solid, axis=1) & np.maximum.accumulate(solid[:, ::-1], axis=1)[:, ::-1]
    margin = round(3 * mesh.cm)
    inner = grown(closed(np.pad(between, margin), 2 * mesh.cm), -0.7 * mesh.cm)[
        margin:-margin, margin:-margin
    ]
    hidden = blurred(inner, 0.2 * mesh.cm)
    nape = fill_holes(terms, solid, hidden > 0.01, 8 * mesh.cm)
    behind = np.dstack([nape * NAPE_LIGHT, 255 * hidden]).astype(np.uint8)
    return [np.dstack([terms, alpha]), behind]
