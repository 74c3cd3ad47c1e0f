"""The learned half of the warper (the paper's W): the fine folds that coarse cloth lacks, and their flow.

It works on the cloth's own grid, before the control points are found on it, so it leaves every edit exact.
"""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pipeline.cloth.strain import Plane
from pipeline.cloth.surface import FINENESS
from pipeline.core.arrays import Array
from pipeline.core.tensors import boxed, to_tensor
from pipeline.networks.unet import UNet

UNITS = (0.03, 0.03, 0.03, 1.0, 1.0, 0.5)
USUAL = (0.0, 0.0, 0.0, 2.0, 2.0, 0.0)
"""Of each `Plane`."""
NOISES = (5, 15)
"""The cells over which each plane of noise is smooth. Evenly squeezed cloth could fold anywhere."""
NOISE_TILE = 256
WIDEST = 21
"""Cells from one fold to the next, at most."""


class Flow(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.unet = UNet(len(Plane) + len(NOISES) + 1, 3, (24, 40, 56, 64))

    def forward(self, strains: Tensor, noise: Tensor) -> Tensor:
        """`(B, len(Plane), H, W)` with even sides to centimetres across, down and outwards."""
        usual, units = (strains.new_tensor(values)[:, None, None] for values in (USUAL, UNITS))
        planes = torch.cat([((strains - usual) / units).asinh(), noise, squeeze(strains).sqrt() * 5], dim=1)
        flow, shape = boxed(self.unet(planes), 3).split([2, 1], dim=1)
        return torch.cat([0.3 * flow, _taking_up(boxed(3 * shape + 0.5 * noise[:, :1], 3), strains)], dim=1)


def _taking_up(shape: Tensor, strains: Tensor) -> Tensor:
    """Folds of that shape, just so high that they take up the squeeze. Flat cloth is no answer."""
    shape = shape - boxed(shape, WIDEST)
    by_y, by_x = torch.gradient(shape, dim=(2, 3))
    width, height = (strains[:, [plane]] / FINENESS for plane in (Plane.WIDTH, Plane.HEIGHT))
    wanted = boxed(2 * squeeze(strains) * (1 - strains[:, [Plane.HOLD]]).square(), 5) + 1e-7
    slopes = (by_x / width).square() + (by_y / height).square()
    made, asked = boxed(boxed(torch.cat([wanted * slopes, wanted], dim=1), WIDEST - 6), 7).split(1, dim=1)
    return shape * (wanted / (made / asked + 1e-3)).sqrt()


def squeeze(strains: Tensor) -> Tensor:
    """The share by which the cloth is too long, in the direction in which it is most so."""
    across, down = strains[:, : Plane.SHEAR].split(1, dim=1)
    return -(across + down).clamp_(max=0)


def draw_noise(count: int, height: int, width: int, generator: torch.Generator | None = None) -> Tensor:
    white = torch.randn(count, len(NOISES), height, width, generator=generator)
    smooth = [boxed(boxed(white[:, [plane]], cells), 3) * cells for plane, cells in enumerate(NOISES)]
    return torch.cat(smooth, dim=1)


@cache
def _fixed_noise() -> Tensor:
    return draw_noise(1, NOISE_TILE, NOISE_TILE, torch.Generator().manual_seed(0))


@torch.no_grad()
def folds(network: Flow, strains: Array) -> Array:
    """A `cloth.surface.Folder`."""
    rows, columns = strains.shape[:2]
    planes = to_tensor(strains, network.unet.head.weight.device)[None]
    planes = F.pad(planes, (0, columns % 2, 0, rows % 2), "replicate")
    noise = _fixed_noise().tile(1 + rows // NOISE_TILE, 1 + columns // NOISE_TILE).to(planes.device)
    moves = network(planes, noise[..., : planes.shape[2], : planes.shape[3]])
    return np.ascontiguousarray(moves[0, :, :rows, :columns].permute(1, 2, 0).cpu().numpy())
