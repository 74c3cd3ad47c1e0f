"""The energy of finely folded cloth, as a Föppl-von Kármán plate on the coarse cloth.

A fine simulation would find its least by many slow steps. W learns to go there in one.
"""

import torch
from torch import Tensor

from pipeline.cloth.strain import Plane
from pipeline.cloth.surface import FINENESS

WEIGHTS = {"stretch": 1200.0, "bend": 0.15, "weight": 0.6, "tension": 10.0, "lift": 0.3, "slide": 3.0}
SHEAR = 0.8
"""Fabric resists shear less than a pull along its threads."""
GENTLE = 0.03
"""The slope below which a fold's cost is quadratic. Above it, one steep fold is cheaper than many."""


def energies(moves: Tensor, strains: Tensor) -> dict[str, Tensor]:
    """Means over `(B, 3, H, W)` centimetres across, down and outwards, on cloth with those `strains`."""
    cells = _middles(strains)
    width, height = (cells[:, [plane]] / FINENESS for plane in (Plane.WIDTH, Plane.HEIGHT))
    by_x, by_y = _slopes(moves, width, height)
    (across_x, down_x, out_x), (across_y, down_y, out_y) = by_x.split(1, 1), by_y.split(1, 1)
    out = moves[:, 2:]
    across = cells[:, [Plane.ACROSS]] + across_x + out_x**2 / 2
    down = cells[:, [Plane.DOWN]] + down_y + out_y**2 / 2
    shear = cells[:, [Plane.SHEAR]] + (across_y + down_x + out_x * out_y) / 2
    # The squared slope along the folds. Cloth is taut that way, so they run long and straight.
    squeezed = 1e-3 - cells[:, [Plane.ACROSS]] - cells[:, [Plane.DOWN]]
    along = out_x**2 * cells[:, [Plane.DOWN]] + out_y**2 * cells[:, [Plane.ACROSS]]
    along = (2 * out_x * out_y * cells[:, [Plane.SHEAR]] - along) / squeezed
    bends = [
        (out_x.diff(dim=3) / width[..., 1:]).square().mean(),
        (out_y.diff(dim=2) / height[:, :, 1:]).square().mean(),
        2 * (out.diff(dim=2).diff(dim=3) / (width * height)).square().mean(),
    ]
    terms = {
        "stretch": (across**2 + down**2 + SHEAR * shear**2).mean(),
        "bend": torch.stack(bends).sum(),
        "weight": (out_x**2 + out_y**2 + GENTLE**2).sqrt().mean() - GENTLE,
        "tension": along.clamp(min=0).mean(),
        "lift": out.square().mean(),
        "slide": moves[:, :2].square().mean(),
    }
    return {name: WEIGHTS[name] * value for name, value in terms.items()}


def _middles(planes: Tensor) -> Tensor:
    rows = planes[:, :, 1:] + planes[:, :, :-1]
    return (rows[..., 1:] + rows[..., :-1]) / 4


def _slopes(planes: Tensor, width: Tensor, height: Tensor) -> tuple[Tensor, Tensor]:
    by_x, by_y = planes.diff(dim=3), planes.diff(dim=2)
    return (by_x[:, :, 1:] + by_x[:, :, :-1]) / (2 * width), (by_y[..., 1:] + by_y[..., :-1]) / (2 * height)
