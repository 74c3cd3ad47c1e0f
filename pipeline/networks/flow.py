"""The learned half of the warper (the paper's W): a flow that shifts the fabric between the control points.

It is zero at the points, so the fabric still follows every edit.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import torch
from scipy.ndimage import map_coordinates
from torch import Tensor, nn
from torch.nn import functional as F

from pipeline.body.outline import ANKLE, HIP, Body
from pipeline.body.zones import trunk_outline
from pipeline.core.arrays import Array, Size, resize
from pipeline.core.geometry import Box, polygon, ramp, sampled, thin_plate
from pipeline.core.tensors import to_tensor
from pipeline.networks.plots import nearness, skeleton
from pipeline.networks.unet import UNet
from pipeline.outfit.drape import Drape, Sheet
from pipeline.paint.raster import signed_areas

GRID, MARGIN, PINNED, MOST_FLOW = 2.0, 6.0, 3.0, 2.0
"""Centimetres: a cell of the flow, the room round the garment, a point's hold, and the furthest shift."""
PLANES, SAMPLED = 8, 3
STIFF_EDGE = 6.0
"""Centimetres above a tuck's edge over which the flow fades in, so that the edge stays at the waistband."""


class Flow(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.unet = UNet(PLANES, 2, (24, 40, 56))

    def forward(self, planes: Tensor) -> Tensor:
        """`(B, 2, H, W)` centimetres. The first plane is the nearness of the control points."""
        flow = F.avg_pool2d(self.unet(planes), 3, 1, 1)
        return MOST_FLOW * torch.tanh(flow) * (1 - planes[:, :1])


@dataclass(frozen=True)
class Field:
    """A grid over a garment on the canvas."""

    box: Box
    size: Size

    @staticmethod
    def over(drape: Drape, cm: float) -> "Field":
        box = Box.of_points(np.array(list(drape.points.values()))).grown(MARGIN * cm, MARGIN * cm)
        width, height = (int(np.clip(2 * round(side / (2 * GRID * cm)), 8, 160)) for side in box.size)
        return Field(box, (width, height))


@torch.no_grad()
def flowed(network: Flow, drape: Drape, body: Body, own_cm: float) -> Drape:
    field = Field.over(drape, body.cm)
    planes = to_tensor(flow_planes(drape, body, own_cm, field), network.unet.head.weight.device)
    flow = cv2.GaussianBlur(cv2.merge(list(network(planes[None])[0].cpu().numpy() * body.cm)), (0, 0), 1.2)
    # A spline takes the flow back to zero at the points: a dip round each would leave a spike in the outline.
    points = field.box.to_cut(np.array(list(drape.points.values())), field.size)
    cells = np.dstack(np.meshgrid(*map(np.arange, field.size)))
    flow -= thin_plate(points, _at(flow, points), cells, 1e-3).astype(np.float32)
    sheets = {}
    for name, sheet in drape.sheets.items():
        shift = _at(flow, field.box.to_cut(sheet.target, field.size))
        loose = ramp(sheet.keep, 0, STIFF_EDGE * body.cm)[..., None] if name == "torso" else 1
        sheets[name] = replace(sheet, target=sheet.target + loose * shift)
    return replace(drape, sheets=sheets)


def _at(flow: Array, places: Array) -> Array:
    return np.column_stack(
        [map_coordinates(flow[..., axis], places.T[::-1], order=1, mode="nearest") for axis in (0, 1)]
    )


def flow_planes(drape: Drape, body: Body, own_cm: float, field: Field) -> Array:
    """float32 `(H, W, PLANES)`: points, pose, body, the cover of trunk and limbs, and the stretch."""
    box, size = field.box, field.size
    sums = np.zeros((4, size[1], size[0]), np.float32)
    for name, sheet in drape.sheets.items():
        if not name.endswith("inside"):
            cover, *stretch = _splatted(sheet, field, body.cm / own_cm)
            sums[int(name.endswith(("sleeve", "leg")))] += cover
            sums[2:] += stretch
    points = nearness(np.array(list(drape.points.values())), box, size, PINNED * body.cm)
    fabric = cv2.GaussianBlur(cv2.merge(list(sums)), (3, 3), 0.7)
    return np.dstack([points, skeleton(body, box, size) / np.float32(255), _flesh(body, field), fabric])


def _flesh(body: Body, field: Field) -> Array:
    """The share of each cell that trunk or legs fill."""
    fine = (4 * field.size[0], 4 * field.size[1])
    outlines = [trunk_outline(body), *(leg.outline(HIP, ANKLE) for leg in body.legs.values())]
    filled = np.logical_or.reduce([polygon(field.box.to_cut(outline, fine), fine) for outline in outlines])
    return resize(filled.astype(np.float32), field.size)


def opaque(sheet: Sheet) -> Array:
    """Which of a sheet's grid points carry fabric that shows."""
    return (sampled(sheet.panel.texture[..., 3], sheet.source - sheet.panel.corner) > 127) & (sheet.keep > 0)


def _splatted(sheet: Sheet, field: Field, scale: float) -> list[Array]:
    """The share of each cell that the sheet covers, and that times how it is stretched across and down."""
    width, height = field.size
    triangles = sheet.triangles[opaque(sheet)[sheet.triangles[:, 0]]][::SAMPLED]
    worn, flat = sheet.target[triangles], sheet.source[triangles]
    area = SAMPLED * signed_areas(worn) * width * height / np.prod(field.box.size)
    stretches = np.log((np.ptp(worn, axis=1) + 1e-3) / (scale * np.ptp(flat, axis=1) + 1e-3)).clip(-1, 1)
    x, y = field.box.to_cut(worn[:, 0], field.size).round().astype(int).clip(0, (width - 1, height - 1)).T
    return [
        np.bincount(y * width + x, area * value, width * height).reshape(height, width).clip(-1.5, 1.5)
        for value in (1, *stretches.T)
    ]
