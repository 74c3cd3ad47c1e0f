"""Turns hair cut out of a photo into the two layers of light terms that a render has."""

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.masks import blurred, closed, grown
from pipeline.hair.mesh import FaceMesh
from pipeline.paint.fill import fill_holes

MIDDLE_TERM = 0.5
"""Where the hair's mean brightness falls in the diffuse term."""
NAPE_LIGHT = 0.55


def light_terms(cutout: Array) -> Array:
    """RGBA hair as a layer: its brightness stands for the diffuse light, and there are no highlights."""
    alpha, grey = cutout[..., 3], cv2.cvtColor(cutout, cv2.COLOR_RGBA2GRAY)
    brightness = (grey + 8.0) / (np.average(grey, weights=alpha + 1e-6) + 8)
    diffuse = (255 * MIDDLE_TERM * brightness**0.9).clip(0, 255).astype(np.uint8)
    return np.dstack([diffuse, np.zeros_like(alpha), np.zeros_like(alpha), alpha])


def as_layers(cutout: Array, mesh: FaceMesh) -> list[Array]:
    """The photo never showed the hair behind the head and neck: it is filled in between the two sides."""
    alpha, solid = cutout[..., 3], cutout[..., 3] > 200
    terms = np.ascontiguousarray(light_terms(cutout)[..., :3])
    between = np.maximum.accumulate(solid, axis=1) & np.maximum.accumulate(solid[:, ::-1], axis=1)[:, ::-1]
    margin = round(3 * mesh.cm)
    inner = grown(closed(np.pad(between, margin), 2 * mesh.cm), -0.7 * mesh.cm)[
        margin:-margin, margin:-margin
    ]
    hidden = blurred(inner, 0.2 * mesh.cm)
    nape = fill_holes(terms, solid, hidden > 0.01, 8 * mesh.cm)
    behind = np.dstack([nape * NAPE_LIGHT, 255 * hidden]).astype(np.uint8)
    return [np.dstack([terms, alpha]), behind]
