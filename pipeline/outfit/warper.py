"""The warp (the paper's W): draws a sheet's fabric on the canvas, sampling the garment's photo once."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from pipeline.core.arrays import Array, Size, resize, size_of
from pipeline.core.geometry import Box
from pipeline.core.tensors import looked_up, to_tensor
from pipeline.outfit.drape import Sheet
from pipeline.paint.raster import Fragments, interpolated, rasterise, signed_areas
from pipeline.perception.light import Light

ALIASING = 1.45
"""Fabric that shrinks by more than this is filtered first."""
DEEPEST = 0.2
"""The least light that reaches fabric."""
BOUNCE, GLOSS = 0.68, 0.06
"""The share of a fold's own light that comes back into it, and the light that even black fabric reflects."""


@dataclass(frozen=True)
class Warped:
    box: Box
    colours: Tensor
    alpha: Tensor
    depth: Tensor
    shade: Tensor


def warp(sheet: Sheet, size: Size, light: Light, device: torch.device) -> Warped | None:
    if not len(sheet.triangles):
        return None
    box = Box.of_points(sheet.target).grown(2, 2).within(size)
    corners = (sheet.target - box.corner).astype(np.float32).take(sheet.triangles, 0)
    fragments = None if box.empty else rasterise(corners, sheet.depth[sheet.triangles], box.size)
    if fragments is None or len(fragments.pixels) < 2:
        return None
    in_texture = (sheet.source - sheet.panel.corner + 0.5) / size_of(sheet.panel.texture) * 2 - 1
    values = np.column_stack([in_texture, sheet.shade, sheet.solid, sheet.keep]).astype(np.float32)
    fields = interpolated(fragments, corners, values.take(sheet.triangles, 0), device)
    fabric = looked_up(to_tensor(_filtered(sheet, corners), device), fields[:2, :, None])[..., 0]
    colours = _shaded(fabric[:3], fields[2].clamp_(DEEPEST, 2))
    if not sheet.lit:
        colours.mul_(fabric.new_tensor(light.white - light.black)[:, None]).add_(light.black)
    alpha = torch.maximum(fabric[3], fields[3].sub_(0.4).mul_(5)).clamp_(max=1)
    alpha *= fields[4].add_(0.5).clamp_(0, 1)
    if sheet.panel.sheer is not None:
        alpha *= 1 - looked_up(to_tensor(sheet.panel.sheer, device), fields[:2, :, None])[0, :, 0]
    nearest, cover = (torch.from_numpy(plane).to(device) for plane in _outline(fragments))
    planes = torch.cat(
        [colours, alpha[None], torch.from_numpy(fragments.depths).to(device)[None], fields[2:3]]
    )
    planes = planes.gather(1, nearest.ravel().expand(len(planes), -1)).view(-1, *nearest.shape)
    return Warped(box, planes[:3], planes[3].mul_(cover), planes[4], planes[5])


def _shaded(colours: Tensor, shade: Tensor) -> Tensor:
    """In linear light, taken as the square. Light bounces in the folds of pale fabric, keeping it clean."""
    albedo = colours.square()
    bounced = (albedo * (BOUNCE * (shade - 1))).add_(1)
    gloss = torch.maximum(GLOSS * (shade - 1), -0.2 * colours)
    return albedo.mul_(shade).div_(bounced).sqrt_().add_(gloss)


def _outline(fragments: Fragments) -> tuple[Array, Array]:
    """For each pixel, its own fragment or one next to it, and how much of it a smooth outline covers."""
    own = fragments.picture(np.arange(len(fragments.pixels)), -1)
    covered = own >= 0
    nearest = cv2.copyTo(own, covered.view(np.uint8), cv2.dilate(own, np.ones((3, 3), np.uint8)))
    cover = cv2.GaussianBlur(fragments.coverage(), (0, 0), 1.5, sigmaY=1.1)
    return nearest.clip(0).astype(np.int64), (2.1 * cover - 0.25).clip(0, 1) * (nearest >= 0)


def _filtered(sheet: Sheet, corners: Array) -> Array:
    texture = sheet.panel.texture
    flat, worn = (np.abs(signed_areas(grid)) for grid in (sheet.source[sheet.triangles[::5]], corners[::5]))
    shrink = np.sqrt(flat @ worn / max(worn @ worn, 1e-6))
    if shrink < ALIASING:
        return texture
    width, height = size_of(texture)
    return resize(
        texture, (max(2, round(width * ALIASING / shrink)), max(2, round(height * ALIASING / shrink)))
    )
