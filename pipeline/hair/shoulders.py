"""The outline of the neck and shoulders, where long hair hides it."""

from functools import cache
from itertools import product

import cv2
import numpy as np

from pipeline.core.arrays import Array, resize
from pipeline.core.geometry import mix
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.hair.mesh import FaceMesh
from pipeline.paint.fill import spread

CELLS = 40
"""A face width. All else is in face widths, from between the ears."""
WIDE, HIGHEST, LOWEST = 2.1, 0.1, 1.7
THROAT = (0.5, 0.8)
CHOICES = (
    np.linspace(0.29, 0.45, 5),  # half the neck's width
    np.linspace(0.48, 1.14, 12),  # where the shoulder's line would meet the neck
    np.array([0.2, 0.3, 0.42]),  # that line's slope
    np.linspace(1.0, 1.75, 6),  # half the width across the arms
)
USUAL, SPREAD = np.array([0.35, 0.78, 0.3, 1.4]), np.array([0.04, 0.09, 0.05, 0.22])
UNEVEN = np.array([0.06, 0.08, 0.1, 0.25])
"""How much one side usually differs from the other."""
SURPRISE = 5.0
"""One standard deviation costs as much as this many cells on the wrong side of the outline."""
DOUBT = 0.07
"""The same cost for each hidden cell inside it: more hair hangs behind a shoulder than before it."""
EDGE = 4
"""Cells beside an edge that is seen count this many times."""
SNAP = 0.2
"""A visible edge this near the fitted outline draws it over."""


def body_depth(mesh: FaceMesh, body: Array, background: Array) -> Array:
    """Pixels inside the outline, negative outside, that agrees best with what is seen of both."""
    step = mesh.width / CELLS
    rows, columns = round((LOWEST - HIGHEST) * CELLS), round(WIDE * CELLS)
    origin = _neck(mesh, body) + (0, HIGHEST * mesh.width)
    evidence = np.where(body, np.float32(-1), np.where(background, np.float32(1), np.float32(DOUBT)))
    edge = grown(body, 1) & background
    evidence *= np.where(
        grown(edge, 0.07 * mesh.width) & (body | background), np.float32(EDGE), np.float32(1)
    )
    costs = []
    for side in (-1, 1):
        grid = np.array([[side * step, 0, origin[0]], [0, step, origin[1]]])
        seen = cv2.warpAffine(evidence, grid, (columns, rows), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
        costs.append(seen.cumsum(1)[np.arange(rows), _candidates()[1]].sum(1))
    chosen = np.unravel_index(np.argmin(_surprises() + np.add.outer(*costs)), _surprises().shape)
    y, x = np.ogrid[: body.shape[0], : body.shape[1]]
    left, right = (
        _half_width(_candidates()[0][index], HIGHEST + (y - origin[1]) / mesh.width) * mesh.width
        for index in chosen
    )
    middle = mix(mesh.centre[0], origin[0], ((y - mesh.centre[1]) / (THROAT[0] * mesh.width)).clip(0, 1))
    under = (x - mesh.centre[0]) * mesh.axes[1, 0] + (y - mesh.centre[1]) * mesh.axes[
        1, 1
    ] > HIGHEST * mesh.width
    inside = (
        (x > middle - left) & (x < middle + right) & (under | (y > mesh.centre[1] + THROAT[0] * mesh.width))
    )
    depth = distance_to(~inside) - distance_to(inside)
    return _snapped(depth, edge & (y > origin[1] + 0.3 * mesh.width), mesh.width)


def _neck(mesh: FaceMesh, body: Array) -> Array:
    """The neck leans with the head, and lies towards whatever is seen just under the chin."""
    x, y = mesh.centre[:2] + (0.35 * mesh.width * mesh.axes[1, 0], 0)
    top, bottom = (max(0, int(y + edge * mesh.width)) for edge in THROAT)
    aside = (np.nonzero(body[top:bottom])[1] - x) / mesh.width
    aside = aside[np.abs(aside) < 0.6]
    seen = np.clip(aside.mean(), -0.2, 0.2) if len(aside) > 4 * mesh.cm**2 else 0
    return np.array([x + 0.6 * seen * mesh.width, y])


def _half_width(shape: Array, y: Array) -> Array:
    """Neck, shoulder and arm are three lines, joined by round corners."""
    neck, base, slope, arm = shape
    upper = 0.19 * np.logaddexp(neck / 0.19, (neck + (y - base) / slope) / 0.19)
    return -0.2 * np.logaddexp(-upper / 0.2, -(arm + 0.17 * (y - base - 0.6)) / 0.2)


@cache
def _candidates() -> tuple[Array, Array]:
    """Every shape of one side, and its last cell in each row."""
    shapes = np.array(list(product(*CHOICES)))
    widths = _half_width(shapes.T[..., None], HIGHEST + np.arange(round((LOWEST - HIGHEST) * CELLS)) / CELLS)
    return shapes, np.clip(widths * CELLS, 0, WIDE * CELLS - 1).astype(int)


@cache
def _surprises() -> Array:
    """For each left side with each right."""
    shapes = _candidates()[0].astype(np.float32)
    alone = np.square((shapes - USUAL) / SPREAD).sum(1) / 2
    apart = sum(np.square(np.subtract.outer(values, values)) for values in (shapes / UNEVEN).T)
    return (SURPRISE * (np.add.outer(alone, alone) + apart)).astype(np.float32)


def _snapped(depth: Array, edge: Array, width: float) -> Array:
    edge = edge & (np.abs(depth) < SNAP * width)
    if edge.any():
        error = spread(depth, edge, 3)
        small = resize(edge * np.float32(1), (edge.shape[1] // 3, edge.shape[0] // 3)) > 0
        nearness = np.exp(-np.square(distance_to(small) * 3 / (0.35 * width)))
        depth = depth - error * resize(nearness, (edge.shape[1], edge.shape[0]))
    return blurred(depth, 0.012 * width)
