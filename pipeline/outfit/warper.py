"""The warp (the paper's W): draws a sheet's fabric on the canvas, sampling the garment's photo once."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from pipeline.arrays import Array, Size, resize, size_of
from pipeline.generator import SHEEN
from pipeline.geometry import SUBPIXEL_BITS, Box, fixed_point
from pipeline.outfit.drape import CELL, Sheet
from pipeline.perception.light import Light
from pipeline.tensors import looked_up, to_tensor

STRIDE = 2
"""The flow is worked out at every other pixel."""
NOWHERE = -1e5
ALIASING = 1.25
"""Fabric that shrinks by more than this is filtered first."""


@dataclass(frozen=True)
class Warped:
    box: Box
    colours: Tensor
    alpha: Tensor


def warp(sheet: Sheet, size: Size, light: Light, device: torch.device) -> list[Warped]:
    """The sheet, back to front: in two pieces if it folds over itself."""
    cells = (len(sheet.source) - 1) // CELL
    spans = (
        [(0, cells)]
        if sheet.joint is None
        else [(0, min(sheet.joint + 1, cells)), (max(sheet.joint - 1, 0), cells)]
    )
    texture = to_tensor(_filtered(sheet), device)
    pieces = (
        _warp_rows(sheet, slice(CELL * first, CELL * last + 1), texture, size, light) for first, last in spans
    )
    return [piece for piece in pieces if piece is not None]


def cell_areas(grid: Array) -> Array:
    """The signed area of each cell of a grid of points."""
    first, second = grid[1:, 1:] - grid[:-1, :-1], grid[1:, :-1] - grid[:-1, 1:]
    return (first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]) / 2


def _filtered(sheet: Sheet) -> Array:
    texture = sheet.panel.texture
    shrink = np.sqrt(np.abs(cell_areas(sheet.source)).sum() / max(np.abs(cell_areas(sheet.target)).sum(), 1))
    if shrink < ALIASING:
        return texture
    width, height = size_of(texture)
    return resize(texture, (max(2, round(width * 1.1 / shrink)), max(2, round(height * 1.1 / shrink))))


def _warp_rows(sheet: Sheet, rows: slice, texture: Tensor, size: Size, light: Light) -> Warped | None:
    target = sheet.target[rows][::CELL, ::CELL]
    box = Box.of_points(target).within(size)
    if box.empty or len(target) < 2:
        return None
    width, height = box.size
    # Each vertex carries its place in the texture and in the sheet's own grids, both from -1 to 1.
    in_texture = (sheet.source[rows][::CELL, ::CELL] - sheet.panel.corner + 0.5) / size_of(
        sheet.panel.texture
    ) * 2 - 1
    in_grid = np.dstack(np.meshgrid(*(np.linspace(-1, 1, count) for count in size_of(target))))
    coarse = (-(-width // STRIDE), -(-height // STRIDE))
    fields, drawn = _interpolated(
        (target - box.corner + 0.5) / STRIDE - 0.5, np.dstack([in_texture, in_grid]), coarse, texture.device
    )
    surface = to_tensor(np.dstack([sheet.shade[rows], sheet.keep[rows].clip(-50, 50)]), texture.device)
    surface = F.grid_sample(surface[None], fields[None, ..., 2:], padding_mode="border", align_corners=True)[
        0
    ]
    surface[1].masked_fill_(~drawn, NOWHERE)
    flow, (shade, keep) = (
        F.interpolate(planes[None], scale_factor=STRIDE, mode="bilinear")[0, :, :height, :width]
        for planes in (fields[..., :2].permute(2, 0, 1).contiguous(), surface)
    )
    fabric = looked_up(texture, flow)
    colours = fabric[:3].add_(SHEEN).mul_(shade).sub_(SHEEN)
    if not sheet.lit:
        colours.mul_(fabric.new_tensor(light.white - light.black)[:, None, None]).add_(light.black)
    return Warped(box, colours, fabric[3].mul_(keep.add_(0.5).clamp_(0, 1)))


def _interpolated(places: Array, values: Array, size: Size, device: torch.device) -> tuple[Tensor, Tensor]:
    """Rasterise a grid: `(H, W, K)` values, linear over each triangle, and `(H, W)` where there is one."""
    corners, known = _triangles(places), _triangles(values)
    # Cramer's rule: LAPACK would wake its threads for each of these tiny systems.
    (x1, x2), (y1, y2) = (corners[:, 1:] - corners[:, :1]).T[..., None]
    first, second = (known[:, 1:] - known[:, :1]).swapaxes(0, 1)
    area = x1 * y2 - x2 * y1
    sound = np.abs(area[:, 0]) > 1e-6
    area[~sound] = 1
    slopes = (first * y2 - second * y1) / area, (second * x1 - first * x2) / area
    origin = known[:, 0] - slopes[0] * corners[:, 0, :1] - slopes[1] * corners[:, 0, 1:]
    terms = np.stack([*slopes, origin, known.min(1), known.max(1)])
    terms = np.pad(terms, ((0, 0), (1, 0), (0, 0))).astype(np.float32)
    # The outermost columns are mostly empty, so they go first and never cut into folded fabric.
    column = np.arange(len(corners)) // 2 % (places.shape[1] - 1)
    order = np.argsort((column > 0) & (column < places.shape[1] - 2), kind="stable")
    numbers, outlines = np.zeros(size[::-1], np.int32), fixed_point(corners)
    for index in order[sound[order]].tolist():
        cv2.fillConvexPoly(numbers, outlines[index], (index + 1,), cv2.LINE_8, SUBPIXEL_BITS)
    lookup = torch.from_numpy(numbers).to(device)
    by_x, by_y, constant, low, high = (
        F.embedding(lookup, term) for term in torch.from_numpy(terms).to(device)
    )
    x, y = (torch.arange(count, device=device, dtype=torch.float32) for count in size)
    # A pixel that a sliver only grazes would otherwise be extrapolated far outside it.
    return constant.addcmul_(by_x, x[:, None]).addcmul_(by_y, y[:, None, None]).clamp_(low, high), lookup > 0


def _triangles(grid: Array) -> Array:
    """`(R, C, K)` to `(T, 3, K)`, row by row."""
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]
    return np.stack([a, b, d, a, d, c], axis=2).reshape(-1, 3, grid.shape[2])
