"""Ways in which one scene gives different photos."""

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from pipeline.core.arrays import Array, Size


def view(centre: Array, scale: float, degrees: float, size: Size, mirror: bool = False) -> Array:
    """The 2x3 transform that puts `centre` in the middle of a picture of `size`."""
    matrix = cv2.getRotationMatrix2D((0.0, 0.0), degrees, scale)
    if mirror:
        matrix[0] *= -1
    matrix[:, 2] = (np.array(size) - 1) / 2 - matrix[:, :2] @ centre
    return matrix


def seen(picture: Array, matrix: Array, size: Size, border: int = cv2.BORDER_REFLECT) -> Array:
    """A picture through a `view`, without aliasing."""
    scale = np.hypot(*matrix[0, :2])
    if scale < 0.8:
        picture = cv2.GaussianBlur(picture, (0, 0), 0.35 / scale)
    return cv2.warpAffine(picture, matrix, size, borderMode=border)


def seen_labels(labels: Array, matrix: Array, size: Size, border: int = cv2.BORDER_REFLECT) -> Array:
    return cv2.warpAffine(labels, matrix, size, flags=cv2.INTER_NEAREST, borderMode=border)


def plain_backdrop(rng: np.random.Generator, size: Size) -> Array:
    """White or a pale colour, with at most a slight gradient."""
    level = rng.choice([255, rng.uniform(235, 252), rng.uniform(170, 245)])
    tint = rng.normal(0, rng.choice([0, 2, 14]), 3)
    corners = level + tint + rng.normal(0, rng.choice([0, 0, 5]), (2, 2, 1))
    return cv2.resize(corners.clip(0, 255).astype(np.uint8), size)


def rephotographed(picture: Array, rng: np.random.Generator) -> Array:
    """Another exposure, white balance, focus and compression."""
    ramp = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.16))
    table = 255 * ramp * rng.uniform(0.85, 1.12) * np.exp(rng.normal(0, 0.03, 3))
    picture = cv2.LUT(picture, table.clip(0, 255).astype(np.uint8)[None])
    if rng.random() < 0.25:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 0.9))
    if rng.random() < 0.5:
        data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])[1]
        picture = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return picture


def window(grids: list[Tensor], size: Size) -> list[Tensor]:
    """The same random part of `(H, W, C)` grids, padded with zeros. `size` is in cells of the first."""
    rows, columns = grids[0].shape[:2]
    left, top = (
        int(torch.randint(max(1, side - wanted + 1), ()))
        for side, wanted in zip((columns, rows), size, strict=True)
    )
    parts = []
    for grid in grids:
        x, y, width, height = (value * len(grid) // rows for value in (left, top, *size))
        part = grid[y : y + height, x : x + width]
        parts.append(F.pad(part, (0, 0, 0, width - part.shape[1], 0, height - part.shape[0])))
    return parts
